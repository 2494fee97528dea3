// The geometry of gestures: what lies under the pointer, and the arc that a stroke describes.

import { TAU } from "../common/numbers.js";
import { forEachBond } from "../data/bonds.js";
import { distanceToObstacle, distanceToSegment, presentObstacles } from "../drawing/scenery.js";

const PICK_PIXELS = 7;
// A stroke that bulges by fewer pixels than this is straight.
const STRAIGHT_PIXELS = 6;

export const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];
export const times = (vector, factor) => vector.map((value) => value * factor);
export const distance = (a, b) => Math.hypot(...minus(a, b));
const cross = (a, b) => a[0] * b[1] - a[1] * b[0];

function crosses(a, b, c, d) {
  const side = (p, q, r) => Math.sign(cross(minus(q, p), minus(r, p)));
  return side(a, b, c) !== side(a, b, d) && side(c, d, a) !== side(c, d, b);
}

export function obstacleUnder({ frame, stage }, point) {
  const pixels = (obstacle) => distanceToObstacle(obstacle, point) * stage.camera.scale;
  const near = presentObstacles(frame).filter((obstacle) => pixels(obstacle) < PICK_PIXELS);
  return near.sort((a, b) => pixels(a) - pixels(b))[0];
}

/** The bonds that a stroke crosses, or the one nearest to a click. */
export function bondsUnder({ frame, stage }, { from, to, moved }) {
  let [found, least] = [[], PICK_PIXELS / stage.camera.scale];
  forEachBond(frame, (id, a, b, force, dx, dy) => {
    const ends = [frame.position(a), [frame.x[a] + dx, frame.y[a] + dy]];
    if (moved) return crosses(from, to, ...ends) && found.push({ id, ends });
    const apart = distanceToSegment(from, ...ends);
    if (apart < least) [found, least] = [[{ id, ends }], apart];
  });
  return found;
}

/** The id of the bond that is drawn at a pixel, or else of the obstacle. */
export function partUnder(player, pixel) {
  const {
    frame,
    look,
    stage: { camera },
  } = player;
  let [bond, least] = [-1, PICK_PIXELS];
  forEachBond(frame, (id, a, b, force, ...offset) => {
    const ends = [frame.position(a), frame.position(a).map((part, axis) => part + offset[axis])];
    const apart = distanceToSegment([pixel.x, pixel.y], ...ends.map((end) => camera.pixel(end)));
    if (id >= 0 && look.bonds && apart < least) [bond, least] = [id, apart];
  });
  if (bond >= 0 || frame.z) return { bond };
  return { obstacle: obstacleUnder(player, camera.toScene(pixel))?.id };
}

/** Through a stroke's ends and its furthest point. A straight one gets half a circle. */
export function arcAlong({ from, to, path }, scale) {
  const chord = minus(to, from);
  const bulge = ({ point }) => distanceToSegment(point, from, to) * scale;
  const furthest = path.reduce((a, b) => (bulge(b) > bulge(a) ? b : a));
  const via =
    bulge(furthest) < STRAIGHT_PIXELS
      ? [(chord[0] + chord[1]) / 2, (chord[1] - chord[0]) / 2]
      : minus(furthest.point, from);
  const [turn, viaSquare, chordSquare] = [
    cross(via, chord),
    Math.hypot(...via) ** 2,
    Math.hypot(...chord) ** 2,
  ];
  const [x, y] = times(minus(times(chord, viaSquare), times(via, chordSquare)), 1 / (2 * turn));
  const center = [from[0] + y, from[1] - x];
  const ends = turn > 0 ? [from, to] : [to, from];
  const [start, stop] = ends.map((end) => Math.atan2(...minus(end, center).reverse()));
  return (
    turn && { center, radius: Math.hypot(x, y), start, stop: stop > start ? stop : stop + TAU }
  );
}
