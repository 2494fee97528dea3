"""Drives the player in Chromium. The benchmark and the README's animation use this too."""

import base64
import contextlib
import io
import os
import shutil

import numpy as np
from PIL import Image

from liberty.view.player import wire
from liberty.view.player.bundle import bundle, style

BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
# Keeps the browser from calling its maker's servers.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
# This takes the place of Playwright's own list. The first two are parts of the address bar, which
# would start a renderer for each context, and the third would start one that is never used.
UNUSED = (
    "WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "SpareRendererForSitePerProcess", "AimEnabled",
    "AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "HttpsUpgrades",
    "LensOverlay", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints",
    "PaintHolding", "PreconnectToSearch", "Translate",
)  # fmt: skip
# Milliseconds. Only a broken test waits this long.
PATIENCE = 1000 * int(os.environ.get("LIBERTY_PATIENCE", "120"))

# Stands in for Jupyter: a widget model whose messages go straight to Python.
HOST = """
async ({ script, traits }) => {
  const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  const handlers = {};
  const bytes = (text) => new DataView(Uint8Array.from(atob(text), (c) => c.charCodeAt(0)).buffer);
  const model = {
    get: (name) => traits[name],
    set: (name, value) => (traits[name] = value),
    save_changes: () => toKernel({ kind: "trait", time: traits.time }),
    on: (event, handler) => (handlers[event] = handler),
    send: async (request) => {
      const [reply, buffers] = await toKernel(request);
      handlers["msg:custom"](reply, buffers.map(bytes));
    },
  };
  (await import(url)).default.render({ model, el: document.body });
}
"""
ON_THE_FIRST = """
async (arg) => {
  const root = document.querySelector(".lb-player");
  return root ? [true, await (SCRIPT)(root, arg)] : [false, null];
}
"""
UNTIL_THE_FIRST = """
async (patience) => {
  const holds = SCRIPT, end = performance.now() + patience;
  for (let root; !((root ??= document.querySelector(".lb-player")) && (await holds(root))); ) {
    if (performance.now() > end) throw new Error(`waited in vain for ${holds}`);
    await new Promise(requestAnimationFrame);
  }
}
"""


def find_chromium():
    return next(filter(None, map(shutil.which, BROWSER_NAMES)), None)


def browser_required():
    return os.environ.get("LIBERTY_REQUIRE_BROWSER") == "1"


@contextlib.contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = [*QUIET, f"--disable-features={','.join(UNUSED)}"]
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=flags)
        try:
            yield browser
        finally:
            browser.close()


