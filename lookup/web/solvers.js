/** The solvers, side by side: a row for each method's latest run, and one for each earlier run. */

import * as api from "./api.js";
import { find, fromTemplate, grouped, html, sentence } from "./dom.js";
import * as history from "./history.js";
import { outcomeOf, Runs } from "./runs.js";

/**
 * @typedef {import("./runs.js").Run} Run
 * @typedef {{method: string, title: string, isInformed?: boolean, isDeepening?: boolean}} Method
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
  #tab;
  #play;
  #runs;
  #start = "";
  /** @type {Map<Method, HTMLElement>} */
  #rows = new Map();
  /**
   * For each method that is searching, the way to stop it.
   * @type {Map<Method, AbortController>}
   */
  #searching = new Map();

  /**
   * @param {import("./game.js").Tab} tab
   * @param {() => void} play plays the solution on show
   */
  constructor(tab, play) {
    const { panel, problem } = (this.#tab = tab);
    const { id, heuristics, depths } = problem;
    this.#play = play;
    this.#runs = new Runs(id);
    find(panel, ".heuristic select").append(...heuristics.map((name) => html("option", {}, name)));
    find(panel, ".heuristic").hidden = heuristics.length === 0;

    // With the complete table, the shortest solution is quick too.
    const unused = heuristics.length === 0 ? OF_PUZZLES : depths ? ["quick"] : [];
    for (const method of METHODS.filter(({ method }) => !unused.includes(method))) {
      const row = fromTemplate("solver");
      row.dataset.method = method.method;
      row.ariaLabel = method.title;
      find(row, ".run").onclick = () =>
        this.#searching.has(method) ? this.#searching.get(method)?.abort() : this.#run(method);
      this.#rows.set(method, row);
    }
    find(panel, ".solvers").append(...this.#rows.values());
    this.#showRows();
  }

  /** @param {string} start that of the game on show. Searches from any other are cancelled. */
  show(start) {
    if (start === this.#start) return;
    this.#start = start;
    this.cancel();
    this.#showRows();
  }

  /** Hanging up is what tells the server to stop. */
  cancel() {
    this.#searching.forEach((search) => search.abort());
  }

  /** Solves the board on show by the quickest method. */
  solveSoon() {
    const method = [...this.#rows.keys()].at(-1);
    if (method) this.#run(method);
  }

  /** @param {Method} method */
  async #run(method) {
    const { session, status, problem } = this.#tab;
    // Any moves that are still on their way come first.
    if (!(await this.#tab.act((now) => now)) || !session.position) return;
    this.#searching.get(method)?.abort();
    const [asked, control] = [session.history, new AbortController()];
    const search = this.#searchOf(method, session.position);
    const run = this.#runs.begin(search, method.title, session.position.state);
    const showProgress = (/** @type {api.Report} */ report) => {
      run.report = report;
      const row = this.#rows.get(method);
      if (!row || control.signal.aborted) return;
      showFigures(row, run);
      if (typeof report.tables_made === "number" && session.history === asked) {
        const percent = Math.round(100 * report.tables_made);
        status.say(
          `Making this puzzle's tables, for the first solution only: ${percent}%`,
          "quiet",
        );
      }
    };
    this.#searching.set(method, control);
    this.#showRows();
    status.say(`${method.title} is searching…`, "quiet");

    let outcome;
    try {
      run.report = await api.solve(search, showProgress, control.signal);
      outcome = outcomeOf(run.report, search, problem.cost_unit);
    } catch (fault) {
      outcome = control.signal.aborted ? "Cancelled." : sentence(fault);
    }
    const isLatest = this.#searching.get(method) === control;
    if (isLatest) this.#searching.delete(method);
    this.#runs.end(run, outcome);
    this.#showRows();
    // A search that ends late leaves alone whatever the player has gone on to.
    if (!isLatest || session.history !== asked) return;
    if (!run.report?.moves?.length) return status.say(outcome, "refused");
    this.#tab.act((now) => (now === asked ? watching(now, run) : now));
  }

  /**
   * @param {Method} method
   * @param {api.Position} position
   * @returns {api.Search}
   */
  #searchOf({ method, isInformed, isDeepening }, { from, moves }) {
    const { panel, problem } = this.#tab;
    /** @type {HTMLSelectElement[]} */
    const [repeats, heuristic] = [find(panel, ".repeats"), find(panel, ".heuristic select")];
    const dropsRepeats = !isDeepening && !OF_PUZZLES.includes(method);
    return {
      ...{ problem: problem.id, from, moves, method, states: false },
      repeats: (dropsRepeats && repeats.value) || undefined,
      heuristic: (isInformed && heuristic.value) || undefined,
    };
  }

  #showRows() {
    const earlier = new Set(this.#runs.from(this.#start));
    for (const [method, row] of this.#rows) {
      const latest = [...earlier].find(({ search }) => search.method === method.method);
      if (latest) earlier.delete(latest);
      find(row, ".run").textContent = this.#searching.has(method) ? "Cancel" : method.title;
      find(row, "progress").hidden = !this.#searching.has(method);
      this.#showRun(row, latest);
    }
    const rows = [...earlier].map((run) => {
      const row = fromTemplate("solver");
      row.ariaLabel = run.name;
      find(row, ".run").replaceWith(html("span", { class: "note" }, "Earlier"));
      this.#showRun(row, run);
      return row;
    });
    find(this.#tab.panel, ".earlier").replaceChildren(...rows);
  }

  /**
   * @param {HTMLElement} row
   * @param {Run} [run]
   */
  #showRun(row, run) {
    const watch = find(row, ".watch");
    showFigures(row, run);
    // The method's own button has said its title already.
    const isNamed = run && (run.name !== run.title || !row.dataset.method);
    find(row, ".name").textContent = isNamed ? run.name : "";
    find(row, ".outcome").textContent = run?.outcome ?? "";
    find(row, ".about").title = run ? `${run.name}. ${run.outcome}` : "";
    watch.hidden = !run?.report?.moves?.length;
    watch.onclick = async () => {
      if (run && (await this.#tab.act((now) => watching(now, run)))) this.#play();
    };
  }
}

/**
 * @param {history.History} now
 * @param {Run} run
 * @returns {history.History} with the run's solution on show, unless the start has changed meanwhile
 */
function watching(now, { title, search, report }) {
  if (history.own(now).from !== search.from) return now;
  return history.watch(now, title, search.moves, report?.moves ?? []);
}

/**
 * @param {HTMLElement} row
 * @param {Run} [run]
 */
function showFigures(row, run) {
  const report = run?.report;
  const search = OF_PUZZLES.includes(run?.search.method ?? "") ? undefined : report;
  const figures = {
    length: report?.length,
    operations: search?.deque_ops,
    peak: search?.max_deque,
    expanded: search?.expanded,
  };
  for (const [name, figure] of Object.entries(figures)) {
    find(row, `.${name}`).textContent = typeof figure === "number" ? grouped(figure) : NOTHING;
  }
  if (report?.at_least && !report.length) find(row, ".length").textContent = `${report.at_least}+`;
  // A bar with no value shows work of unknown length.
  const made = report?.status === "searching" && report.tables_made;
  if (made) find(row, "progress").setAttribute("value", `${made}`);
  else find(row, "progress").removeAttribute("value");
  find(row, ".time").textContent = report ? duration(report.seconds) : NOTHING;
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
