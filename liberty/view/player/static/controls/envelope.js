// The least and the greatest value of a chart's curves within each pixel of the timeline.
//
// It looks at true frames, a few between two pictures: at the edges of each pixel, on both sides of
// each event, and along curved segments. Work that would take too long is left off, and since the
// times come in a scattered order, what has been found by then shows no false wave.

import { clamp, justBefore, lastAtMost } from "../common/numbers.js";
import { Frame } from "../data/frame.js";

// The states of disks and bonds that are worked out for a whole chart, at most.
const CHART_WORK = 3e7;
// What a frame costs beside those, and a field for each disk, in the same unit.
const FRAME_WORK = 20;
const FIELD_WORK = 10;
// A clip gets at least so many looks, and a curved segment so many along its way.
const LEAST_LOOKS = 4;
const LOOKS_PER_CURVE = 24;
// A prime that is larger than any count, so that its multiples visit every place once.
const STRIDE = 2654435761;

function* scattered(count) {
  for (let i = 0, place = 0; i < count; i++, place = (place + STRIDE) % count) yield place;
}

export class Envelope {
  /** For each curve, by pixel. A pixel with no value has Infinity and -Infinity. */
  low = [];
  high = [];
  /** Whether some of it rests on samples, so that a short peak may be missing. */
  isSampled = false;

  #seen = new WeakSet();
  #jobs = [];

  constructor({ source, timeline }, quantity, disk) {
    Object.assign(this, { source, quantity, disk });
    [this.start, this.stop, this.pixelTime] = [timeline.start, timeline.stop, timeline.pixelTime];
    this.pixels = Math.ceil(timeline.length / this.pixelTime - 1e-6);
    this.frame = new Frame(source.scene);
  }

  get isDone() {
    return this.#jobs.length === 0;
  }

  /** Takes up the clips that it has not seen. Even frames are a last resort while playing. */
  take(clips, isPlaying) {
    for (const clip of clips) {
      const [from, to] = [
        Math.max(clip.start, this.start),
        Math.min(justBefore(clip.stop), this.stop),
      ];
      if (from > to || this.#seen.has(clip) || (clip.isEven && !isPlaying)) continue;
      this.#seen.add(clip);
      this.#jobs.push(this.quantity.sampled ? this.#copy(clip) : this.#look(clip, from, to));
    }
  }

  /** Works for so many milliseconds, on each clip in turn. */
  refine(milliseconds) {
    const deadline = performance.now() + milliseconds;
    while (this.#jobs.length && performance.now() < deadline) {
      const job = this.#jobs.shift();
      if (!job.next().done) this.#jobs.push(job);
    }
  }

  #add(time, values) {
    if (time < this.start || time > this.stop) return;
    const pixel = Math.min(Math.floor((time - this.start) / this.pixelTime), this.pixels - 1);
    values.forEach((value, curve) => {
      if (!Number.isFinite(value)) return;
      const low = (this.low[curve] ??= new Float64Array(this.pixels).fill(Infinity));
      const high = (this.high[curve] ??= new Float64Array(this.pixels).fill(-Infinity));
      [low[pixel], high[pixel]] = [Math.min(low[pixel], value), Math.max(high[pixel], value)];
    });
  }

  *#copy({ samples: { own } }) {
    this.isSampled = true;
    own?.times.forEach((time, index) => this.#add(time, this.quantity.sampled(own, index)));
  }

  *#look(clip, from, to) {
    const { frame, quantity, disk, source } = this;
    const { count, bonds, fields } = frame.scene;
    const work = quantity.isOfDisk
      ? 1
      : count * (1 + FIELD_WORK * fields.length) + bonds.kind.length;
    const share = (to - from) / (this.stop - this.start);
    let looks = Math.max((share * CHART_WORK) / (FRAME_WORK + work), LEAST_LOOKS);
    const events = clip.step ? [] : this.#eventsIn(clip, from, to);
    const pixels = share * this.pixels;
    this.isSampled ||= clip.step > 0 || (pixels > 1 && looks < 3 * pixels + 2 * events.length);
    for (const time of clip.step ? clip.motion.times : this.#timesIn(clip, events)) {
      if (--looks < 0 && !clip.step) return;
      if (quantity.withGhosts) frame.read(clip, time);
      else clip.evaluate(time, frame, ...(quantity.isOfDisk ? [disk, disk + 1] : []));
      this.#add(time, quantity.of(frame, disk, source));
      yield;
    }
  }

  /** `from`, the starts of the segments that matter, and `to`. */
  #eventsIn(clip, from, to) {
    const all = clip.startsOf(this.quantity.isOfDisk ? this.disk : undefined);
    return [from, ...all.subarray(lastAtMost(all, from) + 1, lastAtMost(all, to) + 1), to];
  }

  *#timesIn(clip, events) {
    const [from, to] = [events[0], events.at(-1)];
    const within = (time) => clamp(time, from, to);
    const first = Math.floor((from - this.start) / this.pixelTime);
    const pixels = Math.floor((to - this.start) / this.pixelTime) - first + 1;
    const inPixel = (place, share) => within(this.start + (first + place + share) * this.pixelTime);
    for (const place of scattered(pixels)) yield inPixel(place, Math.random());
    for (const place of scattered(pixels)) yield* [inPixel(place, 1e-6), inPixel(place, 1 - 1e-6)];

    const spans = events.length - 1;
    for (const i of scattered(spans)) yield* [events[i], within(justBefore(events[i + 1]))];
    const isCurved = clip.motion.counts.some((count) => count > 2);
    for (const part of scattered(isCurved ? LOOKS_PER_CURVE : 0)) {
      const share = () => (part + Math.random()) / LOOKS_PER_CURVE;
      for (const i of scattered(spans)) yield events[i] + share() * (events[i + 1] - events[i]);
    }
  }
}
