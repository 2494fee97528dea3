// Draws bonds coloured by their stress, and contacts as force chains.

import { forEachBond, ROD, ROPE, sampledRows } from "../data/bonds.js";
import { ABSENT } from "../data/frame.js";
import { HINGE, holdOf } from "../data/holds.js";
import { drawJointMarks, imageShifts, linesOfJoint } from "./joints.js";
import { clamp, nearestImage, roundUp, rowOf } from "../common/numbers.js";
import { ramp } from "../common/theme.js";

const STRESS_COLORS = 21;
// The ramp stays as it is until the forces have fallen this many times, as after a landing.
const STRESS_RANGE = 20;
const CHAIN_WIDTHS = 12;
// Up to this many bonds, springs are coils and no bond fades.
const FEW_BONDS = 200;
// The room that a coil needs.
const COIL_PIXELS = 26;
const COIL_TURNS = 12;

/** The place on the ramp. The square root spreads the small stresses that most bonds have. */
const shadeOf = (stress) =>
  Math.round(((Math.sign(stress) * Math.abs(stress) ** 0.5 + 1) / 2) * (STRESS_COLORS - 1));

const stressRamp = (palette, theme) =>
  ramp([palette.compression, theme.slack, palette.tension], STRESS_COLORS);

/** The colours of stresses that lie evenly from -1 to 1. */
export function stressColors(palette, theme) {
  const colors = stressRamp(palette, theme);
  return colors.map((_, i) => colors[shadeOf((2 * i) / (STRESS_COLORS - 1) - 1)]);
}

function traceCoil(path, x, y, dx, dy, from, to) {
  const length = Math.hypot(dx, dy);
  const [nx, ny] = [(-4 * dy) / length, (4 * dx) / length];
  for (let turn = 0; turn <= COIL_TURNS + 1; turn++) {
    const along = (from + ((to - from) * clamp(turn - 0.5, 0, COIL_TURNS)) / COIL_TURNS) / length;
    const side = turn === 0 || turn > COIL_TURNS ? 0 : turn % 2 ? 1 : -1;
    path.lineTo(x + dx * along + nx * side, y + dy * along + ny * side);
  }
}

/** What an anchored bond shows besides its marks, unless that is a line from end to end. */
function linesOfHold(view, hold, sides) {
  if (hold.kind >= HINGE) return linesOfJoint(view, hold, sides);
  return hold.over.length ? [[hold.a.point, ...hold.over, hold.b.point]] : null;
}

export class Loads {
  /** The forces at the ends of the ramps. */
  topBondForce = 0;
  topContactForce = 0;
  /** Whether the last frame had any. */
  hasBreakable = false;
  hasUnbreakable = false;
  hasUnknownBonds = false;
  hasContacts = false;

  get hasBonds() {
    return this.hasBreakable || this.hasUnbreakable || this.hasUnknownBonds;
  }

