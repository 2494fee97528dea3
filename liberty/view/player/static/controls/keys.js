// The keys, which work only while the player has the focus. cards/help.js lists them.

import { goToEnd, goToStart, selectNext, step, stepFrame, stepToImpact } from "./navigation.js";
import { TOOLS } from "../editing/gestures.js";

// Seconds of playback for the page keys.
const LARGE_STEP = 1;
const PAN_PIXELS = 48;
const PANS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const SCROLLING = /^(Arrow|Page|Home|End| )/;

const pan = (arrow) => (player) => player.stage.pan(...PANS[arrow].map((way) => way * PAN_PIXELS));
const flip = (card) => (player) => player.cards[card]?.show(!player.cards[card].open);

const WITH_CTRL = {
  z: ({ tools }, shift) => (shift ? tools?.redo() : tools?.undo()),
  y: ({ tools }) => tools?.redo(),
  ...Object.fromEntries(Object.keys(PANS).map((arrow) => [arrow, pan(arrow)])),
};

const ACTIONS = {
  " ": (player) => player.toggle(),
  ArrowLeft: (player, shift) => (shift ? stepToImpact : stepFrame)(player, -1),
  ArrowRight: (player, shift) => (shift ? stepToImpact : stepFrame)(player, 1),
  PageDown: (player) => step(player, -LARGE_STEP),
  PageUp: (player) => step(player, LARGE_STEP),
  ArrowUp: (player) => player.transport.shiftRate(1),
  ArrowDown: (player) => player.transport.shiftRate(-1),
  Home: goToStart,
  End: goToEnd,
  r: (player) => player.setRate(-player.rate),
  "[": (player) => player.timeline.zoom(0.5),
  "]": (player) => player.timeline.zoom(2),
  a: (player) => player.timeline.showAll(),
  "+": (player) => player.stage.zoom(1.5),
  "=": (player) => player.stage.zoom(1.5),
  "-": (player) => player.stage.zoom(1 / 1.5),
  f: (player) => player.stage.fit(),
  t: (player) => player.cards.view.flip("trails"),
  4: pan("ArrowLeft"),
  6: pan("ArrowRight"),
  8: pan("ArrowUp"),
  2: pan("ArrowDown"),
  n: (player, shift) => selectNext(player, shift ? -1 : 1),
  o: (player) => player.cards.disk.flipFollow(),
  h: (player) => player.charts.flipAll(),
  l: flip("view"),
  s: flip("statistics"),
  e: flip("settings"),
  "?": flip("help"),
  Escape: (player) => player.dismiss(),
  Delete: (player) => player.tools?.removeDisk(player.selected),
  Backspace: (player) => player.tools?.removeDisk(player.selected),
};

function actionFor(player, event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  // AltGr, which some layouts need for brackets, arrives as Ctrl and Alt.
  if ((event.ctrlKey && !event.altKey) || event.metaKey) return WITH_CTRL[key];
  if (event.altKey && key.startsWith("Arrow")) return null;
  const tool = Object.keys(TOOLS).find((name) => TOOLS[name].key.toLowerCase() === key);
  return tool && player.tools ? () => player.tools.choose(tool) : ACTIONS[key];
}

export function handleKey(player, event) {
  const { target, key } = event;
  const typing = target.matches("input[type=text], input[type=range], select") && key !== "Escape";
  const pressing = key === " " && target.matches("button, input");
  const scrolling = target.matches(".lb-help .lb-body") && SCROLLING.test(key);
  const isTheirs = typing || pressing || scrolling;
  const action = player.ready && !isTheirs && actionFor(player, event);
  if (action || isTheirs) event.stopPropagation();
  if (!action) return;
  event.preventDefault();
  action(player, event.shiftKey);
}
