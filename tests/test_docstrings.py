"""Every public name has a docstring that the API reference can be made from."""

import inspect
import re

import pytest

import liberty
from liberty.measure._batches import Frame
from liberty.scene.building import Body
from liberty.scene.editor import Editor
from liberty.timeline.queries import Energy
from liberty.timeline.queries.streams import Frames
from liberty.timeline.timeline import Stats
from liberty.view.player.widget import Player

# Users get these from methods, so no `__all__` lists them.
RETURNED = (Body, Editor, Energy, Frame, Frames, Player, Stats)


def own_members(cls):
    """The public methods and properties, without those that come from other libraries."""
    for base in reversed(cls.__mro__):
        if base.__module__.startswith("liberty."):
            for name, member in vars(base).items():
                member = getattr(member, "__func__", member)
                is_code = inspect.isfunction(member) or isinstance(member, property)
                if is_code and not name.startswith("_"):
                    yield f"{cls.__name__}.{name}", member


def public_names():
    found = {cls.__name__: cls for cls in RETURNED}
    for module in (liberty, liberty.scenes, liberty.measure):
        found |= {f"{module.__name__}.{name}": getattr(module, name) for name in module.__all__}
    for cls in list(filter(inspect.isclass, found.values())):
        found.update(own_members(cls))
    return found


def fields_of(thing):
    return getattr(thing, "_fields", None) or getattr(thing, "__dataclass_fields__", None)


PUBLIC = public_names()
FUNCTIONS = [name for name, thing in PUBLIC.items() if inspect.isfunction(thing)]
CALLED = [*FUNCTIONS, "liberty.Scene", "liberty.Simulation"]
RECORDS = [name for name, thing in PUBLIC.items() if inspect.isclass(thing) and fields_of(thing)]


def unexplained(names, thing):
    """Those that have no entry in a section, and are not quoted as code in the prose either."""
    prose = (thing.__doc__ or "").partition("Examples:")[0]
    return [name for name in names if not re.search(rf"(?m)^ +\**{name}: |`{name}`", prose)]


def test_the_walk_reaches_inherited_methods_and_properties():
    expected = {"Scene.add_wall", "Scene.load", "Editor.time", "Simulation.positions"}
    assert expected <= PUBLIC.keys()


@pytest.mark.parametrize("name", PUBLIC)
def test_a_docstring_opens_with_a_sentence_on_one_line(name):
    assert (PUBLIC[name].__doc__ or "").partition("\n")[0].endswith(".")


@pytest.mark.parametrize("name", CALLED)
def test_every_parameter_is_explained(name):
    parameters = inspect.signature(PUBLIC[name]).parameters.keys() - {"self", "cls"}
    if re.search(r"options\s+(of|as)\s+`plot`", PUBLIC[name].__doc__ or ""):
        parameters -= inspect.signature(liberty.Simulation.plot).parameters.keys() - {"t"}
    assert unexplained(parameters, PUBLIC[name]) == []


@pytest.mark.parametrize("name", CALLED)
def test_every_function_has_an_example(name):
    assert re.search(r"Examples:\s+>>> ", PUBLIC[name].__doc__ or "")


@pytest.mark.parametrize("name", RECORDS)
def test_every_field_of_a_result_is_explained(name):
    assert unexplained(fields_of(PUBLIC[name]), PUBLIC[name]) == []
