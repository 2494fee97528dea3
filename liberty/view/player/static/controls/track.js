// Paints the timeline. From the top: the ruler, edits and breaks, impact density, and a band
// that shows what is computed and what is in memory.

import { clamp, formatTime, justBefore, lastAtMost, roundUp } from "../common/numbers.js";

const RULER_HEIGHT = 17;
export const MARK_Y = 25;
const BAND_HEIGHT = 5;
const BAR_PIXELS = 3;
const CHARACTER_PIXELS = 6.5;
// The corners of each kind of mark, by its colour.
// prettier-ignore
const MARKS = {
  edit: [[0, -6], [6, 0], [0, 6], [-6, 0]],
  danger: [[2.5, -7], [1, -1], [4, -1], [-2.5, 7], [-1, 1], [-4, 1]],
  force: [[-1, 14], [-1, -8], [10, -3.5], [1, 1], [1, 14]],
};

function drawRuler(context, timeline, theme) {
  const { width, height } = timeline.surface;
  const longest = formatTime(Math.max(-timeline.start, timeline.stop), 100 * timeline.pixelTime);
  const spacing = roundUp((longest.length * CHARACTER_PIXELS + 44) * timeline.pixelTime);
  const parts = String(spacing.toExponential(0)).startsWith("2") ? 4 : 5;
  const first = Math.floor(timeline.start / spacing);
  context.font = "10.5px system-ui, sans-serif";
  for (let i = 0; i <= (timeline.length / spacing + 2) * parts; i++) {
    const time = (first + i / parts) * spacing;
    const x = Math.round(timeline.x(time));
    if (x < timeline.x(timeline.start) - 1 || x > timeline.x(timeline.stop) + 1) continue;
    context.fillStyle = theme.line;
    if (i % parts) {
      context.fillRect(x, RULER_HEIGHT - 3, 1, 3);
      continue;
    }
    context.fillRect(x, 4, 1, height - 4);
    const label = time ? formatTime(time, spacing) : "0";
    context.fillStyle = theme.muted;
    if (x + 4 + context.measureText(label).width < width) context.fillText(label, x + 4, 12);
  }
}

/** The impacts from the first knot up to `time`, taking them as even between knots. */
function impactsUpTo({ times, impacts }, time) {
  const i = lastAtMost(times, time);
  if (i < 0) return 0;
  if (i === times.length - 1) return impacts[i];
  return (
    impacts[i] + ((impacts[i + 1] - impacts[i]) * (time - times[i])) / (times[i + 1] - times[i])
  );
}

/** Impacts for each bar: counted where segments are loaded, and else from the kernel's totals. */
function countImpacts(timeline, bars) {
  const { library, status } = timeline.player.source;
  const width = timeline.length / bars;
  const edge = (bar) => timeline.start + bar * width;
  const estimate = (from, to) =>
    impactsUpTo(status.activity, to) - impactsUpTo(status.activity, from);
  const counts = Float64Array.from({ length: bars }, (_, bar) =>
    estimate(edge(bar), edge(bar + 1)),
  );
  for (const { clip, from, to } of library.pieces(timeline.start, timeline.stop)) {
    if (clip.step > 0) continue;
    const before = (time) => lastAtMost(clip.impacts.time, justBefore(time));
    for (
      let bar = Math.floor((from - timeline.start) / width);
      bar < bars && edge(bar) < to;
      bar++
    ) {
      const [a, b] = [Math.max(edge(bar), from), Math.min(edge(bar + 1), to)];
      if (a < b) counts[bar] += before(b) - before(a) - estimate(a, b);
    }
  }
  return counts;
}

function drawDensity(context, timeline, theme) {
  const [left, right] = [timeline.x(timeline.start), timeline.x(timeline.stop)];
  const bars = Math.max(Math.floor((right - left) / BAR_PIXELS), 1);
  const counts = countImpacts(timeline, bars);
  const most = Math.max(...counts, 4);
  const floor = timeline.surface.height - BAND_HEIGHT - 2;
  const pitch = (right - left) / bars;
  const snap = (pixel) => Math.round(pixel * devicePixelRatio) / devicePixelRatio;
  context.fillStyle = theme.density;
  counts.forEach((count, bar) => {
    // The square root keeps a lone impact visible beside a burst.
    const height =
      count > 1e-6 ? Math.max(Math.sqrt(count / most) * (floor - RULER_HEIGHT - 5), 2) : 0;
    context.fillRect(snap(left + bar * pitch), floor - height, BAR_PIXELS - 1, height);
  });
}

