// Any puzzle, and every search.

import assert from "node:assert/strict";
import { SITE, eventually, pageTest } from "./harness.js";

const SHIFT = "problem=shift-2x5&from=1634052789";
const BY_NAME = "Another size, by name";

async function open(page, choices, fields = {}) {
  await page.getByRole("button", { name: "Open another puzzle" }).click();
  const dialog = page.getByRole("dialog");
  for (const [name, label] of Object.entries(choices))
    await dialog.locator(`[name=${name}]`).selectOption({ label });
  for (const [name, value] of Object.entries(fields))
    await dialog.locator(`[name=${name}]`).fill(value);
  await dialog.getByRole("button", { name: "Open" }).click();
}

pageTest("puzzles and goals are chosen from a list, and name their tabs", "", async (tab, page) => {
  for (const [choices, title] of [
    [{ puzzle: "24-puzzle" }, "24-puzzle"],
    [{ puzzle: "Cube", goal: "cross" }, "Cube: cross"],
    [{ puzzle: "Cube", goal: "first two layers (F2L)" }, "Cube: first two layers (F2L)"],
    [{ puzzle: "Cube", goal: "cross" }, "Cube: cross"],
  ]) {
    await open(page, choices);
    await tab.says(".title", title);
    assert.equal(await page.getByRole("tab", { name: title, exact: true }).count(), 1);
  }
  await tab.says(".rules", /four edges of the bottom side/);
  assert.equal(await tab.find(".scramble select").inputValue(), "");
});

pageTest("no two tabs have one name", "", async (tab, page) => {
  const goTo = async (goal, title) => {
    await page.evaluate((link) => (location.hash = link), `problem=cube-2x2x2;goal=${goal}`);
    await tab.says(".title", title);
  };
  await tab.says(".message", "Your move.");
  await goTo("UFR URB UBL ULF DRF DFL ? ?", "2×2×2 cube: own goal");
  await goTo("UFR URB UBL ULF DRF ? DLB ?", "2×2×2 cube: own goal (2)");
  await goTo("UFR URB UBL ULF DRF DFL ? ?", "2×2×2 cube: own goal");
  await tab.press("Close this tab");
  await goTo("UFR URB UBL ULF ? DFL DLB ?", "2×2×2 cube: own goal");
});

pageTest("the first click has something to watch", "", async (tab, page) => {
  for (const name of ["Shift", "15-puzzle"]) {
    await page.getByRole("tab", { name }).click();
    await tab.press("Breadth-first");
    await tab.says(".place", /^0 of/);
  }
});

pageTest("any family, goal or jugs can be opened, and no file", "", async (tab, page) => {
  await open(
    page,
    { puzzle: BY_NAME, goal: "a board of your own" },
    { name: "slide-2x3", board: "AAB;BC_" },
  );
  await tab.says(".title", "Sliding 2×3: to AABBC0");
  await tab.panel.getByLabel("Position").fill("AAB/B_C");
  await page.keyboard.press("Enter");
  await tab.shows("AABB0C");
  await page.keyboard.press("ArrowLeft");
  await tab.says(".message", /^You win in 1 move/);

  await open(page, { puzzle: "Water jugs" });
  await tab.shows("X: 8 of 8, Y: 0 of 5, Z: 0 of 3");
  await tab.press("Breadth-first");
  await tab.says(".place", "0 of 7 moves made");
  await page.reload();
  await page.getByRole("tab", { name: "Sliding 2×3" }).click();
  await tab.says(".count", "1");

  await open(page, { puzzle: BY_NAME }, { name: "data/rings.toml" });
  await eventually(() => page.locator(".opener .setup-message").textContent(), /no such problem/);
});

pageTest("twisted pieces and ragged rows are drawn", "problem=burnt-8&from=", async (tab, page) => {
  await tab.says(".message", /^That link/);
  await tab.press("Table");
  await tab.says(".place", /^0 of/);
  await tab.find(".slider").fill(await tab.find(".slider").getAttribute("max"));
  await tab.says(".message", /That is optimal/);
  assert.equal(await tab.find(".stage .tile.home").count(), 8);
  const example = await tab.find(".typed textarea").getAttribute("placeholder");
  await tab.find(".typed textarea").fill(example.split("such as ")[1]);
  await tab.press("Set");
  await tab.says(".message", /already solved/);

  // Only the command line can name a file.
  if (SITE) return;
  await page.getByRole("tab", { name: "gears" }).click();
  await tab.says(".message", "Your move.");
  const boxes = await Promise.all(
    (await tab.find(".stage .tile").all()).map((tile) => tile.boundingBox()),
  );
  assert.equal(new Set(boxes.map(({ x, y }) => `${x} ${y}`)).size, 9);
  assert.equal(new Set(boxes.map(({ y }) => y)).size, 2);
});

pageTest("a board of 400 tiles keeps its rows", "problem=slide-20x20", async (tab) => {
  await tab.says(".message", "Your move.");
  const tops = await tab
    .find(".stage .tile")
    .evaluateAll((tiles) => tiles.map((tile) => Math.round(tile.getBoundingClientRect().top)));
  assert.deepEqual([tops.length, new Set(tops).size], [399, 20]);
  await tab.press("Table");
  await tab.says(".place", /^0 of/);
  await tab.find(".slider").fill(await tab.find(".slider").getAttribute("max"));
  await tab.says(".message", /That is optimal/);
});

pageTest("all the searches run side by side", "problem=eight", async (tab) => {
  await tab.shows("283164705");
  await tab.panel.getByLabel("Heuristic").selectOption("misplaced");
  await tab.press("Deepening", "Uniform cost", "Greedy", "A*", "IDA*");
  for (const method of ["iddfs", "ucs", "astar", "idastar"]) {
    await tab.says(`[data-method=${method}] .length`, "5");
  }
  await tab.panel.getByLabel("Heuristic").selectOption("table");
  await tab.press("Close", "A*");
  await tab.says("[data-method=astar] .name", "A*, table");
  await tab.says("[data-method=astar] .expanded", "5");
  await tab.press("Step", "Take over");
  await tab.move("8");
  await tab.says(".count", "2");
  await tab.says('[aria-label="A*, misplaced"] .length', "5");
  await tab.says("[data-method=astar] .expanded", "5");
  await tab.press("Scramble");
  await tab.says("[data-method=astar] .expanded", "–");
});

pageTest("keys go past ten", SHIFT, async (tab, page) => {
  await page.getByRole("tab", { name: "15-puzzle" }).click();
  await tab.panel.getByLabel("Position").fill("1 2 3 4 5 6 7 8 9 10 11 0 13 14 15 12");
  await tab.press("Set");
  await tab.says(".count", "0");
  await tab.shows("1234567891011013141512");
  assert.equal(new Set(await tab.find("kbd").allTextContents()).size, 15);
  await page.keyboard.type("12");
  await tab.says(".message", /^You win in 1 move/);
});

pageTest("a flip is shown on the stack", "problem=pancake-5&from=32145", async (tab) => {
  await tab.press("Table");
  await eventually(() => tab.find(".stage .flipped").count(), 3);
  await tab.press("Tile 1, row 1, column 3");
  await tab.says(".message", /^You win in 1 move/);
});

pageTest(
  "arrows scroll the page unless they move a tile",
  SHIFT,
  async (tab, page) => {
    await tab.shows("1634052789");
    await page.keyboard.press("ArrowDown");
    await eventually(() => page.evaluate(() => scrollY > 0), true);
  },
  { viewport: { width: 900, height: 400 } },
);
