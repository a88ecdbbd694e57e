// Playing, watching and the address share one history, and nothing loses or misreports it.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { eventually, pageTest, serverTest, url } from "./harness.js";

const SHIFT = "problem=shift-2x5&from=1634052789";
const addressOf = (page) => new URLSearchParams(new URL(page.url()).hash.slice(1));

pageTest("taking over keeps the moves before the solution", "problem=eight", async (tab) => {
  await tab.move("7", "1");
  await tab.press("Breadth-first", "Step", "Step", "Step", "Step");
  await tab.says(".count", "6");
  await tab.press("Take over");
  await tab.move("2", "1", "8");
  await tab.says(".message", "You win in 9 moves, 4 more than the optimum of 5.");
  await tab.press("Undo");
  await tab.says(".count", "8");
});

pageTest("a refused click or an arrow wipes nothing", "problem=eight", async (tab, page) => {
  await tab.press("Breadth-first", "Step");
  await tab.shows("283104765");
  await tab.press("Tile 3, row 1, column 3");
  await tab.says(".message", /^Illegal move/);
  await page.keyboard.press("ArrowRight");
  await tab.says(".place", /^2 of 5/);
  await tab.reports("bfs", ["5", "139", "38"]);
});

serverTest(
  "a search that ends late leaves the player alone",
  "problem=eight",
  async (tab, page) => {
    const { promise, resolve } = gate();
    await page.route("**/api/solve", async (route) => {
      if (route.request().postDataJSON().method === "dfs") await promise;
      await route.continue();
    });
    await tab.shows("283164705");
    await tab.press("Depth-first", "Table", "Step", "Step");
    resolve();
    await tab.reports("dfs", ["4,485", "13,127", "4,022"]);
    await tab.says(".heading p", /^Table 2 of 5/);
  },
);

pageTest("solvers and links use the board on show", "problem=eight", async (tab, page) => {
  await tab.press("Table", "Step", "Step");
  await eventually(() => addressOf(page).get("moves"), "6,8");
  await tab.press("A*");
  await tab.says(".heading p", /^A\* 0 of 3/);
  await tab.find(".speed").selectOption("20");
  await tab.press("Close");
  await tab.shows("283164705");
  await tab.press("Table");
  await tab.says(".place", "0 of 5 moves made");
  assert.equal(await tab.find(".speed").inputValue(), "20");
});

pageTest("hints and solutions never repeat a position", SHIFT, async (tab) => {
  await tab.press("Hints");
  await tab.move("-1");
  await tab.says(".fewest strong", "5");
  await tab.says('[data-move="1"] .effect', " loses");
  assert((await tab.find('.moves [data-effect="closer"]').count()) > 0);
  await tab.press("Reset");
  await tab.move("3");
  await tab.press("Table", "Play");
  await tab.says(".message", /^Solved in/);
});

pageTest("a reload keeps every tab's game and its hints", "problem=jugs", async (tab, page) => {
  const open = (name) => page.getByRole("tab", { name }).click();
  await tab.move("fill Y");
  await tab.press("Hints");
  await tab.says(".fewest strong", "5");
  for (const [name, move] of [
    ["8-puzzle", "6"],
    ["Bridge", "P1"],
    ["Shift", "2"],
  ]) {
    await open(name);
    await tab.move(move);
    await tab.says(".count", "1");
  }
  await page.reload();
  for (const name of ["Shift", "8-puzzle", "Bridge", "Jugs"]) {
    await open(name);
    await tab.says(".count", "1");
    assert.match(await page.title(), new RegExp(`^${name}`));
  }
  await tab.says(".fewest strong", "5");
  assert(await tab.find(".fewest").isVisible());
});

serverTest(
  "the address stays until its position has loaded",
  "problem=eight",
  async (tab, page) => {
    const link = `${url}#problem=eight&from=283164705&moves=6,8`;
    await page.route("**/api/play", (route) => route.abort());
    await page.goto(link);
    await page.reload();
    await tab.says(".message", /server does not answer/);
    assert.equal(page.url(), link);

    await page.unroute("**/api/play");
    await page.route("**/api/play", (route) =>
      sleep(700).then(() => route.continue().catch(() => {})),
    );
    await page.reload();
    await eventually(
      () =>
        tab
          .find(".stage")
          .evaluate(
            (stage) =>
              getComputedStyle(stage, "::after").visibility +
              getComputedStyle(stage, "::after").content,
          ),
      'visible"Waiting…"',
    );
    await page.reload();
    await tab.says(".count", "2");

    await page.goto(`${url}#problem=eight&moves=7`);
    await page.goto(`${url}#problem=eight&moves=5`);
    await page.goBack();
    await page.goBack();
    await sleep(3200);
    await tab.shows("203184765");
    await page.goForward();
    await tab.shows("283164075");
  },
);

pageTest("a link names its own jugs", "problem=jugs;sizes=3,5;target=4&from=3,0", (tab) =>
  tab.shows("X: 3 of 3, Y: 0 of 5"),
);

