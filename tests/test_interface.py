"""What an editor, a type checker and a slip of the finger see of the public names."""

import inspect
import pickle
from importlib import metadata, resources

import pytest

import liberty
from liberty import Scene, SceneError, Simulation, measure, scenes
from liberty.scene.editor import Editor
from liberty.view import look, options


def test_the_package_has_a_version_and_says_that_it_is_typed():
    assert liberty.__version__ == metadata.version("liberty")
    assert (resources.files("liberty") / "py.typed").is_file()


def test_no_public_function_returns_any():
    public = [
        getattr(module, name) for module in (liberty, measure, scenes) for name in module.__all__
    ]
    functions = [item for item in public if inspect.isfunction(item)]
    for owner in (Scene, Simulation, Editor):
        functions += [
            f for name, f in inspect.getmembers(owner, inspect.isfunction) if name[0] != "_"
        ]
    assert len(functions) > 100
    for function in functions:
        returned = inspect.signature(function).return_annotation
        assert returned is not inspect.Signature.empty, function
        assert str(returned) not in ("Any", "typing.Any"), function


def test_the_options_of_pictures_show_in_their_signatures():
    assert options.LookOptions.__annotations__.keys() == set(look.LOOK_OPTIONS)
    for method, own in (
        (Simulation.plot, "ax"),
        (Simulation.show, "span"),
        (Simulation.export, "fps"),
    ):
        assert inspect.signature(method).parameters.keys() >= {own, *look.LOOK_OPTIONS}


@pytest.mark.parametrize("owner", [Scene(), Scene().at(1)], ids=["scene", "editor"])
def test_an_unknown_keyword_names_the_call(owner):
    with pytest.raises(
        TypeError, match=r"^add_wall\(\) got an unexpected keyword argument 'bounce'"
    ):
        owner.add_wall((0, 0), (1, 1), bounce=1)
    with pytest.raises(TypeError, match=r'^add_block\(\) got .*did you mean "color"'):
        owner.add_block((0, 0), (1, 1), radius=0.2, colour="red")


def test_a_name_is_suggested_only_if_it_is_near():
    with pytest.raises(SceneError, match="'background'; the options are"):
        Simulation(scenes.gas(4)).plot(0, background="white")


def test_functions_can_be_sent_to_other_processes():
    for function in (Scene.load, Simulation.positions, Simulation.save):
        assert pickle.loads(pickle.dumps(function)) is function
