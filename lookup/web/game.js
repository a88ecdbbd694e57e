/**
 * One problem's tab. It has one history: a start, a line of moves, and how many of those are made.
 *
 * Playing, watching and the address all use it. To watch a solution is to put its moves at the end
 * of the line. The server applies the rules: the page sends it the start and the moves made.
 */

import * as api from "./api.js";
import { Chart } from "./chart.js";
import { find, fromTemplate, grouped, sentence, setAvailable } from "./dom.js";
import { MoveKeys } from "./keys.js";
import { MoveButtons } from "./moves.js";
import { Player } from "./player.js";
import { createScene } from "./scene.js";
import { Setup } from "./setup.js";
import { Solvers } from "./solvers.js";
import { recall, remember } from "./storage.js";

const MOVE_MILLISECONDS = 220;
/** The commas between a link's moves. One in brackets belongs to a name such as `(1,0)`. */
const BETWEEN_MOVES = /,(?![^(]*\))/;

/**
 * A solution on show: the whole line, where the solution starts in it, and the player's own moves,
 * which Close restores.
 * @typedef {{title: string, line: string[], first: number, own: string[]}} Watch
 *
 * A game as it is kept through a reload, or put aside for a link. `exercise` is its number.
 * @typedef {{from?: string, moves: string[], exercise?: string, watch?: Watch}} Saved
 */

export class Game {
  element = fromTemplate("game");
  /**
   * The start and the moves made, as the server last judged them.
   * @type {api.Position | undefined}
   */
  #position;
  /** @type {Watch | undefined} */
  #watch;
  /** @type {string | undefined} */
  #exercise;
  /**
   * The game that a link has replaced.
   * @type {Saved | undefined}
   */
  #putAside;
  /** Counts the changes of what is on show, so that a search that ends late leaves it alone. */
  #changes = 0;
  #wantsHints = false;
  /** Each action waits for the last one's answer, so that fast typing loses no move. */
  #queue = Promise.resolve(true);
  #isSeeking = false;
  #onChange;
  #scene;
  #buttons;
  #keys;
  #player;
  #solvers;
  #chart;
  #setup;

