// What each tool makes of a gesture. gestures.py has the edits that are not the editor's own.
//
// A gesture has the `disk` that it began on, or -1; its `anchor`, which is that disk's centre or
// else `from`; its `path` up to `to`; the disk that it is `over`; and whether it has `moved`.
// `from` and `to` are where the pointer is. What they set snaps, unless the gesture is `free`.

import { formatNumber, rowOf, TAU } from "../common/numbers.js";
import { appliedForces } from "../data/forces.js";
import { ABSENT } from "../data/frame.js";
import { distanceToHull } from "../drawing/hulls.js";
import {
  arcAlong,
  bondsUnder,
  cornersOf,
  distance,
  minus,
  obstacleUnder,
  times,
} from "./geometry.js";
import { BODY_TOOLS, JOINT_TOOLS } from "./mechanisms.js";
import { endsOf, placed, pointOn, snapped } from "./snapping.js";

// A disk is thrown if the pointer moved this many pixels in its last milliseconds.
const THROW_PIXELS = 24;
const THROW_TIME = 70;

/** The centre of the disk that the gesture began on, or of a new one. */
const centerOf = (player, gesture) =>
  gesture.disk >= 0 ? gesture.anchor : placed(player, gesture, gesture.from);

/** What a dragged arrow stands for, if it is drawn `length` long for each unit; and its tip. */
function arrowOf(player, gesture, length) {
  const way = gesture.moved ? minus(gesture.to, gesture.anchor) : [0, 0];
  const scale = length * player.stage.camera.scale;
  const value = times(way, 1 / length).map((part) => (gesture.free ? part : snapped(part, scale)));
  const start = centerOf(player, gesture);
  return { value, start, tip: minus(start, times(value, -length)) };
}

const velocityOf = (player, gesture) =>
  arrowOf(player, gesture, player.setup.scales.arrow / player.setup.scales.speed);

function pullOf(player, gesture) {
  const { arrow, acceleration } = player.setup.scales;
  return arrowOf(player, gesture, arrow / acceleration / (player.frame.mass[gesture.disk] ?? 1));
}

function drawArrow(pen, name, { value, start, tip }) {
  const parts = value.map((part) => formatNumber(part, 3)).join(", ");
  if (value.some(Boolean)) pen.arrow(start, tip, `${name} (${parts})`);
}

