// The outlines of rigid bodies. outlines.py has the same for plots.

import { rotated } from "../common/numbers.js";
import { distanceToSegment } from "./scenery.js";

// Half the width of a needle, in pixels.
const NEEDLE_PIXELS = 1;

/** Adds an outline to the path. Its centre and its rounding are in pixels. */
export function traceHull(context, { corners }, x, y, angle, scale, rounding) {
  const [cos, sin, count] = [scale * Math.cos(angle), scale * Math.sin(angle), corners.length];
  const radius = count === 2 ? Math.max(rounding, NEEDLE_PIXELS) : rounding;
  const points = corners.map(([u, v]) => [x + cos * u - sin * v, y - sin * u - cos * v]);
  points.forEach(([px, py], i) => {
    if (!radius) return context.lineTo(px, py);
    const [last, next] = [points.at(i - 1), points[(i + 1) % count]];
    const [ax, ay, bx, by] = [px - last[0], py - last[1], next[0] - px, next[1] - py];
    // With y downward, the outline runs toward smaller angles.
    const turn = count === 2 ? Math.PI : Math.atan2(ay * bx - ax * by, ax * bx + ay * by);
    const outward = Math.atan2(ax, -ay);
    const reach = (way, length) =>
      context.lineTo(px + length * Math.cos(way), py + length * Math.sin(way));
    if (turn >= 0) return context.arc(px, py, radius, outward, outward - turn, true);
    if (radius * Math.tan(-turn / 2) <= Math.min(Math.hypot(ax, ay), Math.hypot(bx, by)) / 2)
      return reach(outward - turn / 2, radius / Math.cos(turn / 2));
    // The two rounded sides are too short to meet.
    reach(outward, radius);
    context.lineTo(px, py);
    reach(outward - turn, radius);
  });
  context.closePath();
}

/** From an outline before its rounding, to a point that is measured from the centre. 0 inside. */
export function distanceToHull({ corners }, angle, offset) {
  const point = rotated(offset, -angle);
  let [least, isInside] = [Infinity, false];
  corners.forEach((end, i) => {
    const [[ax, ay], [bx, by], [x, y]] = [corners.at(i - 1), end, point];
    least = Math.min(least, distanceToSegment(point, [ax, ay], end));
    if (ay > y !== by > y && x < ax + ((bx - ax) * (y - ay)) / (by - ay)) isInside = !isInside;
  });
  return isInside && corners.length > 2 ? 0 : least;
}
