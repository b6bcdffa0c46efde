// `cdp METHOD` and `cdp --events`. All such commands on a target are one client, which stays until the debugger leaves.

import { Emitter } from '../emitter.js';
import { Failure, ignore } from '../failure.js';
import { watchEvents } from '../gate/cdp-events.js';
import { EVENTS } from '../gate/cdp-methods.js';
import { isUsable } from '../gate/cdp-scope.js';
import { matchesWildcard } from '../glob.js';
import { onCdp, tabDetached } from '../tabs/events.js';
import { quote } from '../text.js';
import { Channel } from './channel.js';
import { Outbox } from './outbox.js';
import { targetFrames } from './targets.js';

/** @import { Call } from '../link/call.js' */
/** @import { Tab } from '../tabs/tab.js' */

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

tabDetached.on((tab) => {
  for (const channel of channels.get(tab)?.values() ?? []) channel.leave();
  channels.delete(tab);
});

onCdp('Target.detachedFromTarget', (tab, { sessionId }) => {
  channels.get(tab)?.get(sessionId)?.leave();
  channels.get(tab)?.delete(sessionId);
});

/**
 * @param {Call} call
 * @param {string} method
 * @param {object} params
 * @param {string | undefined} frameId
 */
export function sendCommand(call, method, params, frameId) {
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
export function eventsMatching(pattern) {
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
 * @param {Call} call
 * @param {Set<string>} wanted
 * @param {number} count
 */
export async function streamEvents(call, wanted, count) {
  const { tab } = call;
  const outbox = new Outbox(call);
  /** @type {PromiseWithResolvers<void>} */
  const { promise: enough, resolve } = Promise.withResolvers();
  let left = count;
  const wants = (/** @type {string} */ method) => left > 0 && wanted.has(method) && outbox.hasRoom();
  /** @type {(method: string, params: object, sessionId: string | undefined) => true} */
  const listener = (method, params, sessionId) => {
    outbox.add({ method, params, frame: sessionId && tab.childSessions.get(sessionId) });
    if (--left === 0) resolve();
    return true;
  };
  const usable = [...tab.contexts].filter(([, context]) => isUsable(tab, context));
  call.defer(watchEvents(tab, { wants, contexts: new Set(usable.map(([uniqueId]) => uniqueId)), listener }));
  call.defer(fetchEvents.on((from, method, ...rest) => from === tab && wants(method) && listener(method, ...rest)));
  if (wanted.has('Log.entryAdded')) for (const frame of targetFrames(tab)) frame.send('Log.enable').catch(ignore);
  call.waitingFor = 'events';
  call.emit('');
  await call.race(enough);
  outbox.flush();
}
