// Building the page. A string only ever becomes a text node, so a kernel's text stays text.

/** @param {string} id */
function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function make(tag, className = "", ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {string} label
 * @param {() => void} action
 */
function button(label, action, className = "") {
  const element = make("button", className, label);
  element.addEventListener("click", action);
  return element;
}

/**
 * Shows a message at the top, until it is dismissed.
 * @param {string} text
 */
function tell(text) {
  const dismiss = button("Dismiss", () => part("message").replaceChildren());
  part("message").replaceChildren(make("span", "", text), dismiss);
}

/**
 * Shows what the judge says, until it is dismissed.
 * @param {string} text
 * @param {string} mood
 */
function showVerdict(text, mood) {
  const dismiss = button("Dismiss", () => part("verdict").replaceChildren());
  part("verdict").className = mood;
  part("verdict").replaceChildren(make("pre", "", text), dismiss);
}
