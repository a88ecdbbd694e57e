/** Draws a solid's stickers, unfolded. Each has its colour's letter, so colour is not the only cue. */

import { svg } from "./dom.js";

/** @typedef {[x: number, y: number]} Point */

const MARGIN = 0.15;
/** The room above the net, for the label of its top side. */
const HEADROOM = 0.3;
const LABEL_HEIGHT = 0.44;
const LETTER_WIDTH = 0.24;
const MOST_PLACES_SHOWN = 6;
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
    size[1] += HEADROOM;
    this.shape = size[0] / size[1];
    this.fillsLowerRight = this.centres.some(([x, y]) => x > 0.75 * size[0] && y > 0.85 * size[1]);
    const viewBox = `${-MARGIN} ${-MARGIN - HEADROOM} ${size}`;
    const labels = layout.sides.map((_, side) => labelOf(layout, side));
    const parts = [...this.facelets, ...labels, this.#arrows];
    this.element = svg("svg", { class: "net", role: "img", viewBox }, ...parts);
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
 * @param {import("./api.js").NetLayout} layout
 * @param {number} side
 * @returns {string} such as "U top"
 */
export function nameOf({ sides, views }, side) {
  return [sides[side], views[side].place].filter(Boolean).join(" ");
}

/**
 * A side's name, on its upper edge. One that stands on its base has it in the middle, or just below
 * the letter of a sticker that is there. Where sides are many, their places would cover the stickers.
 * @param {import("./api.js").NetLayout} layout
 * @param {number} side
 * @returns {SVGElement}
 */
function labelOf(layout, side) {
  const own = layout.facelets.filter((facelet) => facelet.side === side);
  const corners = own.flatMap(({ outline }) => outline);
  const top = Math.min(...corners.map(([, y]) => y));
  const hasUpperEdge = new Set(corners.filter(([, y]) => y === top).map(([x]) => x)).size > 1;
  const [x, middle] = [meanOf(corners, 0), meanOf(corners, 1)];
  const hasCentre = own.some(
    ({ outline }) => Math.hypot(meanOf(outline, 0) - x, meanOf(outline, 1) - middle) < MARGIN,
  );
  const y = hasUpperEdge ? top - MARGIN : middle + (hasCentre ? 1.3 * LABEL_HEIGHT : 0);
  const name = layout.sides.length > MOST_PLACES_SHOWN ? layout.sides[side] : nameOf(layout, side);
  const [width, height] = [(name.length + 1) * LETTER_WIDTH, LABEL_HEIGHT];
  const plate = svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: height / 2 });
  return svg("g", { class: "side-label" }, plate, svg("text", { x, y }, name));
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
