// Numbers for elements, so that the worker can name one across calls without keeping it alive.

/** Tells this document's element numbers from those of any other. */
export const doc = crypto.getRandomValues(new Uint32Array(1))[0];

/** @type {WeakMap<Element, number>} */
const ids = new WeakMap();
/** @type {(Element | WeakRef<Element> | undefined)[]} */
const elements = [undefined];
let firstHeld = 1;

/** Making weak references is a tenth of a snapshot's time, so it waits until the snapshot is out. */
function letGo() {
  for (; firstHeld < elements.length; firstHeld++)
    elements[firstHeld] = new WeakRef(/** @type {Element} */ (elements[firstHeld]));
}

/**
 * The element's number in this document: positive, and never given to another.
 * @param {Element} element
 */
export function idOf(element) {
  let id = ids.get(element);
  if (id === undefined) {
    id = elements.push(element) - 1;
    if (id === firstHeld) setTimeout(letGo, 1000);
    ids.set(element, id);
  }
  return id;
}

/**
 * Its number, or 0 where it has none yet.
 * @param {Element} element
 */
export function knownId(element) {
  return ids.get(element) ?? 0;
}

/**
 * The element, in the document or not, until it is collected as garbage.
 * @param {number} id
 */
export function heldElement(id) {
  const held = elements[id];
  return held instanceof WeakRef ? held.deref() : held;
}

/**
 * The element, or null once it has left the document.
 * @param {number} id
 */
export function elementById(id) {
  const element = heldElement(id);
  return element?.isConnected ? element : null;
}
