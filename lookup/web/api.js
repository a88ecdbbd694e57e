/** The server's routes, which `docs/games.md` describes. */

/**
 * @typedef {{kind: "shift" | "slide", rows: number[], goal: string[],
 *   destinations: (number[] | null)[]}} TilesLayout
 * @typedef {{kind: "bridge", people: string[], limit: number}} BridgeLayout
 * @typedef {{kind: "jugs", sizes: number[], target: number}} JugsLayout
 * @typedef {{east: boolean[], flashlight_east: boolean, minutes: number}} BridgePicture
 * @typedef {string[] | BridgePicture | number[]} Picture
 *
 * @typedef {object} Problem
 * @property {string} name
 * @property {string} rules
 * @property {string | null} start
 * @property {{name: string, label: string}[]} moves
 * @property {TilesLayout | BridgeLayout | JugsLayout} scene
 * @property {number[] | null} depths
 *
 * @typedef {object} Position
 * @property {string} from
 * @property {string[]} moves
 * @property {string} state
 * @property {Picture} picture
 * @property {"playing" | "won" | "lost"} status
 * @property {string | null} message
 * @property {string | null} refused
 * @property {boolean[]} legal
 * @property {{fewest: number | null, effects: (string | null)[]} | null} hints
 *
 * @typedef {object} Report
 * @property {"searching" | "solved" | "unsolvable" | "gave up"} status
 * @property {number} deque_ops
 * @property {number} max_deque
 * @property {number} seconds
 * @property {number | null} [length]
 * @property {string | null} [reason]
 * @property {string[] | null} [moves]
 * @property {string[]} [states]
 * @property {Picture[]} [pictures]
 */

const UNREACHABLE = "the server does not answer; start `lookup serve` again";

/**
 * @param {string} route
 * @param {object} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<Response>}
 */
async function call(route, body, signal) {
  const headers = { "content-type": "application/json" };
  const request = body && { method: "POST", headers, body: JSON.stringify(body), signal };
  const response = await fetch(`/api/${route}`, request).catch(() => {
    throw new Error(UNREACHABLE);
  });
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

/** @returns {Promise<Problem[]>} */
export async function problems() {
  return (await call("problems")).json();
}

/**
 * @param {{problem: string, from?: string, moves: string[], hints: boolean}} game
 * @returns {Promise<Position>}
 */
export async function play(game) {
  return (await call("play", game)).json();
}

/**
 * @param {string} problem
 * @param {number} [depth]
 * @returns {Promise<string>}
 */
export async function scramble(problem, depth) {
  return (await (await call("scramble", { problem, depth })).json()).state;
}

/**
 * @param {{problem: string, from: string, method: string, repeats: string}} search
 * @param {(progress: Report) => void} onProgress
 * @param {AbortSignal} signal
 * @returns {Promise<Report>}
 */
export async function solve(search, onProgress, signal) {
  const { body } = await call("solve", search, signal);
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const chunk = await reader?.read().catch(() => undefined);
    if (!chunk?.value) throw new Error(UNREACHABLE);
    const lines = chunk.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      const report = JSON.parse(line);
      if (report.error) throw new Error(report.error);
      if (report.status !== "searching") return report;
      onProgress(report);
    }
  }
}
