// Where anchored bonds hold their disks and bodies. holds.py has the same for plots.

import { nearestImage, rotated } from "../common/numbers.js";

// The values of BondKind.
export const HINGE = 4;
export const SLIDER = 5;
export const WELD = 6;

/** The point that lies at `own` in a disk's frame, or in the ground's; and its velocity. */
function endOf({ x, y, angle, vx, vy, spin }, disk, own) {
  if (disk < 0) return { point: own, velocity: [0, 0], angle: 0 };
  const [armX, armY] = rotated(own, angle[disk]);
  return {
    point: [x[disk] + armX, y[disk] + armY],
    velocity: [vx[disk] - spin[disk] * armY, vy[disk] + spin[disk] * armX],
    angle: angle[disk],
  };
}

/** A bond's two ends, a slider's `axis`, its `travel` or a hinge's angle, and a motor's `speed`.
 *
 * It is undefined for a bond between two centres.
 */
export function holdOf(frame, id) {
  const { bonds, joints, periodic } = frame.scene;
  if (!joints?.[id]) return undefined;
  const [ax, ay, bx, by, axisX, axisY, angle, speed] = frame.clip.bonds.tie(frame, id).subarray(3);
  const [a, b] = [endOf(frame, bonds.a[id], [ax, ay]), endOf(frame, bonds.b[id], [bx, by])];
  const [kind, axis] = [bonds.kind[id], rotated([axisX, axisY], b.angle)];
  const offset = periodic.map((period, i) => nearestImage(b.point[i] - a.point[i], period));
  const travel =
    kind === SLIDER ? -offset[0] * axis[0] - offset[1] * axis[1] : a.angle - b.angle - angle;
  return { ...joints[id], kind, a, b, offset, axis, travel, speed };
}

/** The points along a bond, from side a on. A joint has its one point twice. */
export function courseOf(frame, id, a, offset) {
  const hold = holdOf(frame, id);
  const start = hold?.a.point ?? frame.position(a);
  if (hold?.kind >= HINGE) return [start, start];
  if (hold?.over.length) return [start, ...hold.over, hold.b.point];
  return [start, start.map((part, axis) => part + offset[axis])];
}
