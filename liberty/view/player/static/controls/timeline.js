// The timeline: a zoomable slider, and below it a map of the whole run.

import { h, setAttribute, setShown, setText, Surface, wheelPixels } from "../common/dom.js";
import { clamp, formatTime } from "../common/numbers.js";
import { goToDifference } from "./navigation.js";
import { drawMap, drawTrack, MARK_Y } from "./track.js";

// Pixels left and right of the span shown, so that the playhead is whole at both ends.
const TRACK_INSET = 14;
// Spans per second for each pixel that the pointer is dragged beyond an end.
const SCROLL_SPEED = 0.012;
// The playhead snaps to an edit or a break this many pixels away, in the row of the marks.
const SNAP_PIXELS = 6;
// A finger is less exact.
const TOUCH_SNAP_PIXELS = 22;
const LEAST_PINCH_PIXELS = 16;
const TIME_ZOOM_PER_PIXEL = 0.003;
// The shortest span is this share of its time: about a double for each pixel.
const LEAST_SPAN = 2e-13;
// Seconds of playback that the span holds at least, while the playhead is followed.
const LEAST_PLAYBACK = 2;

export class Timeline {
  start = 0;
  stop = 1;
  /** Edits and breaks as they were last drawn: { time, label, color }. */
  marks = [];

  #stale = true;
  #pointer = null; // where it is while it scrubs
  #fingers = new Map(); // the x of each that is down
  #markX = null; // where it came down, if that was on a mark
  #timeBefore = 0; // when the first came down

  constructor(player) {
    this.player = player;
    const canvas = h("canvas.canvas");
    this.playhead = h("div.playhead");
    this.tip = h("div.tip", { hidden: true });
    this.slider = h(
      "div.track",
      {
        role: "slider",
        tabindex: 0,
        "aria-label": "Timeline",
        title: "Drag to scrub, scroll or pinch to zoom",
      },
      canvas,
      this.tip,
    );
    this.axis = h(
      "div.axis",
      {
        onpointerdown: (event) => this.#down(event),
        onpointermove: (event) => this.#move(event),
        onlostpointercapture: (event) => this.#up(event),
        onpointerleave: () => setShown(this.tip, false),
      },
      this.slider,
      player.charts.element,
      this.playhead,
    );
    this.axis.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    const map = h("canvas.canvas", {
      role: "img",
      "aria-label": "Map of the whole run",
      title: "The whole run: drag to move the timeline through it",
      onpointerdown: (event) => this.#dragMap(event),
      onpointermove: (event) => this.#dragMap(event),
    });
    this.surface = new Surface(canvas, () => player.resized());
    this.mapSurface = new Surface(map, () => player.resized());
    this.element = h("div.timeline", {}, this.axis, h("div.map", {}, map));
  }

  get length() {
    return this.stop - this.start;
  }

