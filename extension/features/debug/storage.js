// A frame's local and session storage.

import { Failure } from '../../base/failure.js';
import { quote } from '../../base/text.js';
import { pageModule } from '../../gate/index.js';

/** @import { Call, PageModule } from '../../gate/index.js' */
/** @import { Ops } from '../../generated/contract.js' */

/** @type {PageModule<typeof import('../../page/storage.js')>} */
export const pageStorage = pageModule('storage');

/**
 * @template Result
 * @param {{result: Result} | {refusal: string}} answer
 */
export function unlessRefused(answer) {
  if ('result' in answer) return answer.result;
  if (answer.refusal === 'QuotaExceededError') throw new Failure('too_large', "The site's storage is full.");
  throw new Failure('unsupported', 'This page has no storage.', 'Open a page of the site first.');
}

/**
 * @param {Call} call
 * @param {Ops['storageRead']['params']} params
 */
export async function readStorage({ tab }, { area, key }) {
  const read = await pageStorage(tab.mainFrame).read(area);
  const items = unlessRefused(read).filter(({ name }) => typeof key !== 'string' || name === key);
  if (typeof key === 'string' && items.length === 0) {
    throw new Failure('not_found', `The ${area} storage has no key ${quote(key)}.`);
  }
  return Object.fromEntries(items.map(({ name, value }) => [name.toWellFormed(), value.toWellFormed()]));
}

/**
 * @param {Call} call
 * @param {Ops['storageWrite']['params']} params
 */
export async function writeStorage({ tab }, { area, key, value }) {
  return unlessRefused(await pageStorage(tab.mainFrame).write(area, [{ name: key, value }]));
}

/**
 * @param {Call} call
 * @param {Ops['storageClear']['params']} params
 */
export async function clearStorage({ tab }, { area, key }) {
  return unlessRefused(await pageStorage(tab.mainFrame).remove(area, key));
}
