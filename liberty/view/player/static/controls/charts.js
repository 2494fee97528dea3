// Charts under the timeline, on its axis: their curves, and their values at the playhead.

import { labelOf, resolutionFor } from "../cards/disk.js";
import { h, setShown, setText, Surface } from "../common/dom.js";
import {
  clamp,
  formatCount,
  formatFinely,
  formatNumber,
  formatReading,
} from "../common/numbers.js";
import { Frame } from "../data/clip.js";
import { ANY_CLIP } from "../data/library.js";
import {
  countUnpaired,
  distanceToGhosts,
  ENERGY_PARTS,
  energyOf,
  sampledEnergy,
} from "../data/readings.js";

// A curve has a point for each pixel, or fewer if that would take more disks' states than this.
const CURVE_STATES = 200_000;
const LEAST_POINTS = 16;
// Pixels above and below the curves.
const CHART_MARGIN = 6;
// A curve that varies by less than this share of its size is level, but for rounding.
const LEVEL = 1e-9;

const diskOnly = (read) => (frame, clip, time, disk) => {
  clip.evaluate(time, frame, disk, disk + 1);
  return read(frame, disk);
};
const positionOf = (frame, disk) => frame.position(disk).map((x) => (frame.mode[disk] ? x : NaN));
const speedOf = (frame, disk) => [frame.mode[disk] ? Math.hypot(...frame.velocity(disk)) : NaN];

// `at` gives the values for a point of the curves, and `now` those of the frame that is drawn.
export const CHARTS = {
  energy: {
    name: "Energy",
    title: "The energy, by its parts",
    series: ENERGY_PARTS,
    colors: ["text", "accent", "edit", "force", "danger"],
    hidesZeros: true,
    at(frame, clip, time) {
      const isCheap = clip.hasPlainEnergy && frame.mode.length * 400 < CURVE_STATES;
      if (!isCheap) return sampledEnergy(clip, time).values;
      clip.evaluate(time, frame);
      return energyOf(frame).values;
    },
    now({ frame }) {
      const { values, isExact } = energyOf(frame);
      return { values, texts: values.map((value) => formatReading(value, isExact)) };
    },
  },
  position: {
    name: "Position",
    title: "The position of the selected disk",
    series: ["x", "y", "z"],
    colors: ["accent", "edit", "force"],
    isOfDisk: true,
    at: diskOnly(positionOf),
    now(player, disk) {
      const values = positionOf(player.frame, disk);
      return { values, texts: values.map((x) => formatFinely(x, resolutionFor(player, disk))) };
    },
  },
  speed: {
    name: "Speed",
    title: "The speed of the selected disk",
    series: [""],
    colors: ["accent"],
    isOfDisk: true,
    at: diskOnly(speedOf),
    now: ({ frame }, disk) => ({ values: speedOf(frame, disk) }),
  },
  distance: {
    name: "Distance",
    title: "The root mean square distance of the disks from their ghosts, on a logarithmic scale",
    series: [""],
    colors: ["force"],
    isLogarithmic: true,
    isOfAll: true,
    at: (frame, clip, time) => [distanceToGhosts(frame.read(clip, time))],
    now({ frame }) {
      const [value, unpaired] = [distanceToGhosts(frame), countUnpaired(frame)];
      const but = unpaired ? `, leaving out ${formatCount(unpaired)} in only one of the runs` : "";
      return { values: [value], texts: [formatNumber(value, 5) + but] };
    },
  },
};

/** The least and the greatest of some numbers, apart even if they are all the same. */
function rangeOf(numbers) {
  const [low, high] = [Math.min, Math.max].map((pick) => pick(...numbers));
  const size = Math.max(Math.abs(low), Math.abs(high));
  const room = high - low > LEVEL * size ? 0 : 0.1 * size || 1;
  return [low - room, high + room];
}

class Chart {
  /** The points of the curves, as { time, values }, and the values at the playhead. */
  points = [];
  values = [];

  #drawn = [];

  constructor(player, kind) {
    Object.assign(this, { player, kind });
    const canvas = h("canvas.canvas");
    this.surface = new Surface(canvas, () => player.resized());
    this.title = h("b");
    this.keys = kind.series.map((name, i) => {
      const swatch = h("span.swatch", { style: `background: var(--lb-${kind.colors[i]})` });
      return h("span.key", {}, swatch, name, h("span.value"));
    });
    this.element = h(
      "div.chart",
      { role: "group", "aria-label": `${kind.name} chart`, title: kind.title, hidden: true },
      h("div.readings", {}, this.title, ...this.keys),
      h("div.plot", {}, canvas),
    );
  }

