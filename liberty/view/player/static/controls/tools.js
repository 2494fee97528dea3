// Editing with the mouse. Each gesture ends as ordinary edits at the playhead.

import { button, h, named, setAttribute, setShown, setText } from "../common/dom.js";
import { forEachBond } from "../drawing/loads.js";
import { formatNumber, TAU } from "../common/numbers.js";
import { traceArrow } from "../drawing/overlays.js";
import {
  distanceToObstacle,
  distanceToSegment,
  presentObstacles,
  traceObstacle,
} from "../drawing/scenery.js";

export const TOOLS = {
  select: { name: "Select and pan", key: "V", hint: "" },
  add: { name: "Drop a disk", key: "D", hint: "Click to drop a disk, or drag to throw it." },
  move: { name: "Move a disk", key: "M", hint: "Drag a disk. Let go while moving to throw it." },
  fling: {
    name: "Fling a disk",
    key: "G",
    hint: "Drag out a disk's new velocity. A click stops it.",
  },
  force: {
    name: "Apply a force",
    key: "P",
    hint: "Drag a force from a disk, or gravity from empty space. A click on a disk clears its force.",
  },
  wall: { name: "Draw a wall", key: "W", hint: "Drag from one end to the other." },
  join: { name: "Join two disks", key: "J", hint: "Drag from one disk to another." },
  cut: { name: "Cut bonds", key: "C", hint: "Click a bond, or drag across several." },
  remove: { name: "Delete", key: "X", hint: "Click a disk or an obstacle." },
};

const PICK_PIXELS = 7;
// A disk is thrown if the pointer moved this many pixels in its last milliseconds.
const THROW_PIXELS = 24;
const THROW_TIME = 70;

const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];
const times = (vector, factor) => vector.map((value) => value * factor);

function crosses(a, b, c, d) {
  const side = (p, q, r) =>
    Math.sign((q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0]));
  return side(a, b, c) !== side(a, b, d) && side(c, d, a) !== side(c, d, b);
}

export class Tools {
  current = "select";
  gesture = null;

  #hover = null;
  #saving = 0;

  constructor(player) {
    this.player = player;
    this.buttons = Object.entries(TOOLS).map(([tool, { name, key }]) => [
      tool,
      button(tool, name, key, () => this.choose(tool)),
    ]);
    this.undoButton = button("undo", "Undo the last edit", "Ctrl+Z", () => this.undo());
    this.element = h(
      "div.group",
      { role: "toolbar", "aria-label": "Edit at the playhead" },
      ...this.buttons.map(([, element]) => element),
      h("span.divider"),
      this.undoButton,
    );
    const number = (name) =>
      h("input.field", { type: "text", inputmode: "decimal", ...named(name) });
    this.radius = number("Radius of a new disk");
    this.mass = number("Mass of a new disk");
    const kinds = ["spring", "rod", "rope"].map((kind) => h("option", {}, kind));
    this.bond = h("select.field", named("Kind of a new bond"), ...kinds);
    this.hint = h("span");
    this.options = {
      add: h(
        "span.group",
        {},
        h("label", {}, "radius", this.radius),
        h("label", {}, "mass", this.mass),
      ),
      join: h("label", {}, "with a", this.bond),
    };
    this.bar = h("div.hint", { hidden: true }, this.hint, ...Object.values(this.options));
  }

  get active() {
    return this.current !== "select";
  }

  /** Whether the playhead must stay where it is. */
  get busy() {
    return Boolean(this.gesture || this.#saving);
  }

  begin({ scales }, scene) {
    this.radius.value = Number(scales.radius.toPrecision(2));
    this.mass.value = Number(scales.mass.toPrecision(2));
    for (const [, element] of this.buttons) setShown(element, scene.dimensions === 2);
    this.choose(scene.count || scene.obstacles.length ? "select" : "add");
  }

  /** In space there is only the first, since a pixel does not say how deep it lies. */
  choose(tool) {
    this.cancel();
    if (this.player.frame.z) tool = "select";
    this.current = tool;
    for (const [name, element] of this.buttons)
      setAttribute(element, "aria-pressed", name === tool);
    for (const [name, element] of Object.entries(this.options)) setShown(element, name === tool);
    setText(this.hint, TOOLS[tool].hint);
    setShown(this.bar, this.active);
    this.player.root.dataset.tool = tool;
  }

  async #save(request) {
    this.#saving++;
    const reply = await this.player.source.command(request);
    this.#saving--;
    this.player.refresh();
    return reply;
  }

