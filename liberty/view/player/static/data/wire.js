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

/** Opens a page's data: base64 of a deflated header length, header and buffers. */
export async function unseal(text) {
  const letters = atob(text.trim());
  const sealed = new Uint8Array(letters.length);
  for (let i = 0; i < letters.length; i++) sealed[i] = letters.charCodeAt(i);
  const stream = new Blob([sealed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const data = await new Response(stream).arrayBuffer();
  const length = new DataView(data).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(data, 4, length)));
  let offset = 4 + length;
  const buffers = header.sizes.map((size) => new DataView(data, (offset += size) - size, size));
  return unpack(header.message, buffers);
}
