// The user's work, and all that can be done to it.

/** Typing runs nothing until it pauses for this long. */
const EDIT_MILLISECONDS = 30;
const SIDE_NAMES = ["A", "B"];

class Playground {
  /** @type {Work} */
  work = { topic: "", folder: null, setups: [], chosen: 0 };
  /** @type {Topic | undefined} */
  topic;
  /**
   * What was typed in the runs that have been left, by topic and part.
   * @type {Map<string, Setup>}
   */
  #drafts = new Map();
  /**
   * Files for `--arg x=@data.npy`.
   * @type {Record<string, Uint8Array>}
   */
  #data = {};
  #editTimer = 0;
  address = new Address(() => this.work);
  #editor = new Editor((text) => this.change({ text }));
  #text = new TopicText((index) => this.openPart(index));

  /**
   * @param {Topic[]} topics
   * @param {WorkerKit} kit
   */
  constructor(topics, kit) {
    this.topics = topics;
    /** For the judge and for opening files, which must not stop a run. */
    this.clerk = new Runner(kit);
    this.sides = SIDE_NAMES.map((_, side) => new Results(new Runner(kit), (place) => this.#notePlace(side, place)));
    part("sides").append(...this.sides.map(({ element }) => element));
  }

  get setup() {
    return this.work.setups[this.work.chosen];
  }

  /** @param {string} wanted */
  topicNamed(wanted) {
    return this.topics.find(({ name }) => name === wanted);
  }

  /** @param {Topic} topic */
  openTopic(topic, folder = /** @type {Work["folder"]} */ (null), isNewPage = true) {
    const first = topic.parts.findIndex((item) => item.kind === "command" && item.words[0] === "run");
    this.#keepDrafts();
    this.#showTopic(topic);
    const setup = this.#draftOf(first < 0 && topic.exercise ? EXERCISE : first);
    this.#replaceWork({ topic: topic.name, folder, setups: [setup], chosen: 0 }, isNewPage);
  }

  /**
   * One of the topic's runs, on the chosen side.
   * @param {number} index
   */
  openPart(index) {
    this.#keepDrafts();
    this.#replaceSetup(this.#draftOf(index));
  }

  /** @param {Work} work From a link. */
  async openWork(work) {
    const topic = work.folder ? await this.#readLesson(work.folder) : this.topicNamed(work.topic);
    this.#keepDrafts();
    this.#showTopic(topic);
    this.#replaceWork(work, /* isNewPage= */ false);
    this.#text.scrollTo(this.setup.part);
    if (this.setup.part === EXERCISE) this.check();
  }

  /** @param {Record<string, string>} files */
  async openLesson(files) {
    this.openTopic(await this.#readLesson(files), files);
  }

  /**
   * In an exercise it is the answer, and beside another run it takes one side.
   * @param {string} file
   * @param {string} text
   */
  openKernel(file, text) {
    this.#keepDrafts();
    if (this.setup.part === EXERCISE) return this.#replaceSetup({ ...this.setup, text });
    const setup = { file, text, launch: guessLaunch(text), place: "", part: NO_PART };
    if (this.work.setups.length > 1) return this.#replaceSetup(setup);
    this.#showTopic(undefined);
    this.#replaceWork({ topic: "", folder: null, setups: [setup], chosen: 0 });
  }

  /**
   * @param {string} file
   * @param {Uint8Array} bytes
   */
  async openTrace(file, bytes) {
    const answer = await this.clerk.ask({ ask: "view", file }, { [file]: bytes });
    if (answer?.refusal) throw new Error(answer.refusal.text);
    if (answer) this.sides[this.work.chosen].showRecorded(`the trace ${file}, until the next edit`, "", answer.html);
  }

  /**
   * @param {string} file
   * @param {Uint8Array} bytes
   */
  addData(file, bytes) {
    this.#data[file] = bytes;
    tell(`An argument can now be @${file}. A link does not hold that file.`);
    this.change({});
  }

  /** @param {Partial<Setup>} changes Of the chosen side. */
  change(changes) {
    const { chosen } = this.work;
    Object.assign(this.setup, changes);
    window.clearTimeout(this.#editTimer);
    this.#editTimer = window.setTimeout(() => this.#run(chosen), EDIT_MILLISECONDS);
    this.#showState();
  }

  restore() {
    this.#replaceSetup(originalSetup(this.topic, this.setup.part));
  }

  /** @param {number} side */
  choose(side) {
    this.work.chosen = side;
    this.#showSetup();
    this.#run(side);
  }

  /**
   * @param {Record<string, string>} first How the launch on each side is to differ from the chosen one.
   * @param {Record<string, string>} second
   */
  compare(first, second) {
    const { setup } = this;
    const setups = [first, second].map((changes) => ({ ...setup, place: "", launch: { ...setup.launch, ...changes } }));
    this.#replaceWork({ ...this.work, setups, chosen: 1 });
  }

  stopComparing() {
    this.#replaceWork({ ...this.work, setups: [this.setup], chosen: 0 });
  }

  async check() {
    const starter = this.topic?.exercise?.starter;
    if (!starter) return;
    const { text } = this.setup;
    showVerdict("Judging…", "");
    const files = { ...this.topic?.files, [starter]: text };
    const answer = await this.clerk.ask({ ask: "judge", folder: ".", file: starter }, files);
    if (!answer || text !== this.setup.text) return;
    showVerdict((answer.refusal ?? answer).text.trim(), answer.isRight ? "right" : "error");
  }

  /**
   * @param {Record<string, string>} files
   * @returns {Promise<Topic>}
   */
  async #readLesson(files) {
    const answer = await this.clerk.ask({ ask: "lesson", folder: "." }, files);
    if (!answer || answer.refusal) throw new Error(answer?.refusal.text ?? "The lesson was not read.");
    return { ...answer, name: `own: ${answer.question}`, title: "", group: "", files };
  }

  /** @param {number} index */
  #draftOf(index) {
    return structuredClone(this.#drafts.get(`${this.topic?.name} ${index}`)) ?? originalSetup(this.topic, index);
  }

  #keepDrafts() {
    if (this.setup) this.#drafts.set(`${this.work.topic} ${this.setup.part}`, this.setup);
  }

  /** @param {Setup} setup */
  #replaceSetup(setup) {
    const { setups, chosen } = this.work;
    this.#replaceWork({ ...this.work, setups: setups.map((other, side) => (side === chosen ? setup : other)) });
  }

  /**
   * @param {Work} work
   * @param {boolean} isNewPage Whether Back is to find the work that is left.
   */
  #replaceWork(work, isNewPage = true) {
    if (isNewPage && this.setup) this.address.remember(this.work);
    this.work = work;
    this.#showSetup();
    this.sides.forEach((_, side) => this.#run(side));
  }

  /** @param {number} side */
  #run(side) {
    const [results, setup] = [this.sides[side], this.work.setups[side]];
    results.element.hidden = !setup;
    if (!setup) return void results.cancel();
    const recorded = this.topic?.parts[setup.part]?.recorded;
    if (recorded) return results.showRecorded("recorded on Linux", recorded.output, recorded.html);
    const files = { ...this.topic?.files, ...this.#data, [setup.file]: setup.text };
    results.run(setup, files, (answer) => setup === this.setup && this.#editor.markAnswer(setup.file, answer));
  }

  /**
   * @param {number} side
   * @param {string} place
   */
  #notePlace(side, place) {
    const setup = this.work.setups[side];
    if (setup) setup.place = place;
    this.address.update();
  }

  /** @param {Topic | undefined} topic */
  #showTopic(topic) {
    this.topic = topic;
    this.#text.show(topic);
    /** @type {HTMLSelectElement} */ (part("topics")).value = topic?.group ? topic.name : "";
  }

  #showSetup() {
    const { setup } = this;
    const isRecorded = this.topic?.parts[setup.part]?.recorded !== undefined;
    const canEdit = isPtx(setup.file) && !isRecorded;
    this.#editor.show(setup, canEdit);
    showLaunch(setup.launch);
    part("launch").hidden = isRecorded;
    part("file").replaceChildren(setup.file, make("small", "", canEdit ? "" : " read only"));
    this.#showState();
  }

  #showState() {
    const { setup, work } = this;
    const isChanged = setup.part !== NO_PART && setup.text !== originalSetup(this.topic, setup.part).text;
    this.#text.follow(setup, isChanged);
    part("restore").hidden = !isChanged;
    part("check").hidden = setup.part !== EXERCISE;
    part("verdict").replaceChildren();
    document.body.classList.toggle("comparing", work.setups.length > 1);
    for (const [side, { file, launch }] of work.setups.entries()) {
      part(`side-${side}`).setAttribute("aria-pressed", `${side === work.chosen}`);
      const title = `${SIDE_NAMES[side]}: ${file}, ${launch.model}, ${launch["warp-size"] || 32} lanes`;
      this.sides[side].title = work.setups.length > 1 ? title : "";
    }
    this.address.update();
  }
}
