// The text of a lesson or an example, with a button for each of its runs and for its exercise.

/** Values of Setup.part. */
const [NO_PART, EXERCISE] = [-1, -2];

/**
 * `code` in backquotes, and the rest as it stands.
 * @param {string} text
 */
function inline(text) {
  return text.split("`").map((piece, index) => (index % 2 ? make("code", "", piece) : piece));
}

class TopicText {
  /**
   * Each with the files that it shows or runs.
   * @type {{element: HTMLElement, files: string[]}[]}
   */
  #sections = [];
  /**
   * By Setup.part.
   * @type {Map<number, HTMLElement>}
   */
  #buttons = new Map();
  #open;

  /** @param {(part: number) => void} open */
  constructor(open) {
    this.#open = open;
  }

  /** @param {Topic | undefined} topic */
  show(topic) {
    this.#sections = [];
    this.#buttons.clear();
    document.body.classList.toggle("without-text", !topic);
    for (const [index, item] of topic?.parts.entries() ?? []) {
      if (item.kind === "heading" || index === 0) this.#sections.push({ element: make("section"), files: [] });
      const { element, files } = this.#sections[this.#sections.length - 1];
      files.push(...item.words, ...item.listings.map(({ file }) => file), item.compiled ?? "");
      if (item.kind === "heading") element.append(make(index === 0 ? "h1" : "h2", "", ...inline(item.text)));
      else if (item.kind === "prose") this.#addProse(element, item.text, topic?.parts[index - 1]);
      else if (item.kind === "code") element.append(this.#listings(item, topic));
      else element.append(...this.#command(item, index));
    }
    if (topic?.exercise) this.#addExercise(topic.exercise.terms);
    part("text").replaceChildren(...this.#sections.map(({ element }) => element));
    part("text").scrollTop = 0;
  }

  /**
   * Marks the run that is open. Prose speaks of a kernel as it was, so it is withdrawn where that has been changed.
   * @param {Setup} setup
   * @param {boolean} isChanged
   */
  follow({ file, part: open }, isChanged) {
    for (const [index, element] of this.#buttons) element.setAttribute("aria-pressed", `${index === open}`);
    for (const { element, files } of this.#sections)
      element.classList.toggle("stale", isChanged && open !== EXERCISE && files.includes(file));
  }

  /** @param {number} index A Setup.part. */
  scrollTo(index) {
    const section = this.#buttons.get(index)?.closest("section");
    if (section) part("text").scrollTop = section.offsetTop;
  }

  /**
   * Lines run on into a paragraph, or into a block if they are indented.
   * @param {HTMLElement} section
   * @param {string} line
   * @param {Part | undefined} before
   */
  #addProse(section, line, before) {
    if (line === "") return;
    const isBlock = line.startsWith("    ");
    const last = before?.kind === "prose" && before.text !== "" ? section.lastElementChild : null;
    const runsOn = last?.tagName === (isBlock ? "PRE" : "P");
    const element = runsOn ? last : section.appendChild(make(isBlock ? "pre" : "p", "prose"));
    element.append(...(isBlock ? [`${line.slice(4)}\n`] : inline(`${line} `)));
  }

  /**
   * @param {Part} code
   * @param {Topic | undefined} topic
   */
  #listings({ listings }, topic) {
    // The editor has the PTX beside the text, so here it starts folded.
    const figures = listings.map(({ file, text }) => {
      const figure = make("details", "", make("summary", "", file), make("pre", "", text));
      figure.open = !isPtx(file) || (listings.length === 1 && file !== topic?.exercise?.starter);
      return figure;
    });
    return make("div", "listings", ...figures);
  }

  /**
   * @param {Part} command
   * @param {number} index
   */
  #command(command, index) {
    // The prose explains what the terminal shows, so that stands here too.
    const shown = command.shown ? [make("pre", "prose", command.shown.trimEnd())] : [];
    if (command.words[0] !== "run") return [make("pre", "", `$ ${command.text}`), ...shown];
    const element = button(command.text.replace(/^warpsim /, ""), () => this.#open(index), "command");
    this.#buttons.set(index, element);
    return [element, ...shown];
  }

  /** @param {string[]} terms */
  #addExercise(terms) {
    const start = button("Open the exercise", () => this.#open(EXERCISE), "primary exercise");
    this.#buttons.set(EXERCISE, start);
    const list = make("ul", "", ...terms.map((term) => make("li", "", ...inline(term))));
    this.#sections.at(-1)?.element.append(make("p", "", "An answer must have"), list, start);
  }
}
