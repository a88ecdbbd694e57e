/** The count of moves, the fewest left, and the one place where a tab answers the player. */

import { find, grouped, sentence } from "./dom.js";

/** The message has a fixed height, so that nothing moves. A longer one is set in smaller type. */
const MOST_LARGE_LETTERS = 105;

export class Status {
  #panel;
  #words;
  #isSolid;

  /**
   * @param {HTMLElement} panel
   * @param {import("./api.js").Problem} problem
   */
  constructor(panel, { moves, scene }) {
    this.#panel = panel;
    this.#isSolid = scene.kind === "net";
    this.#words = new Map(moves.map(({ name, words }) => [name, words]));
  }

  /**
   * @param {import("./api.js").Position} position
   * @param {string} [next] the next move of a solution that is on show
   */
  show(position, next) {
    const { moves, hints, status, message } = position;
    const range = hints?.at_most ? `${hints.at_least} to ${hints.at_most}` : `${hints?.at_least}+`;
    const fewest = hints?.at_least ? range : `${hints?.fewest ?? "none"}`;
    find(this.#panel, ".count").textContent = grouped(moves.length);
    find(this.#panel, ".fewest").classList.toggle("off", !hints);
    find(this.#panel, ".fewest strong").textContent = fewest;
    if (message) this.say(message, status);
    else if (next) this.say(sentence(this.#words.get(next), "next"), "next");
    else this.say(this.#prompt(position), "quiet");
  }

  /**
   * @param {import("./api.js").Position} position
   * @returns {string} what to say while the game simply goes on
   */
  #prompt({ moves, note, misplaced = [], twisted = [] }) {
    if (note) return sentence(note);
    // A solid's buttons have only notation, so its turns are put in words here.
    const last = this.#isSolid ? moves.at(-1) : undefined;
    const prompts = [
      last ? `You played ${last}: ${this.#words.get(last)}.` : "Your move.",
      twisted.length > 0 && "Rings mark flipped or twisted pieces.",
      misplaced.length > 0 && "Broken rings mark pieces that must move.",
    ];
    return prompts.filter(Boolean).join(" ");
  }

  /**
   * @param {string} text
   * @param {string} mood which chooses its colours
   */
  say(text, mood) {
    const message = find(this.#panel, ".message");
    // A screen reader would read the same words out again.
    if (message.textContent !== text) message.textContent = text;
    message.dataset.mood = mood;
    message.classList.toggle("long", text.length > MOST_LARGE_LETTERS);
  }
}
