// Any puzzle, every search, and the page under hands and eyes.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { SITE, eventually, pageTest } from "./harness.js";

const SHIFT = "problem=shift-2x5&from=1634052789";
const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

async function open(page, button, fields) {
  await page.getByText("Open another puzzle").click();
  const form = page.locator("form", { has: page.getByRole("button", { name: button }) });
  for (const [name, value] of Object.entries(fields))
    await form.locator(`[name=${name}]`).fill(value);
  await form.getByRole("button").click();
}

pageTest("the first click has something to watch", "", async (tab, page) => {
  for (const name of ["Shift", "15-puzzle"]) {
    await page.getByRole("tab", { name }).click();
    await tab.press("Breadth-first");
    await tab.says(".place", /^0 of/);
  }
});

pageTest("any family, goal or jugs can be opened, and no file", "", async (tab, page) => {
  await open(page, "Open puzzle", { name: "slide-2x3", goal: "AAB;BC_" });
  await tab.says(".title", "Sliding 2×3: to AABBC0");
  await tab.panel.getByLabel("Position").fill("AAB/B_C");
  await page.keyboard.press("Enter");
  await tab.shows("AABB0C");
  await page.keyboard.press("ArrowLeft");
  await tab.says(".message", /^You win in 1 move/);

  await open(page, "Open jugs", {});
  await tab.shows("X: 8 of 8, Y: 0 of 5, Z: 0 of 3");
  await tab.press("Breadth-first");
  await tab.says(".place", "0 of 7 moves made");
  await page.reload();
  await page.getByRole("tab", { name: "Sliding 2×3" }).click();
  await tab.says(".count", "1");

  await open(page, "Open puzzle", { name: "data/rings.toml" });
  await eventually(() => page.locator(".opener .setup-message").textContent(), /no such problem/);
});

pageTest("twisted pieces and ragged rows are drawn", "problem=burnt-8&from=", async (tab, page) => {
  await tab.says(".message", /^That link/);
  await tab.press("Table");
  await tab.says(".place", /^0 of/);
  await tab.find(".slider").fill(await tab.find(".slider").getAttribute("max"));
  await tab.says(".message", /That is optimal/);
  assert.equal(await tab.find(".stage .tile.home").count(), 8);
  await tab.find(".typed input").fill(await tab.find(".typed input").getAttribute("placeholder"));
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

for (const [width, height] of [
  [390, 844],
  [320, 568],
]) {
  const phone = { viewport: { width, height }, hasTouch: true };
  const isOnScreen = async (locator) => {
    const box = await locator.boundingBox();
    return box.y >= -1 && box.y + box.height <= height + 1;
  };

  pageTest(
    `${width} px: what changes is on screen, and nothing jumps`,
    SHIFT,
    async (tab, page) => {
      await tab.shows("1634052789");
      const places = () =>
        tab
          .find(".moves button, .score button")
          .evaluateAll((all) => all.map((one) => [one.offsetLeft, one.offsetTop]));
      const before = await places();
      await tab.press("Hints");
      await tab.move(..."1313131313".split(""));
      await tab.says(".count", "10");
      assert.deepEqual(await places(), before);
      assert((await tab.find('.stage [data-effect="closer"]').count()) > 0);

      await tab.press("Scramble");
      await eventually(() => isOnScreen(tab.find(".stage")), true);
      await tab.panel.getByLabel("Position").fill("12");
      await tab.press("Set");
      await tab.says(".message", /2 tiles/);
      assert(await isOnScreen(tab.find(".message")));
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    },
    phone,
  );

  pageTest(
    `${width} px: people can be tapped, and the bridge fits with its buttons`,
    "problem=bridge",
    async (tab) => {
      const tap = (name) => tab.find(".person").getByText(name, { exact: true }).tap();
      await tab.shows(/East: nobody/);
      await tap("P2");
      await tap("P1");
      await tab.shows(/East: P1, P2\./);
      await tap("P1");
      await tab.press("Cross alone");
      await tab.shows(/East: P2\./);
      const [stage, moves] = [
        await tab.find(".stage").boundingBox(),
        await tab.find(".moves").boundingBox(),
      ];
      assert(moves.y + moves.height - stage.y <= height);
    },
    phone,
  );
}

for (const colorScheme of ["light", "dark"]) {
  pageTest(
    `axe finds nothing in any tab, in ${colorScheme} colours`,
    "problem=cube-2x2x2",
    async (tab, page) => {
      await tab.says(".message", "Your move.");
      await page.getByText("Open another puzzle").click();
      await page.evaluate(AXE);
      for (const name of await page.getByRole("tab").all()) {
        await name.click();
        await tab.press("Hints", "A*", "Step");
        await tab.says(".count", "1");
        const { violations } = await page.evaluate(() => globalThis.axe.run());
        assert.deepEqual(
          violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
          [],
        );
      }
    },
    { colorScheme, reducedMotion: "reduce" },
  );
}
