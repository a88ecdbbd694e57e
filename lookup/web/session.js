/**
 * Keeps a tab's history, the server's verdict on it, and their copy in storage in step.
 *
 * The server has the rules. An action takes effect only once the server has judged the board that
 * it leads to, so a refused move or a lost connection leaves everything as it was.
 */

import * as api from "./api.js";
import * as history from "./history.js";
import { recall, remember } from "./storage.js";

/** @typedef {(now: history.History) => history.History | Promise<history.History>} Action */

export class Session {
  /** @type {history.History} */
  history;
  /**
   * The board on show, as the server has judged it.
   * @type {api.Position | undefined}
   */
  position;
  /** @type {boolean} */
  wantsHints;
  #problem;
  #deal;
  /** Each action waits for the last one's answer, so that fast typing loses no move. */
  #queue = Promise.resolve();
  /**
   * The latest answer. Many actions, such as a dab of paint, leave the board as it is.
   * @type {{request: api.Play, position: api.Position} | undefined}
   */
  #latest;

  /**
   * @param {string} problem
   * @param {() => Promise<string>} deal gives the start of the first game
   */
  constructor(problem, deal) {
    this.#problem = problem;
    this.#deal = deal;
    const stored = recall(`history ${problem}`, { history: history.EMPTY, wantsHints: false });
    this.history = stored.history;
    this.wantsHints = stored.wantsHints;
  }

  /**
   * @param {Action} action
   * @param {boolean} [isRacing] whether the boards go by too fast for hints to be read
   * @returns {Promise<void>} which fails if the action is refused
   */
  act(action, isRacing = false) {
    const done = this.#queue.then(async () => {
      let next = await action(this.history);
      if (next.made === 0) next = await this.begin(next, await this.#deal());
      const { from, moves, exercise } = history.shown(next);
      const hints = this.wantsHints && !exercise && !isRacing;
      const mover = history.isWatching(next) ? "solver" : "person";
      const position = await this.#ask({ from, moves, hints, mover });
      if (position.refused) throw new Error(position.refused);
      [this.history, this.position] = [next, position];
    });
    this.#queue = done.catch(() => {});
    return done;
  }

  /**
   * The action that starts a game from a board or a scramble, as it was typed.
   * @param {history.History} now
   * @param {string} typed
   * @param {string} [notation]
   * @returns {Promise<history.History>}
   */
  async begin(now, typed, notation) {
    const hints = this.wantsHints;
    const { from } = await this.#ask({ from: typed, moves: [], hints, mover: "person", notation });
    return history.begin(now, { from });
  }

  /**
   * The action that follows a link.
   * @param {history.History} now
   * @param {import("./link.js").LinkedGame} link
   * @returns {Promise<history.History>}
   */
  async follow(now, { from, moves, exercise }) {
    const position = await this.#ask({ from, moves, hints: false, mover: "person" });
    if (position.refused) {
      throw new Error(`move ${position.moves.length + 1} is refused. ${position.refused}`);
    }
    return history.follow(now, { from: position.from, moves, exercise });
  }

  save() {
    remember(`history ${this.#problem}`, { history: this.history, wantsHints: this.wantsHints });
  }

  /**
   * @param {api.Play} request
   * @returns {Promise<api.Position>}
   */
  async #ask(request) {
    const latest = this.#latest;
    if (latest && isSameRequest(latest.request, request)) return latest.position;
    const position = await api.play(this.#problem, request);
    this.#latest = { request: { ...request, from: position.from }, position };
    return position;
  }
}

/**
 * @param {api.Play} one
 * @param {api.Play} other
 * @returns {boolean}
 */
function isSameRequest(one, other) {
  const hasSameBoard = one.from === other.from && history.areEqual(one.moves, other.moves);
  return hasSameBoard && one.hints === other.hints && one.mover === other.mover;
}
