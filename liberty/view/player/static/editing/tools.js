// The toolbar, and a gesture from its press to the kernel's answer.

import { button, h, named, setAttribute, setShown } from "../common/dom.js";
import { parseNumber } from "../common/numbers.js";
import { TOOLS } from "./gestures.js";
import { Pen } from "./pen.js";

// The dashes of a gesture that the kernel has not answered yet.
const PENDING_DASHES = [5, 5];

export class Tools {
  current = "select";
  gesture = null;
  /** Those of the polygon that is being drawn. */
  corners = [];
  /** Whether a mass has been typed since the tool was chosen. */
  isMassTyped = false;

  #hover = null;
  #pending = []; // for each request, its gesture or null

  constructor(player) {
    this.player = player;
    this.buttons = Object.entries(TOOLS).map(([tool, { name, key }]) => [
      tool,
      button(tool, name, key, () => this.choose(tool)),
    ]);
    this.undoButton = button("undo", "Undo the last edit", "Ctrl+Z", () => this.undo());
    this.redoButton = button("redo", "Redo", "Ctrl+Y", () => this.redo());
    this.fileButton = button("download", "Download the scene file", "", () => this.#download());
    this.element = h(
      "div.group",
      { role: "toolbar", "aria-label": "Edit at the playhead" },
      ...this.buttons.map(([, element]) => element),
      h("span.divider"),
      this.undoButton,
      this.redoButton,
      this.fileButton,
    );
    const number = (name) =>
      h("input.field", { type: "text", inputmode: "decimal", ...named(name) });
    this.radius = number("Radius of a new disk");
    this.mass = number("Mass of a new disk");
    this.speed = number("Speed of a motor");
    this.torque = number("Greatest torque of a new motor");
    this.torque.placeholder = "any";
    this.mass.addEventListener("input", () => (this.isMassTyped = true));
    const kinds = ["spring", "rod", "rope"].map((kind) => h("option", {}, kind));
    this.bond = h("select.field", named("Kind of a new bond"), ...kinds);
    const words = {
      radius: "radius",
      mass: "mass",
      bond: "with a",
      speed: "speed",
      torque: "torque up to",
    };
    this.labels = Object.entries(words).map(([name, text]) => [
      name,
      h("label", { hidden: true }, text, this[name]),
    ]);
    this.options = h("span.options", {}, ...this.labels.map(([, label]) => label));
  }

  get active() {
    return this.current !== "select";
  }

  get hint() {
    return TOOLS[this.current].hint;
  }

  /** Whether the kernel has yet to answer an edit, an undo or a redo. */
  get isWaiting() {
    return this.#pending.length > 0;
  }

  /** Whether the playhead must stay where it is. */
  get busy() {
    return Boolean(this.gesture) || this.isWaiting;
  }

  begin({ scales, rate, bounds }, scene) {
    this.radius.value = Number(scales.radius.toPrecision(2));
    this.mass.value = Number(scales.mass.toPrecision(2));
    // A turn in about three seconds of playback, and enough to lift a usual mass across the scene.
    this.speed.value = Number((2 / Math.abs(rate)).toPrecision(1));
    this.torque.value = Number(
      (scales.mass * scales.acceleration * (bounds[2] - bounds[0])).toPrecision(1),
    );
    for (const [, element] of this.buttons) setShown(element, scene.dimensions === 2);
    this.choose(scene.count || scene.obstacles.length ? "select" : "add");
  }

  /** Called after each reply, and when the kernel goes. */
  update() {
    const { lost, status } = this.player.source;
    if (lost) this.choose("select");
    for (const [, element] of this.buttons) element.disabled = lost;
    this.fileButton.disabled = lost;
    this.undoButton.disabled = lost || !status.canUndo;
    this.redoButton.disabled = lost || !status.canRedo;
  }

  /** In space there is only the first, since a pixel does not say how deep it lies. */
  choose(tool) {
    this.cancel();
    if (this.player.frame.z || this.player.source.lost) tool = "select";
    this.isMassTyped &&= tool === this.current;
    this.current = this.player.root.dataset.tool = tool;
    for (const [name, element] of this.buttons)
      setAttribute(element, "aria-pressed", name === tool);
    for (const [name, label] of this.labels) setShown(label, TOOLS[tool].options?.includes(name));
  }

  /** The number in one of the fields of options. */
  typed(name) {
    const value = parseNumber(this[name].value);
    if (Number.isNaN(value)) throw new RangeError(`Type a number for the ${name} first.`);
    return value;
  }

  async #ask(request, gesture = null) {
    this.player.notices.forget();
    this.#pending.push(gesture);
    const { heirs = {} } = await this.player.source.command(request);
    // An obstacle or a bond that takes another's place stays on its card.
    for (const [noun, [old, id]] of Object.entries(heirs)) {
      const { lineage } = this.player.cards[noun];
      if (lineage.includes(old)) lineage.push(id);
    }
    this.#pending.shift();
    this.player.refresh();
  }

