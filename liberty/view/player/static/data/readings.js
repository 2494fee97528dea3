// Numbers that follow from a frame, for the charts and the cards.

import { ABSENT } from "./clip.js";
import { lastAtMost, nearestImage, rowOf } from "../common/numbers.js";

export const ENERGY_PARTS = ["total", "kinetic", "gravity", "springs", "fields"];

/** Gravity, restitution, friction or drag. */
export const settingAt = (scene, name, time) =>
  scene.settings[name].findLast(({ since }) => since <= time).value;

function plainEnergy({ scene, time, mode, x, y, z, vx, vy, vz, spin }) {
  const [gx, gy, gz] = settingAt(scene, "gravity", time);
  let [kinetic, gravity] = [0, 0];
  for (let i = 0; i < mode.length; i++) {
    if (mode[i] === ABSENT || scene.fixed[i]) continue;
    const third = z ? scene.mass[i] * vz[i] ** 2 : scene.inertia[i] * spin[i] ** 2;
    kinetic += 0.5 * (scene.mass[i] * (vx[i] ** 2 + vy[i] ** 2) + third);
    gravity -= scene.mass[i] * (gx * x[i] + gy * y[i] + (z ? gz * z[i] : 0));
  }
  return [kinetic + gravity, kinetic, gravity, 0, 0];
}

/** The `ENERGY_PARTS` from a clip's samples: estimates, unless one is of that very time. */
export function sampledEnergy(clip, time) {
  const { times, values } = clip.energy;
  const before = Math.max(lastAtMost(times, time), 0);
  const after = Math.min(before + 1, times.length - 1);
  const share = after > before ? (time - times[before]) / (times[after] - times[before]) : 0;
  const [from, to] = [before, after].map((row) => rowOf(values, row, ENERGY_PARTS.length));
  const between = Array.from(from, (value, part) => value + share * (to[part] - value));
  return { values: between, isExact: times[before] === time };
}

export function energyOf(frame) {
  const sampled = sampledEnergy(frame.clip, frame.time);
  if (sampled.isExact || !frame.clip.hasPlainEnergy) return sampled;
  return { values: plainEnergy(frame), isExact: !frame.clip.isRounded };
}

/** The energy at the last edit, or at time 0. */
export function baseEnergyOf({ clip, time }) {
  return clip.energy.base[Math.max(lastAtMost(clip.energy.times, time), 0)];
}

/** The root mean square of the distances between disks and the ghosts of their ids. */
export function distanceToGhosts(frame) {
  const { ghosts, scene, mode } = frame;
  const axes = ["x", "y", "z"].slice(0, scene.dimensions).map((x) => [frame[x], ghosts[x]]);
  let [sum, count] = [0, 0];
  for (let i = 0; i < Math.min(mode.length, ghosts.mode.length); i++) {
    if (mode[i] === ABSENT || ghosts.mode[i] === ABSENT) continue;
    if (scene.fixed[i] && ghosts.scene.fixed[i]) continue;
    for (let axis = 0; axis < axes.length; axis++)
      sum += nearestImage(axes[axis][0][i] - axes[axis][1][i], scene.periodic[axis]) ** 2;
    count++;
  }
  return Math.sqrt(sum / count);
}

/** How many disks are in only one of the two runs. */
export function countUnpaired({ mode, ghosts }) {
  let count = 0;
  for (let i = 0; i < Math.max(mode.length, ghosts.mode.length); i++)
    count += Boolean(mode[i]) !== Boolean(ghosts.mode[i]);
  return count;
}
