// A card that opens over the scene.

import { button, h, setAttribute, setShown } from "../common/dom.js";

export class Card {
  constructor(player, title, onClose = () => this.show(false)) {
    this.player = player;
    this.title = h("span.title", {}, title);
    this.body = h("div.body");
    const head = h(
      "div.head",
      {},
      this.title,
      button("close", `Close ${title.toLowerCase()}`, "", onClose),
    );
    this.element = h("section.card", { hidden: true, "aria-label": title }, head, this.body);
  }

  get open() {
    return !this.element.hidden;
  }

  /** A button that opens and closes the card. */
  opener(iconName, name, key) {
    this.toggle = button(iconName, name, key, () => this.show(!this.open));
    setAttribute(this.toggle, "aria-expanded", false);
    return this.toggle;
  }

  show(open) {
    // A focus that is hidden falls to the notebook, which would take the next key as its own.
    if (!open && this.element.matches(":focus-within"))
      this.player.root.focus({ preventScroll: true });
    setShown(this.element, open);
    if (this.toggle) setAttribute(this.toggle, "aria-expanded", open);
    if (!this.player.ready) return;
    this.player.changed();
    if (open) this.update?.();
    const list = this.element.parentElement;
    if (open && list.matches(".lb-cards")) list.scrollTop = this.element.offsetTop;
  }

  /** Adds a line, and returns the element for its value. */
  row(name, value = h("span.value")) {
    this.body.append(
      h(value.matches("input, select") ? "label.row" : "div.row", {}, h("span", {}, name), value),
    );
    return value;
  }
}

export function checkbox(name, title, onchange) {
  const box = h("input", { type: "checkbox", "aria-label": name, title, onchange });
  return { box, label: h("label.check", { title }, box, name) };
}
