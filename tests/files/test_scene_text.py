"""A file gives the text that was encoded, or a `SceneError`."""

from contextlib import nullcontext, suppress
from itertools import product

import pytest

from liberty import Scene, SceneError

UNICODE = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]
# In UTF-16, 一 and 开 have a zero byte where a Latin letter has none, and Шар is valid UTF-8.
NAMES = ["ball", "Zoë €", "Шар", "一开始", "🎱"]
LAYOUTS = {
    "table": "x,y,radius,name\n1.5,2,0.25,{0}",
    "title first": "{0}\r\nx,y,radius,name\r\n1.5,2,0.25,{0}\r\n",
    "json": '{{"disks": [{{"position": [1.5, 2], "radius": 0.25, "name": "{0}"}}]}}',
}
TABLE = LAYOUTS["table"].format("Zoë")


@pytest.fixture
def load(tmp_path, caplog):
    def load(data, **options):
        (tmp_path / "disks.txt").write_bytes(data)
        return Scene.load(tmp_path / "disks.txt", **options)

    yield load
    assert caplog.get_records("call") == []


def one_disk(name):
    scene = Scene()
    scene.add_disk((1.5, 2), radius=0.25, name=name)
    return scene.to_dict()


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("encoding", "marks"), [*product(UNICODE[:3], [0]), *product(UNICODE, [1, 2])]
)
def test_unicode_is_read_with_any_number_of_marks(load, encoding, marks, layout):
    for name in NAMES:
        text = "\ufeff" * marks + LAYOUTS[layout].format(name)
        assert load(text.encode(encoding)).to_dict() == one_disk(name)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("encoding", UNICODE[3:])
def test_utf_32_without_its_mark_is_never_misread(load, encoding, layout):
    for name in NAMES:
        with suppress(SceneError):
            assert load(LAYOUTS[layout].format(name).encode(encoding)).to_dict() == one_disk(name)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("name", ["Zoë", "€5 – “Žižek”", "<?xml encoding='koi8-r'?>é"])
def test_other_text_is_windows_1252(load, name, layout):
    with pytest.warns(UserWarning, match="read as Windows-1252; if the name"):
        assert load(LAYOUTS[layout].format(name).encode("cp1252")).to_dict() == one_disk(name)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_encoding_may_show_only_late_in_a_file(load, encoding):
    text = "x,y,radius,name\n" + "# a remark\n" * 50_000 + "1.5,2,0.25,{}\n# in µm"
    assert load(text.format("ball").encode(encoding)).to_dict() == one_disk("ball")
    with pytest.warns(UserWarning) if encoding == "cp1252" else nullcontext():
        assert load(text.format("Zoë").encode(encoding)).to_dict() == one_disk("Zoë")


@pytest.mark.filterwarnings("ignore:.*not Unicode")
@pytest.mark.parametrize("byte", b"\x81\x8d\x8f\x90\x9d")
def test_a_byte_that_windows_1252_lacks_spoils_only_itself(load, byte):
    scene = load("x;y;radius;name\n–1’500;2;1;€ë".encode("cp1252") + bytes([byte]))
    assert scene._plan().disks.position.tolist() == [[-1500, 2]]
    assert scene.names[0][:-1] == "€ë"


@pytest.mark.parametrize(
    ("name", "encoding"), [("Шар", "cp1251"), ("赤い球、一", "shift_jis"), ("Müller", "cp437")]
)
def test_another_legacy_encoding_keeps_its_numbers_and_may_be_named(load, name, encoding):
    data = LAYOUTS["title first"].format(name).encode(encoding)
    with pytest.warns(UserWarning, match="pass an encoding"):
        scene = load(data)
    assert scene.to_dict() == one_disk(scene.names[0])
    assert load(data, encoding=encoding).to_dict() == one_disk(name)


@pytest.mark.parametrize("encoding", ["klingon", "hex", 5])
def test_an_unknown_encoding_is_refused(load, encoding):
    with pytest.raises(SceneError, match="encoding must be a name"):
        load(TABLE.encode(), encoding=encoding)


@pytest.mark.parametrize(
    "data",
    [
        *(("\ufeff" + TABLE).encode(encoding)[:-1] for encoding in UNICODE),
        *(TABLE.encode(encoding)[:-1] for encoding in UNICODE[1:]),
        "\ufeff".encode() + TABLE.encode("cp1252"),
        TABLE.encode() + bytes(8),
        bytes(range(256)),
    ],
)
def test_a_cut_or_damaged_file_is_refused(load, data):
    with pytest.raises(SceneError, match=r"disks\.txt: the file is .*damaged"):
        load(data)


def test_a_lone_surrogate_is_refused(load):
    with pytest.raises(SceneError):
        load(("\ufeff\ud800" + TABLE).encode("utf-16-le", "surrogatepass"))


@pytest.mark.parametrize("text", ["", "\ufeff", "\ufeff\ufeff", "\ufeff \r\n"])
@pytest.mark.parametrize("encoding", UNICODE)
def test_marks_alone_are_an_empty_file(load, encoding, text):
    with pytest.raises(SceneError, match="the file is empty"):
        load(text.encode(encoding))
