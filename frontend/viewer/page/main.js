// The state of the page, and the controls that change it.

const PLAY_MILLISECONDS = 450;

/** @implements {Controls} */
class Viewer {
  /** @param {PageData} data */
  constructor(data) {
    this.data = data;
    this.launch = data.launches[0];
    /** @type {View | null} */
    this.view = null;
    this.timer = 0;
    this.panels = [new Timeline(this), new SourceListing(this), new CodeListing(this), new Graph(this)];
    this.launchChoice = /** @type {HTMLSelectElement} */ (byId("launch"));
    this.warpChoice = /** @type {HTMLSelectElement} */ (byId("warp"));
    this.scrubber = /** @type {HTMLInputElement} */ (byId("scrubber"));
    this.launchChoice.append(...data.launches.map((launch) => new Option(describeLaunch(launch))));
    byId("launch-choice").hidden = data.launches.length === 1;
  }

  /**
   * Opens at the first finding, or else at the start of the warp that diverges most.
   * @param {Launch} launch
   */
  goToLaunch(launch) {
    this.launch = launch;
    this.view = null;
    this.launchChoice.selectedIndex = this.data.launches.indexOf(launch);
    showHeading(launch);
    showFindings(launch, this.data.programs[launch.program], this);
    showNotices(this.data, launch, undefined);
    this.warpChoice.replaceChildren(...launch.warps.map((warp) => new Option(describeWarp(launch, warp))));
    document.body.classList.toggle("empty", launch.warps.length === 0);
    if (launch.warps.length === 0) return;
    const idle = (/** @type {Warp} */ warp) => warp.issued * lanesOf(warp.steps[0].active).length - warp.lanes;
    this.goToWarp(launch.warps.reduce((most, warp) => (idle(warp) > idle(most) ? warp : most)));
    const [finding] = launch.findings;
    const site = finding?.sites.find((candidate) => isReachable(launch, finding, candidate));
    if (site) this.goToSite(finding, site);
  }

  /**
   * Goes as far as the page has the place. With none, it opens the first launch that has findings.
   * @param {Partial<Place>} place
   */
  goToPlace({ launch, block, warp, step, theme }) {
    const { launches } = this.data;
    if (theme === "dark" || theme === "light") document.documentElement.dataset.theme = theme;
    const faulty = launches.find(({ findings }) => findings.length > 0);
    this.goToLaunch(launches.find(({ number }) => number === launch) ?? faulty ?? launches[0]);
    const wanted = this.launch.warps.find((candidate) => candidate.block === block && candidate.warp === warp);
    if (!wanted) return;
    this.goToWarp(wanted);
    this.goToStep(wanted.steps.filter(({ n }) => n < (step ?? 1)).length - 1);
  }

  /**
   * Goes to the same run of the same instruction in another warp, or else to the same time.
   * @param {Warp} warp
   */
  switchWarp(warp) {
    if (!this.view) return;
    const { step, index } = this.view;
    const earlier = this.view.warp.steps.slice(0, index).filter(({ pc }) => pc === step.pc).length;
    const runs = warp.steps.flatMap(({ pc }, at) => (pc === step.pc ? [at] : []));
    this.goToWarp(warp);
    this.goToStep(runs[earlier] ?? runs.at(-1) ?? warp.steps.filter(({ clock }) => clock <= step.clock).length - 1);
  }

  /** @param {Warp} warp */
  goToWarp(warp) {
    const { launch } = this;
    const { finding, site } = this.view ?? { finding: null, site: null };
    const program = this.data.programs[launch.program];
    const laneCount = Math.min(launch.warpSize, launch.threads - warp.warp * launch.warpSize);
    this.view = { launch, program, warp, laneCount, colours: pathColours(warp), index: 0, step: warp.steps[0], finding, site };
    this.warpChoice.selectedIndex = launch.warps.indexOf(warp);
    this.scrubber.max = `${warp.steps.length - 1}`;
    showNotices(this.data, launch, warp);
    this.show();
  }

