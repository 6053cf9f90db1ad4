// The page's address holds the user's work, as JSON in gzip and Base64. gzip's checksum shows a damaged link.

const LINK_PREFIX = "#work=";
const MOST_LINK_BYTES = 16 << 20;
const ADDRESS_MILLISECONDS = 300;

/**
 * @param {string} base64
 * @param {number} mostBytes
 */
async function unpack(base64, mostBytes = Infinity) {
  const letters = atob(base64);
  const packed = new Uint8Array(letters.length);
  for (let at = 0; at < packed.length; ++at) packed[at] = letters.charCodeAt(at);
  const reader = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  const pieces = [];
  for (let piece, bytes = 0; !(piece = await reader.read()).done; pieces.push(piece.value)) {
    if ((bytes += piece.value.length) > mostBytes) throw new RangeError("it is too large");
  }
  return new Blob(pieces);
}

/** @param {Work} work */
async function linkOf(work) {
  const packed = new Blob([JSON.stringify(work)]).stream().pipeThrough(new CompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return LINK_PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * A name with no folder.
 * @param {unknown} name
 */
function isFileName(name) {
  return typeof name === "string" && /^[^/\0]{1,200}$/.test(name) && name !== "." && name !== "..";
}

/** @param {any} setup */
function isSetup(setup) {
  const texts = [setup.text, setup.place, ...LAUNCH_FIELDS.map((name) => setup.launch[name])];
  return isFileName(setup.file) && Number.isInteger(setup.part) && texts.every((text) => typeof text === "string");
}

/**
 * Throws if the link is damaged.
 * @param {string} link
 * @returns {Promise<Work>}
 */
async function workOf(link) {
  const base64 = link.slice(LINK_PREFIX.length).replaceAll("-", "+").replaceAll("_", "/");
  const { topic, folder, setups, chosen } = JSON.parse(await (await unpack(base64, MOST_LINK_BYTES)).text());
  const hasFiles = Object.entries(folder ?? {}).every(([name, text]) => isFileName(name) && typeof text === "string");
  const hasSetups = setups.length <= 2 && setups.every(isSetup) && Number.isInteger(chosen) && setups[chosen];
  if (typeof topic !== "string" || !hasFiles || !hasSetups) throw new TypeError("it holds no work");
  return { topic, folder: folder ?? null, setups, chosen };
}

class Address {
  #timer = 0;
  #work;

  /** @param {() => Work} work */
  constructor(work) {
    this.#work = work;
  }

  /** Puts the work in the address, and gives that. */
  async write() {
    window.clearTimeout(this.#timer);
    history.replaceState(null, "", await linkOf(this.#work()));
    return location.href;
  }

  /** The same, but soon: browsers refuse an address that changes many times a second. */
  update() {
    window.clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.write(), ADDRESS_MILLISECONDS);
  }

  /**
   * Leaves work that is about to be replaced in the browser's history.
   * @param {Work} work
   */
  async remember(work) {
    const link = await linkOf(work);
    history.replaceState(null, "", link);
    history.pushState(null, "", link);
    this.update();
  }
}
