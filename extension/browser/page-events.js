// What a page did that the agent should know.

/** @import { Tab } from './tab.js' */

/**
 * @typedef {object} PageEvent
 * @property {'alert' | 'tab' | 'download' | 'chooser' | 'request' | 'exception' | 'invalid' | 'blocked'
 *   | 'prompt' | 'copy' | 'sent' | 'message' | 'look'} kind
 * @property {string} text
 * @property {string} [tabId]
 */

/** @type {WeakMap<Tab, (PageEvent | Promise<PageEvent | undefined>)[]>} */
const gathered = new WeakMap();

const MAX_GATHERED = 100;

/**
 * Tells it in the account of the action that runs, or else in the next reply.
 * @param {Tab} tab
 * @param {PageEvent | Promise<PageEvent | undefined>} event A promise holds the account back, so it must be bounded.
 */
export function tell(tab, event) {
  const list = gathered.get(tab);
  if (!list) Promise.resolve(event).then((told) => told && tab.note(told.text));
  else if (list.length < MAX_GATHERED) list.push(event);
}

/**
 * Collects the tab's events until `stop`, which makes notes of those that nobody took from the list.
 * @param {Tab} tab
 */
export function gather(tab) {
  /** @type {(PageEvent | Promise<PageEvent | undefined>)[]} */
  const list = [];
  gathered.set(tab, list);
  const stop = () => {
    if (gathered.get(tab) === list) gathered.delete(tab);
    for (const event of list.splice(0)) tell(tab, event);
  };
  return { list, stop };
}

/** @param {Tab} tab */
export function isGathering(tab) {
  return gathered.has(tab);
}
