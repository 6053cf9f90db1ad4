// The lanes-by-time picture of a warp.

const TIMELINE = { left: 58, top: 34, lanesHeight: 160, overview: 22, narrowest: 5, scrolling: 8, widest: 30, touchSlack: 20 };

/** The picture, which keeps its stretch of steps still for as long as the chosen step is inside it. */
class Timeline {
  /** @param {Controls} controls */
  constructor(controls) {
    this.panel = byId("timeline");
    this.first = 0;
    this.columns = 1;
    this.columnWidth = 1;
    this.width = 1;
    /** @type {Warp | null} */
    this.warp = null;
    /** @type {SVGElement} */
    this.overview = svg("g");
    let inOverview = false;
    const scrub = (/** @type {PointerEvent} */ event) => {
      if (!this.warp) return;
      const x = event.clientX - this.panel.getBoundingClientRect().left - TIMELINE.left;
      // Past the edge the picture would move, and each twitch of the pointer would go a page further.
      const column = Math.min(Math.max(Math.floor(x / this.columnWidth), 0), this.columns - 1);
      controls.goToStep(inOverview ? Math.floor((x / this.width) * this.warp.steps.length) : this.first + column);
    };
    // A finger may be about to scroll the page. The browser then takes the pointer away, and it never comes up here.
    let touch = { x: 0, isDrag: true };
    this.panel.addEventListener("pointerdown", (event) => {
      inOverview = event.clientY - this.panel.getBoundingClientRect().top > TIMELINE.top + TIMELINE.lanesHeight + 4;
      touch = { x: event.clientX, isDrag: event.pointerType !== "touch" };
      this.panel.setPointerCapture(event.pointerId);
      if (touch.isDrag) scrub(event);
    });
    this.panel.addEventListener("pointermove", (event) => {
      touch.isDrag ||= Math.abs(event.clientX - touch.x) > TIMELINE.touchSlack;
      if (touch.isDrag && this.panel.hasPointerCapture(event.pointerId)) scrub(event);
    });
    this.panel.addEventListener("pointerup", (event) => touch.isDrag || scrub(event));
  }

  /** @param {View} view */
  show(view) {
    const { warp, index } = view;
    const width = Math.max(this.panel.clientWidth - TIMELINE.left - 4, 100);
    if (warp !== this.warp || width !== this.width) {
      Object.assign(this, { warp, width, first: 0 });
      const fitting = Math.min(Math.floor(width / warp.steps.length), TIMELINE.widest);
      this.columnWidth = fitting >= TIMELINE.narrowest ? fitting : TIMELINE.scrolling;
      this.columns = Math.min(Math.floor(width / this.columnWidth), warp.steps.length);
      this.overview = this.drawOverview(view);
    }
    if (index < this.first || index >= this.first + this.columns) {
      this.first = Math.min(Math.max(index - Math.floor(this.columns / 2), 0), warp.steps.length - this.columns);
    }
    const scrolls = this.columns < warp.steps.length;
    const height = TIMELINE.top + TIMELINE.lanesHeight + 8 + (scrolls ? TIMELINE.overview + 4 : 0);
    const parts = [...this.drawLaneNumbers(view), ...this.drawColumns(view), ...this.drawCursor(view)];
    if (scrolls) parts.push(this.overview, this.drawWindow(warp));
    const attributes = { width: TIMELINE.left + width + 4, height, role: "img", "aria-label": "Lanes over time" };
    this.panel.replaceChildren(svg("svg", attributes, parts));
  }

  /** @param {number} index */
  xOf(index) {
    return TIMELINE.left + (index - this.first) * this.columnWidth;
  }

  /** @param {View} view */
  drawLaneNumbers({ laneCount }) {
    const rowHeight = TIMELINE.lanesHeight / laneCount;
    const labels = [svgText(TIMELINE.left - 6, 12, "line", "end muted")];
    for (let lane = 0; lane < laneCount; lane += Math.ceil(laneCount / 8)) {
      const y = TIMELINE.top + (lane + 0.5) * rowHeight + 4;
      labels.push(svgText(TIMELINE.left - 6, y, lane === 0 ? "lane 0" : `${lane}`, "end muted"));
    }
    return labels;
  }

