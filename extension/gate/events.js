// What features hear of a tab. Nothing comes from a closed frame, or from a time when the tab was the user's.

import { Emitter } from '../base/emitter.js';
import {
  cdpEvent,
  documentArrived,
  tabDetached,
  tabJoined,
  tabLeaving,
  targetAttached,
  workerStarting,
} from '../browser/events.js';
import { popupJoined } from '../browser/popups.js';
import { floodCut, networkRestarted } from '../browser/recovery/floods.js';
import { saveSessions } from '../browser/sessions.js';
import { hostOf } from '../policy/hosts.js';
import { holdsHiddenFrame, isContextShown, isShown, isWorkerShown } from './frames.js';
import { isUrlOpen, tellableUrl } from './grants.js';
import { handleOf } from './handles.js';
import { followRequest, forgetRequests, knownRequest, networkEvents } from './network-events.js';
import { isPaused, pauseChanged } from './pause.js';
import { SHIM_BINDING, shimReported } from './shims.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Session, TabRecord } from '../browser/sessions.js' */
/** @import { Events, Tab } from '../browser/tab.js' */
/** @import { Report } from '../page/shim-kit.js' */
/** @import { FrameHandle, TabHandle } from './handles.js' */

/** These tell nothing of any document. */
const OF_THE_TAB =
  /^(Inspector\.|Tracing\.|Input\.|Target\.detached|DOM\.documentUpdated|Runtime\.executionContext(Destroyed|sCleared)|Page\.(frame(Detached|Resized|St\w+Loading)|\w+EventFired))/;
/** A command waits for these even where they lead to a closed page. */
const OF_NAVIGATION = /^Page\.(frameNavigated|frame(Started|Requested)Navigati|navigatedWithinDocument)/;
/** Enabling their domain repeats them from before the tab was lent, or from during a pause. */
const REPLAYED = /^(Log\.entryAdded|Runtime\.(consoleAPICalled|exceptionThrown))$/;

/** The events of `browser/events.js`, with handles. */
export const told = {
  /** @type {Emitter<[tab: TabHandle, sessionId: string | undefined]>} */
  targetAttached: new Emitter(),
  /** @type {Emitter<[tab: TabHandle, sessionId: string]>} */
  workerStarting: new Emitter(),
  /** @type {Emitter<[tab: TabHandle, reason: string]>} */
  tabDetached: new Emitter(),
  /** @type {Emitter<[TabHandle]>} */
  tabJoined: new Emitter(),
  /** @type {Emitter<[TabHandle]>} */
  tabLeaving: new Emitter(),
  /** @type {Emitter<[opener: TabHandle, popup: TabHandle]>} */
  popupJoined: new Emitter(),
  /** @type {Emitter<[tab: TabHandle, isMainFrame: boolean]>} */
  documentArrived: new Emitter(),
  /** @type {Emitter<[tab: TabHandle, report: Report, frame: FrameHandle | undefined]>} With no frame, a closed one asked. */
  pageAsked: new Emitter(),
  /** @type {Emitter<[tab: TabHandle, domain: string]>} */
  floodCut: new Emitter(),
  /** @type {Emitter<[tab: TabHandle, sessionId: string | undefined]>} */
  networkRestarted: new Emitter(),
};

/** @type {Map<string, Emitter<[TabHandle, any, string | undefined]>>} */
const byMethod = new Map();

/**
 * @template {keyof Events} Method
 * @param {Method} method
 * @param {(tab: TabHandle, params: Events[Method][0], sessionId: string | undefined) => unknown} listener
 */
export function onScreened(method, listener) {
  const listeners = byMethod.get(method) ?? new Emitter();
  byMethod.set(method, listeners);
  listeners.on(listener);
}

/**
 * @param {Tab} tab
 * @param {string} method
 * @param {any} params
 * @param {string | undefined} sessionId
 * @returns {object | false} What may be told of the event.
 */
