/** A solid puzzle's scene: its net, with the next move drawn on it. */

import { html } from "./dom.js";
import { inColours, Net } from "./net.js";

/**
 * @param {import("./api.js").NetLayout} layout
 * @param {import("./api.js").Problem["moves"]} moves
 * @returns {import("./scene.js").Scene}
 */
export function solidScene(layout, moves) {
  const [net, goalNet] = [new Net(layout), new Net(layout)];
  const nextName = html("strong", { class: "next" });
  nextName.classList.toggle("left", net.fillsLowerRight);
  return {
    element: html("div", { class: "unfolded" }, net.element, nextName),
    shape: net.shape,
    legend: [goalNet.element, html("p", { class: "note" }, "The goal")],
    show({ picture, goal = [], colours, misplaced, twisted }, _effects, _milliseconds, next) {
      net.show(inColours(/** @type {(number | null)[]} */ (picture), colours ?? []));
      net.mark("misplaced", misplaced);
      net.mark("twisted", twisted);
      net.point(layout.turns[moves.findIndex(({ name }) => name === next)]);
      goalNet.show(inColours(goal, colours ?? []));
      nextName.textContent = next ? `Next: ${next}` : "";
    },
  };
}
