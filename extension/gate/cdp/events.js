// What raw CDP is told of the events that features hear: none from our own world, and no credentials.

import { domainOf, EVENTS } from '../../policy/cdp-methods.js';
import { redactCredentials } from '../../policy/credentials.js';
import { hasCredentials } from '../credentials.js';
import { isShown } from '../frames.js';
import { rawOf } from '../handles.js';
import { peers } from '../network-events.js';
import { isUsable } from './scope.js';

/** @import { Tab } from '../../browser/tab.js' */
/** @import { TabHandle } from '../handles.js' */

/**
 * @param {Tab} tab
 * @param {string} method
 * @param {any} params
 * @param {string | undefined} sessionId
 * @param {Set<string>} contexts
 */
function isForClients(tab, method, params, sessionId, contexts) {
  if (tab.workers.has(sessionId ?? '')) {
    const created = method === 'Runtime.executionContextCreated' && params.context.uniqueId;
    return !created || (!contexts.has(created) && !!contexts.add(created));
  }
  if (method === 'Runtime.executionContextDestroyed') return contexts.delete(params.executionContextUniqueId);
  if (!isShown(tab.rootOf(sessionId))) return false;
  if (method === 'Runtime.executionContextCreated') {
    const { uniqueId } = params.context;
    return !contexts.has(uniqueId) && isUsable(tab, tab.contexts.get(uniqueId)) && !!contexts.add(uniqueId);
  }
  if (/^Page\.frameSt\w+Loading$/.test(method)) return isShown(tab.frames.get(params.frameId));
  const contextId = params.executionContextId ?? params.exceptionDetails?.executionContextId;
  return contextId === undefined || isUsable(tab, tab.contextById(sessionId, contextId));
}

/**
 * Fetch's events come from `interception.js`.
 * @param {TabHandle} handle
 * @param {object} watcher
 * @param {(method: string, sessionId: string | undefined) => boolean} watcher.wants Spares the work for the others.
 * @param {Set<string>} watcher.contexts The unique ids of the contexts that it knows. They are kept up to date.
 * @param {(method: string, params: any, sessionId: string | undefined) => void} watcher.listener
 * @returns {() => void} Stops it.
 */
export function watchEvents(handle, { wants, contexts, listener }) {
  const tab = rawOf(handle);
  return handle.events.on((method, params, sessionId) => {
    if (!EVENTS.has(method) || !wants(method, sessionId)) return;
    if (domainOf(method) === 'Network') {
      const isGranted = (/** @type {string} */ url) => hasCredentials(tab.session, url);
      listener(method, redactCredentials(isGranted, params, peers.get(params)), sessionId);
    } else if (isForClients(tab, method, params, sessionId, contexts)) listener(method, params, sessionId);
  });
}
