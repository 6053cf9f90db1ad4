// Runs a launch natively and in WebAssembly, and says how the two differ.

import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";

import { inTemporaryFolder, startEngine } from "../../../frontend/playground/assemble/engine.mjs";

export const root = fileURLToPath(new URL("../../..", import.meta.url));
export const build = resolve(process.env.BUILD ?? join(root, "build"));
export const engine = await startEngine(join(root, "build-playground/engine"));

export function filesIn(folder) {
  const names = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile());
  return Object.fromEntries(names.map(({ name }) => [name, readFileSync(join(folder, name))]));
}

/** The words that make a run leave its report and these buffers in `folder`. */
function outputWords(folder, buffers) {
  const saves = buffers.flatMap((name) => ["--save", `${name}=${folder}/${name}.bin`]);
  return ["--stats", "--threads", "1", "--report", `${folder}/report.json`, ...saves];
}

function outcomeOf(status, output, buffers, read) {
  const { findings, stats } = JSON.parse(new TextDecoder().decode(read("report.json")));
  const saved = buffers.map((name) => [name, Buffer.from(read(`${name}.bin`))]);
  const timeless = output.replace(/^ *time .*\n/m, "");
  return { status, output: timeless, findings, stats: { ...stats, seconds: 0 }, ...Object.fromEntries(saved) };
}

/** The names of what differs, of: status, output, findings with all their words, stats, and each buffer's bytes. */
export function differences(cwd, words, buffers = []) {
  const native = inTemporaryFolder((folder) => {
    const all = ["run", ...words, ...outputWords(folder, buffers)];
    const settings = { cwd, encoding: "utf8", timeout: 120_000 };
    const { status, stdout, stderr } = spawnSync(join(build, "warpsim"), all, settings);
    if (status !== 0 && status !== 1) throw new Error(`warpsim ${words.join(" ")}\n${stderr}`);
    return outcomeOf(status, stdout, buffers, (name) => readFileSync(join(folder, name)));
  });
  const answer = engine.ask({ ask: "run", words: [...words, ...outputWords("/tmp", buffers)] }, filesIn(cwd));
  if (answer.refusal) return [answer.refusal.text];
  const read = (name) => engine.module.FS.readFile(`/tmp/${name}`);
  const page = outcomeOf(answer.status, answer.printed + answer.output, buffers, read);
  return Object.keys(native).filter((name) => !isDeepStrictEqual(native[name], page[name]));
}
