// One property of one element, for `get` and `is`.

import { Failure } from '../../base/failure.js';
import { ownerOf, pageModule } from '../../gate/index.js';
import { countMatches, locate, locateAll } from './locate.js';
import { lastReading } from './read.js';

/** @import { Call, Frame, PageModule } from '../../gate/index.js' */
/** @import { Ops, Property, PropertyValue } from '../../generated/contract.js' */

/** @type {PageModule<typeof import('../../page/properties.js')>} */
const properties = pageModule('properties');

/** @type {Property[]} */
const IN_PAGE = ['text', 'html', 'value', 'attr', 'box', 'styles', 'visible', 'enabled', 'checked'];

/**
 * @param {Call} call
 * @param {string} target
 * @param {Property} property
 * @param {string[]} names Of attributes or styles.
 */
async function getProperty(call, target, property, names) {
  const { frame, doc, id, label } = await locate(call, target);
  if (property === 'name' || property === 'role') return lastReading(call)?.ask({ accessible: { doc, id } })[property];
  if (!IN_PAGE.includes(property)) throw new Failure('bad_usage', `An element has no property "${property}".`);

  const value = await readIn(frame, id, property, names);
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
    } else if (property === 'visible' && !(await readIn(inner.parent, await ownerOf(inner), 'visible'))) return false;
  }
  return value;
}

/**
 * The text of every element that the target names.
 * @param {Call} call
 * @param {string} target
 */
async function getTexts(call, target) {
  return Promise.all((await locateAll(call, target)).map(({ frame, id }) => readIn(frame, id, 'text')));
}

/**
 * @param {Frame} frame
 * @param {number} id
 * @param {string} property
 * @param {string[]} [names]
 */
async function readIn(frame, id, property, names = []) {
  const result = await properties(frame).read(id, property, names);
  if (!result) throw new Failure('not_found', 'The element has left the page.', 'Take a new snapshot.');
  return result.value;
}

/**
 * @param {Call} call
 * @param {Ops['property']['params']} params
 * @returns {Promise<PropertyValue>}
 */
export async function readProperty(call, { target, property, names = [] }) {
  if (property === 'texts') return { texts: await getTexts(call, target) };
  if (property === 'count') return { count: await countMatches(call, target) };
  try {
    return /** @type {PropertyValue} */ ({ [property]: await getProperty(call, target, property, names) });
  } catch (error) {
    if (property === 'visible' && error instanceof Failure && error.code === 'not_found') return { visible: false };
    throw error;
  }
}
