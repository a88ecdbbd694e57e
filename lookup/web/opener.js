/** The dialog that opens any built-in puzzle, or other jugs and walkers, in a tab of its own. */

import * as api from "./api.js";
import { find, html, sentence } from "./dom.js";

/** The value of a choice that asks for a name or a board to be typed. */
const TYPED = "…";

/** @param {(id: string) => Promise<() => void>} open adds a tab, and gives the way to focus it */
export function watchOpener(open) {
  /** @type {HTMLDialogElement} */
  const dialog = find(document, ".opener");
  /** @type {HTMLFormElement} */
  const form = find(dialog, "form");
  /** @type {HTMLSelectElement[]} */
  const [puzzle, goal] = [find(form, "[name=puzzle]"), find(form, "[name=goal]")];
  const message = find(dialog, ".setup-message");
  /** @type {api.ListedPuzzle[]} */
  let listed = [];

  const showFields = () => {
    const isPuzzle = puzzle.value !== "jugs" && puzzle.value !== "bridge";
    const isWanted = {
      ".by-name": puzzle.value === TYPED,
      ".variant": isPuzzle,
      ".own-goal": goal.value === TYPED,
      ".of-jugs": puzzle.value === "jugs",
      ".of-bridge": puzzle.value === "bridge",
    };
    for (const [selector, isOn] of Object.entries(isWanted)) {
      find(form, selector).toggleAttribute("disabled", !isOn);
    }
  };
  const showGoals = () => {
    const named = listed.find(({ name }) => name === puzzle.value)?.goals ?? [];
    const goals = [
      { name: "", title: "solved" },
      ...named,
      { name: TYPED, title: "a board of your own" },
    ];
    goal.replaceChildren(...goals.map(option));
    showFields();
  };
  /** @param {() => Promise<void>} work */
  const report = async (work) => {
    try {
      await work();
      message.textContent = "";
    } catch (fault) {
      message.textContent = sentence(fault);
    }
  };

  puzzle.onchange = showGoals;
  goal.onchange = showFields;
  find(dialog, ".dismiss").onclick = () => dialog.close();
  find(document, ".another").onclick = async () => {
    await report(async () => {
      if (listed.length > 0) return;
      listed = await api.puzzles();
      const others = [
        { name: TYPED, title: "Another size, by name" },
        { name: "jugs", title: "Water jugs" },
        { name: "bridge", title: "Bridge crossing" },
      ];
      puzzle.replaceChildren(...[...listed, ...others].map(option));
    });
    showGoals();
    dialog.showModal();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    message.textContent = "Opening…";
    report(async () => {
      const focus = await open(idOf(new FormData(form)));
      // A dialog that closes gives the focus back to its button, and the new board needs it.
      dialog.close();
      focus();
    });
  };
}

/**
 * @param {{name: string, title: string}} choice
 * @returns {HTMLOptionElement}
 */
function option({ name, title }) {
  return html("option", { value: name }, title);
}

/**
 * @param {FormData} form
 * @returns {string} the id of the problem, such as `slide-2x3;goal=AAB/BC0`
 */
function idOf(form) {
  // A semicolon parts an id's settings, and a slash parts a board's rows just as well.
  const fields = [...form].map(([key, value]) => [key, `${value}`.trim().replaceAll(";", "/")]);
  const { puzzle, name = puzzle, goal, board = goal, ...others } = Object.fromEntries(fields);
  const settings = Object.entries({ goal: board, ...others }).filter(([, value]) => value);
  return [name, ...settings.map((setting) => setting.join("="))].join(";");
}
