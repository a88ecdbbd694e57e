/** A button for each move, with its key and its hint. */

import { find, html } from "./dom.js";

/** How long `1` waits to see whether it is the start of `12`. */
const TYPING_MILLISECONDS = 700;

export class MoveButtons {
  #buttons;
  #moves;
  #onMove;
  /** @type {boolean[]} */
  #legal = [];
  #typed = "";
  #lastTyped = "";
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /**
   * @param {HTMLElement} panel
   * @param {import("./api.js").Problem["moves"]} moves
   * @param {(choose: import("./scene.js").Choice, isRepeat: boolean) => void} onMove
   */
  constructor(panel, moves, onMove) {
    this.#moves = moves;
    this.#onMove = onMove;
    this.#buttons = moves.map(({ name, label, key }) => {
      // A cube's move is its own key, and needs no more words.
      const isPlain = label === `Move ${key}` && /^\p{L}/u.test(key);
      const words = html("span", {}, isPlain ? key : label, html("small", { class: "effect" }));
      const badge = html("kbd", { "aria-hidden": "true" }, key);
      const button = html("button", { "data-move": name }, isPlain ? "" : badge, words);
      button.onclick = ({ detail }) => onMove(() => name, detail > 1);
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
    this.#legal = legal;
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
    if (
      !this.#moves.some(
        ({ key }) => key.startsWith(typed) || key.startsWith(this.#lastTyped + typed),
      )
    )
      return false;
    this.#lastTyped = typed;
    clearTimeout(this.#timer);
    // Both wait for their turn, since only then is it known which moves are legal.
    this.#onMove(
      () => (this.#mayBecome(this.#typed + typed).length > 0 ? undefined : this.#finish()),
      false,
    );
    this.#onMove(() => this.#add(typed), false);
    this.#timer = setTimeout(
      () => this.#onMove(() => (this.#typed === "-" ? undefined : this.#finish()), false),
      TYPING_MILLISECONDS,
    );
    return true;
  }

  /**
   * @param {string} start
   * @returns {string[]} the keys of legal moves that begin so
   */
  #mayBecome(start) {
    const legal = this.#moves.filter((_, at) => this.#legal[at]);
    return legal.map(({ key }) => key).filter((key) => key.startsWith(start));
  }

  /**
   * @param {string} character
   * @returns {string | undefined} a move, unless a longer key may yet be meant
   */
  #add(character) {
    this.#typed += character;
    return this.#mayBecome(this.#typed).every((key) => key === this.#typed)
      ? this.#finish()
      : undefined;
  }

  /** @returns {string | undefined} the move that has been typed */
  #finish() {
    const move = this.#moves.find(({ key }) => key === this.#typed);
    this.#typed = "";
    return move?.name;
  }
}
