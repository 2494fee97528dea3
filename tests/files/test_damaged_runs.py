"""A saved run that is damaged, or wrong under the right checksums, never crashes or misleads."""

import contextlib
import io
import random
import struct
import tracemalloc

import numpy as np
import pytest
from golden import GOLDEN
from numpy.lib.recfunctions import rename_fields
from runs import Unpacked, python, tight
from samples import FOLDER
from tiers import slow

from liberty import FileFormatError, LibertyError, Simulation
from liberty.core.model.state import PHYSICS_REVISION
from liberty.files.runs.schema import CHECKPOINT, EntryKind

TIMES = (-2, 0.3, 1.6, 9, 12)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    sim, path = tight(GOLDEN["edited"].build()), tmp_path_factory.mktemp("runs") / "run.liberty"
    sim.positions([-3, 10])
    sim.save(path, history="all")
    return path


@pytest.fixture
def refused(tmp_path):
    def refused(run, words):
        with pytest.raises(FileFormatError, match=rf"bad\.liberty: .*{words}"):
            Simulation.load(run.write(tmp_path / "bad.liberty"))

    return refused


@pytest.mark.parametrize("trials", [60, slow(300)])
def test_cut_or_flipped_files_are_refused_or_give_the_right_bits(trials, saved, tmp_path):
    data, chance, path = saved.read_bytes(), random.Random(0), tmp_path / "bad.liberty"
    expected = [Simulation.load(saved).fingerprint(t) for t in TIMES]
    directory = data.index(b"PK\x01\x02")
    refusals = 0
    for trial in range(trials):
        changed = bytearray(data)
        if trial % 3 == 0:
            del changed[chance.randrange(len(data)) :]
        else:  # the list of contents has no checksum, so it gets half of the flips
            changed[chance.randrange(directory * (trial % 3 - 1), len(data))] ^= 1 << trial % 8
        path.write_bytes(changed)
        try:
            sim = Simulation.load(path)
        except FileFormatError:
            refusals += 1
        else:
            assert [sim.fingerprint(t) for t in TIMES] == expected
    assert 2 * trials / 3 < refusals < trials


def test_a_newer_format_is_refused_by_name(saved, refused):
    run = Unpacked(saved)
    run["run.json"] = {"kind": run["run.json"]["kind"], "format": 4}
    refused(run, "format 4.*upgrade")


def test_claims_of_huge_arrays_are_refused_before_anything_is_allocated(saved, refused, tmp_path):
    run, name = Unpacked(saved), "forward/0/motions.npy"
    motions, claim = run[name], io.BytesIO()
    header = {"descr": motions.dtype.descr, "fortran_order": False, "shape": (10**12,)}
    np.lib.format.write_array_header_1_0(claim, header)
    data = bytearray(saved.read_bytes())
    struct.pack_into("<I", data, data.rindex(name.encode()) - 22, 2**32 - 2)
    (tmp_path / "huge.liberty").write_bytes(data)
    run[name] = np.zeros(10**6, motions.dtype)
    run.write(tmp_path / "bomb.liberty")
    run[name] = claim.getvalue() + motions.tobytes()

    tracemalloc.start()
    try:
        refused(run, f"{name} claims 1,000,000,000,000 rows")
        for file, words in (("huge", "4,294,967,294 bytes"), ("bomb", "1,000,000 rows")):
            with pytest.raises(FileFormatError, match=f"{name} claims {words}"):
                Simulation.load(tmp_path / f"{file}.liberty")
        assert tracemalloc.get_traced_memory()[1] < 2**22
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "values",
    [np.array([print]), np.zeros(16), np.zeros((4, 4), [("x", "f8")]), np.zeros(16, [("x", "O")])],
)
def test_only_tables_of_numbers_are_read(values, saved, refused):
    run = Unpacked(saved)
    run["forward/0/motions.npy"] = values
    refused(run, "not a table of numbers")


@pytest.mark.parametrize(
    ("name", "field", "value", "words"),
    [
        ("log", "kind", 99, "log.kind"),
        ("log", "kind", EntryKind.HIT, "start with a time"),
        ("log", "subject", 17, "edit is too long"),
        ("log", "second", np.nan, "count of edits"),
        ("modes", "mode", 2, "rests in a checkpoint that is exact"),
        ("modes", "mode", -1, "modes.mode"),
        ("modes", "mode", 5, "fixed disks"),
        ("globals", "degree", 10**9, "degree"),
        ("globals", "length", 0, "length"),
        ("globals", "impacts", -1, "count"),
        ("motions", "velocity", np.inf, "motions.velocity"),
        ("motions", "start", 99, "motions.start"),
    ],
)
def test_wrong_values_are_refused_by_name(name, field, value, words, saved, refused):
    run = Unpacked(saved)
    run.table(-1, name)[field] = value
    refused(run, words)


