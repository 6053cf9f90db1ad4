// The page's address holds the place that it shows, so that a step has a link and a reload keeps it.

/** @typedef {{launch: number, block: string, warp: number, step: number, theme: string}} Place */

/** In a frame there is no address. The outer page gives the place as the frame's name, and is told of each change. */
const IS_FRAMED = window.parent !== window;

/** @returns {Partial<Place>} */
function readPlace() {
  const fields = new URLSearchParams(IS_FRAMED ? window.name : location.hash.slice(1));
  const number = (/** @type {string} */ name) => (fields.has(name) ? Number(fields.get(name)) : undefined);
  const [block, theme] = [fields.get("block") ?? undefined, fields.get("theme") ?? undefined];
  return { launch: number("launch"), block, warp: number("warp"), step: number("step"), theme };
}

let placeTimer = 0;

/** @param {Place} place */
function writePlace({ launch, block, warp, step, theme }) {
  const text = `launch=${launch}&block=${block}&warp=${warp}&step=${step}&theme=${theme}`;
  if (IS_FRAMED) return window.parent.postMessage({ place: text }, "*");
  // Browsers refuse an address that changes many times a second.
  window.clearTimeout(placeTimer);
  placeTimer = window.setTimeout(() => history.replaceState(null, "", `#${text}`), 50);
}
