// The cards that lie over the scene: view options, statistics and the selected disk.

import { ABSENT, MODE_NAMES } from "../data/clip.js";
import { button, h, named, setAttribute, setShown, setText } from "../common/dom.js";
import {
  formatBytes,
  formatCount,
  formatNumber,
  formatTime,
  parseTime,
  rowOf,
} from "../common/numbers.js";
import { appliedForces } from "../drawing/overlays.js";
import { SlabControls } from "./slab.js";

// Seconds of playback that a trail covers when it is switched on.
const TRAIL_TIME = 1.5;

export class Card {
  constructor(player, title, onClose = () => this.show(false)) {
    this.player = player;
    this.title = h("span.title", {}, title);
    this.body = h("div.body");
    const head = h(
      "div.head",
      {},
      this.title,
      button("close", `Close ${title.toLowerCase()}`, "", onClose),
    );
    this.element = h("section.card", { hidden: true, "aria-label": title }, head, this.body);
  }

  get open() {
    return !this.element.hidden;
  }

  /** A button that opens and closes the card. */
  opener(iconName, name, key) {
    this.toggle = button(iconName, name, key, () => this.show(!this.open));
    setAttribute(this.toggle, "aria-expanded", false);
    return this.toggle;
  }

  show(open) {
    // A focus that is hidden falls to the notebook, which would take the next key as its own.
    if (!open && this.element.matches(":focus-within"))
      this.player.root.focus({ preventScroll: true });
    setShown(this.element, open);
    if (this.toggle) setAttribute(this.toggle, "aria-expanded", open);
    this.player.refresh();
  }

  /** Adds a line, and returns the element for its value. */
  row(name, value = h("span.value")) {
    this.body.append(
      h(value.matches("input, select") ? "label.row" : "div.row", {}, h("span", {}, name), value),
    );
    return value;
  }
}

const LAYERS = {
  trails: ["Trails", "The path that each disk has just taken"],
  velocities: ["Velocities", "An arrow for each disk's velocity"],
  forces: ["Forces", "An arrow for gravity, the applied force and fields, per unit mass"],
  spin: ["Spin", "A spoke that turns with each disk"],
  impacts: ["Impact points", "A ring at each recent impact"],
  contacts: ["Force chains", "The forces between disks in lasting contact"],
  sleep: ["Sleep", "Dim and mark the disks that are asleep"],
  bonds: ["Bonds", "Bonds, coloured by their stress"],
  solids: ["Solids", "Give each pixel of a solid the colour of its nearest disk"],
  images: ["Periodic images", "Repeat the periodic region around itself"],
};

export class ViewCard extends Card {
  constructor(player) {
    super(player, "View");
    const choice = (name, option, choices) => {
      const options = Object.entries(choices).map(([value, text]) => h("option", { value }, text));
      const onchange = ({ target }) => player.setLook({ [option]: target.value });
      return this.row(name, h("select.field", { ...named(name), onchange }, ...options));
    };
    this.color = choice("Colour", "color", {
      speed: "by speed",
      mass: "by mass",
      own: "each its own",
    });
    this.theme = choice("Theme", "theme", { auto: "automatic", light: "light", dark: "dark" });
    this.slab = new SlabControls(this);
    this.boxes = Object.entries(LAYERS).map(([layer, [name, title]]) => {
      const box = h("input", {
        type: "checkbox",
        "aria-label": name,
        title,
        onchange: () => this.flip(layer),
      });
      return [layer, box, h("label.check", { title }, box, name)];
    });
    this.body.append(h("div.checks", {}, ...this.boxes.map(([, , label]) => label)));
  }

  flip(layer) {
    const { look, rate, setup } = this.player;
    const on = layer === "trails" ? setup.look.trails || TRAIL_TIME * Math.abs(rate) : true;
    this.player.setLook({ [layer]: look[layer] ? false : on });
  }

  update() {
    const { look, source } = this.player;
    const { bonded, periodic, dimensions } = source.scene;
    const planar = dimensions === 2;
    const offered = {
      bonds: bonded,
      spin: planar,
      solids: planar && bonded,
      images: planar && periodic.some(Boolean),
      contacts: source.hasContacts,
    };
    this.color.value = look.color;
    this.theme.value = look.theme;
    if (!planar) this.slab.update();
    for (const [layer, box, label] of this.boxes) {
      box.checked = Boolean(look[layer]);
      setShown(label, offered[layer] ?? true);
    }
  }
}

