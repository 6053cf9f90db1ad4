// Usage: node main.mjs WARPSIM ENGINE_FOLDER PAGE
// Puts the engine, the editor, the scripts and the course into one HTML file.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

import { gatherCatalogue } from "./catalogue.mjs";

const CODEMIRROR = "/usr/share/javascript/codemirror";
const MOST_PAGE_BYTES = 6_000_000;
/** The Debian packages whose code the page holds, and whose licences it must carry. */
const PACKAGES = "libjs-codemirror libfmt-dev libsimdjson-dev libspdlog-dev libzstd-dev nlohmann-json3-dev".split(" ");

const [warpsim, engine, page] = process.argv.slice(2).map((path) => resolve(path));
const home = fileURLToPath(new URL("..", import.meta.url));

const read = (/** @type {string[]} */ ...paths) =>
  paths.map((path) => readFileSync(resolve(home, path), "utf8")).join("\n");
const packed = (/** @type {unknown} */ contents) => gzipSync(contents, { level: 9 }).toString("base64");

// The scripts share one scope, and main.js, which starts them, comes last.
/** @type {string[]} */
const scripts = readdirSync(join(home, "page")).filter((/** @type {string} */ name) => /(?<!^main)\.js$/.test(name));

/** @type {Record<string, string>} */
const pieces = {
  style: read(`${CODEMIRROR}/lib/codemirror.css`, "page/style.css"),
  codemirror: read(`${CODEMIRROR}/lib/codemirror.js`, `${CODEMIRROR}/addon/mode/simple.js`),
  script: read(...[...scripts.sort(), "main.js"].map((name) => `page/${name}`)),
  worker: read(join(engine, "engine.js"), "worker/engine.js", "worker/worker.js"),
  wasm: packed(readFileSync(join(engine, "engine.wasm"))),
  catalogue: packed(JSON.stringify(await gatherCatalogue(resolve(home, "../../examples"), warpsim, engine))),
  licences: read("../../LICENSE", ...PACKAGES.map((name) => `/usr/share/doc/${name}/copyright`)),
};
for (const [name, text] of Object.entries(pieces))
  if (/<\/script|<!--/i.test(text)) throw new Error(`the ${name} would end its element early`);

const html = read("page/index.html").replace(/\{\{(\w+)\}\}/g, (_, name) => pieces[name]);
const bytes = new TextEncoder().encode(html).length;
if (bytes > MOST_PAGE_BYTES) throw new Error(`the page has ${bytes} bytes, and may have ${MOST_PAGE_BYTES}`);
writeFileSync(page, html);
console.log(`${page}: ${(bytes / 1e6).toFixed(2)} MB`);
