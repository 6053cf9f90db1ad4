// The editor: CodeMirror with PTX's colours, and messages under their lines.

CodeMirror.defineSimpleMode("ptx", {
  start: [
    { regex: /\/\/.*/, token: "comment" },
    { regex: /\/\*/, token: "comment", next: "comment" },
    { regex: /"[^"]*"/, token: "string" },
    { regex: /@!?%?[\w$]+/, token: "guard" },
    { regex: /%[\w$.]+/, token: "register" },
    { regex: /[A-Za-z_$][\w$]*:(?!:)/, token: "label" },
    { regex: /\.\w+|[a-z]\w*(?:\.[\w:]+)+|(?:bra|ret|exit|call|trap)\b/, token: "operation" },
    { regex: /[A-Za-z_$][\w$]*/, token: null },
    { regex: /\d\w*(?:\.\d+)?/, token: "literal" },
  ],
  comment: [
    { regex: /.*?\*\//, token: "comment", next: "start" },
    { regex: /.*/, token: "comment" },
  ],
});

/** @param {string} file */
function isPtx(file) {
  return file.toLowerCase().endsWith(".ptx");
}

class Editor {
  /** @type {(() => void)[]} */
  #unmarks = [];
  // Tab is left to the browser, so that the keyboard can leave the editor.
  #view = CodeMirror(part("editor"), {
    lineNumbers: true,
    screenReaderLabel: "The kernel",
    extraKeys: { Tab: false, "Shift-Tab": false },
  });

  /** @param {(text: string) => void} onEdit */
  constructor(onEdit) {
    this.#view.on("change", (view, { origin }) => origin === "setValue" || onEdit(view.getValue()));
    new ResizeObserver(() => this.#view.refresh()).observe(part("editor"));
  }

  /**
   * @param {Setup} setup
   * @param {boolean} canEdit
   */
  show({ file, text }, canEdit) {
    this.#mark([]);
    this.#view.setOption("mode", isPtx(file) ? "ptx" : null);
    this.#view.setOption("readOnly", !canEdit);
    this.#view.setValue(text);
    this.#view.clearHistory();
  }

  /**
   * @param {string} file The one that is open. Findings give lines of PTX, so only such a file is marked.
   * @param {RunAnswer | Refused} answer
   */
  markAnswer(file, answer) {
    if (!isPtx(file)) return;
    if ("refusal" in answer) {
      const { line, headline } = answer.refusal;
      return this.#mark(answer.refusal.file === file ? [{ line, severity: "error", text: headline }] : []);
    }
    const marks = answer.findings.flatMap(({ lines, severity, headline }) =>
      lines.map((line, site) => ({ line, severity, text: site === 0 ? headline : "" })),
    );
    this.#mark(marks);
  }

  /** @param {{line: number, severity: string, text: string}[]} marks In place of the earlier ones. */
  #mark(marks) {
    const view = this.#view;
    for (const unmark of this.#unmarks.splice(0)) unmark();
    for (const { line, severity, text } of marks.filter(({ line }) => line > 0)) {
      const index = Math.min(line, view.lineCount()) - 1;
      const handle = view.addLineClass(index, "background", `line-${severity}`);
      const remark = make("div", `remark ${severity}`, text);
      const widget = text ? view.addLineWidget(index, remark, { noHScroll: true }) : null;
      this.#unmarks.push(() => {
        view.removeLineClass(handle, "background", `line-${severity}`);
        widget?.clear();
      });
    }
  }
}
