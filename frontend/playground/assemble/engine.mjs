// The worker's engine, under Node.js.

import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

/**
 * @template T
 * @param {(folder: string) => T} action
 */
export function inTemporaryFolder(action) {
  const folder = mkdtempSync(join(tmpdir(), "warpsim-"));
  try {
    return action(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/**
 * @param {ToolCall} call
 * @returns {ToolResult}
 */
function runGlslang({ words: [program, ...words], sources }) {
  return inTemporaryFolder((cwd) => {
    for (const [name, text] of Object.entries(sources)) writeFileSync(join(cwd, name), text);
    const { status, stdout, stderr, error } = spawnSync(program, words, { cwd, encoding: "utf8" });
    if (error) throw error;
    const made = join(cwd, words[words.indexOf("-o") + 1]);
    const spirv = words.includes("-o") && existsSync(made) ? readFileSync(made, "base64") : "";
    return { status, output: stdout + stderr, spirv };
  });
}

/**
 * @param {string} folder Where Emscripten has built it.
 * @param {Catalogue["shaders"]} shaders Gets each run of glslang that the engine asks for.
 * @returns {Promise<Engine>}
 */
export async function startEngine(folder, shaders = {}) {
  const script = readFileSync(new URL("../worker/engine.js", import.meta.url), "utf8");
  /** @type {typeof Engine} */
  const engineClass = new Function(`${script}; return Engine;`)();
  const create = createRequire(import.meta.url)(resolve(folder, "engine.js"));
  const code = await WebAssembly.compile(readFileSync(join(folder, "engine.wasm")));
  return engineClass.start(create, code, (call) => (shaders[JSON.stringify(call)] ??= runGlslang(call)));
}
