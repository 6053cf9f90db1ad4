// One run's side of the page: its picture, findings, buffers and statistics.

const TABS = ["Picture", "Findings", "Buffers", "Statistics"];
/** A run that is over sooner than this never shows its Stop button. */
const BUSY_MILLISECONDS = 250;
/** Of each buffer, above the picture. */
const GLIMPSED_VALUES = 32;

/** @param {RunBuffer} buffer */
function bufferTable({ name, type, count, values }) {
  const cells = values.map((value, index) => {
    const cell = make("span", value === null ? "unset" : "", value ?? "?");
    cell.title = `${name}[${index}]${value === null ? " was never written" : ""}`;
    return cell;
  });
  const extent = values.length < count ? `, the first ${values.length.toLocaleString("en")}` : "";
  const heading = make("h3", "", name, make("small", "", ` ${type}${extent}`));
  return make("div", "buffer", heading, make("div", "cells", ...cells));
}

/** @param {RunBuffer} buffer */
function bufferLine({ name, count, values }) {
  const shown = values.slice(0, GLIMPSED_VALUES).map((value) => value ?? "?");
  return make("div", "", make("b", "", name), ` = ${shown.join(", ")}${count > shown.length ? ", …" : ""}`);
}

class Results {
  #title = make("b", "title");
  #status = make("span", "status");
  #stop = button("Stop", () => this.#runner.stop(), "stop");
  #glimpse = make("div", "glimpse");
  #panels = TABS.map((name) => make("div", `panel ${name.toLowerCase()}`));
  #tabs = TABS.map((name, index) => button(name, () => this.#showTab(index), "tab"));
  /**
   * The frame that is showing. The next one loads behind it, so that nothing flickers.
   * @type {HTMLIFrameElement | null}
   */
  #frame = null;
  #turn = 0;
  #runner;
  element = make(
    "section",
    "results",
    make("header", "", this.#title, ...this.#tabs, this.#status, this.#stop),
    this.#glimpse,
    ...this.#panels,
  );

  /**
   * @param {Runner} runner
   * @param {(place: string) => void} onPlace
   */
  constructor(runner, onPlace) {
    this.#runner = runner;
    this.#stop.hidden = true;
    this.#status.setAttribute("role", "status");
    this.#showTab(0);
    window.addEventListener("message", ({ source, data }) => {
      if (source === this.#frame?.contentWindow && typeof data?.place === "string") onPlace(data.place);
    });
  }

  /** @param {string} text */
  set title(text) {
    this.#title.textContent = text;
  }

  /** Ends what is running, and ignores what it would have shown. */
  cancel() {
    this.#runner.stop();
    this.#stop.hidden = true;
    return ++this.#turn;
  }

  /**
   * @param {Setup} setup
   * @param {Record<string, string | Uint8Array>} files
   * @param {(answer: RunAnswer | Refused) => void} onAnswer
   */
  async run(setup, files, onAnswer) {
    const turn = this.cancel();
    const words = wordsOf(setup);
    const answer = await this.#ask({ ask: "run", words }, files, turn);
    if (!answer) return;
    onAnswer(answer);
    if (answer.refusal) return this.#showRefusal(answer.refusal);
    this.#showAnswer(answer);
    const picture = await this.#ask({ ask: "picture", words, instructions: answer.instructions }, files, turn);
    if (!picture) return;
    this.#showSummary(answer);
    if (picture.refusal) this.#showText(picture.refusal.headline);
    else this.#showPage(picture.html, setup.place, turn);
  }

  /**
   * A run that was made elsewhere.
   * @param {string} status
   * @param {string} output
   * @param {string} html
   */
  showRecorded(status, output, html) {
    const turn = this.cancel();
    this.#clear();
    this.#setStatus(status, "");
    this.#panels[1].append(make("pre", "", output));
    if (html) this.#showPage(html, "", turn);
    else this.#showText(output);
  }

  /**
   * Null if it was stopped, or if another run has begun.
   * @param {Question} question
   * @param {Record<string, string | Uint8Array>} files
   * @param {number} turn
   */
  async #ask(question, files, turn) {
    const timer = window.setTimeout(() => {
      this.#stop.hidden = false;
      this.#setStatus("running…", "busy");
    }, BUSY_MILLISECONDS);
    const answer = await this.#runner.ask(question, files);
    window.clearTimeout(timer);
    if (turn !== this.#turn) return null;
    this.#stop.hidden = true;
    if (answer) return answer;
    if (question.ask === "run") this.#clear();
    this.#setStatus("stopped", "warning");
    this.#showText("Stopped. To see where a kernel goes round, put `--max-steps 1000` under Other options.");
    return null;
  }

  /** @param {RunAnswer} answer */
  #showAnswer(answer) {
    const { findings, buffers, statistics, printed } = answer;
    const [, findingsPanel, buffersPanel, statisticsPanel] = this.#panels;
    this.#clear();
    this.#showSummary(answer);
    findingsPanel.append(...findings.map(({ severity, text }) => make("pre", `finding ${severity}`, text)));
    if (findings.length === 0) findingsPanel.append(make("p", "", "No findings."));
    if (printed) buffersPanel.append(make("h3", "", "printf"), make("pre", "", printed));
    buffersPanel.append(...buffers.map(bufferTable));
    if (!buffersPanel.hasChildNodes()) buffersPanel.append(make("p", "", "This launch has no buffers."));
    statisticsPanel.append(make("pre", "", statistics));
    this.#glimpse.append(...buffers.slice(-3).map(bufferLine));
  }

  /** @param {RunAnswer} answer */
  #showSummary({ summary, findings }) {
    const severities = findings.map(({ severity }) => severity);
    const gravest = ["error", "warning"].find((severity) => severities.includes(severity));
    this.#setStatus(summary.replace("warpsim: ", "").trim(), gravest ?? "right");
  }

  /** @param {Refusal} refusal */
  #showRefusal({ text }) {
    this.#clear();
    this.#setStatus("does not run", "error");
    this.#showText(text);
    for (const panel of this.#panels.slice(1)) panel.append(make("pre", "finding error", text));
  }

  #clear() {
    for (const element of [this.#glimpse, ...this.#panels.slice(1)]) element.replaceChildren();
  }

  /**
   * In place of the picture.
   * @param {string} text
   */
  #showText(text) {
    this.#frame = null;
    this.#panels[0].replaceChildren(make("pre", "notice", text));
  }

  /**
   * @param {string} html
   * @param {string} place
   * @param {number} turn
   */
  #showPage(html, place, turn) {
    const frame = make("iframe", "loading");
    Object.assign(frame, { title: "The viewer", name: place, srcdoc: html });
    frame.addEventListener("load", () => {
      if (turn !== this.#turn) return frame.remove();
      for (const earlier of [...this.#panels[0].children]) if (earlier !== frame) earlier.remove();
      frame.className = "";
      this.#frame = frame;
    });
    this.#panels[0].append(frame);
  }

  /**
   * @param {string} text
   * @param {string} mood
   */
  #setStatus(text, mood) {
    this.#status.textContent = text;
    this.#status.className = `status ${mood}`;
  }

  /** @param {number} chosen */
  #showTab(chosen) {
    this.#tabs.forEach((tab, index) => tab.setAttribute("aria-pressed", `${index === chosen}`));
    this.#panels.forEach((panel, index) => panel.classList.toggle("behind", index !== chosen));
  }
}
