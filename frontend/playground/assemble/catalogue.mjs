// Gathers the lessons and examples. What needs a compiler or a process is done here, by the native warpsim.

import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { inTemporaryFolder, startEngine } from "./engine.mjs";

/**
 * @param {string} folder
 * @returns {string[]}
 */
function namesIn(folder) {
  return readdirSync(folder).sort(new Intl.Collator("en", { numeric: true }).compare);
}

/** An example opens with a comment that says what it shows and how to run it. That makes a short lesson of it. */
function lessonOfExample(/** @type {string} */ name, /** @type {string} */ source) {
  const comment = source.slice(0, source.indexOf("\n\n")).split("\n").map((line) => line.replace(/^\/\/ ?/, ""));
  const commands = comment.filter((line) => line.startsWith("$ ")).map((line) => line.slice(2));
  const codeLines = `L${comment.length + 2}-L${source.split("\n").length}`;
  const listing = name.endsWith(".ptx") ? [] : [`[${name}](${name}#${codeLines})`];
  return [`# ${name}`, ...comment.slice(0, comment.indexOf("")), "```sh", ...commands, "```", ...listing].join("\n");
}

class Gatherer {
  /**
   * @param {string} warpsim
   * @param {Engine} engine
   */
  constructor(warpsim, engine) {
    this.warpsim = warpsim;
    this.engine = engine;
  }

  /**
   * @param {Question} question
   * @param {Record<string, string>} files
   */
  #ask(question, files) {
    const answer = this.engine.ask(question, files);
    if (answer.refusal) throw new Error(`${JSON.stringify(question)}\n${answer.refusal.text}`);
    return answer;
  }

  /**
   * Gives what it printed, without the folder's path.
   * @param {string[]} words
   * @param {string} cwd
   */
  #runNatively(words, cwd) {
    const { status, stdout, stderr } = spawnSync(this.warpsim, words, { cwd, encoding: "utf8" });
    if (status !== 0 && status !== 1) throw new Error(`warpsim ${words.join(" ")}\n${stderr}`);
    const [out, err] = [stdout, stderr].map((text) => text.replaceAll(`${cwd}/`, ""));
    return { out, err };
  }

  /**
   * @param {string[]} words
   * @param {string} cwd
   */
  #record(words, cwd) {
    return inTemporaryFolder((folder) => {
      const page = join(folder, "page.html");
      const { out, err } = this.#runNatively(["run", "--html", page, ...words.slice(1)], cwd);
      return { output: out + err, html: existsSync(page) ? readFileSync(page, "utf8").replaceAll(`${cwd}/`, "") : "" };
    });
  }

  /**
   * Makes one command fit for the page, and runs it there once. That also records how its shader compiles.
   * @param {Part} command
   * @param {Record<string, string>} files
   * @param {string} cwd
   */
  #prepare(command, files, cwd) {
    const [verb, file, ...options] = command.words;
    const isCuda = file?.endsWith(".cu");
    // `inspect` cannot build in the checks of `--check source`, so such a run is recorded as a whole program is.
    const needsLinux = isCuda && (/\bint main\(/.test(files[file]) || options.some((word) => /\bsource\b/.test(word)));
    if (verb !== "run") {
      command.shown = this.#runNatively(command.words, cwd).out;
      return;
    }
    if (needsLinux) {
      command.recorded = this.#record(command.words, cwd);
      return;
    }
    if (isCuda) {
      command.compiled = file.replace(/\.cu$/, ".cu.ptx");
      files[command.compiled] ??= this.#runNatively(["inspect", "--ptx", file], cwd).out;
    }
    const words = [command.compiled ?? file, ...options.filter((word) => word !== "--stats")];
    command.shown = this.#ask({ ask: "run", words }, files).output;
  }

  /**
   * @param {Record<string, string>} files
   * @param {string} folder
   * @returns {Omit<Topic, "name" | "title" | "group">}
   */
  read(files, folder) {
    const lesson = this.#ask({ ask: "lesson", folder: "." }, files);
    for (const item of lesson.parts) if (item.kind === "command") this.#prepare(item, files, folder);
    return { ...lesson, files };
  }
}

/**
 * @param {string} examples The folder.
 * @param {string} warpsim
 * @param {string} engineFolder
 * @returns {Promise<Catalogue>}
 */
export async function gatherCatalogue(examples, warpsim, engineFolder) {
  /** @type {Catalogue} */
  const { topics, shaders } = { topics: [], shaders: {} };
  const gatherer = new Gatherer(warpsim, await startEngine(engineFolder, shaders));
  for (const entry of namesIn(join(examples, "lessons"))) {
    const folder = join(examples, "lessons", entry);
    const files = Object.fromEntries(namesIn(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]));
    const lesson = gatherer.read(files, folder);
    const [number, name] = entry.split(/-(.*)/);
    topics.push({ ...lesson, name, title: `${number}. ${lesson.question.replaceAll("`", "")}`, group: "Lessons" });
  }
  for (const name of namesIn(examples).filter((name) => /\.(cu|ptx)$/.test(name))) {
    const source = readFileSync(join(examples, name), "utf8");
    const example = gatherer.read({ [name]: source, "lesson.md": lessonOfExample(name, source) }, examples);
    topics.push({ ...example, name, title: name, group: "Examples" });
  }
  return { topics, shaders };
}
