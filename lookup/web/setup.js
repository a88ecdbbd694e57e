/** The ways to start from another position, and the link to this one. */

import * as api from "./api.js";
import { counted, find, html, setAvailable } from "./dom.js";
import * as history from "./history.js";
import { linkTo } from "./link.js";

/** Without a complete table no depth is known, so a board is dealt by this many random moves. */
const WALKS = [3, 5, 8, 12, 20, 40];
/** The first board is so near the goal that every search but depth-first is soon done. */
const GENTLE_BOARDS = 50_000;

/** It tells the server that digits such as `1 2 3` are moves, and not a mistyped board. */
const SCRAMBLE_MARK = "scramble:";

export class Setup {
  #tab;
  #usual;
  /** @type {HTMLSelectElement} */
  #depth;
  /** @type {HTMLTextAreaElement} */
  #typed;
  /** @type {HTMLInputElement} */
  #copied;

  /** @param {import("./game.js").Tab} tab */
  constructor(tab) {
    const { panel, session } = (this.#tab = tab);
    const { start, depths, scene } = tab.problem;
    const isPuzzle = scene.kind !== "bridge" && scene.kind !== "jugs";
    this.#typed = find(panel, ".typed textarea");
    this.#copied = find(panel, ".copied");
    this.#usual = find(panel, ".usual");
    this.#depth = find(panel, ".scramble select");

    const choices = depths ? [...depths.keys()].slice(1) : WALKS;
    const inWords = (/** @type {number} */ moves) =>
      depths ? `depth ${moves}` : counted(moves, "move");
    this.#depth.append(html("option", { value: "" }, "random"));
    this.#depth.append(...choices.map((value) => html("option", { value }, inWords(value))));
    this.#depth.value = usualScramble(tab.problem);
    this.#depth.ariaLabel = depths ? "Depth of a scramble" : "Random moves of a scramble";
    find(panel, ".scramble").hidden = !isPuzzle;
    this.#usual.hidden = start === null;
    find(panel, ".deal").onclick = () =>
      tab.act(async (now) => session.begin(now, await this.#scramble()));
    this.#usual.onclick = () => tab.act((now) => session.begin(now, start ?? ""));
    find(panel, ".link").onclick = () => this.#copyLink();

    // People come to a solid with a scramble in hand, and to the others for the searches.
    if (scene.kind === "net") find(panel, ".solving").before(find(panel, ".setup"));
    this.#typed.ariaLabel = isPuzzle ? "Position or scramble" : "Position";
    find(panel, "[value=scramble]").hidden = !isPuzzle;
    find(panel, "[name=notation]").hidden = scene.kind !== "slide";
    /** @type {HTMLFormElement} */
    const form = find(panel, ".typed");
    form.onsubmit = (event) => {
      event.preventDefault();
      this.#setTyped(new FormData(form, event.submitter));
    };
    // The box has lines so that a pasted scramble keeps its own. Enter still sets it.
    this.#typed.onkeydown = (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      form.requestSubmit();
    };
  }

  /** @returns {Promise<string>} the start of a new game */
  async deal() {
    return this.#tab.problem.start ?? this.#scramble();
  }

  /** @param {api.Position} position */
  show({ from, state }) {
    const { scene, start } = this.#tab.problem;
    const example = scene.kind === "net" ? "R U R' U'" : state;
    this.#typed.placeholder = `${this.#typed.ariaLabel}, such as ${example}`;
    this.#copied.value = "";
    setAvailable(this.#usual, start !== from);
  }

  /** @param {FormData} choices */
  async #setTyped(choices) {
    const tab = this.#tab;
    const typed = (choices.has("as") ? SCRAMBLE_MARK : "") + this.#typed.value.trimEnd();
    if (!(await tab.act((now) => tab.session.begin(now, typed, `${choices.get("notation")}`))))
      return;
    this.#typed.value = "";
    tab.focus();
  }

  /** `navigator.clipboard` is missing from a page on plain http, as a school's often is. */
  #copyLink() {
    const { panel, problem, session, status } = this.#tab;
    const hash = linkTo(problem.id, history.shown(session.history));
    this.#copied.value = new URL(hash, location.href).href;
    this.#copied.focus({ preventScroll: true });
    this.#copied.select();
    if (!document.execCommand("copy")) {
      return status.say("The browser would not copy the link. It is selected for you.", "refused");
    }
    find(panel, ".link").focus({ preventScroll: true });
    status.say("Copied. The link restores the board on show and its moves.", "won");
  }

  /** @returns {Promise<string>} */
  #scramble() {
    const [{ id, depths }, moves] = [this.#tab.problem, Number(this.#depth.value) || undefined];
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
