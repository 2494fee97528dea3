// What the player says: a badge while it waits, and messages when something is wrong.

import { button, h, setShown, setText } from "../common/dom.js";
import { formatNumber } from "../common/numbers.js";

// Milliseconds. A wait shorter than the first is not worth a flicker.
const QUIET_TIME = 180;
const MESSAGE_TIME = 15000;

export class Notices {
  #waitingSince = null;
  #timer = 0;
  #dismissed = null;

  constructor(player) {
    this.player = player;
    this.badge = h("div.badge", { role: "status", hidden: true });
    const message = (kind, onClose) =>
      h(
        `div.message.${kind}`,
        { role: "alert", hidden: true },
        h("span"),
        button("close", "Dismiss", "", onClose),
      );
    this.failure = message("failure", () => this.dismiss());
    this.message = message("note", () => this.dismiss());
    this.element = h("div.notices", {}, this.badge, this.failure, this.message);
  }

  say(text) {
    clearTimeout(this.#timer);
    setText(this.message.firstChild, text);
    setShown(this.message, true);
    this.#timer = setTimeout(() => setShown(this.message, false), MESSAGE_TIME);
  }

  /** Hides a message, and says whether there was one. */
  dismiss() {
    const shown = [this.message, this.failure].find((element) => !element.hidden);
    if (!shown) return false;
    if (shown === this.failure) this.#dismissed = this.failure.firstChild.textContent;
    this.player.root.focus({ preventScroll: true });
    setShown(shown, false);
    return true;
  }

  /** Shows a failure again that was dismissed. */
  remind() {
    this.#dismissed = null;
  }

  #waitingText() {
    const { source, time, starved, settled, ready } = this.player;
    if (source.activity === "kernel") {
      if (!ready) return "Waiting for the kernel. If it has restarted, run this cell again.";
      if (!settled || starved) return "Waiting for the kernel: it may be running a cell";
    }
    if (source.activity === "searching") return "Looking for an impact (Esc gives up)";
    if (!ready) return "";
    if (source.status.compiling && (starved || !settled)) return "Compiling the engine, once";
    if (starved) return "The simulation can't keep up: waiting for it";
    if (settled || this.#failureAt(time)) return "";
    const target = `t = ${formatNumber(time, 7)}`;
    if (source.activity === "replaying") return `Replaying to ${target}`;
    if (source.activity !== "computing") return `Loading ${target}`;
    return (
      `Computing to ${target}` +
      (time > 0 ? `, now at ${formatNumber(source.status.frontier, 4)}` : "")
    );
  }

  #failureAt(time) {
    const { failure } = this.player.source.status;
    return failure && time >= failure.time;
  }

  /** Says whether it must be called again soon. */
  update(now) {
    const { source, root, showsPlayhead } = this.player;
    const text = this.#waitingText();
    this.#waitingSince = text ? (this.#waitingSince ?? now) : null;
    const shown = Boolean(text) && now - this.#waitingSince >= QUIET_TIME;
    setText(this.badge, text);
    setShown(this.badge, shown);
    root.classList.toggle("lb-behind", shown && this.player.ready && !showsPlayhead);
    const { failure, pastFailure } = source.status ?? {};
    const message = ((this.player.time < 0 && pastFailure) || failure)?.message ?? "";
    setText(this.failure.firstChild, message);
    setShown(this.failure, message && message !== this.#dismissed);
    return Boolean(text) && !shown;
  }

  close() {
    clearTimeout(this.#timer);
  }
}
