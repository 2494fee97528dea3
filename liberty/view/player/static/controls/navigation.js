// The ways of moving the playhead and the selection that keys and buttons share.

import { formatNumber, justBefore } from "../common/numbers.js";
import { ABSENT } from "../data/frame.js";
import { ANY_CLIP } from "../data/library.js";

// Seconds of playback.
const FRAME_STEP = 1 / 30;

/** Going backward halts at time 0 once: what lies before it is entered on purpose. */
export const haltAtZero = (from, to) => (from > 0 && to < 0 ? 0 : to);

/** Seeks a time that was typed, and says so if it can't be shown. */
export function jump(player, time) {
  const { source, notices } = player;
  player.seek(time);
  if (player.time === time || (time > player.time && source.status.failure)) return;
  const [first, last] = source.limits.map((limit) => formatNumber(limit, 7));
  if (!source.live) notices.sayHere(`This page holds the times from ${first} to ${last}.`);
  else if (!source.scene.reversible)
    notices.sayHere("Only a scene without losses or bonds has times before 0.");
}

/** On a page, the time of the next sampled frame in `direction`; undefined where it is exact. */
function nextFrame({ source, time }, direction) {
  if (source.live) return undefined;
  const clip = source.library.find(time, ANY_CLIP);
  if (direction > 0)
    return clip.step ? (clip.motion.times[clip.index(time) + 1] ?? clip.stop) : undefined;
  const before = justBefore(clip.shownTime(time));
  const earlier = source.library.find(before, ANY_CLIP);
  return earlier?.step ? earlier.shownTime(before) : clip.step ? before : undefined;
}

/** Moves by `seconds` of playback, and at least to the next sampled frame of a page. */
export function step(player, seconds) {
  const { time, rate } = player;
  const wanted = time + seconds * Math.abs(rate);
  const furthest = seconds > 0 ? Math.max : Math.min;
  player.pause();
  player.seek(haltAtZero(time, furthest(wanted, nextFrame(player, seconds) ?? wanted)));
}

export function stepFrame(player, direction) {
  const frame = nextFrame(player, direction);
  if (frame === undefined) return step(player, direction * FRAME_STEP);
  player.pause();
  player.seek(frame);
}

export async function stepToImpact(player, direction) {
  player.pause();
  const time = await player.source.nextImpact(player.time, direction);
  const where = `${direction > 0 ? "later" : "earlier"} impact`;
  if (time === null)
    player.notices.sayHere(`There is no ${where}${player.source.live ? "" : " on this page"}.`);
  else if (time !== undefined) player.seek(time);
  player.refresh();
}

/** Goes to where the two runs first differ, and picks the disk that does. */
export function goToDifference(player) {
  const { time, disk } = player.source.status.comparison.difference;
  player.pause();
  jump(player, time);
  if (disk !== null && disk < player.source.scene.count) player.select(disk);
}

/** Goes to the nearest edit, break or first difference in `direction`. */
export function stepToMark(player, direction) {
  const { scene, library, status } = player.source;
  const { difference } = status.comparison ?? {};
  const times = [
    difference?.time,
    ...scene.edits.map(({ time }) => time),
    ...library.breaks.values(),
  ];
  const [first, last] = player.source.limits;
  const beyond = times.filter(
    (time) => direction * (time - player.time) > 0 && first <= time && time <= last,
  );
  const time = beyond.sort((a, b) => direction * (a - b))[0];
  // A difference at the playhead has not been shown until its disk is picked.
  const isDue = difference?.time === player.time && (difference.disk ?? -1) !== player.selected;
  if (isDue || (difference && time === difference.time)) return goToDifference(player);
  if (time === undefined)
    return player.notices.sayHere(`There is no ${direction > 0 ? "later" : "earlier"} mark.`);
  player.pause();
  player.seek(time);
}

export function goToStart(player) {
  player.seek(player.source.live ? 0 : player.source.limits[0]);
}

export function goToEnd(player) {
  const { live, limits, status } = player.source;
  const computed = Number.isFinite(status.frontier) ? status.frontier : player.timeline.stop;
  player.seek(live ? computed : limits[1]);
}

/** Selects the next disk that is present, in order of id. */
export function selectNext(player, direction) {
  const { mode } = player.frame;
  const from = player.selected < 0 && direction < 0 ? 0 : player.selected;
  for (let tried = 1; tried <= mode.length; tried++) {
    const disk = (from + direction * tried + mode.length) % mode.length;
    if (mode[disk] === ABSENT) continue;
    player.stage.reveal(disk);
    return player.select(disk);
  }
}
