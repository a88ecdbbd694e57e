// The history and its links, with no browser. The model keeps a whole copy of every game.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as history from "../../lookup/web/history.js";
import { linkTo, readLink } from "../../lookup/web/link.js";

const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

class Model {
  past = [];
  future = [];
  /** The moves before the solution, the solution, and how many of its moves are made. */
  playback = null;

  constructor({ from, moves, exercise }) {
    this.game = { from, moves, exercise, painting: null };
  }

  get shown() {
    if (!this.playback) return this.game;
    const { before, solution, step } = this.playback;
    return { ...this.game, moves: [...before, ...solution.slice(0, step)] };
  }

  set(values) {
    const game = { ...this.game, ...values };
    if (isSame(game, this.game)) return;
    this.past.push(this.game);
    [this.game, this.future] = [game, []];
  }

  /** Tries every step of the playback for the one that shows the game. */
  findStep() {
    for (let step = 0; step <= this.playback?.solution.length; step++) {
      this.playback.step = step;
      if (isSame(this.shown, this.game)) return;
    }
    this.playback = null;
  }

  goTo(game) {
    const left = this.game;
    this.game = game;
    if (game.from !== left.from || game.exercise) this.playback = null;
    else if (!isSame(game.moves, left.moves)) this.findStep();
  }

  begin(start) {
    this.set({ moves: [], exercise: null, painting: null, ...start });
    this.playback = null;
  }

  follow(link) {
    if (!isSame({ ...this.shown, ...link }, this.shown)) this.begin(link);
  }

  move(name) {
    const { moves } = this.shown;
    this.set({ moves });
    this.set({ moves: [...moves, name] });
    this.findStep();
  }

  undo() {
    if (!this.game.painting && !isSame(this.shown, this.game)) {
      if (this.playback.step-- === 0) this.playback = null;
    } else if (this.past.length > 0 || this.game.moves.length > 0) {
      this.future.push(this.game);
      this.goTo(this.past.pop() ?? { ...this.game, moves: this.game.moves.slice(0, -1) });
    }
  }

  redo() {
    if (this.future.length === 0) return;
    this.past.push(this.game);
    this.goTo(this.future.pop());
  }

  paint(painting) {
    this.set({ painting });
  }

  leaveExercise() {
    this.set({ exercise: null });
  }

  watch(_title, before, solution) {
    this.playback = { before, solution, step: 0 };
  }

  seek(step) {
    if (!this.playback) return;
    this.playback.step = Math.max(0, Math.min(step, this.playback.solution.length));
  }

  takeOver() {
    this.set(this.shown);
    this.playback = null;
  }

  close() {
    this.playback = null;
  }
}

/** Park and Miller's generator. It gives a whole number below the one that it is called with. */
function seeded(seed) {
  return (below) => (seed = (seed * 48271) % 2147483647) % below;
}

/** Few starts and names, so that games often meet each other and the playback's line. */
function randomActions(random) {
  const pick = (items) => items[random(items.length)];
  const moves = (most) => Array.from({ length: random(most + 1) }, () => pick(["a", "b"]));
  const link = () => ({
    from: pick(["x", "y"]),
    moves: moves(3),
    exercise: pick([null, null, "1"]),
  });
  const anyTime = [["undo"], ["undo"], ["undo"], ["redo"], ["reload"], ["follow", link]];
  const painter = [["paint", () => pick([null, [random(2), null], [random(2), 1]])]];
  const board = [
    ...Array(4).fill(["move", () => pick(["a", "b"])]),
    ["begin", () => ({ from: pick(["x", "y"]) })],
    ["watch", () => "A solver", () => moves(2), () => moves(4)],
    ["seek", () => random(7) - 1],
    ["play", () => 1 + random(2)],
    ["takeOver"],
    ["close"],
    ["leaveExercise"],
  ];
  const next = ({ painting }) => {
    const [name, ...makers] = pick([...anyTime, ...painter, ...(painting ? painter : board)]);
    return [name, ...makers.map((make) => make())];
  };
  return { link, next };
}

function frozen(value) {
  if (value instanceof Object) Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

/** What a reload does: the history comes back from storage, and the address is followed. */
function reloaded(state) {
  const { game } = readLink(linkTo("any", history.addressed(state)));
  return history.pause(history.follow(JSON.parse(JSON.stringify(state)), game));
}

/** Makes random actions on a history and on the model, and calls `check` after each. */
function playRandomly(seed, check) {
  const { link, next } = randomActions(seeded(seed));
  const first = link();
  const [model, made] = [new Model(first), []];
  let state = history.follow(history.EMPTY, first);
  while (made.length < 60) {
    const [name, ...given] = next(model.game);
    made.push([name, ...given]);
    frozen(state);
    if (name === "reload") {
      state = reloaded(state);
    } else if (name === "play") {
      state = reloaded(history.advance(state, ...given));
      model.seek(model.playback?.step + given[0]);
    } else {
      state = history[name](state, ...given);
      model[name](...given);
    }
    check(state, model, `seed ${seed}: ${JSON.stringify(made)}`, name);
  }
}

test("random actions leave the history as they leave the model", () => {
  for (let seed = 1; seed <= 400; seed++) {
    playRandomly(seed, (state, model, story) => {
      assert.deepEqual(history.own(state), model.game, story);
      assert.deepEqual(history.shown(state), model.shown, story);
      assert.deepEqual(history.addressed(state), model.shown, story);
      assert.equal(state.playback?.step, model.playback?.step, story);
      assert.equal(history.canRedo(state), model.future.length > 0, story);
      assert.equal(history.canUndo(state), history.undo(state) !== state, story);
    });
  }
});

test("Undo reaches every game that the player has not undone", () => {
  for (let seed = 1001; seed <= 1100; seed++) {
    let owed = [];
    playRandomly(seed, (state, _, story, action) => {
      const reached = [];
      for (let earlier = state; ; earlier = history.undo(earlier)) {
        reached.push(JSON.stringify(history.own(earlier)));
        if (!history.canUndo(earlier)) break;
      }
      if (action !== "undo")
        assert.deepEqual(
          owed.filter((game) => !reached.includes(game)),
          [],
          story,
        );
      owed = reached;
    });
  }
});

test("a long solution is stored once, however much is played after it", () => {
  const solution = Array(195_000).fill("a");
  let state = history.watch(history.begin(history.EMPTY, { from: "x" }), "", [], solution);
  state = history.takeOver(history.seek(state, 194_000));
  for (let moves = 0; moves < 20; moves++) state = history.move(state, "b");
  assert.equal(history.own(state).moves.length, 194_020);
  assert(JSON.stringify(state).length < 1.01 * JSON.stringify(solution).length);
});

test("a link gives its game back, whatever the names of the moves and however many", () => {
  for (const moves of [["(1,0)", "R'", "X to Y", "P1+P2", "(-3,2)"], Array(195_000).fill("8")]) {
    const game = { from: "P1 * | P2 @0", moves, exercise: "3" };
    assert.deepEqual(readLink(linkTo("jugs;sizes=3,5", game)), { problem: "jugs;sizes=3,5", game });
  }
  assert.deepEqual(readLink("#problem=eight"), { problem: "eight" });
});
