/** A net whose stickers the user colours, with a pointer or with the keys. */

import { html, sentence } from "./dom.js";
import { letterOf, Net } from "./net.js";

/** @type {Record<string, import("./net.js").Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const HELP =
  "Hold it with the middle side facing you, and the top one up. Choose a colour and touch " +
  "stickers, or type the colours' letters. The arrow keys move on.";

export class Painter {
  #layout;
  #net;
  /** @type {(number | null)[]} */
  #colours = [];
  /** The colours on offer, as places in the palette. @type {number[]} */
  #scheme = [];
  #brush = 0;
  #cursor = 0;
  #palette = html("div", { class: "palette row", role: "group", "aria-label": "Colours" });
  #message = html("p", { class: "setup-message", role: "status" });
  #place = html("p", { class: "note", "aria-live": "polite" });

  /**
   * @param {import("./api.js").NetLayout} layout
   * @param {(stickers: string) => Promise<void>} solve
   * @param {() => void} close
   */
  constructor(layout, solve, close) {
    this.#layout = layout;
    this.#net = new Net(layout);
    this.#net.element.tabIndex = 0;
    this.#net.facelets.forEach((facelet, at) => {
      facelet.onclick = () => this.#paint(at, this.#brush, at);
    });
    const [done, clear, cancel] = ["Solve this", "Clear", "Cancel"].map((name) =>
      html("button", {}, name),
    );
    done.className = "primary";
    done.onclick = () => this.#finish(solve, close);
    clear.onclick = () => this.#fill(this.#colours.map(() => null));
    cancel.onclick = close;
    const parts = [
      this.#net.element,
      this.#palette,
      html("div", { class: "row" }, done, clear, cancel),
    ];
    const notes = [this.#message, this.#place, html("p", { class: "note" }, HELP)];
    this.element = html("div", { class: "painter" }, ...parts, ...notes);
    this.element.onkeydown = (event) => {
      // While this is open, no key may make a move.
      event.stopPropagation();
      if (!event.ctrlKey && !event.metaKey && this.#press(event.key)) event.preventDefault();
    };
  }

  /**
   * @param {(number | null)[]} colours
   * @param {number[]} scheme
   */
  open(colours, scheme) {
    this.#scheme = scheme;
    this.#brush = scheme[0];
    const buttons = scheme.map((colour) => {
      const { name, rgb } = this.#layout.palette[colour];
      const button = html("button", { "aria-label": name });
      button.style.background = `rgb(${rgb})`;
      button.onclick = () => this.#paint(-1, colour, this.#cursor);
      return button;
    });
    this.#palette.replaceChildren(...buttons);
    this.#fill(colours);
    this.#net.element.focus({ preventScroll: true });
  }

  /** @param {(number | null)[]} colours */
  #fill(colours) {
    this.#colours = [...colours];
    this.#paint(-1, this.#brush, 0);
  }

  /**
   * @param {number} at the facelet to colour, or -1
   * @param {number} colour
   * @param {number} cursor the facelet that a key colours next
   */
  #paint(at, colour, cursor) {
    const { palette, facelets, sides } = this.#layout;
    if (at >= 0) this.#colours[at] = colour;
    this.#brush = colour;
    this.#cursor = cursor;
    this.#net.show(this.#colours);
    this.#net.facelets.forEach((facelet, at) => facelet.classList.toggle("cursor", at === cursor));
    this.#scheme.forEach((offered, place) => {
      const count = this.#colours.filter((painted) => painted === offered).length;
      const button = this.#palette.children[place];
      button.replaceChildren(letterOf(palette[offered]), html("small", {}, `${count}`));
      button.ariaPressed = `${offered === colour}`;
    });
    const { side } = facelets[cursor];
    const number = cursor - facelets.findIndex((facelet) => facelet.side === side) + 1;
    this.#place.textContent = `Side ${sides[side]}, sticker ${number}.`;
    this.#message.textContent = "";
  }

  /**
   * @param {string} key
   * @returns {boolean} whether it meant something
   */
  #press(key) {
    const { palette, facelets } = this.#layout;
    const colour = this.#scheme.find((colour) => letterOf(palette[colour]) === key.toUpperCase());
    if (colour !== undefined)
      this.#paint(this.#cursor, colour, (this.#cursor + 1) % facelets.length);
    else if (key === "Backspace") this.#paint(-1, this.#brush, Math.max(this.#cursor - 1, 0));
    else if (ARROWS[key]) this.#paint(-1, this.#brush, this.#neighbour(ARROWS[key]));
    else return false;
    return true;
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
   * @param {(stickers: string) => Promise<void>} solve
   * @param {() => void} close
   */
  async #finish(solve, close) {
    const { palette, sides } = this.#layout;
    try {
      const names = this.#colours.map((colour) => {
        if (colour === null) throw new Error("some stickers have no colour yet");
        return palette[colour].name;
      });
      await solve(`${sides.join("")}: ${names.join(" ")}`);
      close();
    } catch (fault) {
      this.#message.textContent = sentence(fault);
    }
  }
}
