"""What earlier releases stored opens whole, goes on, takes an edit and an undo, and saves again."""

import json
import pickle
import re
import warnings

import numpy as np
import pytest
from runs import Unpacked
from samples import FOLDER, SAMPLES, computed, playback

from liberty import RevisionWarning, Scene, Simulation, determinism, verify
from liberty.core.model.state import PHYSICS_REVISION
from liberty.engine.engine import Engine

RELEASES = sorted(path.name for path in FOLDER.iterdir())
ANSWERS = {r: json.loads((FOLDER / r / "answers.json").read_text()) for r in RELEASES}

pytestmark = pytest.mark.filterwarnings("error")


class Case:
    def __init__(self, release, name):
        self.sample, self.path = SAMPLES[name], FOLDER / release / f"{name}.liberty"
        self.answers = ANSWERS[release][name]
        revision = Unpacked(self.path)["run.json"]["physics_revision"]
        self.is_repeatable = self.sample.is_exact or revision == PHYSICS_REVISION

    def assert_stored_bits(self, sim):
        assert playback(sim, self.sample.stored) == self.answers["playback"]


@pytest.fixture(params=[(r, name) for r in RELEASES for name in ANSWERS[r]], ids="-".join)
def case(request):
    return Case(*request.param)


def test_it_answers_its_stored_times_without_computing(case, monkeypatch):
    monkeypatch.setattr(Engine, "run", lambda *_: pytest.fail("it computed"))
    sim = Simulation.load(case.path)
    found = [sim.fingerprint(t) for t in case.sample.stored]
    assert found == case.answers["playback"]["fingerprints"]


def test_it_goes_on_takes_an_edit_and_an_undo_and_saves_again(case, tmp_path):
    sim = Simulation.load(case.path)
    case.assert_stored_bits(sim)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        answers = computed(sim, case.sample)
    assert [each.category for each in caught] == [RevisionWarning] * (not case.is_repeatable)
    if case.is_repeatable:
        assert answers == case.answers["computed"]
    assert answers["undone"] == answers["others"][-1] != answers["edited"]
    case.assert_stored_bits(sim)

    sim.save(tmp_path / "again.liberty")
    again = Simulation.load(tmp_path / "again.liberty")
    case.assert_stored_bits(again)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore" if not case.is_repeatable else "error", RevisionWarning)
        assert computed(again, case.sample) == answers


def test_it_verifies_or_says_what_it_cannot_check(case, monkeypatch):
    monkeypatch.setattr(determinism, "_in_fresh_process", determinism._reruns)
    for run in (case.path, Simulation.load(case.path)):
        result = verify(run, samples=2)
        assert result, result
        assert ("NOT CHECKED" in str(result)) == (not case.is_repeatable)


def test_its_scene_file_is_written_again_as_it_was(case, tmp_path):
    scene = Scene.load(case.path.with_suffix(".json"))
    scene.save(tmp_path / "again.json")
    before = re.sub('"format": .', '"format": 3', case.path.with_suffix(".json").read_text())
    assert (tmp_path / "again.json").read_text() == before
    assert scene.to_dict() == Simulation.load(case.path).scene.to_dict()
    if case.is_repeatable:
        case.assert_stored_bits(Simulation(scene))
    else:
        assert np.isfinite(Simulation(scene).energy(case.sample.stored)).all()


@pytest.mark.parametrize("release", RELEASES)
def test_a_pickle_opens_too(release):
    case = Case(release, "pruned-gas")
    sim = pickle.loads(case.path.with_suffix(".pickle").read_bytes())
    case.assert_stored_bits(sim)
    assert computed(sim, case.sample) == case.answers["computed"]


def test_a_run_with_every_kind_of_edit_of_disks_and_obstacles_opens():
    path = FOLDER.parent / "revision-1.liberty"
    sim = Simulation.load(path)
    for t, fingerprint in json.loads(path.with_suffix(".json").read_text()).items():
        assert sim.fingerprint(float(t)) == fingerprint
    assert sim.fingerprint(9) == Simulation(sim.scene).fingerprint(9)
