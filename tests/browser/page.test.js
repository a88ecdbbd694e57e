// The search figures are those of tests/textbook.rs, which names their source.

import assert from "node:assert/strict";
import { eventually, pageTest } from "./harness.js";

const PROBLEMS = [
  {
    link: "problem=eight",
    start: "283164705",
    byHand: ["6", "8", "2", "1", "8"],
    afterOne: "283104765",
    goal: "123804765",
    illegal: "1",
    bfs: ["5", "139", "38"],
    dfs: ["4,485", "13,127", "4,022"],
  },
  {
    link: "problem=bridge",
    start: /^West: P1, P2, P5, P10\. East: nobody\. The flashlight is west\. 0 minutes/,
    byHand: ["P1+P2", "P1", "P5+P10", "P2", "P1+P2"],
    afterOne: /^West: P5, P10\. East: P1, P2\. The flashlight is east\. 2 minutes/,
    goal: /^West: nobody\..* 17 minutes/,
    bfs: ["5", "1,447", "790"],
    dfs: ["5", "3,899,604", "44"],
  },
  {
    link: "problem=jugs",
    start: "X: 0 of 3, Y: 0 of 4",
    byHand: ["fill X", "X to Y", "fill X", "X to Y"],
    afterOne: "X: 3 of 3, Y: 0 of 4",
    goal: /: 2 of/,
    illegal: "empty X",
    bfs: ["4", "43", "10"],
    dfs: ["6", "20", "7"],
  },
  {
    // Depth-first search tries the last move first, so by hand: the start, its nine children in
    // and the first of them out.
    link: "problem=shift-2x5&from=0123956784",
    start: "0123956784",
    byHand: ["7"],
    afterOne: "0123456789",
    goal: "0123456789",
    dfs: ["1", "12", "9"],
  },
];

async function playThrough(tab) {
  await tab.find(".speed").selectOption("1000");
  await tab.press("Play");
  await tab.says(".message", /^Solved in/);
}

for (const { link, start, byHand, afterOne, goal, illegal, bfs, dfs } of PROBLEMS) {
  pageTest(`${link}: play by hand, undo and reset`, link, async (tab) => {
    await tab.shows(start);
    if (illegal) {
      await tab.move(illegal);
      await tab.says(".message", /^Illegal move/);
      await tab.says(".count", "0");
    }
    await tab.move(...byHand);
    await tab.says(".message", /^You win in .* That is optimal!$/);
    await tab.shows(goal);
    await tab.press("Undo");
    await tab.says(".count", `${byHand.length - 1}`);
    await tab.press("Reset");
    await tab.shows(start);
    await tab.says(".count", "0");
  });

  pageTest(`${link}: solve both ways, step and play through`, link, async (tab) => {
    await tab.shows(start);
    await tab.press("Breadth-first");
    await tab.says(".place", new RegExp(`^0 of ${byHand.length} move`));
    await tab.press("Step");
    await tab.shows(afterOne);
    await tab.press("Back");
    await tab.shows(start);
    await playThrough(tab);
    await tab.shows(goal);

    await tab.press("Close");
    await tab.shows(start);
    await tab.press("Depth-first");
    await tab.reports("dfs", dfs);
    if (bfs) await tab.reports("bfs", bfs);
    await tab.shows(start);
    await playThrough(tab);
    await tab.says(".count", dfs[0]);
    await tab.shows(goal);
  });
}

const SHIFT = "problem=shift-2x5&from=1634052789";

pageTest("repeating a position loses shift-2x5", SHIFT, async (tab) => {
  await tab.move("1", "-1");
  await tab.says(".message", "You lose: that move repeats the starting position.");
  await tab.move("3");
  await tab.press("Hints");
  await tab.says(".fewest strong", "none");
  await tab.says(".message", /^You lose/);
  await tab.press("Table");
  await tab.says("[data-method=table] .outcome", /^The game is lost/);
  await tab.says(".count", "2");
});

pageTest("tiles move by click and by keyboard", SHIFT, async (tab, page) => {
  await tab.press("Tile 6, row 1, column 2");
  await tab.shows("1234056789");
  await page.keyboard.press("ArrowLeft");
  await tab.shows("1234067895");
  await page.keyboard.press("u");
  await page.keyboard.press("Shift+Digit1");
  await tab.shows("2340156789");
  await page.keyboard.type("u-1");
  await tab.says(".count", "2");
  await tab.shows("2340156789");

  await page.getByRole("tab", { name: "8-puzzle" }).click();
  await tab.shows("283164705");
  for (const key of ["ArrowDown", "ArrowDown", "ArrowRight", "ArrowUp", "8"])
    await page.keyboard.press(key);
  await tab.says(".message", /^You win in 5 moves/);
});

