// The little of VS Code's API that the extension uses, so that checking its types needs no package.
declare module "vscode" {
  interface ExtensionContext { subscriptions: object[] }
  interface DebugSession { workspaceFolder?: { uri: { fsPath: string } } }
  class DebugAdapterExecutable { constructor(command: string, args: string[], options: { cwd?: string }) }
  const workspace: { getConfiguration(section: string): { get<T>(name: string, otherwise: T): T } };
  const debug: { registerDebugAdapterDescriptorFactory(type: string, factory: object): object };
}
declare module "child_process" {
  function spawnSync(program: string, words: string[], options: { cwd?: string }): { error?: Error };
}
