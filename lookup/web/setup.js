/** The ways to start from another position, and the link to this one. */

import * as api from "./api.js";
import { find, html, sentence } from "./dom.js";

export class Setup {
  #message;
  #usual;
  #usualStart;
  /** @type {HTMLInputElement} */
  #typed;

  /**
   * @param {HTMLElement} panel
   * @param {api.Problem} problem
   * @param {(from: string) => Promise<void>} begin
   */
  constructor(panel, { name, start, depths }, begin) {
    this.#message = find(panel, ".setup-message");
    this.#typed = find(panel, ".typed input");
    this.#usual = find(panel, ".usual");
    this.#usualStart = start;

    /** @type {HTMLSelectElement} */
    const depth = find(panel, ".scramble select");
    const choices = (depths ?? []).map((_, moves) => html("option", {}, `${moves}`)).slice(1);
    depth.append(html("option", { value: "" }, "any"), ...choices);
    find(panel, ".scramble").hidden = !depths;
    find(panel, ".scramble").onsubmit = this.#handler(async () => {
      await begin(await api.scramble(name, Number(depth.value) || undefined));
    });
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

  /** @param {api.Position} position */
  show({ from, state }) {
    this.#typed.placeholder = state;
    this.#usual.hidden = this.#usualStart === null || this.#usualStart === from;
    this.#say("", "playing");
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
  }
}
