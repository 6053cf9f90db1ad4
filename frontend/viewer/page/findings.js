// The findings, and the notices about what the page leaves out.

/**
 * @param {Warp} warp
 * @param {Site} site
 */
function isSiteOf(warp, site) {
  return site.block === warp.block && site.warp === warp.warp;
}

/**
 * Whether it involves several warps of one block.
 * @param {Finding} finding
 */
function isBetweenWarps({ sites }) {
  return sites.some((site) => site.block === sites[0].block && site.warp !== sites[0].warp);
}

/**
 * The index of the step that a site stands for, or -1. Lanes that are stuck are shown in the warp's last state.
 * @param {Warp} warp
 * @param {Finding} finding
 * @param {Site} site
 */
function stepOfSite(warp, finding, site) {
  const last = warp.steps.length - 1;
  const isStuck = warp.steps[last].state === "left" && (site.step === null || warp.steps[last].pc === site.pc);
  return isStuck && ["deadlock", "step-limit"].includes(finding.kind) ? last : warp.steps.findIndex((step) => step.n === site.step);
}

/**
 * Whether the page holds the site. A filter may have left it out.
 * @param {Launch} launch
 * @param {Finding} finding
 * @param {Site} site
 */
function isReachable(launch, finding, site) {
  return launch.warps.some((warp) => isSiteOf(warp, site) && stepOfSite(warp, finding, site) >= 0);
}

/**
 * @param {Launch} launch
 * @param {Program} program
 * @param {Controls} controls
 */
function showFindings(launch, program, controls) {
  const cards = launch.findings.map((finding) => {
    const sides = finding.sites.map((site, order) => {
      const button = html("button", { type: "button", class: "site" }, [
        html("b", { class: "side" }, [`${order + 1}`]),
        ` ${nameLine(program, site.pc)} · ${site.text}`,
      ]);
      button.toggleAttribute("disabled", !isReachable(launch, finding, site));
      return clickable(button, () => controls.goToSite(finding, site));
    });
    // Of a deadlock between warps, the notes alone show all of them at once.
    const showsNotes = finding.kind === "deadlock" && isBetweenWarps(finding);
    return html("article", { class: finding.severity }, [
      html("h2", {}, [html("b", {}, [`${finding.severity}: ${finding.kind}`]), " ", ...withCode(finding.headline)]),
      html("div", { class: "sites" }, sides),
      html("details", showsNotes ? { open: "" } : {}, [
        html("summary", {}, ["Why?"]),
        ...finding.notes.map((note) => html("p", { class: "note" }, withCode(note))),
      ]),
      finding.help ? html("p", {}, [html("b", {}, ["Fix: "]), ...withCode(finding.help)]) : "",
    ]);
  });
  byId("findings").replaceChildren(...cards);
}

/**
 * Sets what stands between backquotes as code.
 * @param {string} text
 */
function withCode(text) {
  return text.split("`").map((part, order) => (order % 2 === 1 ? html("code", {}, [part]) : part));
}

/**
 * @param {Launch} launch
 * @param {Site | null} chosen
 */
function markChosenSite(launch, chosen) {
  const sites = launch.findings.flatMap((finding) => finding.sites);
  byId("findings")
    .querySelectorAll(".site")
    .forEach((button, order) => {
      button.setAttribute("aria-pressed", String(sites[order] === chosen));
    });
}

/**
 * @param {PageData} data
 * @param {Launch} launch
 * @param {Warp | undefined} warp
 */
function showNotices(data, launch, warp) {
  const embedded = warp?.steps.filter((step) => step.state !== "left").length ?? 0;
  const notices = [
    data.truncated && "The trace is truncated; it is shown as far as it goes.",
    launch.outcome === "interrupted" && "The launch was interrupted.",
    launch.filtered && "A filter left some of the launch out.",
    data.launches.length < data.launchCount &&
      `This page holds ${data.launches.length} of ${data.launchCount} launches: the first, and those with a new finding.`,
    data.findingsLeftOut > 0 && `${counted(data.findingsLeftOut, "finding")} of other launches did not fit.`,
    !warp && "No instruction of this launch was recorded.",
    launch.warps.length < launch.warpCount &&
      `This page holds ${launch.warps.length} of ${counted(launch.warpCount, "warp")}: the first, the most divergent, and those in findings. Percentages count them all.`,
    warp &&
      embedded < warp.issued &&
      `This page holds ${embedded.toLocaleString("en")} of this warp's ${counted(warp.issued, "step")}: the start, the end, and those around findings.`,
    launch.findingsLeftOut > 0 && `${counted(launch.findingsLeftOut, "more finding")} did not fit.`,
    launch.suppressed > 0 && `${counted(launch.suppressed, "finding")} of this launch ${launch.suppressed === 1 ? "is" : "are"} suppressed.`,
  ].filter(Boolean);
  byId("notices").replaceChildren(notices.length > 0 ? html("p", { class: "notice" }, [notices.join(" ")]) : "");
}
