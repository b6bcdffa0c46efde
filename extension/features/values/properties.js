// One property of one element, for `get` and `is`.

import { Failure } from '../../base/failure.js';
import { quote } from '../../base/text.js';
import { ownerOf, pageModule } from '../../gate/index.js';
import { keepPainting } from '../pictures/painting.js';
import { describeKeys, locate, matchTarget } from '../reading/locate.js';
import { presenceOf } from '../reading/presence.js';
import { lastReading } from '../reading/read.js';

/** @import { Call, Frame, PageModule } from '../../gate/index.js' */
/** @import { Ops, Property } from '../../generated/contract.js' */
/** @import { Found } from '../reading/locate.js' */

/** @type {PageModule<typeof import('../../page/properties.js')>} */
const properties = pageModule('properties');

/** @type {PageModule<typeof import('../../page/editor-text.js')>} */
const pageEditors = pageModule('editor-text');

/** @type {Property[]} */
const IN_PAGE = ['html', 'value', 'attr', 'box', 'styles', 'visible', 'enabled', 'checked'];
const REDRAW_TRIES = 10;

class Redrawn extends Failure {
  constructor() {
    super('not_found', 'The page keeps replacing the element.', 'Wait for it to rest, then try again.');
  }
}

/**
 * @param {Call} call
 * @param {Found} found
 * @param {Property} property
 * @param {string[]} names Of attributes or styles.
 * @returns {Promise<any>} The value under the property's name.
 */
async function getProperty(call, found, property, names, evenIfGone = false) {
  const { frame, doc, id, label } = found;
  if (property === 'name' || property === 'role')
    return { [property]: lastReading(call)?.ask({ accessible: { doc, id } })[property] };
  if (property === 'text') {
    const isPartial = await call.race(pageEditors(frame).isDrawnInPart(id));
    const partial = isPartial ? 'only the lines that the editor has drawn; `get value` has them all' : undefined;
    return { text: (await textsOf(call, [found], evenIfGone))[0], partial };
  }
  const whole = property === 'value' && (await editorText(call, found));
  if (whole) return whole;
  if (!IN_PAGE.includes(property)) throw new Failure('bad_usage', `An element has no property "${property}".`);

  const value = await readIn(frame, id, property, names, evenIfGone);
  if (value === undefined) {
    const [lack, hint] =
      property === 'checked'
        ? ['cannot be checked', 'Give the ref of a checkbox, radio button or switch.']
        : ['holds no value', 'Give the ref of a field, or use get text.'];
    throw new Failure('not_actionable', `The ${label} ${lack}.`, hint);
  }
  // A frame's place and visibility are its content's too.
  for (let inner = frame; inner.parent; inner = inner.parent) {
    if (property === 'box') {
      const origin = await readIn(inner.parent, await ownerOf(inner), 'contentOrigin');
      value.x += origin.x;
      value.y += origin.y;
    } else if (property === 'visible' && !(await readIn(inner.parent, await ownerOf(inner), 'visible')))
      return { visible: false };
  }
  return { [property]: value };
}

/**
 * The text of each element, without the prose in it that nobody can see.
 * @param {Call} call
 * @param {Found[]} all
 */
async function textsOf(call, all, evenIfGone = true) {
  /** @type {(string | null)[]} */
  const seen = lastReading(call)?.ask({ seenText: all.map(({ doc, id }) => ({ doc, id })) }) ?? [];
  if (seen.some((text) => text !== null)) call.tab.note('text that nobody can see is left out: `read --unseen` has it');
  return Promise.all(all.map(({ frame, id }, index) => seen[index] ?? readIn(frame, id, 'text', [], evenIfGone)));
}

/**
 * An editor's whole text, or undefined for any other element.
 * @param {Call} call
 * @param {Found} found
 */
async function editorText(call, { frame, id, secret }) {
  const editors = pageEditors(frame);
  if (secret) return undefined;
  if (await call.race(editors.isDrawnInPart(id))) await keepPainting(call);
  const whole = await call.race(editors.wholeText(id));
  return whole ? { value: whole.text.toWellFormed(), partial: whole.partial } : undefined;
}

/**
 * @param {Call} call
 * @param {string} target
 */
async function isVisible(call, target) {
  for (let triesLeft = 2; ; triesLeft--) {
    try {
      return (await getProperty(call, await locate(call, target), 'visible', [])).visible;
    } catch (error) {
      if (!(error instanceof Failure && ['not_found', 'stale_ref'].includes(error.code))) throw error;
    }
    const { isThere, partial, stale } = await presenceOf(call, target, true);
    if (stale && !isThere) throw stale;
    if (isThere || !partial) return isThere;
    if (triesLeft === 0 || !partial.includes('answer')) {
      const message = `The read is partial: ${quote(target)} is not in what was read, but ${partial}.`;
      throw new Failure(partial.includes('answer') ? 'timeout' : 'too_large', message);
    }
  }
}

/**
 * @param {Frame} frame
 * @param {number} id
 * @param {string} property
 * @param {string[]} [names]
 */
async function readIn(frame, id, property, names = [], evenIfGone = false) {
  const result = await properties(frame).read(id, property, names, evenIfGone);
  if (!result) throw new Redrawn();
  return result.value;
}

/**
 * @param {Call} call
 * @param {Ops['property']['params']} params
 * @returns {Promise<Ops['property']['result']>}
 */
export async function readProperty(call, { target, property, names = [] }) {
  if (property === 'visible') return { visible: await isVisible(call, target) };
  if (property === 'count' || property === 'texts') {
    const { keys, reading, found, partial } = await matchTarget(call, target);
    if (property === 'count') return { count: keys.length, partial };
    return { texts: await textsOf(call, found ?? (await describeKeys(call, keys, reading))), partial };
  }
  for (let triesLeft = REDRAW_TRIES; ; triesLeft--) {
    try {
      return await getProperty(call, await locate(call, target), property, names, triesLeft === 0);
    } catch (error) {
      if (!(error instanceof Redrawn) || triesLeft === 0) throw error;
    }
  }
}
