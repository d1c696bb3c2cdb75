// Makes elements. Text enters the page only as text nodes.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function create(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/**
 * The size of an element's type, in pixels.
 * @param {Element} node
 */
export function emOf(node) {
  return parseFloat(getComputedStyle(node).fontSize);
}

/**
 * A message's text, in which backticks mark code.
 * @param {string} text
 */
export function withCode(text) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? create("code", "", part) : part));
}
