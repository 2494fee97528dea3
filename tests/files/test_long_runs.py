"""A long run survives Ctrl-C and a kill, and can be saved small."""

import os
import signal
import time

import pytest
from runs import python, start_python
from tiers import slow

from liberty import SceneError, Simulation, scenes, verify
from liberty.atomic import replacing
from liberty.cli import main

RUN = """
import signal, sys, liberty.cli
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
sys.exit(liberty.cli.main(sys.argv[1:]))
"""
KILLED = """
import os, sys, liberty.atomic
with liberty.atomic.replacing(sys.argv[1]) as file:
    file.write_text("half")
    os._exit(9)
"""


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
@pytest.mark.parametrize(("how", "status"), [("SIGINT", 130), ("SIGTERM", 143), ("SIGKILL", -9)])
def test_a_run_that_is_stopped_has_been_saved_and_goes_on_to_the_same_bits(tmp_path, how, status):
    path = tmp_path / "run.liberty"
    words = ["run", "gas", "n=200", "--until", "1e9", "--save", str(path), "--save-every", "0.3"]
    with start_python("-c", RUN, *words, "--history", "checkpoints") as process:
        while not path.exists():
            assert process.poll() is None, process.communicate()
            time.sleep(0.02)
        process.send_signal(getattr(signal, how))
        assert ("saved up to" in process.communicate()[1]) == (how != "SIGKILL")
    assert process.returncode == status
    sim = Simulation.load(path)
    assert sim.playhead == 1e9 and (reached := sim._timeline.frontier) > 0
    assert sim.fingerprint(reached + 5) == Simulation(scenes.gas(200)).fingerprint(reached + 5)


@pytest.mark.parametrize(("name", "until"), [("gas", 600), slow("pour", 4)])
def test_a_file_of_checkpoints_is_small_and_gives_the_same_run(tmp_path, name, until):
    sim = Simulation(getattr(scenes, name)(1000 if name == "gas" else 200))
    sim.advance(until)
    for history in ("window", "checkpoints"):
        sim.save(tmp_path / f"{history}.liberty", history=history)
    sizes = [(tmp_path / f"{name}.liberty").stat().st_size for name in ("window", "checkpoints")]
    assert sizes[1] < 0.15 * sizes[0]
    again = Simulation.load(tmp_path / "checkpoints.liberty")
    assert again.stats.impacts == sim.stats.impacts
    for t in (1.1 * until, 0.4 * until):
        assert again.fingerprint(t) == sim.fingerprint(t)
    assert verify(tmp_path / "checkpoints.liberty", samples=2)


def test_the_next_save_removes_what_a_killed_one_left_but_not_what_is_being_written(tmp_path):
    path = tmp_path / "run [1].liberty"
    assert python("-c", KILLED, str(path))[0] == 9
    assert any(tmp_path.iterdir())
    with replacing(path) as first:
        first.write_text("first")
        Simulation(scenes.gas(4)).save(path)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "first"


def test_info_prints_no_terminal_escapes(tmp_path, capsys):
    sim = Simulation(scenes.gas(4))
    sim._timeline.forward.failure = (9.0, 0.0), SceneError("\x1b]0;title\x07 \x9b2J Zoë")
    sim.save(tmp_path / "run.liberty")
    assert main(["info", str(tmp_path / "run.liberty")]) == 0
    assert r"\x1b]0;title\x07 \x9b2J Zoë" in capsys.readouterr().out
