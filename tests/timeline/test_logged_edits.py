"""Edits that go into the log give all that edits which start a chapter do."""

import numpy as np
import pytest
from games import SCENES, play
from runs import roomy
from tiers import slow

from liberty import Simulation
from liberty.core.maths.clock import NEVER
from liberty.engine.engine import Engine
from liberty.timeline.compare.audit import StoredRun, audit
from liberty.timeline.history.history import History
from liberty.timeline.queries import impacts_so_far

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def answers(sim, end):
    times = np.linspace(0, end, 23)
    arrays = [sim.positions(times, unwrapped=True), sim.spins(times), sim.energy(times)]
    arrays += [sim.obstacle_offsets(times), sim.bond_forces(times), sim.impacts(0, end)]
    arrays += [sim.contacts(end), sim.bonds(end), sim.contacts(end / 3), sim.crossings(0, end)]
    arrays += [piece.coefficients for piece in sim.segments(sim.scene.count - 1, 0, end)]
    return [
        sim.fingerprint(end),
        impacts_so_far(sim._timeline, end),
        *(a.tobytes() for a in arrays),
    ]


def has_logged_edits(sim):
    return any(chapter.grown_tables for chapter in sim._timeline.forward.store)


def counts(sim, end):
    chapter = sim._timeline.forward.chapter_at((end, 0.0))
    return chapter.counted_to((end, 5e-324))[1:]


QUICK = ("edited", "obstacles", "rolling", "snapping", "sticky", "space", "large gas")
QUICK += ("lively_scene 1", "settling_scene 1", "field_scene 1", "bonded_scene 1")


@pytest.mark.parametrize(
    ("name", "frames"), [*((name, 15) for name in QUICK), *(slow(name, 40) for name in SCENES)]
)
def test_a_game_is_the_same_with_a_checkpoint_for_each_edit(name, frames, monkeypatch, tmp_path):
    sim = Simulation(SCENES[name](), lookahead=0.1)
    end = play(sim, seed=len(name), frames=frames)
    found, counted = answers(sim, end), counts(sim, end)
    sim.save(tmp_path / "game.liberty")
    loaded = Simulation.load(tmp_path / "game.liberty")
    assert answers(loaded, end) == found
    stored = StoredRun.of(loaded._timeline.forward)
    assert audit(stored, History(sim.scene._plan(), sim.max_bytes), NEVER).mismatch is None

    monkeypatch.setattr(Engine, "take_up", lambda *_: False)
    plain = roomy(sim.scene)
    assert (answers(plain, end), counts(plain, end)) == (found, counted)
    can_merge = any(reaction.merges for reaction in sim.scene._plan().reactions)
    assert has_logged_edits(sim) != can_merge and not has_logged_edits(plain)
    monkeypatch.undo()
    stored = StoredRun.of(plain._timeline.forward)
    assert audit(stored, History(sim.scene._plan(), sim.max_bytes), NEVER).mismatch is None
