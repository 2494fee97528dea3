// A clip holds the motion for start <= time < stop, as polynomial segments or sampled frames.
// clips.py cuts them.

import { lastAtMost } from "../common/numbers.js";
import { byteSize } from "./wire.js";

export const MODE_NAMES = [
  "absent",
  "free",
  "in contact",
  "asleep",
  "sliding or rolling",
  "fixed",
  "on a series",
];
export const ABSENT = 0;
export const ASLEEP = 3;
const SERIES = 6;

// Samples a little further apart than asked for are not worth loading again.
const STEP_SLACK = 1.6;
// Straight pieces in the trail of a curved segment that spans all the time asked for.
const CURVE_PIECES = 10;

/** The state of every disk at one time. */
export class Frame {
  constructor(scene) {
    this.scene = scene;
    this.time = NaN;
    this.clip = null;
    this.mode = new Uint8Array(scene.count);
    for (const name of ["x", "y", "angle", "vx", "vy", "spin"]) {
      this[name] = new Float64Array(scene.count);
    }
  }
}

class Clip {
  constructor(data, scene) {
    Object.assign(this, data);
    this.bytes = byteSize(data);
    this.scene = scene;
  }

  covers(time) {
    return this.start <= time && time < this.stop;
  }

  /** Whether it is fine enough: `need` has the longest steps between frames and between loads. */
  suits(need, time) {
    if (this.step > need.step * STEP_SLACK && this.shownTime(time) !== time) return false;
    if (!need.contacts && !this.scene.loaded) return true;
    if (need.contacts && !this.loads.contacts) return false;
    const { step, times } = this.loads;
    return step <= need.loadStep * STEP_SLACK || times[lastAtMost(times, time)] === time;
  }

  /** The rows of the "bonds" or "contacts" table that were sampled last before `time`. */
  loadRows(name, time) {
    const table = this.loads[name];
    const sample = lastAtMost(this.loads.times, time);
    if (!table || sample < 0) return { first: 0, last: 0 };
    return { ...table, first: table.offsets[sample], last: table.offsets[sample + 1] };
  }

  /** The acceleration that fields give a disk, as it was sampled last before `time`. */
  pull(disk, time) {
    const sample = lastAtMost(this.loads.times, time);
    const at = 2 * (sample * this.scene.count + disk);
    return this.loads.pulls && sample >= 0 ? this.loads.pulls.subarray(at, at + 2) : [0, 0];
  }

  /** The energy, and what it was at the last edit or at time 0. */
  energyAt(time) {
    const sample = Math.max(lastAtMost(this.energy.times, time), 0);
    return { value: this.energy.value[sample], base: this.energy.base[sample] };
  }
}

/** Exact motion. Segments' starts count from the clip's, so late times keep their precision. */
class SegmentClip extends Clip {
  shownTime(time) {
    return time;
  }

  /** The row of a disk's segment at `local` time, or -1 while it is absent. */
  row(disk, local) {
    const { offsets, starts, until } = this.motion;
    if (local >= until[disk]) return -1;
    const row = lastAtMost(starts, local, offsets[disk], offsets[disk + 1]);
    return row < offsets[disk] ? -1 : row;
  }

  evaluate(time, frame) {
    const { starts, coefficients, modes, firsts, width } = this.motion;
    const { x, y, angle, vx, vy, spin, mode } = frame;
    const local = time - this.start;
    for (let disk = 0; disk < mode.length; disk++) {
      const row = this.row(disk, local);
      if (row < 0) {
        mode[disk] = ABSENT;
        x[disk] = y[disk] = NaN;
        continue;
      }
      const age = local - starts[row];
      let px = 0,
        py = 0,
        turn = 0,
        dx = 0,
        dy = 0,
        dturn = 0;
      for (let at = firsts[row + 1] - width; at >= firsts[row]; at -= width) {
        dx = dx * age + px;
        dy = dy * age + py;
        px = px * age + coefficients[at];
        py = py * age + coefficients[at + 1];
        if (width === 3) {
          dturn = dturn * age + turn;
          turn = turn * age + coefficients[at + 2];
        }
      }
      x[disk] = px;
      y[disk] = py;
      angle[disk] = turn;
      vx[disk] = dx;
      vy[disk] = dy;
      spin[disk] = dturn;
      mode[disk] = modes[row];
    }
    frame.time = time;
    frame.clip = this;
  }

