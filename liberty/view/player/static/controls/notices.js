// The line under the scene: what the player waits for, what is wrong, or else a hint.

import { button, h, setShown, setText } from "../common/dom.js";
import { formatNumber } from "../common/numbers.js";

// Milliseconds. A wait shorter than the first is not worth a flicker.
const QUIET_TIME = 180;
const MESSAGE_TIME = 15000;
const LOST =
  "The kernel has restarted or gone, and this run with it. Run the cell again to go on or edit.";

export class Notices {
  #waitingSince = null;
  #timer = 0;
  #dismissed = null;
  #holds = () => false;

  constructor(player) {
    this.player = player;
    [this.hint, this.reason] = [h("span.hint"), h("span.reason", { hidden: true })];
    this.badge = h("div.badge", { role: "status", hidden: true });
    const message = (kind) =>
      h(
        `div.message.${kind}`,
        { role: "alert", hidden: true },
        h("span"),
        button("close", "Dismiss", "", () => this.dismiss()),
      );
    [this.failure, this.message] = [message("failure"), message("note")];
    const parts = [
      this.badge,
      this.failure,
      this.message,
      this.reason,
      this.hint,
      player.tools?.options,
    ];
    this.element = h("div.notices", {}, ...parts);
  }

  /** The message goes when the run is edited, or `holds()` no longer does. */
  say(text, holds = () => true) {
    const { source } = this.player;
    const version = source.scene?.version;
    this.#holds = () => source.scene?.version === version && holds();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.forget(), MESSAGE_TIME);
    setText(this.message.firstChild, text);
    setShown(this.message, true);
  }

  /** For what is true only of where the playhead is. */
  sayHere(text) {
    const { time } = this.player;
    this.say(text, () => this.player.time === time);
  }

  forget() {
    this.#holds = () => false;
    this.player.refresh();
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
    const { source, time, starved, settled, ready, tools } = this.player;
    const why = source.activity === "kernel" ? ": the kernel may be running a cell" : "";
    if (source.lost) return "";
    if (!ready) return why && "Waiting for the kernel. If it has restarted, run this cell again.";
    if (tools?.isWaiting) return `The edit is pending${why}`;
    if (source.staleFrom < Infinity)
      return `Stale from t = ${formatNumber(source.staleFrom, 7)} on, after an edit${why}`;
    if (source.activity === "searching") return "Looking for an impact (Esc gives up)";
    if ((settled && !starved) || time >= source.status.failure?.time) return "";
    if (why) return `Waiting${why}`;
    if (source.status.compiling) return "Compiling the engine, once";
    if (starved) return "The simulation can't keep up: waiting for it";
    const target = `t = ${formatNumber(time, 7)}`;
    if (source.activity === "replaying") return `Replaying to ${target}`;
    if (source.activity !== "computing") return `Loading ${target}`;
    const progress = time > 0 ? `, now at ${formatNumber(source.status.frontier, 4)}` : "";
    return `Computing to ${target}${progress}`;
  }

  /** Why a layer that is switched on is not drawn. */
  #reasonText() {
    const { frame, look, source, time } = this.player;
    if (look.trails && (frame.clip?.step || source.library.isSampled(time - look.trails, time)))
      return "No trails here: the paths between sampled frames are unknown.";
    if (!source.live && frame.time !== time && !frame.clip.step)
      return "This page has force chains only at sampled times, so it shows the last of those.";
    return look.impacts && frame.clip?.step ? "No impact points here: frames are sampled." : "";
  }

  #hintText() {
    const { tools, frame } = this.player;
    if (tools?.active) return tools.hint;
    return frame.scene.count
      ? `Click a disk, a bond or a wall to ${tools ? "read or set" : "read"} its values.`
      : "";
  }

  /** Says whether it must be called again soon. */
  update(now) {
    const { source, root, showsPlayhead, ready, time } = this.player;
    const text = this.#waitingText();
    this.#waitingSince = text ? (this.#waitingSince ?? now) : null;
    const shown = Boolean(text) && now - this.#waitingSince >= QUIET_TIME;
    setText(this.badge, text);
    setShown(this.badge, shown);
    const isUntrue = !showsPlayhead || time >= source.staleFrom;
    root.classList.toggle("lb-behind", ready && Boolean(shown || source.lost) && isUntrue);
    const { failure, pastFailure } = source.status ?? {};
    const message = source.lost ? LOST : (((time < 0 && pastFailure) || failure)?.message ?? "");
    setText(this.failure.firstChild, message);
    setShown(this.failure, message && message !== this.#dismissed);
    if (!this.#holds()) setShown(this.message, false);
    const reason = ready && this.#reasonText();
    setText(this.reason, reason || "");
    setShown(this.reason, reason);
    setText(this.hint, ready ? this.#hintText() : "");
    return Boolean(text) && !shown;
  }

  close() {
    clearTimeout(this.#timer);
  }
}
