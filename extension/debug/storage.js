// A frame's local and session storage.

import { Failure } from '../failure.js';
import { pageModule } from '../worlds/page-module.js';

/** @type {import('../worlds/page-module.js').PageModule<typeof import('../page/storage.js')>} */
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
