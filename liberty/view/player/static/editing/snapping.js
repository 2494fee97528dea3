// Rounds what a gesture sets, so that a hand can give round numbers and level lines.

import { roundUp } from "../common/numbers.js";
import { gridSpacing } from "../drawing/scenery.js";
import { distance } from "./geometry.js";

// A value is drawn to a line of the grid, or to the middle between two, from so many pixels away.
const MAGNET_PIXELS = 7;
// Elsewhere it goes in round steps of at least so many pixels.
const FINE_PIXELS = 3;

/** `scale` is the pixels for each unit of the value. */
export function snapped(value, scale) {
  const spacing = gridSpacing({ scale });
  const nearest = (step) => Number((Math.round(value / step) * step).toPrecision(15)) + 0;
  const coarse = nearest(spacing / 2);
  const fine = nearest(roundUp(FINE_PIXELS / scale, [1, 5, 10]));
  return Math.abs(coarse - value) * scale <= MAGNET_PIXELS ? coarse : fine;
}

/** A point on the grid, or else level with `origin` or plumb under it, if it nearly is. */
export function snappedPoint(point, scale, origin) {
  const isLevel = (part, axis) => Math.abs(part - origin?.[axis]) * scale <= MAGNET_PIXELS;
  return point.map((part, axis) => (isLevel(part, axis) ? origin[axis] : snapped(part, scale)));
}

export const placed = ({ stage }, { free }, point, origin) =>
  free ? point : snappedPoint(point, stage.camera.scale, origin);

/** A stroke's two ends. */
export function endsOf(player, gesture) {
  const from = placed(player, gesture, gesture.from);
  const to = placed(player, gesture, gesture.to, from);
  return { from, to, isLong: gesture.moved && distance(from, to) > 0 };
}

/** A point on some disks or bodies. It is drawn to the centre of any of them. */
export function pointOn(player, gesture, point, disks) {
  const centers = disks.map((disk) => player.frame.position(disk));
  const isNear = (center) => distance(center, point) * player.stage.camera.scale <= MAGNET_PIXELS;
  return (!gesture.free && centers.find(isNear)) || placed(player, gesture, point);
}
