// What each tool makes of a gesture. gestures.py has the edits that are not the editor's own.
//
// A gesture has the `disk` that it began on, or -1; its `anchor`, which is that disk's centre or
// else `from`; its `path` up to `to`; the disk that it is `over`; and whether it has `moved`.

import { formatNumber, TAU } from "../common/numbers.js";
import { ABSENT } from "../data/clip.js";
import { arcAlong, bondsUnder, distance, minus, obstacleUnder, times } from "./geometry.js";

// A disk is thrown if the pointer moved this many pixels in its last milliseconds.
const THROW_PIXELS = 24;
const THROW_TIME = 70;

/** The velocity or the acceleration that the dragged arrow stands for. */
function arrowValue({ setup }, { anchor, to, moved }, unit) {
  return moved ? times(minus(to, anchor), setup.scales[unit] / setup.scales.arrow) : [0, 0];
}

function drawArrow(pen, gesture, name, value) {
  if (gesture.moved)
    pen.arrow(gesture.anchor, gesture.to, `${name} ${formatNumber(Math.hypot(...value), 3)}`);
}

/** The pointer's velocity as the scene would play it, or null if it had come to rest. */
function thrown({ stage, rate }, { path, ended }) {
  const recent = path.filter(({ when }) => ended - when < THROW_TIME);
  const seconds = (recent.at(-1)?.when - recent[0]?.when) / 1000;
  if (!(seconds > 0)) return null;
  const way = minus(recent.at(-1).point, recent[0].point);
  if (Math.hypot(...way) * stage.camera.scale < THROW_PIXELS) return null;
  return times(way, 1 / (seconds * Math.abs(rate)));
}

const carried = ({ to, from, anchor }) => minus(to, minus(from, anchor));

function pullOf(player, gesture) {
  const value = arrowValue(player, gesture, "acceleration");
  return gesture.disk < 0 ? value : times(value, player.frame.scene.mass[gesture.disk]);
}

const cornersOf = ({ from, to }) => [from, [to[0], from[1]], to, [from[0], to[1]]];

function boxEdit({ frame }, gesture) {
  const [lower, upper] = [Math.min, Math.max].map((pick) =>
    gesture.from.map((part, axis) => pick(part, gesture.to[axis])),
  );
  const isInside = (disk) => frame.position(disk).every((x, i) => lower[i] < x && x < upper[i]);
  const holdsAll = frame.mode.every((mode, disk) => mode === ABSENT || isInside(disk));
  if (holdsAll && !frame.scene.periodic.some(Boolean)) return { do: "add_box", lower, upper };
  return { do: "add_outline", vertices: cornersOf(gesture) };
}

function joinEdit({ frame, setup, tools }, { disk, over, from, to }) {
  const { mass, fixed } = frame.scene;
  const [kind, ends] = [tools.bond.value, [disk, over].filter((end) => end >= 0)];
  const inverse = ends.reduce((sum, end) => sum + (fixed[end] ? 0 : 1 / mass[end]), 0);
  if (disk === over || !inverse) return null;
  // Soft enough to watch: about a second of playback for each swing.
  const spring = kind === "spring" ? { stiffness: (TAU / setup.rate) ** 2 / inverse } : {};
  if (ends.length === 2) return { do: `add_${kind}`, a: disk, b: over, ...spring };
  return { do: "anchor", disk: ends[0], point: disk < 0 ? from : to, kind, ...spring };
}

