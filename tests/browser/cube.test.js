// A cube on the desk: painted or pasted, and then followed move by move.

import assert from "node:assert/strict";
import { eventually, pageTest, serverTest } from "./harness.js";

const CUBE = "problem=cube-3x3x3";
/** A cube after R, held with yellow on top and red in front, side by side in the order URFDLB. */
const TURNED = "yyryyryyr ggggggggg rrwrrwrrw wwowwowwo bbbbbbbbb yooyooyoo";
const RANDOM = "LDBBUFRBRFURURDUFRUUUFFLDRBLULRDLLRFDLBDLRFDFDLBFBBDBU";

pageTest(
  "a cube that is painted with the keys is solved, in its own colours",
  CUBE,
  async (tab, page) => {
    await tab.press("Paint the stickers", "Clear", "Solve this");
    await tab.says(".message", /no colour yet/);
    await tab.find(".painter svg").focus();
    await page.keyboard.type(TURNED.replaceAll(" ", ""));
    await tab.press("white");
    await tab.find(".painter .facelet").first().click();
    await tab.press("Solve this");
    await tab.says(".message", /white appears 10 times/i);
    await tab.press("yellow");
    await tab.find(".painter .facelet").first().click();
    await tab.press("Solve this");
    await tab.says(".next", "Next: R'");
    assert((await tab.find(".unfolded .arrows path").count()) > 0);
    await tab.press("Step");
    await tab.says(".message", /^Solved in 1 move/);
    await page.reload();
    await tab.shows(/^U: YYYYYYYYY, R: GGGGGGGGG, F: RRRRRRRRR/);
  },
);

pageTest("a pasted scramble is played, and U turns a side", CUBE, async (tab, page) => {
  await tab.find(".typed textarea").fill("R // a comment\r\nU' // another\n");
  await page.keyboard.press("Enter");
  await eventually(() => tab.find(".typed textarea").inputValue(), "");
  await page.keyboard.type("uf");
  await tab.says(".count", "2");
  await page.keyboard.press("Backspace");
  await page.keyboard.press("Shift+R");
  await tab.says(".message", /^You win in 2 moves/);
});

pageTest(
  "a random cube is solved, and told how good that is",
  `${CUBE}&from=${RANDOM}`,
  async (tab) => {
    await tab.press("Quick");
    await tab.says("[data-method=quick] .outcome", /at least \d+ moves/);
    await tab.says(".place", /^0 of (1[789]|2[0-3]) moves/);
    await tab.find(".slider").fill(await tab.find(".slider").getAttribute("max"));
    await tab.says(".message", /^Solved in/);
  },
);

serverTest("the painter waits for the cube's colours", CUBE, async (tab, page) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route("**/api/play", (route) => held.then(() => route.continue()));
  await page.reload();
  await tab.press("Paint the stickers");
  assert(!(await tab.find(".painter").isVisible()));
  release();
  await tab.press("Clear", "Solve this");
  await tab.says(".message", /no colour yet/);
});

pageTest("a painting outlasts a reload, Cancel and Scramble", CUBE, async (tab, page) => {
  const painted = (expected) =>
    eventually(() => tab.find(".painter svg").getAttribute("aria-label"), expected);
  const stickers = TURNED.replaceAll(" ", "");
  await tab.press("Paint the stickers", "Clear");
  await page.keyboard.type(stickers.slice(0, 20));
  await painted(/F: RR\?/);
  await page.reload();
  await painted(/^U: YYRYYRYYR, R: GGGGGGGGG, F: RR\?/);
  await tab.press("Cancel", "Undo");
  await tab.find(".painter svg").waitFor();
  await page.keyboard.type(stickers);
  await tab.press("Solve this");
  await tab.says(".next", "Next: R'");
  await tab.press("Scramble", "Undo");
  await tab.shows(/^U: YYRYYRYYR, R: GGGGGGGGG, F: RRWRRWRRW/);
});

pageTest("nothing acts on the board beneath the painter", `${CUBE}&from=R`, async (tab, page) => {
  await tab.press("Paint the stickers");
  await tab.find(".painter svg").waitFor();
  const address = page.url();
  for (const control of ['[data-move="U"]', ".deal", "[data-method=quick] .run"]) {
    await tab.find(control).click({ force: true });
  }
  await page.keyboard.type("uf");
  await tab.press("Cancel");
  await tab.find(".unfolded").waitFor();
  await tab.settlesAt("0");
  assert.equal(page.url(), address);
  assert(!(await tab.find(".player").isVisible()));
});

pageTest(
  "a painting mistake is marked, on sides that are labelled",
  `${CUBE}&from=U U'`,
  async (tab, page) => {
    const faulty = () =>
      tab
        .find(".painter .facelet")
        .evaluateAll((all) => [...all.keys()].filter((at) => all[at].matches(".faulty")));
    await tab.press("Paint the stickers", "red");
    assert.deepEqual(await tab.find(".painter .side-label").allTextContents(), [
      "U top",
      "R right",
      "F front",
      "D bottom",
      "L left",
      "B back",
    ]);
    await tab.find(".painter .facelet").nth(46).click();
    await tab.says(".message", /^B back, sticker 2\. .*half way round, with the top still up/);
    await tab.press("Solve this");
    // The edge at UB now has the colours of the edge at UR.
    await eventually(faulty, [1, 5, 10, 46]);
    await page.keyboard.type("b");
    await eventually(faulty, []);
  },
);

pageTest(
  "the net, the words and the player name one move",
  `${CUBE}&from=x R2 D2 F`,
  async (tab) => {
    await tab.shows(/^U: GG.*, F: .{4}Y/);
    await tab.press("Solve", "Step");
    await tab.says(".next", "Next: D2");
    await tab.says(".strip [aria-current]", "D2");
    await tab.says(".message", "Next: turn the bottom side half a turn.");
  },
);

pageTest("flipped edges have rings", `${CUBE};goal=eo&from=F`, async (tab) => {
  await tab.says(".message", /Rings mark flipped/);
  assert.equal(await tab.find(".stage .twisted").count(), 8);
  await tab.move("F");
  await tab.says(".message", /^You win/);
  assert.equal(await tab.find(".stage .twisted").count(), 0);
});
