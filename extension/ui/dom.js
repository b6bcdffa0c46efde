// Builds and updates the pages' DOM. Strings only ever become text nodes, so a page's title cannot become markup.

/** @typedef {Node | string | false | undefined} Child */

/**
 * @param {string} tag With classes, as in "button.primary".
 * @param {Record<string, string | number | boolean | undefined>} attributes `data-key` keeps an element's identity.
 * @param {(Child | Child[])[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split('.');
  const element = document.createElement(name);
  if (classes.length > 0) element.classList.add(...classes);
  for (const [attribute, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(attribute, value === true ? '' : String(value));
  }
  element.append(...children.flat().flatMap((child) => child || []));
  return element;
}

/** @param {string} name Of a symbol in icons/symbols.svg. */
export function icon(name) {
  const [svg, use] = ['svg', 'use'].map((tag) => document.createElementNS('http://www.w3.org/2000/svg', tag));
  use.setAttribute('href', `icons/symbols.svg#${name}`);
  svg.setAttribute('aria-hidden', 'true');
  svg.append(use);
  return svg;
}

/** @param {Node} node */
function identity(node) {
  return node instanceof Element ? `${node.tagName} ${node.getAttribute('data-key')}` : 'text';
}

/**
 * Makes `parent` hold `children`, keeping the elements that stay: a click, the focus or a half-typed text must
 * survive an update.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function render(parent, children) {
  const wanted = children.flatMap((child) => (typeof child === 'string' ? new Text(child) : child || []));
  /** @type {Node[]} */
  const unused = [...parent.childNodes];
  const nodes = wanted.map((fresh) => {
    const index = unused.findIndex((old) => identity(old) === identity(fresh));
    return index < 0 ? fresh : patch(unused.splice(index, 1)[0], fresh);
  });
  for (const node of unused) parent.removeChild(node);
  for (const [index, node] of nodes.entries()) {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
  }
}

/**
 * @param {Node} old
 * @param {Node} fresh
 */
function patch(old, fresh) {
  if (old instanceof Element && fresh instanceof Element) {
    // Whether a fold is open is the user's affair.
    const isStale = (/** @type {string} */ name) => !fresh.hasAttribute(name) && name !== 'open';
    for (const name of old.getAttributeNames().filter(isStale)) old.removeAttribute(name);
    for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    render(old, [...fresh.childNodes]);
    // A control that sends its choice at once shows the worker's state. One in a form shows what the user made of it.
    if (old.matches('input[data-choice]')) /** @type {HTMLInputElement} */ (old).checked = old.hasAttribute('checked');
    if (old.matches('select[data-choice] > option'))
      /** @type {HTMLOptionElement} */ (old).selected = old.hasAttribute('selected');
  } else if (old.nodeValue !== fresh.nodeValue) {
    old.nodeValue = fresh.nodeValue;
  }
  return old;
}
