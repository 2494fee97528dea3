"""Seeded random gestures, undos and redos in a live notebook."""

import numpy as np

TABLE = """
import liberty
scene = liberty.Scene(gravity=(0, -3))
scene.add_box((0, 0), (16, 9))
scene.add_disks([(2 + 2 * i, 2 + i % 3 * 2) for i in range(6)], (1, 1), radius=0.6)
scene.add_rod(0, 1)
sim = liberty.Simulation(scene)
sim.show(height=400, span=(0, 4))
"""
TOOLS = "ddzzmmmggppiiwbujjjcxx"


def random_gesture(tab, rng):
    """At a disk, more often than not."""
    centres = [centre for centre in tab.positions() if np.isfinite(centre[0])]
    start, end = (
        rng.choice(centres) if centres and rng.random() < 0.7 else rng.uniform(-0.2, (17, 9.1))
        for _ in range(2)
    )
    tab.press(rng.choice(list(TOOLS)))
    if rng.random() < 0.6:
        end = start + (end - start) * rng.choice([0, 0.1, 0.1])
    tab.page.mouse.move(*tab.on_stage(start))
    tab.page.mouse.down()
    tab.page.mouse.move(*tab.on_stage(end), steps=2)
    tab.page.mouse.up()


def fumble(lab, tab, seed, turns):
    """Asserts that the run never stops, and that the view is true. Returns the kinds of edit."""
    rng = np.random.default_rng(seed)
    tab.click("Select and pan")
    for turn in range(turns):
        if (luck := rng.random()) < 0.3:
            tab.press("Control+z" if luck < 0.22 else "Control+y")
        else:
            tab.get("(p.stage.camera.fit(p.setup.bounds), p.seek(arg))", rng.integers(13) / 4)
            tab.settle()
            random_gesture(tab, rng)
        tab.settle()
        assert (failure := tab.get("p.source.status.failure")) is None, (turn, failure)
    for time in (0, 0.6, 1.5, 3, 4):
        tab.seek(time)
        fresh = lab.python(tab, f"liberty.Simulation(sim.scene).positions({time}).tolist()")
        np.testing.assert_allclose(tab.positions(), fresh, atol=1e-9)
    return lab.python(tab, "sorted({edit['do'] for edit in sim.scene.to_dict()['edits']})")
