/** Draws a solid's stickers, unfolded. Each has its colour's letter, so colour is not the only cue. */

import { svg } from "./dom.js";

/** @typedef {[x: number, y: number]} Point */

const MARGIN = 0.15;
const RING_RADIUS = 0.34;

export class Net {
  /** @type {SVGElement[]} */
  facelets;
  /** @type {Point[]} */
  centres;
  #layout;
  #arrows = svg("g", { class: "arrows" });

  /** @param {import("./api.js").NetLayout} layout */
  constructor(layout) {
    this.#layout = layout;
    this.centres = layout.facelets.map(({ outline }) => [meanOf(outline, 0), meanOf(outline, 1)]);
    this.facelets = layout.facelets.map(({ outline }, at) => {
      const [x, y] = this.centres[at];
      const shape = svg("polygon", { points: outline.join(" ") });
      const ring = svg("circle", { cx: x, cy: y, r: RING_RADIUS });
      return svg("g", { class: "facelet" }, shape, ring, svg("text", { x, y }));
    });
    const corners = layout.facelets.flatMap(({ outline }) => outline);
    const size = [0, 1].map((axis) => Math.max(...corners.map((at) => at[axis])) + 2 * MARGIN);
    this.shape = size[0] / size[1];
    const attributes = { class: "net", role: "img", viewBox: `${-MARGIN} ${-MARGIN} ${size}` };
    this.element = svg("svg", attributes, ...this.facelets, this.#arrows);
  }

  /** @param {(number | null)[]} colours each facelet's place in the palette */
  show(colours) {
    const { palette, sides, facelets } = this.#layout;
    const letters = colours.map((colour) => (colour === null ? "" : letterOf(palette[colour])));
    this.facelets.forEach((facelet, at) => {
      const colour = colours[at];
      facelet.style.fill = colour === null ? "" : `rgb(${palette[colour].rgb})`;
      facelet.lastElementChild?.replaceChildren(letters[at]);
    });
    const onSide = (/** @type {number} */ side) =>
      letters.filter((_, at) => facelets[at].side === side).map((letter) => letter || "?");
    this.element.ariaLabel = sides
      .map((name, side) => `${name}: ${onSide(side).join("")}`)
      .join(", ");
  }

  /** @param {import("./api.js").Turn} [turn] the move that comes next, if any */
  point(turn) {
    const arrows = turn?.arrows.map((outline) => svg("path", { d: `M${outline.join(" ")}z` }));
    this.#arrows.replaceChildren(...(arrows ?? []));
    this.mark("turning", turn?.turning);
    this.mark("pivot", turn?.pivots);
  }

  /**
   * @param {string} kind a class of `scenes.css`
   * @param {number[]} [marked] the facelets that are to have it, and no others
   */
  mark(kind, marked = []) {
    this.facelets.forEach((facelet, at) => facelet.classList.toggle(kind, marked.includes(at)));
  }
}

/**
 * @param {(number | null)[]} sides for each facelet, the side whose colour it shows
 * @param {number[]} scheme each side's place in the palette
 * @returns {(number | null)[]} each facelet's place in the palette
 */
export function inColours(sides, scheme) {
  return sides.map((side) => (side === null ? null : scheme[side]));
}

/**
 * @param {{name: string}} colour
 * @returns {string}
 */
export function letterOf({ name }) {
  return name[0].toUpperCase();
}

/**
 * @param {Point[]} points
 * @param {number} axis
 * @returns {number}
 */
function meanOf(points, axis) {
  return points.reduce((sum, point) => sum + point[axis], 0) / points.length;
}
