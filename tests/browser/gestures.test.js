// One gesture does one thing: a double click or tap, a held key, a swipe.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { eventually, middleOf, pageTest, touch } from "./harness.js";

const SHIFT = "problem=shift-2x5&from=1634052789";
const PHONE = { viewport: { width: 390, height: 664 }, hasTouch: true, isMobile: true };

async function hold(page, key) {
  for (let repeats = 0; repeats < 6; repeats++) await page.keyboard.down(key);
  await page.keyboard.up(key);
}

for (const [link, control] of [
  ["problem=bridge", '[data-move="P1+P2"]'],
  ["problem=eight", '[data-move="6"]'],
  ["problem=eight", '.stage [aria-label^="Tile 6"]'],
  [SHIFT, '[data-move="3"]'],
  [SHIFT, ".handles:first-child span:first-child"],
  ["problem=cube-3x3x3&from=F", '[data-move="R"]'],
]) {
  pageTest(`a double click on ${control} is one move`, link, async (tab) => {
    await tab.says(".message", "Your move.");
    await tab.find(control).dblclick();
    await tab.settlesAt("1");
  });

  pageTest(
    `a double tap on ${control} is one move`,
    link,
    async (tab, page) => {
      await tab.says(".message", "Your move.");
      await touch(page, [await middleOf(tab.find(control))], 2);
      await tab.settlesAt("1");
    },
    PHONE,
  );
}

pageTest(
  "a double click is one press of any button, but tapping on steps on",
  SHIFT,
  async (tab) => {
    await tab.move("3", "1", "5", "2", "6", "1");
    await tab.button("Undo").dblclick();
    await tab.settlesAt("5");
    await tab.button("Undo").click({ clickCount: 4 });
    await tab.settlesAt("2");
    await tab.button("Hints").dblclick();
    await tab.says(".fewest strong", /^\d+$/);
    await tab.settlesAt("2");
    assert.equal(await tab.button("Hints").getAttribute("aria-pressed"), "true");
    for (let runs = 0; runs < 2; runs++) {
      await tab.find("[data-method=table] .run").dblclick();
      await tab.says("[data-method=table] .length", /^\d+$/);
    }
  },
);

pageTest("a held key is one press", SHIFT, async (tab, page) => {
  await tab.says(".message", "Your move.");
  await hold(page, "1");
  await tab.find('[data-move="2"]').focus();
  await hold(page, "Enter");
  await tab.button("Tile 1, row 1, column 2").focus();
  await hold(page, "ArrowRight");
  await tab.settlesAt("3");
  await hold(page, "u");
  await tab.settlesAt("2");
});

pageTest("a key means its own move, legal or not", "problem=bridge", async (tab, page) => {
  await tab.move("P1+P5");
  await tab.settlesAt("1");
  // P1 could go back, but 10 is P5 and P10, of whom only one has the flashlight.
  await page.keyboard.type("10");
  await tab.says(".message", /^Illegal move: P5\+P10/);
  await page.keyboard.type("1");
  await tab.settlesAt("2");
});

pageTest("a minus waits only a moment, and for its own numbers", SHIFT, async (tab, page) => {
  await tab.says(".message", "Your move.");
  await page.keyboard.type("-3-");
  await sleep(2500);
  await page.keyboard.type("1");
  await tab.shows("0163452789");
  await tab.settlesAt("1");
});

pageTest("keys turn a Pyraminx's tips", "problem=pyraminx&from=u r' L", async (tab, page) => {
  await tab.says(".message", "Your move.");
  for (const key of ["Shift+L", ".", "r", ".", "Shift+U"]) await page.keyboard.press(key);
  await tab.says(".message", /^You win in 3 moves/);
});

pageTest(
  "a swipe from the painter's net paints nothing",
  "problem=cube-3x3x3",
  async (tab, page) => {
    await tab.press("Paint the stickers", "Clear");
    const net = tab.find(".painter svg");
    const [start, blank] = [await middleOf(net.locator(".facelet").nth(22)), /F: \?{9}/];
    await eventually(() => net.getAttribute("aria-label"), blank);
    for (const [right, down] of [
      [25, 0],
      [0, -25],
    ]) {
      const along = (steps) => ({ x: start.x + right * steps, y: start.y + down * steps });
      await touch(page, [0, 1, 2, 3, 3, 3].map(along));
    }
    assert.match(await net.getAttribute("aria-label"), blank);
    await touch(page, [await middleOf(net.locator(".facelet").nth(22))]);
    await eventually(() => net.getAttribute("aria-label"), /F: \?{4}W\?{4}/);
  },
  PHONE,
);

pageTest(
  "a swipe across the player's slider seeks, and one away from it does not",
  "problem=eight",
  async (tab, page) => {
    await tab.press("Depth-first");
    await tab.says(".place", /^0 of/);
    const { x, y } = await middleOf(tab.find(".slider"));
    await touch(
      page,
      [0, 1, 2, 3, 3, 3].map((steps) => ({ x, y: y - 25 * steps })),
    );
    await tab.settlesAt("0");
    await touch(
      page,
      [0, 1, 2, 3, 3, 3].map((steps) => ({ x: x + 25 * steps, y })),
    );
    await tab.says(".count", /^3,\d+$/);
  },
  PHONE,
);
