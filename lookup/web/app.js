/** The tabs, and the address that restores a position. */

import * as api from "./api.js";
import { find, html, sentence } from "./dom.js";
import { Game } from "./game.js";
import { watchGestures } from "./gestures.js";
import { readLink } from "./link.js";
import { watchOpener } from "./opener.js";
import { recall, remember } from "./storage.js";

/** @typedef {{game: Game, tab: HTMLElement, title: string}} Page */

/** @type {Page[]} */
const pages = [];
let current = 0;
let pagesMade = 0;
/** Counts the links followed and the tabs chosen, so that a slow one yields to a later. */
let visits = 0;

/** @returns {string[]} the ids of the tabs that the player has opened */
const reopened = () => recall("opened", []);

function saveAddress() {
  try {
    history.replaceState(null, "", pages[current].game.link());
  } catch {
    // Browsers refuse a very long address, or very many changes. The storage has the game still.
  }
}

/** @param {number} chosen */
function select(chosen) {
  current = chosen;
  pages.forEach(({ game, tab }, at) => {
    tab.setAttribute("aria-selected", `${at === chosen}`);
    tab.tabIndex = at === chosen ? 0 : -1;
    game.setVisible(at === chosen);
  });
  document.title = `${pages[chosen].title} – permtable`;
  find(document, ".failure").textContent = "";
}

/**
 * The address is left as it is until its position has loaded, so a failure loses nothing.
 * @param {number} chosen
 * @param {import("./link.js").LinkedGame} [linked]
 */
async function visit(chosen, linked) {
  const own = ++visits;
  select(chosen);
  if ((await pages[chosen].game.open(linked)) && own === visits) saveAddress();
}

/** @param {string} address */
async function follow(address) {
  const [own, { problem, game }] = [++visits, readLink(new URL(address).hash)];
  try {
    const at = problem === null ? current : await pageOf(problem);
    if (own !== visits) return;
    visit(at, game);
    pages[at].game.focus();
  } catch (fault) {
    if (own !== visits) return;
    select(current);
    pages[current].game.open();
    find(document, ".failure").textContent = sentence(fault, "that link does not work");
  }
}

/**
 * @param {string} id
 * @returns {Promise<number>} its tab, which is added if need be
 */
async function pageOf(id) {
  const placeOf = (/** @type {string} */ id) =>
    pages.findIndex(({ game }) => game.problem.id === id);
  if (placeOf(id) >= 0) return placeOf(id);
  const problem = await api.open(id);
  if (placeOf(problem.id) < 0) {
    addPage(problem, true);
    const others = reopened().filter((old) => old !== problem.id);
    remember("opened", [...others, problem.id]);
  }
  return placeOf(problem.id);
}

/**
 * @param {api.Problem} problem
 * @returns {string} a title that no other tab has
 */
function titleOf({ title }) {
  let unique = title;
  for (let number = 2; pages.some((page) => page.title === unique); number++) {
    unique = `${title} (${number})`;
  }
  return unique;
}

/**
 * Its game is remembered, in case it is opened again.
 * @param {Page} page
 */
function closePage(page) {
  const at = pages.indexOf(page);
  pages.splice(at, 1);
  page.game.end();
  page.tab.remove();
  remember(
    "opened",
    reopened().filter((id) => id !== page.game.problem.id),
  );
  visit(Math.min(at, pages.length - 1));
  pages[current].tab.focus();
}

/**
 * @param {api.Problem} problem
 * @param {boolean} canClose
 */
function addPage(problem, canClose) {
  const [number, title] = [pagesMade++, titleOf(problem)];
  const game = new Game(problem, () => pages[current] === page && saveAddress());
  const tab = html("button", { role: "tab", id: `tab-${number}` }, title);
  const page = { game, tab, title };
  find(game.panel, ".title").textContent = title;
  find(game.panel, ".close-tab").hidden = !canClose;
  find(game.panel, ".close-tab").onclick = () => closePage(page);
  game.panel.id = `game-${number}`;
  game.panel.setAttribute("aria-labelledby", tab.id);
  tab.setAttribute("aria-controls", game.panel.id);
  tab.onclick = (event) => {
    visit(pages.indexOf(page));
    // From the keyboard the arrows go on choosing tabs. After a click they move tiles.
    if (event.detail > 0) game.focus();
  };
  tab.onkeydown = (event) => {
    const [at, last] = [pages.indexOf(page), pages.length - 1];
    const next = { ArrowLeft: at + last, ArrowRight: at + 1, Home: 0, End: last }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    visit(next % pages.length);
    pages[current].tab.focus();
  };
  find(document, "[role=tablist]").append(tab);
  find(document, "main").append(game.panel);
  pages.push(page);
}

async function load() {
  (await api.problems()).forEach((problem) => addPage(problem, false));
  for (const id of reopened()) await pageOf(id).catch(() => {});
  follow(location.href);
  // An answer that comes before this event does can write the address over the new link.
  addEventListener("hashchange", ({ newURL }) => follow(newURL));
  addEventListener("pagehide", () => pages[current].game.session.save());
}

watchGestures((event) => pages[current]?.game.press(event) ?? false);
const loaded = load();
watchOpener(async (id) => {
  await loaded;
  visit(await pageOf(id));
  return () => pages[current].game.focus();
});
loaded
  .catch((fault) => (find(document, ".failure").textContent = sentence(fault)))
  .finally(() => (find(document, ".loading").hidden = true));
