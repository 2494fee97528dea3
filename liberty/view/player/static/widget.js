// Starts the player in a notebook, through anywidget, and keeps the `time` trait in step.

import { h } from "./common/dom.js";
import { KernelSource } from "./data/kernel.js";
import { Player } from "./player.js";

// Milliseconds between reports of a moving playhead.
const REPORT_EVERY = 100;
// A tab that has not asked for a restart sees only that a kernel is starting.
const ENDED = ["starting", "restarting", "autorestarting", "terminating", "dead"];

function syncTime(model, player) {
  let timer = 0;
  let mine = false;
  let agreed = model.get("time");
  const report = () => {
    timer = 0;
    // A drag costs the kernel nothing, unless something in Python follows the time.
    const quiet = player.scrubbing && !model.get("_followed");
    const isDeaf = player.source.lost || player.source.activity === "kernel";
    if (!player.ready || quiet || isDeaf || player.time === agreed) return;
    mine = true;
    model.set("time", (agreed = player.time));
    mine = false;
    model.save_changes();
  };
  player.onTime = () => {
    timer ||= setTimeout(report, player.playing || player.scrubbing ? REPORT_EVERY : 0);
  };
  model.on("change:time", () => {
    if (mine || !player.ready) return;
    agreed = model.get("time");
    player.seek(agreed);
  });
  return () => clearTimeout(timer);
}

function render({ model, el }) {
  const source = new KernelSource((message) => {
    try {
      model.send(message);
    } catch {
      setTimeout(() => source.lose());
    }
  });
  model.on("msg:custom", (message, buffers) => {
    source.receive(message, buffers);
    player.onTime();
  });
  // Only Jupyter's front ends tell of their kernel.
  const { statusChanged, disposed } = model.widget_manager?.kernel ?? {};
  const hear = (_, status) => (!status || ENDED.includes(status)) && source.lose();
  for (const signal of [statusChanged, disposed]) signal?.connect(hear);
  const { height, ...appearance } = model.get("_appearance");
  const player = new Player(el, source, appearance);
  player.root.style.setProperty("--lb-height", `${height}px`);
  // All that a saved notebook can show, and what is seen until a busy kernel answers.
  player.stage.canvas.after(h("img.poster", { src: model.get("_poster"), alt: "The scene" }));
  const stopSync = syncTime(model, player);
  return () => {
    stopSync();
    for (const signal of [statusChanged, disposed]) signal?.disconnect(hear);
    player.close();
  };
}

export default { render };
