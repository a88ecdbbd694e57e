/** What the drawings of a state have in common. */

import { bridgeScene } from "./bridge.js";
import { jugsScene } from "./jugs.js";
import { solidScene } from "./solid.js";
import { TilesScene } from "./tiles.js";

/**
 * Names a move. It is called when the move's turn comes, since the board may change before then.
 * @typedef {() => string | undefined} Choice
 */

/**
 * `shape` is the drawing's width over its height.
 * @typedef {{
 *   element: Element,
 *   shape: number,
 *   help?: string,
 *   legend?: Element[],
 *   show(position: import("./api.js").Position, effects: (string | null)[], milliseconds: number, next?: string): void,
 *   press?(event: KeyboardEvent): boolean,
 * }} Scene
 */

/**
 * @param {import("./api.js").Problem} problem
 * @param {(choose: Choice) => void} onMove
 * @returns {Scene}
 */
export function createScene({ scene, moves }, onMove) {
  if (scene.kind === "net") return solidScene(scene, moves);
  if (scene.kind === "bridge") return bridgeScene(scene, moves, onMove);
  if (scene.kind === "jugs") return jugsScene(scene);
  return new TilesScene(scene, moves, onMove);
}
