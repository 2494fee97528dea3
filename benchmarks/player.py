"""The player's cost, as ratios from one run. Needs Chromium.

python benchmarks/player.py            a frame against bare circles; 500 random gestures
python benchmarks/player.py --soak 120 also plays for so many seconds in a real JupyterLab
"""

import argparse
import statistics
import sys
import tempfile
import time
from pathlib import Path

import liberty

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from view import fumbling
from view.browsing import Tab, chromium, find_chromium
from view.lab import running_lab

# Turn about: the player at random times of its span, and its circles, standing still, on a bare
# canvas of the same size. Reading a pixel back makes the browser finish the drawing.
TIME_FRAMES = """
(() => {
  const { canvas, circles, surface } = p.stage;
  const bare = Object.assign(document.createElement("canvas"), { width: canvas.width, height: canvas.height });
  const context = bare.getContext("2d", { alpha: false });
  const count = p.frame.scene.count;
  const [x, y, radius] = [circles.x, circles.y, circles.radius].map((values) => values.slice(0, count));
  const drawBare = (asOnePath) => {
    context.fillStyle = "white";
    context.fillRect(0, 0, bare.width, bare.height);
    context.fillStyle = "blue";
    context.beginPath();
    for (let i = 0; i < count; i++) {
      if (asOnePath) context.moveTo(x[i] + radius[i], y[i]);
      else context.beginPath();
      context.arc(x[i], y[i], radius[i], 0, 2 * Math.PI);
      if (!asOnePath) context.fill();
    }
    if (asOnePath) context.fill();
    context.getImageData(0, 0, 1, 1);
  };
  const drawPlayer = () => {
    p.time = p.timeline.start + Math.random() * p.timeline.length;
    p.draw();
    if (!p.showsPlayhead) throw new Error("the span is not loaded");
    surface.context.getImageData(0, 0, 1, 1);
  };
  const contenders = [drawPlayer, () => drawBare(false), () => drawBare(true)];
  const times = contenders.map(() => []);
  for (let round = 0; round < 15; round++) {
    contenders.forEach((draw, i) => {
      const began = performance.now();
      for (let frame = 0; frame < 8; frame++) draw();
      times[i].push((performance.now() - began) / 8);
    });
  }
  return times;
})()
"""  # noqa: E501

# Checkpoints pile up until `max_bytes` thins them, so it is set where a short run reaches it.
SOAK_CELL = """
import psutil, liberty
sim = liberty.Simulation(liberty.scenes.gas(1000), max_bytes=16 * 2**20)
sim.show(rate=10)
"""


def frames(browser, count):
    tab = Tab(browser, viewport={"width": 1000, "height": 900})
    tab.show(liberty.Simulation(liberty.scenes.gas(count)), span=(0, 10), height=700).rest()
    tab.messages.clear()
    tab.drag(tab.on_timeline(0.5), tab.on_timeline(9.5), release=False)
    tab.settle()
    messages = len(tab.messages)
    player, *bare = map(statistics.median, tab.get(TIME_FRAMES))
    print(
        f"{count:>6,} disks: a frame {player:.2f} ms, bare circles {min(bare):.2f} ms, "
        f"ratio {player / min(bare):.2f}; {messages} messages during a drag"
    )
    tab.close()


def gestures(browser, seed, turns):
    with tempfile.TemporaryDirectory() as folder, running_lab(Path(folder)) as lab:
        tab = Tab(browser, offline=False, viewport={"width": 1300, "height": 1200})
        lab.open(tab, fumbling.TABLE)
        lab.command(tab, "notebook:run-all-cells")
        tab.settle()
        kinds = fumbling.fumble(lab, tab, seed, turns)
        assert tab.errors == []
        print(f"{turns} gestures never stopped the run, and left these edits: {', '.join(kinds)}")
        tab.close()


def soak(browser, seconds):
    with tempfile.TemporaryDirectory() as folder, running_lab(Path(folder)) as lab:
        tab = Tab(browser, offline=False)
        lab.open(tab, SOAK_CELL)
        lab.command(tab, "notebook:run-all-cells")
        tab.settle()
        tab.click("Play")
        devtools = tab.context.new_cdp_session(tab.page)
        print("playhead   page MiB   kernel MiB   slowest answer to another cell")
        for _ in range(6):
            waits, end = [], time.monotonic() + seconds / 6
            while (began := time.monotonic()) < end:
                kernel = lab.python(tab, "psutil.Process().memory_info().rss")
                waits.append(time.monotonic() - began)
                tab.page.wait_for_timeout(700)
            devtools.send("HeapProfiler.collectGarbage")
            heap = devtools.send("Runtime.getHeapUsage")
            page = heap["usedSize"] + heap["backingStorageSize"]
            row = f"{tab.get('p.time'):8.0f} {page / 2**20:10.1f} {kernel / 2**20:12.1f}"
            print(f"{row}   {1000 * max(waits):.0f} ms")
        tab.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--soak", type=float, metavar="SECONDS")
    parser.add_argument("--gestures", type=int, default=500, metavar="COUNT")
    parser.add_argument("--seed", type=int, default=0, help="for those")
    parser.add_argument("--quick", action="store_true", help="tiny sizes, to see that it runs")
    arguments = parser.parse_args()
    if not find_chromium():
        print("The player's benchmark is skipped: it needs chromium on the PATH.")
        return
    with chromium() as browser:
        for count in (100,) if arguments.quick else (1000, 10_000):
            frames(browser, count)
        if arguments.gestures:
            gestures(browser, arguments.seed, 10 if arguments.quick else arguments.gestures)
        if arguments.soak:
            soak(browser, arguments.soak)


if __name__ == "__main__":
    main()
