// The warps of a block against its barriers, as if all warps ran at one speed.

const BARRIERS = { left: 62, right: 136, top: 20 };

/**
 * @param {Program} program
 * @param {BarrierChart} chart
 * @param {BarrierChart["warps"][number]} row
 */
function describeEnd(program, chart, row) {
  if (!chart.complete) return "…";
  if (row.state === "unrecorded") return "not recorded";
  if (row.state === "exited") return "exits";
  return `${row.state === "waiting" ? "waits on" : "stops at"} ${nameLine(program, row.pc)}`;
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
  const xOf = (/** @type {number} */ clock) => BARRIERS.left + (Math.min(clock, duration) / duration) * width;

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
      isStuck ? wait(row.spans[row.spans.length - 1][1], duration) : "",
      svgText(xOf(duration) + 8, y + pitch / 2 + 2, describeEnd(program, chart, row), isStuck ? "error" : "muted"),
    ]);
    const embedded = launch.warps.find((other) => other.block === warp.block && other.warp === number);
    return embedded ? clickable(group, () => controls.goToWarp(embedded)) : group;
  });

  let labelEnd = 0;
  const releases = chart.releases.flatMap(({ clock, pc }) => {
    const x = xOf(clock);
    const line = svg("path", { class: "release", d: `M${x} ${BARRIERS.top - 4}V${bottom}` });
    if (x < labelEnd) return [line];
    labelEnd = x + 56;
    return [line, svgText(x, 12, nameLine(program, pc), "middle")];
  });
  const now = svgText(xOf(step.clock + 0.5), bottom + 10, "▲ now", step.clock > duration ? "hidden" : "now");
  byId("barriers-block").textContent = `block ${warp.block}`;
  panel.replaceChildren(
    svg("svg", { width: BARRIERS.left + width + BARRIERS.right - 4, height: bottom + 14 }, [
      ...rows,
      ...releases,
      ...drawSites(view, xOf, pitch),
      now,
    ]),
    remark(
      chart.releases.length === 0
        ? "No barrier is passed, so any warp may run ahead of the others."
        : `Bars are work and dashes are waiting. Each upright line is a barrier.${chart.complete ? "" : ` Only the first ${chart.releases.length} are shown.`}`,
    ),
  );
}