  update(disk) {
    const { kind, player, surface } = this;
    const { source, timeline, theme, frame } = player;
    const view = [timeline.start, timeline.pixelTime, surface.width, theme, devicePixelRatio];
    const drawn = [source.library.revision, kind.isOfDisk && disk, ...view];
    if (surface.width && drawn.some((part, i) => part !== this.#drawn[i])) {
      this.#drawn = drawn;
      this.#sample(disk);
      this.#draw();
    }
    const { values = [], texts } = frame.clip ? kind.now(player, disk) : {};
    this.values = values;
    const of = kind.isOfDisk && disk >= 0 ? `: ${labelOf(frame.scene, disk)}` : "";
    setText(this.title, kind.name + of);
    this.keys.forEach((key, i) => {
      setShown(key, i < values.length && (this.#isDrawn(i) || values[i]));
      setText(key.lastChild, texts?.[i] ?? formatNumber(values[i] ?? NaN, 5));
    });
  }

  #isDrawn(series) {
    const isZero = ({ values }) => !values[series];
    return !(this.kind.hidesZeros && series > 0 && this.points.every(isZero));
  }

  #sample(disk) {
    const { source, timeline } = this.player;
    const frame = new Frame(source.scene);
    const most = this.kind.isOfAll ? CURVE_STATES / (2 * source.scene.count) : Infinity;
    const count = Math.round(clamp(most, LEAST_POINTS, timeline.length / timeline.pixelTime));
    this.points = Array.from({ length: count + 1 }, (_, i) => {
      const wanted = Math.min(timeline.start + (timeline.length * i) / count, source.limits[1]);
      const clip = source.library.find(wanted, ANY_CLIP);
      const time = clip?.shownTime(wanted) ?? wanted;
      const isKnown = clip && !(this.kind.isOfDisk && disk < 0);
      return { time, values: isKnown ? this.kind.at(frame, clip, time, disk) : [] };
    });
  }

  #draw() {
    const { kind, points, surface } = this;
    const { theme, timeline } = this.player;
    const context = surface.begin(theme.panel);
    const scaled = kind.isLogarithmic ? Math.log10 : Number;
    const series = kind.series.map((_, i) => i).filter((i) => this.#isDrawn(i));
    const curves = series.map((i) => points.map(({ values }) => scaled(values[i])));
    const known = curves.flat().filter(Number.isFinite);
    if (!known.length) return;
    const [low, high] = rangeOf(known);
    const room = surface.height - 2 * CHART_MARGIN;
    const y = (value) => CHART_MARGIN + (room * (high - value)) / (high - low);
    const [left, right] = [timeline.x(timeline.start), timeline.x(timeline.stop)];
    context.fillStyle = theme.line;
    for (const end of [low, high]) context.fillRect(left, Math.round(y(end)), right - left, 1);
    Object.assign(context, {
      lineWidth: 1.4,
      lineJoin: "round",
      font: "10px system-ui, sans-serif",
    });
    curves.forEach((curve, i) => {
      context.strokeStyle = theme[kind.colors[series[i]]];
      context.beginPath();
      curve.forEach((value, at) => {
        const verb = Number.isFinite(curve[at - 1]) ? "lineTo" : "moveTo";
        context[verb](timeline.x(points[at].time), y(value));
      });
      context.stroke();
    });
    const cleaned = (end) => (Math.abs(end) < 1e-6 * (high - low) ? 0 : end);
    const label = (end) =>
      kind.isLogarithmic
        ? formatNumber(10 ** end, 2)
        : formatFinely(cleaned(end), (high - low) / 10, 3);
    Object.assign(context, { fillStyle: theme.muted, strokeStyle: theme.panel, lineWidth: 3 });
    for (const verb of ["strokeText", "fillText"]) {
      context[verb](label(high), left + 4, y(high) + 11);
      context[verb](label(low), left + 4, y(low) - 3);
    }
  }
}

export class Charts {
  #last = ["energy"];

  constructor(player) {
    this.player = player;
    this.all = Object.fromEntries(
      Object.entries(CHARTS).map(([name, kind]) => [name, new Chart(player, kind)]),
    );
    this.element = h("div.charts", {}, ...Object.values(this.all).map(({ element }) => element));
  }

  get shown() {
    return Object.keys(this.all).filter((name) => this.has(name));
  }

  has(name) {
    return !this.all[name].element.hidden;
  }

  flip(name) {
    setShown(this.all[name].element, !this.has(name));
    this.player.changed();
  }

  /** Hides them all, or brings back those that were shown last. */
  flipAll() {
    if (this.shown.length) this.#last = this.shown;
    for (const name of this.#last) this.flip(name);
  }

  /** Until a disk is selected, the first movable one that is present stands in. */
  update() {
    const { shown } = this;
    if (!shown.length) return;
    const { selected, source, frame } = this.player;
    const isFit = (mode, disk) => mode && !frame.scene.fixed[disk];
    const wanted = selected >= 0 ? selected : frame.mode.findIndex(isFit);
    const disk = wanted < source.scene.count ? wanted : -1;
    for (const name of shown) this.all[name].update(disk);
  }

  close() {
    for (const chart of Object.values(this.all)) chart.surface.close();
  }
}
