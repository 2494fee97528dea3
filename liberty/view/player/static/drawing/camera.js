// Maps the scene, whose y points up, to the canvas, whose y points down.

import { clamp } from "../common/numbers.js";

// Pixels left free around what is fitted, and below that for the legend.
const FIT_MARGIN = 14;
const LEGEND_PIXELS = 16;
// How far the user can zoom from the fitted view, in and out.
const ZOOM_IN_LIMIT = 1e11;
const ZOOM_OUT_LIMIT = 1e-9;

export class Camera {
  x = 0;
  y = 0;
  scale = 1;
  width = 0;
  height = 0;

  #bounds = null; // kept in view as the canvas is resized, until the user pans or zooms
  #fittedScale = 1;
  #reserved = 0;

  /** Whether it shows what it was last fitted to. */
  get fitted() {
    return Boolean(this.#bounds);
  }

  /** Leaves `pixels` at the right free when fitting. */
  reserve(pixels) {
    if (pixels === this.#reserved) return;
    this.#reserved = pixels;
    if (this.#bounds) this.fit(this.#bounds);
  }

  resize(width, height) {
    Object.assign(this, { width, height });
    if (this.#bounds) this.fit(this.#bounds);
  }

  fit(bounds) {
    const [left, bottom, right, top] = (this.#bounds = bounds);
    const room = (size) => Math.max(size - 2 * FIT_MARGIN, 1);
    const width = room(this.width - this.#reserved);
    this.scale = Math.min(
      width / (right - left),
      room(this.height - LEGEND_PIXELS) / (top - bottom),
    );
    this.x = (left + right) / 2 + this.#reserved / 2 / this.scale;
    this.y = (bottom + top) / 2 - LEGEND_PIXELS / 2 / this.scale;
    this.#fittedScale = this.scale;
  }

  pan(dx, dy) {
    this.#bounds = null;
    this.x -= dx / this.scale;
    this.y += dy / this.scale;
  }

  /** Zooms so that what lies under `pixel` stays there. */
  zoom(factor, pixel = { x: this.width / 2, y: this.height / 2 }) {
    const [x, y] = this.toScene(pixel);
    const fitted = this.#fittedScale;
    this.scale = clamp(this.scale * factor, fitted * ZOOM_OUT_LIMIT, fitted * ZOOM_IN_LIMIT);
    this.pan(pixel.x - this.px(x), pixel.y - this.py(y));
  }

  px(x) {
    return (x - this.x) * this.scale + this.width / 2;
  }

  py(y) {
    return (this.y - y) * this.scale + this.height / 2;
  }

  toScene({ x, y }) {
    return [
      this.x + (x - this.width / 2) / this.scale,
      this.y - (y - this.height / 2) / this.scale,
    ];
  }
}
