/** The bar chart of boards per depth, which marks where the player stands. */

import { counted, find, grouped, html } from "./dom.js";

/** With more bars than this, only every fifth has room for its number. */
const MOST_NUMBERS = 16;

export class Chart {
  #depths;
  #bars;
  #caption;

  /**
   * @param {HTMLElement} panel
   * @param {number[] | null} depths
   */
  constructor(panel, depths) {
    find(panel, ".depths").hidden = !depths;
    this.#depths = depths ?? [];
    this.#caption = find(panel, ".caption");
    const most = Math.max(...this.#depths);
    const every = this.#depths.length > MOST_NUMBERS ? 5 : 1;
    const describe = (/** @type {number} */ boards, /** @type {number} */ depth) =>
      `${counted(depth, "move")}: ${counted(boards, "board")}`;
    this.#bars = this.#depths.map((boards, depth) => {
      const bar = html("div", { title: describe(boards, depth) }, html("i"));
      bar.style.setProperty("--share", `${boards / most}`);
      if (depth % every === 0) bar.append(html("span", {}, `${depth}`));
      return bar;
    });
    const chart = find(panel, ".chart");
    chart.ariaLabel = this.#depths.map(describe).join("; ");
    chart.append(...this.#bars);
  }

  /** @param {number | null | undefined} depth null with no solution, undefined with no hints */
  mark(depth) {
    this.#bars.forEach((bar, at) => bar.classList.toggle("here", at === depth));
    const total = grouped(this.#depths.reduce((sum, boards) => sum + boards, 0));
    if (depth === undefined) {
      this.#caption.textContent = `${total} boards can be solved. Hints mark where you stand.`;
    } else if (depth === null) {
      this.#caption.textContent = `Yours is not among the ${total} boards that can be solved.`;
    } else {
      const [away, alike] = [counted(depth, "move"), grouped(this.#depths[depth] ?? 0)];
      this.#caption.textContent = `You are ${away} from the goal, like ${alike} of ${total} boards.`;
    }
  }
}
