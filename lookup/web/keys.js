/** Moves that are typed: `4`, `-1` or `12`; and on a solid `r`, Shift with `r`, `2r`, `rw` or `.r`. */

/** How long `1` waits to see whether it is the start of `12`. */
const AMBIGUOUS_MILLISECONDS = 700;
/** How long `-` waits for its number. */
const UNFINISHED_MILLISECONDS = 1500;

export class MoveKeys {
  /** For each sequence of keys, the name of its move. */
  #moves;
  #isSolid;
  #onMove;
  #typed = "";
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /**
   * @param {import("./api.js").Problem} problem
   * @param {(name: string) => void} onMove
   */
  constructor({ moves, scene }, onMove) {
    const names = moves.map(({ name }) => name);
    this.#isSolid = scene.kind === "net";
    this.#moves = new Map(
      moves.map(({ name, key }) => [this.#isSolid ? keysOfTurn(name, names) : key, name]),
    );
    this.#onMove = onMove;
  }

  /** @returns {string} how the turns of a solid are typed */
  get help() {
    const ways = [
      "A move's letters make it, and with Shift make it backwards.",
      this.#begins("2") && "A 2 before them makes it twice.",
      this.#begins(".") && "A full stop before a letter makes the move that has a small letter.",
    ];
    return ways.filter(Boolean).join(" ");
  }

  /**
   * What is typed names a move whether or not that is legal, so `10` is never taken for `1`.
   * @param {KeyboardEvent} event
   * @returns {boolean} whether the key was part of a move
   */
  press(event) {
    if (event.key === "Shift") return false;
    const character = this.#characterOf(event);
    if (!this.#begins(this.#typed + character)) {
      // The `3` of `-3` is not meant as the move 3.
      const isMistyped = this.#typed !== "" && !this.#moves.has(this.#typed);
      this.#finish();
      if (isMistyped || !this.#begins(character)) return isMistyped;
    }
    const typed = (this.#typed += character);
    const mayGoOn = [...this.#moves.keys()].some(
      (keys) => keys !== typed && keys.startsWith(typed),
    );
    const wait = this.#moves.has(typed) ? AMBIGUOUS_MILLISECONDS : UNFINISHED_MILLISECONDS;
    clearTimeout(this.#timer);
    if (mayGoOn) this.#timer = setTimeout(() => this.#finish(), wait);
    else this.#finish();
    return true;
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {string}
   */
  #characterOf({ key, code, shiftKey }) {
    // Only Shift reverses a turn. Caps Lock does not.
    if (this.#isSolid) return shiftKey ? key.toUpperCase() : key.toLowerCase();
    // Shift with a digit is its negative, but some layouts need Shift for the digits themselves.
    const isMinus = shiftKey && code.startsWith("Digit") && !/[\d-]/.test(key);
    return isMinus ? code.replace("Digit", "-") : key;
  }

  /**
   * @param {string} start
   * @returns {boolean} whether some move is typed with this first
   */
  #begins(start) {
    return [...this.#moves.keys()].some((keys) => keys.startsWith(start));
  }

  #finish() {
    const name = this.#moves.get(this.#typed);
    clearTimeout(this.#timer);
    this.#typed = "";
    if (name !== undefined) this.#onMove(name);
  }
}

/**
 * Shift is taken for the prime. So where `u` and `U` are two moves, the first needs a full stop.
 * @param {string} name
 * @param {string[]} names those of all the moves
 * @returns {string}
 */
function keysOfTurn(name, names) {
  const [, letters, amount = ""] = name.match(/^(\d?\p{L}+)(2'|2|')?$/u) ?? [];
  if (!letters) return name;
  const [small, capitals] = [letters.toLowerCase(), letters.toUpperCase()];
  const stop = letters !== capitals && names.includes(capitals) ? "." : "";
  return stop + amount.replace("'", "") + (amount.endsWith("'") ? capitals : small);
}
