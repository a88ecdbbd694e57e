/** A net whose stickers the user colours, with a pointer or with the keys. */

import { find, html, sentence } from "./dom.js";
import * as history from "./history.js";
import { inColours, letterOf, nameOf, Net } from "./net.js";

/** @type {Record<string, import("./net.js").Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const GREETING =
  "Hold it with one side facing you: that is the front. Choose a colour, and touch stickers.";

export class Painter {
  isOpen = false;
  #tab;
  #layout;
  #net;
  /**
   * The colours on offer, as places in the palette.
   * @type {number[]}
   */
  #scheme = [];
  #brush = 0;
  /** The facelet that a key colours next. */
  #cursor = 0;

  /**
   * @param {import("./game.js").Tab} tab
   * @param {import("./api.js").NetLayout} layout
   * @param {() => void} solve solves the board on show
   */
  constructor(tab, layout, solve) {
    const { panel } = (this.#tab = tab);
    this.#layout = layout;
    this.#net = new Net(layout);
    this.#net.element.tabIndex = 0;
    this.#net.facelets.forEach((facelet, at) => {
      facelet.onclick = () => this.#dab(at, this.#brush, at);
    });
    panel.classList.add("solid");
    find(panel, ".painter").append(this.#net.element);
    for (const { place, to_see } of layout.views.filter(({ to_see }) => to_see)) {
      find(panel, ".guide ul").append(html("li", {}, sentence(to_see, `${place}`)));
    }
    find(panel, ".paint").onclick = () => this.#open();
    find(panel, ".solve").onclick = solve;
    find(panel, ".clear").onclick = () => this.#clear();
    find(panel, ".cancel").onclick = () => tab.act((now) => history.paint(now, null));
    find(panel, ".done").onclick = async () =>
      (await tab.act((now) => this.#finish(now))) && solve();
  }

  /**
   * @param {history.Painting | null} painting
   * @param {import("./api.js").Position} position the board beneath, whose colours are offered
   */
  show(painting, { colours }) {
    const [{ panel }, wasOpen] = [this.#tab, this.isOpen];
    this.isOpen = painting !== null;
    panel.classList.toggle("painting", this.isOpen);
    // These would act on a board that cannot be seen.
    for (const part of panel.querySelectorAll("[data-on-board]")) {
      part.toggleAttribute("inert", this.isOpen);
    }
    if (wasOpen && !this.isOpen) this.#tab.focus();
    if (!painting) return;
    if (!wasOpen) this.#offer(colours ?? []);
    this.#net.show(painting);
    this.#net.mark("faulty");
    this.#scheme.forEach((colour, at) => {
      const count = painting.filter((painted) => painted === colour).length;
      find(panel, ".palette").children[at].setAttribute("data-count", `${count}`);
    });
    this.#moveCursor(this.#cursor);
    if (!wasOpen) this.#tab.status.say(GREETING, "quiet");
  }

  /**
   * @param {unknown} fault a refusal, which may name the facelets that caused it
   * @returns {boolean} whether any are now marked in sight
   */
  markFault(fault) {
    const facelets = fault instanceof Error && Array.isArray(fault.cause) ? fault.cause : [];
    this.#net.mark("faulty", facelets);
    return this.isOpen && facelets.length > 0;
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} whether the key meant something
   */
  press({ key }) {
    const { palette, facelets } = this.#layout;
    const colour = this.#scheme.find((colour) => letterOf(palette[colour]) === key.toUpperCase());
    const next = (this.#cursor + 1) % facelets.length;
    if (colour !== undefined) this.#dab(this.#cursor, colour, next);
    else if (key === "Backspace") this.#moveCursor(Math.max(this.#cursor - 1, 0));
    else if (ARROWS[key]) this.#moveCursor(this.#neighbour(ARROWS[key]));
    else return false;
    return true;
  }

  #open() {
    this.#tab.act((now) => {
      const { picture = [], colours } = this.#tab.session.position ?? {};
      const sides = /** @type {(number | null)[]} */ (picture);
      return colours ? history.paint(now, inColours(sides, colours)) : now;
    });
  }

  #clear() {
    const blank = this.#layout.facelets.map(() => null);
    this.#cursor = 0;
    this.#tab.act((now) => history.paint(now, blank));
  }

  /** @param {number[]} scheme */
  #offer(scheme) {
    this.#scheme = scheme;
    const buttons = scheme.map((colour) => {
      const { name, rgb } = this.#layout.palette[colour];
      const button = html("button", { "aria-label": name }, name);
      button.style.background = `rgb(${rgb})`;
      button.onclick = () => this.#takeBrush(colour);
      return button;
    });
    find(this.#tab.panel, ".palette").replaceChildren(...buttons);
    this.#cursor = 0;
    this.#takeBrush(scheme[0]);
    this.#net.element.focus({ preventScroll: true });
  }

  /** @param {number} colour */
  #takeBrush(colour) {
    this.#brush = colour;
    const buttons = find(this.#tab.panel, ".palette").children;
    this.#scheme.forEach((offered, at) => (buttons[at].ariaPressed = `${offered === colour}`));
  }

  /**
   * @param {number} at the facelet to colour
   * @param {number} colour
   * @param {number} cursor
   */
  #dab(at, colour, cursor) {
    this.#takeBrush(colour);
    this.#cursor = cursor;
    this.#tab.act((now) => {
      const painting = history
        .own(now)
        .painting?.map((old, place) => (place === at ? colour : old));
      return history.paint(now, painting ?? null);
    });
  }

  /** @param {number} cursor */
  #moveCursor(cursor) {
    const { facelets, views } = this.#layout;
    const { side } = facelets[cursor];
    const number = cursor - facelets.findIndex((facelet) => facelet.side === side) + 1;
    this.#cursor = cursor;
    this.#net.mark("cursor", [cursor]);
    const advice = views[side].to_see ? ` To see that side, ${views[side].to_see}.` : "";
    this.#tab.status.say(`${nameOf(this.#layout, side)}, sticker ${number}.${advice}`, "quiet");
  }

  /**
   * @param {import("./net.js").Point} direction
   * @returns {number} the nearest facelet that way from the cursor
   */
  #neighbour([right, down]) {
    const [x, y] = this.#net.centres[this.#cursor];
    const costs = this.#net.centres.map(([otherX, otherY]) => {
      const ahead = (otherX - x) * right + (otherY - y) * down;
      const aside = Math.abs((otherX - x) * down - (otherY - y) * right);
      return ahead > 0.1 ? ahead + 3 * aside : Infinity;
    });
    const least = Math.min(...costs);
    return least === Infinity ? this.#cursor : costs.indexOf(least);
  }

  /**
   * The action that starts a game from the painting.
   * @param {history.History} now
   * @returns {Promise<history.History>}
   */
  async #finish(now) {
    const [{ palette, sides }, { painting }] = [this.#layout, history.own(now)];
    if (!painting) return now;
    const blank = [...painting.keys()].filter((at) => painting[at] === null);
    if (blank.length > 0) throw new Error("some stickers have no colour yet", { cause: blank });
    const names = painting.map((colour) => palette[colour ?? 0].name);
    return this.#tab.session.begin(now, `${sides.join(" ")}: ${names.join(" ")}`);
  }
}
