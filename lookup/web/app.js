/** The tabs, and the address that restores a position. */

import * as api from "./api.js";
import { find, html, sentence } from "./dom.js";
import { Game } from "./game.js";

/** @type {Record<string, string>} */
const TITLES = { "shift-2x5": "Shift 2×5", eight: "8-puzzle", bridge: "Bridge", jugs: "Jugs" };

/** @type {{game: Game, tab: HTMLElement}[]} */
const pages = [];
let current = 0;

function saveAddress() {
  history.replaceState(null, "", `#${pages[current].game.link()}`);
}

/** @param {number} chosen */
function select(chosen) {
  current = chosen;
  pages.forEach(({ game, tab }, at) => {
    tab.setAttribute("aria-selected", `${at === chosen}`);
    tab.tabIndex = at === chosen ? 0 : -1;
    game.setVisible(at === chosen);
  });
  saveAddress();
}

/** @param {URLSearchParams} link */
function follow(link) {
  const at = pages.findIndex(({ game }) => game.name === link.get("problem"));
  if (at >= 0) pages[at].game.restore(link);
  select(Math.max(at, 0));
}

/** @param {api.Problem} problem */
function addPage(problem) {
  const [at, title] = [pages.length, TITLES[problem.name] ?? problem.name];
  const game = new Game(problem, title, saveAddress);
  const tab = html("button", { role: "tab", id: `${problem.name}-tab` }, title);
  game.element.id = problem.name;
  game.element.setAttribute("aria-labelledby", tab.id);
  tab.setAttribute("aria-controls", game.element.id);
  tab.onclick = () => select(at);
  tab.onkeydown = (event) => {
    const last = pages.length - 1;
    const next = { ArrowLeft: at + last, ArrowRight: at + 1, Home: 0, End: last }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    select(next % pages.length);
    pages[current].tab.focus();
  };
  find(document, "[role=tablist]").append(tab);
  find(document, "main").append(game.element);
  pages.push({ game, tab });
}

const linkInAddress = () => new URLSearchParams(location.hash.slice(1));

try {
  (await api.problems()).forEach(addPage);
  follow(linkInAddress());
  addEventListener("hashchange", () => follow(linkInAddress()));
  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof Element && event.target.matches("input, select");
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (isTyping || isShortcut || event.defaultPrevented) return;
    if (pages[current].game.press(event)) event.preventDefault();
  });
} catch (fault) {
  find(document, ".failure").textContent = sentence(fault);
}
