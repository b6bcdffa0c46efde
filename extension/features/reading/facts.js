// Joins what a tab's frames gave into the facts of one reading, which may build on the reading before.

import { usersMasker } from '../../gate/index.js';
import { canParse } from './core.js';
import { maskRecords } from './secrets.js';

/** @import { Tab } from '../../gate/index.js' */
/** @import { Facts } from './core.js' */

/**
 * @typedef {object} Collected
 * @property {number} doc
 * @property {number | undefined} version Where the frame keeps its page.
 * @property {boolean} isWhole
 * @property {string} records
 * @property {string} keptRecord The records that it gives for no change.
 * @property {string} unrendered
 * @property {string} replacements
 */

/** All that was replaced stays in memory until the next whole reading, so one comes after this many, or this much. */
const READING_LIMIT = 500;
const LEAST_ALLOWANCE = 500_000;

/**
 * Each tab's last reading. `again` is what its frames would give for no change.
 * @type {WeakMap<Tab, {facts: Facts, held: Record<number, number>, again: string, allowance: number, count: number, mask: unknown}>}
 */
const latest = new WeakMap();

/**
 * By document, the version of each kept page that the next reading may build on.
 * @param {Tab} tab
 */
export function heldVersions(tab) {
  const last = latest.get(tab);
  const isUsable = last && last.allowance > 0 && last.count < READING_LIMIT && last.mask === usersMasker(tab.session);
  return isUsable ? last.held : {};
}

/**
 * Nothing where the frames keep what wasm-core does not hold.
 * @param {Tab} tab
 * @param {string} frames
 * @param {(Collected | undefined)[]} results
 * @param {boolean} mayKeep Whether later readings may build on it.
 */
export function factsOf(tab, frames, results, mayKeep) {
  const last = latest.get(tab);
  const hide = usersMasker(tab.session);
  /** @param {(each: Collected) => string} body */
  const join = (body) => {
    const joined = results.map((each) => (each?.records ? body(each) : 'C')).join('\x7fF\x7f');
    return hide ? maskRecords(joined, hide) : joined;
  };
  const records = join((each) => each.records + each.unrendered + each.replacements);
  const again = join((each) => (each.version ? each.keptRecord : each.records) + each.unrendered);
  const held = Object.fromEntries(results.flatMap((each) => (each?.version ? [[each.doc, each.version]] : [])));
  const base = results.some((each) => each && !each.isWhole) ? last : undefined;
  const mask = base ? base.mask : hide;
  const wouldRepeat = base ? base.again : last?.facts.base ? undefined : last?.facts.records;
  // The same object is parsed only once, and tells a diff at a glance that nothing changed.
  if (last?.facts.frames === frames && records === wouldRepeat) {
    if (mayKeep) latest.set(tab, { ...last, held, again, mask });
    return last.facts;
  }
  const facts = { frames, records, base: base?.facts };
  if (!canParse(facts)) return void latest.delete(tab);
  const allowance = base ? base.allowance - records.length : Math.max(records.length, LEAST_ALLOWANCE);
  if (mayKeep) latest.set(tab, { facts, held, again, allowance, mask, count: base ? base.count + 1 : 0 });
  return facts;
}
