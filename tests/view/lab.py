"""A real JupyterLab or Notebook on the loopback address, with its settings in a folder."""

import contextlib
import json
import os
import secrets
import subprocess
import sys
import time
from pathlib import Path

import nbformat

import liberty
from view.browsing import PATIENCE

EXECUTE = """
async (code) => {
  const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
  const user_expressions = { value: `__import__("json").dumps(${code.value})` };
  const { content } = await kernel.requestExecute({ code: code.before, user_expressions }).done;
  const result = content.user_expressions?.value ?? content;
  if (result.status !== "ok") throw new Error(`${result.ename}: ${result.evalue}`);
  return result.data["text/plain"];
}
"""


class Lab:
    def __init__(self, folder, url, token, app):
        self.folder, self.url, self.token, self.app = folder, url, token, app

    def open(self, tab, *cells, name=None):
        """Opens a notebook, new if `cells` are given, and waits for its kernel."""
        if cells:
            name = f"{secrets.token_hex(4)}.ipynb"
            notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
            notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
            nbformat.write(notebook, self.folder / name)
        route = (
            "notebooks" if self.app == "notebook" else f"lab/workspaces/{secrets.token_hex(4)}/tree"
        )
        tab.page.goto(f"{self.url}{route}/{name}?token={self.token}")
        tab.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'"
        )
        return name

    def command(self, tab, name, **arguments):
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args); }"
        tab.page.evaluate(script, [name, arguments])

    def python(self, tab, expression="None", before=""):
        """Runs `before` in the notebook's kernel as a cell would, and returns `expression`."""
        text = tab.page.evaluate(EXECUTE, {"value": expression, "before": before})
        return json.loads(text[1:-1])

    def setting(self, plugin, **values):
        path = self.folder / "settings" / f"{plugin.replace(':', '/')}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))


@contextlib.contextmanager
def running_lab(folder, app="jupyterlab"):
    token = secrets.token_hex(16)
    places = {
        "JUPYTER_CONFIG_DIR": "config", "JUPYTER_DATA_DIR": "data",
        "JUPYTER_RUNTIME_DIR": "runtime",
        "JUPYTERLAB_SETTINGS_DIR": "settings", "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        "IPYTHONDIR": "ipython",
    }  # fmt: skip
    environment = os.environ | {name: str(folder / place) for name, place in places.items()}
    environment |= {"JUPYTER_TOKEN": token, "PYTHONPATH": str(Path(liberty.__file__).parents[1])}
    command = [
        sys.executable, "-m", app, "--no-browser", "--allow-root", "--ip=127.0.0.1",
        "--port=0", "--expose-app-in-browser", "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]  # fmt: skip
    # The debugger logs an error of its own when a test shuts the kernel down under it.
    config = folder / "config" / "labconfig" / "page_config.json"
    config.parent.mkdir(parents=True, exist_ok=True)
    config.write_text(json.dumps({"disabledExtensions": {"@jupyterlab/debugger-extension": True}}))
    log = folder / "server.log"
    with log.open("w") as output:
        server = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=output, stderr=output
        )
    try:
        lab = Lab(folder, _address(server, folder / "runtime", log), token, app)
        lab.setting("@jupyterlab/apputils-extension:notification", fetchNews="false")
        yield lab
    finally:
        server.terminate()
        server.wait()


def _address(server, runtime, log):
    deadline = time.monotonic() + PATIENCE / 1000
    while server.poll() is None and time.monotonic() < deadline:
        for path in runtime.glob("jpserver-*.json"):
            with contextlib.suppress(json.JSONDecodeError):
                return json.loads(path.read_text())["url"]
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text()}")
