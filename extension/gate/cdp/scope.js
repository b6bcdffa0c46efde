// Which targets, contexts and nodes of a tab exist, as far as raw CDP can tell.

import { Failure } from '../../base/failure.js';
import { isOurWorld } from '../../browser/worlds.js';
import { isContextShown, isShown } from '../frames.js';
import { handleOf, rawOf } from '../handles.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Context, Tab } from '../../browser/tab.js' */
/** @import { Call } from '../calls.js' */
/** @import { TabHandle } from '../handles.js' */

/**
 * @typedef {object} Command
 * @property {Call} call Its tab is the command's.
 * @property {string | undefined} sessionId
 * @property {string} method
 * @property {any} params The gate may rewrite them.
 */

/**
 * A method's own conditions. It returns a promise only where it must wait, since that lets later commands overtake.
 * @typedef {(command: Command & {tab: Tab}) => Promise<unknown> | undefined | void} Rule
 */

/** @param {string} what */
export function notApproved(what) {
  return new Failure('out_of_scope', `${what} a site that is not approved.`, 'Open that site first, to ask the user.');
}

/**
 * Not our world, nor another extension's, nor any of a frame that is not shown.
 * @param {Tab} tab
 * @param {Context | undefined} context
 */
export function isUsable(tab, context) {
  return !!context && !isOurWorld(context.description) && isContextShown(tab, context);
}

/**
 * V8 spells an object's id as "isolate.context.object". Any other spelling has no context here, and so is refused.
 * @param {Tab} tab
 * @param {string | undefined} sessionId
 * @param {unknown} objectId
 */
export function contextOfObject(tab, sessionId, objectId) {
  const id = typeof objectId === 'string' ? /^-?\d+\.([1-9]\d{0,8})\.\d+$/.exec(objectId)?.[1] : undefined;
  return tab.contextById(sessionId, Number(id));
}

/**
 * Takes the documents of hidden frames out of a node, in place.
 * @param {Tab} tab
 * @param {Protocol.DOM.Node} node
 */
export function pruneNode(tab, node) {
  const pending = [node];
  for (const each of pending) {
    if (each.contentDocument && !isShown(tab.frames.get(each.frameId ?? ''))) delete each.contentDocument;
    for (const inner of [each.children, each.shadowRoots, each.contentDocument && [each.contentDocument]]) {
      for (const child of inner ?? []) pending.push(child);
    }
  }
}

/**
 * @param {TabHandle} handle
 * @returns {Context[]} Those that a client may use.
 */
export function clientContexts(handle) {
  const tab = rawOf(handle);
  return [...tab.contexts.values()].filter((context) => isUsable(tab, context));
}

/**
 * The top frame of each process that a client may use.
 * @param {TabHandle} handle
 */
export function targetFrames(handle) {
  const tab = rawOf(handle);
  const roots = [undefined, ...tab.childSessions.keys()].flatMap((sessionId) => tab.rootOf(sessionId) ?? []);
  return roots.filter(isShown).map(handleOf);
}
