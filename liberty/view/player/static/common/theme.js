// Colours: which theme the surroundings have, and ramps between colours.

export const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

export const lightness = ([r, g, b]) => (0.3 * r + 0.59 * g + 0.11 * b) / 255;

export function mix(from, to, share) {
  const [a, b] = [channels(from), channels(to)];
  const byte = (_, i) =>
    Math.round(a[i] + (b[i] - a[i]) * share)
      .toString(16)
      .padStart(2, "0");
  return `#${a.map(byte).join("")}`;
}

/** `count` colours spread evenly through `stops`. */
export function ramp(stops, count) {
  return Array.from({ length: count }, (_, i) => {
    const place = (i / (count - 1)) * (stops.length - 1);
    const stop = Math.min(Math.floor(place), stops.length - 2);
    return mix(stops[stop], stops[stop + 1], place - stop);
  });
}

const prefersDark = () => matchMedia("(prefers-color-scheme: dark)");

/** "light" or "dark", judged by what lies behind `element`, so that it suits any notebook. */
export function surroundingTheme(element) {
  const stated = document.body.dataset.jpThemeLight;
  if (stated) return stated === "true" ? "light" : "dark";
  if (document.body.classList.contains("vscode-dark")) return "dark";
  for (let parent = element.parentElement; parent; parent = parent.parentElement) {
    const color = getComputedStyle(parent).backgroundColor;
    const [r, g, b, alpha = 1] = color.startsWith("rgb") ? color.match(/[\d.]+/g).map(Number) : [];
    if (b !== undefined && alpha > 0.5) return lightness([r, g, b]) < 0.5 ? "dark" : "light";
  }
  return prefersDark().matches ? "dark" : "light";
}

/** Calls `changed` whenever the surrounding theme may have changed, until `signal` aborts. */
export function watchTheme(changed, signal) {
  const observer = new MutationObserver(changed);
  for (const node of [document.documentElement, document.body]) {
    observer.observe(node, { attributes: true });
  }
  prefersDark().addEventListener("change", changed, { signal });
  signal.addEventListener("abort", () => observer.disconnect());
}
