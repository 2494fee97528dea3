"""Drives Firefox over WebDriver BiDi, with as much of Playwright's page as `lab` needs."""

import contextlib
import itertools
import json
import shutil
import subprocess
import time

import websocket

from view.browsing import PATIENCE


def find_firefox():
    return shutil.which("firefox-esr") or shutil.which("firefox")


class Firefox:
    def __init__(self, socket):
        self.page, self.errors = self, []
        self._socket, self._ids = socket, itertools.count(1)
        self._call("session.new", capabilities={})
        self._call("session.subscribe", events=["log.entryAdded"])
        self._context = self._call("browsingContext.create", type="tab")["context"]
        self.call("browsingContext.setViewport", viewport={"width": 1200, "height": 1300})

    def _call(self, method, **params):
        self._socket.send(
            json.dumps({"id": (id := next(self._ids)), "method": method, "params": params})
        )
        while (message := json.loads(self._socket.recv())).get("id") != id:
            if message["params"].get("type") == "javascript":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def call(self, method, **params):
        return self._call(method, context=self._context, **params)

    def goto(self, url):
        self.call("browsingContext.navigate", url=url, wait="complete")

    def evaluate(self, script, argument=None):
        value = f"((x) => (x instanceof Function ? x({json.dumps(argument)}) : x))({script})"
        reply = self._call(
            "script.evaluate", target={"context": self._context}, awaitPromise=True,
            expression=f"(async () => JSON.stringify((await {value}) ?? null))()",
        )  # fmt: skip
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def wait_for_function(self, script):
        deadline = time.monotonic() + PATIENCE / 1000
        while not self.evaluate(script):
            assert time.monotonic() < deadline, script
            time.sleep(0.05)

    def get(self, expression):
        """Evaluates JavaScript in which `p` is the player."""
        player = "document.querySelector('.lb-player')?.player"
        return self.evaluate(f"((p) => p?.ready && ({expression}))({player})")

    def wait(self, condition):
        player = "document.querySelector('.lb-player')?.player"
        self.wait_for_function(f"((p) => p?.ready && (p.draw(), {condition}))({player})")

    def press(self, key):
        actions = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        self.call(
            "input.performActions", actions=[{"type": "key", "id": "keys", "actions": actions}]
        )

    def click_at(self, x, y):
        """A point of the scene."""
        corner = self.get("p.stage.canvas.getBoundingClientRect()")
        across, down = self.get(f"p.stage.camera.pixel([{x}, {y}])")
        actions = [
            {"type": "pointerMove", "x": int(corner["x"] + across), "y": int(corner["y"] + down)}
        ]
        actions += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self.call(
            "input.performActions", actions=[{"type": "pointer", "id": "mouse", "actions": actions}]
        )


@contextlib.contextmanager
def firefox(profile):
    command = [find_firefox(), "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            address = None
            while address is None:
                assert process.poll() is None
                with contextlib.suppress(FileNotFoundError, json.JSONDecodeError):
                    address = json.loads((profile / "WebDriverBiDiServer.json").read_text())
                time.sleep(0.1)
            url = "ws://{ws_host}:{ws_port}/session".format(**address)
            socket = websocket.create_connection(url, PATIENCE / 1000, suppress_origin=True)
            with contextlib.closing(socket):
                yield Firefox(socket)
        finally:
            process.terminate()
