// How one access falls on shared-memory banks or on global-memory sectors.

const BANKS = 32;
const WORD_BYTES = 4;
const SECTOR_BYTES = 32;

/** @param {Access} access */
function offsetsOf(access) {
  return [...byLane(access.mask, access.offsets)].map(([lane, offset]) => ({ lane, offset: Number(offset) }));
}

/**
 * "tile[71]", or where the source's types are known "tile[2][5]" and "pairs[3].high".
 * @param {Program} program
 * @param {Access} access
 * @param {number} offset
 */
function nameElement({ layouts }, { name, element, bytes }, offset) {
  if (!Object.hasOwn(layouts, name)) return `${name}[${Math.floor(offset / element)}]`;
  const layout = layouts[name];
  let rest = Math.floor(offset / layout.element);
  const indices = layout.shape.reduceRight((inner, length, dimension) => {
    const index = dimension === 0 ? rest : rest % length;
    rest = Math.floor(rest / length);
    return `[${index}]${inner}`;
  }, "");
  const inside = offset % layout.element;
  const member = layout.members.find((each) => inside >= each.offset && inside + bytes <= each.offset + each.bytes);
  return !member || member.name.startsWith(".") ? `${name}${indices}${member?.name ?? ""}` : member.name;
}

/**
 * "reads shared tile[0] to tile[31]"
 * @param {Program} program
 * @param {Access} access
 */
function describeAccess(program, access) {
  const offsets = offsetsOf(access).map(({ offset }) => offset);
  const element = Object.hasOwn(program.layouts, access.name) ? program.layouts[access.name].element : access.element;
  const ends = [Math.min(...offsets), Math.max(...offsets) + Math.max(access.bytes - element, 0)];
  const [first, last] = ends.map((offset) => nameElement(program, access, offset));
  const verb = { read: "reads", write: "writes", atomic: "atomically updates" }[access.action];
  if (access.space === "param") return `${verb} a parameter`;
  return `${verb} ${access.space} ${first === last ? first : `${first} to ${last}`}`;
}

/**
 * The lanes that want each piece of memory, by the piece's number.
 * @param {Access} access
 * @param {{lane: number, offset: number}[]} offsets
 * @param {number} unit
 */
function lanesByUnit(access, offsets, unit) {
  /** @type {Map<number, number[]>} */
  const units = new Map();
  for (const { lane, offset } of offsets) {
    const address = access.skew + offset;
    for (let at = Math.floor(address / unit); at * unit < address + access.bytes; at++) {
      units.set(at, [...(units.get(at) ?? []), lane]);
    }
  }
  return units;
}

/**
 * Each pass serves one word from each bank. Wide accesses are served in groups of 16 or 8 lanes.
 * @param {Access} access
 */
function bankPasses(access) {
  const groupSize = (BANKS * WORD_BYTES) / Math.min(Math.max(access.bytes, WORD_BYTES), 4 * WORD_BYTES);
  const offsets = offsetsOf(access);
  const groups = [...new Set(offsets.map(({ lane }) => Math.floor(lane / groupSize)))];
  const passes = groups.flatMap((group) => {
    /** @type {Map<number, number[]>[]} */
    const ofGroup = [];
    for (const [word, lanes] of lanesByUnit(
      access,
      offsets.filter(({ lane }) => Math.floor(lane / groupSize) === group),
      WORD_BYTES,
    )) {
      const free = ofGroup.find((pass) => !pass.has(word % BANKS)) ?? ofGroup[ofGroup.push(new Map()) - 1];
      free.set(word % BANKS, lanes);
    }
    return ofGroup;
  });
  return { passes, fewest: groups.length };
}

/**
 * One access for each request. Its variables are set far apart, each with its own place among the banks.
 * @param {Access[]} accesses
 */
function requestsOf(accesses) {
  const keys = new Set(accesses.map(({ space, part }) => `${space} ${part}`));
  return [...keys].map((key) => {
    const parts = accesses.filter(({ space, part }) => `${space} ${part}` === key);
    const lanes = parts
      .flatMap((part, order) => offsetsOf(part).map(({ lane, offset }) => [lane, order * 2 ** 40 + part.skew + offset]))
      .sort(([a], [b]) => a - b);
    const mask = parts.reduce((all, part) => all | BigInt(`0x${part.mask}`), 0n).toString(16);
    return { ...parts[0], skew: 0, mask, offsets: lanes.map(([, address]) => address).join(" ") };
  });
}

/** @param {Access} access */
function drawBanks(access) {
  const { passes, fewest } = bankPasses(access);
  const banks = Array.from({ length: BANKS }, (_, bank) => bank);
  const cell = (/** @type {number[] | undefined} */ lanes) =>
    lanes
      ? html("td", { class: "used", title: nameLanes(lanes) }, [lanes.length === 1 ? `${lanes[0]}` : "∗"])
      : html("td");
  const verdict =
    passes.length > fewest
      ? `Bank conflict: ${passes.length} passes where ${fewest} would do, because a bank serves one word at a time.`
      : "No bank conflict: no bank is asked for two different words at once.";
  return [
    html("p", { class: passes.length > fewest ? "verdict error" : "verdict", "data-passes": passes.length }, [verdict]),
    html("table", { class: "banks" }, [
      html("tr", {}, [html("th", {}, ["bank"]), ...banks.map((bank) => html("th", {}, [`${bank}`]))]),
      ...passes.map((pass, order) =>
        html("tr", {}, [html("th", {}, [`pass ${order + 1}`]), ...banks.map((bank) => cell(pass.get(bank)))]),
      ),
    ]),
    remark("A cell names the lane that is served; ∗ is one word sent to several lanes."),
  ];
}

/** @param {Access} access */
function drawSectors(access) {
  const offsets = offsetsOf(access);
  const sectors = [...lanesByUnit(access, offsets, SECTOR_BYTES)].sort(([a], [b]) => a - b);
  const wanted = new Set(offsets.map(({ offset }) => offset)).size * access.bytes;
  const verdict = `${counted(sectors.length, "sector")} of 32 bytes ${sectors.length === 1 ? "moves" : "move"} for the ${wanted} bytes that are wanted.`;
  return [
    html("p", { class: "verdict" }, [verdict]),
    html(
      "div",
      { class: "sectors" },
      sectors.map(([, lanes]) => html("span", {}, [nameLanes(lanes)])),
    ),
  ];
}

/**
 * Shows the latest access up to the chosen step.
 * @param {View} view
 */
function showMemory({ program, warp, index }) {
  const isDrawn = (/** @type {Access} */ access) => access.space === "shared" || access.space === "global";
  const followsGap = (/** @type {number} */ at) => warp.steps[at].n !== (warp.steps[at - 1]?.n ?? -1) + 1;
  let at = index;
  while (at > 0 && !warp.steps[at].accesses?.some(isDrawn) && !followsGap(at)) at--;
  const step = warp.steps[at];
  const accesses = (step.accesses ?? []).filter(isDrawn);
  const when = at === index ? "This step" : `Step ${step.n + 1}, on ${nameLine(program, step.pc)},`;
  const lack = followsGap(at)
    ? `The warp has touched no shared or global memory since step ${step.n + 1}. Before that is a gap in this page.`
    : "The warp has not touched shared or global memory yet.";
  byId("memory").replaceChildren(
    ...accesses.map((access) => html("p", {}, [`${when} ${describeAccess(program, access)}.`])),
    ...requestsOf(accesses).flatMap((request) => (request.space === "shared" ? drawBanks(request) : drawSectors(request))),
    accesses.length === 0 ? remark(lack) : "",
  );
}