  #edit(edits, time = this.player.frame.time) {
    if (!edits.length) return;
    // In sampled frames the time drawn lies a little before the playhead.
    if (this.player.time !== time) this.player.seek(time);
    this.#save({ kind: "edit", time, edits });
  }

  undo() {
    this.cancel();
    this.#save({ kind: "undo" });
  }

  removeDisk(disk) {
    if (disk >= 0 && this.player.showsPlayhead) this.#edit([{ do: "remove", disk }]);
  }

  hover(pixel) {
    this.#hover = pixel;
    if (this.active) this.player.refresh();
  }

  /** Starts a gesture, and says whether it did. */
  press(pixel, event) {
    const { stage, frame, showsPlayhead } = this.player;
    if (!this.active || !showsPlayhead) return false;
    const tool = this.current;
    const disk = ["add", "wall", "cut"].includes(tool) ? -1 : stage.pick(pixel, event);
    if (disk < 0 && ["move", "fling", "join"].includes(tool)) return false;
    const point = stage.camera.toScene(pixel);
    const anchor = disk < 0 ? point : [frame.x[disk], frame.y[disk]];
    this.gesture = { tool, disk, anchor, from: point, to: point, pixel, moved: false, track: [] };
    this.player.refresh();
    return true;
  }

  drag(pixel, event) {
    const { gesture } = this;
    if (!gesture) return;
    Object.assign(gesture, { pixel, to: this.player.stage.camera.toScene(pixel), moved: true });
    gesture.track = [...gesture.track.slice(-20), { point: gesture.to, when: event.timeStamp }];
    this.player.refresh();
  }

  release(event) {
    const { gesture } = this;
    this.cancel();
    if (gesture) this.#edit(this.#editsFor(gesture, event));
  }

  cancel() {
    this.gesture = null;
    this.player.refresh();
  }

  /** The velocity or the acceleration that the dragged arrow stands for. */
  #arrowValue({ tool, anchor, to, moved }) {
    const { speed, acceleration, arrow } = this.player.setup.scales;
    return moved
      ? times(minus(to, anchor), (tool === "force" ? acceleration : speed) / arrow)
      : [0, 0];
  }

  #editsFor(gesture, event) {
    const { tool, disk, anchor, from, to, moved, pixel } = gesture;
    const { stage, frame, setup } = this.player;
    const value = this.#arrowValue(gesture);
    const typed = (field) =>
      Number.isFinite(Number(field.value)) ? Number(field.value) : field.value;
    switch (tool) {
      case "add":
        return [
          {
            do: "add_disk",
            position: anchor,
            velocity: value,
            radius: typed(this.radius),
            mass: typed(this.mass),
          },
        ];
      case "move":
        if (!moved) return [];
        return [
          {
            do: "place",
            disk,
            position: minus(to, minus(from, anchor)),
            velocity: this.#thrown(gesture, event),
          },
        ];
      case "fling":
        return [{ do: "place", disk, velocity: value }];
      case "force":
        if (disk >= 0)
          return [{ do: "set_force", disk, force: times(value, frame.scene.mass[disk]) }];
        return moved ? [{ do: "set_gravity", gravity: value }] : [];
      case "wall":
        return moved ? [{ do: "add_wall", start: from, end: to }] : [];
      case "join": {
        const other = stage.pick(pixel, event);
        if (other < 0 || other === disk) return [];
        const bond = { do: `add_${this.bond.value}`, a: disk, b: other };
        if (this.bond.value !== "spring") return [bond];
        // Soft enough to watch: about a second of playback for each swing.
        const { mass, fixed } = frame.scene;
        const inverse = [disk, other].reduce((sum, i) => sum + (fixed[i] ? 0 : 1 / mass[i]), 0);
        return [{ ...bond, stiffness: (TAU / setup.rate) ** 2 / (inverse || 1) }];
      }
      case "cut": {
        const bonds = this.#bondsUnder(from, to, moved).map(({ id }) => id);
        if (bonds.includes(-1))
          this.player.notify("A bond that sticky disks formed has no id, so it can't be cut.");
        return bonds.filter((id) => id >= 0).map((bond) => ({ do: "cut", bond }));
      }
      default: {
        if (moved) return [];
        if (disk >= 0) return [{ do: "remove", disk }];
        const obstacle = this.#obstacleUnder(from);
        return obstacle ? [{ do: "remove_obstacle", id: obstacle.id }] : [];
      }
    }
  }

  /** The pointer's velocity as the scene would play it, or null if it had come to rest. */
  #thrown({ track }, event) {
    const recent = track.filter(({ when }) => event.timeStamp - when < THROW_TIME);
    const seconds = (recent.at(-1)?.when - recent[0]?.when) / 1000;
    if (!(seconds > 0)) return null;
    const way = minus(recent.at(-1).point, recent[0].point);
    if (Math.hypot(...way) * this.player.stage.camera.scale < THROW_PIXELS) return null;
    return times(way, 1 / (seconds * Math.abs(this.player.rate)));
  }

  #obstacleUnder(point) {
    const { frame, stage } = this.player;
    const distance = (obstacle) => distanceToObstacle(obstacle, point) * stage.camera.scale;
    const near = presentObstacles(frame).filter((o) => distance(o) < PICK_PIXELS);
    return near.sort((a, b) => distance(a) - distance(b))[0];
  }

  /** The bonds that a stroke crosses, or the one nearest to a click. */
  #bondsUnder(from, to, stroke) {
    const { frame, stage } = this.player;
    let found = [],
      least = PICK_PIXELS / stage.camera.scale;
    forEachBond(frame, (id, a, b, force, dx, dy) => {
      const ends = [
        [frame.x[a], frame.y[a]],
        [frame.x[a] + dx, frame.y[a] + dy],
      ];
      if (stroke) return crosses(from, to, ...ends) && found.push({ id, ends });
      const distance = distanceToSegment(from, ...ends);
      if (distance < least) [found, least] = [[{ id, ends }], distance];
    });
    return found;
  }

  /** Shows what letting go, or clicking, would do. */
  draw({ context, camera, frame, theme }) {
    const { stage } = this.player;
    const pixel = this.gesture?.pixel ?? this.#hover;
    if (!this.active || !pixel) return;
    const point = camera.toScene(pixel);
    const tool = this.current;
    const gesture = this.gesture ?? { tool, disk: -1, anchor: point, from: point, to: point };
    const { disk, anchor, from, to, moved } = gesture;
    const color = ["cut", "remove"].includes(tool)
      ? theme.danger
      : tool === "force"
        ? theme.force
        : theme.accent;
    const at = ([x, y]) => [camera.px(x), camera.py(y)];
    const line = (a, b) => (context.moveTo(...at(a)), context.lineTo(...at(b)));
    const under = ["add", "wall", "cut"].includes(tool) ? -1 : stage.pick(pixel);
    stage.highlight(context, disk, color);
    if (!this.gesture || tool === "join") stage.highlight(context, under, color);
    context.fillStyle = color;
    context.lineCap = context.lineJoin = "round";
    context.beginPath();
    if (tool === "add" || (tool === "move" && moved)) {
      const radius = tool === "add" ? Number(this.radius.value) : frame.scene.radius[disk];
      const center = tool === "add" ? anchor : minus(to, minus(from, anchor));
      context.arc(...at(center), Math.max(radius * camera.scale || 0, 2.5), 0, TAU);
      context.globalAlpha = 0.25;
      context.fill();
      context.globalAlpha = 1;
    }
    if (tool === "remove" && under < 0) {
      const obstacle = this.#obstacleUnder(point);
      if (obstacle) traceObstacle(context, camera, obstacle);
    }
    if (tool === "cut") for (const { ends } of this.#bondsUnder(from, to, moved)) line(...ends);
    if (moved && ["wall", "join", "cut"].includes(tool)) line(anchor, to);
    if (moved && ["add", "fling", "force"].includes(tool)) {
      traceArrow(context, ...at(anchor), ...minus(at(to), at(anchor)));
      const size = Math.hypot(...this.#arrowValue(gesture));
      const [name, factor] =
        tool !== "force"
          ? ["speed", 1]
          : disk < 0
            ? ["gravity", 1]
            : ["force", frame.scene.mass[disk]];
      context.font = "600 12px system-ui, sans-serif";
      context.fillText(`${name} ${formatNumber(size * factor, 3)}`, pixel.x + 12, pixel.y - 10);
    }
    context.stroke();
  }
}
