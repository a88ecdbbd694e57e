/** Draws a grid of tiles, and turns clicks and arrow keys into moves. */

import { html } from "./dom.js";

const BLANK = "0";

/** @type {Record<string, [rows: number, columns: number]>} */
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

export class TilesScene {
  #layout;
  #moves;
  #onMove;
  #columns;
  /** @type {Map<string, HTMLElement>} */
  #tiles = new Map();
  /** @type {string[]} */
  #board = [];

  /**
   * @param {import("./api.js").TilesLayout} layout
   * @param {import("./api.js").Problem["moves"]} moves
   * @param {(choose: import("./scene.js").Choice) => void} onMove
   */
  constructor(layout, moves, onMove) {
    this.#layout = layout;
    this.#moves = moves;
    this.#onMove = onMove;
    this.#columns = layout.rows[0];
    const slides = layout.kind === "slide";
    this.help = slides
      ? "Click a tile, type its number, or use the arrow keys."
      : "Click a tile to swap its column. Arrow keys move the tile in focus, and numbers make " +
        "moves (Shift for a minus).";

    const grid = html("div", { class: "grid", role: "group", "aria-label": "Board" });
    for (const label of layout.goal.filter((label) => !slides || label !== BLANK)) {
      const tile = html("button", { class: "tile" }, html("span", {}, label));
      tile.onclick = () => onMove(() => (slides ? label : this.#shifting(label, [1, 0])));
      this.#tiles.set(label, tile);
      grid.append(tile);
    }
    const parts = slides ? [grid] : [this.#rowHandles(-1), grid, this.#rowHandles(1)];
    this.element = html("div", { class: `tiles ${layout.kind}` }, ...parts);
    this.element.style.setProperty("--rows", `${layout.rows.length}`);
    this.element.style.setProperty("--columns", `${this.#columns}`);
  }

  /**
   * @param {string[]} board
   * @param {number} milliseconds
   */
  show(board, milliseconds) {
    for (const [label, tile] of this.#tiles) {
      const [before, cell] = [this.#board.indexOf(label), board.indexOf(label)];
      const [row, column] = this.#coordinates(cell);
      tile.style.translate = translation(row, column);
      tile.classList.toggle("home", this.#layout.goal[cell] === label);
      tile.ariaLabel = `Tile ${label}, row ${row + 1}, column ${column + 1}`;
      if (before < 0 || before === cell) continue;
      tile.getAnimations().forEach((animation) => animation.cancel());
      if (milliseconds > 0) {
        tile.animate(this.#journey(before, cell), { duration: milliseconds, easing: "ease-out" });
      }
    }
    this.#board = board;
    this.element.dataset.board = board.join("");
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} whether the key was an arrow
   */
  press({ key, target }) {
    const direction = ARROWS[key];
    if (!direction) return false;
    const focused = [...this.#tiles].find(([, tile]) => tile === target)?.[0];
    if (this.#layout.kind === "slide") this.#onMove(() => this.#sliding(direction));
    else if (focused) this.#onMove(() => this.#shifting(focused, direction));
    else this.#tiles.get(this.#board[0])?.focus();
    return true;
  }

  /**
   * Arrows beside the rows, for the pointer. The move buttons do the same for everyone.
   * @param {number} way
   * @returns {HTMLElement}
   */
  #rowHandles(way) {
    const handles = this.#layout.rows.map((_, row) => {
      const handle = html("button", { tabindex: -1 }, way < 0 ? "‹" : "›");
      const choose = () => this.#shifting(this.#board[row * this.#columns], [0, way]);
      handle.onclick = () => this.#onMove(choose);
      return handle;
    });
    return html("div", { class: "handles", "aria-hidden": "true" }, ...handles);
  }

  /**
   * @param {number} cell
   * @returns {[row: number, column: number]}
   */
  #coordinates(cell) {
    return [Math.floor(cell / this.#columns), cell % this.#columns];
  }

  /**
   * The move that takes a tile one cell in a direction, round the edge if need be.
   * @param {string} label
   * @param {[number, number]} direction
   * @returns {string | undefined}
   */
  #shifting(label, [down, right]) {
    const [cell, rows, columns] = [
      this.#board.indexOf(label),
      this.#layout.rows.length,
      this.#columns,
    ];
    const [row, column] = this.#coordinates(cell);
    const wanted = ((row + down + rows) % rows) * columns + ((column + right + columns) % columns);
    return this.#moves[this.#layout.destinations.findIndex((to) => to?.[cell] === wanted)]?.name;
  }

  /**
   * The tile that would slide into the gap in a direction.
   * @param {[number, number]} direction
   * @returns {string | undefined}
   */
  #sliding([down, right]) {
    const [row, column] = this.#coordinates(this.#board.indexOf(BLANK));
    const isInside = column - right >= 0 && column - right < this.#columns;
    return isInside ? this.#board[(row - down) * this.#columns + column - right] : undefined;
  }

  /**
   * A tile that goes round the edge leaves by one side and comes back by the other.
   * @param {number} from
   * @param {number} to
   * @returns {Keyframe[]}
   */
  #journey(from, to) {
    const [[oldRow, oldColumn], [row, column]] = [this.#coordinates(from), this.#coordinates(to)];
    const start = { translate: translation(oldRow, oldColumn) };
    const end = { translate: translation(row, column) };
    const wraps = oldRow === row && Math.abs(column - oldColumn) === this.#columns - 1;
    if (!wraps || this.#layout.kind === "slide") return [start, end];
    const halfStep = Math.sign(oldColumn - column) / 2;
    const leaving = { translate: translation(row, oldColumn + halfStep), opacity: 0, offset: 0.5 };
    const entering = { ...leaving, translate: translation(row, column - halfStep) };
    return [start, leaving, entering, end];
  }
}

/**
 * @param {number} row
 * @param {number} column
 * @returns {string}
 */
function translation(row, column) {
  return `${column * 100}% ${row * 100}%`;
}
