/** A solid puzzle's scene: its net with the next move's arrows, and the way to paint it. */

import { html } from "./dom.js";
import { Net } from "./net.js";
import { Painter } from "./painter.js";

export class SolidScene {
  help = "";
  takesLetters = true;
  #layout;
  #names;
  #net;
  #goal;
  #next = html("strong", { class: "next" });
  /** It waits for the first board, which brings the colours to paint with. */
  #paint = html("button", { disabled: "" }, "Paint the stickers");
  /** @type {(number | null)[]} */
  #colours = [];
  /** @type {number[]} */
  #scheme = [];

  /**
   * @param {import("./api.js").NetLayout} layout
   * @param {import("./api.js").Problem["moves"]} moves
   * @param {import("./scene.js").Actions} actions
   */
  constructor(layout, moves, { solve }) {
    this.#layout = layout;
    this.#names = moves.map(({ name }) => name);
    this.#net = new Net(layout);
    this.#goal = new Net(layout);
    this.legend = [this.#goal.element, html("p", { class: "note" }, "The goal")];

    const paint = this.#paint;
    const solveNow = html("button", { class: "primary" }, "Solve");
    const buttons = html("div", { class: "row" }, paint, solveNow);
    const playing = html("div", { class: "solid" }, this.#net.element, this.#next, buttons);
    const setPainting = (/** @type {boolean} */ isPainting) => {
      playing.hidden = isPainting;
      painter.element.hidden = !isPainting;
      if (isPainting) painter.open(this.#colours, this.#scheme);
      else paint.focus({ preventScroll: true });
    };
    const painter = new Painter(layout, solve, () => setPainting(false));
    painter.element.hidden = true;
    paint.onclick = () => setPainting(true);
    solveNow.onclick = () => solve();
    this.element = html("div", { class: "solids" }, playing, painter.element);
  }

  /**
   * @param {import("./api.js").Position} position
   * @param {(string | null)[]} _effects
   * @param {number} _milliseconds
   * @param {string} [next]
   */
  show({ picture, goal, colours, misplaced, twisted }, _effects, _milliseconds, next) {
    const scheme = (this.#scheme = colours ?? []);
    const colourOf = (/** @type {number | null} */ side) => (side === null ? null : scheme[side]);
    this.#colours = /** @type {(number | null)[]} */ (picture).map(colourOf);
    this.#paint.disabled = false;
    this.#net.show(this.#colours);
    this.#net.mark("misplaced", misplaced);
    this.#net.mark("twisted", twisted);
    this.#goal.show(goal?.map(colourOf) ?? []);
    this.#net.point(this.#layout.turns[this.#names.indexOf(next ?? "")]);
    this.#next.textContent = next ? `Next: ${next}` : "";
  }
}
