/** Draws the jugs and their water. */

import { svg } from "./dom.js";

const HEIGHT = 250;
const FLOOR = 205;
const TALLEST = 168;
const JUG_WIDTH = 110;
/** A larger jug has a mark at the top alone. */
const MOST_MARKS = 12;

/**
 * @param {import("./api.js").JugsLayout} layout
 * @returns {import("./scene.js").Scene}
 */
export function jugsScene({ names, sizes, targets }) {
  const largest = Math.max(...sizes);
  const jugs = sizes.map((size, at) => jug(size, largest, targets, 80 + at * 200));
  const width = 80 + 200 * sizes.length;
  const element = svg("svg", {
    class: "jugs",
    viewBox: `0 0 ${width} ${HEIGHT}`,
    role: "img",
  });
  element.append(...jugs.map(({ drawing }) => drawing));

  return {
    element,
    shape: width / HEIGHT,
    help: "Numbers make moves. A dashed line is an amount to measure.",
    show({ picture }, _, milliseconds) {
      const amounts = /** @type {number[]} */ (picture);
      element.style.setProperty("--pace", `${milliseconds * 2}ms`);
      jugs.forEach(({ water, label }, at) => {
        water.style.scale = `1 ${amounts[at] / sizes[at]}`;
        label.textContent = `${names[at]}: ${amounts[at]} of ${sizes[at]}`;
      });
      element.ariaLabel = jugs.map(({ label }) => label.textContent).join(", ");
    },
  };
}

/**
 * @param {number} size
 * @param {number} largest
 * @param {number[]} targets
 * @param {number} x
 * @returns {{drawing: SVGElement, water: SVGElement, label: SVGElement}}
 */
function jug(size, largest, targets, x) {
  const level = (/** @type {number} */ amount) => (-amount * TALLEST) / largest;
  const [top, rim] = [level(size), level(size) - 14];
  const water = svg("rect", { class: "water moving", y: top, width: JUG_WIDTH, height: -top });
  const label = svg("text", { class: "amount", x: JUG_WIDTH / 2, y: 32 });
  const marked = largest > MOST_MARKS ? [size] : Array.from({ length: size }, (_, at) => at + 1);
  const marks = marked.flatMap((amount) => [
    svg("path", { class: "mark", d: `M0 ${level(amount)} h14` }),
    svg("text", { class: "scale", x: -12, y: level(amount) + 5 }, `${amount}`),
  ]);
  const drawing = svg(
    "g",
    { transform: `translate(${x} ${FLOOR})` },
    water,
    ...marks,
    svg("path", { class: "glass", d: `M-9 ${rim - 6} L0 ${rim + 4} V0 H${JUG_WIDTH} V${rim}` }),
    svg("path", {
      class: "glass",
      d: `M${JUG_WIDTH} ${top * 0.9} c48 0 48 ${-top / 2} 0 ${-top * 0.6}`,
    }),
    label,
  );
  for (const target of new Set(targets.filter((target) => target <= size))) {
    drawing.append(svg("path", { class: "target", d: `M0 ${level(target)} h${JUG_WIDTH}` }));
  }
  return { drawing, water, label };
}
