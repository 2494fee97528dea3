"""Small scenes against answers computed to high precision, in every equivalent form."""

import copy
import json
from pathlib import Path

import numpy as np
import pytest

from liberty import Scene, Simulation

DATA = Path(__file__).parents[1] / "data"
CASES = [
    case for name in ("exact", "forces") for case in json.loads((DATA / f"{name}.json").read_text())
]

POINTS = {"position", "start", "end", "point", "center", "lower", "upper"}
VECTORS = {"velocity": 1, "wind": 1, "normal": 0}  # each with its power of 1 / time
# The powers of length and of time in a number's unit.
UNITS = {
    "radius": (1, 0),
    "length": (1, 0),
    "stiffness": (0, -2),
    "damping": (0, -1),
    "linear": (0, -1),
    "quadratic": (-1, 0),
    "strength": (3, -2),
}


def transformed(case, matrix=((1, 0), (0, 1)), length=1.0, time=1.0, reverse=False):
    """The same case under a linear map of the plane, other units, or another order of disks."""
    case, matrix = copy.deepcopy(case), np.array(matrix, float)
    scene, shift = case["scene"], np.zeros(2)

    def mapped(vector, per_time):
        return np.array(vector) @ matrix.T * length / time**per_time

    if "periodic" in scene:
        corner = mapped(scene["periodic"], 0)
        scene["periodic"], shift = np.abs(corner).tolist(), np.maximum(-corner, 0)
    if "gravity" in scene:
        scene["gravity"] = mapped(scene["gravity"], 2).tolist()
    lists = [items for items in scene.values() if isinstance(items, list)]
    for item in [item for items in lists for item in items if isinstance(item, dict)]:
        for key in POINTS & set(item):
            item[key] = (mapped(item[key], 0) + shift).tolist()
        for key, per_time in VECTORS.items():
            if key in item:
                item[key] = mapped(item[key], per_time).tolist()
        for key in UNITS.keys() & set(item):
            item[key] *= length ** UNITS[key][0] * time ** UNITS[key][1]
        if reverse and "a" in item:
            item["a"], item["b"] = (len(scene["disks"]) - 1 - item[end] for end in "ab")
        if reverse and "charges" in item:
            item["charges"].reverse()
        if "force" in item:
            terms = np.reshape(item["force"], (-1, 2))
            item["force"] = [mapped(term, 2 + power).tolist() for power, term in enumerate(terms)]
        if "lower" in item:
            item["lower"], item["upper"] = np.sort([item["lower"], item["upper"]], axis=0).tolist()
    case["time"] *= time
    case["positions"] = mapped(case["positions"], 0) + shift
    case["velocities"] = mapped(case["velocities"], 1)
    case["positions_tolerance"] *= length
    case["velocities_tolerance"] *= length / time
    if reverse:
        scene["disks"].reverse()
        case["positions"], case["velocities"] = case["positions"][::-1], case["velocities"][::-1]
    return case


FORMS = {
    "as given": {},
    "mirrored": {"matrix": ((-1, 0), (0, 1))},
    "turned": {"matrix": ((0, -1), (1, 0))},
    "huge": {"length": 2.0**40},
    "tiny": {"length": 2.0**-40},
    "slow": {"time": 2.0**40},
    "fast": {"time": 2.0**-40},
    "reordered": {"reverse": True},
}


@pytest.mark.parametrize(
    ("case", "form"),
    [
        pytest.param(case, form, id=f"{case['name']}-{form}")
        for case in CASES
        for form in FORMS
        if form == "as given" or "fields" not in case["scene"]
    ],
)
def test_agrees_with_the_reference(case, form):
    case = transformed(case, **FORMS[form]) if FORMS[form] else case
    sim = Simulation(Scene.from_dict(case["scene"]))
    for quantity in ("positions", "velocities"):
        error = np.abs(getattr(sim, quantity)(case["time"]) - case[quantity]).max()
        assert error <= case[f"{quantity}_tolerance"], quantity
