/** What the drawings of a state have in common. */

import { bridgeScene } from "./bridge.js";
import { jugsScene } from "./jugs.js";
import { SolidScene } from "./solid.js";
import { TilesScene } from "./tiles.js";

/**
 * Names a move. It is called when the move's turn comes, since the board may change before then.
 * @typedef {() => string | undefined} Choice
 *
 * What a scene can ask for: a move, or a solution of what is on show or of a new start.
 * @typedef {{move(choose: Choice): void, solve(start?: string): Promise<void>}} Actions
 */

/**
 * @typedef {{
 *   element: Element,
 *   help: string,
 *   legend?: Element[],
 *   show(position: import("./api.js").Position, effects: (string | null)[], milliseconds: number, next?: string): void,
 *   takesLetters?: boolean,
 *   press?(event: KeyboardEvent): boolean,
 * }} Scene
 */

/**
 * @param {import("./api.js").Problem} problem
 * @param {Actions} actions
 * @returns {Scene}
 */
export function createScene({ scene, moves }, actions) {
  if (scene.kind === "net") return new SolidScene(scene, moves, actions);
  if (scene.kind === "bridge") return bridgeScene(scene, moves, actions.move);
  if (scene.kind === "jugs") return jugsScene(scene);
  return new TilesScene(scene, moves, actions.move);
}
