/** A button for each move, with its key and its hint. */

import { find, html, sentence } from "./dom.js";

export class MoveButtons {
  #buttons;

  /**
   * @param {HTMLElement} panel
   * @param {import("./api.js").Problem["moves"]} moves
   * @param {(name: string) => void} onMove
   */
  constructor(panel, moves, onMove) {
    this.#buttons = moves.map(({ name, label, key, words }) => {
      // A solid's move is known by its name, and its words would not fit.
      const isPlain = label === `Move ${key}` && /^\p{L}/u.test(key);
      const text = html("span", {}, isPlain ? key : label, html("small", { class: "effect" }));
      const badge = html("kbd", { "aria-hidden": "true" }, key);
      const attributes = { "data-move": name, title: sentence(words) };
      const button = html("button", attributes, isPlain ? "" : badge, text);
      button.classList.toggle("plain", isPlain);
      button.onclick = () => onMove(name);
      return button;
    });
    // The turns of one side stand together: R, R' and R2.
    const sideOf = (/** @type {HTMLElement} */ button) =>
      button.matches(".plain") ? button.dataset.move?.replace(/['\d]+$/, "") : button;
    const sides = this.#buttons.map(sideOf);
    const placeOf = (/** @type {HTMLElement} */ button) => sides.indexOf(sideOf(button));
    const longest = Math.max(6, ...moves.map(({ label }) => label.length));
    find(panel, ".moves").style.setProperty("--letters", `${Math.min(longest, 14)}`);
    find(panel, ".moves").append(...[...this.#buttons].sort((a, b) => placeOf(a) - placeOf(b)));
  }

  /**
   * An illegal move stays clickable, so that the player can be told why it is illegal.
   * @param {boolean[]} legal
   * @param {(string | null)[]} effects
   */
  show(legal, effects) {
    this.#buttons.forEach((button, at) => {
      const effect = effects[at] ?? "";
      button.classList.toggle("illegal", !legal[at]);
      button.dataset.effect = effect;
      find(button, ".effect").textContent = effect && ` ${effect}`;
    });
  }
}
