// `cdp METHOD` and `cdp --events`. All such commands on a target are one client, which stays until the debugger leaves.

import { Emitter } from '../../base/emitter.js';
import { Failure, ignore } from '../../base/failure.js';
import { matchesWildcard } from '../../base/glob.js';
import { quote } from '../../base/text.js';
import {
  admitAccess,
  chosenTab,
  clientContexts,
  enroll,
  enterTab,
  LEAVES_PAGE,
  onCdp,
  tabDetached,
  targetFrames,
  watchEvents,
} from '../../gate/index.js';
import { accessOf, domainOf, EVENTS } from '../../policy/cdp-methods.js';
import { Channel } from './channel.js';
import { Outbox } from './outbox.js';
import { browserVersion, listTargets, titledInfo } from './targets.js';

/** @import { Call, Streaming, Tab } from '../../gate/index.js' */
/** @import { Ops } from '../../generated/contract.js' */

const MAX_PATTERN = 2000;

/** @type {WeakMap<Tab, Map<string | undefined, Channel>>} */
const channels = new WeakMap();
/**
 * A listener returns true if it passed the event on.
 * @type {Emitter<[tab: Tab, method: string, params: object, sessionId: string | undefined]>}
 */
const fetchEvents = new Emitter();

/**
 * @param {Tab} tab
 * @param {string | undefined} sessionId
 */
function channelOf(tab, sessionId) {
  const all = channels.get(tab) ?? new Map();
  /** @type {Channel} */
  const channel =
    all.get(sessionId) ??
    new Channel(tab, sessionId, (method, params) => fetchEvents.emit(tab, method, params, sessionId).includes(true));
  channels.set(tab, all.set(sessionId, channel));
  return channel;
}

/**
 * @param {Call} call
 * @param {string} method
 * @param {object} params
 * @param {string | undefined} frameId
 */
function sendCommand(call, method, params, frameId) {
  const frame = frameId ? targetFrames(call.tab).find(({ id }) => id === frameId) : undefined;
  if (frameId && !frame) {
    const hint = 'See them with `cdp Target.getTargets`.';
    throw new Failure('not_found', `The tab has no cross-site frame ${quote(frameId)}.`, hint);
  }
  return new Promise((resolve, reject) =>
    channelOf(call.tab, frame?.sessionId).run(call, method, params, (failure, result) =>
      failure ? reject(failure) : resolve(result),
    ),
  );
}

/**
 * @param {string} pattern Names with wildcards, or bare domains, between commas.
 * @returns {Set<string>}
 */
function eventsMatching(pattern) {
  if (pattern.length > MAX_PATTERN) throw new Failure('too_large', `A pattern has at most ${MAX_PATTERN} characters.`);
  const matches = pattern.split(',').flatMap((typed) => {
    const part = typed.trim();
    const found = [...EVENTS].filter((name) => matchesWildcard(part, name) || name.startsWith(`${part}.`));
    if (found.length > 0) return found;
    const hint = "Name events as in 'Network.*' or 'Page.loadEventFired,Runtime.console*'.";
    throw new Failure('bad_usage', `${quote(part)} matches no event that stays within the tab.`, hint);
  });
  return new Set(matches);
}

/**
 * Streams events until there have been `count`, or the call ends.
 * @param {Streaming<'cdpEvents'>} call
 * @param {Set<string>} wanted
 * @param {number} count
 */
async function streamEvents(call, wanted, count) {
  const { tab } = call;
  const outbox = new Outbox(call);
  /** @type {PromiseWithResolvers<void>} */
  const { promise: enough, resolve } = Promise.withResolvers();
  let left = count;
  const wants = (/** @type {string} */ method) => left > 0 && wanted.has(method) && outbox.hasRoom();
  /** @type {(method: string, params: object, sessionId: string | undefined) => true} */
  const listener = (method, params, sessionId) => {
    outbox.add({
      method,
      params,
      frame: sessionId && targetFrames(tab).find((frame) => frame.sessionId === sessionId)?.id,
    });
    if (--left === 0) resolve();
    return true;
  };
  const contexts = new Set(clientContexts(tab).map(({ description }) => description.uniqueId));
  call.defer(watchEvents(tab, { wants, contexts, listener }));
  call.defer(fetchEvents.on((from, method, ...rest) => from === tab && wants(method) && listener(method, ...rest)));
  if (wanted.has('Log.entryAdded')) for (const frame of targetFrames(tab)) frame.send('Log.enable').catch(ignore);
  call.waitingFor = 'events';
  call.emit('');
  await call.race(enough);
  outbox.flush();
}

export function leaveChannelsOnDetach() {
  tabDetached.on((tab) => {
    for (const channel of channels.get(tab)?.values() ?? []) channel.leave();
    channels.delete(tab);
  });

  onCdp('Target.detachedFromTarget', (tab, { sessionId }) => {
    channels.get(tab)?.get(sessionId)?.leave();
    channels.get(tab)?.delete(sessionId);
  });
}

/** @type {Record<string, (call: Call) => unknown>} */
const aboutTargets = {
  'Browser.getVersion': browserVersion,
  'Target.getTargets': ({ session }) => listTargets(session),
  'Target.getTargetInfo': async ({ tab }) => ({ targetInfo: await titledInfo(tab.mainFrame) }),
};

/**
 * @param {Call} call
 * @param {Ops['cdp']['params']} params
 */
export async function runCdp(call, { method: named, params, frame }) {
  const method = String(named);
  const access = accessOf(method);
  const tab = chosenTab(call);
  admitAccess(call, access);
  enroll(call, access);
  // The command that holds the tab may be waiting for just this answer.
  const answers = method === 'Page.handleJavaScriptDialog' || domainOf(method) === 'Fetch';
  call.scope.duringDialog = answers;
  await enterTab(call, tab, { shares: answers, leavesPage: LEAVES_PAGE.has(method) });
  if (Object.hasOwn(aboutTargets, method)) return aboutTargets[method](call);
  call.waitingFor = `Chrome to answer ${method}`;
  return sendCommand(call, method, params ?? {}, frame ?? undefined);
}

/**
 * @param {Call} call
 * @param {Ops['cdpEvents']['params']} params
 */
export async function watchCdp(call, { pattern, count }) {
  const wanted = eventsMatching(String(pattern));
  await enterTab(call, chosenTab(call), { shares: true });
  call.allow(Number.POSITIVE_INFINITY);
  await streamEvents(call, wanted, count ?? Number.POSITIVE_INFINITY);
}
