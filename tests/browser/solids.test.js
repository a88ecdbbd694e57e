// The big cubes, the megaminx and the FTO: typed, painted, scrambled, solved and followed.

import assert from "node:assert/strict";
import { pageTest } from "./harness.js";

/** The tables of a 4x4x4 take some seconds, and more in a web worker. */
const WITH_TABLES = { timeout: 120_000 };

for (const [name, first, keys, back] of [
  ["cube-5x5x5", "U", "rw2f", "F2 Rw' U'"],
  ["megaminx", "L", "blu", "U' BL' L'"],
  ["fto", "B", "brd", "D' BR' B'"],
]) {
  pageTest(
    `${name} is turned by keys, and painted as it is`,
    `problem=${name}&from=scramble:${first}`,
    async (tab, page) => {
      await tab.says(".count", "0");
      await page.keyboard.type(keys);
      await tab.says(".count", "2");
      await tab.press("Paint the stickers", "Solve this");
      for (const move of back.split(" ")) {
        await tab.says(".next", `Next: ${move}`);
        assert((await tab.find(".unfolded .arrows path").count()) > 0);
        await tab.press("Step");
      }
      await tab.says(".message", /^Solved in 3 moves/);
    },
  );
}

pageTest("a random 4x4x4 is solved, with word of its tables", "problem=cube-4x4x4", async (tab) => {
  await tab.press("Scramble", "Quick");
  await tab.says(".message", /^Making this puzzle's tables/);
  await tab
    .find(".place")
    .filter({ hasText: /^0 of \d+ moves/ })
    .waitFor(WITH_TABLES);
  await tab.find(".slider").fill(await tab.find(".slider").getAttribute("max"));
  await tab.says(".message", /^Solved in [456]\d moves/);
});
