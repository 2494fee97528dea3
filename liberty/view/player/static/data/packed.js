// Turns what packing.py has made of a page's clip back into that clip.

import { runningSums } from "../common/numbers.js";

// So many of a segment's terms are guessed from the segment before it.
const GUESSED = 3;

function unpackedTerms({ offsets, starts, counts, width, changes, rests, coefficients: higher }) {
  const firsts = runningSums(counts, width);
  const terms = new Float64Array(firsts.at(-1));
  const [termBits, restBits] = [terms, rests].map(({ buffer }) => new Int32Array(buffer));
  // The terms are stored by column and power. `next[power]` is where those of the column are read.
  const sizes = new Array(counts.reduce((a, b) => Math.max(a, b), GUESSED)).fill(0);
  for (const count of counts) for (let power = 0; power < count; power++) sizes[power]++;
  const read = [0, 0];
  for (let column = 0; column < width; column++) {
    const next = sizes.map((size, power) => (read[Number(power >= GUESSED)] += size) - size);
    for (let disk = 0; disk + 1 < offsets.length; disk++) {
      const guess = [0, 0, 0];
      for (let row = offsets[disk]; row < offsets[disk + 1]; row++) {
        const first = firsts[row] + column;
        for (let power = 0, at = first; power < counts[row]; power++, at += width) {
          const from = next[power]++;
          terms[at] = power < GUESSED ? guess[power] + changes[from] : higher[from];
          if (power >= GUESSED) continue;
          termBits[2 * at] ^= restBits[2 * from];
          termBits[2 * at + 1] ^= restBits[2 * from + 1];
        }
        const duration = starts[row + 1] - starts[row];
        guess[0] = guess[1] = 0;
        for (let power = counts[row] - 1; power >= 0; power--) {
          guess[1] = guess[1] * duration + guess[0];
          guess[0] = guess[0] * duration + terms[first + power * width];
        }
        guess[2] = counts[row] > 2 ? terms[first + 2 * width] : 0;
        for (let power = 0; power < GUESSED; power++)
          guess[power] = Number.isFinite(guess[power]) ? guess[power] + 0 : 0;
      }
    }
  }
  return terms;
}

export function unpacked(clip) {
  if (!clip?.instants) return clip;
  const { instants, ...data } = clip;
  const timesOf = (steps) => {
    let place = 0;
    return Float64Array.from(steps, (step) => instants[(place += step)]);
  };
  for (const table of [data.motion, data.bonds])
    if (table?.starts) table.starts = timesOf(table.starts);
  if (data.impacts) data.impacts.time = timesOf(data.impacts.time);
  const { changes, rests, ...motion } = data.motion;
  motion.coefficients = unpackedTerms(data.motion);
  return { ...data, motion, ghosts: unpacked(data.ghosts) };
}
