/** The solvers, side by side. Their results stay until the position changes. */

import * as api from "./api.js";
import { find, fromTemplate, grouped, sentence } from "./dom.js";

const METHODS = [
  { method: "bfs", title: "Breadth-first" },
  { method: "dfs", title: "Depth-first" },
  { method: "table", title: "Table" },
];
const NOTHING = "–";

export class Solvers {
  #from = "";
  #columns;

  /**
   * @param {HTMLElement} panel
   * @param {api.Problem} problem
   * @param {import("./player.js").Player} player
   */
  constructor(panel, { name, depths }, player) {
    /** @type {HTMLSelectElement} */
    const repeats = find(panel, ".repeats");
    const start = () => ({ problem: name, from: this.#from, repeats: repeats.value });
    const available = METHODS.filter(({ method }) => method !== "table" || depths);
    this.#columns = available.map(({ method, title }) => new Solver(method, title, start, player));
    find(panel, ".solvers").append(...this.#columns.map(({ element }) => element));
    repeats.onchange = () => this.#clear();
  }

  /** @param {string} from */
  setStart(from) {
    if (from !== this.#from) this.#clear();
    this.#from = from;
  }

  #clear() {
    this.#columns.forEach((column) => column.clear());
  }
}

class Solver {
  element = fromTemplate("solver");
  #method;
  #title;
  #start;
  #player;
  /** @type {AbortController | undefined} */
  #running;

  /**
   * @param {string} method
   * @param {string} title
   * @param {() => {problem: string, from: string, repeats: string}} start
   * @param {import("./player.js").Player} player
   */
  constructor(method, title, start, player) {
    this.#method = method;
    this.#title = title;
    this.#start = start;
    this.#player = player;
    this.element.dataset.method = method;
    this.element.ariaLabel = title;
    find(this.element, ".run").onclick = () =>
      this.#running ? this.#end("Cancelled.") : this.#run();
    this.clear();
  }

  clear() {
    this.#end("");
    this.#showFigures(undefined);
    find(this.element, ".watch").hidden = true;
  }

  async #run() {
    this.clear();
    const { signal } = (this.#running = new AbortController());
    find(this.element, ".run").textContent = "Cancel";
    find(this.element, "progress").hidden = false;
    try {
      const search = { ...this.#start(), method: this.#method };
      const report = await api.solve(search, (progress) => this.#showFigures(progress), signal);
      if (!signal.aborted) this.#showResult(report);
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
    find(this.element, ".run").textContent = this.#title;
    find(this.element, "progress").hidden = true;
    find(this.element, ".outcome").textContent = outcome;
  }

  /** @param {api.Report} report */
  #showResult(report) {
    const { status, reason, moves, states, pictures } = report;
    this.#showFigures(report);
    if (status === "unsolvable") return this.#end(`No solution: ${reason}.`);
    if (status === "gave up") {
      return this.#end(
        `Gave up: ${reason}. Try another method, or drop all that was added before.`,
      );
    }
    if (!moves || !states || !pictures) return this.#end("Too long to watch.");
    if (moves.length === 0) return this.#end("Already solved.");
    this.#end("");
    const solution = { title: this.#title, moves, states, pictures };
    const watch = find(this.element, ".watch");
    watch.hidden = false;
    watch.onclick = () => this.#player.watch(solution);
    this.#player.open(solution);
  }

  /** @param {api.Report | undefined} report */
  #showFigures(report) {
    const search = this.#method === "table" ? undefined : report;
    const figures = {
      length: report?.length,
      operations: search?.deque_ops,
      peak: search?.max_deque,
    };
    for (const [name, figure] of Object.entries(figures)) {
      const text = typeof figure === "number" ? grouped(figure) : NOTHING;
      find(this.element, `.${name}`).textContent = text;
    }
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