  /**
   * @param {api.Problem} problem
   * @param {string} title
   * @param {() => void} onChange is called when the player has changed the position
   */
  constructor(problem, title, onChange) {
    const { element } = this;
    this.id = problem.id;
    this.name = problem.name;
    this.#onChange = onChange;
    this.#scene = createScene(problem, {
      move: (choose) => this.#move(choose),
      solve: async (start) => {
        if (start) await this.#inTurn(() => this.#play(start, []));
        this.#solvers.solveSoon();
      },
    });
    this.#buttons = new MoveButtons(element, problem.moves, (name) => this.#move(() => name));
    this.#keys = new MoveKeys(problem, (name) => this.#move(() => name));
    this.#player = new Player(element, problem.moves, (pace) => this.#seek(pace));
    this.#solvers = new Solvers(element, problem, () => this.#question());
    this.#chart = new Chart(element, problem.depths);
    this.#setup = new Setup(element, problem, async (from) => {
      await this.#inTurn(() => this.#play(from, []));
      this.focus();
      find(element, ".stage").scrollIntoView({ block: "nearest" });
    });

    find(element, ".title").textContent = title;
    find(element, ".rules").textContent = problem.rules;
    find(element, ".goal").append(...(this.#scene.legend ?? []));
    find(element, ".stage").append(this.#scene.element);
    const undoKey = this.#scene.takesLetters ? "Backspace" : "U or Backspace";
    find(element, ".keys").textContent =
      `${this.#scene.help}${this.#keys.help} ${undoKey} undoes, and H turns hints on.`;
    find(element, ".undo").onclick = () => this.#undo();
    find(element, ".reset").onclick = () => this.#act(({ from }) => this.#play(from, []));
    find(element, ".hints").onclick = () => this.#toggleHints();
    find(element, ".take-over").onclick = () => this.#takeOver();
    find(element, ".close").onclick = () => this.#close();
    find(element, ".go-back").onclick = () => this.#goBack();
    find(element, ".leave").onclick = () =>
      this.#act(({ from, moves }) => {
        this.#exercise = undefined;
        return this.#play(from, moves);
      });
    this.#report(this.#inTurn(() => this.#resume()));
  }

  /** @param {boolean} isVisible */
  setVisible(isVisible) {
    this.element.hidden = !isVisible;
    if (!isVisible) this.#player.pause();
  }

  end() {
    this.#player.close();
    this.#solvers.clear();
    this.element.remove();
  }

  focus() {
    find(this.element, ".stage").focus({ preventScroll: true });
  }

  /** @returns {Promise<boolean>} */
  async isLoaded() {
    await this.#queue;
    return this.#position !== undefined;
  }

  /** @returns {URLSearchParams} */
  link() {
    const link = new URLSearchParams({ problem: this.id });
    if (this.#position) link.set("from", this.#position.from);
    if (this.#position?.moves.length) link.set("moves", this.#position.moves.join(","));
    if (this.#exercise) link.set("exercise", this.#exercise);
    return link;
  }

  /**
   * @param {URLSearchParams} link
   * @returns {Promise<boolean>} whether all of it is now on show
   */
  restore(link) {
    const from = link.get("from") ?? undefined;
    const moves = link.get("moves") ? `${link.get("moves")}`.split(BETWEEN_MOVES) : [];
    if (from === undefined && moves.length === 0) return this.isLoaded();
    const restored = this.#inTurn(async () => {
      const [before, exercise] = [this.#saved(), link.get("exercise") ?? undefined];
      const hints = this.#wantsHints && !exercise;
      const position = await api.play({ problem: this.id, from, moves, hints });
      if (position.refused) {
        throw new Error(`move ${position.moves.length + 1} is refused. ${position.refused}`);
      }
      const isOnShow = position.from === before.from && `${moves}` === `${before.moves}`;
      if (isOnShow && exercise === before.exercise) return;
      if (before.moves.length > 0 && !isOnShow) this.#putAside = before;
      [this.#exercise, this.#wantsHints] = [exercise, hints];
      this.#settle(position);
    });
    return this.#report(restored, "that link does not work");
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} whether the key meant something
   */
  press(event) {
    const key = event.key.toLowerCase();
    // Elsewhere on the page, the arrows scroll it.
    const isOnTable = find(this.element, ".table").contains(document.activeElement);
    const along = isOnTable && this.#watch ? { arrowleft: -1, arrowright: 1 }[key] : undefined;
    const { takesLetters } = this.#scene;
    if (this.#keys.press(event)) return true;
    if (key === "backspace" || (key === "u" && !takesLetters)) this.#undo();
    else if (key === "h") this.#toggleHints();
    else if (along) this.#player.stepBy(along);
    else return isOnTable && this.#scene.press?.(event) === true;
    return true;
  }

  /**
   * @param {() => Promise<void>} action
   * @returns {Promise<void>}
   */
  #inTurn(action) {
    const done = this.#queue.then(action);
    const over = done.then(
      () => true,
      () => false,
    );
    this.#queue = over;
    this.element.classList.add("waiting");
    over.then(() => this.#queue === over && this.element.classList.remove("waiting"));
    return done;
  }

  /**
   * @param {Promise<void>} done
   * @param {string} [context]
   * @returns {Promise<boolean>} whether it went well
   */
  async #report(done, context) {
    try {
      await done;
      return true;
    } catch (fault) {
      this.#player.halt((this.#position?.moves.length ?? 0) - (this.#watch?.first ?? 0));
      this.#say(sentence(fault, context), "refused");
      return false;
    }
  }

  /**
   * Acts on the position, once every earlier action has had its answer.
   * @param {(position: api.Position) => Promise<void>} action
   */
  #act(action) {
    this.#report(this.#inTurn(() => (this.#position ? action(this.#position) : this.#resume())));
  }

  /**
   * @param {string | undefined} from
   * @param {string[]} moves
   * @returns {Promise<api.Position>}
   */
  #ask(from, moves) {
    const hints = this.#wantsHints && !this.#player.isRacing;
    return api.play({ problem: this.id, from, moves, hints });
  }

  /** Takes up the game from before a reload, or else deals one. */
  async #resume() {
    /** @type {Saved & {hints: boolean, putAside?: Saved}} */
    const saved = recall(`game ${this.id}`, { moves: [], hints: false });
    [this.#wantsHints, this.#putAside] = [saved.hints, saved.putAside];
    await this.#takeUp(saved);
  }

  /** @returns {Saved} */
  #saved() {
    const { from, moves = [] } = this.#position ?? {};
    return { from, moves, exercise: this.#exercise, watch: this.#watch };
  }

  /** @param {Saved} game */
  async #takeUp({ from, moves, exercise, watch }) {
    this.#wantsHints &&= !exercise;
    const position = await this.#ask(from ?? (await this.#setup.deal()), moves);
    this.#exercise = exercise;
    this.#settle(position, watch);
    if (watch)
      this.#player.open(watch.title, watch.line.slice(watch.first), moves.length - watch.first);
  }

  /** The game on show is put aside in its turn, so neither is lost. */
  #goBack() {
    this.#act(async ({ moves }) => {
      const [wanted, onShow] = [this.#putAside, this.#saved()];
      this.#putAside = moves.length > 0 ? onShow : undefined;
      if (wanted) await this.#takeUp(wanted);
      this.#onChange();
    });
    this.focus();
  }

  /**
   * @param {string} from
   * @param {string[]} moves
   */
  async #play(from, moves) {
    this.#settle(await this.#ask(from, moves));
    this.#onChange();
  }

  /**
   * Makes a position the player's own.
   * @param {api.Position} position
   * @param {Watch} [watch] the solution that it is on, if any
   */
  #settle(position, watch) {
    this.#watch = watch;
    this.#player.close();
    this.#solvers.keepOnly(position);
    this.#changes++;
    this.#show(position, MOVE_MILLISECONDS);
  }

  /** @param {import("./scene.js").Choice} choose */
  #move(choose) {
    this.#act(async ({ from, moves, status }) => {
      const name = choose();
      // The result stays on show.
      if (!name || status !== "playing") return;
      if (name === this.#watch?.line[moves.length]) {
        this.#watch.own = [...moves, name];
        this.#player.stepBy(1);
        return this.#show(await this.#ask(from, this.#watch.own), MOVE_MILLISECONDS);
      }
      const next = await this.#ask(from, [...moves, name]);
      if (next.refused) return this.#say(next.refused, "refused");
      this.#settle(next);
      this.#onChange();
    });
  }

  #undo() {
    this.#act(async ({ from, moves }) => {
      if (this.#watch && moves.length > this.#watch.first) this.#player.stepBy(-1);
      else if (moves.length > 0) await this.#play(from, moves.slice(0, -1));
    });
  }

  #toggleHints() {
    this.#act(async ({ from, moves }) => {
      this.#wantsHints = !this.#wantsHints && !this.#exercise;
      this.#show(await this.#ask(from, moves), 0);
    });
  }

  #takeOver() {
    this.#player.pause();
    this.#act(({ from, moves }) => this.#play(from, moves));
    this.focus();
  }

  #close() {
    this.#player.pause();
    this.#act(({ from, moves }) => this.#play(from, this.#watch?.own ?? moves));
    this.focus();
  }

  /** @returns {Promise<import("./solvers.js").Question | undefined>} what a solver is to solve */
  async #question() {
    this.#player.pause();
    await this.#queue;
    if (!this.#position) return undefined;
    const [{ from, moves }, changes] = [this.#position, this.#changes];
    /** @type {import("./solvers.js").Question["show"]} */
    const show = (title, solution, isAskedFor) => {
      if (!isAskedFor && changes !== this.#changes) return;
      const own = this.#watch?.own ?? this.#position?.moves ?? moves;
      this.#watch = { title, line: [...moves, ...solution], first: moves.length, own };
      this.#player.open(title, solution, 0);
      if (isAskedFor) this.#player.play();
      find(this.element, ".stage").scrollIntoView({ block: "nearest" });
    };
    return { from, moves, show };
  }

  /**
   * Shows the player's step. A solution can play faster than the server answers, so only the
   * latest step is asked about.
   * @param {number} milliseconds
   */
  #seek(milliseconds) {
    this.#changes++;
    if (this.#isSeeking) return;
    this.#isSeeking = true;
    this.#act(async ({ from }) => {
      this.#isSeeking = false;
      if (!this.#watch) return;
      const { line, first } = this.#watch;
      this.#show(await this.#ask(from, line.slice(0, first + this.#player.step)), milliseconds);
      if (!this.#player.isPlaying) this.#onChange();
    });
  }

  /**
   * @param {api.Position} position
   * @param {number} milliseconds for the animation
   */
  #show(position, milliseconds) {
    this.#position = position;
    const { moves, legal, hints, status, message } = position;
    remember(`game ${this.id}`, {
      ...this.#saved(),
      hints: this.#wantsHints,
      putAside: this.#putAside,
    });
    const effects = (status === "playing" && hints?.effects) || [];
    const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.#scene.show(
      position,
      effects,
      isStill ? 0 : milliseconds,
      this.#watch?.line[moves.length],
    );
    this.#buttons.show(legal, effects);
    this.#chart.mark(hints?.distance);
    this.#setup.show(position);

    const range = hints?.at_most ? `${hints.at_least} to ${hints.at_most}` : `${hints?.at_least}+`;
    const fewest = hints?.at_least ? range : `${hints?.fewest ?? "none"}`;
    find(this.element, ".count").textContent = grouped(moves.length);
    find(this.element, ".fewest").classList.toggle("off", !hints);
    find(this.element, ".fewest strong").textContent = fewest;
    find(this.element, ".hints").setAttribute("aria-pressed", `${this.#wantsHints}`);
    setAvailable(find(this.element, ".undo"), moves.length > 0);
    this.element.classList.toggle("in-exercise", this.#exercise !== undefined);
    find(this.element, ".exercise strong").textContent = `Exercise ${this.#exercise}.`;
    find(this.element, ".go-back").hidden = !this.#putAside;
    if (status !== "playing" && !this.#watch)
      find(this.element, ".message").scrollIntoView({ block: "nearest" });
    if (message) this.#say(message, status);
    else this.#say(this.#watch ? "Watching a solution." : "Your move.", "quiet");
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
