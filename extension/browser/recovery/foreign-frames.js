// Chrome throws us out of a tab that holds another extension's frame, as password managers add them. While a tab is
// attached, such frames are emptied; afterwards they load again.

import { ignore } from '../../base/failure.js';
import { sleep } from '../../base/sleep.js';

/** A stuck frame would hold a search's answer back for ever. */
const SEARCH_WAIT_MS = 200;
/** No event tells when an emptied frame has unloaded. */
const UNLOAD_MS = 20;

/** @type {Map<number, Promise<unknown>>} */
const searches = new Map();

/**
 * Runs as a content script, so it can use nothing from outside itself.
 * @param {'watch' | 'search' | 'restore'} step `search` also looks through what the document already has.
 */
function manageForeignFrames(step) {
  /** @typedef {{emptied: Set<HTMLIFrameElement>, observer: MutationObserver}} State */
  const world = /** @type {Record<symbol, State | undefined>} */ (/** @type {unknown} */ (globalThis));
  const key = Symbol.for('foreign frames');
  if (step === 'restore') {
    world[key]?.observer.disconnect();
    for (const frame of world[key]?.emptied ?? []) frame.removeAttribute('srcdoc');
    world[key] = undefined;
    return;
  }
  const changes = { childList: true, subtree: true, attributeFilter: ['src'] };
  /** @param {Node} node */
  const inspect = (node) => {
    if (!(node instanceof HTMLElement)) return;
    if (node instanceof HTMLIFrameElement && node.src.startsWith('chrome-extension:') && !node.hasAttribute('srcdoc')) {
      node.srcdoc = '';
      // A navigation that is about to commit would win over `srcdoc`. Inserting the element anew ends it.
      node.parentNode?.insertBefore(node, node.nextSibling);
      world[key]?.emptied.add(node);
    }
    const shadow = chrome.dom.openOrClosedShadowRoot(node);
    if (!shadow) return;
    world[key]?.observer.observe(shadow, changes);
    shadow.querySelectorAll('*').forEach(inspect);
  };
  if (!world[key]) {
    const observer = new MutationObserver((records) => {
      for (const { type, target, addedNodes } of records)
        (type === 'childList' ? addedNodes : [target]).forEach(inspect);
    });
    world[key] = { emptied: new Set(), observer };
    // Watching the parser's own work would slow every load.
    const watch = () => world[key]?.observer.observe(document, changes);
    if (document.readyState === 'loading') addEventListener('DOMContentLoaded', watch, { capture: true, once: true });
    else watch();
  }
  if (step === 'search') document.querySelectorAll('*').forEach(inspect);
}

/**
 * @param {number} tabId
 * @param {'watch' | 'search' | 'restore'} step
 */
export function manageFramesOf(tabId, step) {
  const target = { tabId, allFrames: step !== 'watch' };
  return chrome.scripting
    .executeScript({ target, injectImmediately: true, func: manageForeignFrames, args: [step] })
    .catch(ignore);
}

/** @param {string} message Chrome's reason for refusing to attach or to pass on a command. */
export function isForeignFrameRefusal(message) {
  return message.startsWith('Cannot access a chrome-extension://');
}

/**
 * Callers at one time share one search, and so go on in their order.
 * @param {number} tabId
 */
export function emptyForeignFrames(tabId) {
  const search =
    searches.get(tabId) ??
    Promise.race([manageFramesOf(tabId, 'search'), sleep(SEARCH_WAIT_MS)])
      .then(() => sleep(UNLOAD_MS))
      .finally(() => searches.delete(tabId));
  searches.set(tabId, search);
  return search;
}
