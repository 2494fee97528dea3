// The row of buttons under the timeline.

import { button, h, icon, named, setAttribute, textField } from "../common/dom.js";
import { formatNumber, formatTime, parseTime } from "../common/numbers.js";
import { goToEnd, goToStart, jump, stepToImpact } from "./navigation.js";

// The rates on offer, as multiples of the one that suits the scene.
const RATE_FACTORS = [1e-6, 1e-4, 0.001, 0.01, 0.1, 0.25, 0.5, 1, 2, 5, 10, 30, 100, 1000];
const ZOOM_STEP = 2;
// A time with no more digits than this has been chosen, and is shown whole.
const TYPED_DIGITS = 12;

export class Transport {
  #rates = [];
  #shown = {};

  constructor(player) {
    this.player = player;
    const { timeline } = player;
    this.play = button("play", "Play", "Space", () => player.toggle());
    this.play.classList.add("lb-primary");
    this.reverse = button("reverse", "Play backward", "R", () => player.setRate(-player.rate));
    this.clock = textField(
      "Time",
      "type 12.5, 1e6, 1:30:00 or 5 ms",
      (text) => this.#jump(text),
      () => this.#startTyping(),
    );
    this.clock.classList.add("lb-clock");
    this.clock.addEventListener("blur", () => player.refresh());
    this.rate = h("select.field", {
      ...named("Playback rate", "↑ and ↓"),
      onchange: () => player.setRate(Math.sign(player.rate) * Number(this.rate.value)),
    });
    this.element = h(
      "div.bar.transport",
      {},
      h(
        "div.group",
        {},
        button("start", "Go to the start", "Home", () => goToStart(player)),
        button("previous", "Previous impact", "Shift+←", () => stepToImpact(player, -1)),
        this.play,
        button("next", "Next impact", "Shift+→", () => stepToImpact(player, 1)),
        button("end", "Go to the end", "End", () => goToEnd(player)),
      ),
      h("label.time", {}, h("i", {}, "t"), this.clock),
      h("div.group", {}, this.rate, this.reverse),
      h(
        "div.group.trailing",
        {},
        button("zoomOut", "Zoom the timeline out", "[", () => timeline.zoom(1 / ZOOM_STEP)),
        button("zoomIn", "Zoom the timeline in", "]", () => timeline.zoom(ZOOM_STEP)),
        button("all", "Show the whole run", "A", () => timeline.showAll()),
      ),
    );
  }

  begin({ rate }) {
    const rates = [...RATE_FACTORS.map((factor) => factor * Math.abs(rate)), 1];
    this.#rates = [...new Set(rates.map((value) => Number(value.toPrecision(12))))].sort(
      (a, b) => a - b,
    );
    this.rate.append(
      ...this.#rates.map((value) => h("option", { value }, `${formatNumber(value)}×`)),
    );
  }

  /** Goes to the next faster (1) or slower (-1) rate. */
  shiftRate(direction) {
    const rate = this.#rates[this.rate.selectedIndex + direction];
    if (rate) this.player.setRate(Math.sign(this.player.rate) * rate);
  }

  #startTyping() {
    this.player.pause();
    this.clock.value = String(this.player.time);
    this.clock.select();
  }

  #jump(text) {
    const time = parseTime(text);
    if (Number.isFinite(time)) jump(this.player, time);
    else this.player.notices.sayHere(`“${text}” is not a time. Try 12.5, 1e6, 1:30:00 or 5 ms.`);
  }

  /** At a pause the clock tells the nearest impacts apart, and keeps typed digits. */
  #resolution(time) {
    const { rate, timeline, source, moving } = this.player;
    const usual = Math.min(Math.abs(rate) / 1000, timeline.pixelTime);
    if (moving) return usual;
    const gaps = [-1, 1].map((way) => Math.abs(source.library.nextImpact(time, way).time - time));
    const [digits, power] = Math.abs(time).toExponential().replace(".", "").split("e");
    const typed = digits.length <= TYPED_DIGITS && time ? 10 ** (power - digits.length + 1) : usual;
    return Math.min(usual, typed, ...gaps.filter(Boolean));
  }

  update() {
    const { playing, rate, time, frame, showsPlayhead } = this.player;
    if (!this.clock.matches(":focus")) {
      const shown = showsPlayhead ? frame.time : time;
      const text = formatTime(shown, this.#resolution(shown));
      if (this.clock.value !== text) this.clock.value = text;
    }
    if (this.#shown.playing === playing && this.#shown.rate === rate) return;
    this.#shown = { playing, rate };
    this.play.replaceChildren(icon(playing ? "pause" : "play"));
    for (const [name, value] of Object.entries(named(playing ? "Pause" : "Play", "Space"))) {
      setAttribute(this.play, name, value);
    }
    this.play.classList.toggle("lb-mirrored", rate < 0);
    setAttribute(this.reverse, "aria-pressed", rate < 0);
    this.rate.value = String(Number(Math.abs(rate).toPrecision(12)));
  }
}