  /** @param {View} view */
  drawColumns(view) {
    const { launch, program, warp } = view;
    const cited = launch.findings.flatMap((finding) =>
      finding.sites.filter((site) => isSiteOf(warp, site)).map((site) => stepOfSite(warp, finding, site)),
    );
    const parts = [];
    let labelEnd = 0;
    for (let index = this.first; index < this.first + this.columns; index++) {
      const step = warp.steps[index];
      const before = warp.steps[index - 1];
      const x = this.xOf(index);
      const { file } = program.code[step.pc];
      // A bare number would be taken for a line of the kernel's own file.
      const line = file === program.code[0].file ? program.code[step.pc].line : 0;
      parts.push(this.drawCells(view, step, x));
      if (before && before.n !== step.n - 1) {
        parts.push(svg("path", { class: "gap", d: `M${x} 0V${TIMELINE.top + TIMELINE.lanesHeight}` }));
      }
      const end = x + 7.5 * `${line}`.length + 6;
      const startsLine = line !== 0 && (index === this.first || program.code[before.pc].line !== line);
      if (startsLine && x >= labelEnd && end <= TIMELINE.left + this.width + 4) {
        parts.push(svg("path", { class: "tick", d: `M${x} 2V${TIMELINE.top}` }), svgText(x + 2, 12, `${line}`));
        labelEnd = end;
      }
      const mark = cited.includes(index) ? "!" : markOf(view, step);
      if (mark) parts.push(svgText(x + this.columnWidth / 2, 29, mark, `middle mark ${mark === "!" ? "error" : ""}`));
    }
    return parts;
  }

  /**
   * @param {View} view
   * @param {Step} step
   * @param {number} x
   */
  drawCells({ launch, laneCount, program, warp, colours }, step, x) {
    const rowHeight = TIMELINE.lanesHeight / laneCount;
    const width = this.columnWidth - 1;
    const active =
      step.state === "left" && warp.stacks[step.stack].at(-1)?.waiting !== "no" ? [] : lanesOf(step.active);
    const running = program.code[step.pc].branch || active.length === 0 ? active : executedLanes(step);
    const waiting = without([...new Set(warp.stacks[step.stack].flatMap((entry) => lanesOf(entry.mask)))], active);
    const isStuck =
      isDeadlocked(launch) && warp.steps.at(-1)?.state === "left" && step.stack === warp.steps.at(-1)?.stack;
    const cells = (/** @type {number[]} */ lanes, /** @type {number} */ inset) =>
      lanes
        .map(
          (lane) =>
            `M${x + inset} ${TIMELINE.top + lane * rowHeight + inset}h${width - 2 * inset}v${rowHeight - 1 - 2 * inset}h${2 * inset - width}z`,
        )
        .join("");
    const dashes = waiting.map(
      (lane) => `M${x + 1} ${TIMELINE.top + Math.floor((lane + 0.5) * rowHeight) - 0.5}h${width - 2}`,
    );
    return svg("g", { class: colours.get(step.active) ?? "", "data-step": step.n }, [
      svg("path", { class: "runs", d: cells(running, 0) }),
      svg("path", { class: "guarded", d: cells(without(active, running), 0.5) }),
      svg("path", { class: isStuck ? "waits stuck" : "waits", d: dashes.join("") }),
    ]);
  }

  /** @param {View} view */
  drawCursor({ laneCount, warp, index, finding, site }) {
    const x = this.xOf(index) - 1.5;
    const rowHeight = TIMELINE.lanesHeight / laneCount;
    const frame = { x, y: TIMELINE.top - 2, width: this.columnWidth + 2, height: TIMELINE.lanesHeight + 3 };
    const parts = [svg("rect", { class: "cursor", ...frame })];
    if (finding && site && isSiteOf(warp, site) && index === stepOfSite(warp, finding, site)) {
      const centre = { cx: x + frame.width / 2, cy: TIMELINE.top + (site.lane + 0.5) * rowHeight, r: 8 };
      parts.push(svg("circle", { class: "halo", ...centre }), svg("circle", { class: "cited", ...centre }));
    }
    return parts;
  }

  /**
   * The share of lanes at work over all the embedded steps.
   * @param {View} view
   */
  drawOverview({ laneCount, warp }) {
    const bottom = TIMELINE.top + TIMELINE.lanesHeight + 10 + TIMELINE.overview;
    let outline = `M${TIMELINE.left} ${bottom}`;
    for (let x = 0; x < this.width; x++) {
      const step = warp.steps[Math.floor((x / this.width) * warp.steps.length)];
      outline += `V${bottom - (lanesOf(step.active).length / laneCount) * TIMELINE.overview}h1`;
    }
    return svg("g", {}, [
      svgText(TIMELINE.left - 6, bottom - 8, "all steps", "end muted"),
      svg("path", { class: "overview", d: `${outline}V${bottom}z` }),
    ]);
  }

  /** @param {Warp} warp */
  drawWindow(warp) {
    const scale = this.width / warp.steps.length;
    return svg("rect", {
      class: "cursor",
      x: TIMELINE.left + this.first * scale,
      y: TIMELINE.top + TIMELINE.lanesHeight + 9,
      width: Math.max(this.columns * scale, 2),
      height: TIMELINE.overview + 2,
    });
  }
}

/**
 * @param {View} view
 * @param {Step} step
 */
function markOf({ program }, step) {
  if (step.state === "left") return "";
  if (isBarrier(program.code[step.pc])) return "B";
  return splitsLanes(program, step) ? "◆" : "";
}
