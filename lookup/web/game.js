/** One problem's tab. It turns presses into actions on the history, and shows what comes of them. */

import { Chart } from "./chart.js";
import { find, fromTemplate, sentence, setAvailable } from "./dom.js";
import * as history from "./history.js";
import { MoveKeys } from "./keys.js";
import { linkTo } from "./link.js";
import { MoveButtons } from "./moves.js";
import { Painter } from "./painter.js";
import { Player } from "./player.js";
import { createScene } from "./scene.js";
import { Session } from "./session.js";
import { Setup } from "./setup.js";
import { Solvers } from "./solvers.js";
import { Status } from "./status.js";

/**
 * What the parts of a tab can ask of it.
 * @typedef {object} Tab
 * @property {HTMLElement} panel
 * @property {import("./api.js").Problem} problem
 * @property {Session} session
 * @property {Status} status
 * @property {() => void} focus
 * @property {(action: import("./session.js").Action, milliseconds?: number) => Promise<boolean>} act
 */

const MOVE_MILLISECONDS = 220;

export class Game {
  panel = fromTemplate("game");
  #actionsWaiting = 0;
  #onChange;
  #scene;
  #buttons;
  #keys;
  #player;
  #painter;
  #solvers;
  #chart;
  #setup;

  /**
   * @param {import("./api.js").Problem} problem
   * @param {() => void} onChange is called when the player has changed the link
   */
  constructor(problem, onChange) {
    const { panel } = this;
    this.problem = problem;
    this.session = new Session(problem.id, () => this.#setup.deal());
    this.status = new Status(panel, problem);
    this.#onChange = onChange;
    this.#scene = createScene(problem, (choose) => this.#move(choose));
    this.#buttons = new MoveButtons(panel, problem.moves, (name) => this.#move(() => name));
    this.#keys = new MoveKeys(problem, (name) => this.#move(() => name));
    this.#player = new Player(this, (...played) => this.#send(...played));
    this.#solvers = new Solvers(this, () => this.#player.play());
    this.#chart = new Chart(panel, problem.depths);
    this.#setup = new Setup(this);
    if (problem.scene.kind === "net") {
      this.#painter = new Painter(this, problem.scene, () => this.#solvers.solveSoon());
    }

    find(panel, ".rules").textContent = problem.rules;
    find(panel, ".goal").append(...(this.#scene.legend ?? []));
    find(panel, ".stage").prepend(this.#scene.element);
    panel.style.setProperty("--shape", `${this.#scene.shape}`);
    const undoKey = this.#painter ? "Backspace" : "U or Backspace";
    find(panel, ".keys").textContent =
      `${this.#scene.help ?? this.#keys.help} ${undoKey} undoes, and with Shift redoes. H turns hints on.`;
    find(panel, ".undo").onclick = () => this.act(history.undo);
    find(panel, ".redo").onclick = () => this.act(history.redo);
    find(panel, ".hints").onclick = () => this.#toggleHints();
    find(panel, ".leave").onclick = () => this.act(history.leaveExercise);
    find(panel, ".reset").onclick = () =>
      this.act((now) => history.begin(now, { ...history.own(now), moves: [] }));
  }

  /**
   * Shows the tab's game, or the one that a link gives.
   * @param {import("./link.js").LinkedGame} [link]
   * @returns {Promise<boolean>} whether that is now on show
   */
  async open(link) {
    this.#player.stop();
    if (!link) return this.#send(history.pause);
    try {
      await this.#apply(async (now) => history.pause(await this.session.follow(now, link)));
      return true;
    } catch (fault) {
      await this.#send(history.pause);
      this.status.say(sentence(fault, "that link does not work"), "refused");
      return false;
    }
  }

  /** @returns {string} the tab's address, from its `#` on */
  link() {
    return linkTo(this.problem.id, history.addressed(this.session.history));
  }

  /** @param {boolean} isVisible */
  setVisible(isVisible) {
    this.panel.hidden = !isVisible;
    if (!isVisible) this.#player.pause();
  }

  end() {
    this.#player.stop();
    this.#solvers.cancel();
    this.panel.remove();
  }

  focus() {
    find(this.panel, ".stage").focus({ preventScroll: true });
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} whether the key meant something
   */
  press(event) {
    if (this.#painter?.isOpen) return this.#painter.press(event);
    if (this.#keys.press(event) || this.#player.press(event)) return true;
    const key = event.key.toLowerCase();
    if (key === "backspace" || (key === "u" && !this.#painter)) {
      this.act(event.shiftKey ? history.redo : history.undo);
    } else if (key === "h") {
      this.#toggleHints();
    } else {
      // Elsewhere on the page, the arrows scroll it.
      const isAtTheBoard = document.activeElement?.closest(".table, .moves");
      return Boolean(isAtTheBoard && this.#scene.press?.(event));
    }
    return true;
  }

  /**
   * Does what the player has asked for. A solution that is playing stops for it.
   * @type {Tab["act"]}
   */
  async act(action, milliseconds) {
    this.#player.stop();
    const isDone = await this.#send((now) => action(history.pause(now)), milliseconds);
    if (isDone) this.#onChange();
    return isDone;
  }

  /** @param {import("./scene.js").Choice} choose */
  #move(choose) {
    this.act((now) => {
      const name = choose();
      // Once the game is over, its result stays on show.
      return name && this.session.position?.status === "playing" ? history.move(now, name) : now;
    });
  }

  #toggleHints() {
    this.#send((now) => {
      if (!history.own(now).exercise) this.session.wantsHints = !this.session.wantsHints;
      return now;
    }, 0);
  }

  /**
   * Applies an action, or tells the player why not.
   * @type {import("./player.js").Send}
   */
  async #send(action, milliseconds, isRacing) {
    try {
      await this.#apply(action, milliseconds, isRacing);
      return true;
    } catch (fault) {
      const isMarked = this.#painter?.markFault(fault);
      this.status.say(sentence(fault) + (isMarked ? " See the marks." : ""), "refused");
      return false;
    }
  }

  /**
   * @param {import("./session.js").Action} action
   * @param {number} milliseconds for the animation
   * @param {boolean} [isRacing]
   */
  async #apply(action, milliseconds = MOVE_MILLISECONDS, isRacing) {
    this.panel.classList.toggle("waiting", ++this.#actionsWaiting > 0);
    try {
      await this.session.act(action, isRacing);
    } finally {
      this.panel.classList.toggle("waiting", --this.#actionsWaiting > 0);
    }
    // A long solution is too much to store at every frame. It is stored when the page is left.
    if (!this.#player.isPlaying) this.session.save();
    this.#show(matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : milliseconds);
  }

  /** @param {number} milliseconds */
  #show(milliseconds) {
    const { panel, session } = this;
    const { history: now, position } = session;
    if (!position) return;
    const { exercise, painting } = history.own(now);
    const next = now.playback?.line[position.moves.length];
    const effects = (position.status === "playing" && position.hints?.effects) || [];
    this.#scene.show(position, effects, milliseconds, next);
    this.#buttons.show(position.legal, effects);
    this.#chart.mark(position.hints?.distance);
    this.#setup.show(position);
    this.#solvers.show(position.from);
    this.#player.show(painting ? null : now.playback);
    this.status.show(position, next);
    this.#painter?.show(painting, position);
    find(panel, ".hints").ariaPressed = `${session.wantsHints}`;
    setAvailable(find(panel, ".undo"), history.canUndo(now));
    setAvailable(find(panel, ".redo"), history.canRedo(now));
    panel.classList.toggle("in-exercise", exercise !== null);
    find(panel, ".exercise strong").textContent = `Exercise ${exercise}.`;
  }
}