  drawBonds(view) {
    const { context, camera, frame, theme, look, palette, scales } = view;
    const [{ radius }, { bonds, solid, bonded }] = [frame, frame.scene];
    this.hasBreakable = this.hasUnbreakable = this.hasUnknownBonds = false;
    if (!bonded || !look.bonds) return;
    let most = 0;
    forEachBond(frame, (id, a, b, force) => (most = Math.max(most, Math.abs(force) || 0)));
    most = Math.max(most, scales.leastForce);
    const fits = most <= this.topBondForce && most > this.topBondForce / STRESS_RANGE;
    if (!fits && most < Infinity) this.topBondForce = roundUp(most);
    const [paths, marked] = [new Map(), []];
    const few = bonds.kind.length <= FEW_BONDS;
    forEachBond(frame, (id, a, b, force, ...offset) => {
      const hold = holdOf(frame, id);
      const [start, end] = hold
        ? [hold.a.point, hold.b.point]
        : [frame.position(a), frame.position(b)];
      if (!camera.shows(start) || !camera.shows(end)) return;
      const [offsetX, offsetY] = camera.flat(offset);
      const canBreak = bonds.breaks_at[id] < Infinity;
      if (Number.isNaN(force)) this.hasUnknownBonds = true;
      else if (canBreak) this.hasBreakable = true;
      else this.hasUnbreakable = true;
      const limit = canBreak ? bonds.breaks_at[id] : this.topBondForce;
      const shade = Number.isNaN(force) ? STRESS_COLORS : shadeOf(clamp(force / limit || 0, -1, 1));
      const dx = offsetX * camera.scale,
        dy = -offsetY * camera.scale;
      const length = Math.hypot(dx, dy);
      const inside = !hold && solid[a] && solid[b];
      const width = inside ? clamp(Math.round(length / (few ? 3 : 5)) / 2, 0.5, 2) : 2;
      const key = (inside ? 200 * width : 0) + shade;
      if (!paths.has(key)) paths.set(key, { path: new Path2D(), shade, width, inside });
      const path = hold ? new Path2D() : paths.get(key).path;
      if (hold) marked.push({ hold, path, key, shade, isGrounded: b < 0 });
      const lines = hold && linesOfHold(view, hold, [a, b]);
      for (const line of lines ?? [])
        line.forEach((point, i) => path[i ? "lineTo" : "moveTo"](...camera.pixel(point)));
      if (lines) return;
      const [x, y] = camera.pixel(start);
      const from = (hold ? 0 : radius[a] * camera.scale) + 4,
        to = length - (hold ? 0 : radius[b] * camera.scale) - 4;
      path.moveTo(x, y);
      if (few && bonds.kind[id] < ROD && to - from > COIL_PIXELS)
        traceCoil(path, x, y, dx, dy, from, to);
      const slack =
        bonds.kind[id] === ROPE
          ? (frame.clip.bonds.tie(frame, id)[0] ** 2 - Math.hypot(...offset) ** 2) *
            camera.scale ** 2
          : 0;
      if (slack > 1 && !force)
        path.quadraticCurveTo(x + dx / 2, y + dy / 2 + 0.8 * slack ** 0.5, x + dx, y + dy);
      else path.lineTo(x + dx, y + dy);
      const [endX, endY] = camera.pixel(end);
      if (!hold && Math.hypot(x + dx - endX, y + dy - endY) > 1) {
        // Across a seam, the bond shows at both sides.
        path.moveTo(endX, endY);
        path.lineTo(endX - dx, endY - dy);
      }
    });
    for (const { path, key } of marked)
      for (const [e, f] of imageShifts(frame.scene, camera))
        paths.get(key).path.addPath(path, { e, f });
    const colors = [...stressRamp(palette, theme), theme.text];
    context.lineCap = context.lineJoin = "round";
    // An edge of the table's colour sets a bond off from a disk of its own shade.
    context.strokeStyle = theme.table;
    for (const { path, width } of few ? paths.values() : [])
      Object.assign(context, { lineWidth: 1.8 * width }).stroke(path);
    for (const { path, shade, width, inside } of paths.values()) {
      // Of the many bonds in a big solid, only those under stress stand out.
      const stress = ((2 * shade) / (STRESS_COLORS - 1) - 1) ** 2;
      context.globalAlpha = inside && !few ? Math.min(0.12 + 1.8 * stress, 1) : 1;
      context.strokeStyle = colors[shade];
      context.lineWidth = width;
      context.stroke(path);
    }
    context.globalAlpha = 1;
    for (const { hold, isGrounded, shade } of marked)
      drawJointMarks(view, hold, isGrounded, colors[shade]);
  }

  drawChains({ context, camera, frame, theme, look }) {
    this.hasContacts = false;
    if (!look.contacts || !frame.clip) return;
    const { first, last, a, b, normal, force, point } = sampledRows(frame, "contacts");
    const [{ radius }, { typicalRadius, periodic }] = [frame, frame.scene];
    let sum = 0,
      most = 0;
    for (let row = first; row < last; row++) {
      sum += force[row];
      most = Math.max(most, force[row]);
    }
    if (!(sum > 0)) return;
    this.hasContacts = true;
    // Unlike stress, this follows the frame: a landing would dwarf the chains of the pile at rest.
    this.topContactForce = roundUp(
      Math.min(most, (5 * sum) / (last - first)),
      [1, 1.5, 2, 3, 5, 7, 10],
    );
    const paths = Array.from({ length: CHAIN_WIDTHS }, () => new Path2D());
    for (let row = first; row < last; row++) {
      if (!(force[row] > 0)) continue;
      const path =
        paths[
          Math.min(Math.floor((CHAIN_WIDTHS * force[row]) / this.topContactForce), CHAIN_WIDTHS - 1)
        ];
      for (const [disk, sign] of [
        [a[row], 1],
        [b[row], -1],
      ]) {
        const center = frame.position(disk);
        if (disk < 0 || frame.mode[disk] === ABSENT || !camera.shows(center)) continue;
        const [x, y] = camera.pixel(center);
        const toPoint = (part, axis) => nearestImage(point[2 * row + axis] - part, periodic[axis]);
        const arm = frame.hull(disk) && center.map(toPoint);
        const [across, up] = arm ?? camera.flat(rowOf(normal, row, center.length));
        const reach = (arm ? 1 : sign * radius[disk]) * camera.scale;
        path.moveTo(x, y);
        path.lineTo(x + reach * across, y - reach * up);
      }
    }
    const widest = clamp(0.8 * typicalRadius * camera.scale, 2, 9);
    context.strokeStyle = theme.chain;
    context.lineCap = "round";
    paths.forEach((path, i) => {
      const share = (i + 1) / CHAIN_WIDTHS;
      context.globalAlpha = Math.min(0.3 + 1.4 * share, 1);
      context.lineWidth = Math.max(widest * share, 0.6);
      context.stroke(path);
    });
    context.globalAlpha = 1;
  }
}
