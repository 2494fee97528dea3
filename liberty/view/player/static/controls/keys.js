// The keys, which work only while the player has the focus, and the card that lists them.

import { h } from "../common/dom.js";
import { Card } from "./panels.js";
import { TOOLS } from "./tools.js";

// Seconds of playback for the arrow keys and the page keys.
const SMALL_STEP = 1 / 30;
const LARGE_STEP = 1;

const ACTIONS = {
  " ": (player) => player.toggle(),
  ArrowLeft: (player, shift) => (shift ? player.stepToImpact(-1) : player.step(-SMALL_STEP)),
  ArrowRight: (player, shift) => (shift ? player.stepToImpact(1) : player.step(SMALL_STEP)),
  PageDown: (player) => player.step(-LARGE_STEP),
  PageUp: (player) => player.step(LARGE_STEP),
  ArrowUp: (player) => player.transport.shiftRate(1),
  ArrowDown: (player) => player.transport.shiftRate(-1),
  Home: (player) => player.goToStart(),
  End: (player) => player.goToEnd(),
  r: (player) => player.setRate(-player.rate),
  "[": (player) => player.timeline.zoom(0.5),
  "]": (player) => player.timeline.zoom(2),
  a: (player) => player.timeline.showAll(),
  "+": (player) => player.stage.zoom(1.5),
  "=": (player) => player.stage.zoom(1.5),
  "-": (player) => player.stage.zoom(1 / 1.5),
  f: (player) => player.stage.fit(),
  t: (player) => player.cards.view.flip("trails"),
  l: ({ cards }) => cards.view.show(!cards.view.open),
  s: ({ cards }) => cards.statistics.show(!cards.statistics.open),
  "?": ({ cards }) => cards.help.show(!cards.help.open),
  Escape: (player) => player.dismiss(),
  Delete: (player) => player.tools?.removeDisk(player.selected),
  Backspace: (player) => player.tools?.removeDisk(player.selected),
};

function actionFor(player, event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  // AltGr, which some layouts need for brackets, arrives as Ctrl and Alt.
  if ((event.ctrlKey && !event.altKey) || event.metaKey) {
    return key === "z" && !event.shiftKey && player.tools ? () => player.tools.undo() : null;
  }
  if (event.altKey && key.startsWith("Arrow")) return null;
  const tool = Object.keys(TOOLS).find((name) => TOOLS[name].key.toLowerCase() === key);
  return tool && player.tools ? () => player.tools.choose(tool) : ACTIONS[key];
}

export function handleKey(player, event) {
  const { target, key } = event;
  const typing = target.matches("input[type=text], input[type=range], select") && key !== "Escape";
  const pressing = key === " " && target.matches("button, input");
  const action = player.ready && !typing && !pressing && actionFor(player, event);
  if (action || typing || pressing) event.stopPropagation();
  if (!action) return;
  event.preventDefault();
  action(player, event.shiftKey);
}

const HELP = {
  Time: [
    ["Space", "play or pause"],
    ["← →", "step a frame"],
    ["Shift ← →", "previous or next impact"],
    ["PgDn PgUp", "step a second"],
    ["↑ ↓", "faster or slower"],
    ["R", "reverse"],
    ["Home End", "start or end"],
    ["[ ] A", "zoom the timeline, or show all"],
  ],
  View: [
    ["Drag", "pan", 2],
    ["Drag", "orbit", 3],
    ["Shift Drag", "pan", 3],
    ["Scroll + −", "zoom"],
    ["Click", "inspect a disk"],
    ["F", "fit"],
    ["T", "trails"],
    ["L", "view options"],
    ["S", "statistics"],
    ["?", "this help"],
  ],
};

const EDIT_HELP = [
  ...Object.values(TOOLS)
    .slice(1)
    .map(({ key, name }) => [key, name.toLowerCase(), 2]),
  ["Ctrl Z", "undo"],
  ["V Esc", "stop editing", 2],
];

const TIMELINE_HELP = [
  ["accent", "in memory"],
  ["computed", "computed, replayed on demand"],
  ["density", "impacts"],
  ["edit", "an edit"],
  ["danger", "a break or a stall"],
];

export function makeHelpCard(player) {
  const card = new Card(player, "Help");
  card.element.classList.add("lb-help");
  const section = (title, rows) => h("div", {}, h("b", {}, title), ...rows);
  const sections = { ...HELP, ...(player.tools ? { "Edit at the playhead": EDIT_HELP } : {}) };
  for (const [title, lines] of Object.entries(sections)) {
    const keys = (text) => h("span.keys", {}, ...text.split(" ").map((key) => h("kbd", {}, key)));
    card.body.append(
      section(
        title,
        lines.map(([text, does, dimensions = false]) =>
          h("div.line", { "data-only-in": dimensions }, keys(text), does),
        ),
      ),
    );
  }
  const swatch = (color) => h("span.swatch", { style: `background: var(--lb-${color})` });
  card.body.append(
    section(
      "On the timeline",
      TIMELINE_HELP.map(([color, means]) => h("div.line", {}, swatch(color), means)),
    ),
  );
  return card;
}
