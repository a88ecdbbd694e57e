/**
 * One tab's history. Every action of the player adds to it, so Undo can always return.
 *
 * A history is immutable, and is plain JSON. The board on show, the address and the storage are all
 * written from it. This module knows no rules and touches no DOM.
 */

/**
 * The colour of each facelet of a solid that is being painted.
 * @typedef {(number | null)[]} Painting
 *
 * All that a player has made. `exercise` is its number. While there is a `painting`, the painter
 * covers the board.
 * @typedef {{from: string, moves: string[], exercise: string | null, painting: Painting | null}} Game
 *
 * What one action did: the values that it set, the number of moves that it kept, and those that it
 * added. A game can have 200,000 moves, so the history does not hold a copy for each action.
 * @typedef {Partial<Omit<Game, "moves">> & {kept: number, added: string[]}} Change
 *
 * A solution on show. It is only a view: the game stays as it is until the player takes over.
 * @typedef {object} Playback
 * @property {string} title
 * @property {string[]} line the moves from the game's start: some of the player's, then the solution
 * @property {number} first where the solution begins in `line`
 * @property {number} step how many of the solution's moves are made
 * @property {number} paused the step at which it last stood still
 *
 * The first `made` changes give the game. The others have been undone.
 * @typedef {{changes: Change[], made: number, playback: Playback | null}} History
 */

/** @type {History} */
export const EMPTY = { changes: [], made: 0, playback: null };

/**
 * @param {History} history
 * @returns {Game} the player's own game
 */
export function own({ changes, made }) {
  /** @type {Game} */
  const game = { from: "", moves: [], exercise: null, painting: null };
  for (const { kept, added, ...values } of changes.slice(0, made)) {
    Object.assign(game, values);
    game.moves.length = kept;
    for (const name of added) game.moves.push(name);
  }
  return game;
}

/**
 * @param {History} history
 * @returns {Game} the game on show, which is the playback's if there is one
 */
export function shown(history) {
  return atStep(history, history.playback?.step ?? 0);
}

/**
 * Browsers limit how often an address may change, so it waits for a playback to stand still.
 * @param {History} history
 * @returns {Game} the game that the address has
 */
export function addressed(history) {
  return atStep(history, history.playback?.paused ?? 0);
}

/**
 * @param {History} history
 * @returns {boolean} whether the board on show is a solver's work, and not the player's own
 */
export function isWatching(history) {
  return history.playback !== null && !areEqual(shown(history).moves, own(history).moves);
}

/**
 * @param {History} history
 * @returns {boolean}
 */
export function canUndo(history) {
  return history.made > 1 || own(history).moves.length > 0 || isWatching(history);
}

/**
 * @param {History} history
 * @returns {boolean}
 */
export function canRedo({ changes, made }) {
  return made < changes.length;
}

/**
 * Starts another game: a scramble, a typed or painted board, or the same one again.
 * @param {History} history
 * @param {{from: string, moves?: string[], exercise?: string | null}} start
 * @returns {History}
 */
export function begin(history, { from, moves = [], exercise = null }) {
  return close(record(history, { from, moves, exercise, painting: null }));
}

/**
 * Follows a link. After a reload that is the tab's own address, which must change nothing.
 * @param {History} history
 * @param {{from: string, moves: string[], exercise: string | null}} link
 * @returns {History}
 */
export function follow(history, link) {
  const isLinked = (/** @type {Game} */ { from, moves, exercise }) =>
    from === link.from && exercise === link.exercise && areEqual(moves, link.moves);
  return [shown(history), addressed(history)].some(isLinked) ? history : begin(history, link);
}

/**
 * Makes a move on the board on show. A playback stays open if the move is its next.
 * @param {History} history
 * @param {string} name
 * @returns {History}
 */
export function move(history, name) {
  const game = shown(history);
  const moves = [...game.moves, name];
  return aligned(record(record(history, game), { ...game, moves }));
}

/**
 * Within a solver's moves it steps back, and before the first it returns to the player's game.
 * @param {History} history
 * @returns {History}
 */
export function undo(history) {
  const [{ changes, made, playback }, game] = [history, own(history)];
  if (playback && !game.painting && isWatching(history)) {
    return playback.step > 0 ? seek(history, playback.step - 1) : close(history);
  }
  if (made > 1) return travel(history, made - 1);
  if (game.moves.length === 0) return history;
  // The first game came from a link, so its moves were made elsewhere. They can be undone too.
  const earlier = { ...game, moves: game.moves.slice(0, -1) };
  const split = [changeTo(earlier, own(EMPTY)), changeTo(game, earlier), ...changes.slice(1)];
  return aligned({ ...history, changes: split });
}

