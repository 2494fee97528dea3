// Maps the scene, whose y points up, to the canvas, whose y points down.

import { clamp, dot } from "../common/numbers.js";

// Pixels left free around what is fitted, and below that for the legend.
const FIT_MARGIN = 14;
const LEGEND_PIXELS = 16;
// How far the user can zoom from the fitted view, in and out.
const ZOOM_IN_LIMIT = 1e11;
const ZOOM_OUT_LIMIT = 1e-9;
const DEGREES_PER_PIXEL = 0.4;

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

  /** A vector of the scene as it lies in the picture. */
  flat(vector) {
    return vector;
  }

  /** The rectangle in the picture that holds a box of the scene. */
  outline(bounds) {
    return bounds;
  }

  /** Whether a point of the scene is not cut away. */
  shows() {
    return true;
  }

  pixel(point) {
    const flat = this.flat(point);
    return [this.px(flat[0]), this.py(flat[1])];
  }

  fit(bounds) {
    const [left, bottom, right, top] = this.outline((this.#bounds = bounds));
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

  centerOn(point) {
    this.#bounds = null;
    [this.x, this.y] = this.flat(point);
    this.x += this.#reserved / 2 / this.scale;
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

/** Looks at space from a direction, with no perspective. `space.py` does the same for plots. */
export class SpaceCamera extends Camera {
  /** An axis and the ends between which centres are shown, or null. */
  slab = null;

  constructor({ upright, bounds, look }) {
    super();
    this.upright = upright;
    this.pivot = [0, 1, 2].map((axis) => (bounds[axis] + bounds[axis + 3]) / 2);
    this.#turnTo(...look.view);
  }

  #turnTo(azimuth, elevation) {
    this.view = [azimuth, elevation];
    const radians = this.view.map((degrees) => (degrees * Math.PI) / 180);
    const [[cos, level], [sin, rise]] = [radians.map(Math.cos), radians.map(Math.sin)];
    const columns = [0, 1, 2].map((axis) => this.upright.map((row) => row[axis]));
    [this.right, this.up, this.toward] = [
      [-sin, cos, 0],
      [-rise * cos, -rise * sin, level],
      [level * cos, level * sin, rise],
    ].map((way) => columns.map((column) => dot(way, column)));
  }

  /** Turns about the middle of the scene, as if that were dragged by so many pixels. */
  orbit(dx, dy) {
    const [x, y] = this.pixel(this.pivot);
    const [azimuth, elevation] = this.view;
    this.#turnTo(
      azimuth - dx * DEGREES_PER_PIXEL,
      clamp(elevation + dy * DEGREES_PER_PIXEL, -90, 90),
    );
    const [newX, newY] = this.pixel(this.pivot);
    this.pan(x - newX, y - newY);
  }

  flat(vector) {
    return [dot(vector, this.right), dot(vector, this.up)];
  }

  outline(bounds) {
    const end = (way, pick) =>
      way.reduce((sum, part, axis) => sum + pick(part * bounds[axis], part * bounds[axis + 3]), 0);
    return [Math.min, Math.max].flatMap((pick) => [end(this.right, pick), end(this.up, pick)]);
  }

  shows(point) {
    const { slab } = this;
    return !slab || (slab[1] <= point[slab[0]] && point[slab[0]] <= slab[2]);
  }
}