  /** A disk's segment at `time`: its start, and the coefficients of x, y and perhaps the angle. */
  polynomial(disk, time) {
    const { starts, coefficients, firsts, width } = this.motion;
    const row = this.row(disk, time - this.start);
    if (row < 0) return null;
    const own = [...coefficients.subarray(firsts[row], firsts[row + 1])];
    const axis = (_, j) => own.filter((_, at) => at % width === j);
    return { start: this.start + starts[row], axes: Array.from({ length: width }, axis) };
  }

  /** A disk's exact acceleration, if that is due to its fields and applied forces alone. */
  freeAcceleration(disk, time) {
    const row = this.row(disk, time - this.start);
    if (this.scene.bonded || this.motion.modes[row] !== SERIES) return null;
    const { start, axes } = this.polynomial(disk, time);
    const bend = (sum, term, k) => (k < 2 ? sum : sum * (time - start) + k * (k - 1) * term);
    return axes.slice(0, 2).map((terms) => terms.reduceRight(bend, 0));
  }

  /** Calls `visit(x, y)` along a disk's path, at every corner and along every curve. */
  trace(disk, from, to, visit) {
    const { offsets, starts, until, coefficients, firsts, width } = this.motion;
    const begin = from - this.start;
    const end = Math.min(to - this.start, until[disk]);
    const last = offsets[disk + 1];
    let row = Math.max(lastAtMost(starts, begin, offsets[disk], last), offsets[disk]);
    for (; row < last && starts[row] < end && begin < end; row++) {
      const a = Math.max(begin, starts[row]);
      const b = row + 1 < last ? Math.min(end, starts[row + 1]) : end;
      const degree = (firsts[row + 1] - firsts[row]) / width - 1;
      const share = (b - a) / (to - from);
      const pieces = degree > 1 ? Math.max(Math.ceil(CURVE_PIECES * share), degree >> 1) : 1;
      for (let piece = 0; piece <= pieces; piece++) {
        const age = a + ((b - a) * piece) / pieces - starts[row];
        let x = 0,
          y = 0;
        for (let at = firsts[row + 1] - width; at >= firsts[row]; at -= width) {
          x = x * age + coefficients[at];
          y = y * age + coefficients[at + 1];
        }
        visit(x, y, piece > 0);
      }
    }
  }
}

/** True states at sampled times. Between two of them it shows the earlier, and never a blend. */
class FrameClip extends Clip {
  index(time) {
    return Math.max(lastAtMost(this.motion.times, time), 0);
  }

  shownTime(time) {
    return this.motion.times[this.index(time)];
  }

  evaluate(time, frame) {
    const { times, positions, others, modes } = this.motion;
    const index = this.index(time);
    const count = frame.mode.length;
    for (let disk = 0, at = index * count; disk < count; disk++, at++) {
      frame.x[disk] = positions[2 * at];
      frame.y[disk] = positions[2 * at + 1];
      frame.angle[disk] = others[4 * at];
      frame.vx[disk] = others[4 * at + 1];
      frame.vy[disk] = others[4 * at + 2];
      frame.spin[disk] = others[4 * at + 3];
      frame.mode[disk] = modes[at];
    }
    frame.time = times[index];
    frame.clip = this;
  }

  polynomial() {
    return null;
  }

  freeAcceleration() {
    return null;
  }

  /** Joins frames only where the disk moved less than its width: the path between is unknown. */
  trace(disk, from, to, visit) {
    const { positions } = this.motion;
    const { count, radius } = this.scene;
    let lastX = NaN,
      lastY = NaN;
    for (let index = this.index(from), last = this.index(to); index <= last; index++) {
      const at = 2 * (index * count + disk);
      const x = positions[at],
        y = positions[at + 1];
      visit(x, y, Math.hypot(x - lastX, y - lastY) <= 2 * radius[disk]);
      lastX = x;
      lastY = y;
    }
  }
}

export function makeClip(data, scene) {
  return data.step === 0 ? new SegmentClip(data, scene) : new FrameClip(data, scene);
}