// `grabs` says whether a gesture "may" or "must" begin on a disk. `edits` may throw a reason.
export const TOOLS = {
  select: { name: "Select and pan", key: "V" },
  add: {
    name: "Drop a disk",
    key: "D",
    hint: "Click to drop a disk, or drag to throw it.",
    options: ["radius", "mass"],
    edits: (player, gesture) => ({
      do: "add_disk",
      position: gesture.anchor,
      velocity: arrowValue(player, gesture, "speed"),
      radius: player.tools.typed("radius"),
      mass: player.tools.typed("mass"),
    }),
    draw(pen, player, gesture) {
      pen.disk(gesture.anchor, Number(player.tools.radius.value));
      drawArrow(pen, gesture, "speed", arrowValue(player, gesture, "speed"));
    },
  },
  size: {
    name: "Size a disk",
    key: "Z",
    hint: "Drag out the radius of a disk, or of a new one.",
    grabs: "may",
    options: ["mass"],
    edits({ tools }, { disk, anchor, to, moved }) {
      if (!moved) return null;
      const radius = Number(distance(anchor, to).toPrecision(3));
      if (disk >= 0) return { do: "replace", disk, radius };
      return { do: "add_disk", position: anchor, radius, mass: tools.typed("mass") };
    },
    draw(pen, player, { anchor, to, moved }) {
      if (!moved) return;
      pen.disk(anchor, distance(anchor, to));
      pen.arrow(anchor, to, `radius ${formatNumber(distance(anchor, to), 3)}`);
    },
  },
  move: {
    name: "Move a disk",
    key: "M",
    hint: "Drag a disk, and its body comes along. Let go while moving to throw it.",
    grabs: "must",
    edits: (player, gesture) =>
      gesture.moved && {
        do: "move",
        disk: gesture.disk,
        position: carried(gesture),
        velocity: thrown(player, gesture),
      },
    draw: (pen, { frame }, gesture) =>
      gesture.moved && pen.disk(carried(gesture), frame.scene.radius[gesture.disk]),
  },
  fling: {
    name: "Fling a disk",
    key: "G",
    hint: "Drag out a disk's new velocity. A click stops it.",
    grabs: "must",
    edits(player, gesture) {
      if (gesture.moved && player.frame.scene.fixed[gesture.disk])
        throw new RangeError("A fixed disk would crush all in its way. Unpin it first.");
      return { do: "place", disk: gesture.disk, velocity: arrowValue(player, gesture, "speed") };
    },
    draw: (pen, player, gesture) =>
      drawArrow(pen, gesture, "speed", arrowValue(player, gesture, "speed")),
  },
  force: {
    name: "Apply a force",
    key: "P",
    hint: "Drag a force from a disk, or gravity from empty space. A click clears a disk's force.",
    grabs: "may",
    color: "force",
    edits: (player, gesture) =>
      gesture.disk >= 0
        ? { do: "set_force", disk: gesture.disk, force: pullOf(player, gesture) }
        : gesture.moved && { do: "set_gravity", gravity: pullOf(player, gesture) },
    draw: (pen, player, gesture) =>
      drawArrow(pen, gesture, gesture.disk < 0 ? "gravity" : "force", pullOf(player, gesture)),
  },
  pin: {
    name: "Pin a disk",
    key: "I",
    hint: "Click a disk to fix it where it is, or to free it again.",
    grabs: "must",
    edits: ({ frame }, { disk }) => ({ do: "replace", disk, fixed: !frame.scene.fixed[disk] }),
  },
  wall: {
    name: "Draw a wall",
    key: "W",
    hint: "Drag from one end to the other.",
    edits: (player, { from, to, moved }) => moved && { do: "add_wall", start: from, end: to },
    draw: (pen, player, { from, to }) => pen.line(from, to),
  },
  box: {
    name: "Draw a box",
    key: "B",
    hint: "Drag from corner to corner. Around all disks it is a container, and else four walls.",
    edits: (player, gesture) => gesture.moved && boxEdit(player, gesture),
    draw: (pen, player, gesture) => pen.line(...cornersOf(gesture), gesture.from),
  },
  arc: {
    name: "Draw an arc",
    key: "U",
    hint: "Drag along the curve. A straight drag gives half a circle.",
    edits({ stage }, gesture) {
      const arc = gesture.moved && arcAlong(gesture, stage.camera.scale);
      return arc && { do: "add_arc", ...arc };
    },
    draw: (pen, { stage }, gesture) =>
      gesture.moved && pen.arc(arcAlong(gesture, stage.camera.scale)),
  },
  join: {
    name: "Join two disks",
    key: "J",
    hint: "Drag from a disk to another, or to a fixed point in empty space.",
    grabs: "may",
    options: ["bond"],
    edits: joinEdit,
    draw(pen, player, { anchor, to, over }) {
      pen.highlight(over);
      pen.line(anchor, to);
    },
  },
  cut: {
    name: "Cut bonds",
    key: "C",
    hint: "Click a bond, or drag across several.",
    color: "danger",
    edits(player, gesture) {
      const bonds = bondsUnder(player, gesture).map(({ id }) => id);
      if (bonds.length && bonds.every((id) => id < 0))
        throw new RangeError("A bond that sticky disks formed has no id, so it can't be cut.");
      return bonds.filter((id) => id >= 0).map((bond) => ({ do: "cut", bond }));
    },
    draw(pen, player, gesture) {
      for (const { ends } of bondsUnder(player, gesture)) pen.line(...ends);
      pen.line(gesture.from, gesture.to);
    },
  },
  remove: {
    name: "Delete",
    key: "X",
    hint: "Click a disk or an obstacle.",
    grabs: "may",
    color: "danger",
    edits(player, { disk, from, moved }) {
      if (moved) return null;
      if (disk >= 0) return { do: "remove", disk };
      const obstacle = obstacleUnder(player, from);
      return obstacle && { do: "remove_obstacle", id: obstacle.id };
    },
    draw: (pen, player, { disk, to }) => disk < 0 && pen.obstacle(obstacleUnder(player, to)),
  },
};
