/** Draws the bridge, its people, the flashlight and the clock. */

import { html, setAvailable, svg } from "./dom.js";

const WIDTH = 600;
const HEIGHT = 250;
const BANK = 200;
const GROUND = 170;
const PLANKS = 11;

/**
 * @param {import("./api.js").BridgeLayout} layout
 * @param {import("./api.js").Problem["moves"]} moves
 * @param {(choose: import("./scene.js").Choice) => void} onMove
 * @returns {import("./scene.js").Scene}
 */
export function bridgeScene({ people, limit }, moves, onMove) {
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
    { class: "bridge", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img" },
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

  /** @type {number[]} */
  let chosen = [];
  const alone = html("button", { class: "alone primary" }, "Cross alone");
  const choose = (/** @type {number[]} */ some) => {
    chosen = some.sort((a, b) => a - b);
    figures.forEach((person, at) => person.classList.toggle("chosen", chosen.includes(at)));
    setAvailable(alone, chosen.length > 0);
  };
  const cross = () => {
    const name = chosen.map((at) => people[at]).join("+");
    choose([]);
    onMove(() => name);
  };
  alone.onclick = cross;
  figures.forEach((person, at) => {
    person.onclick = () => {
      choose(chosen.includes(at) ? [] : [...chosen, at]);
      if (chosen.length === 2) cross();
    };
  });

  return {
    element: html("div", { class: "crossing" }, element, alone),
    shape: WIDTH / HEIGHT,
    help: "Tap two people to send them over, or one and then “Cross alone”. Numbers make moves.",
    show({ picture }, effects, milliseconds) {
      const { east, flashlight_east, minutes } = /** @type {import("./api.js").BridgePicture} */ (
        picture
      );
      const advised = moves[effects.indexOf("closer")]?.name.split("+") ?? [];
      choose([]);
      const bankStart = (/** @type {boolean} */ isEast) => (isEast ? WIDTH - BANK : 0);
      element.style.setProperty("--pace", `${milliseconds * 2}ms`);
      figures.forEach((person, at) => {
        person.dataset.effect = advised.includes(people[at]) ? "closer" : "";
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
    svg("rect", { class: "reach", x: -23, y: -90, width: 46, height: 96, rx: 10 }),
    svg("circle", { cy: -68, r: 11 }),
    svg("rect", { x: -20, y: -54, width: 40, height: 36, rx: 10 }),
    svg("rect", { x: -12, y: -22, width: 9, height: 22, rx: 3 }),
    svg("rect", { x: 3, y: -22, width: 9, height: 22, rx: 3 }),
    svg("text", { y: -30 }, name),
  );
  return svg("g", { class: `person moving colour-${at % 4}` }, body);
}