/** Paints what is computed and what is in memory, with `x` mapping times to pixels. */
function drawBands(context, source, theme, x, [first, last], top, height) {
  const band = (color, from, to) => {
    const [left, right] = [from, to].map((time) => x(clamp(time, first, last)));
    context.fillStyle = color;
    if (to >= first && from <= last) context.fillRect(left, top, Math.max(right - left, 1), height);
  };
  const { frontier, window, failure } = source.status;
  band(theme.line, first, last);
  band(theme.computed, Math.min(0, window[0]), frontier);
  band(theme.accent, ...window);
  if (failure) band(theme.danger, failure.time, Infinity);
}

function drawTimeMarks(context, timeline, theme) {
  const { scene, library, status } = timeline.player.source;
  const marks = new Map(); // one of each kind for a pixel
  const add = (time, label, color) => {
    if (time < timeline.start || time > timeline.stop) return;
    const key = `${color} ${Math.round(timeline.x(time) / 2)}`;
    if (marks.has(key)) marks.get(key).more++;
    else marks.set(key, { time, label, color, more: 0 });
  };
  for (const time of library.breaks.values()) add(time, "a bond breaks", "danger");
  for (const { time, label } of scene.edits) add(time, label, "edit");
  const { difference } = status.comparison ?? {};
  if (difference) {
    const of = difference.disk === null ? "" : ` of disk ${difference.disk}`;
    add(difference.time, `the two runs first differ (${difference.event}${of})`, "force");
  }
  for (const mark of marks.values()) {
    const x = timeline.x(mark.time);
    if (mark.more) mark.label += `, and ${mark.more} more`;
    context.fillStyle = theme[mark.color];
    context.strokeStyle = theme.panel;
    context.beginPath();
    for (const [dx, dy] of MARKS[mark.color]) context.lineTo(x + dx, MARK_Y + dy);
    context.closePath();
    context.stroke();
    context.fill();
  }
  if (status.failure) {
    const x = clamp(timeline.x(status.failure.time), -2, timeline.surface.width);
    context.fillStyle = theme.danger;
    context.fillRect(x, 0, 1.5, timeline.surface.height);
    context.globalAlpha = 0.1;
    context.fillRect(x, 0, timeline.surface.width - x, timeline.surface.height);
  }
  return [...marks.values()];
}

/** Paints the track, and returns the marks on it. */
export function drawTrack(timeline) {
  const { source, theme } = timeline.player;
  const context = timeline.surface.begin(theme.panel);
  const top = timeline.surface.height - BAND_HEIGHT;
  drawRuler(context, timeline, theme);
  drawDensity(context, timeline, theme);
  drawBands(
    context,
    source,
    theme,
    (t) => timeline.x(t),
    [timeline.start, timeline.stop],
    top,
    BAND_HEIGHT,
  );
  return drawTimeMarks(context, timeline, theme);
}

/** Paints the whole run in small, with a frame around the part that the track shows. */
export function drawMap(timeline) {
  const { source, theme } = timeline.player;
  const context = timeline.mapSurface.begin(theme.panel);
  const [first, last] = timeline.whole;
  const hidden = Math.max(timeline.start - first, last - timeline.stop);
  if (hidden < timeline.length / 2) return;
  const [left, right] = [timeline.x(timeline.start), timeline.x(timeline.stop)];
  const x = (time) => left + (right - left) * clamp((time - first) / (last - first) || 0, 0, 1);
  const middle = timeline.mapSurface.height / 2;
  drawBands(context, source, theme, x, [first, last], middle, 2);
  context.globalAlpha = 0.45;
  context.fillStyle = theme.muted;
  context.beginPath();
  const width = Math.max(x(timeline.stop) - x(timeline.start), 6);
  context.roundRect(x(timeline.start), middle - 3, width, 8, 3);
  context.fill();
}
