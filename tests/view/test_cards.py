"""An experiment is set up and read by hand: typed values, snapping, and word of what happens."""

import numpy as np
import pytest
from tiers import first, slow

from liberty import Scene, SceneError, Simulation, scenes


def done(sim):
    return [edit["do"] for edit in sim.scene.to_dict()["edits"]]


def type_in(tab, card, **texts):
    """Goes from field to field without waiting, as a quick typist does."""
    for name, text in texts.items():
        region = tab.root.get_by_role("region", name=card, exact=True)
        region.get_by_role("textbox", name=name.replace("_", " "), exact=True).fill(str(text))
    tab.press("Enter")
    tab.settle()


def pick(tab, point):
    tab.page.mouse.click(*tab.on_stage(point))
    tab.settle()


@pytest.mark.slow
def test_a_lesson_on_momentum_needs_no_code(tab):
    sim = Simulation(Scene())
    tab.show(sim, charts="momentum")
    for point in ((4, 5), (10, 5)):
        tab.gesture("Drop a disk", point)
    tab.click("Select and pan")
    pick(tab, (4, 5))
    type_in(tab, "Selected disk", Name="A", Mass=3, Velocity_x=2, Radius=0.5, Restitution=0.5)
    pick(tab, (10, 5))
    type_in(tab, "Selected disk", Name="B", Velocity_x=-1, Radius=0.5, Position_x=8, Colour="red")
    assert sim.velocities(0, ["A", "B"]).tolist() == [[2, 0], [-1, 0]]
    assert sim.impacts(0, 5)["time"].tolist() == [1]
    # The centre of mass goes at 5/4, and the disks part at half of 3.
    assert sim.velocities(2)[:, 0] == pytest.approx([1.25 - 0.375, 1.25 + 1.125])
    for time, own in ((0.5, "−1"), (2, "2.375")):
        tab.seek(time)
        assert "total x\n5\n" in tab.text("Momentum chart", "group")
        assert f"Momentum\n{own}, 0" in tab.text("Selected disk")
    assert tab.color_at(np.add(sim.positions(2, "B"), (0, 0.3))) == (255, 0, 0)
    assert tab.color_at(np.add(sim.positions(2, "A"), (0, 0.3))) == (0x4C, 0x7D, 0xF0)


def test_a_spheres_card_takes_three_parts_and_keeps_those_that_are_not_typed(tab):
    sim = Simulation(scenes.gas(4, 0.01, periodic=False, dimensions=3))
    before = sim.velocities(0, 2)
    tab.show(sim).get("p.select(2)")
    type_in(tab, "Selected disk", Velocity_z=0.25, Velocity_x=-3, Position_y=2)
    assert sim.velocities(0, 2).tolist() == [-3, before[1], 0.25]
    assert sim.positions(0, 2)[1] == pytest.approx(2, abs=1e-15)


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ({"Mass": "heavy"}, "Mass must be a number"),
        slow({"Mass": 0}, "mass must be above 0"),
        ({"Name": "runner"}, "already taken"),
        slow({"Colour": "redd"}, "is no colour"),
        ({"Radius": 2.5}, "would cut into the box"),
        slow({"Position_y": 9.9}, "no room"),
    ],
)
def test_a_bad_value_is_refused_and_the_field_goes_back(tab, table, typed, words):
    sim = Simulation(table)
    pick(tab.show(sim), (5, 8))
    field = tab.root.get_by_role("textbox", name=next(iter(typed)).replace("_", " "), exact=True)
    before = field.input_value()
    type_in(tab, "Selected disk", **typed)
    tab.says(words)
    tab.settle()
    assert (done(sim), field.input_value()) == ([], before)


