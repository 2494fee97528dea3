// Turns the segments that rounding.py has packed for a page back into those of a clip.

function expanded(motion, length) {
  const { offsets, starts, width, origins, scales, counts, terms } = motion;
  const firsts = new Int32Array(starts.length + 1);
  for (let row = 0; row < starts.length; row++) {
    let most = 1;
    for (let axis = 0; axis < width; axis++) most = Math.max(most, counts[row * width + axis]);
    firsts[row + 1] = firsts[row] + width * most;
  }
  const coefficients = new Float64Array(firsts.at(-1));
  for (let disk = 0, origin = 0, at = 0; disk + 1 < offsets.length; disk++) {
    for (let row = offsets[disk]; row < offsets[disk + 1]; row++) {
      const end = row + 1 < offsets[disk + 1] ? starts[row + 1] : length;
      const duration = end > starts[row] ? end - starts[row] : length;
      for (let axis = 0; axis < width; axis++) {
        const count = counts[row * width + axis];
        for (let power = 0, scale = scales[axis]; power < count; power++, scale /= duration)
          coefficients[firsts[row] + power * width + axis] = terms[at++] * scale;
        coefficients[firsts[row] + axis] += origins[origin + axis];
      }
    }
    if (offsets[disk] < offsets[disk + 1]) origin += width;
  }
  const { until, modes } = motion;
  return { offsets, starts, until, modes, width, firsts, coefficients };
}

export function unrounded(data) {
  if (!data?.motion.terms) return data;
  const motion = expanded(data.motion, data.stop - data.start);
  return { ...data, motion, ghosts: unrounded(data.ghosts), isRounded: true };
}
