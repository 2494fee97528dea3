// A clip's bonds, and what they carry. bond_tables.py makes the tables, and the laws are those of
// core/model/springs.py.

import { ABSENT, isOnSeries } from "./frame.js";
import { HINGE, holdOf } from "./holds.js";
import { lastAtMost, nearestImage, rowOf, runningSums } from "../common/numbers.js";

// The values of BondKind.
const INVERSE = 1;
export const ROD = 2;
export const ROPE = 3;
// The inverse law is cut off at this share of the length.
const CLOSEST = 1e-4;

export class Bonds {
  constructor(tables, scene) {
    Object.assign(this, tables);
    this.given = scene.bonds;
    if (this.counts) this.firsts = runningSums(this.counts);
  }

  /** A bond's length, and then the periods between its ends, and then perhaps its anchor. */
  tie({ time, scene }, bond) {
    const { rows } = this.ties.findLast(({ since }) => since <= time);
    return rowOf(rows, bond, rows.length / scene.bonds.kind.length);
  }

  /** The force and the energy of a spring on a series, which follow from its ends. */
  #spring(frame, bond) {
    const { places, velocities, row, scene } = frame;
    const { crossings } = frame.clip.motion;
    const [a, b, tie] = [this.given.a[bond], this.given.b[bond], this.tie(frame, bond)];
    const hold = holdOf(frame, bond);
    let [square, rate, rateX] = [0, 0, 0];
    for (let axis = 0, axes = places.length; axis < axes; axis++) {
      const crossed = crossings
        ? (b < 0 ? 0 : crossings[row[b] * axes + axis]) - crossings[row[a] * axes + axis]
        : 0;
      const shift = (tie[1 + axis] + crossed) * (scene.periodic[axis] ?? 0);
      const apart =
        (hold ? hold.b.point[axis] - hold.a.point[axis] : places[axis][b] - places[axis][a]) +
        shift;
      const parting = hold
        ? hold.b.velocity[axis] - hold.a.velocity[axis]
        : velocities[axis][b] - velocities[axis][a];
      square += apart * apart;
      rate += apart * parting;
      if (!axis) rateX = parting;
    }
    const [distance, length, stiffness] = [Math.sqrt(square), tie[0], this.given.stiffness[bond]];
    const stretch = distance - length;
    const damping = this.given.damping[bond] * (distance ? rate / distance : rateX);
    if (this.given.kind[bond] !== INVERSE)
      return [stiffness * stretch + damping, 0.5 * stiffness * stretch * stretch];
    const ratio = Math.max(1 + stretch / length, CLOSEST);
    const energy = stiffness * length * length * (Math.log(ratio) - (ratio - 1) / ratio);
    return [(stiffness * stretch) / (ratio * ratio) + damping, energy];
  }

  #isOnSeries({ mode }, bond) {
    return isOnSeries(mode[this.given.a[bond]]) || isOnSeries(mode[this.given.b[bond]]);
  }

  #row({ time }, bond) {
    return lastAtMost(this.starts, time, this.offsets[bond], this.offsets[bond + 1]);
  }

  #force(frame, bond) {
    const [row, kind] = [this.#row(frame, bond), this.given.kind[bond]];
    if (Number.isNaN(this.forces[row]) || !this.#isOnSeries(frame, bond)) return this.forces[row];
    if (kind < ROD) return this.#spring(frame, bond)[0];
    const age = frame.time - this.starts[row];
    let change = 0;
    for (let at = this.firsts[row + 1] - 1; at >= this.firsts[row]; at--)
      change = (change + this.terms[at]) * age;
    return Math.max(this.forces[row] + change, kind === ROPE ? 0 : -Infinity);
  }

  forcesIn(frame) {
    const count = this.given.kind.length;
    if (this.sampled) return rowOf(this.sampled, frame.clip.index(frame.time), count);
    const forces = new Float64Array(count).fill(NaN);
    for (let bond = 0; this.forces && bond < count; bond++) {
      const load = this.#force(frame, bond);
      // The load of a joint is the square of its force.
      forces[bond] = this.given.kind[bond] >= HINGE ? Math.sqrt(Math.abs(load)) : load;
    }
    return forces;
  }

  /** The energy in all springs, for a frame of segments. */
  energyIn(frame) {
    if (!this.stored) return 0;
    let energy = this.stored.energies[lastAtMost(this.stored.starts, frame.time)];
    this.given.kind.forEach((kind, bond) => {
      if (kind >= ROD || !this.#isOnSeries(frame, bond)) return;
      if (!Number.isNaN(this.forces[this.#row(frame, bond)]))
        energy += this.#spring(frame, bond)[1];
    });
    return energy;
  }
}

/** The rows of a frame's "contacts" or "formed" bonds: those from `first` up to `last`. */
export function sampledRows({ sample }, name) {
  if (!sample) return { first: 0, last: 0 };
  const { offsets } = sample[name];
  return { ...sample[name], first: offsets[sample.index], last: offsets[sample.index + 1] };
}

/** Calls `visit(id, a, b, force, dx, dy, dz)` for each bond that holds in a frame.
 *
 * One that sticky disks formed has the id -1, and a force of NaN unless that has been sampled.
 */
export function forEachBond(frame, visit) {
  const { clip, scene, time, mode, x, y, z, bondForces } = frame;
  const each = (id, a, b, force) => {
    if (mode[a] === ABSENT || mode[b] === ABSENT) return;
    if (scene.joints?.[id]) return visit(id, a, b, force, ...holdOf(frame, id).offset, 0);
    const dx = nearestImage(x[b] - x[a], scene.periodic[0]);
    const dy = nearestImage(y[b] - y[a], scene.periodic[1]);
    visit(id, a, b, force, dx, dy, z ? nearestImage(z[b] - z[a], scene.periodic[2]) : 0);
  };
  for (let id = 0; id < bondForces.length; id++)
    if (!Number.isNaN(bondForces[id]))
      each(id, scene.bonds.a[id], scene.bonds.b[id], bondForces[id]);
  const [formed, sampled, forces] = [
    clip?.bonds.formed ?? [],
    sampledRows(frame, "formed"),
    new Map(),
  ];
  const pair = (a, b) => Math.min(a, b) * scene.count + Math.max(a, b);
  for (let row = sampled.first; row < sampled.last; row++)
    forces.set(pair(sampled.a[row], sampled.b[row]), sampled.force[row]);
  for (let row = 0; row < formed.length / 4; row++) {
    const [a, b, since, until] = rowOf(formed, row, 4);
    if (since <= time && time < until) each(-1, a, b, forces.get(pair(a, b)) ?? NaN);
  }
}
