// Shows the user an element, and lets them point one out. Animations do the drawing, so the DOM stays as it is.

import { elementById, idOf } from './elements.js';
import { CONTROL, closest, elementAt } from './hit-test.js';

const RING = { outline: '3px solid #f59e0b', outlineOffset: '2px' };
const POINTER_EVENTS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick'];

/** @type {Animation | undefined} */
let ring;
/** @type {(() => void) | undefined} */
let endPicking;

/** @param {Element | null} element */
function ringAround(element) {
  ring?.cancel();
  ring = element?.animate([RING, RING], { duration: Number.POSITIVE_INFINITY });
}

/** @param {number} id */
export function highlight(id) {
  const element = elementById(id);
  element?.scrollIntoView({ block: 'center', behavior: 'instant' });
  ringAround(element);
}

/** @param {MouseEvent} event */
function meantBy({ clientX, clientY }) {
  const hit = elementAt(clientX, clientY);
  return closest(hit, CONTROL) ?? closest(hit, 'svg') ?? hit;
}

/**
 * Keeps the user's next click from the page.
 * @returns {Promise<number | null>} What they clicked, or null where they pressed Escape.
 */
export async function pick() {
  stop();
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  endPicking = () => listening.abort();
  return new Promise((resolve) => {
    /** @param {Event} event */
    const keepFromPage = (event) => {
      if (!event.isTrusted) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      if (event instanceof KeyboardEvent) return resolve(null);
      // A disabled control gets no click.
      const element = event.type === 'pointerup' && meantBy(/** @type {MouseEvent} */ (event));
      if (element) setTimeout(resolve, 50, idOf(element));
    };
    for (const type of POINTER_EVENTS) addEventListener(type, keepFromPage, options);
    addEventListener('keydown', (event) => event.key === 'Escape' && keepFromPage(event), options);
    addEventListener('pointermove', (event) => ringAround(meantBy(event)), options);
    addEventListener('pointerout', (event) => event.relatedTarget || ringAround(null), options);
  });
}

// The debugger may have left by then.
addEventListener('tabwire-stop-pointing', stop);

function stop() {
  endPicking?.();
  ringAround(null);
}