pageTest("a link to no problem says so, and stays", "problem=jug", async (_, page) => {
  await eventually(() => page.locator(".failure").textContent(), /no such problem as “jug”/);
  assert.equal(addressOf(page).get("problem"), "jug");
});

pageTest(
  "a link with an illegal move says which",
  "problem=eight&moves=6,3,8",
  async (tab, page) => {
    await tab.says(".message", /^That link does not work: move 2 is refused/);
    assert.equal(addressOf(page).get("moves"), "6,3,8");
  },
);

pageTest("Close keeps every move that was made by hand", "problem=eight", async (tab) => {
  await tab.press("Table");
  await tab.says(".place", "0 of 5 moves made");
  await tab.move("6");
  await tab.press("Step", "Close");
  await tab.shows("283104765");
  await tab.move("4");
  await tab.says(".count", "2");
  await tab.find("[data-method=table] .watch").click();
  await tab.says(".message", /^Solved in/);
  await tab.press("Close");
  await tab.shows("283140765");
});

pageTest("a playback's place outlasts a reload", "problem=eight", async (tab, page) => {
  await tab.press("Table", "Step", "Step");
  await eventually(() => addressOf(page).get("moves"), "6,8");
  await page.reload();
  await tab.says(".heading p", /^Table 2 of 5/);
  await tab.press("Close");
  await tab.shows("283164705");
});

pageTest("a link leaves a way back to the game", "problem=eight", async (tab, page) => {
  await tab.move("6");
  await tab.says(".count", "1");
  await page.goto(`${url}#problem=eight&from=123840765`);
  await tab.shows("123840765");
  await page.reload();
  await tab.press("Undo");
  await tab.shows("283104765");
});

pageTest("an opened tab can be closed for good", "problem=lrx-4", async (tab, page) => {
  await tab.press("Close this tab");
  await eventually(() => addressOf(page).get("problem") === "lrx-4", false);
  await page.reload();
  await tab.says(".message", "Your move.");
  assert.equal(await page.getByRole("tab", { name: "LRX" }).count(), 0);
});

pageTest(
  "an exercise has no help, and its link has the moves",
  "problem=eight&from=283164705&exercise=3",
  async (tab, page) => {
    await tab.says(".exercise strong", "Exercise 3.");
    await page.keyboard.press("h");
    await tab.move("6", "8");
    await eventually(
      () => `${addressOf(page)}`,
      "problem=eight&from=283164705&moves=6%2C8&exercise=3",
    );
    for (const help of [".hints", ".solvers", ".fewest", ".deal"])
      assert(!(await tab.find(help).isVisible()));
    await tab.press("Leave the exercise", "Hints");
    await tab.says(".fewest strong", "3");
  },
);

pageTest("the chart tells the truth", SHIFT, async (tab) => {
  await tab.press("Hints");
  await tab.move("-1");
  await tab.says(".fewest strong", "5");
  await tab.says(".caption", /^You are 3 moves/);
  await tab.move("1");
  await tab.says(".message", /^You lose/);
  await tab.says(".caption", /^You are 2 moves/);
});

serverTest(
  "a playback stops and says so when the server has gone",
  "problem=eight",
  async (tab, page) => {
    await tab.press("Depth-first", "Play");
    await page.route("**/api/play", (route) => route.abort());
    await tab.says(".message", new RegExp(`does not answer.*--port ${new URL(url).port}`));
    await tab.says(".play", "Play");
    await page.unroute("**/api/play");
    await tab.press("Close");
    await tab.says(".message", "Your move.");
  },
);

serverTest("a playback waits for a server that is held up", "problem=eight", async (tab, page) => {
  await tab.press("Depth-first", "Play");
  await tab.says(".place", /^[1-9]/);
  const [held, asked] = [gate(), gate()];
  await page.route("**/api/play", (route) => {
    asked.resolve();
    held.promise.then(() => route.continue().catch(() => {}));
  });
  await asked.promise;
  await sleep(500);
  const count = await tab.find(".count").textContent();
  assert.equal(await tab.find(".place").textContent(), `${count} of 4,485 moves made`);
  held.resolve();
  await eventually(async () => (await tab.find(".count").textContent()) !== count, true);
});

pageTest(
  "runs outlast a reload, and return with their start",
  "problem=eight",
  async (tab, page) => {
    await tab.press("Breadth-first");
    await tab.reports("bfs", ["5", "139", "38"]);
    await tab.press("Scramble");
    await tab.reports("bfs", ["–", "–", "–"]);
    await page.reload();
    await tab.press("Undo");
    await tab.reports("bfs", ["5", "139", "38"]);
    await tab.press("Watch");
    await tab.says(".message", /^Solved in 5 moves/);
  },
);

