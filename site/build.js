/** Puts the page and the library into one file: `node site/build.js LIBRARY.wasm PAGE.html`. */

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { argv } from "node:process";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const MOST_BYTES = 3_000_000;
/** It forbids the network, so the page cannot ask it for anything. */
const POLICY = [
  "default-src 'none'",
  "script-src 'unsafe-inline' 'wasm-unsafe-eval' blob:",
  "worker-src blob:",
  "style-src 'unsafe-inline'",
  "img-src data:",
].join("; ");

const [library, destination] = argv.slice(2);
const site = dirname(fileURLToPath(import.meta.url));
const web = (/** @type {string} */ name) => join(site, "../lookup/web", name);
const read = (/** @type {string} */ path) => readFileSync(path, "utf8");

/** @type {import("esbuild").Plugin} */
const withWorkers = {
  name: "with workers",
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\.\/transport\.js$/ }, () => ({
      path: join(site, "transport.js"),
    })),
};
const { outputFiles } = await build({
  entryPoints: [web("app.js")],
  bundle: true,
  format: "esm",
  write: false,
  plugins: [withWorkers],
});

const engine = gzipSync(readFileSync(library), { level: 9 }).toString("base64");
const scripts = `<script type="text/plain" id="engine">${engine}</script>
<script type="text/plain" id="worker">${read(join(site, "worker.js"))}</script>
<script type="module">${outputFiles[0].text}</script>`;
const page = read(web("index.html"))
  .replace("<title>", `<meta http-equiv="Content-Security-Policy" content="${POLICY}" />\n<title>`)
  .replaceAll("/icon.svg", `data:image/svg+xml;base64,${btoa(read(web("icon.svg")))}`)
  .replace(
    /<link rel="stylesheet" href="(.*?)" \/>/g,
    (_, name) => `<style>${read(web(name))}</style>`,
  )
  .replace(/<script type="module".*<\/script>/, () => scripts);

if (page.length > MOST_BYTES)
  throw new Error(`the page has ${page.length} bytes, too many to send`);
mkdirSync(dirname(destination), { recursive: true });
writeFileSync(destination, page);
