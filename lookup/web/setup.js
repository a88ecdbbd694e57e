/** The ways to start from another position, and the link to this one. */

import * as api from "./api.js";
import { counted, find, html, setAvailable } from "./dom.js";
import * as history from "./history.js";
import { linkTo } from "./link.js";

/** Without a complete table no depth is known, so a board is dealt by this many random moves. */
const WALKS = [3, 5, 8, 12, 20, 40];
/** The first board is so near the goal that every search but depth-first is soon done. */
const GENTLE_BOARDS = 50_000;

export class Setup {
  #problem;
  #usual;
  /** @type {HTMLSelectElement} */
  #depth;
  /** @type {HTMLInputElement} */
  #typed;

  /** @param {import("./game.js").Tab} tab */
  constructor(tab) {
    const { panel, session } = tab;
    const { id, start, depths, scene } = (this.#problem = tab.problem);
    this.#typed = find(panel, ".typed input");
    this.#usual = find(panel, ".usual");
    if (scene.kind === "net") find(panel, ".typed span").textContent = "Scramble or position";
    this.#depth = find(panel, ".scramble select");

    const choices = depths ? [...depths.keys()].slice(1) : WALKS;
    const inWords = (/** @type {number} */ moves) =>
      depths ? `depth ${moves}` : counted(moves, "move");
    this.#depth.append(html("option", { value: "" }, "random"));
    this.#depth.append(...choices.map((value) => html("option", { value }, inWords(value))));
    this.#depth.value = usualScramble(this.#problem);
    this.#depth.ariaLabel = depths ? "Depth of a scramble" : "Random moves of a scramble";
    find(panel, ".scramble").hidden = scene.kind === "bridge" || scene.kind === "jugs";
    this.#usual.hidden = start === null;
    find(panel, ".deal").onclick = () =>
      tab.act(async (now) => session.begin(now, await this.#scramble()));
    this.#usual.onclick = () => tab.act((now) => session.begin(now, start ?? ""));
    find(panel, ".typed").onsubmit = async (event) => {
      event.preventDefault();
      const typed = this.#typed.value;
      if (!(await tab.act((now) => session.begin(now, typed)))) return;
      this.#typed.value = "";
      tab.focus();
    };
    find(panel, ".link").onclick = async () => {
      const link = new URL(linkTo(id, history.shown(session.history)), location.href);
      await navigator.clipboard.writeText(link.href);
      tab.status.say("Copied. The link restores this position and its moves.", "won");
    };
  }

  /** @returns {Promise<string>} the start of a new game */
  async deal() {
    return this.#problem.start ?? this.#scramble();
  }

  /** @param {api.Position} position */
  show({ from, state }) {
    this.#typed.placeholder = state;
    setAvailable(this.#usual, this.#problem.start !== from);
  }

  /** @returns {Promise<string>} */
  #scramble() {
    const [{ id, depths }, moves] = [this.#problem, Number(this.#depth.value) || undefined];
    return api.scramble({ problem: id, [depths ? "depth" : "walk"]: moves });
  }
}

/**
 * @param {api.Problem} problem
 * @returns {string} the depth or the number of moves, or nothing for any board at all
 */
function usualScramble({ scene, depths }) {
  // A cuber expects a well-mixed puzzle. The tiles are for searches that can be watched.
  if (scene.kind === "net") return "";
  return `${depths ? gentleDepth(depths) : scene.kind === "slide" ? 12 : 3}`;
}

/**
 * @param {number[]} depths
 * @returns {number}
 */
function gentleDepth(depths) {
  let boards = 0;
  const tooDeep = depths.findIndex((count) => (boards += count) > GENTLE_BOARDS);
  return Math.min(tooDeep < 0 ? depths.length - 1 : tooDeep - 1, 12);
}
