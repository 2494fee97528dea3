"""The scene file: JSON in the layout of `Scene.to_dict`."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from liberty.errors import SceneError
from liberty.scene.checks import show


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    entry = dict(pairs)
    if len(entry) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        values = [value for other, value in pairs if other == key]
        raise SceneError(
            f"the key {show(key)} appears twice in one object, with {show(values[0])} and "
            f"{show(values[1])}; keep one"
        )
    return entry


def _cause(before: str, rest: str) -> str:
    if rest.startswith(("//", "/*", "#")):
        return "JSON has no comments"
    # Python's releases differ on whether they point at the comma or past it.
    if re.match(r",\s*[]}]", "," + rest if before.endswith(",") else rest):
        return "JSON allows no comma after the last item"
    return f"found {show(rest[:20])}" if rest.endswith("}") else "is the file cut off?"


def parse(text: str) -> Any:
    """NaN and Infinity are let through, for the scene's checks to refuse by name."""
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        hint = _cause(text[: error.pos].rstrip(), text[error.pos :].strip())
        raise SceneError(
            f"line {error.lineno}, column {error.colno}: not valid JSON ({error.msg}); {hint}"
        ) from None
    except RecursionError:
        raise SceneError("it is nested too deeply: a scene has at most 6 levels") from None
    except SceneError:
        raise
    except ValueError:
        raise SceneError("a number has thousands of digits") from None


def pieces(data: Mapping[str, Any]) -> Iterator[str]:
    """The text of the file, with a line for each entry so that it reads and compares well."""
    encode = json.JSONEncoder(allow_nan=False).encode
    before = "{\n"
    for key, value in data.items():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            yield f"{before}  {encode(key)}: ["
            for index, entry in enumerate(value):
                yield f"{',' if index else ''}\n    {encode(entry)}"
            yield "\n  ]"
        elif value != []:
            yield f"{before}  {encode(key)}: {encode(value)}"
        before = ",\n"
    yield "\n}\n"
