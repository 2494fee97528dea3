// Says what the colours and the grid mean.

import { h } from "../common/dom.js";
import { formatNumber } from "../common/numbers.js";
import { gridSpacing } from "../drawing/scenery.js";

// With more named disks than this, their names would cover the scene.
const MAX_NAMES = 6;

function gradientKey([name, low, high, ...stops]) {
  const bar = h("span.ramp");
  bar.style.background = `linear-gradient(to right, ${stops.join(", ")})`;
  return h("div.key", {}, h("b", {}, name), low, bar, high);
}

function swatchKey([name, color]) {
  const swatch = h("span.swatch");
  swatch.style.background = color;
  return h("div.key", {}, swatch, h("span.name", {}, name));
}

export class Legend {
  element = h("div.legend", { role: "group", "aria-label": "Legend" });

  #shown = "";

  update({ stage, look, frame, theme, setup }) {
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
    if (loads.hasBonds) {
      const top = short(loads.topBondForce);
      const ends = scene.breakable ? ["pushed", "breaks"] : [`−${top}`, top];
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
    const swatches = (names.length > MAX_NAMES ? [] : names).map(([disk, name]) => [
      name,
      coloring.colors?.[scene.paint[disk]],
    ]);
    const grid = frame.z ? "" : short(gridSpacing(camera));
    const shown = JSON.stringify([ramps, swatches, grid]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    const gridKey = grid && h("div.key", {}, h("b", {}, "grid"), grid);
    this.element.replaceChildren(...ramps.map(gradientKey), ...swatches.map(swatchKey), gridKey);
  }
}
