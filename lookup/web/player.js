/** The controls that step through a solution, or play it. Nothing here grows with its length. */

import { find, grouped, html, setAvailable } from "./dom.js";
import { recall, remember } from "./storage.js";

/** Moves a second. */
const SPEEDS = [1, 2, 5, 20, 100, 1000, 10_000];
/** Until a speed is chosen, it is the lowest, but for the first, that ends within this. */
const PATIENCE_SECONDS = 60;
const STEP_MILLISECONDS = 220;
/** Shorter animations would only flicker. */
const SHORTEST_ANIMATION = 40;
const MOVES_IN_STRIP = 81;

export class Player {
  /** How many of the solution's moves are made. */
  step = 0;
  /** @type {string[]} */
  #moves = [];
  /** @type {number | undefined} */
  #timer;
  #element;
  #labels;
  #onStep;
  /** @type {HTMLInputElement} */
  #slider;
  /** @type {HTMLSelectElement} */
  #speed;

  /**
   * @param {HTMLElement} panel
   * @param {import("./api.js").Problem["moves"]} moves
   * @param {(milliseconds: number) => void} onStep
   */
  constructor(panel, moves, onStep) {
    this.#element = find(panel, ".player");
    this.#labels = new Map(moves.map(({ name, label }) => [name, label]));
    this.#onStep = onStep;
    this.#slider = find(panel, ".slider");
    this.#speed = find(panel, ".speed");
    this.#speed.append(...SPEEDS.map((value) => html("option", { value }, `${grouped(value)}/s`)));
    this.#speed.onchange = () => remember("speed", this.#speed.value);
    this.#slider.oninput = () => this.stepBy(this.#slider.valueAsNumber - this.step);
    find(panel, ".back").onclick = () => this.stepBy(-1);
    find(panel, ".step").onclick = () => this.stepBy(1);
    find(panel, ".play").onclick = () => (this.isPlaying ? this.pause() : this.play());
  }

  get isPlaying() {
    return this.#timer !== undefined;
  }

  /** Whether it plays too fast for hints to be read. */
  get isRacing() {
    return this.isPlaying && Number(this.#speed.value) > 5;
  }

  /**
   * @param {string} title
   * @param {string[]} moves
   * @param {number} step
   */
  open(title, moves, step) {
    this.#stop();
    this.#moves = moves;
    this.#slider.max = `${moves.length}`;
    const comfortable = SPEEDS.slice(1).find((speed) => moves.length <= speed * PATIENCE_SECONDS);
    this.#speed.value = recall("speed", `${comfortable ?? SPEEDS.at(-1)}`);
    find(this.#element, ".method").textContent = title;
    this.#element.hidden = false;
    this.#seek(step, STEP_MILLISECONDS);
  }

  close() {
    this.#stop();
    this.#element.hidden = true;
  }

  /** @param {number} moves */
  stepBy(moves) {
    this.#stop();
    this.#seek(this.step + moves, Math.abs(moves) === 1 ? STEP_MILLISECONDS : 0);
  }

  /** The board, its hints and the address then catch up with the step. */
  pause() {
    if (this.isPlaying) this.stepBy(0);
  }

  /**
   * Stops at the step that is on show, since the next could not be had.
   * @param {number} step
   */
  halt(step) {
    this.#stop();
    if (!this.#element.hidden) this.#showStep(step);
  }

  #stop() {
    if (this.#timer !== undefined) cancelAnimationFrame(this.#timer);
    this.#timer = undefined;
    find(this.#element, ".play").textContent = "Play";
  }

  play() {
    if (this.step === this.#moves.length) this.#seek(0, 0);
    find(this.#element, ".play").textContent = "Pause";
    let [owed, before] = [0.5, performance.now()];
    const tick = () => {
      const [speed, now] = [Number(this.#speed.value), performance.now()];
      // A hidden window gets no frames, and must not skip ahead when it is shown again.
      owed += (Math.min(now - before, 250) * speed) / 1000;
      before = now;
      this.#timer = requestAnimationFrame(tick);
      if (owed < 1) return;
      const [step, pace] = [this.step + Math.floor(owed), Math.min(STEP_MILLISECONDS, 900 / speed)];
      owed %= 1;
      if (step >= this.#moves.length) this.#stop();
      this.#seek(step, pace < SHORTEST_ANIMATION ? 0 : pace);
    };
    tick();
  }

  /**
   * @param {number} wanted
   * @param {number} milliseconds
   */
  #seek(wanted, milliseconds) {
    this.#showStep(wanted);
    this.#onStep(milliseconds);
  }

  /** @param {number} wanted */
  #showStep(wanted) {
    const moves = this.#moves;
    const step = (this.step = Math.max(0, Math.min(wanted, moves.length)));
    const made = step > 0 ? `: ${this.#labels.get(moves[step - 1])}` : "";
    const place = `move ${grouped(step)} of ${grouped(moves.length)}${made}`;
    find(this.#element, ".place").textContent = place;
    this.#slider.value = `${step}`;
    this.#slider.ariaValueText = place;
    setAvailable(find(this.#element, ".back"), step > 0);
    setAvailable(find(this.#element, ".step"), step < moves.length);
    this.#showStrip();
  }

  #showStrip() {
    const [moves, strip] = [this.#moves, find(this.#element, ".strip")];
    const centred = this.step - Math.ceil(MOVES_IN_STRIP / 2);
    const first = Math.max(0, Math.min(centred, moves.length - MOVES_IN_STRIP));
    const chips = moves.slice(first, first + MOVES_IN_STRIP).map((name) => html("li", {}, name));
    strip.replaceChildren(...chips);
    const last = chips[this.step - first - 1];
    last?.setAttribute("aria-current", "step");
    strip.scrollLeft = last ? last.offsetLeft - strip.clientWidth / 2 : 0;
  }
}
