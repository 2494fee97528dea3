// Reads the messages that wire.py writes: JSON, with arrays and infinities standing apart.

const ARRAY_TYPES = {
  float64: Float64Array,
  float32: Float32Array,
  int32: Int32Array,
  uint8: Uint8Array,
};

/** Puts the binary `buffers` back into `value` as typed arrays. */
export function unpack(value, buffers) {
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map((item) => unpack(item, buffers));
  if ("$number" in value) return Number(value.$number);
  if ("$array" in value) {
    // A copy is aligned, and doesn't keep the rest of the message alive.
    const { buffer, byteOffset, byteLength } = buffers[value.$array];
    return new ARRAY_TYPES[value.type](buffer.slice(byteOffset, byteOffset + byteLength));
  }
  return Object.fromEntries(Object.entries(value).map(([k, v]) => [k, unpack(v, buffers)]));
}

/** The bytes of all the typed arrays within `value`. */
export function byteSize(value) {
  if (ArrayBuffer.isView(value)) return value.byteLength;
  if (value === null || typeof value !== "object") return 0;
  return Object.values(value).reduce((sum, item) => sum + byteSize(item), 0);
}

/** Numbers of `width` bytes that are stored by their first bytes, then their second, and so on. */
function interleaved(planes, count, width) {
  const bytes = new Uint8Array(count * width);
  for (let plane = 0, from = 0; plane < width; plane++)
    for (let to = plane; to < bytes.length; to += width) bytes[to] = planes[from++];
  return bytes;
}

/** Five digits of base 85 for four bytes. They count from "(", with "~" in place of "<". */
function fromLetters(text) {
  const letters = new TextEncoder().encode(text.replaceAll("~", "<"));
  const words = new Uint32Array((letters.length - 1) / 5);
  for (let word = 0; word < words.length; word++)
    for (let at = 5 * word + 5; at > 5 * word; at--)
      words[word] = 85 * words[word] + letters[at] - 40;
  return new Uint8Array(words.buffer, 0, words.byteLength - (letters[0] - 40));
}

/** Opens a part of a page's data: a deflated header length, header and buffers. */
export async function unseal(text) {
  const sealed = fromLetters(text.trim());
  const stream = new Blob([sealed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const data = await new Response(stream).arrayBuffer();
  const length = new DataView(data).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(data, 4, length)));
  let offset = 4 + length;
  const buffers = header.shapes.map(([count, width]) => {
    const size = count * width;
    return interleaved(new Uint8Array(data, (offset += size) - size, size), count, width);
  });
  return unpack(header.message, buffers);
}