  /**
   * @param {Finding} finding
   * @param {Site} site
   */
  goToSite(finding, site) {
    const warp = this.launch.warps.find((candidate) => isSiteOf(candidate, site));
    if (!warp || !this.view) return;
    Object.assign(this.view, { finding, site });
    this.goToWarp(warp);
    this.goToStep(stepOfSite(warp, finding, site));
  }

  /** @param {number} index */
  goToStep(index) {
    if (!this.view) return;
    const { steps } = this.view.warp;
    this.view.index = Math.min(Math.max(index, 0), steps.length - 1);
    this.view.step = steps[this.view.index];
    this.show();
  }

  /** @param {number} steps */
  move(steps) {
    this.goToStep((this.view?.index ?? 0) + steps);
  }

  /** @param {(pc: number) => boolean} wanted */
  goToNextRun(wanted) {
    if (!this.view) return;
    const { warp, index } = this.view;
    const runs = warp.steps.flatMap((step, at) => (wanted(step.pc) ? [at] : []));
    const entries = runs.filter((at, order) => runs[order - 1] !== at - 1);
    this.goToStep(entries.find((at) => at > index) ?? entries[0] ?? index);
  }

  /**
   * Goes to the nearest branch that splits the lanes, or step at which waiting lanes run again.
   * @param {1 | -1} direction
   */
  goToChange(direction) {
    if (!this.view) return;
    const { program, warp } = this.view;
    const isChange = (/** @type {number} */ at) =>
      splitsLanes(program, warp.steps[at]) ||
      without(lanesOf(warp.steps[at].active), lanesOf(warp.steps[at - 1].active)).length > 0;
    let at = this.view.index + direction;
    while (at > 0 && at < warp.steps.length && !isChange(at)) at += direction;
    this.goToStep(at);
  }

  goToNextWarp() {
    const { warps } = this.launch;
    if (this.view) this.switchWarp(warps[(warps.indexOf(this.view.warp) + 1) % warps.length]);
  }

  togglePlay() {
    const isAtEnd = () => this.view?.step === this.view?.warp.steps.at(-1);
    const advance = () => {
      this.move(1);
      if (isAtEnd()) this.togglePlay();
    };
    const starts = this.timer === 0;
    window.clearInterval(this.timer);
    if (starts && isAtEnd()) this.goToStep(0);
    this.timer = starts ? window.setInterval(advance, PLAY_MILLISECONDS) : 0;
    byId("play").textContent = starts ? "Pause" : "Play";
  }

  show() {
    const { view } = this;
    if (!view) return;
    const { step, warp } = view;
    this.scrubber.value = `${view.index}`;
    byId("position").textContent =
      step.state === "left"
        ? "last state"
        : `step ${(step.n + 1).toLocaleString("en")} of ${warp.issued.toLocaleString("en")}`;
    for (const panel of this.panels) panel.show(view);
    showNarration(view);
    showStack(view);
    showRegisters(view);
    showBarriers(view, this);
    showMemory(view);
    showPipeline(view, this);
    markChosenSite(view.launch, view.site);
    const theme = document.documentElement.dataset.theme ?? "";
    writePlace({ launch: view.launch.number, block: warp.block, warp: warp.warp, step: step.n + 1, theme });
  }
}

/**
 * @param {Launch} launch
 * @param {number} issued
 * @param {number} lanes
 */
function efficiencyText(launch, issued, lanes) {
  return `${Math.round((100 * lanes) / Math.max(issued * launch.warpSize, 1))}%`;
}

/**
 * @param {Launch} launch
 * @param {Warp} warp
 */
function describeWarp(launch, warp) {
  return `block ${warp.block}, warp ${warp.warp}: ${efficiencyText(launch, warp.issued, warp.lanes)} of lanes at work`;
}