/**
 * @param {History} history
 * @returns {History}
 */
export function redo(history) {
  return canRedo(history) ? travel(history, history.made + 1) : history;
}

/**
 * @param {History} history
 * @param {Painting | null} painting null closes the painter
 * @returns {History}
 */
export function paint(history, painting) {
  return record(history, { ...own(history), painting });
}

/**
 * @param {History} history
 * @returns {History}
 */
export function leaveExercise(history) {
  return record(history, { ...own(history), exercise: null });
}

/**
 * Shows a solution, before its first move.
 * @param {History} history
 * @param {string} title
 * @param {string[]} before the moves from the game's start to the board that it solves
 * @param {string[]} solution
 * @returns {History}
 */
export function watch(history, title, before, solution) {
  const line = before.concat(solution);
  return { ...history, playback: { title, line, first: before.length, step: 0, paused: 0 } };
}

/**
 * Plays on by some of the solution's moves, without standing still.
 * @param {History} history
 * @param {number} moves
 * @returns {History}
 */
export function advance(history, moves) {
  const { playback } = history;
  if (!playback) return history;
  const step = Math.max(0, Math.min(playback.step + moves, playback.line.length - playback.first));
  return { ...history, playback: { ...playback, step } };
}

/**
 * @param {History} history
 * @returns {History}
 */
export function pause(history) {
  const { playback } = history;
  if (!playback || playback.paused === playback.step) return history;
  return { ...history, playback: { ...playback, paused: playback.step } };
}

/**
 * @param {History} history
 * @param {number} step
 * @returns {History}
 */
export function seek(history, step) {
  return pause(advance(history, step - (history.playback?.step ?? 0)));
}

/**
 * Makes the board on show the player's own.
 * @param {History} history
 * @returns {History}
 */
export function takeOver(history) {
  return close(record(history, shown(history)));
}

/**
 * @param {History} history
 * @returns {History}
 */
export function close(history) {
  return { ...history, playback: null };
}

/**
 * @template Item
 * @param {Item[]} some
 * @param {Item[]} others
 * @returns {boolean}
 */
export function areEqual(some, others) {
  return some.length === others.length && sharedLength(some, others) === some.length;
}

/**
 * @param {History} history
 * @param {number} step
 * @returns {Game}
 */
function atStep(history, step) {
  const [game, { playback }] = [own(history), history];
  return playback ? { ...game, moves: playback.line.slice(0, playback.first + step) } : game;
}

/**
 * Makes a game the latest, in place of any that were undone.
 * @param {History} history
 * @param {Game} game
 * @returns {History}
 */
function record(history, game) {
  const [{ changes, made }, before] = [history, own(history)];
  const change = changeTo(game, before);
  const { kept, added, ...values } = change;
  const hasOtherMoves = kept < before.moves.length || added.length > 0;
  if (!hasOtherMoves && Object.keys(values).length === 0) return history;
  return { ...history, changes: [...changes.slice(0, made), change], made: made + 1 };
}

/**
 * @param {Game} game
 * @param {Game} before
 * @returns {Change}
 */
function changeTo({ from, moves, exercise, painting }, before) {
  const kept = sharedLength(moves, before.moves);
  /** @type {Change} */
  const change = { kept, added: moves.slice(kept) };
  if (from !== before.from) change.from = from;
  if (exercise !== before.exercise) change.exercise = exercise;
  if (JSON.stringify(painting) !== JSON.stringify(before.painting)) change.painting = painting;
  return change;
}

/**
 * Goes to the game after so many changes.
 * @param {History} history
 * @param {number} made
 * @returns {History}
 */
function travel(history, made) {
  const moved = { ...history, made };
  const [before, after] = [own(history), own(moved)];
  // A solution is for one start, and is no part of an exercise.
  if (after.from !== before.from || after.exercise !== null) return close(moved);
  return areEqual(after.moves, before.moves) ? moved : aligned(moved);
}

/**
 * Brings a playback to the player's own board, or closes it if its solution does not pass there.
 * @param {History} history
 * @returns {History}
 */
function aligned(history) {
  const [{ moves }, { playback }] = [own(history), history];
  const isOnItsLine =
    playback &&
    moves.length >= playback.first &&
    sharedLength(moves, playback.line) === moves.length;
  return isOnItsLine ? seek(history, moves.length - playback.first) : close(history);
}

/**
 * @template Item
 * @param {Item[]} some
 * @param {Item[]} others
 * @returns {number} how many items both begin with
 */
function sharedLength(some, others) {
  const parting = some.findIndex((item, at) => item !== others[at]);
  return parting < 0 ? some.length : parting;
}
