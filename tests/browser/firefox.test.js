// The main jobs in Firefox: playing, searching, painting a cube, and having work back.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import puppeteer from "puppeteer-core";
import { eventually, url } from "./harness.js";

const { FIREFOX } = process.env;
let browser;
after(() => browser?.close());

function firefoxTest(name, link, body) {
  test(`Firefox ${name}`, { skip: !FIREFOX && "FIREFOX is not set" }, async () => {
    browser ??= await puppeteer.launch({ browser: "firefox", executablePath: FIREFOX });
    const [page, faults] = [await browser.newPage(), []];
    page.on("pageerror", (error) => faults.push(error.message));
    const shown = (selector) => `[role=tabpanel]:not([hidden]) ${selector}`;
    const read = (selector, reader) => page.$eval(shown(selector), reader);
    const says = (selector, expected) =>
      eventually(() => read(selector, (found) => found.textContent), expected);
    const click = (selector, options) => page.locator(shown(selector)).click(options);
    await page.setViewport({ width: 1200, height: 900 });
    await page.goto(`${url}#${link}`);
    await body({ page, read, says, click });
    assert.deepEqual(faults, []);
    await page.close();
  });
}

firefoxTest("plays each game", "", async ({ page, says, click }) => {
  for (const [link, title, moves] of [
    ["problem=eight", "8-puzzle", ["6", "8", "2", "1", "8"]],
    ["problem=shift-2x5&from=1634052789", "Shift 2×5", ["4", "1"]],
    ["problem=bridge", "Bridge", ["P1+P2", "P1", "P5+P10", "P2", "P1+P2"]],
    ["problem=jugs", "Jugs", ["fill X", "X to Y", "fill X", "X to Y"]],
  ]) {
    await says(".message", /./);
    await page.evaluate((link) => (location.hash = link), link);
    await says(".title", title);
    for (const move of moves) await click(`[data-move="${move}"]`, { count: 2 });
    await says(".message", /That is optimal!$/);
  }
});

firefoxTest("watches and cancels", "problem=shift-2x5&from=9876543210", async ({ says, click }) => {
  await says(".message", "Your move.");
  await click("[data-method=bfs] .run");
  await says("[data-method=bfs] .operations", /^[\d,]+$/);
  await click("[data-method=bfs] .run");
  await says("[data-method=bfs] .outcome", "Cancelled.");
  await click("[data-method=table] .run");
  await click(".step");
  await says(".count", "1");
  await click(".play");
  await says(".message", /^Solved in/);
});

firefoxTest(
  "paints a cube across a reload, and undoes a scramble",
  "problem=cube-3x3x3",
  async (tab) => {
    const { page, read, says, click } = tab;
    const net = (selector, expected) =>
      eventually(() => read(`${selector} svg`, (found) => found.ariaLabel), expected);
    await click(".paint");
    await click(".clear");
    await page.keyboard.type("yyryyryyrgggggggggrrwrrwrrwwwowwowwobbbbbbbbbyooyooyoo");
    await net(".painter", /B: YOOYOOYOO$/);
    await page.reload();
    await click(".done");
    await says(".message", "Next: turn the right side a quarter turn anticlockwise.");
    await click(".deal");
    await says(".message", "Your move.");
    await click(".undo");
    await net(".unfolded", /^U: YYRYYRYYR/);
    await click(".link");
    await says(".message", /^Copied/);
  },
);
