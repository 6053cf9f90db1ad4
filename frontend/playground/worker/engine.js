// warpsim in WebAssembly, with its files. It runs in the page's worker, and under Node.js to make and test the page.

/** Where a question's files lie, and its working folder. */
const WORK_FOLDER = "/work";

class Engine {
  /** @type {string[]} */
  #written = [];

  /**
   * @param {typeof createEngine} create Emscripten's loader.
   * @param {WebAssembly.Module} code
   * @param {(call: ToolCall) => ToolResult | undefined} runTool
   */
  static async start(create, code, runTool) {
    /** @type {Engine} */
    const engine = new Engine(
      await create({
        instantiateWasm: (/** @type {WebAssembly.Imports} */ imports, /** @type {Function} */ done) =>
          WebAssembly.instantiate(code, imports).then((instance) => done(instance)),
        runTool: (/** @type {string[]} */ command) => engine.#compileShader(command, runTool),
      }),
    );
    return engine;
  }

  /** @param {EmscriptenModule} module */
  constructor(module) {
    this.module = module;
    module.FS.mkdirTree(WORK_FOLDER);
    module.FS.chdir(WORK_FOLDER);
  }

  /**
   * @param {Question} question
   * @param {Record<string, string | Uint8Array>} files They take the place of the last question's.
   * @returns {any} The Answer of that kind, or a Refused.
   */
  ask(question, files) {
    const { module } = this;
    for (const name of this.#written.splice(0)) module.FS.unlink(name);
    for (const [name, contents] of Object.entries(files)) {
      module.FS.writeFile(name, contents);
      this.#written.push(name);
    }
    const address = module.stringToNewUTF8(JSON.stringify(question));
    const answer = module.UTF8ToString(module._warpsim_answer(address));
    module._free(address);
    return JSON.parse(answer);
  }

  /**
   * warpsim runs glslang in a temporary folder, whose name the SPIR-V holds. `runTool` sees a fixed name of the same
   * length in its place, so that one recorded result serves every run.
   * @param {string[]} command
   * @param {(call: ToolCall) => ToolResult | undefined} runTool
   */
  #compileShader(command, runTool) {
    const { FS } = this.module;
    const input = command.filter((word) => word.startsWith("/")).at(-1) ?? "";
    const folder = input.slice(0, input.lastIndexOf("/"));
    const standIn = ".".padEnd(folder.length, "/");
    const textOf = (/** @type {string} */ name) => new TextDecoder().decode(FS.readFile(`${folder}/${name}`));
    const names = FS.readdir(folder).filter((name) => !name.startsWith(".") && !name.endsWith(".spv"));
    const result = runTool({
      words: command.map((word) => word.replace(folder, standIn)),
      sources: Object.fromEntries(names.sort().map((name) => [name, textOf(name).replaceAll(folder, standIn)])),
    });
    if (!result) return null;
    const spirv = Uint8Array.from(atob(result.spirv).replaceAll(standIn, folder), (letter) => letter.charCodeAt(0));
    if (command.includes("-o")) FS.writeFile(command[command.indexOf("-o") + 1], spirv);
    return { status: result.status, output: result.output.replaceAll(standIn, folder) };
  }
}
