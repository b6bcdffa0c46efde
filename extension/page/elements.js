// Numbers for elements, so that the worker can name one across calls without keeping it alive.

/** @type {WeakMap<Element, number>} */
const ids = new WeakMap();
/** @type {(WeakRef<Element> | undefined)[]} */
const elements = [undefined];

/**
 * The element's number in this document: positive, and never given to another.
 * @param {Element} element
 */
export function idOf(element) {
  let id = ids.get(element);
  if (id === undefined) {
    id = elements.push(new WeakRef(element)) - 1;
    ids.set(element, id);
  }
  return id;
}

/**
 * The element, or null once it has left the document.
 * @param {number} id
 */
export function elementById(id) {
  const element = elements[id]?.deref();
  return element?.isConnected ? element : null;
}
