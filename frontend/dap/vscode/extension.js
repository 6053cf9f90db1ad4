// Tells VS Code how to start `warpsim dap`. All else is in package.json.

const vscode = require("vscode");

/** @param {import("vscode").ExtensionContext} context */
exports.activate = (context) => {
  const factory = {
    /** @param {import("vscode").DebugSession} session */
    createDebugAdapterDescriptor: (session) =>
      new vscode.DebugAdapterExecutable(vscode.workspace.getConfiguration("warpsim").get("path", "warpsim"), ["dap"], {
        cwd: session.workspaceFolder?.uri.fsPath,
      }),
  };
  context.subscriptions.push(vscode.debug.registerDebugAdapterDescriptorFactory("warpsim", factory));
};