  get #pixels() {
    return Math.max((this.surface.width || 800) - 2 * TRACK_INSET, 1);
  }

  get pixelTime() {
    return this.length / this.#pixels;
  }

  /** From the earliest to the latest time that is known or shown. */
  get whole() {
    const { source, time } = this.player;
    if (!source.live) return source.limits;
    const { frontier, window } = source.status;
    const finite = (values) => values.filter(Number.isFinite);
    const lastEdit = source.scene.edits.at(-1)?.time;
    return [
      Math.min(...finite([0, time, window[0]])),
      Math.max(...finite([0, time, frontier, lastEdit])),
    ];
  }

  x(time) {
    return TRACK_INSET + (time - this.start) / this.pixelTime;
  }

  timeAt(x) {
    return this.start + (x - TRACK_INSET) * this.pixelTime;
  }

  invalidate() {
    this.#stale = true;
  }

  /** Shows `length` from `start`, as far as the source allows. */
  show(start, length) {
    const { source, time, setup } = this.player;
    let [first, last] = source.limits;
    const showsPast = first < 0 && Math.min(time, setup.span[0]) < 0;
    if (source.live) [first, last] = [showsPast ? -Infinity : 0, Infinity];
    if (last > first) length = Math.min(length, last - first);
    length = clamp(length, Math.max(Math.abs(start) * LEAST_SPAN, 1e-290), 1e290);
    this.start = Math.max(Math.min(start, last - length), first);
    this.stop = this.start + length;
    this.invalidate();
    this.player.changed();
  }

  showAll() {
    const [first, last] = this.whole;
    this.show(first, last > first ? last - first : this.length);
  }

  zoom(factor, about = clamp(this.player.time, this.start, this.stop)) {
    const length = Math.max(this.length / factor, Math.abs(about) * LEAST_SPAN);
    this.show(about - ((about - this.start) * length) / this.length, length);
  }

  /** Brings the playhead into view, with room in the direction in which it is going. */
  follow() {
    const { time, playing, rate } = this.player;
    if (this.start <= time && time <= this.stop) return;
    const length = playing ? Math.max(this.length, LEAST_PLAYBACK * Math.abs(rate)) : this.length;
    this.show(time - length * (!playing ? 0.5 : rate > 0 ? 0.15 : 0.85), length);
  }

  /** Scrolls while the pointer is held beyond an end, and says whether it did. */
  scroll(seconds) {
    if (!this.#pointer) return false;
    const { x } = this.#pointer;
    const beyond = x - clamp(x, TRACK_INSET, TRACK_INSET + this.#pixels);
    if (!beyond) return false;
    this.show(this.start + beyond * SCROLL_SPEED * seconds * this.length, this.length);
    this.#scrub();
    return true;
  }

  draw() {
    const { time, source } = this.player;
    if (!this.surface.width) return;
    if (this.#stale) {
      this.marks = drawTrack(this);
      if (this.mapSurface.width) drawMap(this);
      const [first, last] = this.whole;
      setAttribute(this.slider, "aria-valuemin", Math.min(first, this.start));
      setAttribute(this.slider, "aria-valuemax", source.live ? Math.max(last, this.stop) : last);
      this.#stale = false;
    }
    const x = clamp(this.x(time), -20, this.surface.width + 20);
    this.playhead.style.transform = `translateX(${x}px)`;
    setAttribute(this.slider, "aria-valuenow", time);
    setAttribute(this.slider, "aria-valuetext", `time ${formatTime(time, this.pixelTime)}`);
  }

  #markAt({ x, y }, { pointerType }) {
    const reach = pointerType === "touch" ? TOUCH_SNAP_PIXELS : SNAP_PIXELS;
    if (Math.abs(y - MARK_Y) > Math.max(reach, 2 * SNAP_PIXELS)) return null;
    const distance = (mark) => Math.abs(this.x(mark.time) - x);
    const near = this.marks.filter((mark) => distance(mark) <= reach);
    // A flag often stands on the edit that has made the difference.
    const isFlag = (mark) => mark.color === "force";
    return near.sort((a, b) => distance(a) - distance(b) || isFlag(b) - isFlag(a))[0];
  }

  #scrub() {
    this.player.seek(clamp(this.timeAt(this.#pointer.x), this.start, this.stop));
  }

  #down(event) {
    if (!this.player.ready || event.button !== 0) return;
    this.axis.setPointerCapture(event.pointerId);
    this.#fingers.set(event.pointerId, this.surface.locate(event).x);
    if (this.#fingers.size > 1) {
      // A pinch leaves the playhead where it was.
      this.#pointer = null;
      return this.player.seek(this.#timeBefore);
    }
    this.#timeBefore = this.player.time;
    this.#pointer = this.surface.locate(event);
    this.player.setScrubbing(true);
    setShown(this.tip, false);
    const mark = this.#markAt(this.#pointer, event);
    this.#markX = mark && this.#pointer.x;
    if (mark?.color === "force") goToDifference(this.player);
    else if (mark) this.player.seek(mark.time);
    else this.#scrub();
  }

  #move(event) {
    if (!this.player.ready) return;
    const pixel = this.surface.locate(event);
    if (this.#fingers.size > 1) return this.#pinch(event.pointerId, pixel.x);
    if (this.#pointer) {
      this.#fingers.set(event.pointerId, pixel.x);
      // A tap on a mark is seldom quite still.
      if (pixel.x === this.#pointer.x || Math.abs(pixel.x - (this.#markX ?? NaN)) < SNAP_PIXELS)
        return;
      this.#markX = null;
      this.#pointer = pixel;
      return this.#scrub();
    }
    const mark = this.#markAt(pixel, event);
    const time = formatTime(
      mark?.time ?? clamp(this.timeAt(pixel.x), this.start, this.stop),
      this.pixelTime,
    );
    setText(this.tip, mark ? `${time}: ${mark.label}` : time);
    setShown(this.tip, true);
    const half = this.tip.offsetWidth / 2;
    this.tip.style.left = `${clamp(pixel.x, half + 2, this.surface.width - half - 2)}px`;
  }

  /** Keeps the time under each finger there. */
  #pinch(finger, x) {
    const [from, [, other]] = [
      this.#fingers.get(finger),
      [...this.#fingers].find(([id]) => id !== finger),
    ];
    if (from === undefined) return;
    const apart = (place) => Math.max(Math.abs(place - other), LEAST_PINCH_PIXELS);
    this.#fingers.set(finger, x);
    this.zoom(apart(x) / apart(from), this.timeAt(other));
  }

  #up(event) {
    if (!this.#fingers.delete(event.pointerId)) return;
    this.#pointer = null;
    this.player.setScrubbing(this.#fingers.size > 0);
  }

  #wheel(event) {
    if (!this.player.takesWheel(event)) return;
    event.preventDefault();
    const [dx, dy] = [event.deltaX, event.deltaY].map((delta) => wheelPixels(event, delta));
    if (event.shiftKey || Math.abs(dx) > Math.abs(dy)) {
      this.show(this.start + (dx || dy) * this.pixelTime, this.length);
    } else {
      this.zoom(Math.exp(-dy * TIME_ZOOM_PER_PIXEL), this.timeAt(this.surface.locate(event).x));
    }
  }

  #dragMap(event) {
    const { canvas } = this.mapSurface;
    if (!this.player.ready) return;
    if (event.type === "pointerdown") canvas.setPointerCapture(event.pointerId);
    else if (!canvas.hasPointerCapture(event.pointerId)) return;
    const [first, last] = this.whole;
    const share = clamp((this.mapSurface.locate(event).x - TRACK_INSET) / this.#pixels, 0, 1);
    this.show(first + share * (last - first) - this.length / 2, this.length);
  }

  close() {
    this.surface.close();
    this.mapSurface.close();
  }
}
