/** The ways to start from another position, and the link to this one. */

import * as api from "./api.js";
import { find, html, sentence } from "./dom.js";

/** Without a complete table no depth is known, so a board is dealt by this many random moves. */
const WALKS = [3, 5, 8, 12, 20, 40];
/** The first board is so near the goal that every search but depth-first is soon done. */
const GENTLE_BOARDS = 50_000;

export class Setup {
  #problem;
  #message;
  #usual;
  /** @type {HTMLSelectElement} */
  #depth;
  /** @type {HTMLInputElement} */
  #typed;

  /**
   * @param {HTMLElement} panel
   * @param {api.Problem} problem
   * @param {(from: string) => Promise<void>} begin
   */
  constructor(panel, problem, begin) {
    const { start, depths, scene } = (this.#problem = problem);
    this.#message = find(panel, ".setup-message");
    this.#typed = find(panel, ".typed input");
    this.#usual = find(panel, ".usual");
    if (scene.kind === "net") find(panel, ".typed span").textContent = "Scramble or position";
    this.#depth = find(panel, ".scramble select");

    const choices = depths ? [...depths.keys()].slice(1) : WALKS;
    this.#depth.append(html("option", { value: "" }, "any"));
    this.#depth.append(...choices.map((moves) => html("option", {}, `${moves}`)));
    this.#depth.value = `${depths ? gentleDepth(depths) : scene.kind === "slide" ? 12 : 3}`;
    find(panel, ".scramble span").textContent = depths
      ? "Depth of a scramble"
      : "Random moves of a scramble";
    find(panel, ".scramble").hidden = find(panel, ".deal").hidden =
      scene.kind === "bridge" || scene.kind === "jugs";
    find(panel, ".deal").onclick = this.#handler(async () => begin(await this.#scramble()));
    find(panel, ".typed").onsubmit = this.#handler(async () => {
      await begin(this.#typed.value);
      this.#typed.value = "";
    });
    this.#usual.onclick = this.#handler(() => begin(start ?? ""));
    find(panel, ".link").onclick = this.#handler(async () => {
      await navigator.clipboard.writeText(location.href).catch(() => {
        throw new Error("the browser would not copy it; the address bar has the same link");
      });
      this.#say("Copied. The link restores this position and its moves.", "won");
    });
  }

  /** @returns {Promise<string>} the start of a new game */
  async deal() {
    return this.#problem.start ?? this.#scramble();
  }

  /** @param {api.Position} position */
  show({ from, state }) {
    this.#typed.placeholder = state;
    this.#usual.hidden = this.#problem.start === null || this.#problem.start === from;
    this.#say("", "playing");
  }

  /** @returns {Promise<string>} */
  #scramble() {
    const [{ id, depths }, moves] = [this.#problem, Number(this.#depth.value) || undefined];
    return api.scramble({ problem: id, [depths ? "depth" : "walk"]: moves });
  }

  /**
   * @param {() => Promise<void>} action
   * @returns {(event: Event) => void}
   */
  #handler(action) {
    return (event) => {
      event.preventDefault();
      action().catch((fault) => this.#say(sentence(fault), "refused"));
    };
  }

  /**
   * @param {string} text
   * @param {string} mood
   */
  #say(text, mood) {
    this.#message.textContent = text;
    this.#message.dataset.mood = mood;
    if (text) this.#message.scrollIntoView({ block: "nearest" });
  }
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
