// Builds elements. Text only ever enters the page as text nodes and attributes, never as markup.

/** `h("div.card", { title: "…", onclick }, child, "text")`. Classes get the prefix "lb-". */
export function h(spec, attributes = {}, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.map((name) => `lb-${name}`));
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.filter((child) => child || child === 0));
  return element;
}

/** The attributes that give a control its accessible name and its tooltip. */
export const named = (name, hint) => ({
  "aria-label": name,
  title: hint ? `${name} (${hint})` : name,
});

const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

// On a grid of 20. A second path is filled.
const ICONS = {
  play: ["", "M7 4.5v11l9-5.5z"],
  pause: ["", "M6 5h2v10H6zM12 5h2v10h-2z"],
  start: ["M5 5v10", "M15 5.5v9L8.5 10z"],
  end: ["M15 5v10", "M5 5.5v9l6.5-4.5z"],
  previous: ["M15 5l-5 5 5 5", ring(5.5, 10, 1.3)],
  next: ["M5 5l5 5-5 5", ring(14.5, 10, 1.3)],
  reverse: ["M16 10H4M8.5 5.5L4 10l4.5 4.5"],
  zoomIn: [`${ring(9, 9, 5.5)}M13 13l4 4M6.7 9h4.6M9 6.7v4.6`],
  zoomOut: [`${ring(9, 9, 5.5)}M13 13l4 4M6.7 9h4.6`],
  all: ["M3 5v10M17 5v10M6 10h8M8 7.5L5.7 10 8 12.5M12 7.5l2.3 2.5-2.3 2.5"],
  select: ["M5 3.5l10.5 6.2-4.7 1.2-2.3 4.6z"],
  add: [`${ring(10, 10, 6.7)}M7 10h6M10 7v6`],
  move: ["M10 3v14M3 10h14M8 5l2-2 2 2M8 15l2 2 2-2M5 8l-2 2 2 2M15 8l2 2-2 2"],
  fling: [`${ring(6, 14, 3)}M8.3 11.7L16 4M11 4h5v5`],
  force: [`${ring(15, 10, 3)}M2 8.5h5M2 11.5h5M6 6l3.5 4L6 14`],
  wall: ["M3 14L15 3M7.5 14.5l-.2 3M11.5 11l-.2 3M15.5 7.3l-.2 3"],
  join: [`${ring(5, 15, 2.5)}${ring(15, 5, 2.5)}M7 13l6-6`],
  cut: [`${ring(5.5, 14.5, 2.3)}${ring(14.5, 14.5, 2.3)}M7 12.7L14 3M13 12.7L6 3`],
  remove: ["M4 6h12M8 6V3.5h4V6M5.5 6l.8 10.5h7.4l.8-10.5M8.7 9v4.5M11.3 9v4.5"],
  redo: ["M12.5 4L16 7.5 12.5 11M16 7.5H8.5a4.2 4.2 0 0 0 0 8.5H12"],
  size: [`${ring(10, 10, 7)}M10 10l4.6-4.6M11.8 5.4h2.8v2.8`, ring(10, 10, 0.6)],
  pin: ["M7 3h6M8 3v5l-2.5 3.5h9L12 8V3M10 11.5V17.5"],
  box: ["M3.5 4.5h13v11h-13z"],
  rectangle: ["", "M3.5 8.5l10-4.5 3 7-10 4.5z"],
  polygon: ["", "M4 6l7-2.5 5.5 5-5.5 2 1 6-7.5-2.5z"],
  hinge: [`${ring(10, 7, 3)}M8.2 9.5L5 16.5h10l-3.2-7`],
  motor: [`${ring(10, 10, 2.5)}M10 16.5a6.5 6.5 0 1 1 6.5-6.5M14.3 8.2l2.2 2.2 2-2.4`],
  arc: ["M3 6.5a7 7.5 0 0 0 14 0"],
  settings: [`M3 6h7M15 6h2M3 14h2M10 14h7${ring(12.5, 6, 2.2)}${ring(7.5, 14, 2.2)}`],
  download: ["M10 3v9.5M6 9l4 4 4-4M4 16.5h12"],
  chart: ["M3 3v14h14M5.5 13l3-5.5 3 3.5L16 5"],
  undo: ["M7.5 4L4 7.5 7.5 11M4 7.5h7.5a4.2 4.2 0 0 1 0 8.5H8"],
  fit: [`M3 7V3h4M13 3h4v4M17 13v4h-4M7 17H3v-4${ring(10, 10, 2.5)}`],
  layers: ["M10 3l7.5 4-7.5 4-7.5-4zM2.5 10.3l7.5 4 7.5-4M2.5 13.5l7.5 4 7.5-4"],
  statistics: ["M4.5 16.5V11M10 16.5v-13M15.5 16.5V7.5"],
  fullscreen: ["M12 3.5h4.5V8M8 16.5H3.5V12M16.5 3.5l-5 5M3.5 16.5l5-5"],
  help: [`${ring(10, 10, 7.3)}M7.9 8.1a2.1 2.1 0 1 1 3.2 1.8c-.7.4-1.1.8-1.1 1.4M10 13.9v.1`],
  close: ["M5.5 5.5l9 9M14.5 5.5l-9 9"],
};

