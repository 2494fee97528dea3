// The source behind a page: all its clips are there from the start, and nothing can be edited.

import { makeClip } from "./clip.js";
import { ANY_CLIP, Library } from "./library.js";
import { formatNumber, justBefore } from "../common/numbers.js";

export class Recording {
  live = false;
  activity = "";
  staleFrom = Infinity;

  constructor({ setup, scene, status, clips }) {
    Object.assign(this, { setup, scene, status });
    this.library = new Library();
    for (const data of clips) this.library.add(makeClip(data, scene));
    this.hasContacts = scene.sticky || clips.some((clip) => clip.samples.forces.contacts.a.length);
    this.hasTemperature = clips.every((clip) => clip.freedoms);
  }

  connect(player) {
    this.player = player;
    player.begin(this.setup);
  }

  /** The first and the last time that can be shown. */
  get limits() {
    const { clips } = this.library;
    return [clips[0].start, justBefore(clips.at(-1).stop)];
  }

  /** What a clip must be like to be shown. */
  need() {
    return ANY_CLIP;
  }

  /** A page has force chains only at its samples, so with those it pauses at one. */
  shownTime(clip, time) {
    const { look, moving } = this.player;
    return look.contacts && this.hasContacts && !moving ? clip.sampleAt("forces", time).time : time;
  }

  /** The time of the nearest impact in `direction`, null if none, undefined if it can't tell. */
  async nextImpact(time, direction) {
    const { time: found, searched } = this.library.nextImpact(time, direction);
    const beyond = this.library.find(direction > 0 ? searched : justBefore(searched), ANY_CLIP);
    if (found !== undefined || !beyond) return found ?? null;
    const where = `${direction > 0 ? "from" : "before"} t = ${formatNumber(searched, 7)}`;
    this.player.notices.sayHere(
      `This page holds sampled frames ${where}, so it can't step to the impacts there.`,
    );
  }

  pump() {}

  close() {}
}
