// Runs the agent's JavaScript in the page's own world.

import { Failure, ignore, rethrowIfGone } from '../../base/failure.js';
import { clip } from '../../base/text.js';
import { aimAt, askForScripts, beginScript, nodeOfId } from '../../gate/index.js';
import { locate, locateAll } from '../reading/locate.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Call, Frame } from '../../gate/index.js' */
/** @import { Ops } from '../../generated/contract.js' */

/** Gives the JSON text of `this`, once it has settled. What JSON lacks becomes the nearest thing that it has. */
const TO_JSON = `async function () {
  return JSON.stringify(await this, (_, value) =>
    typeof value === 'bigint' ? String(value)
    : value instanceof Error ? String(value)
    : value instanceof Map ? Object.fromEntries(value)
    : value instanceof Set || value instanceof NodeList || value instanceof HTMLCollection ? [...value]
    : value instanceof Node ? '<' + value.nodeName.toLowerCase() + '>'
    : value);
}`;

/** @param {{result: Protocol.Runtime.RemoteObject, exceptionDetails?: Protocol.Runtime.ExceptionDetails}} answer */
function resultOf({ result, exceptionDetails }) {
  if (!exceptionDetails) return result;
  const { exception, text } = exceptionDetails;
  const cause = String(exception?.description ?? exception?.value ?? text).split('\n    at ')[0];
  throw new Failure('js_error', clip(cause, 500));
}

/**
 * @param {Frame} mainFrame
 * @param {string} expression
 * @returns {Promise<unknown>} Its value, as JSON can hold it.
 */
export async function evaluate(mainFrame, expression) {
  const objectGroup = crypto.randomUUID();
  let result;
  beginScript(mainFrame);
  try {
    // REPL mode allows top-level await, and a `const` that an earlier command declared too.
    const request = { expression, objectGroup, replMode: true, awaitPromise: true, silent: true };
    result = resultOf(await mainFrame.send('Runtime.evaluate', request).catch(rethrowIfGone));
    return await jsonOf(mainFrame, result);
  } finally {
    if (!result || result.objectId) mainFrame.send('Runtime.releaseObjectGroup', { objectGroup }).catch(ignore);
  }
}

/**
 * Calls a function with one element of a frame, or with an array of them.
 * @param {Frame} frame
 * @param {string} source
 * @param {number[]} ids
 * @param {boolean} asArray
 */
export async function evaluateOn(frame, source, ids, asArray) {
  const callee = `(${source.replace(/[;\s]+$/, '')}\n)`;
  if (ids.length === 0) return evaluate(frame, `${callee}([])`);
  const objectGroup = crypto.randomUUID();
  /** @param {number} id */
  const inPageWorld = async (id) => {
    const backendNodeId = await nodeOfId(frame, id);
    if (!backendNodeId) throw new Failure('not_found', 'The element has left the page.', 'Take a new snapshot.');
    const { object } = await frame.send('DOM.resolveNode', { backendNodeId, objectGroup }).catch(rethrowIfGone);
    return { objectId: object.objectId };
  };
  try {
    const elements = await Promise.all(ids.map(inPageWorld));
    const functionDeclaration = `function () { return ${callee}(${asArray ? '[...arguments]' : 'this'}); }`;
    beginScript(frame);
    const request = { ...elements[0], functionDeclaration, arguments: elements, awaitPromise: true, silent: true };
    return await jsonOf(frame, resultOf(await frame.send('Runtime.callFunctionOn', request).catch(rethrowIfGone)));
  } finally {
    frame.send('Runtime.releaseObjectGroup', { objectGroup }).catch(ignore);
  }
}

/**
 * @param {Frame} frame
 * @param {Protocol.Runtime.RemoteObject} result
 * @returns {Promise<unknown>}
 */
async function jsonOf(frame, result) {
  if (!result.objectId) return result.unserializableValue?.replace(/n$/, '') ?? result.value ?? null;
  const toJson = { objectId: result.objectId, functionDeclaration: TO_JSON, awaitPromise: true, silent: true };
  const { value } = resultOf(await frame.send('Runtime.callFunctionOn', toJson).catch(rethrowIfGone));
  return value === undefined ? null : JSON.parse(value);
}

/**
 * @param {Call} call
 * @param {Ops['eval']['params']} params
 */
export async function runEval(call, { js, target, all }) {
  const found = target ? (all ? await locateAll(call, target) : [await locate(call, target)]) : undefined;
  const frame = found?.[0]?.frame ?? call.tab.mainFrame;
  if (found?.some((match) => match.frame !== frame)) {
    throw new Failure('ambiguous', 'The matches are in several frames.', 'Narrow the target to one of them.');
  }
  if (frame.parent) {
    aimAt(call, frame);
    await askForScripts(call, frame);
  }
  call.waitingFor = 'the script to finish';
  call.beginInput();
  if (!found) return { result: await evaluate(call.tab.mainFrame, js) };
  return {
    result: await evaluateOn(
      frame,
      js,
      found.map(({ id }) => id),
      all,
    ),
  };
}