function screen(tab, method, params, sessionId) {
  if (tab.workers.has(sessionId ?? ''))
    return /^(Runtime|Log|Inspector)\.|^Target\.detached/.test(method) && isWorkerShown(tab, sessionId) && params;
  if (OF_THE_TAB.test(method)) return params;
  if (method === 'Runtime.bindingCalled' && params.name === SHIM_BINDING) return false;
  if (method === 'Page.frameNavigated' && tab.mocks.has(params.frame.loaderId)) return params;
  const frameId = params.frameId ?? params.frame?.id ?? params.header?.frameId ?? params.event?.frameId;
  // A dialog stops the whole page, so it must be possible to answer it.
  if (method.startsWith('Page.javascriptDialog')) {
    const isOpen = isShown(tab.frames.get(frameId) ?? tab.mainFrame);
    return isOpen ? params : { ...params, url: '', message: '', defaultPrompt: '', userInput: '' };
  }
  if (frameId === tab.mainFrameId && OF_NAVIGATION.test(method)) return withTellableUrls(tab.session, params);
  if (/^(Fetch|Target)\./.test(method) || !isShown(tab.rootOf(sessionId))) return false;
  if (REPLAYED.test(method) && (params.entry ?? params).timestamp < (tab.record.usersUntil ?? 0)) return false;
  if (method === 'Runtime.executionContextCreated') {
    return isContextShown(tab, tab.contexts.get(params.context.uniqueId)) && params;
  }
  const contextId = params.executionContextId ?? params.exceptionDetails?.executionContextId;
  if (contextId !== undefined) return isContextShown(tab, tab.contextById(sessionId, contextId)) && params;
  const request = knownRequest(tab, params.entry?.networkRequestId);
  if (request) return !!request.wasTold && !request.isHidden && request.held.length === 0 && params;
  if (params.entry?.networkRequestId && !isUrlOpen(tab.session, params.entry.url ?? '')) return false;
  // A recording covers the closed frames in its pictures, and an issue quotes the cookie that it is about.
  const isOwn = /^Page\.(screencastFrame|windowOpen)$/.test(method) || !holdsHiddenFrame(tab, sessionId);
  if (params.issue?.code === 'CookieIssue' || !(frameId ? isShown(tab.frames.get(frameId)) : isOwn)) return false;
  return withTellableUrls(tab.session, params);
}

/**
 * @param {Session} session
 * @param {any} params
 */
function withTellableUrls(session, params) {
  if (params.frame) return { ...params, frame: tellableFrame(session, params.frame) };
  return params.url ? { ...params, url: tellableUrl(session, params.url) } : params;
}

/**
 * @param {Session} session
 * @param {Protocol.Page.Frame} frame
 */
export function tellableFrame(session, frame) {
  if (frame.unreachableUrl) return { ...frame, unreachableUrl: tellableUrl(session, frame.unreachableUrl) };
  if (!hostOf(frame.url) || isUrlOpen(session, frame.url)) return frame;
  return { ...frame, url: tellableUrl(session, frame.url), urlFragment: undefined, name: undefined };
}

/**
 * @param {Tab} tab
 * @param {string} method
 * @param {object} params
 * @param {string | undefined} sessionId
 */
function pass(tab, method, params, sessionId) {
  // Where ours has taken the place of Chrome's dialog, only ours is told of.
  const isMuted = method.startsWith('Page.javascriptDialog') ? tab.dialog?.answer : tab.isOnDetour;
  if (isMuted || isPaused(tab.session)) return;
  const handle = handleOf(tab);
  // Only a CDP client listens to a worker.
  if (!tab.workers.has(sessionId ?? '')) byMethod.get(method)?.emit(handle, params, sessionId);
  handle.events.emit(method, params, sessionId);
}

/** @param {TabRecord[]} records */
function markUsersUntilNow(records) {
  for (const record of records) record.usersUntil = Date.now();
  saveSessions();
}

export function screenEvents() {
  cdpEvent.on((tab, method, params = {}, sessionId) => {
    if (method.startsWith('Network.')) return followRequest(tab, { method, params, sessionId });
    const screened = screen(tab, method, params, sessionId);
    if (screened) pass(tab, method, screened, sessionId);
  });
  networkEvents.on((tab, { method, params, sessionId }) => pass(tab, method, params, sessionId));
  tabDetached.on(forgetRequests);
  tabJoined.on(({ record }) => record.lent && markUsersUntilNow([record]));
  pauseChanged.on((session) => isPaused(session) || markUsersUntilNow(session.tabs));

  targetAttached.on((tab, sessionId) => Promise.allSettled(told.targetAttached.emit(handleOf(tab), sessionId)));
  workerStarting.on((tab, sessionId) => Promise.allSettled(told.workerStarting.emit(handleOf(tab), sessionId)));
  tabDetached.on((tab, reason) => told.tabDetached.emit(handleOf(tab), reason));
  tabJoined.on((tab) => told.tabJoined.emit(handleOf(tab)));
  tabLeaving.on((tab) => told.tabLeaving.emit(handleOf(tab)));
  popupJoined.on((opener, popup) => told.popupJoined.emit(handleOf(opener), handleOf(popup)));
  documentArrived.on(({ tab, parentId }) => told.documentArrived.emit(handleOf(tab), !parentId));
  shimReported.on((tab, report, { description }) => {
    const frame = handleOf(tab).frame(description.auxData?.frameId);
    told.pageAsked.emit(handleOf(tab), frame ? report : { kind: report.kind, text: '' }, frame);
  });
  floodCut.on((tab, domain) => told.floodCut.emit(handleOf(tab), domain));
  networkRestarted.on((tab, sessionId) => told.networkRestarted.require(handleOf(tab), sessionId));
}