@pytest.mark.parametrize(
    ("kinds", "field", "value", "words"),
    [
        ((EntryKind.HIT, EntryKind.STRUCK), "subject", 1, "hits itself"),
        ((EntryKind.INSTANT,), "first", np.nan, "times"),
        ((EntryKind.EDIT,), "subject", 0, "stands alone|not marked|no such mode"),
        ((EntryKind.SIZE,), "first", 7, "not the scene's"),
        ((EntryKind.SIZE,), "subject", 999, "disk of an entry"),
        ((EntryKind.OFFSET,), "subject", 1, "device of an entry"),
    ],
)
def test_wrong_entries_are_refused_by_name(kinds, field, value, words, tmp_path, refused):
    sim = Simulation(GOLDEN["game"].build())
    sim.advance(4)
    sim.save(tmp_path / "game.liberty")
    run = Unpacked(tmp_path / "game.liberty")
    log = run.table(-1, "log")
    log[field][np.isin(log["kind"], kinds)] = value
    refused(run, words)


def test_a_table_that_is_short_or_missing_is_refused(saved, refused):
    for member in Unpacked(saved).chapters[-1]["tables"].values():
        run = Unpacked(saved)
        run[member] = run[member][:-1]
        refused(run, "rows|missing")
        del run[member]
        refused(run, f"{member} is missing")


@pytest.mark.parametrize("subject", [17, -2])
def test_an_entry_for_a_disk_that_does_not_exist_is_refused(subject, saved, refused):
    run = Unpacked(saved)
    log = run.table(-1, "log")
    log["subject"][np.flatnonzero(log["kind"] == EntryKind.VELOCITY)[0]] = subject
    refused(run, "disk of an entry")


@pytest.mark.parametrize("revision", [0, slow(PHYSICS_REVISION)])
def test_a_column_that_playback_needs_is_never_filled_with_zeros(revision, saved, refused):
    for name, member in Unpacked(saved).chapters[-1]["tables"].items():
        for column in CHECKPOINT[2][name].names:
            run = Unpacked(saved)
            run["run.json"]["physics_revision"] = revision
            run[member] = rename_fields(run[member], {column: "other"})
            refused(run, f"lacks the column {column}")


def test_nor_is_one_of_format_1(refused):
    run = Unpacked(FOLDER / "0.1.0" / "forces.liberty")
    run["forward/0/curves.npy"] = rename_fields(run["forward/0/curves.npy"], {"y2": "other"})
    refused(run, "lacks the column y2")


def leaves(value):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(item, dict | list):
            yield from leaves(item)


def use(path):
    with contextlib.suppress(LibertyError):
        sim = Simulation.load(path)
        end = sim.playhead
        assert sim.stats.bytes > 0 or not any(sim.window)
        sim.positions(np.linspace(0, min(abs(end), 10), 9))
        sim.impacts(0, min(abs(end), 10))
        sim.segments(1, 0, min(abs(end), 10))
        sim.playhead = end
        sim.save(path)
        for _ in range(5):
            sim.look_ahead(0)


@pytest.mark.parametrize("trials", [12, slow(120)])
def test_any_nonsense_in_the_header_gets_a_liberty_error_or_is_harmless(trials, saved, tmp_path):
    run, chance = Unpacked(saved), random.Random(1)
    places = list(leaves(run["run.json"]))
    for holder, key in chance.sample(places, trials) + places[:12]:
        old, holder[key] = holder[key], chance.choice([None, -1, 0, 3, 1e308, "x", [], {}, True])
        use(run.write(tmp_path / "odd.liberty"))
        holder[key] = old


def scramble(name, folder, trials):
    """Changes one whole number at a time, since any of them may be an index."""
    case, chance, path = GOLDEN[name], random.Random(name), f"{folder}/odd.liberty"
    sim = Simulation(case.build())
    sim.at(case.short).kick(1, (0, 0))
    sim.advance(1.1 * case.short)
    sim.save(path)
    run = Unpacked(path)
    last = run.chapters[-1]
    columns = [
        run[member][field]
        for member in (last["log"], *last["tables"].values(), *last["solver"].values())
        for field in run[member].dtype.names
        if run[member].dtype[field].base.kind in "iu" and len(run[member])
    ]
    for _ in range(trials):
        column = chance.choice(columns)
        row, largest = chance.randrange(len(column)), np.iinfo(column.dtype).max
        run["run.json"]["physics_revision"] = chance.choice([0, PHYSICS_REVISION])
        old, new = column[row].copy(), chance.choice([-1, -2, *range(14), 100, 2**30, largest])
        column[row] = np.int64(new).astype(column.dtype)
        use(run.write(path))
        column[row] = old


@pytest.mark.parametrize("trials", [8, slow(100)])
def test_any_whole_number_in_a_table_may_be_wrong_without_a_crash(trials, tmp_path):
    script = f"import runpy, sys; f = runpy.run_path({__file__!r})['scramble']\n"
    script += "for name in ('obstacles', 'snapping', 'rolling', 'sticky', 'game'):\n"
    script += f"    f(name, {str(tmp_path)!r}, {trials})"
    status, _, errors = python("-c", script)
    assert status == 0, errors
