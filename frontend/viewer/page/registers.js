// The registers of each lane, rebuilt from the values that the steps wrote.

const MOST_REGISTERS = 48;

/** @typedef {{values: Map<number, string>, fresh: number[], variable?: string}} RegisterRow */

/**
 * Looks back from the chosen step, as far as the steps have no gap.
 * @param {View} view
 */
function registersAt({ program, warp, index, step: chosen }) {
  const functionOf = (/** @type {number} */ pc) => program.functions.find(({ end }) => pc < end);
  const { begin, end } = functionOf(chosen.pc) ?? { begin: 0, end: 0 };
  const callDepth = (/** @type {Step} */ step) => warp.stacks[step.stack].at(-1)?.calls ?? 0;
  /** @type {Map<string, RegisterRow>} */
  const rows = new Map();
  let at = index;
  for (; at >= 0 && warp.steps[at].n === chosen.n - (index - at); at--) {
    const step = warp.steps[at];
    if (step.pc < begin || step.pc >= end || callDepth(step) !== callDepth(chosen)) continue;
    const writes = step.values ? [{ mask: step.executed ?? step.active, values: step.values }] : (step.late ?? []);
    Object.keys(program.code[step.pc].results ?? {}).forEach((name, result) => {
      if (name.startsWith("[") && at !== index) return;
      if (writes.length > 0 && !rows.has(name) && rows.size < MOST_REGISTERS)
        rows.set(name, { values: new Map(), fresh: [], variable: program.code[step.pc].variables?.[name] });
      const row = rows.get(name);
      if (!row || row.values.size >= lanesOf(warp.steps[0].active).length) return;
      for (const [lane, value] of writes.flatMap(({ mask, values }) => [...byLane(mask, values[result])])) {
        if (!row.values.has(lane)) row.values.set(lane, value);
        if (at === index) row.fresh.push(lane);
      }
    });
  }
  // The order of the code keeps each row in its place from step to step.
  const order = [...new Set(program.code.slice(begin, end).flatMap((code) => Object.keys(code.results ?? {})))];
  const place = (/** @type {string} */ name) => (name.startsWith("[") ? order.length : order.indexOf(name));
  return { rows: [...rows].sort(([a], [b]) => place(a) - place(b)), reachesStart: at < 0 };
}

/**
 * Long values share their first digits, so their ends say the most; the whole is in the cell's title.
 * @param {string} value
 */
function shortened(value) {
  if (value.startsWith("0x")) return value.length > 6 ? `…${value.slice(-3)}` : value;
  return value.length > 9 && /[.e]/.test(value) ? `≈${Number(value).toPrecision(4)}` : value;
}

/**
 * One cell for each lane, or one for all if they agree.
 * @param {RegisterRow} row
 * @param {string[]} laneStates
 */
function registerCells({ values, fresh }, laneStates) {
  const [first, ...others] = new Set(values.values());
  if (others.length === 0 && values.size === laneStates.length && values.size > 1) {
    const attributes = { class: `uniform ${fresh.length > 0 ? "fresh" : ""}`, colspan: values.size };
    return [html("td", attributes, [`${first} `, html("small", {}, ["in every lane"])])];
  }
  return laneStates.map((state, lane) => {
    const value = values.get(lane) ?? "";
    return html("td", { class: `${state} ${fresh.includes(lane) ? "fresh" : ""}`, title: value }, [shortened(value)]);
  });
}

/** @param {View} view */
function showRegisters(view) {
  const { rows, reachesStart } = registersAt(view);
  const active = lanesOf(view.step.active);
  const cited = view.site && isSiteOf(view.warp, view.site) ? view.site.lane : -1;
  const laneStates = Array.from(
    { length: view.laneCount },
    (_, lane) => `${active.includes(lane) ? "active" : "idle"} ${lane === cited ? "cited" : ""}`,
  );
  const heading = laneStates.map((state, lane) => html("th", { class: state }, [`${lane}`]));
  const body = rows.map(([name, row]) =>
    html("tr", { "data-register": name }, [
      html("th", {}, row.variable ? [`${row.variable} `, html("small", {}, [name])] : [name.startsWith("[") ? "stored" : name]),
      ...registerCells(row, laneStates),
    ]),
  );
  byId("registers").replaceChildren(
    html("table", { class: view.colours.get(view.step.active) ?? "" }, [
      html("tr", {}, [html("th", {}, ["lane"]), ...heading]),
      ...body,
    ]),
    reachesStart ? "" : remark("Values that were written before the gap in the steps are not shown."),
  );
  reveal(byId("registers"), byId("registers").querySelector("td.fresh"), 24);
  const citedHeading = byId("registers").querySelector("th.cited");
  if (citedHeading instanceof HTMLElement)
    byId("registers").scrollLeft = citedHeading.offsetLeft - byId("registers").clientWidth / 2;
}
