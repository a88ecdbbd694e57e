/** The requests, which `docs/page.md` describes. */

import { ask } from "./transport.js";

/**
 * @typedef {{kind: "shift" | "slide", rows: number[], goal: string[],
 *   destinations: (number[] | null)[]}} TilesLayout
 * @typedef {{kind: "net", sides: string[], palette: {name: string, rgb: number[]}[],
 *   facelets: {side: number, outline: Point[]}[], turns: Turn[],
 *   views: {place: string | null, to_see: string | null}[]}} NetLayout
 * @typedef {import("./net.js").Point} Point
 * @typedef {{arrows: Point[][], turning: number[], pivots: number[]}} Turn
 * @typedef {{kind: "bridge", people: string[], limit: number}} BridgeLayout
 * @typedef {{kind: "jugs", names: string[], sizes: number[], targets: number[]}} JugsLayout
 * @typedef {{east: boolean[], flashlight_east: boolean, minutes: number}} BridgePicture
 * @typedef {string[] | BridgePicture | (number | null)[]} Picture
 *
 * @typedef {{name: string, title: string, goals: {name: string, title: string}[]}} ListedPuzzle
 *
 * @typedef {object} Problem
 * @property {string} name
 * @property {string} id
 * @property {string} title
 * @property {string} rules
 * @property {string | null} start
 * @property {{name: string, label: string, key: string, words: string}[]} moves
 * @property {TilesLayout | NetLayout | BridgeLayout | JugsLayout} scene
 * @property {number[] | null} depths
 * @property {string[]} heuristics
 * @property {string | null} cost_unit
 *
 * @typedef {{from?: string, notation?: string, moves: string[], hints: boolean,
 *   mover: "person" | "solver"}} Play
 *
 * @typedef {object} Position
 * @property {string} from
 * @property {string[]} moves
 * @property {string} state
 * @property {Picture} picture
 * @property {number[] | null} colours
 * @property {(number | null)[]} [goal]
 * @property {number[]} [misplaced]
 * @property {number[]} [twisted]
 * @property {string | null} note
 * @property {"playing" | "won" | "lost"} status
 * @property {string | null} message
 * @property {string | null} refused
 * @property {boolean[]} legal
 * @property {(number | null)[]} cells
 * @property {{fewest: number | null, at_least: number | null, at_most: number | null,
 *   distance?: number | null,
 *   effects: (string | null)[]} | null} hints
 *
 * @typedef {{problem: string, from: string, moves: string[], method: string, states: boolean,
 *   repeats?: string, heuristic?: string}} Search
 *
 * @typedef {object} Report
 * @property {"searching" | "solved" | "unsolvable" | "gave up"} status
 * @property {number} deque_ops
 * @property {number} max_deque
 * @property {number} seconds
 * @property {number | null} [length]
 * @property {string | null} [reason]
 * @property {string[] | null} [moves]
 * @property {number} expanded
 * @property {number | null} [cost]
 * @property {number | null} [at_least]
 * @property {number | null} [tables_made] from 0 to 1, while the tables of phases are being made
 */

/** @returns {Promise<Problem[]>} */
export async function problems() {
  return ask("problems");
}

/** @returns {Promise<ListedPuzzle[]>} */
export async function puzzles() {
  return ask("puzzles");
}

/**
 * @param {string} problem
 * @returns {Promise<Problem>}
 */
export async function open(problem) {
  return ask("open", { problem });
}

/**
 * @param {string} problem
 * @param {Play} game
 * @returns {Promise<Position>}
 */
export async function play(problem, game) {
  return ask("play", { problem, ...game });
}

/**
 * @param {{problem: string, depth?: number, walk?: number}} deal
 * @returns {Promise<string>}
 */
export async function scramble(deal) {
  return (await ask("scramble", deal)).state;
}

/**
 * @param {Search} search
 * @param {(progress: Report) => void} onProgress
 * @param {AbortSignal} signal
 * @returns {Promise<Report>}
 */
export async function solve(search, onProgress, signal) {
  return ask("solve", search, onProgress, signal);
}
