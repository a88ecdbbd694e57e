/** Steps through a solution, or plays it. Nothing here grows with the solution's length. */

import { find, grouped, html, setAvailable } from "./dom.js";

/**
 * @typedef {import("./api.js").Picture} Picture
 * @typedef {{title: string, moves: string[], states: string[], pictures: Picture[]}} Solution
 */

/** Moves a second. */
const SPEEDS = [1, 2, 5, 20, 100, 1000, 10_000];
/** A solution opens at the lowest speed, but for the first, that ends within this. */
const PATIENCE_SECONDS = 60;
const STEP_MILLISECONDS = 220;
/** Shorter animations would only flicker. */
const SHORTEST_ANIMATION = 40;
const MOVES_IN_STRIP = 13;

export class Player {
  /** @type {Solution | undefined} */
  #solution;
  #step = 0;
  /** @type {number | undefined} */
  #timer;
  #element;
  #stage;
  #labels;
  #onFrame;
  /** @type {HTMLInputElement} */
  #slider;
  /** @type {HTMLSelectElement} */
  #speed;

  /**
   * @param {HTMLElement} panel
   * @param {import("./api.js").Problem["moves"]} moves
   * @param {(milliseconds: number) => void} onFrame
   */
  constructor(panel, moves, onFrame) {
    this.#element = find(panel, ".player");
    this.#stage = find(panel, ".stage");
    this.#labels = new Map(moves.map(({ name, label }) => [name, label]));
    this.#onFrame = onFrame;
    this.#slider = find(panel, ".slider");
    this.#speed = find(panel, ".speed");
    this.#speed.append(...SPEEDS.map((value) => html("option", { value }, `${grouped(value)}/s`)));
    this.#slider.oninput = () => this.stepBy(this.#slider.valueAsNumber - this.#step);
    find(panel, ".back").onclick = () => this.stepBy(-1);
    find(panel, ".step").onclick = () => this.stepBy(1);
    find(panel, ".play").onclick = () => (this.#timer === undefined ? this.#play() : this.pause());
  }

  /**
   * What is on show, unless that is the player's own position.
   * @returns {{step: number, state: string, picture: Picture, isLast: boolean} | undefined}
   */
  get frame() {
    const [solution, step] = [this.#solution, this.#step];
    if (!solution || step === 0) return undefined;
    const isLast = step === solution.moves.length;
    return { step, state: solution.states[step], picture: solution.pictures[step], isLast };
  }

  /** @param {Solution} solution */
  open(solution) {
    const { length } = solution.moves;
    this.pause();
    this.#solution = solution;
    this.#slider.max = `${length}`;
    const comfortable = SPEEDS.slice(1).find((speed) => length <= speed * PATIENCE_SECONDS);
    this.#speed.value = `${comfortable ?? SPEEDS.at(-1)}`;
    find(this.#element, ".method").textContent = solution.title;
    this.#element.hidden = false;
    this.#seek(0, STEP_MILLISECONDS);
  }

  /** @param {Solution} solution */
  watch(solution) {
    this.open(solution);
    this.#stage.scrollIntoView({ block: "nearest" });
    this.#play();
  }

  close() {
    this.pause();
    this.#solution = undefined;
    this.#element.hidden = true;
  }

  /** @param {number} moves */
  stepBy(moves) {
    this.pause();
    this.#seek(this.#step + moves, Math.abs(moves) === 1 ? STEP_MILLISECONDS : 0);
  }

  pause() {
    if (this.#timer !== undefined) cancelAnimationFrame(this.#timer);
    this.#timer = undefined;
    find(this.#element, ".play").textContent = "Play";
  }

  #play() {
    if (this.frame?.isLast) this.#seek(0, 0);
    find(this.#element, ".play").textContent = "Pause";
    let [owed, before] = [0.5, performance.now()];
    const tick = () => {
      const [speed, now] = [Number(this.#speed.value), performance.now()];
      // A hidden window gets no frames, and must not skip ahead when it is shown again.
      owed += (Math.min(now - before, 250) * speed) / 1000;
      before = now;
      this.#timer = requestAnimationFrame(tick);
      if (owed < 1) return;
      const milliseconds = Math.min(STEP_MILLISECONDS, 900 / speed);
      this.#seek(
        this.#step + Math.floor(owed),
        milliseconds < SHORTEST_ANIMATION ? 0 : milliseconds,
      );
      owed %= 1;
      if (this.frame?.isLast) this.pause();
    };
    tick();
  }

  /**
   * @param {number} wanted
   * @param {number} milliseconds
   */
  #seek(wanted, milliseconds) {
    const moves = this.#solution?.moves ?? [];
    const step = (this.#step = Math.max(0, Math.min(wanted, moves.length)));
    const made = step > 0 ? `: ${this.#labels.get(moves[step - 1])}` : "";
    const place = `move ${grouped(step)} of ${grouped(moves.length)}${made}`;
    find(this.#element, ".place").textContent = place;
    this.#slider.value = `${step}`;
    this.#slider.ariaValueText = place;
    setAvailable(find(this.#element, ".back"), step > 0);
    setAvailable(find(this.#element, ".step"), step < moves.length);
    setAvailable(find(this.#element, ".take-over"), step > 0);

    const centred = step - Math.ceil(MOVES_IN_STRIP / 2);
    const first = Math.max(0, Math.min(centred, moves.length - MOVES_IN_STRIP));
    const nearby = moves.slice(first, first + MOVES_IN_STRIP);
    const chip = (/** @type {string} */ name, /** @type {number} */ at) =>
      html("li", first + at + 1 === step ? { "aria-current": "step" } : {}, name);
    find(this.#element, ".strip").replaceChildren(...nearby.map(chip));
    this.#onFrame(milliseconds);
  }
}
