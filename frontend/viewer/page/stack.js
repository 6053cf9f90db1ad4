// The reconvergence stack.

/**
 * @param {View} view
 * @param {string} mask
 * @param {number[]} standing The lanes that are at this entry now; its others are in entries above.
 */
function drawMask({ laneCount }, mask, standing) {
  const lanes = lanesOf(mask);
  const cells = Array.from({ length: laneCount }, (_, lane) => {
    const state = standing.includes(lane) ? "on" : lanes.includes(lane) ? "due" : "";
    return html("i", { class: state, title: `lane ${lane}` });
  });
  return html("div", { class: "mask", role: "img", "aria-label": nameLanes(lanes) }, cells);
}

/**
 * @param {View} view
 * @param {ReturnType<typeof standingPaths>} paths Top first.
 * @param {number} order
 */
function describeEntry({ program }, paths, order) {
  const path = paths[order];
  const place = namePlace(program, path.pc);
  const until = path.rejoin === null ? "" : `, until ${namePlace(program, path.rejoin)}`;
  if (path.waiting === "barrier") return `waits at barrier ${path.barrier}, ${place}`;
  if (path.waiting === "lanes") return `waits for other lanes at ${place}`;
  if (order === 0) return `runs ${nameLine(program, path.pc)}${until}`;
  if (path.calls < paths[order - 1].calls) return `goes on at ${place} after the call`;
  if (path.waiting !== "reconvergence") return `runs later from ${place}${until}`;
  const arrived = `${path.lanes.length} of ${lanesOf(path.mask).length} here`;
  return `waits to rejoin at ${place}: ${arrived}`;
}

/**
 * The two sides that the lanes part into at this step. The stack has them only at the next.
 * @param {View} view
 */
function drawSplit(view) {
  const { program, step, colours } = view;
  const taken = step.executed ?? step.active;
  const staying = (BigInt(`0x${step.active}`) & ~BigInt(`0x${taken}`)).toString(16);
  const side = (/** @type {string} */ mask, /** @type {string} */ verb) =>
    html("div", { class: colours.get(mask) ?? "path-all" }, [drawMask(view, mask, lanesOf(mask)), lanesDo(lanesOf(mask), verb)]);
  return html("div", { class: "split" }, [side(taken, program.code[step.pc].branch ? "jump" : "leave"), side(staying, "continue")]);
}

/** @param {View} view */
function showStack(view) {
  byId("stack-title").textContent = view.launch.model === "stack" ? "Reconvergence stack" : "Paths of the warp";
  const paths = standingPaths(view.warp, view.step);
  const entries = paths.map((path, order) =>
    html("li", { class: view.colours.get(path.mask) ?? "", "data-mask": path.mask, "data-pc": path.pc }, [
      html("b", { class: "depth" }, [`${path.depth}`]),
      html("div", {}, [drawMask(view, path.mask, path.lanes), describeEntry(view, paths, order)]),
    ]),
  );
  const hasLanesAbove = paths.some((path) => path.lanes.length < lanesOf(path.mask).length);
  byId("stack").replaceChildren(
    splitsLanes(view.program, view.step) ? drawSplit(view) : "",
    entries.length > 0 ? html("ol", {}, entries) : remark("The trace does not hold the stack."),
    hasLanesAbove ? remark("Lane 0 is leftmost. Hollow lanes are in an entry above.") : "",
  );
}
