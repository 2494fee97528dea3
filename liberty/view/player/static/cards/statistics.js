// The card of statistics: of the playhead, of the run, and of the player.

import { Card } from "./card.js";
import { h, setShown, setText, textField } from "../common/dom.js";
import {
  formatBytes,
  formatCount,
  formatNumber,
  formatTime,
  parseTime,
} from "../common/numbers.js";
import { ABSENT } from "../data/frame.js";
import {
  angularMomentumOf,
  baseEnergyOf,
  energyOf,
  momentumOf,
  temperatureOf,
} from "../data/readings.js";

export class StatisticsCard extends Card {
  constructor(player) {
    super(player, "Statistics");
    const { live } = player.source;
    this.values = {};
    const section = (title, names) => {
      this.body.append(h("b.subtitle", {}, title));
      for (const name of names.filter(Boolean)) this.values[name] = this.row(name);
    };
    section("At the playhead", [
      "Time",
      "Disks",
      "Energy",
      "Energy drift",
      "Momentum",
      "Angular momentum",
      "Temperature",
    ]);
    section(live ? "In all that is computed" : "In the whole page", [
      live && "Computed to",
      "Impacts in all",
      "Segments in all",
    ]);
    section("Cost", [
      live && "Computing speed",
      live && "Held in Python",
      "Held in the browser",
      "Frames per second",
    ]);
    this.values["Energy drift"].parentElement.title =
      "The change in energy since the last edit, or since time 0";
    const settings = {
      memory: ["Memory", "the time kept behind the playhead"],
      lookahead: ["Lookahead", "the time computed ahead of the playhead"],
    };
    this.fields = Object.entries(live ? settings : {}).map(([setting, [name, hint]]) => [
      setting,
      this.row(
        name,
        textField(name, hint, (text) => this.#set(setting, text)),
      ),
    ]);
  }

  #set(name, text) {
    const value = parseTime(text);
    if (Number.isNaN(value)) this.player.notify(`“${text}” is not a time. Try 60, 2 h or inf.`);
    else this.player.source.command({ kind: "setting", name, value: String(value) });
  }

  #totals() {
    const { frame } = this.player;
    const [[energy], base] = [energyOf(frame), baseEnergyOf(frame)];
    const drift = (energy - base) / Math.abs(base);
    const share =
      Math.abs(drift) >= 1e-3 ? `${formatNumber(100 * drift, 3)}%` : formatNumber(drift, 2);
    const list = (values) => values.map((value) => formatNumber(value, 7)).join(", ");
    return {
      Energy: list([energy]),
      "Energy drift": base === 0 ? `${formatNumber(energy, 2)} from 0` : share,
      Momentum: list(momentumOf(frame)),
      "Angular momentum": list(angularMomentumOf(frame)),
      Temperature: list([temperatureOf(frame)].filter(Number.isFinite)),
    };
  }

  update() {
    const { frame, source, timeline, frameRate } = this.player;
    const { status } = source;
    const count = (value) =>
      status.isEstimated ? `≈ ${formatCount(Number(value.toPrecision(2)))}` : formatCount(value);
    const texts = {
      Time: formatNumber(frame.time, 12),
      Disks: formatCount(frame.mode.reduce((sum, mode) => sum + (mode !== ABSENT), 0)),
      ...(frame.clip && this.#totals()),
      "Computed to": Number.isFinite(status.frontier)
        ? formatTime(status.frontier, timeline.pixelTime)
        : "∞",
      "Impacts in all": count(status.impacts),
      "Segments in all": count(status.segments),
      "Computing speed": status.speed ? `≈ ${formatNumber(status.speed, 2)}× real time` : "–",
      "Held in Python": formatBytes(status.bytes),
      "Held in the browser": formatBytes(source.library.bytes),
      "Frames per second": frameRate ? formatCount(frameRate) : "–",
    };
    for (const [name, element] of Object.entries(this.values)) {
      setText(element, texts[name] || "");
      setShown(element.parentElement, texts[name]);
    }
    for (const [name, field] of this.fields) {
      if (!field.matches(":focus")) field.value = status[name] < Infinity ? status[name] : "inf";
    }
  }
}