/** For a body it is that of its rounding. */
function radiusOf(player, gesture) {
  const [{ frame }, { disk, anchor, to }] = [player, gesture];
  const hull = frame.hull(disk);
  const radius = hull
    ? distanceToHull(hull, frame.angle[disk], minus(to, anchor))
    : distance(anchor, to);
  return (
    (!gesture.free && snapped(radius, player.stage.camera.scale)) || Number(radius.toPrecision(3))
  );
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

function carried(player, gesture) {
  const { to, from, anchor } = gesture;
  return placed(player, gesture, minus(to, minus(from, anchor)), anchor);
}

/** The way from a body's centre to where it is held. A disk is held by its centre. */
const gripOf = ({ frame }, { disk, from, anchor }) =>
  frame.hull(disk) ? minus(from, anchor) : null;

/** An arc keeps the stroke's bulge between its snapped ends. */
const arcOf = (player, gesture, ends = endsOf(player, gesture)) =>
  ends.isLong && arcAlong({ ...gesture, ...ends }, player.stage.camera.scale);

function boxEdit({ frame }, ends) {
  const [lower, upper] = [Math.min, Math.max].map((pick) =>
    ends.from.map((part, axis) => pick(part, ends.to[axis])),
  );
  if (lower.some((part, axis) => part === upper[axis])) return null;
  const isInside = (disk) => frame.position(disk).every((x, i) => lower[i] < x && x < upper[i]);
  const holdsAll = frame.mode.every((mode, disk) => mode === ABSENT || isInside(disk));
  if (holdsAll && !frame.scene.periodic.some(Boolean)) return { do: "add_box", lower, upper };
  return { do: "add_outline", vertices: cornersOf(ends) };
}

/** Where a new bond holds a disk or a body that the pointer is on. */
const heldAt = (player, gesture, disk, point) =>
  player.frame.hull(disk) ? pointOn(player, gesture, point, [disk]) : player.frame.position(disk);

function joinEdit(player, gesture) {
  const [{ frame, setup, tools }, { disk, over, from, to }] = [player, gesture];
  const { mass, fixed } = frame;
  const [kind, ends] = [tools.bond.value, [disk, over].filter((end) => end >= 0)];
  const inverse = ends.reduce((sum, end) => sum + (fixed[end] ? 0 : 1 / mass[end]), 0);
  if (disk === over) return null;
  if (!inverse) throw new RangeError("A bond needs a disk that can move. Unpin one first.");
  // Soft enough to watch: about a second of playback for each swing.
  const spring = kind === "spring" ? { stiffness: (TAU / setup.rate) ** 2 / inverse } : {};
  const at = ends.map((end) => heldAt(player, gesture, end, end === disk ? from : to));
  const isAnchored = ends.some((end) => frame.hull(end));
  const bond = { do: `add_${kind}`, a: ends[0], b: ends[1] ?? null, ...spring };
  if (ends.length === 2) return isAnchored ? { ...bond, at } : bond;
  const point = placed(player, gesture, disk < 0 ? from : to, at[0]);
  if (isAnchored) return { ...bond, at: [at[0], point] };
  return { do: "anchor", disk: ends[0], point, kind, ...spring };
}

// `grabs` says whether a gesture "may" or "must" begin on a disk. `edits` may throw a reason.
// A tool with `corner` collects those from several gestures, and edits once it gives none.
export const TOOLS = {
  select: { name: "Select and pan", key: "V" },
  add: {
    name: "Drop a disk",
    key: "D",
    hint: "Click to drop a disk, or drag to throw it.",
    options: ["radius", "mass"],
    edits: (player, gesture) => ({
      do: "add_disk",
      position: centerOf(player, gesture),
      velocity: velocityOf(player, gesture).value,
      radius: player.tools.typed("radius"),
      mass: player.tools.typed("mass"),
    }),
    draw(pen, player, gesture) {
      pen.disk(centerOf(player, gesture), Number(player.tools.radius.value));
      drawArrow(pen, "velocity", velocityOf(player, gesture));
    },
  },
  ...BODY_TOOLS,
  size: {
    name: "Size a disk",
    key: "Z",
    hint: "Drag out the radius of a disk, or of a new one. A mass that you type is set too.",
    grabs: "may",
    options: ["mass"],
    edits(player, gesture) {
      const [{ tools }, { disk, moved }, radius] = [player, gesture, radiusOf(player, gesture)];
      if (!moved) return null;
      const mass = disk < 0 || tools.isMassTyped ? { mass: tools.typed("mass") } : {};
      if (disk >= 0) return { do: "change_disk", disk, radius, ...mass };
      return { do: "add_disk", position: centerOf(player, gesture), radius, ...mass };
    },
    draw(pen, player, gesture) {
      if (!gesture.moved) return;
      const [center, radius] = [centerOf(player, gesture), radiusOf(player, gesture)];
      pen.disk(center, radius, player.frame.hull(gesture.disk), player.frame.angle[gesture.disk]);
      pen.arrow(center, gesture.to, `radius ${formatNumber(radius, 3)}`);
    },
  },
  move: {
    name: "Move a disk",
    key: "M",
    hint: "Drag a disk or a body, with all that is bonded to it. Let go while moving to throw it.",
    grabs: "must",
    edits: (player, gesture) =>
      gesture.moved && {
        do: "move",
        disk: gesture.disk,
        position: carried(player, gesture),
        velocity: thrown(player, gesture),
        grip: gripOf(player, gesture),
      },
    draw(pen, player, gesture) {
      const [{ frame }, { disk, moved }] = [player, gesture];
      if (moved)
        pen.disk(carried(player, gesture), frame.radius[disk], frame.hull(disk), frame.angle[disk]);
    },
  },
  fling: {
    name: "Fling a disk",
    key: "G",
    hint: "Drag out a disk's new velocity. A click stops it.",
    grabs: "must",
    edits(player, gesture) {
      if (gesture.moved && player.frame.fixed[gesture.disk])
        throw new RangeError("A fixed disk would crush all in its way. Unpin it first.");
      const [{ frame }, { disk, moved }] = [player, gesture];
      const still = !moved && frame.hull(disk) && frame.spin[disk] ? { spin: 0 } : null;
      if (!moved && !still && !frame.velocity(disk).some(Boolean)) return null;
      return { do: "place", disk, velocity: velocityOf(player, gesture).value, ...still };
    },
    draw: (pen, player, gesture) => drawArrow(pen, "velocity", velocityOf(player, gesture)),
  },
  force: {
    name: "Apply a force",
    key: "P",
    hint: "Drag a force from a disk, or gravity from empty space. A click clears a disk's force.",
    grabs: "may",
    color: "force",
    edits(player, gesture) {
      const [{ disk, moved }, { value }] = [gesture, pullOf(player, gesture)];
      if (player.frame.fixed[disk])
        throw new RangeError("A fixed disk feels no force. Unpin it first.");
      const { scene, time } = player.frame;
      if (!moved && !rowOf(appliedForces(scene, time), disk, 2).some(Boolean)) return null;
      return disk >= 0
        ? { do: "set_force", disk, force: value }
        : { do: "set_gravity", gravity: value };
    },
    draw: (pen, player, gesture) =>
      drawArrow(pen, gesture.disk < 0 ? "gravity" : "force", pullOf(player, gesture)),
  },
  pin: {
    name: "Pin a disk",
    key: "I",
    hint: "Click a disk to fix it where it is, or to free it again.",
    grabs: "must",
    edits: ({ frame }, { disk }) => ({ do: "change_disk", disk, fixed: !frame.fixed[disk] }),
  },
  wall: {
    name: "Draw a wall",
    key: "W",
    hint: "Drag from one end to the other.",
    edits(player, gesture) {
      const { from, to, isLong } = endsOf(player, gesture);
      return isLong && { do: "add_wall", start: from, end: to };
    },
    draw: (pen, player, gesture, { from, to } = endsOf(player, gesture)) => pen.line(from, to),
  },
  box: {
    name: "Draw a box",
    key: "B",
    hint: "Drag from corner to corner. Around all disks it is a container, and else four walls.",
    edits: (player, gesture) => boxEdit(player, endsOf(player, gesture)),
    draw: (pen, player, gesture, ends = endsOf(player, gesture)) =>
      pen.line(...cornersOf(ends), ends.from),
  },
  arc: {
    name: "Draw an arc",
    key: "U",
    hint: "Drag along the curve. A straight drag gives half a circle.",
    edits(player, gesture) {
      const arc = arcOf(player, gesture);
      return arc && { do: "add_arc", ...arc };
    },
    draw: (pen, player, gesture) => pen.arc(arcOf(player, gesture)),
  },
  join: {
    name: "Join two disks",
    key: "J",
    hint: "Drag from a disk to another, or to a fixed point in empty space.",
    grabs: "may",
    options: ["bond"],
    edits: joinEdit,
    draw(pen, player, gesture) {
      const { disk, from, to, over } = gesture;
      pen.highlight(over);
      pen.line(disk < 0 ? from : heldAt(player, gesture, disk, from), to);
    },
  },
  ...JOINT_TOOLS,
  cut: {
    name: "Cut bonds",
    key: "C",
    hint: "Click a bond, or drag across several.",
    color: "danger",
    edits(player, gesture) {
      const bonds = [...new Set(bondsUnder(player, gesture).map(({ id }) => id))];
      if (bonds.length && bonds.every((id) => id < 0))
        throw new RangeError("A bond that sticky disks formed has no id, so it can't be cut.");
      return bonds.filter((id) => id >= 0).map((bond) => ({ do: "cut", bond }));
    },
    draw(pen, player, gesture) {
      for (const { ends } of bondsUnder(player, gesture)) {
        if (distance(...ends)) pen.line(...ends);
        else pen.disk(ends[0], 8 / player.stage.camera.scale);
      }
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
