// Draws bonded disks that overlap as one solid: each pixel takes the colour of its nearest disk.
//
// The whole disks are drawn first. Each is then drawn again, cut back to the chords that it
// shares with its neighbours, so no background shows through the seams.

import { TAU } from "../common/numbers.js";

const CORNERS = 20;
const UNIT_POLYGON = Array.from({ length: CORNERS }, (_, i) => [
  Math.cos((TAU * i) / CORNERS),
  Math.sin((TAU * i) / CORNERS),
]).flat();
// Below this radius in pixels the cells can't be told from the disks.
const LEAST_CELL = 2.5;

/** The part of a flat polygon where x·dx + y·dy <= limit. */
function cutPolygon(polygon, dx, dy, limit) {
  const kept = [];
  let ax = polygon.at(-2),
    ay = polygon.at(-1);
  let over = ax * dx + ay * dy - limit;
  for (let i = 0; i < polygon.length; i += 2) {
    const bx = polygon[i],
      by = polygon[i + 1];
    const next = bx * dx + by * dy - limit;
    if (over > 0 !== next > 0) {
      const share = over / (over - next);
      kept.push(ax + share * (bx - ax), ay + share * (by - ay));
    }
    if (next <= 0) kept.push(bx, by);
    ax = bx;
    ay = by;
    over = next;
  }
  return kept;
}

export function drawSolids({ context, frame }, circles, coloring) {
  const { x, y, radius, disk } = circles;
  const members = [];
  let widest = 0;
  for (let i = 0; i < circles.count; i++) {
    if (!frame.scene.solid[disk[i]] || radius[i] < LEAST_CELL) continue;
    members.push(i);
    widest = Math.max(widest, 2 * radius[i]);
  }
  members.sort((a, b) => x[a] - x[b]);
  const cells = new Map();
  const cut = (i, j, dx, dy, square) => {
    const cell = cells.get(i) ?? UNIT_POLYGON.map((value) => value * radius[i]);
    cells.set(i, cutPolygon(cell, dx, dy, (square + radius[i] ** 2 - radius[j] ** 2) / 2));
  };
  for (let a = 0; a < members.length; a++) {
    const i = members[a];
    for (let b = a + 1; b < members.length && x[members[b]] - x[i] < widest; b++) {
      const j = members[b];
      const dx = x[j] - x[i],
        dy = y[j] - y[i];
      const square = dx * dx + dy * dy;
      if (!square || square >= (radius[i] + radius[j]) ** 2) continue;
      cut(i, j, dx, dy, square);
      cut(j, i, -dx, -dy, square);
    }
  }
  for (const [i, cell] of cells) {
    context.fillStyle = coloring.colors[coloring.index[disk[i]]];
    context.beginPath();
    for (let at = 0; at < cell.length; at += 2)
      context.lineTo(x[i] + cell[at], y[i] + cell[at + 1]);
    context.fill();
  }
}
