// Masks, paths and stacks.

const PATH_COLOURS = 6;

/** @param {string} mask */
function lanesOf(mask) {
  const bits = [...BigInt(`0x${mask}`).toString(2)].reverse();
  return bits.flatMap((bit, lane) => (bit === "1" ? [lane] : []));
}

/**
 * @param {number[]} lanes
 * @param {number[]} others
 */
function without(lanes, others) {
  return lanes.filter((lane) => !others.includes(lane));
}

/**
 * The first and last of each run of consecutive lanes.
 * @param {number[]} lanes In order.
 */
function runsOf(lanes) {
  /** @type {[number, number][]} */
  const runs = [];
  for (const lane of lanes) {
    const run = runs.at(-1);
    if (run && run[1] === lane - 1) run[1] = lane;
    else runs.push([lane, lane]);
  }
  return runs;
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * "lanes 0–3, 8", "lanes 1, 3, …, 31", or "16 lanes (0, 1, 5, 9, …)".
 * @param {number[]} lanes
 */
function nameLanes(lanes) {
  const runs = runsOf(lanes).map(([first, last]) => (first === last ? `${first}` : `${first}–${last}`));
  if (runs.length <= 4) return `lane${lanes.length === 1 ? "" : "s"} ${runs.join(", ")}`;
  const isRegular = lanes.every((lane, order) => lane - lanes[0] === order * (lanes[1] - lanes[0]));
  if (isRegular) return `lanes ${lanes[0]}, ${lanes[1]}, …, ${lanes.at(-1)}`;
  return `${counted(lanes.length, "lane")} (${runs.slice(0, 8).join(", ")}${runs.length > 8 ? ", …" : ""})`;
}

/**
 * @param {string} mask
 * @param {string} texts
 * @returns {Map<number, string>}
 */
function byLane(mask, texts) {
  const parts = texts.split(" ");
  return new Map(lanesOf(mask).map((lane, index) => [lane, parts[index] ?? parts[0]]));
}

/** @param {Step} step */
function executedLanes(step) {
  return lanesOf(step.executed ?? step.active);
}

/**
 * The stack at a step, bottom first, with every pc filled in.
 * @param {Warp} warp
 * @param {Step} step
 */
function stackAt(warp, step) {
  return warp.stacks[step.stack].map((entry) => ({ ...entry, pc: entry.pc ?? step.pc }));
}

/**
 * The entries at which some lane really stands, each with those lanes: a lane is in its topmost entry.
 * @param {Warp} warp
 * @param {Step} step
 */
function standingPaths(warp, step) {
  /** @type {number[]} */
  const above = [];
  return stackAt(warp, step)
    .reverse()
    .map((entry) => {
      const lanes = without(lanesOf(entry.mask), above);
      above.push(...lanes);
      return { ...entry, lanes };
    });
}

/**
 * Gives each set of lanes a colour, so that a path keeps its own and differs from the one that ran before it.
 * @param {Warp} warp
 */
function pathColours(warp) {
  const colours = new Map([[warp.steps[0].active, "path-all"]]);
  let turn = 0;
  let previous = "path-all";
  for (const step of warp.steps) {
    for (const mask of [step.active, ...warp.stacks[step.stack].map((entry) => entry.mask)]) {
      if (colours.has(mask)) continue;
      if (`path-${turn % PATH_COLOURS}` === previous) turn++;
      colours.set(mask, `path-${turn++ % PATH_COLOURS}`);
    }
    previous = colours.get(step.active) ?? previous;
  }
  return colours;
}

/**
 * @param {Program} program
 * @param {Step} step
 */
function splitsLanes(program, step) {
  const code = program.code[step.pc];
  return (code.branch || isExit(code)) && step.executed !== undefined && step.executed !== "0";
}

/** @param {CodeLine} code */
function isExit(code) {
  return /^(@\S+ )?(ret|exit)\b/.test(code.text);
}

/** @param {CodeLine} code */
function isBarrier(code) {
  return /^(@\S+ )?bar(rier)?\.(?!warp)/.test(code.text);
}

/** @param {string} path */
function baseName(path) {
  return path.split(/[/\\]/).at(-1) ?? path;
}

/**
 * "line 7"; "util.h:7" outside the kernel's own file; or "pc 12" where the compiler gave no line.
 * @param {Program} program
 * @param {number} pc
 */
function nameLine({ code, files }, pc) {
  const { file, line } = code[pc];
  if (line === 0) return `pc ${pc}`;
  return file === code[0].file ? `line ${line}` : `${baseName(files[file].name)}:${line}`;
}

/**
 * "line 7 (pc 12)", for where lanes wait or will go.
 * @param {Program} program
 * @param {number} pc
 */
function namePlace(program, pc) {
  return program.code[pc].line === 0 ? `pc ${pc}` : `${nameLine(program, pc)} (pc ${pc})`;
}

/** @param {Launch} launch */
function isDeadlocked(launch) {
  return launch.findings.some((finding) => finding.kind === "deadlock");
}
