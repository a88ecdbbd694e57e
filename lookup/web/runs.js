/** The searches that have been run in a tab. They outlast a reload, and return with their start. */

import { counted } from "./dom.js";
import { areEqual } from "./history.js";
import { recall, remember } from "./storage.js";

/**
 * @typedef {object} Run
 * @property {import("./api.js").Search} search
 * @property {string} title that of its method
 * @property {string} name the title, with whatever sets this run apart
 * @property {import("./api.js").Report} [report] its latest figures
 * @property {string} outcome
 * @property {boolean} [isTrimmed] whether its moves were too many to be stored
 */

/** A browser stores about five million characters for a page, and the games need those more. */
const MOST_RUNS_STORED = 200;
const MOST_MOVES_STORED = 50_000;
const MOST_MOVES_NAMED = 6;

export class Runs {
  /**
   * The oldest first.
   * @type {Run[]}
   */
  #all;
  #key;

  /** @param {string} problem */
  constructor(problem) {
    this.#key = `runs ${problem}`;
    this.#all = recall(this.#key, []);
  }

  /**
   * @param {string} start
   * @returns {Run[]} the runs from that start, the latest first. A search that is repeated is there once.
   */
  from(start) {
    const runs = this.#all.filter(({ search }) => search.from === start).reverse();
    return runs.filter((run, at) => !runs.slice(0, at).some((later) => areTwins(run, later)));
  }

  /**
   * @param {import("./api.js").Search} search
   * @param {string} title
   * @param {string} state the board that is searched from, as text
   * @returns {Run}
   */
  begin(search, title, state) {
    const { heuristic, repeats, moves } = search;
    const after =
      moves.length > MOST_MOVES_NAMED
        ? `after ${counted(moves.length, "move")}, at ${state}`
        : `after ${moves.join(" ")}`;
    const details = [heuristic, repeats && `repeats: ${repeats}`, moves.length > 0 && after];
    const run = {
      search,
      title,
      name: [title, ...details.filter(Boolean)].join(", "),
      outcome: "",
    };
    this.#all.push(run);
    return run;
  }

  /**
   * A run replaces an earlier one of the same search, unless only the earlier one had an answer.
   * @param {Run} run
   * @param {string} outcome
   */
  end(run, outcome) {
    const twin = this.#all.slice(0, this.#all.indexOf(run)).find((other) => areTwins(other, run));
    const dropped = twin && hasAnswer(twin) && !hasAnswer(run) ? run : twin;
    run.outcome = outcome;
    this.#all = this.#all.filter((other) => other !== dropped);
    this.#save();
  }

  #save() {
    let room = MOST_MOVES_STORED;
    const trimmed = (/** @type {Run} */ run) => {
      const { search, report } = run;
      const moves = search.moves.length + (report?.moves?.length ?? 0);
      if (moves <= room) {
        room -= moves;
        return run;
      }
      const figures = report && { ...report, moves: null };
      return { ...run, search: { ...search, moves: [] }, report: figures, isTrimmed: true };
    };
    const ended = this.#all.filter((run) => run.outcome || hasAnswer(run));
    remember(this.#key, ended.slice(-MOST_RUNS_STORED).reverse().map(trimmed).reverse());
  }
}

/**
 * @param {import("./api.js").Report} report
 * @param {import("./api.js").Search} search
 * @param {string | null} costUnit
 * @returns {string} what there is to say beside the figures
 */
export function outcomeOf(
  { status, reason, moves, cost, at_least },
  { method, repeats },
  costUnit,
) {
  if (status === "unsolvable") return `No solution: ${reason}.`;
  if (status === "gave up") {
    const couldDrop = ["bfs", "dfs"].includes(method) && repeats !== "seen";
    const advice = couldDrop ? "Set Repeats to “drop any seen before”" : "Try another method";
    return `Gave up: ${reason}. ${advice}, or scramble less.`;
  }
  if (!moves) return "Too long to watch.";
  if (moves.length === 0) return "Already solved.";
  if (method !== "quick") return costUnit ? `It takes ${cost} ${costUnit}.` : "";
  return at_least ? `The shortest has at least ${at_least} moves.` : "It is a shortest one.";
}

/**
 * @param {Run} run
 * @returns {boolean}
 */
function hasAnswer({ report }) {
  return report !== undefined && report.status !== "searching";
}

/**
 * @param {Run} one
 * @param {Run} other
 * @returns {boolean} whether they are the same search of the same game
 */
function areTwins(one, other) {
  const hasSameName = one.search.from === other.search.from && one.name === other.name;
  const isKnownByName = one.isTrimmed || other.isTrimmed;
  return hasSameName && (isKnownByName || areEqual(one.search.moves, other.search.moves));
}
