// One or two sentences on what the warp does at a step.

/** @param {string} text */
function sentence(text) {
  return `${text[0].toUpperCase()}${text.slice(1)}.`;
}

/**
 * "lane 3 runs", "lanes 0–3 run".
 * @param {number[]} lanes
 * @param {string} verb
 */
function lanesDo(lanes, verb) {
  return `${nameLanes(lanes)} ${verb}${lanes.length === 1 ? "s" : ""}`;
}

/**
 * How the lanes came to differ from those of the step before.
 * @param {View} view
 */
function narrateArrival({ warp, index, step }) {
  const before = warp.steps[index - 1];
  if (!before) return [];
  if (before.n !== step.n - 1)
    return [`${counted(step.n - before.n - 1, "step")} before this one are not in this page`];
  const now = lanesOf(step.active);
  const were = lanesOf(before.active);
  const gained = without(now, were);
  if (gained.length === 0) return [];
  if (gained.length === now.length) return ["the warp turns to another path"];
  return ["the paths have reconverged"];
}

/** @param {View} view */
function narrateBranch({ program, step }) {
  const block = program.blocks.find((candidate) => candidate.end === step.pc + 1);
  const targetPc = block?.successors.at(-1) ?? step.pc;
  const target = namePlace(program, targetPc);
  const taken = executedLanes(step);
  const staying = without(lanesOf(step.active), taken);
  if (staying.length === 0) return [`no divergence: every active lane jumps to ${target}`];
  if (taken.length === 0) return ["no divergence: no active lane takes this branch"];
  if (isExit(program.code[targetPc]) && !program.code[targetPc].text.startsWith("@") && block?.reconvergence === undefined)
    return [`${lanesDo(taken, "return")} early at ${nameLine(program, step.pc)}, and ${lanesDo(staying, "continue")}`];
  const rejoin = block?.reconvergence;
  return [
    `the branch diverges: ${lanesDo(taken, "jump")} to ${target} and ${lanesDo(staying, "fall")} through`,
    rejoin === undefined
      ? "they do not meet again in this function"
      : `they will rejoin at ${namePlace(program, rejoin)}`,
  ];
}

/** @param {View} view */
function narrateWork({ laneCount, program, warp, step }) {
  const executed = executedLanes(step);
  const guarded = without(lanesOf(step.active), executed);
  if (isExit(program.code[step.pc]) && splitsLanes(program, step)) {
    const verb = step.pc < program.functions[0].end ? "exit" : "return";
    return [`${lanesDo(executed, verb)} at ${nameLine(program, step.pc)}, and ${lanesDo(guarded, "continue")}`];
  }
  const waiting = standingPaths(warp, step)
    .slice(1)
    .flatMap((path) => path.lanes)
    .sort((a, b) => a - b);
  const who =
    executed.length === laneCount && executed.length > 1
      ? `all ${laneCount} lanes run`
      : lanesDo(executed, "run");
  const work =
    executed.length === 0 ? "no lane's guard holds, so nothing happens" : `${who} ${nameLine(program, step.pc)}`;
  return [
    waiting.length === 0 ? work : `${work} while ${lanesDo(waiting, "wait")}`,
    ...(guarded.length > 0 && executed.length > 0
      ? [`the guard turns off ${nameLanes(guarded)} without a branch`]
      : []),
    ...(isBarrier(program.code[step.pc]) ? ["this is a barrier between the warps of the block"] : []),
    ...(step.accesses ?? []).slice(0, 1).map((access) => `it ${describeAccess(program, access)}`),
  ];
}

/** @param {View} view */
function narrateLastState({ launch, program, warp }) {
  const isDeadlock = isDeadlocked(launch);
  const paths = standingPaths(warp, warp.steps[warp.steps.length - 1]).filter((path) => path.lanes.length > 0);
  const clauses = paths.slice(0, 3).map((path, order) => {
    const where = nameLine(program, path.pc);
    if (path.waiting === "barrier") return `${lanesDo(path.lanes, "wait")} at barrier ${path.barrier} on ${where}`;
    if (path.waiting === "lanes") return `${lanesDo(path.lanes, "wait")} on ${where} for other lanes`;
    if (order > 0) return `${lanesDo(path.lanes, "wait")} at ${where} for the path above to end`;
    return isDeadlock
      ? `${lanesDo(path.lanes, "spin")} at ${where} for ever`
      : `${lanesDo(path.lanes, "stand")} at ${where}`;
  });
  return [`${isDeadlock ? "the warp is stuck" : "the record ends here"}: ${clauses.join("; ")}`];
}

/**
 * What the lane of a race's site does; null for any other finding.
 * @param {View} view
 * @param {Finding} finding
 * @param {Site} site
 */
function narrateRace({ program, step }, finding, site) {
  const access = step.accesses?.find(({ mask }) => lanesOf(mask).includes(site.lane));
  if (!access || !finding.kind.endsWith("race")) return null;
  const own = { ...access, mask: "1", offsets: byLane(access.mask, access.offsets).get(site.lane) ?? "0" };
  const side = finding.sites.indexOf(site);
  const other = finding.sites[1 - side] ?? site;
  const where = other.block === site.block ? `warp ${other.warp}` : `block ${other.block}, warp ${other.warp}`;
  const order = finding.kind === "race" ? "no synchronisation" : "only running in lockstep";
  return [
    `side ${side + 1} of the race: lane ${site.lane} of warp ${site.warp} ${describeAccess(program, own)}`,
    `${order} orders this against lane ${other.lane} of ${where} on ${nameLine(program, other.pc)}`,
  ];
}

/** @param {View} view */
function narrate(view) {
  const { program, warp, index, step, finding, site } = view;
  const isAtSite = finding && site && isSiteOf(warp, site) && index === stepOfSite(warp, finding, site);
  if (step.state === "left" || (isAtSite && finding.kind === "deadlock")) return narrateLastState(view);
  const ofRace = isAtSite && narrateRace(view, finding, site);
  if (ofRace) return ofRace;
  const cited = isAtSite ? [`site ${finding.sites.indexOf(site) + 1} of the finding: ${site.text}`] : [];
  if (step.state === "fault") return [...cited, "this instruction faults, and the launch stops"];
  const work = program.code[step.pc].branch ? narrateBranch(view) : narrateWork(view);
  return [...cited, ...narrateArrival(view), ...work];
}

/** @param {View} view */
function showNarration(view) {
  byId("narration").replaceChildren(
    html("code", {}, [view.program.code[view.step.pc].text]),
    " ",
    narrate(view).map(sentence).join(" "),
  );
}
