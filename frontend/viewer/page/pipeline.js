// A block's asynchronous work, and the phases of its mbarriers over time, as the chosen warp has seen them.

const PIPELINE_COLUMNS = 24;

/**
 * A row for each mbarrier, and a column for each step at which some phase is new.
 * @param {View} view
 * @param {number[]} changes The steps that have a pipeline.
 * @param {Controls} controls
 */
function drawPhases({ warp, index }, changes, controls) {
  const barriersAt = (/** @type {number | undefined} */ at) => warp.steps[at ?? -1]?.pipeline?.barriers ?? [];
  const phasesAt = (/** @type {number | undefined} */ at) => barriersAt(at).map(({ phase }) => phase).join();
  const turns = changes.filter((at, order) => phasesAt(at) !== phasesAt(changes[order - 1]));
  const passed = turns.filter((at) => at <= index);
  const first = Math.max(passed.length - PIPELINE_COLUMNS / 2, 0);
  const columns = turns.slice(first, first + PIPELINE_COLUMNS);
  const phaseOf = (/** @type {string} */ name, /** @type {number | undefined} */ at) =>
    barriersAt(at).find((barrier) => barrier.name === name)?.phase;
  const now = barriersAt(changes.filter((at) => at <= index).at(-1));
  const rows = [...new Set(columns.flatMap((at) => barriersAt(at).map(({ name }) => name)))].map((name) => {
    const state = now.find((barrier) => barrier.name === name);
    const lack = state ? counted(state.arrivals, "arrival") + (state.bytes > 0 ? `, ${state.bytes} bytes` : "") : "";
    const cells = columns.map((at, order) => {
      const phase = phaseOf(name, at);
      const kind = `${phase === phaseOf(name, columns[order - 1]) ? "" : "fresh"} ${at === passed.at(-1) ? "cited" : ""}`;
      return clickable(html("td", { class: kind }, [`${phase ?? ""}`]), () => controls.goToStep(at));
    });
    return html("tr", { "data-barrier": name }, [html("th", {}, [name]), html("td", {}, [lack]), ...cells]);
  });
  const headings = ["mbarrier", "lacks now", ...columns.map((at) => `step ${warp.steps[at].n + 1}`)];
  return rows.length === 0 ? "" : html("table", {}, [html("tr", {}, headings.map((text) => html("th", {}, [text]))), ...rows]);
}

/**
 * @param {View} view
 * @param {Controls} controls
 */
function showPipeline(view, controls) {
  const { program, warp, index } = view;
  const changes = warp.steps.flatMap(({ pipeline }, at) => (pipeline ? [at] : []));
  byId("pipeline-panel").hidden = changes.length === 0;
  if (changes.length === 0) return;
  const latest = warp.steps[changes.filter((at) => at <= index).at(-1) ?? -1];
  const work = (latest?.pipeline?.work ?? []).map(({ pc, warp, tile, bytes, barrier }) =>
    html("p", { class: "flight" }, [
      `Warp ${warp}'s ${program.code[pc].text.includes("wgmma") ? "product" : "copy"} of ${nameLine(program, pc)} is in flight `,
      `on ${bytes} bytes at ${tile}, until a wait ${barrier ? `on ${barrier}` : "for its group"}.`,
    ]),
  );
  byId("pipeline").replaceChildren(drawPhases(view, changes, controls), ...work, work.length === 0 ? remark("Nothing is in flight.") : "");
}
