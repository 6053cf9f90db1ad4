// Tells VS Code how to start `warpsim dap`. All else is in package.json.

const { spawnSync } = require("child_process");
const vscode = require("vscode");

/** @param {import("vscode").ExtensionContext} context */
exports.activate = (context) => {
  const factory = {
    /** @param {import("vscode").DebugSession} session */
    createDebugAdapterDescriptor: (session) => {
      const program = vscode.workspace.getConfiguration("warpsim").get("path", "warpsim");
      const options = { cwd: session.workspaceFolder?.uri.fsPath };
      // VS Code itself would end the session without a word.
      if (spawnSync(program, ["--version"], options).error) throw new Error(`Cannot start ${program}. Set warpsim.path.`);
      return new vscode.DebugAdapterExecutable(program, ["dap"], options);
    },
  };
  context.subscriptions.push(vscode.debug.registerDebugAdapterDescriptorFactory("warpsim", factory));
};
