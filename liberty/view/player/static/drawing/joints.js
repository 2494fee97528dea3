// Draws joints, pulleys, and the points at which other bonds hold. marks.py has their shapes.

import { clamp, nearestImage, rotated } from "../common/numbers.js";
import { HINGE, SLIDER, WELD } from "../data/holds.js";

const MARK_NAMES = { [HINGE]: "hinge", [SLIDER]: "slider", [WELD]: "weld" };

/** The radius of a hinge's mark, in pixels. */
export const markPixels = ({ typicalRadius }, camera) =>
  clamp((typicalRadius * camera.scale) / 2 || Infinity, 1.5, 4.5);

/** In pixels, the shifts at which a periodic scene shows a thing that may reach over a seam. */
export function imageShifts({ periodic }, { scale }) {
  const [xs, ys] = periodic.map((period) => (period ? [0, -period * scale, period * scale] : [0]));
  return xs.flatMap((x) => ys.map((y) => [x, y]));
}

/** A slider's rail, or the arms that lead from a joint to those of its sides that are not there. */
export function linesOfJoint({ frame, camera }, hold, sides) {
  const [{ scene }, start] = [frame, hold.a.point];
  if (hold.kind === SLIDER) {
    const open = (scene.rail * markPixels(scene, camera)) / camera.scale;
    const end = (limit) => (Number.isFinite(limit) ? limit - hold.travel : Math.sign(limit) * open);
    const ends = (hold.limits ?? [-Infinity, Infinity]).map(end);
    return [ends.map((along) => start.map((part, i) => part + along * hold.axis[i]))];
  }
  return sides.flatMap((disk) => {
    const arm = frame.position(disk).map((x, i) => nearestImage(x - start[i], scene.periodic[i]));
    const isFar = disk >= 0 && Math.hypot(...arm) > frame.reach(disk);
    return isFar ? [[start, start.map((part, i) => part + arm[i])]] : [];
  });
}

/** From the lowest to the topmost: each one's name, point, angle, and -1 if it is mirrored. */
function marksOf({ kind, a, b, over, offset, axis, speed }, isGrounded) {
  if (kind < HINGE) {
    const [x, y] = over.at(-1)?.map((part, i) => b.point[i] - part) ?? offset;
    return [
      ...(isGrounded ? [["ground", b.point, Math.atan2(x, -y)]] : []),
      ...over.map((point) => ["pulley", point]),
      ["eye", a.point],
      ["eye", b.point],
    ];
  }
  const [angle, motor] =
    kind === SLIDER ? [Math.atan2(axis[1], axis[0]), "pushing"] : [0, "turning"];
  return [
    ...(isGrounded && kind !== SLIDER ? [["ground", b.point]] : []),
    [MARK_NAMES[kind], a.point, angle],
    ...(Number.isNaN(speed) ? [] : [[motor, a.point, angle, speed < 0 ? -1 : 1]]),
  ];
}

export function drawJointMarks({ context, camera, frame, theme }, hold, isGrounded, color) {
  const [{ scene }, size] = [frame, markPixels(frame.scene, camera)];
  context.fillStyle = theme.table;
  for (const [name, point, angle = 0, way = 1] of marksOf(hold, isGrounded)) {
    const [x, y] = camera.pixel(point);
    for (const line of scene.marks[name]) {
      const corners = line.map(([u, v]) => rotated([way * size * u, size * v], angle));
      const isClosed = line[0].every((part, axis) => part === line.at(-1)[axis]);
      context.beginPath();
      for (const [dx, dy] of imageShifts(scene, camera))
        corners.forEach(([u, v], i) => context[i ? "lineTo" : "moveTo"](x + dx + u, y + dy - v));
      if (isClosed) context.fill();
      else Object.assign(context, { strokeStyle: theme.table, lineWidth: 3 }).stroke();
      Object.assign(context, { strokeStyle: color, lineWidth: 1.5 }).stroke();
    }
  }
}
