/** A puzzle's board: it turns clicks and arrow keys into moves, and marks hints on the tiles. */

import { html } from "./dom.js";
import { BLANK, Grid } from "./grid.js";

/** @typedef {[rows: number, columns: number]} Direction */

/** @type {Record<string, Direction>} */
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

export class TilesScene {
  #layout;
  #moves;
  #onMove;
  #grid;
  /** Whether every move reverses the first few tiles, as with pancakes. */
  #isStack;
  /** @type {{element: HTMLElement, step: number}[]} */
  #handles = [];
  /** @type {(number | null)[]} */
  #slidCells = [];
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
    const slides = layout.kind === "slide";
    const shifts = moves.some(({ label }) => /^(Swap column|Column) \d/.test(label));
    const isStack = (this.#isStack = layout.destinations.every((to) =>
      to?.every((_, cell) => to[cell] === (cell > to[0] ? cell : to[0] - cell)),
    ));
    this.help = isStack
      ? "Click a pancake to flip the stack from the left up to it, or type the number."
      : "Numbers make moves.";
    if (slides) this.help = "Click a tile, type its number, or use the arrow keys.";
    if (shifts) {
      this.help =
        "Click a tile to move its column. Arrow keys move the tile in focus, and numbers make moves.";
    }

    const grid = (this.#grid = new Grid(layout, slides || shifts || isStack ? "button" : "div"));
    grid.element.onclick = ({ target }) => {
      if (slides || shifts || isStack) onMove(() => this.#clicked(grid.cellOf(target)));
    };
    const hasHandles = shifts && grid.rows === layout.rows.length;
    const parts = hasHandles
      ? [this.#rowHandles(-1), grid.element, this.#rowHandles(1)]
      : [grid.element];
    this.element = html("div", { class: `tiles ${layout.kind}` }, ...parts);
    const across = grid.columns + (hasHandles ? 1 : 0);
    this.shape = across / grid.rows;
    this.element.style.setProperty("--across", `${across}`);

    const goal = new Grid(layout, "div");
    goal.show(layout.goal, 0);
    goal.element.ariaLabel = "Goal";
    this.legend = [goal.element, html("p", { class: "note" }, "The goal. A green tile is home.")];
  }

  /**
   * @param {import("./api.js").Position} position
   * @param {(string | null)[]} effects
   * @param {number} milliseconds
   * @param {string} [next] the next move of a solution that is on show
   */
  show({ picture, cells, moves }, effects, milliseconds, next) {
    [this.#board, this.#slidCells] = [/** @type {string[]} */ (picture), cells];
    this.#grid.show(this.#board, milliseconds);
    const shown = this.#moves.findIndex(({ name }) => name === (next ?? moves.at(-1)));
    this.#board.forEach((_, cell) => {
      const tile = this.#grid.tileOn(cell);
      const step = this.#layout.kind === "slide" ? cells.indexOf(cell) : this.#moveOf(cell);
      tile?.classList.toggle(
        "flipped",
        this.#isStack && cell <= (this.#layout.destinations[shown]?.[0] ?? -1),
      );
      if (tile instanceof HTMLButtonElement) tile.dataset.effect = effects[step] ?? "";
    });
    for (const { element, step } of this.#handles) element.dataset.effect = effects[step] ?? "";
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} whether the key moved a tile
   */
  press({ key, target }) {
    const [direction, slides] = [ARROWS[key], this.#layout.kind === "slide"];
    if (!direction || (!slides && this.#grid.cellOf(target) < 0)) return false;
    const step = () =>
      slides ? this.#sliding(direction) : this.#shifting(this.#grid.cellOf(target), direction);
    this.#onMove(() => this.#moves[step()]?.name);
    return true;
  }

  /**
   * A tile that cannot slide is still named, so that the player can be told why.
   * @param {number} cell
   * @returns {string | undefined}
   */
  #clicked(cell) {
    if (this.#layout.kind !== "slide") return this.#moves[this.#moveOf(cell)]?.name;
    const byTile = this.#moves.find(({ name }) => name === this.#board[cell]);
    return (this.#moves[this.#slidCells.indexOf(cell)] ?? byTile)?.name;
  }

  /**
   * @param {number} cell
   * @returns {number} the place of the move that a click on it makes, or -1
   */
  #moveOf(cell) {
    const flip = () => this.#layout.destinations.findIndex((to) => to?.[0] === cell);
    return this.#isStack ? flip() : this.#shifting(cell, [1, 0]);
  }

  /**
   * Arrows beside the rows, for the pointer. The move buttons do the same for everyone.
   * @param {number} way
   * @returns {HTMLElement}
   */
  #rowHandles(way) {
    const handles = this.#layout.rows.map((columns, row) => {
      const step = this.#shifting(row * columns, [0, way]);
      const element = html("span", {}, step < 0 ? "" : way < 0 ? "‹" : "›");
      element.onclick = () => this.#onMove(() => this.#moves[step]?.name);
      this.#handles.push({ element, step });
      return element;
    });
    return html("div", { class: "handles", "aria-hidden": "true" }, ...handles);
  }

  /**
   * The move that takes a cell's tile one cell in a direction, round the edge if need be.
   * @param {number} cell
   * @param {Direction} direction
   * @returns {number} its place among the moves, or -1
   */
  #shifting(cell, [down, right]) {
    const [rows, columns] = [this.#layout.rows.length, this.#layout.rows[0]];
    const [row, column] = [Math.floor(cell / columns), cell % columns];
    const wanted = ((row + down + rows) % rows) * columns + ((column + right + columns) % columns);
    return this.#layout.destinations.findIndex((to) => wanted !== cell && to?.[cell] === wanted);
  }

  /**
   * The move of the tile that would slide into the gap in a direction.
   * @param {Direction} direction
   * @returns {number} its place among the moves, or -1
   */
  #sliding([down, right]) {
    const cell = this.#board.indexOf(BLANK) - down * this.#layout.rows[0] - right;
    const columnOf = (/** @type {number} */ cell) => cell % this.#layout.rows[0];
    const isInside = columnOf(cell) + right === columnOf(this.#board.indexOf(BLANK));
    return isInside ? this.#slidCells.indexOf(cell) : -1;
  }
}
