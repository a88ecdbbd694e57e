/** A button for each move, with its key and its hint. */

import { find, html } from "./dom.js";

/** How long `1` waits to see whether it is the start of `12`. */
const TYPING_MILLISECONDS = 700;

export class MoveButtons {
  #buttons;
  #keys;
  #typed = "";
  /** @type {number | undefined} */
  #timer;

  /**
   * @param {HTMLElement} panel
   * @param {import("./api.js").Problem["moves"]} moves
   * @param {(name: string) => void} onMove
   */
  constructor(panel, moves, onMove) {
    this.#keys = moves.map(({ key }) => key);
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

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} whether the key was a move's, or the start of one
   */
  press({ key, code, shiftKey }) {
    // Some layouts need Shift for the digits themselves.
    const isMinus = shiftKey && code.startsWith("Digit") && !/[\d-]/.test(key);
    const typed = isMinus ? code.replace("Digit", "-") : key;
    const beginning = (/** @type {string} */ start) =>
      this.#keys.filter((key) => key.startsWith(start));
    if (beginning(this.#typed + typed).length === 0) {
      if (beginning(typed).length === 0) return false;
      this.#finish();
    }
    this.#typed += typed;
    clearTimeout(this.#timer);
    if (beginning(this.#typed).every((key) => key === this.#typed)) this.#finish();
    else if (this.#keys.includes(this.#typed)) {
      this.#timer = setTimeout(() => this.#finish(), TYPING_MILLISECONDS);
    }
    return true;
  }

  #finish() {
    this.#buttons[this.#keys.indexOf(this.#typed)]?.click();
    this.#typed = "";
  }
}
