"""Disks that grow and shrink, and the packings that are made so."""

import numpy as np
import pytest
from engine_checks import pair_gaps
from law_games import sediment
from small_scenes import floored
from tiers import first, slow

from liberty import Scene, SceneError, Simulation, StallError, scenes

OBSTACLES = {
    "plane": lambda scene, **more: scene.add_plane((0, -2), (0, 1), **more),
    "wall": lambda scene, **more: scene.add_wall((-1, -2), (1, -2), **more),
    "tip": lambda scene, **more: scene.add_wall((0, -2), (0, -3), **more),
    "ring": lambda scene, **more: scene.add_ring((0, 8), 10, **more),
    "bowl": lambda scene, **more: scene.add_arc((0, 8), 10, 4, 5.5, **more),
    "dome": lambda scene, **more: scene.add_arc((0, -5), 3, 1, 2, **more),
}
STILL_SHAKE = {"shake": {"amplitude": (1e-300, 0), "angular_frequency": 3}}


@pytest.mark.parametrize("name", OBSTACLES)
@pytest.mark.parametrize("device", [{}, STILL_SHAKE])
@pytest.mark.parametrize("has_field", [False, True])
def test_a_disk_that_grows_into_an_obstacle_pushes_itself_off(name, device, has_field):
    scene = Scene(restitution=0.5)
    OBSTACLES[name](scene, **device)
    scene.add_disk((0, 0), (0, -0.25), radius=0.5, growth=0.5)
    if has_field:
        scene.add_drag(1e-300)
    sim = Simulation(scene)
    assert sim.impacts(0, 3)["time"] == pytest.approx([2], rel=1e-13)
    assert sim.velocities(3, 0) == pytest.approx([0, 0.5 + 0.5 * 0.75], abs=1e-13)
    assert sim.radii(3, 0) == pytest.approx(2, rel=1e-15)


def test_a_disk_shrinks_to_a_point_and_goes_on():
    scene = Scene()
    scene.add_box((0, 0), (10, 10))
    scene.add_disk((5, 5), (1, 0), radius=1, growth=-1)
    sim = Simulation(scene)
    assert sim.radii([0.5, 1, 6], 0).tolist() == [0.5, 0, 0]
    assert sim.positions(6, 0).tolist() == [9, 5]


@pytest.mark.parametrize("growth", [0.1, -0.1])
def test_a_stack_that_grows_lifts_itself(growth):
    scene = floored(restitution=0, friction=0.5)
    scene.add_disks([(0, 0.5), (0, 1.5)], radius=0.5, growth=growth)
    scene.at(2).set_growth([0, 1], 0)
    sim, times = Simulation(scene), np.array([1, 1.9, 4])
    radii = 0.5 + growth * np.minimum(times, 2)
    assert sim.positions(times)[..., 1] == pytest.approx(np.outer(radii, [1, 3]), abs=0.01)


def test_a_well_grows_with_its_disks():
    scene = Scene()
    scene.add_disks([(0, 0), (3, 0)], radius=0.5, growth=0.25, kind="A")
    scene.add_interaction("A", "A", steps=[(1.5, -1)])
    assert Simulation(scene).next_impact(0)["time"] == pytest.approx(2)


@pytest.mark.parametrize("room", ["box", "ring", "period"])
def test_one_disk_with_no_room_left_is_a_stall(room):
    scene = Scene(periodic=(4, 4) if room == "period" else None)
    if room != "period":
        scene.add_box((0, 0), (4, 4)) if room == "box" else scene.add_ring((2, 2), 2)
    scene.add_disk((2, 2), radius=1, growth=0.5)
    sim = Simulation(scene)
    with pytest.raises(StallError, match="growth has left no room") as stall:
        sim.positions(5)
    assert stall.value.time == pytest.approx(2) and sim.radii(1.5, 0) == 1.75


@pytest.mark.parametrize("restitution", [1, 0.3])
def test_a_gas_with_no_room_left_is_a_stall(restitution):
    scene = Scene(periodic=(10, 10), restitution=restitution)
    scene.add_gas(30, radius=0.5, temperature=1, growth=0.1)
    sim = Simulation(scene)
    with pytest.raises(StallError, match="growth has left no room") as stall:
        sim.positions(10)
    radii = sim.radii(0.999 * stall.value.time)
    assert 0.75 < np.pi * (radii**2).sum() / 100 < 0.92


@pytest.mark.parametrize("seed", first(1, [1, 0, *range(2, 12)]))
def test_a_jam_in_a_ring_is_a_stall_and_not_a_pile(seed):
    scene = Scene(seed=seed)
    scene.add_ring((0, 0), 5)
    scene.add_gas(40, radius=0.1, temperature=1, growth=0.02)
    scene.add_thermostat(1, 1)
    with pytest.raises(StallError, match="growth has left no room"):
        Simulation(scene).advance(40, progress=False)


