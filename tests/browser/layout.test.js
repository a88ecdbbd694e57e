// A press is answered in sight, nothing moves under a finger, and all can be read.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
import { eventually, middleOf, pageTest, touch } from "./harness.js";

const SHIFT = "problem=shift-2x5&from=1634052789";
const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

/** Whether the top and the bottom of an element are in the window, with nothing over them. */
function isInSight(locator) {
  return locator.evaluate((element) => {
    const { left, width, top, bottom } = element.getBoundingClientRect();
    const isUppermost = (y) => element.contains(document.elementFromPoint(left + width / 2, y));
    return isUppermost(top + 2) && isUppermost(bottom - 2);
  });
}

/** Where the board and every lasting control are in the window. */
function places(tab) {
  return tab
    .find(".stage, .tools button, .moves button, .typed button, .link, .solvers .run")
    .evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));
}

for (const [width, height] of [
  [390, 664],
  [320, 568],
  [844, 390],
  [1366, 650],
]) {
  const screen = { viewport: { width, height }, hasTouch: true };
  const screenTest = (name, link, body) =>
    pageTest(`${width} by ${height}: ${name}`, link, body, screen);

  /** Taps a control, and checks that its answer is in sight and has moved nothing. */
  async function tapFor(tab, control, answer) {
    // The pause keeps two taps on one spot apart, and hovering scrolls the control into sight.
    await sleep(600);
    await control.hover();
    const before = await places(tab);
    await touch(tab.page, [await middleOf(control)]);
    await tab.says(".message", answer);
    assert(await isInSight(tab.find(".message")), `${answer} is out of sight`);
    assert(await isInSight(tab.find(".stage")), `the board is out of sight at ${answer}`);
    assert.deepEqual(await places(tab), before);
  }

  screenTest("every answer is in sight, and moves nothing", "problem=eight", async (tab, page) => {
    await tab.says(".message", "Your move.");
    await tapFor(tab, tab.find('[data-move="3"]'), /^Illegal move/);
    await tapFor(tab, tab.button("Hints"), "Your move.");
    await tapFor(tab, tab.button("IDA*"), /^Next: slide tile 6/);
    assert(await isInSight(tab.button("Play")));
    await tapFor(tab, tab.button("Play"), /^Solved in 5/);
    await tapFor(tab, tab.button("Scramble"), "Your move.");
    assert(await isInSight(tab.find(".scramble select")));
    for (const [board, answer] of [
      ["12", /^2 tiles/],
      ["123456780", /cannot be solved/],
    ]) {
      await tab.panel.getByLabel("Position").fill(board);
      await tapFor(tab, tab.button("Set"), answer);
    }
    await tapFor(tab, tab.button("Table"), /^No solution/);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
  });

  screenTest(
    "a double tap that wins presses nothing else",
    `${SHIFT}&moves=4`,
    async (tab, page) => {
      await tab.says(".message", "Your move.");
      await tab.find('[data-move="1"]').hover();
      const before = await places(tab);
      await touch(page, [await middleOf(tab.find('[data-move="1"]'))], 2);
      await tab.says(".message", /^You win in 2 moves/);
      await tab.settlesAt("2");
      assert.deepEqual(await places(tab), before);
    },
  );

  screenTest("the painter's error is in sight", "problem=cube-3x3x3&from=R", async (tab) => {
    await tab.press("Paint the stickers", "Clear");
    await tapFor(tab, tab.button("Solve this"), /no colour yet/);
    assert(await isInSight(tab.button("blue")));
  });

  screenTest("people can be tapped", "problem=bridge", async (tab) => {
    const tap = (name) => tab.find(".person").getByText(name, { exact: true }).tap();
    await tab.shows(/East: nobody/);
    await tap("P2");
    await tap("P1");
    await tab.shows(/East: P1, P2\./);
    await tap("P1");
    await tab.press("Cross alone");
    await tab.shows(/East: P2\./);
  });
}

pageTest(
  "a solid's Play is in sight on a small laptop, with no scrolling",
  "problem=cube-3x3x3&from=R",
  async (tab, page) => {
    await tab.press("Solve");
    await eventually(() => isInSight(tab.button("Play")), true);
    assert.equal(await page.evaluate(() => scrollY), 0);
  },
  { viewport: { width: 1366, height: 650 } },
);

for (const colorScheme of ["light", "dark"]) {
  pageTest(
    `axe finds nothing in any tab, in ${colorScheme} colours`,
    "problem=cube-2x2x2",
    async (tab, page) => {
      const check = async () => {
        const { violations } = await page.evaluate(() => globalThis.axe.run());
        assert.deepEqual(
          violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
          [],
        );
      };
      await tab.says(".message", "Your move.");
      await page.evaluate(AXE);
      await tab.press("Paint the stickers");
      await tab.find(".painter svg").waitFor();
      await check();
      await tab.press("Cancel");
      for (const name of await page.getByRole("tab").all()) {
        await name.click();
        const isSolid = await tab.button("Solve").isVisible();
        await tab.press("Hints", isSolid ? "Solve" : "A*", "Step");
        await tab.settlesAt("1");
        await page.evaluate(() => scrollTo(0, 0));
        await check();
      }
      await page.getByRole("button", { name: "Open another puzzle" }).click();
      await page.getByRole("dialog").waitFor();
      await check();
    },
    { colorScheme, reducedMotion: "reduce" },
  );
}
