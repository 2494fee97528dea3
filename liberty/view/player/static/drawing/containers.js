// Draws the containers and the axes of a scene in space. `space.py` finds the same faces for plots.

import { dot, TAU } from "../common/numbers.js";
import { presentObstacles } from "./scenery.js";

const WAYS = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
const AXIS_PIXELS = 22;
// Of a face that is hot, absorbs or the like.
const TINT = 0.18;

const moved = (point, way, by) => point.map((part, axis) => part + by * way[axis]);
const heightOver = ({ point, normal }, place) => dot(moved(place, point, -1), normal);

const boxSides = (lower, upper, ways = WAYS) =>
  ways.flatMap((way) => [
    { point: lower, normal: way },
    { point: upper, normal: way.map((part) => -part) },
  ]);

function cutFace(polygon, side, margin) {
  return polygon.flatMap((a, i) => {
    const b = polygon[(i + 1) % polygon.length];
    const [ofA, ofB] = [a, b].map((corner) => heightOver(side, corner) + margin);
    const kept = ofA >= 0 ? [a] : [];
    return ofA * ofB < 0 ? [...kept, moved(a, moved(b, a, -1), ofA / (ofA - ofB))] : kept;
  });
}

/** What planes, boxes and seams leave of each other within the frame. */
export function facesOf(frame, bounds) {
  const [lower, upper] = [bounds.slice(0, 3), bounds.slice(3)];
  const periods = frame.scene.periodic.map((period) => period ?? 0);
  const wrapping = WAYS.filter((_, axis) => periods[axis]);
  const sides = boxSides([0, 0, 0], periods, wrapping).map((side) => ({ ...side, isSeam: true }));
  for (const obstacle of presentObstacles(frame)) {
    const { kind, point, normal, color } = obstacle;
    const own = kind === "box" ? boxSides(obstacle.lower, obstacle.upper) : [{ point, normal }];
    if (kind !== "ring") sides.push(...own.map((side) => ({ ...side, color })));
  }
  const diagonal = moved(upper, lower, -1);
  const [size, middle] = [Math.hypot(...diagonal), moved(lower, diagonal, 0.5)];
  const knives = [...sides, ...boxSides(lower, upper)];
  return sides.map((side) => {
    // The two axes that lie nearest to it, laid into it, span a patch that is large enough.
    const { normal } = side;
    const [u, v] = WAYS.toSorted((a, b) => Math.abs(dot(a, normal)) - Math.abs(dot(b, normal)));
    const patch = [1, 1, -1, -1].map((across, i) => {
      const corner = moved(moved(middle, u, 2 * size * across), v, 2 * size * (i % 3 ? -1 : 1));
      return moved(corner, normal, -heightOver(side, corner));
    });
    const corners = knives.reduce((rest, knife) => cutFace(rest, knife, 1e-9 * size), patch);
    return { ...side, corners };
  });
}

function traceLoop(context, camera, points) {
  context.beginPath();
  for (const point of points) context.lineTo(...camera.pixel(point));
  context.closePath();
}

/** Those behind the spheres are filled, and those in front are only faint edges. */
export function drawFaces({ context, camera, theme }, faces, behind) {
  context.lineWidth = 1;
  for (const { corners, normal, isSeam, color = "wall" } of faces) {
    if (dot(normal, camera.toward) >= 0 !== behind) continue;
    traceLoop(context, camera, corners);
    context.strokeStyle = theme[color];
    context.fillStyle = color === "wall" ? theme.outside : theme[color];
    context.globalAlpha = color === "wall" ? Number(behind && !isSeam) : TINT;
    context.fill();
    context.setLineDash(isSeam ? [5, 4] : []);
    context.globalAlpha = behind ? 0.7 : 0.35;
    context.stroke();
    context.globalAlpha = 1;
  }
  context.setLineDash([]);
}

export function drawRings({ context, camera, frame, theme }) {
  Object.assign(context, { fillStyle: theme.outside, lineWidth: 1 });
  for (const { kind, center, radius, color } of presentObstacles(frame)) {
    if (kind !== "ring") continue;
    context.strokeStyle = theme[color];
    const [[x, y], size] = [camera.pixel(center), radius * camera.scale];
    context.beginPath();
    context.arc(x, y, size, 0, TAU);
    context.fill();
    context.stroke();
    context.globalAlpha = 0.35;
    context.beginPath();
    context.ellipse(x, y, size, size * Math.abs(dot(camera.upright[2], camera.toward)), 0, 0, TAU);
    context.stroke();
    context.globalAlpha = 1;
  }
}

export function drawAxes({ context, camera, theme }) {
  const corner = 1.7 * AXIS_PIXELS;
  Object.assign(context, { fillStyle: theme.muted, strokeStyle: theme.muted, lineWidth: 1 });
  Object.assign(context, { textAlign: "center", textBaseline: "middle" });
  context.font = "11px system-ui, sans-serif";
  WAYS.forEach((way, axis) => {
    const [x, y] = camera.flat(way).map((part) => part * AXIS_PIXELS);
    context.beginPath();
    context.moveTo(corner, corner);
    context.lineTo(corner + x, corner - y);
    context.stroke();
    context.fillText("xyz"[axis], corner + 1.3 * x, corner - 1.3 * y);
  });
}
