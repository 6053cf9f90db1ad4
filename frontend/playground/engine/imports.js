// The one function that the WebAssembly asks of JavaScript. Emscripten reads this file when it links.

addToLibrary({
  warpsim_run_tool__deps: ["$UTF8ToString", "$stringToNewUTF8"],
  /** @param {number} command */
  warpsim_run_tool: function (command) {
    return stringToNewUTF8(JSON.stringify(Module.runTool(JSON.parse(UTF8ToString(command)))));
  },
});
