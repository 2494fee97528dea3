// The cards of an obstacle and of a bond. A typed value puts a new one in the place of the old.

import { Card } from "./card.js";
import { Entries, materialEntries } from "./entries.js";
import { setText } from "../common/dom.js";
import { ROD } from "../data/bonds.js";

const BOND_NOUNS = ["Spring", "Spring", "Rod", "Rope"];
// The arguments of obstacles that are places, and so move along; and the others of their shape.
const PLACES = {
  start: "Start",
  end: "End",
  point: "Point",
  lower: "Lower corner",
  upper: "Upper corner",
  center: "Centre",
};
const SIZES = {
  normal: "Normal",
  radius: "Radius",
  stop: "Stop",
  semi_axes: "Semi-axes",
  angle: "Angle",
  mass: "Mass",
};
// An outline with more corners than this shows none.
const MOST_CORNERS = 8;

class PartCard extends Card {
  /** The id of the one that is shown. */
  id = -1;

  showPart(id) {
    this.id = id;
    this.show(id >= 0);
  }

  change(values) {
    this.player.tools.edit([{ do: `change_${this.noun}`, id: this.id, ...values }]);
  }

  entry(name, key, read, more) {
    const set = key && ((value) => this.change({ [key]: value }));
    return { name, set, read: () => (this.isThere ? read() : undefined), ...more };
  }
}

export class ObstacleCard extends PartCard {
  noun = "obstacle";

  constructor(player) {
    super(player, "Selected obstacle");
    const entry = (...parts) => this.entry(...parts);
    const given = (key) => this.obstacle.given[key];
    const travel = () => player.frame.clip.travels(player.frame.time).get(this.id);
    const moved = (place) =>
      place?.map?.((part, axis) => part + (travel()?.offset[axis] ?? 0)) ?? place;
    const ifSolid = (read) => () => (this.obstacle.noun === "gate" ? undefined : read());
    const corner = (_, place) =>
      entry(
        `Corner ${place + 1}`,
        "",
        () =>
          moved(given("vertices")?.length <= MOST_CORNERS ? given("vertices")[place] : undefined),
        {
          set: (value) =>
            this.change({
              vertices: given("vertices").map((_, i) => (i === place ? value : null)),
            }),
        },
      );
    this.entries = new Entries(this, [
      ...Object.entries(PLACES).map(([key, name]) => entry(name, key, () => moved(given(key)))),
      ...Array.from({ length: MOST_CORNERS }, corner),
      ...Object.entries(SIZES).map(([key, name]) => entry(name, key, () => given(key))),
      entry("Shaken about that by", "", () => given("shake")?.amplitude),
      entry("Force", "force", () => given("mass") && (given("force") ?? 0)),
      entry("Velocity", "velocity", () => travel()?.velocity ?? player.frame.places.map(() => 0)),
      entry(
        "Temperature",
        "temperature",
        ifSolid(() => given("temperature") ?? NaN),
        { blank: "none" },
      ),
      ...materialEntries(
        (key) =>
          entry(
            "",
            "",
            ifSolid(() => given(key) ?? NaN),
          ).read(),
        (values) => this.change(values),
      ),
      entry("Lets through", "passes", () => given("passes"), { isText: true, blank: "none" }),
    ]);
  }

  get obstacle() {
    return this.player.frame.scene.obstacles[this.id];
  }

  get isThere() {
    const { time, clip } = this.player.frame;
    return clip && this.obstacle?.since <= time && time < this.obstacle.until;
  }

  update() {
    const noun = this.obstacle ? `: ${this.obstacle.meaning || this.obstacle.noun}` : "";
    setText(this.title, `Obstacle ${this.id}${this.isThere ? noun : " is not there"}`);
    this.entries.update();
  }
}

export class BondCard extends PartCard {
  noun = "bond";

  constructor(player) {
    super(player, "Selected bond");
    const entry = (...parts) => this.entry(...parts);
    const given = (key) => player.frame.scene.bonds[key][this.id];
    const ofSpring = (key) => () => (given("kind") < ROD ? given(key) : undefined);
    this.entries = new Entries(this, [
      entry("Joins", "", () => `disks ${given("a")} and ${given("b")}`),
      entry("Tension", "", () => player.frame.bondForces[this.id]),
      entry("Length", "length", () => player.frame.clip.bonds.tie(player.frame, this.id)[0]),
      entry("Stiffness", "stiffness", ofSpring("stiffness")),
      entry("Damping", "damping", ofSpring("damping")),
      entry(
        "Breaks at",
        "breaks_at",
        () => (given("breaks_at") < Infinity ? given("breaks_at") : NaN),
        { blank: "never" },
      ),
    ]);
  }

  get isThere() {
    return Number.isFinite(this.player.frame.bondForces[this.id]);
  }

  update() {
    const noun = BOND_NOUNS[this.player.frame.scene.bonds.kind[this.id]];
    setText(
      this.title,
      this.isThere ? `${noun} (bond ${this.id})` : `Bond ${this.id} is not there`,
    );
    this.entries.update();
  }
}