/** @param {string} name */
function shortName(name) {
  const longest = 48;
  return name.length > longest ? `${name.slice(0, longest - 1)}…` : name;
}

/** @param {Launch} launch */
function describeLaunch({ number, kernel, findings }) {
  return `${number}: ${shortName(kernel)}${findings.length > 0 ? ` ⚠ ${counted(findings.length, "finding")}` : ""}`;
}

/** @param {Launch} launch */
function showHeading(launch) {
  const [issued, lanes] = [0, 1].map((kind) => launch.counts.reduce((sum, counts) => sum + counts[kind], 0));
  document.title = `${launch.kernel} · warpsim`;
  byId("kernel").textContent = shortName(launch.kernel);
  byId("kernel").title = launch.kernel;
  byId("stuck-key").hidden = !isDeadlocked(launch);
  byId("facts").textContent = [
    `grid ${launch.grid}`,
    `block ${launch.block}`,
    `${launch.model} model`,
    `SIMT efficiency ${efficiencyText(launch, issued, lanes)}`,
  ].join(" · ");
}

/** @param {Viewer} viewer */
function toggleTheme(viewer) {
  const { dataset } = document.documentElement;
  dataset.theme = dataset.theme === "dark" ? "light" : "dark";
  viewer.show();
}

/** @param {Viewer} viewer */
function connectControls(viewer) {
  clickable(byId("first"), () => viewer.goToStep(0));
  clickable(byId("back"), () => viewer.move(-1));
  clickable(byId("play"), () => viewer.togglePlay());
  clickable(byId("forward"), () => viewer.move(1));
  clickable(byId("next-change"), () => viewer.goToChange(1));
  clickable(byId("previous-change"), () => viewer.goToChange(-1));
  clickable(byId("theme"), () => toggleTheme(viewer));
  const { scrubber, warpChoice, launchChoice } = viewer;
  scrubber.addEventListener("input", () => viewer.goToStep(scrubber.valueAsNumber));
  warpChoice.addEventListener("change", () => viewer.switchWarp(viewer.launch.warps[warpChoice.selectedIndex]));
  launchChoice.addEventListener("change", () => viewer.goToLaunch(viewer.data.launches[launchChoice.selectedIndex]));
  window.addEventListener("resize", () => viewer.show());
  window.addEventListener("hashchange", () => viewer.goToPlace(readPlace()));
  // After a click Space is to play, and not to press that button again. One that the keyboard has reached keeps it.
  document.addEventListener("click", ({ target, detail }) => {
    if (detail > 0 && target instanceof Element) /** @type {HTMLElement | null} */ (target.closest("button, summary"))?.blur();
  });
}

/** @param {Viewer} viewer */
function connectKeys(viewer) {
  /** @type {Record<string, (stride: number) => void>} */
  const actions = {
    arrowright: (stride) => viewer.move(stride),
    arrowleft: (stride) => viewer.move(-stride),
    home: () => viewer.goToStep(0),
    end: () => viewer.goToStep(Infinity),
    " ": () => viewer.togglePlay(),
    n: () => viewer.goToChange(1),
    p: () => viewer.goToChange(-1),
    w: () => viewer.goToNextWarp(),
    t: () => toggleTheme(viewer),
  };
  document.addEventListener("keydown", (event) => {
    const action = actions[event.key.toLowerCase()];
    const pressesControl =
      event.key === " " && document.activeElement?.matches("button, summary, select");
    if (!action || pressesControl || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event.shiftKey ? 10 : 1);
  });
}

function start() {
  document.documentElement.dataset.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  /** @type {PageData} */
  const data = JSON.parse(byId("data").textContent ?? "");
  showSchedule(data.schedule);
  document.body.classList.toggle("without-launches", data.launches.length === 0);
  if (data.launches.length === 0) return;
  const viewer = new Viewer(data);
  connectControls(viewer);
  connectKeys(viewer);
  viewer.goToPlace(readPlace());
}

start();
