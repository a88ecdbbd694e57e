/** The controls that step through a solution, or play it. Nothing here grows with its length. */

import { counted, find, grouped, html, setAvailable } from "./dom.js";
import * as history from "./history.js";
import { recall, remember } from "./storage.js";

/**
 * Applies an action without stopping the player, and says whether it was done.
 * @typedef {(action: import("./session.js").Action, milliseconds?: number, isRacing?: boolean)
 *   => Promise<boolean>} Send
 */

/** Moves a second. */
const SPEEDS = [1, 2, 5, 20, 100, 1000, 10_000];
/** Above this speed, hints could not be read. */
const READABLE_SPEED = 5;
/** Until a speed is chosen, it is the lowest, but for the first, that ends within this. */
const PATIENCE_SECONDS = 60;
const LONGEST_ANIMATION = 220;
/** Shorter animations would only flicker. */
const SHORTEST_ANIMATION = 40;
const MOVES_IN_STRIP = 81;

export class Player {
  #tab;
  #send;
  #element;
  /** @type {HTMLInputElement} */
  #slider;
  /** @type {HTMLSelectElement} */
  #speed;
  /** @type {history.Playback | null} */
  #playback = null;
  /**
   * Stands for the present spell of playing, so that an earlier one knows that it has ended.
   * @type {object | undefined}
   */
  #spell;
  /**
   * Where the slider has been dragged, while the board has yet to follow.
   * @type {number | undefined}
   */
  #draggedTo;

  /**
   * @param {import("./game.js").Tab} tab
   * @param {Send} send
   */
  constructor(tab, send) {
    const { panel } = (this.#tab = tab);
    this.#send = send;
    this.#element = find(panel, ".player");
    this.#slider = find(panel, ".slider");
    this.#speed = find(panel, ".speed");
    this.#speed.append(...SPEEDS.map((value) => html("option", { value }, `${grouped(value)}/s`)));
    this.#speed.onchange = () => remember("speed", this.#speed.value);
    this.#slider.oninput = () => this.#followSlider();
    find(panel, ".back").onclick = () => this.#stepBy(-1);
    find(panel, ".step").onclick = () => this.#stepBy(1);
    find(panel, ".play").onclick = () => (this.isPlaying ? this.pause() : this.play());
    find(panel, ".take-over").onclick = () => tab.act(history.takeOver).then(() => tab.focus());
    find(panel, ".close").onclick = () => tab.act(history.close).then(() => tab.focus());
  }

  get isPlaying() {
    return this.#spell !== undefined;
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} whether the key stepped through a solution
   */
  press({ key }) {
    const moves = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!moves || !this.#playback) return false;
    this.#stepBy(moves);
    return true;
  }

  /** Each step waits for its board, so the player can never run ahead of what is on show. */
  async play() {
    const spell = (this.#spell = {});
    find(this.#element, ".play").textContent = "Pause";
    let isGoing = await this.#send((now) => (isAtEnd(now) ? history.seek(now, 0) : now), 0);
    for (let [owed, before] = [0.5, performance.now()]; isGoing;) {
      await new Promise(requestAnimationFrame);
      if (this.#spell !== spell) return;
      const [speed, now] = [Number(this.#speed.value), performance.now()];
      // A hidden window gets no frames, and must not skip ahead when it is shown again.
      owed += (Math.min(now - before, 250) * speed) / 1000;
      before = now;
      if (owed < 1) continue;
      const [moves, pace] = [Math.floor(owed), Math.min(LONGEST_ANIMATION, 900 / speed)];
      owed -= moves;
      isGoing = await this.#send(
        (now) => history.advance(now, moves),
        pace < SHORTEST_ANIMATION ? 0 : pace,
        speed > READABLE_SPEED,
      );
      if (this.#spell === spell && isAtEnd(this.#tab.session.history)) return this.pause();
    }
    if (this.#spell === spell) this.stop();
  }

  /** Stops, and lets the hints, the address and the storage catch up. */
  pause() {
    if (this.isPlaying) this.#tab.act((now) => now);
  }

  stop() {
    this.#spell = undefined;
    find(this.#element, ".play").textContent = "Play";
  }

  /** @param {history.Playback | null} playback */
  show(playback) {
    const isAnother = playback?.line !== this.#playback?.line;
    this.#playback = playback;
    this.#element.hidden = !playback;
    if (!playback) return;
    const { title, line, first, step } = playback;
    const length = line.length - first;
    if (isAnother) {
      const comfortable = SPEEDS.slice(1).find((speed) => length <= speed * PATIENCE_SECONDS);
      this.#speed.value = recall("speed", `${comfortable ?? SPEEDS.at(-1)}`);
    }
    const place = `${grouped(step)} of ${counted(length, "move")} made`;
    find(this.#element, ".method").textContent = title;
    find(this.#element, ".place").textContent = place;
    this.#slider.max = `${length}`;
    this.#slider.value = `${this.#draggedTo ?? step}`;
    this.#slider.ariaValueText = place;
    setAvailable(find(this.#element, ".back"), step > 0);
    setAvailable(find(this.#element, ".step"), step < length);
    // A finished game leaves nothing to take over.
    setAvailable(find(this.#element, ".take-over"), step < length);
    this.#showStrip(playback);
  }

  /** @param {number} moves */
  #stepBy(moves) {
    this.#tab.act((now) => history.pause(history.advance(now, moves)));
  }

  /** A drag outruns the server, so only the slider's latest place is asked about. */
  async #followSlider() {
    const isQueued = this.#draggedTo !== undefined;
    this.#draggedTo = this.#slider.valueAsNumber;
    if (isQueued) return;
    for (let asked, isDone = true; isDone && asked !== this.#draggedTo;) {
      const step = (asked = this.#draggedTo);
      isDone = await this.#tab.act((now) => history.seek(now, step), 0);
    }
    this.#draggedTo = undefined;
    this.show(this.#playback);
  }

  /**
   * Marks the move that comes next, as the board's arrows and words do.
   * @param {history.Playback} playback
   */
  #showStrip({ line, first, step }) {
    const [next, strip] = [first + step, find(this.#element, ".strip")];
    const centred = next - Math.floor(MOVES_IN_STRIP / 2);
    const start = Math.max(first, Math.min(centred, line.length - MOVES_IN_STRIP));
    const chips = line.slice(start, start + MOVES_IN_STRIP).map((name) => html("li", {}, name));
    strip.replaceChildren(...chips);
    chips[next - start]?.setAttribute("aria-current", "step");
    const inView = chips[next - start] ?? chips.at(-1);
    strip.scrollLeft = (inView?.offsetLeft ?? 0) - strip.clientWidth / 2;
  }
}

/**
 * @param {history.History} now
 * @returns {boolean}
 */
function isAtEnd({ playback }) {
  return !playback || playback.first + playback.step === playback.line.length;
}
