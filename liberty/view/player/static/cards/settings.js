// The card that sets restitution, friction, gravity and drag, each as an edit at the playhead.

import { Card } from "./card.js";
import { Entries } from "./entries.js";
import { h, named, setShown, textField } from "../common/dom.js";
import { parseNumber, roundUp } from "../common/numbers.js";
import { settingAt } from "../data/forces.js";

const SLIDER_STEPS = 100;

const plainSetting = (name, hint, top) => ({
  hint,
  top,
  edit: (value) => ({ do: `set_${name}`, [name]: value }),
});

// `top` is the end of the slider. More can be typed.
const SETTINGS = {
  restitution: plainSetting("restitution", "1 for a perfect bounce", () => 1),
  friction: plainSetting("friction", "Coulomb's coefficient", () => 1),
  gravity: {
    hint: "its strength",
    top: ({ scales }) => roundUp(2 * scales.acceleration),
    edit(strength, old, { upright }) {
      const down = upright ? upright[2].map((part) => 0 - part) : [0, -1];
      const way = old.some(Boolean) ? old.map((part) => part / Math.hypot(...old)) : down;
      return { do: "set_gravity", gravity: way.map((part) => part * strength + 0) };
    },
  },
  drag: {
    hint: "the force for each unit of speed",
    top: ({ scales, rate }) => roundUp((2 * scales.mass) / Math.abs(rate)),
    edit: (linear) => ({ do: "set_drag", linear }),
  },
};

const gravityEntry = (player) => ({
  name: "Gravity vector",
  read: () => settingAt(player.frame.scene, "gravity", player.frame.time),
  set: (gravity) => player.tools.edit([{ do: "change_gravity", gravity }]),
});

export class SettingsCard extends Card {
  constructor(player) {
    super(player, "Scene");
    this.rows = Object.entries(SETTINGS).map(([setting, { hint }]) => {
      const name = setting[0].toUpperCase() + setting.slice(1);
      const field = textField(name, hint, (text) => this.#set(setting, text));
      const row = { setting, field, isHeld: false };
      row.slider = h("input", {
        type: "range",
        ...named(`${name} slider`, hint),
        oninput: () => ((row.isHeld = true), (field.value = row.slider.value)),
        onchange: () => ((row.isHeld = false), this.#set(setting, row.slider.value)),
      });
      this.row(name, h("span.setting", {}, row.slider, field));
      if (setting === "gravity") this.entries = new Entries(this, [gravityEntry(player)]);
      return row;
    });
    this.aside = h("div.aside", {}, "Other fields act too.");
    this.body.append(this.aside);
  }

  begin(setup) {
    for (const { setting, slider } of this.rows) {
      const max = SETTINGS[setting].top(setup);
      Object.assign(slider, { max, step: Number((max / SLIDER_STEPS).toPrecision(1)) });
    }
  }

  #set(setting, text) {
    const { tools, frame, setup } = this.player;
    const value = parseNumber(text);
    if (!(value >= 0)) return this.player.notify(`The ${setting} must be a number, at least 0.`);
    tools.edit([SETTINGS[setting].edit(value, settingAt(frame.scene, setting, frame.time), setup)]);
  }

  update() {
    const { source, frame, tools } = this.player;
    this.entries.update();
    setShown(this.aside, source.scene.hasOtherFields);
    for (const { setting, slider, field, isHeld } of this.rows) {
      slider.disabled = field.disabled = source.lost;
      if (isHeld || tools.busy || field.matches(":focus")) continue;
      const value = Math.hypot(...[settingAt(source.scene, setting, frame.time)].flat());
      slider.value = field.value = Number(value.toPrecision(4));
    }
  }
}
