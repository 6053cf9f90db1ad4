// A whole program's streams as a timeline, and the findings that lie outside any one launch.

const WORK = { width: 172, height: 36, gap: 10, letters: 22 };

/**
 * @param {Schedule} schedule
 * @param {number} chosen The finding whose two sides are marked.
 */
function showSchedule(schedule, chosen = schedule.findings.findIndex(({ work }) => work.length > 0)) {
  const cards = schedule.findings.map(({ finding, work }, order) =>
    programFindingCard(finding, work.length > 0 ? () => showSchedule(schedule, order) : null),
  );
  byId("program-findings").replaceChildren(...cards);

  const streams = [...new Set(schedule.work.map((work) => work.stream))];
  const sides = schedule.findings[chosen]?.work ?? [];
  byId("streams-panel").hidden = sides.length === 0 && streams.filter((name) => name !== "the host").length < 2;
  const shown = schedule.work.length;
  const part = shown < schedule.workCount ? `; ${shown} of ${counted(schedule.workCount, "item")}` : "";
  byId("streams-caption").textContent = `in the order in which they ran here; a line leads to each wait${part}`;
  byId("stream-names").replaceChildren(...streams.map((name) => html("div", {}, [name])));
  byId("streams").replaceChildren(drawStreams(schedule.work, streams, sides));
  const first = schedule.work.findIndex((work) => sides.includes(work.number));
  byId("streams").scrollLeft = Math.max(first - 1, 0) * (WORK.width + WORK.gap);
}

/**
 * @param {ReportedFinding} finding
 * @param {(() => void) | null} mark
 */
function programFindingCard(finding, mark) {
  const sides = finding.sites.map(({ file, line, label }, order) => {
    const button = html("button", { type: "button", class: "site" }, [
      html("b", { class: "side" }, [`${order + 1}`]),
      ` ${file.split("/").at(-1)}:${line} · `,
      ...withCode(label),
    ]);
    button.toggleAttribute("disabled", !mark);
    return mark ? clickable(button, mark) : button;
  });
  return html("article", { class: finding.severity }, [
    html("h2", {}, [html("b", {}, [`${finding.severity}: ${finding.kind}`]), " ", ...withCode(finding.message)]),
    html("div", { class: "sites" }, sides),
    html("details", {}, [html("summary", {}, ["Why?"]), ...finding.notes.map((note) => html("p", { class: "note" }, withCode(note)))]),
    html("p", {}, [html("b", {}, ["Fix: "]), ...withCode(finding.hint)]),
  ]);
}

/**
 * One column for each item, and one row for each stream.
 * @param {Work[]} items
 * @param {string[]} streams
 * @param {number[]} sides The numbers of the items that race.
 */
function drawStreams(items, streams, sides) {
  const [across, down] = [WORK.width + WORK.gap, WORK.height + WORK.gap];
  const corners = new Map(
    items.map((work, column) => [work.number, [column * across, streams.indexOf(work.stream) * down + WORK.gap / 2]]),
  );
  const link = (/** @type {number} */ from, /** @type {number} */ to, /** @type {string} */ kind) => {
    const [start, end] = [corners.get(from), corners.get(to)];
    if (!start || !end) return [];
    const [y1, y2] = [start[1] + WORK.height / 2, end[1] + WORK.height / 2];
    return [svg("line", { class: kind, x1: start[0] + WORK.width, y1, x2: end[0], y2 })];
  };
  const clipped = (/** @type {string} */ text) =>
    text.length > WORK.letters ? `${text.slice(0, WORK.letters - 1)}…` : text;
  const boxes = items.map((work) => {
    const [x, y] = corners.get(work.number) ?? [0, 0];
    const side = sides.indexOf(work.number) + 1;
    return svg("g", { class: side > 0 ? "work races" : "work" }, [
      svg("title", {}, [`${work.name} ${work.place}`]),
      svg("rect", { x, y, width: WORK.width, height: WORK.height, rx: 5 }),
      svgText(x + 6, y + 15, clipped(side > 0 ? `${side}: ${work.name}` : work.name)),
      svgText(x + 6, y + 30, clipped(work.place), "place"),
    ]);
  });
  const size = { width: items.length * across, height: streams.length * down };
  return svg("svg", { ...size, role: "img", "aria-label": "The work of each stream" }, [
    ...items.flatMap((work) => link(work.after, work.number, "wait")),
    ...link(sides[0], sides[1], "race"),
    ...boxes,
  ]);
}