  edit(edits, gesture) {
    const { time } = this.player.frame;
    // In sampled frames the time drawn lies a little before the playhead.
    if (this.player.time !== time) this.player.seek(time);
    this.#ask({ kind: "edit", time, edits }, gesture);
  }

  undo() {
    this.cancel();
    this.#ask({ kind: "undo" });
  }

  redo() {
    this.cancel();
    this.#ask({ kind: "redo" });
  }

  async #download() {
    const { text } = await this.player.source.command({ kind: "sceneFile" });
    if (!text) return;
    const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    h("a", { href, download: "scene.json" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  /** Whether what is drawn is of the playhead, even if the last edit is not in it yet. */
  get #canEdit() {
    const { showsPlayhead, frame, time } = this.player;
    return showsPlayhead || (Boolean(frame.clip) && frame.time === time);
  }

  removeSelected() {
    if (this.corners.pop()) return this.player.refresh();
    const { selected: disk, cards } = this.player;
    const edit =
      (disk >= 0 && { do: "remove", disk }) ||
      (cards.obstacle.open && { do: "remove_obstacle", id: cards.obstacle.id }) ||
      (cards.bond.open && { do: "cut", bond: cards.bond.id });
    if (!edit) this.player.notify("Nothing is deleted. Click a disk, a bond or a wall first.");
    else if (this.#canEdit) this.edit([edit]);
  }

  tellOfNothing() {
    const why = this.#canEdit ? this.hint : "This moment is still being loaded.";
    this.player.notify(`Nothing is changed. ${why}`);
  }

  hover(pixel) {
    this.#hover = pixel;
    if (this.active) this.player.refresh();
  }

  #gestureAt(pixel, event) {
    const { stage, frame } = this.player;
    const tool = TOOLS[this.current];
    const disk = tool.grabs ? stage.pick(pixel, event) : -1;
    const point = stage.camera.toScene(pixel);
    const anchor = disk < 0 ? point : frame.position(disk);
    const stroke = { from: point, to: point, moved: false, path: [], free: event?.altKey };
    return { tool, disk, over: disk, anchor, ...stroke };
  }

  /** Starts a gesture, and says whether it did. */
  press(pixel, event) {
    if (!this.active || !this.#canEdit) return false;
    const gesture = this.#gestureAt(pixel, event);
    if (gesture.disk < 0 && gesture.tool.grabs === "must") return false;
    this.gesture = gesture;
    this.player.refresh();
    return true;
  }

  drag(pixel, event) {
    const { gesture, player } = this;
    if (!gesture) return;
    const to = player.stage.camera.toScene(pixel);
    Object.assign(gesture, {
      to,
      over: player.stage.pick(pixel, event),
      moved: true,
      free: event.altKey,
    });
    gesture.path.push({ point: to, when: event.timeStamp });
    player.refresh();
  }

  release(event) {
    const { gesture, player } = this;
    this.gesture = null;
    player.refresh();
    const corner = gesture?.tool.corner?.(player, gesture);
    if (corner) this.corners.push(corner);
    else if (gesture) this.#finish({ ...gesture, ended: event.timeStamp });
  }

  /** Closes the polygon that is being drawn, if there is one. */
  closePolygon() {
    if (this.corners.length && this.#canEdit) this.#finish({ tool: TOOLS[this.current], disk: -1 });
  }

  #finish(gesture) {
    try {
      const edits = [gesture.tool.edits(this.player, gesture)].flat().filter(Boolean);
      if (edits.length) this.edit(edits, { ...gesture, corners: this.corners });
      else this.tellOfNothing();
      this.cancel();
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      this.player.notify(error.message);
    }
  }

  /** With `keepsCorners`, only the press is given up, and a polygon can be drawn on. */
  cancel(keepsCorners = false) {
    this.gesture = null;
    if (!keepsCorners) this.corners = [];
    this.player.refresh();
  }

  /** Shows the gestures that are pending, and what letting go, or clicking, would do. */
  draw({ context, theme }) {
    const show = (gesture) => {
      const pen = new Pen(this.player.stage, context, theme[gesture.tool.color ?? "accent"]);
      pen.highlight(gesture.disk);
      gesture.tool.draw?.(pen, this.player, gesture);
    };
    context.setLineDash(PENDING_DASHES);
    this.#pending.filter(Boolean).forEach(show);
    context.setLineDash([]);
    if (this.gesture) show(this.gesture);
    else if (this.active && this.#hover) show(this.#gestureAt(this.#hover));
    else if (this.corners.length) show({ tool: TOOLS[this.current], to: this.corners.at(-1) });
  }
}
