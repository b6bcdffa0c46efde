// What raw CDP is told of a tab's events.

import { isSessionsTime } from '../debug/visibility.js';
import { isPaused } from './admit.js';
import { redactCredentials } from './cdp-credentials.js';
import { domainOf, EVENTS } from './cdp-methods.js';
import { networkEvents } from './cdp-network.js';
import { contextById, holdsHiddenFrame, isShown, isUsable, rootOf, tellableFrame, tellableUrl } from './cdp-scope.js';

/** @import { Tab } from '../tabs/tab.js' */

/** These are about the top frame of their process, or tell nothing of any. */
const HARMLESS = new Set([
  'DOM.documentUpdated',
  'Input.dragIntercepted',
  'Inspector.targetCrashed',
  'Inspector.targetReloadedAfterCrash',
  'Page.domContentEventFired',
  'Page.frameDetached',
  'Page.frameResized',
  'Page.loadEventFired',
  'Runtime.executionContextsCleared',
]);

/** Enabling their domain repeats them from before the tab was lent, or from during a pause. */
const REPLAYED = new Set(['Log.entryAdded', 'Runtime.consoleAPICalled', 'Runtime.exceptionThrown']);

/**
 * @param {Tab} tab
 * @param {string} method
 * @param {any} params
 * @param {string | undefined} sessionId
 * @param {Set<string>} contexts
 * @returns {object | false}
 */
function screen(tab, method, params, sessionId, contexts) {
  if (method === 'Runtime.executionContextDestroyed') return contexts.delete(params.executionContextUniqueId) && params;
  if (!isShown(rootOf(tab, sessionId))) return false;
  if (HARMLESS.has(method)) return params;
  if (REPLAYED.has(method) && !isSessionsTime(tab, (params.entry ?? params).timestamp)) return false;
  if (method === 'Runtime.executionContextCreated') {
    const { uniqueId } = params.context;
    if (contexts.has(uniqueId) || !isUsable(tab, tab.contexts.get(uniqueId))) return false;
    contexts.add(uniqueId);
    return params;
  }
  const contextId = params.executionContextId ?? params.exceptionDetails?.executionContextId;
  if (contextId !== undefined) return isUsable(tab, contextById(tab, sessionId, contextId)) && params;
  // It quotes the cookie that it is about.
  if (params.issue?.code === 'CookieIssue') return false;
  const frameId = params.frameId ?? params.frame?.id ?? params.header?.frameId ?? params.event?.frameId;
  if (!frameId) return !holdsHiddenFrame(tab, sessionId) && params;
  if (!isShown(tab.frames.get(frameId))) {
    // Its dialog stops the whole page, so a client must be able to answer it.
    const blank = { url: '', message: '', defaultPrompt: '', userInput: '' };
    return method.startsWith('Page.javascriptDialog') && { ...params, ...blank };
  }
  if (params.frame) return { ...params, frame: tellableFrame(tab.session, params.frame) };
  return params.url ? { ...params, url: tellableUrl(tab.session, params.url) } : params;
}

/**
 * Tells `listener` of the tab's events, as far as the session may know of them. Fetch's come from `cdp/interception.js`.
 * @param {Tab} tab
 * @param {object} watcher
 * @param {(method: string, sessionId: string | undefined) => boolean} watcher.wants Spares the work for the others.
 * @param {Set<string>} watcher.contexts The unique ids of the contexts that it knows. They are kept up to date.
 * @param {(method: string, params: any, sessionId: string | undefined) => void} watcher.listener
 * @returns {() => void} Stops it.
 */
export function watchEvents(tab, { wants, contexts, listener }) {
  const stopOthers = tab.events.on((method, params, sessionId) => {
    if (!EVENTS.has(method) || !wants(method, sessionId) || isPaused(tab.session)) return;
    if (['Network', 'Fetch'].includes(domainOf(method))) return;
    const told = screen(tab, method, params ?? {}, sessionId, contexts);
    if (told) listener(method, told, sessionId);
  });
  const stopNetwork = networkEvents.on((from, { method, params, sessionId, peer }) => {
    if (from !== tab || !wants(method, sessionId) || isPaused(tab.session)) return;
    listener(method, redactCredentials(tab.session, params, peer), sessionId);
  });
  return () => {
    stopOthers();
    stopNetwork();
  };
}
