// Starts a headless Chromium on the real server or, with SITE, on the page of one file,
// and gives the tests a player's view of a tab.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const { LOOKUP, SITE, CHROMIUM } = process.env;
assert(
  (LOOKUP || SITE) && CHROMIUM,
  "CHROMIUM, and LOOKUP or SITE, must be paths; `make test` sets them",
);

const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

const PATIENCE = Number(process.env.PATIENCE_MS ?? 60_000);
const OWN_PUZZLES = ["-p", "data/gears.tws"];

const tables = mkdtempSync(join(tmpdir(), "permtable-"));
let server, browser;
export let url;

before(async () => {
  if (SITE) {
    url = pathToFileURL(SITE).href;
  } else {
    const options = ["serve", "--port", "0", "--no-open", "--dir", tables, ...OWN_PUZZLES];
    server = spawn(LOOKUP, options, { stdio: ["ignore", "pipe", "ignore"] });
    url = `${await once(server.stdout, "data")}`.trim();
  }
  browser = await chromium.launch({ executablePath: CHROMIUM, args: QUIET });
});

after(async () => {
  server?.kill();
  await browser?.close();
  rmSync(tables, { recursive: true });
});

/** Waits for a value to equal, or to match, what is expected. */
export async function eventually(read, expected) {
  const check = expected instanceof RegExp ? assert.match : assert.deepEqual;
  for (const deadline = Date.now() + PATIENCE; ; await sleep(25)) {
    try {
      return check(await read(), expected);
    } catch (mismatch) {
      if (Date.now() > deadline) throw mismatch;
    }
  }
}

class Tab {
  constructor(page) {
    this.page = page;
    this.panel = page.getByRole("tabpanel");
  }

  find(selector) {
    return this.panel.locator(selector);
  }

  button(name) {
    return this.panel.getByRole("button", { name, exact: true });
  }

  async press(...labels) {
    for (const name of labels) await this.button(name).click();
  }

  /** Waits until every action so far has had its answer, and the count of moves is as expected. */
  async settlesAt(count) {
    const isWaiting = () => this.panel.evaluate((panel) => panel.matches(".waiting"));
    await this.says(".count", count);
    await eventually(isWaiting, false);
    assert.equal(await this.find(".count").textContent(), count);
  }

  async move(...names) {
    for (const name of names) await this.find(`[data-move="${name}"]`).click();
  }

  says(selector, expected) {
    return eventually(() => this.find(selector).textContent(), expected);
  }

  /** The tiles as they are laid out on the screen, or the description of a drawing. */
  shows(expected) {
    const read = (stage) => {
      const grid = stage.querySelector(".grid");
      if (!grid) return stage.querySelector("svg").ariaLabel;
      const [whole, cells] = [grid.getBoundingClientRect(), []];
      for (const tile of grid.children) {
        const { x, y, width, height } = tile.getBoundingClientRect();
        const [row, column] = [(y - whole.y) / height, (x - whole.x) / width].map(Math.round);
        cells[row * Math.round(whole.width / width) + column] = tile.textContent;
      }
      cells.length = grid.matches(".slide *") ? grid.children.length + 1 : cells.length;
      return Array.from(cells, (tile) => tile ?? "0").join("");
    };
    return eventually(() => this.find(".stage").evaluate(read), expected);
  }

  /** A solver's length, deque operations and peak. */
  reports(method, expected) {
    const figures = () => this.find(`[data-method=${method}] dd`).allTextContents();
    return eventually(async () => (await figures()).slice(0, 3), expected);
  }
}

/** A test on a fresh page, which fails if the page throws or asks another host for anything. */
export function pageTest(name, link, body, options = {}) {
  test(name, async () => {
    const context = await browser.newContext(options);
    const [page, faults] = [await context.newPage(), []];
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on(
      "request",
      (request) =>
        [url, "blob:"].some((own) => request.url().startsWith(own)) || faults.push(request.url()),
    );
    try {
      await page.goto(`${url}#${link}`);
      await body(new Tab(page), page);
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
    }
  });
}

/** One that holds requests up on their way, which only the server's have. */
export const serverTest = SITE ? () => {} : pageTest;

export async function middleOf(locator) {
  await locator.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

/**
 * Puts a finger down on the first point, draws it over the others, and lifts it; some times over.
 * The touches go in where a touch screen's do, so Chromium itself tells a tap from a swipe.
 */
export async function touch(page, [first, ...path], times = 1) {
  const screen = await page.context().newCDPSession(page);
  // The events carry their own times, so a slow machine does not stretch a double tap.
  let timestamp = Date.now() / 1000;
  const send = (type, touchPoints) =>
    screen.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp: (timestamp += 0.06) });
  for (let done = 0; done < times; done++) {
    await send("touchStart", [first]);
    for (const point of path) await send("touchMove", [point]);
    await send("touchEnd", []);
  }
}
