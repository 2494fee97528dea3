// The source behind a page: all its clips are there from the start, and nothing can be edited.

import { makeClip } from "./clip.js";
import { ANY_CLIP, Library } from "./library.js";
import { justBefore } from "../common/numbers.js";

export class Recording {
  live = false;
  activity = "";

  constructor({ setup, scene, status, clips }) {
    Object.assign(this, { setup, scene, status });
    this.library = new Library();
    for (const data of clips) this.library.add(makeClip(data, scene));
    this.hasContacts = clips.some((clip) => clip.loads.contacts?.a.length);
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

  async nextImpact(time, direction) {
    const clip = this.library.find(time, ANY_CLIP);
    if (clip.step > 0) return clip.shownTime(time) + (direction > 0 ? 1.5 : -0.5) * clip.step;
    return this.library.nextImpact(time, direction).time ?? null;
  }

  pump() {}

  close() {}
}
