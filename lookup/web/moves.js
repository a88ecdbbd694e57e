/** A button for each move, with its hint. */

import { find, html } from "./dom.js";

export class MoveButtons {
  #buttons;
  /** What to type for each move: its name if that is a number, else its place in the list. */
  #keys;

  /**
   * @param {HTMLElement} panel
   * @param {import("./api.js").Problem["moves"]} moves
   * @param {(name: string) => void} onMove
   */
  constructor(panel, moves, onMove) {
    this.#keys = moves.map(({ name }, at) => (/^-?\d$/.test(name) ? name : `${(at + 1) % 10}`));
    this.#buttons = moves.map(({ name, label }, at) => {
      const key = html("kbd", { "aria-hidden": "true" }, this.#keys[at]);
      const words = html("span", {}, label, html("small", { class: "effect" }));
      const button = html("button", { "data-move": name }, key, words);
      button.onclick = () => onMove(name);
      return button;
    });
    find(panel, ".moves").append(...this.#buttons);
  }

  /**
   * An illegal move stays clickable, so that the player can be told why it is illegal.
   * @param {boolean[]} legal
   * @param {(string | null)[]} [effects]
   */
  show(legal, effects) {
    this.#buttons.forEach((button, at) => {
      const effect = effects?.[at] ?? "";
      button.classList.toggle("illegal", !legal[at]);
      button.dataset.effect = effect;
      find(button, ".effect").textContent = effect && ` ${effect}`;
    });
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} whether the key was a move's
   */
  press({ key, code, shiftKey }) {
    // Some layouts need Shift for the digits themselves.
    const typed = shiftKey && !/\d/.test(key) ? code.replace("Digit", "-") : key;
    const button = this.#buttons[this.#keys.indexOf(typed)];
    button?.click();
    return button !== undefined;
  }
}
