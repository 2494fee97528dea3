// The tools that make rigid bodies and joints. gestures.js says what a tool and a gesture are.

import { SLIDER, HINGE } from "../data/holds.js";
import { cornersOf, distance, partUnder } from "./geometry.js";
import { endsOf, placed, pointOn } from "./snapping.js";

// A click within so many pixels of a polygon's first or last corner closes it.
const CLOSING_PIXELS = 8;

function rectangleEdit(player, gesture) {
  const { from, to } = endsOf(player, gesture);
  const size = from.map((part, axis) => Math.abs(to[axis] - part));
  const center = from.map((part, axis) => (part + to[axis]) / 2);
  if (!size.every(Boolean)) return null;
  return { do: "add_rectangle", center, size, mass: player.tools.typed("mass") };
}

/** The polygon's next corner, or null if the gesture would close it. */
function nextCorner(player, gesture) {
  const { corners } = player.tools;
  const isAt = (end) =>
    end && distance(end, gesture.to) * player.stage.camera.scale < CLOSING_PIXELS;
  if (isAt(corners[0]) || isAt(corners.at(-1))) return null;
  return placed(player, gesture, gesture.to, corners.at(-1));
}

function polygonEdit({ tools }) {
  if (tools.corners.length < 3) throw new RangeError("A polygon needs three corners or more.");
  return { do: "add_body", vertices: tools.corners, mass: tools.typed("mass") };
}

/** The two things under a click, of which the first can move if any can; and the hinge's point. */
function hingeAt(player, gesture) {
  const { frame, stage } = player;
  const [x, y] = stage.camera.pixel(gesture.from);
  const under = stage.allUnder({ x, y });
  const [a, b = null] = under.toSorted((one, other) => frame.fixed[one] - frame.fixed[other]);
  return { a, b, at: pointOn(player, gesture, gesture.from, under) };
}

function hingeEdit(player, gesture, motor = {}) {
  const { a, b, at } = hingeAt(player, gesture);
  if (player.frame.fixed[a]) throw new RangeError("A hinge needs a side that can move.");
  return { do: "add_hinge", a, b, at, ...motor };
}

/** A hinge or a slider that is there already gets the motor. */
function motorEdit(player, gesture) {
  const { tools, stage, frame } = player;
  const [x, y] = stage.camera.pixel(gesture.from);
  const [{ bond }, speed] = [partUnder(player, { x, y }), tools.typed("speed")];
  if ([HINGE, SLIDER].includes(frame.scene.bonds.kind[bond]))
    return { do: "set_motor", joint: bond, speed };
  const max_torque = tools.torque.value.trim() ? tools.typed("torque") : null;
  return gesture.disk >= 0 && hingeEdit(player, gesture, { motor_speed: speed, max_torque });
}

function drawHinge(pen, player, gesture) {
  if (gesture.disk < 0) return;
  const { a, b, at } = hingeAt(player, gesture);
  for (const side of [a, b ?? -1]) pen.highlight(side);
  pen.disk(at, 4 / player.stage.camera.scale);
}

export const BODY_TOOLS = {
  rectangle: {
    name: "Draw a rigid box",
    key: "Q",
    hint: "Drag from corner to corner.",
    options: ["mass"],
    edits: rectangleEdit,
    draw: (pen, player, gesture, ends = endsOf(player, gesture)) =>
      pen.line(...cornersOf(ends), ends.from),
  },
  polygon: {
    name: "Draw a rigid polygon",
    key: "Y",
    hint: "Click each corner, and then the first or the last one again.",
    options: ["mass"],
    corner: nextCorner,
    edits: polygonEdit,
    draw(pen, player, gesture) {
      const corners = gesture.corners ?? player.tools.corners;
      const next = (!gesture.corners && nextCorner(player, gesture)) || corners[0];
      pen.line(...corners, next);
      for (const corner of [...corners, next]) pen.disk(corner, 0);
    },
  },
};

export const JOINT_TOOLS = {
  hinge: {
    name: "Place a hinge",
    key: "K",
    hint: "Click where two things overlap, or on one alone to hinge it to the ground.",
    grabs: "must",
    edits: hingeEdit,
    draw: drawHinge,
  },
  motor: {
    name: "Place a motor",
    key: "Shift K",
    hint: "Click a hinge or a slider, or where a new hinge is to be.",
    grabs: "may",
    options: ["speed", "torque"],
    edits: motorEdit,
    draw: drawHinge,
  },
};