export function icon(name) {
  const make = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const svg = make("svg");
  svg.setAttribute("viewBox", "0 0 20 20");
  svg.setAttribute("aria-hidden", "true");
  ICONS[name].forEach((outline, filled) => {
    const path = svg.appendChild(make("path"));
    path.setAttribute("d", outline);
    path.setAttribute("fill", filled ? "currentColor" : "none");
  });
  return svg;
}

export function button(iconName, name, hint, onclick) {
  return h("button.button", { type: "button", ...named(name, hint), onclick }, icon(iconName));
}

/** Calls `commit(text)` when a change is confirmed or the field is left. Escape takes it back. */
export function textField(name, hint, commit, begin = () => {}) {
  let before = "";
  const field = h("input.field", {
    type: "text",
    spellcheck: "false",
    autocomplete: "off",
    ...named(name, hint),
    onfocus: () => (begin(), (before = field.value)),
    onblur: () => field.value !== before && commit(field.value),
    onkeydown: (event) => {
      if (event.key === "Escape") field.value = before;
      else if (event.key !== "Enter") return;
      event.stopPropagation();
      field.closest(".lb-player").focus({ preventScroll: true });
    },
  });
  return field;
}

// These leave the page alone when nothing changes, since they are called for every frame.

export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function setAttribute(element, name, value) {
  if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
}

export function setShown(element, shown) {
  if (element.hidden !== !shown) element.hidden = !shown;
}

/** A canvas that has a pixel for each of the screen's, and is drawn on in CSS pixels. */
export class Surface {
  width = 0;
  height = 0;

  constructor(canvas, onResize) {
    this.canvas = canvas;
    this.context = canvas.getContext("2d", { alpha: false });
    this.observer = new ResizeObserver(([{ contentRect }]) => {
      if (!contentRect.width) return;
      this.width = contentRect.width;
      this.height = contentRect.height;
      onResize();
    });
    try {
      // This also reports a move to a screen of another density.
      this.observer.observe(canvas, { box: "device-pixel-content-box" });
    } catch {
      this.observer.observe(canvas);
    }
  }

  begin(color) {
    const { canvas, context } = this;
    const [width, height] = [this.width, this.height].map((v) => Math.round(v * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    context.setTransform(width / this.width, 0, 0, height / this.height, 0, 0);
    context.globalAlpha = 1;
    context.fillStyle = color;
    context.fillRect(0, 0, this.width, this.height);
    return context;
  }

  /** Where a pointer event is on the canvas. */
  locate(event) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  }

  close() {
    this.observer.disconnect();
  }
}

/** Wheel movement in pixels, whatever unit the browser used. */
export const wheelPixels = (event, delta) => delta * [1, 16, 400][event.deltaMode];
