/**
 * Takes the page's requests to web workers. It stands in for `lookup/web/transport.js`.
 *
 * Play has a worker of its own, so it stays responsive. Each search has another, and is cancelled
 * by ending that.
 */

import { find } from "../lookup/web/dom.js";

const MOST_SEARCHES = 4;
const FAILED = "the browser could not do that, perhaps for want of memory; try something smaller";

const script = URL.createObjectURL(new Blob([find(document, "#worker").textContent]));
const module = compile();
/** @type {Worker[]} */
const forPlay = [];
/** @type {Worker[]} */
const forSearches = [];
let searches = 0;
/** @type {Promise<unknown>} */
let lastPlayed = Promise.resolve();

/** @returns {Promise<WebAssembly.Module>} */
async function compile() {
  const packed = Uint8Array.from(atob(find(document, "#engine").textContent), (c) =>
    c.charCodeAt(0),
  );
  const bytes = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(bytes).arrayBuffer());
}

/** @type {typeof import("../lookup/web/transport.js").ask} */
export async function ask(route, body, onProgress, signal) {
  const request = `${route}\n${JSON.stringify(body ?? {})}`;
  if (route !== "solve") {
    const answer = lastPlayed.then(() => run(forPlay, request));
    lastPlayed = answer.catch(() => {});
    return answer;
  }
  if (searches >= MOST_SEARCHES) {
    throw new Error(`${MOST_SEARCHES} searches are running already; cancel one, or wait`);
  }
  searches++;
  return run(forSearches, request, onProgress, signal).finally(() => searches--);
}

/**
 * @param {Worker[]} idle holds one worker that has nothing to do, with its tables, or none
 * @param {string} request
 * @param {(progress: any) => void} [onProgress]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
async function run(idle, request, onProgress, signal) {
  const compiled = await module;
  signal?.throwIfAborted();
  const known = idle.pop();
  const worker = known ?? new Worker(script);
  if (!known) worker.postMessage(compiled);
  return new Promise((resolve, reject) => {
    const end = () => {
      worker.terminate();
      reject(new Error(FAILED));
    };
    signal?.addEventListener("abort", end);
    worker.onerror = (event) => {
      event.preventDefault();
      end();
    };
    worker.onmessage = ({ data }) => {
      const line = JSON.parse(data);
      if (line.status === "searching") return onProgress?.(line);
      signal?.removeEventListener("abort", end);
      idle.splice(0, 1, worker).forEach((spare) => spare.terminate());
      if (line.error) reject(new Error(line.error, { cause: line.facelets }));
      else resolve(line);
    };
    worker.postMessage(request);
  });
}
