/** The solvers, side by side. Every run's figures stay until the start changes. */

import * as api from "./api.js";
import { counted, find, fromTemplate, grouped, html, sentence } from "./dom.js";
import * as history from "./history.js";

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
  #start = "";
  #solvers;

  /**
   * @param {import("./game.js").Tab} tab
   * @param {() => void} play plays the solution on show
   */
  constructor(tab, play) {
    const { panel, session } = tab;
    const { id, heuristics, cost_unit, depths } = tab.problem;
    /** @type {HTMLSelectElement[]} */
    const [repeats, heuristic] = [find(panel, ".repeats"), find(panel, ".heuristic select")];
    heuristic.append(...heuristics.map((name) => html("option", {}, name)));
    find(panel, ".heuristic").hidden = heuristics.length === 0;

    /** @type {Ask} */
    const ask = async ({ method, isInformed, isDeepening }) => {
      if (!(await tab.act((now) => now))) return undefined;
      const then = session.history;
      const { from, moves } = history.shown(then);
      /** @type {Question["show"]} */
      const show = async (title, solution, isAskedFor) => {
        if (!isAskedFor && session.history !== then) return;
        const isShown = await tab.act((now) => history.watch(now, title, moves, solution));
        if (isShown && isAskedFor) play();
      };
      const asked = { from, moves, show };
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
  }

  /**
   * Clears the results, unless they are about this start.
   * @param {string} from
   */
  show(from) {
    if (from !== this.#start) this.cancel();
    this.#start = from;
  }

  cancel() {
    this.#solvers.forEach((solver) => solver.clear());
  }

  solveSoon() {
    this.#solvers.at(-1)?.run();
  }
}

class Solver {
  element = fromTemplate("solver");
  #costUnit;
  #ask;
  /** @type {AbortController | undefined} */
  #running;
  /**
   * Its earlier runs, by name.
   * @type {Map<string, HTMLElement>}
   */
  #earlier = new Map();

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
    this.#reset("");
    this.#earlier.forEach((row) => row.remove());
    this.#earlier.clear();
  }

  /** @param {string} name that of the run that begins */
  #reset(name) {
    this.#end("");
    this.#showFigures(undefined);
    find(this.element, ".name").textContent = name;
    find(this.element, ".watch").hidden = true;
  }

  /**
   * Keeps the last run in a row of its own, unless the next one is the same again.
   * @param {string} next
   */
  #keepLastRun(next) {
    this.#earlier.get(next)?.remove();
    const name = find(this.element, ".name").textContent;
    if (!name || name === next) return;
    const row = /** @type {HTMLElement} */ (this.element.cloneNode(true));
    delete row.dataset.method;
    row.ariaLabel = name;
    find(row, ".run").replaceWith(html("span", { class: "note" }, "Earlier"));
    find(row, ".watch").onclick = find(this.element, ".watch").onclick;
    this.#earlier.set(name, row);
    this.element.after(row);
  }

  async run() {
    const asked = await this.#ask(this.method);
    if (!asked) return;
    const { heuristic, repeats, moves } = asked[1];
    const details = [
      heuristic,
      repeats && `repeats: ${repeats}`,
      moves.length > 0 &&
        `after ${moves.length > 6 ? counted(moves.length, "move") : moves.join(" ")}`,
    ];
    const name = [this.method.title, ...details.filter(Boolean)].join(", ");
    this.#keepLastRun(name);
    this.#reset(name);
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
