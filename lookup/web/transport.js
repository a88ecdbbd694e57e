/** Takes the page's requests to the server. In the page of one file, `site/transport.js` stands in. */

/** A browser keeps a page's games for its port alone, so the server must come back on this one. */
const UNREACHABLE = `the server does not answer; start it again with \`--port ${location.port}\`, and play on`;

/**
 * @param {string} route
 * @param {object} [body]
 * @param {(progress: any) => void} [onProgress] gets each line of a search but the last
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>} the answer. The `cause` of a refusal is any facelets that are at fault.
 */
export async function ask(route, body, onProgress, signal) {
  const headers = { "content-type": "application/json" };
  const request = body && { method: "POST", headers, body: JSON.stringify(body), signal };
  const response = await fetch(`/api/${route}`, request).catch(() => {
    throw new Error(UNREACHABLE);
  });
  if (!response.ok) {
    const { error, facelets } = await response.json();
    throw new Error(error, { cause: facelets });
  }
  if (!onProgress) return response.json();

  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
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
