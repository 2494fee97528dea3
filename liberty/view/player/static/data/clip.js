// A clip holds the motion for start <= time < stop, as polynomial segments or sampled frames.
// clips.py cuts them.

import { lastAtMost, rowOf } from "../common/numbers.js";
import { byteSize } from "./wire.js";

export const MODE_NAMES = [
  "absent",
  "free",
  "in contact",
  "asleep",
  "in contact",
  "fixed",
  "on a series",
];
export const ABSENT = 0;
const TICKED = 2;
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
    // A segment's third column is the angle of a disk, or the z of a sphere.
    if (scene.dimensions === 3) Object.assign(this, { z: this.angle, vz: this.spin });
    this.ghosts = scene.ghosts && new Frame(scene.ghosts);
  }

  /** Takes the state of all disks and their ghosts from a clip. */
  read(clip, time) {
    clip.evaluate(time, this);
    if (clip.ghosts) clip.ghosts.evaluate(time, this.ghosts);
    else this.ghosts?.mode.fill(ABSENT);
    return this;
  }

  position(disk) {
    return this.z ? [this.x[disk], this.y[disk], this.z[disk]] : [this.x[disk], this.y[disk]];
  }

  velocity(disk) {
    return this.z ? [this.vx[disk], this.vy[disk], this.vz[disk]] : [this.vx[disk], this.vy[disk]];
  }
}

class Clip {
  constructor(data, scene) {
    Object.assign(this, data);
    this.bytes = byteSize(data);
    this.scene = scene;
    this.ghosts &&= makeClip(this.ghosts, scene.ghosts);
  }

  covers(time) {
    return this.start <= time && time < this.stop;
  }

  /** Whether it is fine enough: `need` has the longest steps between frames and between loads. */
  suits(need, time) {
    if (this.step > need.step * STEP_SLACK && this.shownTime(time) !== time) return false;
    const needsSamples = need.contacts || (need.energy && !this.step && !this.hasPlainEnergy);
    if (!needsSamples && !this.scene.loaded) return true;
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
    const { count, dimensions } = this.scene;
    if (!this.loads.pulls || sample < 0) return [0, 0, 0];
    return rowOf(this.loads.pulls, sample * count + disk, dimensions);
  }

  /** By id, how far each moving obstacle has travelled by `time`, but for its shaking. */
  travels(time) {
    const { ids, starts, middles, terms } = this.legs;
    const [leg, axes] = [Math.max(lastAtMost(starts, time), 0), this.scene.dimensions];
    const age = time - middles[leg];
    const travel = (id, place) => {
      const [offset, velocity, c2] = [0, 1, 2].map((power) =>
        rowOf(terms, 3 * (leg * ids.length + place) + power, axes),
      );
      return [id, offset.map((part, axis) => part + age * (velocity[axis] + age * c2[axis]))];
    };
    return new Map(Array.from(ids, travel));
  }
}

/** Exact motion. Segments' starts count from the clip's, so late times keep their precision. */
class SegmentClip extends Clip {
  /** Whether the energy follows from a frame. A ticked disk's velocity is that of a later time. */
  hasPlainEnergy = this.scene.hasPlainEnergy && !this.motion.modes.includes(TICKED);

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

  evaluate(time, frame, first = 0, last = frame.mode.length) {
    const { starts, coefficients, modes, firsts, width } = this.motion;
    const { x, y, angle, vx, vy, spin, mode } = frame;
    const local = time - this.start;
    for (let disk = first; disk < last; disk++) {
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

  /** A disk's segment at `time`: its start, and the coefficients of x, y and perhaps a third. */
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
    return [0, 1, 2].map((axis) => axes[axis]?.reduceRight(bend, 0) ?? 0);
  }

  /** Calls `visit(x, y, z, joined)` along a disk's path, at every corner and along every curve. */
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
          y = 0,
          z = 0;
        for (let at = firsts[row + 1] - width; at >= firsts[row]; at -= width) {
          x = x * age + coefficients[at];
          y = y * age + coefficients[at + 1];
          if (width === 3) z = z * age + coefficients[at + 2];
        }
        visit(x, y, z, piece > 0);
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

  evaluate(time, frame, first = 0, last = frame.mode.length) {
    const { times, positions, others, modes } = this.motion;
    const index = this.index(time);
    const count = frame.mode.length;
    const { x, y, z, angle, vx, vy, spin, vz } = frame;
    const fill = (table, columns) =>
      columns.forEach((column, place) => {
        let at = (index * count + first) * columns.length + place;
        for (let disk = first; disk < last; disk++, at += columns.length) column[disk] = table[at];
      });
    fill(positions, z ? [x, y, z] : [x, y]);
    fill(others, z ? [vx, vy, vz] : [angle, vx, vy, spin]);
    fill(modes, [frame.mode]);
    frame.time = times[index];
    frame.clip = this;
  }

  polynomial() {
    return null;
  }

  freeAcceleration() {
    return null;
  }
}

export function makeClip(data, scene) {
  return data.step === 0 ? new SegmentClip(data, scene) : new FrameClip(data, scene);
}