def contacts_each(scene):
    """The mean over the disks that do not rattle."""
    gaps, sums = pair_gaps(scene._plan().disks.position, scene.radii, scene.periodic)
    assert gaps.min() >= 0
    a, b = (each[gaps < 1e-6 * sums] for each in np.triu_indices(scene.count, 1))
    while True:
        counts = np.bincount(np.append(a, b), minlength=scene.count)
        is_held = (counts[a] > scene.dimensions) & (counts[b] > scene.dimensions)
        if is_held.all():
            assert (counts > 0).mean() > 0.85
            return counts[counts > 0].mean()
        a, b = a[is_held], b[is_held]


def packing_of(scene):
    ball = np.pi if scene.dimensions == 2 else 4 * np.pi / 3
    return ball * (scene.radii**scene.dimensions).sum() / np.prod(scene.periodic)


@pytest.mark.parametrize("count", [100, slow(1000)])
@pytest.mark.parametrize(("dimensions", "ratio", "packing"), [(2, 1.4, 0.84), (3, 1, 0.64)])
def test_jammed_disks_are_isostatic_at_the_usual_packing(count, dimensions, ratio, packing):
    radii = np.resize([1, ratio], count)
    scene = scenes.packed(radii, dimensions=dimensions)
    assert (scene.radii == radii).all()
    assert packing_of(scene) == pytest.approx(packing, abs=0.01)
    assert contacts_each(scene) == pytest.approx(2 * dimensions, rel=0.03)


def test_a_glass_has_its_packing_and_runs():
    scene = scenes.packed(np.resize([0.5, 0.7], 100), 0.8)
    assert packing_of(scene) == pytest.approx(0.8, rel=1e-12)
    sim = Simulation(scene)
    assert pair_gaps(sim.positions(1), scene.radii, scene.periodic)[0].min() > 0
    assert len(sim.impacts(0, 1)) > 1000


def test_a_packing_beyond_the_jam_is_refused():
    with pytest.raises(SceneError, match=r"jammed at a packing of 0\.8"):
        scenes.packed(np.resize([0.5, 0.7], 40), 0.9)


def test_a_disk_that_grows_fast_leaves_a_cold_wall_in_one_impact():
    scene = Scene()
    scene.add_plane((0, 0), (0, 1), temperature=0.01)
    scene.add_disk((0, 1), radius=0.5, growth=1)
    assert len(Simulation(scene).impacts(0, 5)) == 1


@pytest.mark.parametrize("apart", [{"group": 1}, {"fixed": True}])
def test_two_disks_that_never_meet_grow_through_each_other(apart):
    scene = Scene()
    scene.add_disks([(0, 0), (3, 0)], radius=0.5, growth=1, **apart)
    assert len(Simulation(scene).impacts(0, 5)) == 0


def test_the_fastest_pace_still_jams():
    scene = scenes.packed([1, 1.4] * 10, pace=1)
    assert np.pi * (scene.radii**2).sum() / np.prod(scene.periodic) > 0.7


@pytest.mark.parametrize(
    ("option", "says"), [({"pace": 10}, "at most 1"), ({"radius": 1}, "itself")]
)
def test_packed_refuses_what_it_cannot_use(option, says):
    with pytest.raises(SceneError, match=says):
        scenes.packed([1, 1.4], **option)


def test_a_growing_disk_meets_a_wall_that_stops_receding():
    scene = Scene()
    disk = scene.add_disk((0, 0), radius=1, growth=1)
    wall = scene.add_plane((0, -2), (0, 1), velocity=(0, -3))
    scene.at(0.25).move_obstacle(wall, velocity=(0, -2))
    scene.at(1).move_obstacle(wall, velocity=(0, 0))
    impacts = Simulation(scene).impacts(0, 4)
    assert impacts["time"].tolist() == pytest.approx([3.25], rel=1e-14)  # the wall is at -4.25
    assert impacts["a"].tolist() == [disk]


def test_a_disk_that_shrinks_fast_on_a_heap_is_not_taken_to_be_crushed():
    scene = sediment()
    scene.at(1).remove(0)
    scene.at(1.2).place(13, (5.521078652048839, 4.228859879315669))
    scene.at(1.5).add_gate((1, 4), (7, 4))
    scene.at(2.8).set_growth(3, -1)
    sim = Simulation(scene)
    assert sim.radii(3.5)[3] == 0
    for t in np.linspace(2.8, 3.1, 61):
        gaps, _ = pair_gaps(sim.positions(t), sim.radii(t), (None, None))
        assert np.nanmin(gaps) >= -scene.max_overlap * np.nanmax(sim.radii(t))
