/** The solvers, side by side. Their results stay for as long as they are about one position. */

import * as api from "./api.js";
import { find, fromTemplate, grouped, html, sentence } from "./dom.js";

/**
 * A position to solve, and where to show a solution of it.
 * @typedef {object} Question
 * @property {string} from
 * @property {string[]} moves
 * @property {(title: string, moves: string[], isAskedFor: boolean) => void} show
 *
 * @typedef {{method: string, title: string, isInformed?: boolean, isDeepening?: boolean}} Method
 * @typedef {(method: Method) => Promise<[Question, api.Search] | undefined>} Ask
 */

/** @type {Method[]} */
const METHODS = [
  { method: "bfs", title: "Breadth-first" },
  { method: "dfs", title: "Depth-first" },
  { method: "iddfs", title: "Deepening", isDeepening: true },
  { method: "ucs", title: "Uniform cost" },
  { method: "greedy", title: "Greedy", isInformed: true },
  { method: "astar", title: "A*", isInformed: true },
  { method: "idastar", title: "IDA*", isInformed: true, isDeepening: true },
  { method: "table", title: "Table" },
  { method: "quick", title: "Quick" },
];
/** The methods that are no textbook searches, and that only a puzzle has. */
const OF_PUZZLES = ["table", "quick"];
const NOTHING = "–";

export class Solvers {
  #subject = "";
  #solvers;

  /**
   * @param {HTMLElement} panel
   * @param {api.Problem} problem
   * @param {() => Promise<Question | undefined>} question
   */
  constructor(panel, { id, heuristics, cost_unit, depths }, question) {
    /** @type {HTMLSelectElement[]} */
    const [repeats, heuristic] = [find(panel, ".repeats"), find(panel, ".heuristic select")];
    heuristic.append(...heuristics.map((name) => html("option", {}, name)));
    find(panel, ".heuristic").hidden = heuristics.length === 0;

    /** @type {Ask} */
    const ask = async ({ method, isInformed, isDeepening }) => {
      const asked = await question();
      if (!asked) return undefined;
      this.keepOnly(asked);
      const search = {
        ...{ problem: id, from: asked.from, moves: asked.moves, method, states: false },
        repeats: (!isDeepening && repeats.value) || undefined,
        heuristic: (isInformed && heuristic.value) || undefined,
      };
      return [asked, search];
    };
    // With the complete table, the shortest solution is quick too.
    const unused = heuristics.length === 0 ? OF_PUZZLES : depths ? ["quick"] : [];
    const offered = METHODS.filter(({ method }) => !unused.includes(method));
    this.#solvers = offered.map((method) => new Solver(method, cost_unit, ask));
    find(panel, ".solvers").append(...this.#solvers.map(({ element }) => element));
    repeats.onchange = () =>
      this.#clear(({ method, isDeepening }) => !OF_PUZZLES.includes(method) && !isDeepening);
    heuristic.onchange = () => this.#clear(({ isInformed }) => isInformed === true);
  }

  /**
   * Clears the results, unless they are about this position.
   * @param {{from: string, moves: string[]}} position
   */
  keepOnly({ from, moves }) {
    const subject = JSON.stringify([from, moves]);
    if (subject !== this.#subject) this.#clear(() => true);
    this.#subject = subject;
  }

  solveSoon() {
    this.#solvers.at(-1)?.run();
  }

  /** @param {(method: Method) => boolean} isOutdated */
  #clear(isOutdated) {
    this.#solvers.filter(({ method }) => isOutdated(method)).forEach((solver) => solver.clear());
  }
}

class Solver {
  element = fromTemplate("solver");
  #costUnit;
  #ask;
  /** @type {AbortController | undefined} */
  #running;

  /**
   * @param {Method} method
   * @param {string | null} costUnit
   * @param {Ask} ask
   */
  constructor(method, costUnit, ask) {
    this.method = method;
    this.#costUnit = costUnit;
    this.#ask = ask;
    this.element.dataset.method = method.method;
    this.element.ariaLabel = method.title;
    find(this.element, ".run").onclick = () =>
      this.#running ? this.#end("Cancelled.") : this.run();
    this.clear();
  }

  clear() {
    this.#end("");
    this.#showFigures(undefined);
    find(this.element, ".watch").hidden = true;
  }

  async run() {
    const asked = await this.#ask(this.method);
    if (!asked) return;
    this.clear();
    const [[question, search], { signal }] = [asked, (this.#running = new AbortController())];
    find(this.element, ".run").textContent = "Cancel";
    find(this.element, "progress").hidden = false;
    try {
      const report = await api.solve(search, (progress) => this.#showFigures(progress), signal);
      if (!signal.aborted) this.#showResult(report, question, search);
    } catch (fault) {
      if (!signal.aborted) this.#end(sentence(fault));
    }
  }

  /**
   * Hanging up is what tells the server to stop.
   * @param {string} outcome
   */
  #end(outcome) {
    this.#running?.abort();
    this.#running = undefined;
    find(this.element, ".run").textContent = this.method.title;
    find(this.element, "progress").hidden = true;
    find(this.element, ".outcome").textContent = outcome;
  }

  /**
   * @param {api.Report} report
   * @param {Question} question
   * @param {api.Search} search
   */
  #showResult(report, question, search) {
    const { status, reason, moves, cost } = report;
    this.#showFigures(report);
    if (status === "unsolvable") return this.#end(`No solution: ${reason}.`);
    if (status === "gave up") {
      const couldDrop = ["bfs", "dfs"].includes(search.method) && search.repeats !== "seen";
      const advice = couldDrop ? "Set Repeats to “drop any seen before”" : "Try another method";
      return this.#end(`Gave up: ${reason}. ${advice}, or scramble less.`);
    }
    if (!moves) return this.#end("Too long to watch.");
    if (moves.length === 0) return this.#end("Already solved.");
    const verdict = report.at_least
      ? `It may not be the shortest, which has at least ${report.at_least} moves.`
      : "It is a shortest one.";
    const price = this.#costUnit ? `It takes ${cost} ${this.#costUnit}.` : "";
    this.#end(search.method === "quick" ? verdict : price);
    const watch = find(this.element, ".watch");
    watch.hidden = false;
    watch.onclick = () => question.show(this.method.title, moves, true);
    question.show(this.method.title, moves, false);
  }

  /** @param {api.Report | undefined} report */
  #showFigures(report) {
    const search = OF_PUZZLES.includes(this.method.method) ? undefined : report;
    const figures = {
      length: report?.length,
      operations: search?.deque_ops,
      peak: search?.max_deque,
      expanded: search?.expanded,
    };
    for (const [name, figure] of Object.entries(figures)) {
      const text = typeof figure === "number" ? grouped(figure) : NOTHING;
      find(this.element, `.${name}`).textContent = text;
    }
    if (report?.at_least && !report.length)
      find(this.element, ".length").textContent = `${report.at_least}+`;
    find(this.element, ".time").textContent = report ? duration(report.seconds) : NOTHING;
  }
}

/**
 * @param {number} seconds
 * @returns {string}
 */
function duration(seconds) {
  if (seconds >= 1) return `${seconds.toFixed(1)} s`;
  if (seconds >= 0.001) return `${(seconds * 1e3).toFixed(1)} ms`;
  return `${Math.ceil(seconds * 1e6)} µs`;
}