pageTest("hints give the distance, the way and the place on the chart", SHIFT, async (tab) => {
  await tab.press("Hints");
  await tab.says(".fewest strong", "2");
  await tab.says(".chart .here", "2");
  await tab.says('[data-move="4"] .effect', " closer");
  await tab.move("4");
  await tab.says(".fewest strong", "1");
  await tab.says('[data-move="4"] .effect', " loses");
  await tab.press("Table");
  await tab.reports("table", ["1", "–", "–"]);
});

pageTest("a scramble has the chosen depth, and Reset returns to it", SHIFT, async (tab) => {
  await tab.press("Hints");
  await tab.panel.getByLabel("Depth of a scramble").selectOption("13");
  await tab.press("Scramble");
  await tab.says(".fewest strong", "13");
  await tab.move("3");
  await tab.says(".count", "1");
  await tab.press("Reset");
  await tab.says(".count", "0");
  await tab.says(".fewest strong", "13");
});

pageTest("a typed board is read, and typed text stays text", "problem=eight", async (tab) => {
  const type = async (text) => {
    await tab.panel.getByLabel("Position").fill(text);
    await tab.press("Set");
  };
  await type("[[1, 2, 3], [4, 5, 6], [7, 8, _]]");
  await tab.shows("123456780");
  await tab.says(".message", /cannot be solved.*parity/);
  await type("<hr> 1 2 3 4 5 6 7 0");
  await tab.says(".message", /^“<hr>” is not a tile/);
  assert.equal(await tab.find("hr").count(), 0);
  await tab.press("Usual start");
  await tab.shows("283164705");
});

pageTest("tabs keep their games, and a link restores one", "problem=bridge", async (tab, page) => {
  await tab.move("P1+P2", "P5");
  await tab.says(".message", /^Illegal move/);
  await page.getByRole("tab", { name: "Bridge" }).press("ArrowRight");
  await tab.move("fill Y");
  await tab.shows("X: 0 of 3, Y: 4 of 4");
  await page.getByRole("tab", { name: "Bridge" }).click();
  await tab.shows(/East: P1, P2\./);
  await page.reload();
  await tab.shows(/East: P1, P2\./);
  await tab.says(".count", "1");
});

pageTest("a link's moves may begin at the usual start", "problem=eight&moves=6", (tab) =>
  tab.shows("283104765"),
);

pageTest("a bad link says so", "problem=eight&from=12", async (tab) => {
  await tab.says(".message", /^That link does not work: 2 tiles/);
  await tab.shows("283164705");
});

pageTest("a solution can be paused, sought and taken over", "problem=eight", async (tab) => {
  await tab.shows("283164705");
  await tab.press("Depth-first", "Play");
  await tab.says(".place", /^[1-9]/);
  await tab.press("Pause");
  await tab.find(".slider").fill("4484");
  await tab.says(".place", /^4,484 of 4,485/);
  await tab.press("Take over", "Hints");
  await tab.says(".fewest strong", "1");
  await tab.says(".count", "4,484");
  await tab.press("Reset");
  await tab.shows("283164705");
});

const HOPELESS = "problem=shift-2x5&from=9876543210";

pageTest("a long search shows progress and can be cancelled", HOPELESS, async (tab) => {
  await tab.shows("9876543210");
  await tab.press("Breadth-first");
  await tab.says("[data-method=bfs] .operations", /^[\d,]+$/);
  await tab.press("Cancel");
  await tab.says("[data-method=bfs] .outcome", "Cancelled.");
});

pageTest(
  "the page fits a phone, and follows dark mode and reduced motion",
  SHIFT,
  async (tab, page) => {
    await tab.shows("1634052789");
    await page.evaluate(() => {
      Element.prototype.animate = () => {
        throw new Error("a tile was animated");
      };
    });
    await tab.move("4");
    await tab.shows("1234056789");
    const background = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert(background.match(/\d+/g).every((channel) => channel < 64));
    for (const name of await page.getByRole("tab").all()) {
      await name.click();
      await tab.press("Hints");
      await eventually(() => page.evaluate(() => document.documentElement.scrollWidth), 360);
    }
  },
  { viewport: { width: 360, height: 740 }, colorScheme: "dark", reducedMotion: "reduce" },
);

pageTest(
  "moves that could be a board are played when that is asked for",
  SHIFT,
  async (tab, page) => {
    await tab.panel.getByLabel("Position").fill("-1 -1 4");
    await tab.press("Play as a scramble");
    await tab.shows("2640153789");
    await page.getByRole("tab", { name: "8-puzzle" }).click();
    await tab.panel.getByLabel("Position").fill("U L");
    await tab.panel.getByLabel("A scramble's moves").selectOption("blank");
    await tab.press("Play as a scramble");
    await tab.shows("013824765");
  },
);