export class StatisticsCard extends Card {
  constructor(player) {
    super(player, "Statistics");
    const names = ["Time", "Disks", "Energy", "Energy drift", "Impacts", "Segments"];
    names.push(...(player.source.live ? ["Computed to", "Held in Python"] : []));
    names.push("Held in the browser", "Simulated s per s", "Frames per second");
    this.values = Object.fromEntries(names.map((name) => [name, this.row(name)]));
    this.values["Energy drift"].parentElement.title =
      "The change in energy since the last edit, or since time 0";
    this.fields = player.source.live
      ? {
          memory: this.#setting("Memory", "memory", "the time kept behind the playhead"),
          lookahead: this.#setting(
            "Lookahead",
            "lookahead",
            "the time computed ahead of the playhead",
          ),
        }
      : {};
  }

  #setting(name, setting, hint) {
    const onchange = ({ target }) => {
      const value = parseTime(target.value);
      if (Number.isNaN(value))
        this.player.notify(`“${target.value}” is not a time. Try 60, 2 h or inf.`);
      else this.player.source.command({ kind: "setting", name: setting, value: String(value) });
    };
    const onblur = () => this.player.refresh();
    return this.row(
      name,
      h("input.field", { type: "text", ...named(name, hint), onchange, onblur }),
    );
  }

  update() {
    const { frame, source, timeline, frameRate } = this.player;
    const { status } = source;
    const { value, base } = frame.clip?.energyAt(frame.time) ?? { value: NaN, base: NaN };
    const drift = (value - base) / Math.abs(base);
    const percent =
      Math.abs(drift) >= 1e-3 ? `${formatNumber(100 * drift, 3)}%` : formatNumber(drift, 2);
    const texts = {
      Time: formatNumber(frame.time, 12),
      Disks: formatCount(frame.mode.reduce((sum, mode) => sum + (mode !== ABSENT), 0)),
      Energy: formatNumber(value, 7),
      "Energy drift": base === 0 ? `${formatNumber(value, 2)} from 0` : percent,
      Impacts: formatCount(status.impacts),
      Segments: formatCount(status.segments),
      "Computed to": Number.isFinite(status.frontier)
        ? formatTime(status.frontier, timeline.pixelTime)
        : "∞",
      "Held in Python": formatBytes(status.bytes),
      "Held in the browser": formatBytes(source.library.bytes),
      "Simulated s per s": formatNumber(status.speed, 3),
      "Frames per second": frameRate ? formatCount(frameRate) : "–",
    };
    for (const [name, element] of Object.entries(this.values)) setText(element, texts[name]);
    for (const [name, field] of Object.entries(this.fields)) {
      if (!field.matches(":focus")) field.value = status[name] < Infinity ? status[name] : "inf";
    }
  }
}

const POWERS = ["", " τ", " τ²", " τ³", " τ⁴", " τ⁵"];

/** A series is cut after as many terms as there are `POWERS`. */
function formatPolynomial(coefficients) {
  const rest = coefficients.slice(POWERS.length).some(Boolean) ? ["+\u00a0…"] : [];
  const terms = coefficients
    .slice(0, POWERS.length)
    .flatMap((value, power) =>
      value
        ? [
            `${value < 0 ? "− " : "+ "}${formatNumber(Math.abs(value), 5)}${POWERS[power]}`.replaceAll(
              " ",
              "\u00a0",
            ),
          ]
        : [],
    );
  return (
    [...terms, ...rest]
      .join(" ")
      .replace(/^\+\u00a0/, "")
      .replace(/^−\u00a0/, "−") || "0"
  );
}

export class DiskCard extends Card {
  constructor(player) {
    super(player, "Selected disk", () => player.select(-1));
    const names = [
      "State",
      "Position",
      "Velocity",
      "Angle, spin",
      "Radius, mass",
      "Force",
      "Colour",
    ];
    this.values = Object.fromEntries(names.map((name) => [name, this.row(name)]));
    this.formula = h("div.formula");
    this.body.append(this.formula);
  }

  update() {
    const { frame, selected: disk } = this.player;
    const { scene, clip, time } = frame;
    const name = scene.names[disk];
    const pair = (...values) => values.map((value) => formatNumber(value, 5)).join(", ");
    const present = Boolean(frame.mode[disk]);
    const force = rowOf(appliedForces(scene, time), disk, scene.dimensions);
    const texts = {
      State: MODE_NAMES[frame.mode[disk] ?? ABSENT],
      Position: present && pair(...frame.position(disk)),
      Velocity: present && pair(...frame.velocity(disk)),
      "Angle, spin": present && !frame.z && pair(frame.angle[disk], frame.spin[disk]),
      "Radius, mass": disk < scene.count && pair(scene.radius[disk], scene.mass[disk]),
      Force: present && force.some(Boolean) && pair(...force),
      Colour: scene.colors[scene.color[disk]],
    };
    setText(this.title, name === undefined ? `Disk ${disk}` : `${name} (disk ${disk})`);
    for (const [row, element] of Object.entries(this.values)) {
      setText(element, texts[row] || "");
      setShown(element.parentElement, texts[row]);
    }
    const segment = present && clip.polynomial(disk, time);
    setShown(this.formula, present);
    if (!segment) return setText(this.formula, "A sampled frame has no polynomial.");
    const letters = frame.z ? "xyz" : "xyθ";
    const lines = segment.axes.map((axis, i) => `${letters[i]} = ${formatPolynomial(axis)}`);
    const origin = `${segment.start < 0 ? "+" : "−"} ${formatNumber(Math.abs(segment.start), 12)}`;
    setText(this.formula, [...lines, `τ = t ${origin}`].join("\n"));
  }
}