def test_an_obstacle_a_bond_and_gravity_have_cards(tab, table):
    table.add_wall((7, 3), (7, 7))
    table.add_spring("runner", "sitter", stiffness=0)
    sim = Simulation(table)
    pick(tab.show(sim), (7, 4))
    type_in(tab, "Selected obstacle", Restitution=0.5, Start_x=6, End_x=6)
    assert sim.impacts(0, 2)["time"] == pytest.approx([1.5], rel=1e-15)
    assert sim.velocities(2, "runner").tolist() == [-1, 0]
    pick(tab, (3.75, 6.5))
    type_in(tab, "Selected bond", Length=3, Stiffness=2)
    force = 2 * (np.hypot(2.5, 3) - 3)
    assert np.nansum(sim.bond_forces(0)) == pytest.approx(force)
    assert f"Tension\n{force:.5}" in tab.text("Selected bond")
    tab.press("e")
    type_in(tab, "Scene", Gravity_vector_x=0.5, Gravity_vector_y=-9.81)
    assert sim.scene.to_dict()["edits"][-1]["gravity"] == [0.5, -9.81]


def test_a_pendulum_gets_a_new_length(tab):
    sim = Simulation(scenes.pendulum(angle=0.01))
    pick(tab.show(sim), (0.005, -0.5))
    type_in(tab, "Selected bond", Length=0.25)
    period = 2 * np.pi * np.sqrt(0.25 / 9.81)
    assert sim.positions(period / 2, "bob") == pytest.approx([-0.0025, -0.25], rel=1e-4)


def test_a_second_value_may_name_the_bond_that_the_first_has_replaced(tab, table):
    table.add_spring(0, 1, stiffness=1)
    sim = Simulation(table)
    tab.show(sim).get("p.select(-1, { bond: 0 })")
    tab.get("[{ stiffness: 5 }, { damping: 2 }].forEach((values) => p.cards.bond.change(values))")
    tab.settle()
    spring = sim.scene.to_dict()["edits"][-1]
    assert (spring["stiffness"], spring["damping"]) == (5, 2)
    assert tab.text("Selected bond").startswith("Spring (bond 2)")
    tab.click("Undo the last edit")
    assert tab.text("Selected bond").startswith("Spring (bond 1)")


def test_what_hangs_on_a_rod_follows_its_new_length(tab):
    sim = Simulation(scenes.double_pendulum())
    before = np.linalg.norm(np.diff(sim.positions(0), axis=0), axis=1)
    tab.show(sim).get("p.select(-1, { bond: 0 })")
    type_in(tab, "Selected bond", Length=0.5)
    assert np.linalg.norm(np.diff(sim.positions(5), axis=0), axis=1) == pytest.approx(
        [0.5, before[1]]
    )
    tab.get("p.select(1)")
    type_in(tab, "Selected disk", Velocity_x=2)
    tab.says("A rod holds this disk")


def test_a_spring_that_spans_over_half_a_period_is_not_tied_anew(tab):
    scene = Scene(periodic=(6, 5))
    scene.add_disks([(1, 1), (3, 1)], [(-3, 0), (3, 0)], radius=0.2)
    scene.add_spring(0, 1, stiffness=0.7)
    tab.show(Simulation(scene)).seek(0.4)
    tab.get("p.select(-1, { bond: 0 })")
    type_in(tab, "Selected bond", Breaks_at=1000)
    tab.says("over half a period")


def test_a_typed_value_is_for_the_disk_and_the_time_before_the_next_tap(new_tab, table):
    sim = Simulation(table)
    tab = new_tab(has_touch=True).show(sim)
    for name, place in (("Mass", tab.on_stage((5, 8))), ("Radius", tab.on_timeline(5))):
        tab.get("p.select(0)")
        tab.root.get_by_role("textbox", name=name, exact=True).fill("0.25")
        tab.page.evaluate("scrollTo(0, 0)")
        tab.page.touchscreen.tap(*place)
        tab.settle()
    assert (sim.masses(0).tolist(), sim.radii(0).tolist()) == ([0.25, 3], [0.25, 0.7])
    assert tab.get("p.time") == pytest.approx(5, abs=0.1)


def test_drags_snap_to_the_grid_and_to_level_unless_alt_is_held(tab, table):
    sim = Simulation(table)
    tab.show(sim).gesture("Draw a wall", (1.04, 1.96), (8.97, 2.06))
    tab.gesture("Drop a disk", (7.03, 3.97))
    length = tab.get("p.setup.scales.arrow / p.setup.scales.speed")
    tab.gesture("Fling a disk", (7, 4), (7 + 2.03 * length, 4 - 0.97 * length))
    tab.page.keyboard.down("Alt")
    tab.gesture("Draw a wall", (1.04, 0.96), (8.97, 1.06))
    wall, disk, fling, free = sim.scene.to_dict()["edits"]
    assert (wall["start"], wall["end"]) == ([1, 2], [9, 2])
    assert (disk["position"], fling["velocity"]) == ([7, 4], [2, -1])
    assert free["start"] + free["end"] == pytest.approx([1.04, 0.96, 8.97, 1.06], abs=0.025)


