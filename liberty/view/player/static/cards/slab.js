// The rows of the view card that cut a slab out of a scene in space.

import { h, named, setShown, textField } from "../common/dom.js";
import { formatNumber, parseNumber } from "../common/numbers.js";

// A new slab is this many typical radii thick.
const SLAB_RADII = 4;

export class SlabControls {
  constructor(card) {
    this.player = card.player;
    const options = ["none", "x", "y", "z"].map((name, i) => h("option", { value: i - 1 }, name));
    const axis = h(
      "select.field",
      { ...named("Slab across"), onchange: () => this.#begin() },
      ...options,
    );
    // A slider for a share of the frame, beside the number that it stands for.
    const setting = (name, key) => {
      const oninput = () => this.#slide(key, slider.valueAsNumber);
      const slider = h("input", { type: "range", max: 1, step: 0.005, ...named(name), oninput });
      const field = textField(`${name} as a number`, "", (text) =>
        this.#cut({ [key]: parseNumber(text) }),
      );
      const row = card.row(name, h("span.setting", {}, slider, field)).parentElement;
      setShown(row, false);
      return { slider, field, row };
    };
    this.axis = card.row("Slab across", axis);
    this.axis.parentElement.dataset.onlyIn = 3;
    this.settings = {
      place: setting("Its place", "place"),
      thickness: setting("Its thickness", "thickness"),
    };
  }

  /** Where the frame starts along the chosen axis, and its size. */
  get #extent() {
    const [{ bounds }, axis] = [this.player.setup, Number(this.axis.value)];
    return [bounds[axis], bounds[axis + 3] - bounds[axis]];
  }

  get #slab() {
    const [, low, high] = this.player.look.slab ?? [];
    return { place: (low + high) / 2, thickness: high - low };
  }

  #begin() {
    if (this.axis.value < 0) return this.player.setLook({ slab: null });
    const [start, size] = this.#extent;
    const thickness = Math.min(SLAB_RADII * this.player.setup.scales.radius, size / 2);
    this.#cut({ place: start + size / 2, thickness });
  }

  #slide(key, share) {
    const [start, size] = this.#extent;
    this.#cut({ [key]: (key === "place" ? start : 0) + share * size });
  }

  #cut(changes) {
    const { place, thickness } = { ...this.#slab, ...changes };
    if (Number.isNaN(place) || !(thickness >= 0))
      return this.player.notify(
        "A slab needs a number for its place, and a thickness of at least 0.",
      );
    this.player.setLook({
      slab: [Number(this.axis.value), place - thickness / 2, place + thickness / 2],
    });
  }

  update() {
    const axis = (this.axis.value = this.player.look.slab?.[0] ?? -1);
    const [start, size] = this.#extent;
    for (const [key, { slider, field, row }] of Object.entries(this.settings)) {
      setShown(row, axis >= 0);
      if (axis < 0) continue;
      slider.value = (this.#slab[key] - (key === "place" ? start : 0)) / size;
      if (!field.matches(":focus")) field.value = formatNumber(this.#slab[key]);
    }
  }
}
