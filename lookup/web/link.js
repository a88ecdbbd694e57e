/** A game as the part of an address after its `#`. `src/notation/page_link.rs` reads these too. */

/** One of a link's moves. A comma in brackets belongs to a name such as `(1,0)`. */
const MOVE = /(?:\([^()]*\)|[^,])+/g;

/** @typedef {{from?: string, moves: string[], exercise: string | null}} LinkedGame */

/**
 * @param {string} problem
 * @param {LinkedGame} game
 * @returns {string}
 */
export function linkTo(problem, { from, moves, exercise }) {
  const link = new URLSearchParams({ problem });
  if (from) link.set("from", from);
  if (moves.length > 0) link.set("moves", moves.join(","));
  if (exercise) link.set("exercise", exercise);
  return `#${link}`;
}

/**
 * @param {string} hash
 * @returns {{problem: string | null, game?: LinkedGame}} with no game if it only names a tab
 */
export function readLink(hash) {
  const link = new URLSearchParams(hash.slice(1));
  const [problem, from] = [link.get("problem"), link.get("from") ?? undefined];
  const moves = link.get("moves")?.match(MOVE) ?? [];
  if (from === undefined && moves.length === 0) return { problem };
  return { problem, game: { from, moves, exercise: link.get("exercise") || null } };
}
