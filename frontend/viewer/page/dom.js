// Builders of elements. Strings always become text nodes, so nothing in a trace is ever read as markup.

/** @typedef {Record<string, string | number>} Attributes */
/** @typedef {(Node | string)[]} Children */

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Children} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) element.append(child);
  return element;
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Children} children
 */
function html(tag, attributes = {}, children = []) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Children} children
 */
function svg(tag, attributes = {}, children = []) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {number} x
 * @param {number} y
 * @param {string} text
 * @param {string} classes
 */
function svgText(x, y, text, classes = "") {
  return svg("text", { x, y, class: classes }, [text]);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {() => void} action
 */
function clickable(element, action) {
  element.addEventListener("click", action);
  return element;
}

/** @param {string} text */
function remark(text) {
  return html("p", { class: "remark" }, [text]);
}

/**
 * Scrolls a panel, and never the page, so that an element in it is seen.
 * @param {HTMLElement} panel
 * @param {Element | null | undefined} element
 * @param {number} margin
 */
function reveal(panel, element, margin = 48) {
  if (!element) return;
  const outer = panel.getBoundingClientRect();
  const inner = element.getBoundingClientRect();
  if (inner.top >= outer.top + margin && inner.bottom <= outer.bottom - margin) return;
  // Of one that is taller than the panel, the start is shown.
  panel.scrollTop += inner.top - outer.top - Math.max((outer.height - inner.height) / 2, 0);
}
