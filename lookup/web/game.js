/**
 * One problem's tab. The server applies the rules: the page sends it the start and the moves.
 *
 * Watching a solution leaves the game as it is, until the player takes over from the move shown.
 */

import * as api from "./api.js";
import { Chart } from "./chart.js";
import { counted, find, fromTemplate, grouped, sentence, setAvailable } from "./dom.js";
import { MoveButtons } from "./moves.js";
import { Player } from "./player.js";
import { createScene } from "./scene.js";
import { Setup } from "./setup.js";
import { Solvers } from "./solvers.js";

const MOVE_MILLISECONDS = 220;

export class Game {
  element = fromTemplate("game");
  /** @type {api.Position | undefined} */
  #position;
  /** Where Reset leads. It outlasts taking over from a solution. */
  #home = "";
  #wantsHints = false;
  /** Each action waits for the last one's answer, so that fast typing loses no move. */
  #queue = Promise.resolve();
  #isAnnotating = false;
  #onChange;
  #scene;
  #buttons;
  #player;
  #solvers;
  #chart;
  #setup;

  /**
   * @param {api.Problem} problem
   * @param {string} title
   * @param {() => void} onChange
   */
  constructor(problem, title, onChange) {
    const { element } = this;
    this.name = problem.name;
    this.#onChange = onChange;
    this.#scene = createScene(problem, (choose) => this.#move(choose));
    this.#buttons = new MoveButtons(element, problem.moves, (name) => this.#move(() => name));
    this.#player = new Player(element, problem.moves, (milliseconds) => this.#draw(milliseconds));
    this.#solvers = new Solvers(element, problem, this.#player);
    this.#chart = new Chart(element, problem.depths);
    this.#setup = new Setup(element, problem, (from) => this.#inTurn(() => this.#begin(from)));

    find(element, ".title").textContent = title;
    find(element, ".rules").textContent = problem.rules;
    find(element, ".stage").append(this.#scene.element);
    find(element, ".keys").textContent = `${this.#scene.help} U undoes, and H turns hints on.`;
    find(element, ".undo").onclick = () => this.#undo();
    find(element, ".reset").onclick = () => this.#act(() => this.#begin(this.#home));
    find(element, ".hints").onclick = () => this.#toggleHints();
    find(element, ".take-over").onclick = () => this.#act(() => this.#takeOver());
    this.#act(() => this.#begin(undefined));
  }

  /** @param {boolean} isVisible */
  setVisible(isVisible) {
    this.element.hidden = !isVisible;
    if (!isVisible) this.#player.pause();
  }

  /** @returns {URLSearchParams} */
  link() {
    const link = new URLSearchParams({ problem: this.name });
    if (this.#position) link.set("from", this.#position.from);
    if (this.#position?.moves.length) link.set("moves", this.#position.moves.join(","));
    return link;
  }

  /** @param {URLSearchParams} link */
  restore(link) {
    const [from, moves] = [link.get("from") ?? undefined, link.get("moves")?.split(",") ?? []];
    if (from === undefined && moves.length === 0) return;
    this.#act(() =>
      this.#begin(from, moves).catch((fault) => {
        throw new Error(`that link does not work: ${fault.message}`);
      }),
    );
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} whether the key meant something
   */
  press(event) {
    const key = event.key.toLowerCase();
    if (key === "u") this.#undo();
    else if (key === "h") this.#toggleHints();
    else return this.#scene.press?.(event) || this.#buttons.press(event);
    return true;
  }

  /**
   * @param {() => Promise<void>} action
   * @returns {Promise<void>}
   */
  #inTurn(action) {
    const done = this.#queue.then(action);
    this.#queue = done.catch(() => {});
    return done;
  }

  /** @param {() => Promise<void>} action */
  #act(action) {
    this.#inTurn(action).catch((fault) => this.#say(sentence(fault), "refused"));
  }

  /**
   * @param {string | undefined} from
   * @param {string[]} moves
   * @returns {Promise<api.Position>}
   */
  #ask(from, moves) {
    return api.play({ problem: this.name, from, moves, hints: this.#wantsHints });
  }

  /**
   * @param {string | undefined} from
   * @param {string[]} moves
   */
  async #load(from, moves) {
    this.#position = await this.#ask(from, moves);
    if (!this.#position.refused) this.#player.close();
    this.#solvers.setStart(this.#position.state);
    this.#setup.show(this.#position);
    this.#draw(MOVE_MILLISECONDS);
    this.#onChange();
  }

  /**
   * @param {string | undefined} from
   * @param {string[]} moves
   */
  async #begin(from, moves = []) {
    await this.#load(from, moves);
    this.#home = this.#position?.from ?? this.#home;
  }

  async #takeOver() {
    this.#player.pause();
    const { frame } = this.#player;
    if (frame) await this.#load(frame.state, []);
  }

  /** @param {import("./scene.js").Choice} choose */
  #move(choose) {
    this.#act(async () => {
      await this.#takeOver();
      const [position, name] = [this.#position, choose()];
      if (position && name) await this.#load(position.from, [...position.moves, name]);
    });
  }

  #undo() {
    this.#act(async () => {
      const position = this.#position;
      if (this.#player.frame) this.#player.stepBy(-1);
      else if (position?.moves.length) await this.#load(position.from, position.moves.slice(0, -1));
    });
  }

  #toggleHints() {
    this.#act(async () => {
      this.#wantsHints = !this.#wantsHints;
      find(this.element, ".hints").setAttribute("aria-pressed", `${this.#wantsHints}`);
      if (this.#position)
        this.#position = await this.#ask(this.#position.from, this.#position.moves);
      this.#draw(0);
    });
  }

  /** @param {number} milliseconds for the animation */
  #draw(milliseconds) {
    const [position, { frame }] = [this.#position, this.#player];
    if (!position) return;
    const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.#scene.show((frame ?? position).picture, isStill ? 0 : milliseconds);

    const moves = position.moves.length + (frame?.step ?? 0);
    find(this.element, ".count").textContent = grouped(moves);
    setAvailable(find(this.element, ".undo"), moves > 0);
    if (frame) {
      if (frame.isLast) this.#say(`Solved in ${counted(frame.step, "move")}.`, "won");
      else this.#say("Watching a solution.", "quiet");
      this.#annotateFrame();
    } else {
      const { refused, message, status } = position;
      if (refused) this.#say(refused, "refused");
      else this.#say(message ?? "Your move.", message ? status : "quiet");
      this.#annotate(position);
    }
  }

  /** @param {api.Position} position */
  #annotate({ legal, hints, status }) {
    this.#buttons.show(legal, status === "playing" ? hints?.effects : undefined);
    this.#chart.mark(hints?.fewest);
    find(this.element, ".fewest").hidden = !hints;
    find(this.element, ".fewest strong").textContent = `${hints?.fewest ?? "no way"}`;
  }

  /** A solution can play faster than the server answers, so only the latest frame is asked about. */
  #annotateFrame() {
    if (this.#isAnnotating) return;
    this.#isAnnotating = true;
    this.#act(async () => {
      this.#isAnnotating = false;
      const state = this.#player.frame?.state;
      const position = state === undefined ? undefined : await this.#ask(state, []);
      if (position && this.#player.frame) this.#annotate(position);
    });
  }

  /**
   * @param {string} text
   * @param {string} mood
   */
  #say(text, mood) {
    const message = find(this.element, ".message");
    message.textContent = text;
    message.dataset.mood = mood;
  }
}
