// Runs the modules of `page/` in our world of a frame. A frame's calls start in the order in which they are made.
// Each message costs Chrome about a millisecond, so calls that are made together share one, but for `async` functions.

import { Failure, ignore, rethrowIfGone } from '../base/failure.js';
import { load, scriptFor } from './page-sources.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Context } from '../browser/tab.js' */
/** @import { FrameHandle } from './handles.js' */

/**
 * A module's functions as the worker sees them. Arguments and results travel as JSON.
 * @template Module
 * @typedef {(frame: FrameHandle) => {
 *   [Name in keyof Module]: Module[Name] extends (...values: infer A) => infer R ? (...values: A) => Promise<Awaited<R>> : never
 * }} PageModule
 */

/**
 * @typedef {object} PageCall
 * @property {string} name The module's.
 * @property {string} exported
 * @property {Protocol.Runtime.CallArgument[]} values
 * @property {Partial<Protocol.Runtime.CallFunctionOnRequest>} [options] With these it has a message of its own.
 */
/** @typedef {PageCall & PromiseWithResolvers<Pick<Protocol.Runtime.RemoteObject, 'value' | 'objectId'>>} Queued */

/**
 * What each world has installed, the calls that wait to be sent, and when the earlier ones will have been.
 * @type {WeakMap<Context, {installed: Set<string>, queue: Queued[], sent: Promise<unknown>}>}
 */
const lines = new WeakMap();

/** Runs in the page. One call's failure is not the others'. */
const ATTEMPT = `(run) => {
  try {
    const value = run();
    return value instanceof Promise ? { error: 'it waits, but is not declared async' } : { value };
  } catch (error) {
    return { error: String(error) };
  }
}`;

/**
 * @param {string} what
 * @param {string} cause
 */
function failedInPage(what, cause) {
  return new Failure('internal', `${what} failed in the page: ${cause.split('\n')[0]}.`);
}

/**
 * @param {FrameHandle} frame
 * @param {Context} world
 * @param {string} what For the error.
 * @param {Pick<Protocol.Runtime.CallFunctionOnRequest, 'functionDeclaration' | 'arguments'>} request
 */
async function run(frame, world, what, request) {
  const manner = { uniqueContextId: world.description.uniqueId, returnByValue: true, awaitPromise: true, silent: true };
  const sent = frame.send('Runtime.callFunctionOn', { ...manner, ...request });
  const { result, exceptionDetails } = await sent.catch(rethrowIfGone);
  if (!exceptionDetails) return result;
  throw failedInPage(what, exceptionDetails.exception?.description ?? exceptionDetails.text);
}

/**
 * @param {FrameHandle} frame
 * @param {Context} world
 * @param {Queued[]} calls
 */
function sendTogether(frame, world, calls) {
  if (calls.length === 0) return;
  const runs = calls.map(
    ({ name, exported, values }) => `() => tabwire['${name}'].${exported}(...values.splice(0, ${values.length}))`,
  );
  const request = {
    functionDeclaration: `(...values) => [${runs}].map(${ATTEMPT})`,
    arguments: calls.flatMap(({ values }) => values),
  };
  const sent = run(frame, world, calls[0].name, request);
  for (const [index, { name, exported, resolve, reject }] of calls.entries()) {
    sent.then(
      ({ value: { [index]: answer } }) =>
        answer.error ? reject(failedInPage(`${name}.${exported}`, answer.error)) : resolve(answer),
      reject,
    );
  }
}

/**
 * @param {FrameHandle} frame
 * @param {Context} world
 * @param {Set<string>} installed
 * @param {Queued[]} calls
 */
async function send(frame, world, installed, calls) {
  const present = new Set(installed);
  let script = '';
  for (const { name } of calls) script += await scriptFor(name, present);
  // An element with the id "tabwire" is a global too, but not an own property.
  const functionDeclaration = `() => {if (!Object.hasOwn(globalThis, 'tabwire')) globalThis.tabwire = {};${script}}`;
  if (script) await run(frame, world, calls[0].name, { functionDeclaration });
  for (const name of present) installed.add(name);

  /** @type {Queued[]} */
  const together = [];
  for (const call of calls) {
    const { name, exported, values, options, resolve, reject } = call;
    if (!options && !(await load(name)).waiters.includes(exported)) {
      together.push(call);
      continue;
    }
    sendTogether(frame, world, together.splice(0));
    const request = {
      functionDeclaration: `(...values) => tabwire['${name}'].${exported}(...values)`,
      arguments: values,
    };
    run(frame, world, `${name}.${exported}`, { ...request, ...options }).then(resolve, reject);
  }
  sendTogether(frame, world, together);
}

/**
 * @param {FrameHandle} frame
 * @param {PageCall} call
 */
async function enqueue(frame, call) {
  const world = await frame.ourWorld();
  const line = lines.get(world) ?? { installed: new Set(), queue: [], sent: Promise.resolve() };
  lines.set(world, line);
  /** @type {Queued} */
  const queued = { ...call, ...Promise.withResolvers() };
  if (line.queue.push(queued) > 1) return queued.promise;
  const taskEnded = scheduler.postTask(ignore, { priority: 'user-blocking' });
  line.sent = Promise.all([line.sent, taskEnded]).then(async () => {
    const calls = line.queue.splice(0);
    await send(frame, world, line.installed, calls).catch((error) => {
      for (const { reject } of calls) reject(error);
    });
  });
  return queued.promise;
}

/**
 * Calls a function of a module with objects of our world, or for one. Unless `options` say otherwise, its result comes by value.
 * @param {FrameHandle} frame
 * @param {string} name
 * @param {string} exported
 * @param {Protocol.Runtime.CallArgument[]} values Each is `{value}`, or `{objectId}` for an object of our world.
 * @param {PageCall['options']} [options]
 */
export function callInPage(frame, name, exported, values, options = {}) {
  return enqueue(frame, { name, exported, values, options });
}

/**
 * Call this at the top of a module: the text is read at once, so an upgrade on disk cannot mix two versions.
 * @param {string} name The file in `page/`, without its ending.
 * @returns {(frame: FrameHandle) => any} Give it the type `PageModule<typeof import('../page/NAME.js')>`.
 */
export function pageModule(name) {
  load(name);
  return (frame) => {
    /** @type {ProxyHandler<object>['get']} */
    const get =
      (_, exported) =>
      (/** @type {unknown[]} */ ...values) =>
        enqueue(frame, { name, exported: String(exported), values: values.map((value) => ({ value })) }).then(
          ({ value }) => value,
        );
    return new Proxy({}, { get });
  };
}
