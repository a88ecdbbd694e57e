/** The count of moves, the fewest left, and the one place where a tab answers the player. */

import { find, grouped, sentence } from "./dom.js";

/** The message has a fixed height, so that nothing moves. A longer one is set in smaller type. */
const MOST_LARGE_LETTERS = 105;

export class Status {
  #panel;
  #words;

  /**
   * @param {HTMLElement} panel
   * @param {import("./api.js").Problem} problem
   */
  constructor(panel, { moves }) {
    this.#panel = panel;
    this.#words = new Map(moves.map(({ name, words }) => [name, words]));
  }

  /**
   * @param {import("./api.js").Position} position
   * @param {string} [next] the next move of a solution that is on show
   */
  show({ moves, hints, status, message, note }, next) {
    const range = hints?.at_most ? `${hints.at_least} to ${hints.at_most}` : `${hints?.at_least}+`;
    const fewest = hints?.at_least ? range : `${hints?.fewest ?? "none"}`;
    find(this.#panel, ".count").textContent = grouped(moves.length);
    find(this.#panel, ".fewest").classList.toggle("off", !hints);
    find(this.#panel, ".fewest strong").textContent = fewest;
    if (message) this.say(message, status);
    else if (next) this.say(sentence(this.#words.get(next), "next"), "next");
    else this.say(note ? sentence(note) : "Your move.", "quiet");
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
