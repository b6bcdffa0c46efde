// Puts a helper into the page's own world, for what our isolated world cannot see or change.

import { ignore } from '../../base/failure.js';

/** @import { Frame } from '../../gate/index.js' */

/**
 * Runs `install` in the page, and gives a function that calls the methods of what it returned. The page can tamper with
 * both, so every answer is unknown, and a failure is no answer.
 * @param {Frame} frame
 * @param {(...values: any[]) => {remove: () => void}} install It cannot use anything outside itself.
 * @param {...unknown} values
 */
export async function installInPage(frame, install, ...values) {
  const uniqueContextId = frame.pageWorld?.description.uniqueId;
  const expression = `(${install})(...${JSON.stringify(values)})`;
  const answer =
    uniqueContextId &&
    (await frame.send('Runtime.evaluate', { expression, uniqueContextId, silent: true }).catch(ignore));
  const objectId = answer && !answer.exceptionDetails ? answer.result.objectId : undefined;
  /**
   * @param {string} name
   * @param {unknown} [value]
   * @returns {Promise<unknown>}
   */
  const invoke = async (name, value) => {
    if (!objectId) return undefined;
    const functionDeclaration = `function (value) { return this.${name}(value); }`;
    const request = {
      objectId,
      functionDeclaration,
      arguments: [{ value }],
      awaitPromise: true,
      returnByValue: true,
      silent: true,
    };
    return (await frame.send('Runtime.callFunctionOn', request).catch(ignore))?.result.value;
  };
  const remove = () => {
    invoke('remove');
    if (objectId) frame.send('Runtime.releaseObject', { objectId }).catch(ignore);
  };
  return { invoke, remove };
}

/**
 * @param {unknown} answer
 * @returns {string[]}
 */
export function webAddresses(answer) {
  return Array.isArray(answer)
    ? answer.filter((url) => typeof url === 'string' && /^https?:/.test(url)).slice(0, 5)
    : [];
}
