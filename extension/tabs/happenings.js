// What a page did that the agent should know: told in the account of the action that runs, or else in the next reply.

/** @import { Tab } from './tab.js' */

/**
 * @typedef {object} Happening
 * @property {'alert' | 'tab' | 'download' | 'chooser' | 'request' | 'exception' | 'invalid' | 'blocked'} kind
 * @property {string} text
 * @property {string} [tabId]
 */

/** @type {WeakMap<Tab, (Happening | Promise<Happening | undefined>)[]>} */
const gathered = new WeakMap();

const MAX_GATHERED = 100;

/**
 * @param {Tab} tab
 * @param {Happening | Promise<Happening | undefined>} happening A promise holds the account back, so it must be bounded.
 */
export function tell(tab, happening) {
  const list = gathered.get(tab);
  if (!list) Promise.resolve(happening).then((told) => told && tab.note(told.text));
  else if (list.length < MAX_GATHERED) list.push(happening);
}

/**
 * Collects the tab's happenings until `stop`, which makes notes of those that nobody took from the list.
 * @param {Tab} tab
 */
export function gather(tab) {
  /** @type {(Happening | Promise<Happening | undefined>)[]} */
  const list = [];
  gathered.set(tab, list);
  const stop = () => {
    if (gathered.get(tab) === list) gathered.delete(tab);
    for (const happening of list.splice(0)) tell(tab, happening);
  };
  return { list, stop };
}

/** @param {Tab} tab */
export function isGathering(tab) {
  return gathered.has(tab);
}
