/** Draws the bridge, its people, the flashlight and the clock. */

import { svg } from "./dom.js";

const WIDTH = 600;
const BANK = 200;
const GROUND = 170;
const PLANKS = 11;

/**
 * @param {import("./api.js").BridgeLayout} layout
 * @returns {import("./scene.js").Scene<import("./api.js").BridgePicture>}
 */
export function bridgeScene({ people, limit }) {
  const spacing = (BANK - 16) / people.length;
  const figures = people.map((name, at) => figure(name, at, Math.min(1, spacing / 44)));
  const flashlight = svg(
    "g",
    { class: "moving" },
    svg("path", { class: "beam", d: "M-6 10 L-92 116 H92 L6 10 Z" }),
    svg("rect", { class: "torch", x: -5, y: -20, width: 10, height: 24, rx: 2 }),
    svg("path", { class: "lamp", d: "M-5 2 H5 L10 13 H-10 Z" }),
  );
  const clock = svg("text", { class: "clock", x: WIDTH / 2, y: 44 });
  const used = svg("rect", { class: "used moving", width: 160, height: 8, rx: 4 });
  const element = svg(
    "svg",
    { class: "bridge", viewBox: `0 0 ${WIDTH} 250`, role: "img" },
    ...landscape(),
    flashlight,
    ...figures,
    clock,
    svg(
      "g",
      { transform: `translate(${WIDTH / 2 - 80} 56)` },
      svg("rect", { class: "track", width: 160, height: 8, rx: 4 }),
      used,
    ),
  );

  return {
    element,
    help: "Number keys make moves.",
    show({ east, flashlight_east, minutes }, milliseconds) {
      const bankStart = (/** @type {boolean} */ isEast) => (isEast ? WIDTH - BANK : 0);
      element.style.setProperty("--pace", `${milliseconds * 2}ms`);
      figures.forEach((person, at) => {
        person.style.translate = `${bankStart(east[at]) + 8 + spacing * (at + 0.5)}px ${GROUND}px`;
      });
      flashlight.style.translate = `${bankStart(flashlight_east) + BANK / 2}px ${GROUND - 116}px`;
      used.style.scale = `${Math.min(1, minutes / limit) || 0} 1`;
      clock.textContent = `${minutes} of ${limit} min`;
      element.classList.toggle("late", minutes > limit);

      const bank = (/** @type {boolean} */ isEast) =>
        people.filter((_, at) => east[at] === isEast).join(", ") || "nobody";
      element.ariaLabel =
        `West: ${bank(false)}. East: ${bank(true)}. ` +
        `The flashlight is ${flashlight_east ? "east" : "west"}. ${minutes} minutes used.`;
    },
  };
}

/** @returns {SVGElement[]} */
function landscape() {
  const [span, east] = [WIDTH - 2 * BANK, WIDTH - BANK];
  const planks = Array.from({ length: PLANKS }, (_, at) => {
    const width = span / PLANKS;
    return svg("rect", {
      class: "wood",
      x: BANK + at * width + 1,
      y: GROUND,
      width: width - 2,
      height: 8,
    });
  });
  const post = (/** @type {number} */ x) =>
    svg("rect", { class: "wood", x: x - 3, y: GROUND - 46, width: 6, height: 58, rx: 2 });
  return [
    svg("rect", { class: "river", y: GROUND + 42, width: WIDTH, height: 40 }),
    svg("path", { class: "bank", d: `M0 ${GROUND} H${BANK} q4 50 34 80 H0 Z` }),
    svg("path", { class: "bank", d: `M${WIDTH} ${GROUND} H${east} q-4 50 -34 80 H${WIDTH} Z` }),
    svg("path", { class: "rope", d: `M${BANK} ${GROUND - 42} q${span / 2} 44 ${span} 0` }),
    ...planks,
    post(BANK),
    post(east),
    svg("text", { class: "side-name", x: BANK / 2, y: GROUND + 48 }, "West"),
    svg("text", { class: "side-name", x: east + BANK / 2, y: GROUND + 48 }, "East"),
  ];
}

/**
 * @param {string} name
 * @param {number} at
 * @param {number} scale
 * @returns {SVGElement}
 */
function figure(name, at, scale) {
  const body = svg(
    "g",
    { transform: `scale(${scale})` },
    svg("circle", { cy: -68, r: 11 }),
    svg("rect", { x: -20, y: -54, width: 40, height: 36, rx: 10 }),
    svg("rect", { x: -12, y: -22, width: 9, height: 22, rx: 3 }),
    svg("rect", { x: 3, y: -22, width: 9, height: 22, rx: 3 }),
    svg("text", { y: -30 }, name),
  );
  return svg("g", { class: `person moving colour-${at % 4}` }, body);
}
