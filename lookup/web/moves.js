/** A button for each move, with its key and its hint. */

import { find, html } from "./dom.js";

export class MoveButtons {
  #buttons;

  /**
   * @param {HTMLElement} panel
   * @param {import("./api.js").Problem["moves"]} moves
   * @param {(name: string) => void} onMove
   */
  constructor(panel, moves, onMove) {
    this.#buttons = moves.map(({ name, label, key }) => {
      // A cube's move is its own key, and needs no more words.
      const isPlain = label === `Move ${key}` && /^\p{L}/u.test(key);
      const words = html("span", {}, isPlain ? key : label, html("small", { class: "effect" }));
      const badge = html("kbd", { "aria-hidden": "true" }, key);
      const button = html("button", { "data-move": name }, isPlain ? "" : badge, words);
      button.onclick = () => onMove(name);
      return button;
    });
    const longest = Math.max(6, ...moves.map(({ label }) => label.length));
    find(panel, ".moves").style.setProperty("--letters", `${Math.min(longest, 14)}`);
    find(panel, ".moves").append(...this.#buttons);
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
