// The little that the playground uses of CodeMirror, Emscripten, Node.js and the newer browsers, for checking types.

interface CodeEditor {
  getValue(): string;
  setValue(text: string): void;
  setOption(name: string, value: unknown): void;
  clearHistory(): void;
  refresh(): void;
  lineCount(): number;
  addLineWidget(line: number, node: HTMLElement, options: object): { clear(): void };
  addLineClass(line: number, where: string, name: string): unknown;
  removeLineClass(line: unknown, where: string, name: string): void;
  on(event: "change", action: (editor: CodeEditor, change: { origin: string }) => void): void;
}
declare const CodeMirror: {
  (parent: HTMLElement, options: object): CodeEditor;
  defineSimpleMode(name: string, states: object): void;
};

declare const CompressionStream: new (format: "gzip") => TransformStream<Uint8Array, Uint8Array>;
declare const DecompressionStream: typeof CompressionStream;

interface EmscriptenModule {
  FS: {
    mkdirTree(path: string): void;
    chdir(path: string): void;
    writeFile(path: string, contents: string | Uint8Array): void;
    readFile(path: string): Uint8Array;
    readdir(path: string): string[];
    unlink(path: string): void;
  };
  stringToNewUTF8(text: string): number;
  UTF8ToString(address: number): string;
  _warpsim_answer(question: number): number;
  _free(address: number): void;
}
declare function createEngine(options: object): Promise<EmscriptenModule>;
declare function addToLibrary(functions: object): void;
declare function stringToNewUTF8(text: string): number;
declare function UTF8ToString(address: number): string;
declare const Module: { runTool(command: string[]): unknown };

declare const process: { argv: string[] };
declare module "node:child_process";
declare module "node:fs";
declare module "node:module";
declare module "node:os";
declare module "node:path";
declare module "node:url";
declare module "node:zlib";
