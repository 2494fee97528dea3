"""Small scenes and tools that the tests of timelines, files and the command share."""

import contextlib
import io
import itertools
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np

import liberty

ROOT = Path(__file__).parent.parent


def gas(n=16, **more):
    """About 1.5 impacts for each disk and second."""
    return liberty.scenes.gas(n, periodic=False, **more)


def bouncer():
    """One disk that hits a wall at t = 1, 3, 5, … and at t = -1, -3, …, exactly."""
    scene = liberty.Scene()
    scene.add_box((-1.5, -9), (1.5, 9))
    scene.add_disk((0, 0), (1, 0), radius=0.5, name="ball")
    return scene


def jammed_at(time):
    """At this time a disk strikes another, which fills the room between two walls."""
    scene = liberty.Scene()
    scene.add_plane((0, 0), (1, 0))
    scene.add_plane((1, 0), (-1, 0))
    scene.add_disk((0.5, 0), radius=0.5, name="nut")
    scene.add_disk((0.125, time + 0.5), (0, -1), radius=0.125)
    return scene


def tight(scene, **more):
    """A simulation with short chapters, which it soon drops."""
    return liberty.Simulation(scene, **{"memory": 1, "lookahead": 1, "max_bytes": 200_000, **more})


def roomy(scene):
    return liberty.Simulation(scene, memory=np.inf)


def start_python(*arguments, env=(), **more):
    paths = os.pathsep.join([str(ROOT), str(ROOT / "tests")])
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    env = {**os.environ, "PYTHONPATH": paths, **dict(env)}
    return subprocess.Popen([sys.executable, *map(str, arguments)], env=env, **pipes | more)


def python(*arguments, **more):
    """The exit status, the output and the errors of another interpreter."""
    with start_python(*arguments, **more) as process:
        out, err = process.communicate()
    return process.returncode, out, err


@contextlib.contextmanager
def ctrl_c_at(last_line, is_counted):
    """Raises KeyboardInterrupt at that line of those run in the frames that are counted."""
    lines, earlier = itertools.count(1), sys.gettrace()

    def interrupt(frame, event, _):
        if not is_counted(frame):
            return None
        if event == "line" and next(lines) == last_line:
            raise KeyboardInterrupt
        return interrupt

    sys.settrace(interrupt)
    try:
        yield
    finally:
        sys.settrace(earlier)


class Unpacked(dict):
    """A saved run's members, to alter and to write back with the right checksums."""

    def __init__(self, path):
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                data = archive.read(name)
                self[name] = (
                    json.loads(data) if name.endswith("json") else np.load(io.BytesIO(data))
                )

    @property
    def chapters(self):
        return self["run.json"]["forward"]["chapters"]

    def table(self, chapter, name):
        entry = self.chapters[chapter]
        return self[entry["log"] if name == "log" else entry["tables"][name]]

    def write(self, path):
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, value in self.items():
                if isinstance(value, np.ndarray):
                    stream = io.BytesIO()
                    np.save(stream, value)
                    value = stream.getvalue()
                archive.writestr(name, value if isinstance(value, bytes) else json.dumps(value))
        return path
