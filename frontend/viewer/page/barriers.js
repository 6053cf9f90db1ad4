// The warps of a block against its barriers, as if all warps ran at one speed.

const BARRIERS = { left: 62, right: 150, top: 20 };

/**
 * @param {Program} program
 * @param {BarrierChart} chart
 * @param {BarrierRow} row
 */
function describeEnd(program, chart, row) {
  if (!chart.complete) return "…";
  if (row.state === "unrecorded") return "not recorded";
  if (row.state === "exited") return "exits";
  return `${row.state === "waiting" ? "waits on" : "stops at"} ${nameLine(program, row.pc)}`;
}

/**
 * What the picture cannot say: who waits for what in the end, and which lanes have left before a barrier.
 * @param {Program} program
 * @param {BarrierChart} chart
 */
function describeChart(program, { warps, releases, skipped, complete }) {
  const stuck = warps.flatMap(({ state, barrier, pc }, warp) =>
    complete && state === "waiting" ? [`Warp ${warp} still waits at barrier ${barrier}, on ${nameLine(program, pc)}.`] : [],
  );
  const missing = warps.flatMap(({ exits }, warp) =>
    exits
      .filter((exit) => releases.some(({ clock }) => clock > exit.clock))
      .map(({ mask }) => `In warp ${warp}, ${lanesDo(lanesOf(mask), "exit")} (×) before a barrier.`),
  );
  const key = releases.length > 0 ? "Bars are work and dashes are waiting. Each upright line is a barrier." : "";
  return [
    ...[...stuck, ...missing].slice(0, 6),
    key || (stuck.length > 0 ? "No barrier opens." : "No barrier is passed, so any warp may run ahead of the others."),
    skipped > 0 || !complete ? `Only barriers ${skipped + 1} to ${skipped + releases.length} are shown.` : "",
  ].join(" ");
}

/**
 * The sides of the chosen finding that lie in this block, each on its warp's bar.
 * @param {View} view
 * @param {(clock: number) => number} xOf
 * @param {number} pitch
 */
function drawSites({ launch, warp: chosen, finding }, xOf, pitch) {
  if (!finding) return [];
  return finding.sites.flatMap((site, order) => {
    const warp = launch.warps.find((candidate) => isSiteOf(candidate, site));
    const step = warp?.steps[stepOfSite(warp, finding, site)];
    if (!step || site.block !== chosen.block) return [];
    const [cx, cy] = [xOf(step.clock + 0.5), BARRIERS.top + (site.warp + 0.5) * pitch - 2];
    return [svg("circle", { class: "side", cx, cy, r: 8 }), svgText(cx, cy + 4, `${order + 1}`, "middle side")];
  });
}

/**
 * @param {View} view
 * @param {Controls} controls
 */
function showBarriers(view, controls) {
  const { launch, program, warp, step } = view;
  const chart = launch.blocks.find(({ block }) => block === warp.block);
  if (!chart) return;
  const panel = byId("barriers");
  const width = Math.max(panel.clientWidth - BARRIERS.left - BARRIERS.right, 100);
  const pitch = Math.min(Math.max(Math.floor(200 / chart.warps.length), 14), 30);
  const bottom = BARRIERS.top + chart.warps.length * pitch;
  const duration = Math.max(1, ...chart.warps.map(({ spans }) => spans[spans.length - 1][2]));
  const xOf = (/** @type {number} */ clock) => BARRIERS.left + (Math.max(Math.min(clock, duration) - chart.start, 0) / Math.max(duration - chart.start, 1)) * width;

  const rows = chart.warps.map((row, number) => {
    const y = BARRIERS.top + number * pitch;
    const bar = (/** @type {number} */ from, /** @type {number} */ to) =>
      svg("rect", { class: "work", x: xOf(from), y, width: xOf(to) - xOf(from), height: pitch - 4 });
    const wait = (/** @type {number} */ from, /** @type {number} */ to) =>
      svg("path", { class: "wait", d: `M${xOf(from)} ${y + pitch / 2 - 2}H${xOf(to)}` });
    const isStuck = chart.complete && row.state === "waiting";
    const group = svg("g", { class: number === warp.warp ? "chosen" : "" }, [
      svgText(BARRIERS.left - 6, y + pitch / 2 + 2, `warp ${number}`, "end"),
      ...row.spans.flatMap(([start, arrival, release]) => [bar(start, arrival), wait(arrival, release)]),
      ...row.exits.map(({ clock }) => svgText(xOf(clock), y + pitch / 2 + 3, "×", "middle mark error")),
      isStuck ? wait(row.spans[row.spans.length - 1][1], duration) : "",
      svgText(xOf(duration) + 8, y + pitch / 2 + 2, describeEnd(program, chart, row), isStuck ? "error" : "muted"),
    ]);
    const embedded = launch.warps.find((other) => other.block === warp.block && other.warp === number);
    return embedded ? clickable(group, () => controls.switchWarp(embedded)) : group;
  });

  let labelEnd = 0;
  const releases = chart.releases.flatMap(({ clock, pc }) => {
    const x = xOf(clock);
    const line = svg("path", { class: "release", d: `M${x} ${BARRIERS.top - 4}V${bottom}` });
    if (x < labelEnd) return [line];
    labelEnd = x + 56;
    return [line, svgText(x, 12, nameLine(program, pc), "middle")];
  });
  const now = svgText(xOf(step.clock + 0.5), bottom + 10, "▲ now", step.clock > duration || step.clock < chart.start ? "hidden" : "now");
  byId("barriers-block").textContent = `block ${warp.block}`;
  panel.replaceChildren(
    svg("svg", { width: BARRIERS.left + width + BARRIERS.right - 4, height: bottom + 14 }, [
      ...rows,
      ...releases,
      ...drawSites(view, xOf, pitch),
      now,
    ]),
    remark(describeChart(program, chart)),
  );
  reveal(panel, panel.querySelector(".chosen"), 8);
}
