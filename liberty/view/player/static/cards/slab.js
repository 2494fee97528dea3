// The rows of the view card that cut a slab out of a scene in space.

import { h, named, setShown } from "../common/dom.js";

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
    const slider = (name) => {
      const oninput = () => this.#cut(this.place.valueAsNumber, this.thickness.valueAsNumber);
      return card.row(
        name,
        h("input", { type: "range", max: 1, step: 0.005, ...named(name), oninput }),
      );
    };
    this.axis = card.row("Slab across", axis);
    this.axis.parentElement.dataset.onlyIn = 3;
    [this.place, this.thickness] = [slider("Its place"), slider("Its thickness")];
    for (const input of [this.place, this.thickness]) setShown(input.parentElement, false);
  }

  /** Where the frame starts along an axis, and its size. */
  #extent(axis) {
    const { bounds } = this.player.setup;
    return [bounds[axis], bounds[axis + 3] - bounds[axis]];
  }

  #begin() {
    const { scales } = this.player.setup;
    this.#cut(0.5, Math.min((SLAB_RADII * scales.radius) / this.#extent(+this.axis.value)[1], 0.5));
  }

  /** Both are shares of the frame. */
  #cut(place, thickness) {
    const axis = Number(this.axis.value);
    const [start, size] = this.#extent(axis);
    const ends = [-0.5, 0.5].map((side) => start + size * (place + side * thickness));
    this.player.setLook({ slab: axis < 0 ? null : [axis, ...ends] });
  }

  update() {
    const [axis, low, high] = this.player.look.slab ?? [-1];
    this.axis.value = axis;
    for (const input of [this.place, this.thickness]) setShown(input.parentElement, axis >= 0);
    if (axis < 0) return;
    const [start, size] = this.#extent(axis);
    this.place.value = ((low + high) / 2 - start) / size;
    this.thickness.value = (high - low) / size;
  }
}