class Tab:
    """A browser tab that notes errors, dialogs and requests, and holds a player or several."""

    def __init__(self, browser, *, offline=True, **options):
        options = {"viewport": {"width": 1000, "height": 680}, "reduced_motion": "reduce"} | options
        self.context = browser.new_context(offline=offline, **options)
        self.page = page = self.context.new_page()
        page.set_default_timeout(PATIENCE)
        self.errors, self.requests, self.messages, self.devtools = [], [], [], None
        self.root = self._first = page.locator(".lb-player").first
        page.on("pageerror", lambda error: self.errors.append(error.stack or str(error)))
        page.on("console", lambda log: log.type == "error" and self.errors.append(log.text))
        page.on("dialog", lambda box: (self.errors.append(f"dialog {box.message}"), box.dismiss()))
        page.on("request", lambda request: self.requests.append(request.url))

    def open(self, path):
        self.page.goto(path.resolve().as_uri())
        self.settle()
        return self

    def show(self, sim, **options):
        """The widget's JavaScript, talking to its Python side without Jupyter in between."""
        widget = sim.show(**options)

        def to_kernel(request):
            self.messages.append(request)
            if request["kind"] == "trait":
                return None
            try:
                reply, buffers = wire.pack(widget._session.answer(request))
            except Exception as error:
                self.errors.append(repr(error))
                reply, buffers = {**request, "error": repr(error)}, []
            return reply, [base64.b64encode(buffer).decode() for buffer in buffers]

        self.page.expose_function("toKernel", to_kernel)
        self.page.set_content(f"<!doctype html><style>{style()}</style><body>")
        traits = {name: getattr(widget, name) for name in ("time", "_appearance", "_poster")}
        self.page.evaluate(HOST, {"script": bundle("widget.js"), "traits": traits})
        widget.close()
        self.settle()
        return self

    def get(self, expression, argument=None):
        """Evaluates JavaScript in which `p` is the player and `arg` the argument."""
        script = f"({{ player: p }}, arg) => {expression}"
        if self.root is self._first:  # a locator would cost several calls to the browser
            is_there, value = self.page.evaluate(ON_THE_FIRST.replace("SCRIPT", script), argument)
            if is_there:
                return value
        return self.root.evaluate(script, argument)

    def wait(self, condition):
        script = f"({{ player: p }}) => {condition}"
        if self.root is self._first:
            self.page.evaluate(UNTIL_THE_FIRST.replace("SCRIPT", script), PATIENCE)
        else:
            self.page.wait_for_function(script, arg=self.root.element_handle())

    def settle(self):
        """Waits until the playhead's own picture is drawn, and every edit has been answered."""
        self.wait("p.ready && (!p.tools?.busy || p.tools.gesture) && (p.draw(), p.settled)")

    def rest(self):
        """Waits until the player has nothing more to ask of the kernel."""
        self.wait("p.ready && (p.source.pump(), p.source.idle)")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def click(self, name):
        self.root.get_by_role("button", name=name, exact=True).click()

    def type_time(self, text):
        clock = self.root.get_by_role("textbox", name="Time", exact=True)
        clock.click()
        clock.fill(str(text))
        clock.press("Enter")

    def positions(self):
        return self.get("Array.from(p.frame.x, (x, i) => [x, p.frame.y[i]])")

    def contact_forces(self):
        self.settle()
        rows = "(({ contacts: c, index: i }) => [...c.force.slice(c.offsets[i], c.offsets[i + 1])])"
        return self.get(f"{rows}(p.frame.sample)")

    def on_stage(self, point):
        """The pixel of the page at which a point of the scene is drawn."""
        box = self.root.locator(".lb-stage").bounding_box()
        x, y = self.get(
            "[p.stage.camera.px(arg[0]), p.stage.camera.py(arg[1])]", [*map(float, point)]
        )
        return box["x"] + x, box["y"] + y

    def on_timeline(self, time):
        box = self.root.get_by_role("slider", name="Timeline").bounding_box()
        return box["x"] + self.get("p.timeline.x(arg)", time), box["y"] + 0.8 * box["height"]

    def drag(self, start, end, release=True):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=6)
        if release:
            self.page.mouse.up()

    def gesture(self, tool, start, end=None):
        """Chooses a tool, then clicks at a point of the scene or drags to another."""
        self.click(tool)
        self.drag(self.on_stage(start), self.on_stage(end or start))
        self.settle()

    def message(self):
        return self.root.get_by_role("alert").first.inner_text()

    def text(self, name, role="region"):
        self.settle()
        return self.root.get_by_role(role, name=name).inner_text().replace("\xa0", " ")

    def says(self, words, role="alert"):
        self.root.get_by_role(role).filter(has_text=words).wait_for()

    def is_silent(self):
        self.root.get_by_role("alert").wait_for(state="hidden")
        return True

    def seek(self, time):
        self.get("p.seek(arg)", time)
        self.settle()

    def pixels(self):
        self.settle()
        return np.asarray(Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")).astype(int)

    def color_at(self, point):
        pixels, ratio = self.pixels(), self.get("devicePixelRatio")
        x, y = self.on_stage(point)
        return tuple(pixels[int(y * ratio), int(x * ratio)].tolist())

    def touch(self, kind, *points):
        fingers = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(points)]
        self.devtools = self.devtools or self.context.new_cdp_session(self.page)
        self.devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    def close(self):
        self.context.close()
