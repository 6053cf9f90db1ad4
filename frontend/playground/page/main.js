// Unpacks what the file holds, connects the controls, and opens what the address asks for.

const FIRST_TOPIC = "stack";

/**
 * How the launches of the two sides differ.
 * @type {Record<string, [Record<string, string>, Record<string, string>]>}
 */
const COMPARISONS = {
  models: [{ model: "stack" }, { model: "independent" }],
  lanes: [{ "warp-size": "32" }, { "warp-size": "64" }],
  repair: [{}, {}],
};

/** @param {Topic[]} topics */
function listTopics(topics) {
  for (const label of new Set(topics.map(({ group }) => group))) {
    const options = topics.filter(({ group }) => group === label).map(({ name, title }) => new Option(title, name));
    part("topics").append(Object.assign(make("optgroup", "", ...options), { label }));
  }
}

/** @param {Playground} playground */
async function copyLink(playground) {
  const link = await playground.address.write();
  try {
    await navigator.clipboard.writeText(link);
    tell("The link is copied. It holds the kernel, the launch and the step.");
  } catch {
    tell("The browser does not let the page copy. Copy its address: that holds the kernel, the launch and the step.");
  }
}

/** @param {Playground} playground */
function connectButtons(playground) {
  const [topics, comparison] = /** @type {HTMLSelectElement[]} */ ([part("topics"), part("compare")]);
  topics.addEventListener("change", () => {
    const topic = playground.topicNamed(topics.value);
    if (topic) playground.openTopic(topic);
  });
  comparison.addEventListener("change", () => {
    if (comparison.value === "off") playground.stopComparing();
    else playground.compare(...COMPARISONS[comparison.value]);
    comparison.value = "";
  });
  part("launch").addEventListener("input", () => playground.change({ launch: readLaunch() }));
  part("restore").addEventListener("click", () => playground.restore());
  part("check").addEventListener("click", () => playground.check());
  part("link").addEventListener("click", () => copyLink(playground));
  part("hide-text").addEventListener("click", () => document.body.classList.toggle("text-hidden"));
  for (const side of SIDE_NAMES.keys()) part(`side-${side}`).addEventListener("click", () => playground.choose(side));
}

/**
 * The address holds work, or a topic's name, as in `#lockstep`. A damaged one leaves the page as it is.
 * @param {Playground} playground
 */
async function followAddress(playground) {
  const topic = playground.topicNamed(location.hash.slice(1) || FIRST_TOPIC);
  try {
    if (topic) playground.openTopic(topic, null, /* isNewPage= */ false);
    else await playground.openWork(await workOf(location.hash));
  } catch {
    tell("This link is damaged, or has been cut short. Nothing of yours has been changed.");
    if (!playground.setup) playground.openTopic(playground.topicNamed(FIRST_TOPIC) ?? playground.topics[0]);
  }
}

async function startPlayground() {
  const held = (/** @type {string} */ id) => part(id).textContent ?? "";
  const [code, catalogueText] = await Promise.all([
    unpack(held("wasm")).then(async (blob) => WebAssembly.compile(await blob.arrayBuffer())),
    unpack(held("catalogue")).then((blob) => blob.text()),
  ]);
  /** @type {Catalogue} */
  const { topics, shaders } = JSON.parse(catalogueText);
  const script = URL.createObjectURL(new Blob([held("worker")], { type: "text/javascript" }));
  const playground = new Playground(topics, { code, shaders, script });
  listTopics(topics);
  connectButtons(playground);
  connectFiles(playground);
  window.addEventListener("hashchange", () => followAddress(playground));
  await followAddress(playground);
}

startPlayground().catch((error) => tell(`The playground cannot start. The browser may be too old. ${error}`));
