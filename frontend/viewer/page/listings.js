// The source and the PTX, side by side.

/** @typedef {[number, number, number]} Counts */

/**
 * @param {Launch} launch
 * @param {Counts | undefined} counts
 */
function drawEfficiency(launch, counts) {
  if (!counts || counts[0] === 0) return html("span", { class: "efficiency" });
  const [issued, lanes, divergent] = counts;
  const percent = Math.round((100 * lanes) / (issued * launch.warpSize));
  const title = `SIMT efficiency over ${counted(issued, "warp instruction")}; ${counted(divergent, "divergence")}`;
  return html("span", { class: "efficiency measured", style: `--share: ${percent}%`, title }, [`${percent}%`]);
}

/**
 * @param {number} number
 * @param {Element} efficiency
 * @param {string} text
 */
function listingRow(number, efficiency, text) {
  return html("div", { class: "row", "data-number": number }, [
    efficiency,
    html("span", { class: "number" }, [`${number}`]),
    html("code", {}, [text]),
    html("span", { class: "tags" }),
  ]);
}

/** Rows that are built once, and marked anew at each step. */
class Listing {
  /** @param {string} id */
  constructor(id) {
    this.panel = byId(id);
    /** @type {Map<number, HTMLElement>} */
    this.rows = new Map();
    /** @type {HTMLElement[]} */
    this.marked = [];
  }

  unmark() {
    for (const row of this.marked.splice(0)) {
      row.className = "row";
      row.lastElementChild?.replaceChildren();
    }
  }

  /**
   * @param {number} number
   * @param {string} state
   * @param {Element} [tag]
   */
  mark(number, state, tag) {
    const row = this.rows.get(number);
    if (!row) return;
    row.classList.add(state);
    if (tag) row.lastElementChild?.append(tag);
    this.marked.push(row);
  }

  /**
   * Marks where the warp's lanes stand, and the sites of the chosen finding.
   * @param {View} view
   * @param {(pc: number) => number} rowOf
   */
  markPaths({ warp, step, colours, finding }, rowOf) {
    const tag = (/** @type {string} */ mask, /** @type {number} */ lanes, /** @type {string} */ state) =>
      html("span", { class: `tag ${state} ${colours.get(mask)}` }, [`${lanes}`, html("span", {}, [` ${state}`])]);
    const paths = standingPaths(warp, step);
    const isHeld = (paths[0]?.waiting ?? "no") !== "no";
    this.mark(rowOf(step.pc), "current", tag(step.active, lanesOf(step.active).length, isHeld ? "waiting" : "running"));
    for (const path of paths.slice(1)) {
      if (path.lanes.length > 0)
        this.mark(rowOf(path.pc), "waiting", tag(path.mask, path.lanes.length, "waiting"));
    }
    finding?.sites.forEach((site, order) => {
      this.mark(rowOf(site.pc), "cited", html("b", { class: "side", title: site.text }, [`${order + 1}`]));
    });
    reveal(this.panel, this.rows.get(rowOf(step.pc)));
  }
}

class SourceListing extends Listing {
  /** @param {Controls} controls */
  constructor(controls) {
    super("source");
    this.controls = controls;
    /** @type {Launch | null} */
    this.launch = null;
    this.file = -1;
  }

  /** @param {View} view */
  show(view) {
    const { launch, program, step } = view;
    const { file } = program.code[step.pc];
    const staysInUserFile = launch === this.launch && program.files[file].text === undefined;
    if (!staysInUserFile && (launch !== this.launch || file !== this.file)) this.build(view, file);
    this.unmark();
    const rowOf = (/** @type {number} */ pc) => (program.code[pc].file === this.file ? program.code[pc].line : 0);
    this.markPaths(view, rowOf);
    const elsewhere = standingPaths(view.warp, step)
      .filter((path) => path.lanes.length > 0 && program.code[path.pc].file !== this.file)
      .map((path) => `${nameLanes(path.lanes)} at ${baseName(program.files[program.code[path.pc].file].name)}:${program.code[path.pc].line}`);
    byId("source-caption").textContent =
      elsewhere.length > 0 ? `In other files: ${elsewhere.join("; ")}` : "with the share of lanes at work, over all warps";
  }

  /**
   * @param {View} view
   * @param {number} file
   */
  build({ launch, program }, file) {
    Object.assign(this, { launch, file, rows: new Map() });
    const { name, text } = program.files[file];
    byId("source-name").textContent = baseName(name);
    /** @type {Map<number, Counts>} */
    const counts = new Map();
    program.code.forEach((code, pc) => {
      if (code.file !== file) return;
      const sums = counts.get(code.line) ?? [0, 0, 0];
      counts.set(code.line, /** @type {Counts} */ (sums.map((sum, kind) => sum + launch.counts[pc][kind])));
    });
    text
      ?.replace(/\r?\n$/, "")
      .split(/\r?\n/)
      .forEach((source, index) => {
        const line = index + 1;
        const isOnLine = (/** @type {number} */ pc) => program.code[pc].file === file && program.code[pc].line === line;
        const row = listingRow(line, drawEfficiency(launch, counts.get(line)), source);
        this.rows.set(
          line,
          clickable(row, () => this.controls.goToNextRun(isOnLine)),
        );
      });
    const missing = remark("This file could not be read when the trace was recorded.");
    this.panel.replaceChildren(text === undefined ? missing : html("div", {}, [...this.rows.values()]));
  }
}

class CodeListing extends Listing {
  /** @param {Controls} controls */
  constructor(controls) {
    super("code");
    this.controls = controls;
    /** @type {Launch | null} */
    this.launch = null;
  }

  /** @param {View} view */
  show(view) {
    const { launch, program, step } = view;
    if (launch !== this.launch) this.build(view);
    this.unmark();
    const here = program.code[step.pc];
    program.code.forEach((code, pc) => {
      if (code.line === here.line && code.file === here.file && code.line !== 0) this.mark(pc, "same-line");
    });
    this.markPaths(view, (pc) => pc);
  }

  /** @param {View} view */
  build({ launch, program }) {
    Object.assign(this, { launch, rows: new Map() });
    const functions = new Map(program.functions.map(({ name, begin }) => [begin, name]));
    const rows = program.code.flatMap((code, pc) => {
      const row = listingRow(pc, drawEfficiency(launch, launch.counts[pc]), code.text);
      this.rows.set(
        pc,
        clickable(row, () => this.controls.goToNextRun((other) => other === pc)),
      );
      const labels = [functions.get(pc), code.label].filter(Boolean);
      return [...labels.map((label) => html("div", { class: "label" }, [`${label}:`])), row];
    });
    this.panel.replaceChildren(html("div", {}, rows));
  }
}