pageTest(
  "runs after as many other moves do not replace each other",
  "problem=eight",
  async (tab) => {
    const lengths = () => tab.find('.solver:has(.name:text("Table")) .length').allTextContents();
    for (const [last, expected] of [
      ["6", ["4"]],
      ["7", ["6", "4"]],
      ["6", ["4", "6"]],
    ]) {
      await tab.move(..."666666", last);
      await tab.press("Table");
      await eventually(lengths, expected);
      await tab.press("Reset");
    }
  },
);

const SIX_MOVES = ["7", "1", "2", "8", "3", "4"];

for (const [name, leave] of [
  ["Take over", (tab) => tab.press("Take over")],
  ["a move by hand", (tab) => tab.move("2").then(() => tab.press("Close"))],
  ["two undos", (tab) => tab.press("Undo", "Undo")],
]) {
  pageTest(`Undo has the player's moves after Watch and ${name}`, "problem=eight", async (tab) => {
    await tab.press("Breadth-first");
    await tab.says(".place", /^0 of 5/);
    await tab.move(...SIX_MOVES);
    await tab.settlesAt("6");
    await tab.press("Watch", "Pause");
    await tab.find(".slider").fill("2");
    await tab.shows("203184765");
    await leave(tab);
    await tab.settlesAt({ "Take over": "2", "a move by hand": "3", "two undos": "0" }[name]);
    for (const count of name === "a move by hand" ? ["2", "6"] : ["6"]) {
      await tab.press("Undo");
      await tab.settlesAt(count);
    }
    await tab.shows("834260175");
  });
}

pageTest("Close does not bring undone moves back", "problem=eight", async (tab) => {
  await tab.press("Table");
  await tab.says(".place", /^0 of 5/);
  await tab.move("6", "8", "2");
  await tab.press("Undo", "Undo");
  await tab.says(".place", /^1 of 5/);
  await tab.press("Close");
  await tab.settlesAt("1");
});

pageTest(
  "a reload during autoplay keeps its place, and the games before",
  "problem=eight",
  async (tab, page) => {
    await tab.move("6", "4");
    await tab.settlesAt("2");
    await page.goto(`${url}#problem=eight&from=283164705`);
    await tab.settlesAt("0");
    await tab.press("Depth-first", "Play");
    await tab.says(".count", /^\d\d/);
    const reached = Number(await tab.find(".count").textContent());
    await page.reload();
    await tab.says(".message", /^Next: slide tile/);
    assert(Number(await tab.find(".count").textContent()) >= reached);
    await tab.press("Close", "Undo");
    await tab.shows("283140765");
  },
);

pageTest("what Back leaves can be had again", "problem=eight&from=283164705", async (tab, page) => {
  await tab.shows("283164705");
  for (const from of ["123840765", "023184765"]) {
    await page.goto(`${url}#problem=eight&from=${from}`);
    await tab.shows(from);
  }
  await tab.move("2", "3");
  await tab.shows("230184765");
  for (const from of ["123840765", "283164705"]) {
    await page.goBack();
    await tab.shows(from);
  }
  await tab.press("Undo", "Undo");
  await tab.shows("230184765");
  await tab.press("Redo");
  await tab.shows("123840765");
});

pageTest("Scramble and Reset can be undone, after a reload too", SHIFT, async (tab, page) => {
  await tab.move("3", "1");
  await tab.press("Reset", "Scramble");
  await eventually(() => addressOf(page).get("from") === "1634052789", false);
  await page.reload();
  await tab.press("Undo");
  await tab.shows("1634052789");
  await tab.press("Undo");
  await tab.shows("0563412789");
  await tab.settlesAt("2");
});

pageTest("a game of 195,000 moves opens, and outlasts a reload", "", async (tab, page) => {
  await tab.says(".message", "Your move.");
  await page.evaluate(() => (location.hash = `problem=eight&moves=${Array(195_001).fill(6)}`));
  await tab.settlesAt("195,001");
  await page.reload();
  await tab.settlesAt("195,001");
  await tab.shows("283104765");
});

function gate() {
  let resolve;
  return { promise: new Promise((open) => (resolve = open)), resolve };
}

pageTest(
  "Copy link copies the board on show, with no clipboard API",
  "problem=eight&moves=6,3",
  async (tab, page) => {
    await tab.says(".message", /^That link does not work/);
    await page.evaluate(() => delete Navigator.prototype.clipboard);
    await tab.press("Copy link");
    await tab.says(".message", /^Copied/);
    await tab.find(".typed textarea").press("ControlOrMeta+v");
    assert.equal(
      await tab.find(".typed textarea").inputValue(),
      `${url}#problem=eight&from=283164705`,
    );
  },
);

pageTest(
  "a link is followed, though the address is written just after it",
  "problem=eight",
  async (tab, page) => {
    await tab.shows("283164705");
    await page.evaluate(() => {
      const written = location.hash;
      location.hash = "problem=eight&from=123840765";
      history.replaceState(null, "", written);
    });
    await tab.shows("123840765");
  },
);
