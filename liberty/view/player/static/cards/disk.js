// The card of the selected disk.

import { Card, checkbox } from "./card.js";
import { h, setShown, setText } from "../common/dom.js";
import { formatFinely, formatNumber, rowOf } from "../common/numbers.js";
import { ABSENT, MODE_NAMES } from "../data/clip.js";
import { appliedForces } from "../drawing/overlays.js";

const POWERS = ["", " τ", " τ²", " τ³", " τ⁴", " τ⁵"];
const ROWS = ["State", "Position", "Velocity", "Angle, spin", "Radius, mass", "Force", "Colour"];

export const labelOf = (scene, disk) =>
  disk in scene.names ? `${scene.names[disk]} (disk ${disk})` : `Disk ${disk}`;

/** The least change in a disk's position that must show in its digits. */
export function resolutionFor({ frame, stage, rate }, disk) {
  const pixel = 1 / stage.camera.scale;
  const step = (Math.hypot(...frame.velocity(disk)) * Math.abs(rate)) / 100;
  return Math.min(pixel, Math.max(step, 1e-9 * pixel) || pixel, frame.scene.radius[disk] || pixel);
}

/** A series is cut after as many terms as there are `POWERS`. */
function formatPolynomial(coefficients, resolution) {
  const terms = coefficients.slice(0, POWERS.length).map((value, power) => {
    const size = formatFinely(Math.abs(value), power ? Infinity : resolution);
    return value && `${value < 0 ? "−" : "+"} ${size}${POWERS[power]}`;
  });
  if (coefficients.slice(POWERS.length).some(Boolean)) terms.push("+ …");
  const unbroken = terms.filter(Boolean).map((term) => term.replaceAll(" ", "\u00a0"));
  return unbroken.join(" ").replace(/^(?:\+|(−))\u00a0/, "$1") || "0";
}

export class DiskCard extends Card {
  constructor(player) {
    super(player, "Selected disk", () => player.select(-1));
    this.values = Object.fromEntries([...ROWS, "Value"].map((name) => [name, this.row(name)]));
    this.formula = h("div.formula");
    this.follow = checkbox("Follow", "Keep this disk in the middle (O)", () => this.flipFollow());
    this.body.append(this.formula, h("div.checks", {}, this.follow.label));
  }

  flipFollow() {
    const { look, selected } = this.player;
    this.player.setLook({ follow: selected < 0 || look.follow === selected ? null : selected });
  }

  update() {
    const { frame, look, selected: disk } = this.player;
    const { scene, clip, time } = frame;
    const pair = (...values) => values.map((value) => formatNumber(value, 5)).join(", ");
    const present = Boolean(frame.mode[disk]);
    const force = rowOf(appliedForces(scene, time), disk, scene.dimensions);
    const resolution = resolutionFor(this.player, disk);
    const place = (value) => formatFinely(value, resolution);
    const texts = {
      State: MODE_NAMES[frame.mode[disk] ?? ABSENT],
      Position: present && frame.position(disk).map(place).join(", "),
      Velocity: present && pair(...frame.velocity(disk)),
      "Angle, spin": present && !frame.z && pair(frame.angle[disk], frame.spin[disk]),
      "Radius, mass": disk < scene.count && pair(scene.radius[disk], scene.mass[disk]),
      Force: present && force.some(Boolean) && pair(...force),
      Colour: scene.colors[scene.color[disk]],
      Value: look.values && formatNumber(look.values.numbers[disk] ?? NaN, 7),
    };
    setText(this.title, labelOf(scene, disk));
    for (const [row, element] of Object.entries(this.values)) {
      setText(element, texts[row] || "");
      setShown(element.parentElement, texts[row]);
    }
    this.follow.box.checked = look.follow === disk;
    const segment = present && clip.polynomial(disk, time);
    setShown(this.formula, present);
    if (!segment) return setText(this.formula, "A sampled frame has no polynomial.");
    const letters = frame.z ? "xyz" : "xyθ";
    const line = (terms, axis) => `${letters[axis]} = ${formatPolynomial(terms, resolution)}`;
    const origin = `${segment.start < 0 ? "+" : "−"} ${formatNumber(Math.abs(segment.start), 12)}`;
    setText(this.formula, [...segment.axes.map(line), `τ = t ${origin}`].join("\n"));
  }
}