def test_a_sized_and_pinned_disk_keeps_its_id_name_force_and_later_edits(tab):
    scene = Scene()
    scene.add_box((0, 0), (10, 10))
    scene.add_disk((3, 5), radius=0.5, name="ball", force=(1, 0))
    scene.at(1).kick("ball", (0, 4))
    sim = Simulation(scene)
    tab.show(sim).click("Size a disk")
    tab.root.get_by_role("textbox", name="Mass of a new disk").fill("4")
    tab.gesture("Size a disk", (3, 5), (4, 5))
    assert (sim.scene.count, sim.radii(2, "ball"), sim.masses(2, "ball")) == (1, 1, 4)
    assert sim.positions(2, "ball").tolist() == [3.5, 6]
    tab.gesture("Pin a disk", (3, 5))
    assert sim.positions(2, "ball").tolist() == [3, 5]
    tab.gesture("Pin a disk", (3, 5))
    assert sim.positions(2, "ball").tolist() == [3.5, 6]
    assert tab.is_silent()


def test_a_gesture_that_cancels_later_edits_says_so(tab, table):
    bond = table.add_rope("runner", "sitter", length=20)
    table.at(3).kick("sitter", (1, 0))
    table.at(4).cut(bond)
    tab.show(Simulation(table)).get("p.select(-1, { bond: 0 })")
    type_in(tab, "Selected bond", Length=15)
    tab.says("This cancels 1 later edit.")
    for tool in ("Pin a disk", "Delete"):
        tab.gesture(tool, (5, 8))
        tab.says("This cancels 1 later edit.")


@pytest.mark.parametrize("tool", first(1, ["Fling a disk", "Apply a force"]))
def test_a_click_that_clears_nothing_says_so(tab, table, tool):
    tab.show(Simulation(table)).gesture(tool, (5, 8))
    tab.says("Nothing is changed")


TOOLS = [
    "Size a disk", "Draw a wall", "Join two disks", "Move a disk", "Fling a disk", "Pin a disk",
    "Draw a box", "Draw an arc", "Cut bonds", "Delete", "Apply a force",
]  # fmt: skip


@pytest.mark.parametrize("tool", first(3, TOOLS))
def test_a_gesture_that_does_nothing_says_so(tab, table, tool):
    sim = Simulation(table)
    tab.show(sim).gesture(tool, (7, 2))
    tab.says("Nothing is changed")
    assert done(sim) == []


@pytest.mark.parametrize(
    ("radius", "point"), first(1, [(8, (5, 3)), (1, (0.5, 2)), (1.5, (5, 7)), (0.1, (5.3, 8))])
)
def test_a_disk_that_cannot_fit_is_refused(tab, table, radius, point):
    sim = Simulation(table)
    tab.show(sim).click("Drop a disk")
    tab.root.get_by_role("textbox", name="Radius").fill(str(radius))
    tab.gesture("Drop a disk", point)
    tab.says("no room")
    assert done(sim) == []


def test_each_gesture_and_undo_is_saved_if_asked(tab, table, tmp_path):
    sim, file = Simulation(table), tmp_path / "table.json"
    tab.show(sim, save=file).gesture("Drop a disk", (7, 2))
    assert Scene.load(file).count == 3
    tab.click("Undo the last edit")
    tab.settle()
    assert Scene.load(file).count == 2
    tab.gesture("Drop a disk", (7, 2))
    Simulation(Scene.load(file)).show(save=file)
    with pytest.raises(SceneError, match="holds another scene"):
        Simulation(table).show(save=file)
    for path, words in ((tmp_path / "a.csv", ".json file"), (tmp_path / "no/a.json", "no folder")):
        with pytest.raises(SceneError, match=words):
            sim.show(save=path)
