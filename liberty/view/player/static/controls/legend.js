// Says what the colours, the ghosts and the grid mean.

import { h } from "../common/dom.js";
import { formatFinely, formatNumber } from "../common/numbers.js";
import { ASLEEP } from "../data/clip.js";
import { gridSpacing } from "../drawing/scenery.js";

// With more named disks than this, their names would cover the scene.
const MAX_NAMES = 6;

function gradientKey([name, low, high, ...stops]) {
  const bar = h("span.ramp");
  bar.style.background = `linear-gradient(to right, ${stops.join(", ")})`;
  return h("div.key", {}, h("b", {}, name), low, bar, high);
}

function swatchKey([name, color, isGhost]) {
  const swatch = h(isGhost ? "span.swatch.ghost" : "span.swatch");
  swatch.style.background = color;
  return h("div.key", {}, swatch, isGhost ? name : h("span.name", {}, name));
}

function ghostKey({ sameUntil, difference }) {
  const at = (time) => `t = ${formatNumber(time, 7)}`;
  if (difference?.time === 0) return "other run, which differs from the start";
  if (difference) return `other run, which differs from ${at(difference.time)} on`;
  return sameUntil === null ? "other run" : `other run, the same from 0 up to ${at(sameUntil)}`;
}

export class Legend {
  element = h("div.legend", { role: "group", "aria-label": "Legend" });

  #shown = "";

  update({ stage, look, frame, theme, setup, source }) {
    const { scene } = frame;
    const { palette } = setup;
    const { coloring, loads, camera } = stage;
    const short = (value) => formatNumber(value, 3);
    const ramps = [];
    if (scene.count && look.color === "speed") {
      ramps.push(["speed", "0", `${short(coloring.topSpeed || 1)}+`, ...palette.speed]);
    }
    if (scene.count && look.color === "mass")
      ramps.push(["mass", ...scene.massRange.map(short), ...palette.mass]);
    if (look.color === "values") {
      const { name, low, high } = look.values;
      const ends = [low, high].map((end) => formatFinely(end, (high - low) / 10));
      ramps.push([name, ...ends, ...palette.values]);
    }
    if (loads.hasBonds) {
      const top = short(loads.topBondForce);
      const ends = scene.breakable ? ["breaks, pushed", "breaks, pulled"] : [`−${top}`, top];
      ramps.push([
        scene.breakable ? "stress" : "tension",
        ...ends,
        palette.compression,
        theme.slack,
        palette.tension,
      ]);
    }
    if (loads.hasContacts)
      ramps.push(["contact force", "0", short(loads.topContactForce), "transparent", theme.chain]);
    const names = look.color === "own" && scene.count < 1000 ? Object.entries(scene.names) : [];
    const swatches = (names.length > MAX_NAMES ? [] : names)
      .filter(([disk]) => frame.mode[disk])
      .map(([disk, name]) => [name, coloring.colors?.[scene.paint[disk]]]);
    if (look.sleep && frame.mode.includes(ASLEEP)) swatches.push(["asleep (dimmed)", theme.asleep]);
    if (scene.ghosts) swatches.push([ghostKey(source.status.comparison), "none", true]);
    const grid = frame.z ? "" : short(gridSpacing(camera));
    const shown = JSON.stringify([ramps, swatches, grid]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    const gridKey = grid && h("div.key", {}, h("b", {}, "grid"), grid);
    this.element.replaceChildren(...ramps.map(gradientKey), ...swatches.map(swatchKey), gridKey);
  }
}
