/** Draws tiles in rows, which may be ragged, with tiles that repeat or are twisted. */

import { html } from "./dom.js";

export const BLANK = "0";
/** A row with more letters than this is folded, or it could not be read on a phone. */
const MOST_LETTERS = 20;
const FOLDED_ROW = 8;

export class Grid {
  /**
   * The row and the column at which each cell is drawn.
   * @type {[row: number, column: number][]}
   */
  places = [];
  /** @type {Map<string, HTMLElement>} */
  #tiles = new Map();
  /**
   * For each cell, its tile's key in `#tiles`.
   * @type {string[]}
   */
  #keys = [];
  #layout;

  /**
   * @param {import("./api.js").TilesLayout} layout
   * @param {"button" | "div"} tag
   */
  constructor(layout, tag) {
    this.#layout = layout;
    const letters = Math.max(...layout.goal.map((word) => labelOf(word).length));
    const longest = Math.max(...layout.rows);
    // Folding a board that is already about square would only make its tiles smaller.
    const isFolded = longest * letters > MOST_LETTERS && longest > 2 * layout.rows.length;
    const folded = Math.max(FOLDED_ROW, Math.ceil(Math.sqrt(layout.goal.length)));
    this.columns = isFolded ? Math.min(longest, folded) : longest;
    this.rows = 0;
    for (const cells of layout.rows) {
      for (let at = 0; at < cells; at++) {
        this.places.push([this.rows + Math.floor(at / this.columns), at % this.columns]);
      }
      this.rows += Math.ceil(cells / this.columns);
    }
    this.element = html("div", { class: "grid", role: "group", "aria-label": "Board" });
    const sizes = { rows: this.rows, columns: this.columns, letters: Math.max(letters, 2) };
    for (const [name, size] of Object.entries(sizes)) {
      this.element.style.setProperty(`--${name}`, `${size}`);
    }
    keysOf(layout.goal).forEach((key, cell) => {
      if (layout.kind === "slide" && layout.goal[cell] === BLANK) return;
      const tile = html(tag, tag === "div" ? { class: "tile", role: "img" } : { class: "tile" });
      tile.append(html("span", {}, labelOf(layout.goal[cell]), html("small")));
      this.#tiles.set(key, tile);
      this.element.append(tile);
    });
  }

  /**
   * @param {number} cell
   * @returns {HTMLElement | undefined}
   */
  tileOn(cell) {
    return this.#tiles.get(this.#keys[cell]);
  }

  /**
   * @param {EventTarget | null} target
   * @returns {number} the cell of the tile that it is or is in, or -1
   */
  cellOf(target) {
    const tile = target instanceof Element ? target.closest(".tile") : null;
    return this.#keys.findIndex((key) => this.#tiles.get(key) === tile);
  }

  /**
   * @param {string[]} board
   * @param {number} milliseconds
   */
  show(board, milliseconds) {
    const before = this.#keys;
    this.#keys = keysOf(board, before);
    this.#keys.forEach((key, cell) => {
      const [tile, [row, column]] = [this.#tiles.get(key), this.places[cell]];
      if (!tile) return;
      const twist = board[cell].slice(labelOf(board[cell]).length);
      tile.style.translate = translation(row, column);
      tile.classList.toggle("home", this.#layout.goal[cell] === board[cell]);
      tile.ariaLabel = `Tile ${board[cell]}, row ${row + 1}, column ${column + 1}`;
      tile.querySelector("small")?.replaceChildren(twist);
      const from = before.indexOf(key);
      if (from < 0 || from === cell) return;
      tile.getAnimations().forEach((animation) => animation.cancel());
      if (milliseconds > 0) {
        tile.animate(this.#journey(from, cell), { duration: milliseconds, easing: "ease-out" });
      }
    });
  }

  /**
   * A tile that goes round the edge leaves by one side and comes back by the other.
   * @param {number} from
   * @param {number} to
   * @returns {Keyframe[]}
   */
  #journey(from, to) {
    const [[oldRow, oldColumn], [row, column]] = [this.places[from], this.places[to]];
    const start = { translate: translation(oldRow, oldColumn) };
    const end = { translate: translation(row, column) };
    const wraps = oldRow === row && Math.abs(column - oldColumn) === this.columns - 1;
    if (!wraps || this.#layout.kind === "slide") return [start, end];
    const halfStep = Math.sign(oldColumn - column) / 2;
    const leaving = { translate: translation(row, oldColumn + halfStep), opacity: 0, offset: 0.5 };
    const entering = { ...leaving, translate: translation(row, column - halfStep) };
    return [start, leaving, entering, end];
  }
}

/**
 * @param {string} word a tile, perhaps with a twist: `UFR+1`
 * @returns {string}
 */
function labelOf(word) {
  return word.split("+")[0];
}

/**
 * Tells equal tiles apart by a number. One that could have stayed on its cell keeps its own.
 * @param {string[]} board
 * @param {string[]} before
 * @returns {string[]}
 */
function keysOf(board, before = []) {
  const labels = board.map(labelOf);
  const stayed = labels.map((label, cell) =>
    labelOf(before[cell] ?? "") === label ? before[cell] : "",
  );
  const taken = new Set(stayed);
  return labels.map((label, cell) => {
    let [key, number] = [stayed[cell], 0];
    while (!stayed[cell] && taken.has(key)) key = `${label}+${number++}`;
    taken.add(key);
    return key;
  });
}

/**
 * @param {number} row
 * @param {number} column
 * @returns {string}
 */
function translation(row, column) {
  return `${column * 100}% ${row * 100}%`;
}
