// The door to replies: what a session's secret fields have held is masked in all that leaves for its client.
// The values stay in the browser's memory, so that they outlast the worker, and serve only for that.

import { ignore } from '../base/failure.js';
import { sleep } from '../base/sleep.js';
import { ownedTab } from '../browser/ownership.js';
import { saveSessions } from '../browser/sessions.js';
import { isOurWorld } from '../browser/worlds.js';
import { givenMasker } from '../policy/given-masker.js';
import { siteOf } from '../policy/hosts.js';
import { maskMessages, maskStrings } from '../policy/protocol-masker.js';
import { valueMasker } from '../policy/secrets.js';
import { onScreened } from './events.js';
import { pageModule } from './page-module.js';

/** @import { Session } from '../browser/sessions.js' */
/** @import { TabHandle } from './handles.js' */
/** @import { PageModule } from './page-module.js' */

/**
 * What an op sends besides text for the agent. With `bytes`, fields named `data` are base64. With `json`, its events are
 * JSON as text. With `protocol` they are a CDP client's messages, in which what the agent typed must come back as it was.
 * `verbatim` is for a saved state.
 * @typedef {'bytes' | 'json' | 'protocol' | 'verbatim'} Payload
 */

/** @type {PageModule<typeof import('../page/secret-values.js')>} */
const secretValues = pageModule('secret-values');

/** A frame may be stuck. */
const FIELDS_WAIT_MS = 3000;
const MAX_VALUES = 200;
const MIN_LENGTH = 3;
export const MAX_SECRET_LENGTH = 500;
const TYPED_LENGTH = 2 * MAX_SECRET_LENGTH;

/** @type {WeakMap<object, (text: string) => string>} */
const maskers = new WeakMap();
/** @type {WeakMap<Session, {key: string, mask: (text: string) => string}>} */
const usersMaskers = new WeakMap();
/** @type {WeakMap<Session, string>} The last that each has typed. */
const typed = new WeakMap();
/** @type {WeakMap<TabHandle, number | undefined>} */
const learntUntil = new WeakMap();

/** @param {string} text A field may regroup what is typed into it. */
const ungrouped = (text) => text.replace(/[ -]/g, '');

/**
 * @param {Session} session
 * @param {unknown[]} seen
 * @param {string} [url] Of the page that held them.
 * @param {string} [field] Where they were typed.
 */
export function rememberSecrets(session, seen, url, field) {
  for (const value of seen.slice(0, MAX_VALUES).map((each) => String(each).slice(0, MAX_SECRET_LENGTH))) {
    const { secrets = [] } = session;
    if (value.length < MIN_LENGTH || secrets.some((each) => each.value === value && (!field || each.field === field)))
      continue;
    // Typing gives every prefix in turn, and a short one would mask ordinary words.
    const prefix = field && value.length <= 8 && value.slice(0, -1);
    const kept = secrets.filter((each) => each.field !== field || each.value !== prefix);
    const isAgents = typed.get(session)?.includes(ungrouped(value));
    session.secrets = [...kept, { value, field, site: siteOf(url ?? ''), isAgents }].slice(-MAX_VALUES);
    saveSessions();
  }
}

/**
 * @param {Session} session
 * @param {unknown} text Of an input event, if it has any.
 */
export function noteTyped(session, text) {
  if (typeof text === 'string') typed.set(session, ((typed.get(session) ?? '') + ungrouped(text)).slice(-TYPED_LENGTH));
}

/**
 * What the user gave for a field. Nothing that an agent types can push it out.
 * @param {Session} session
 * @param {string} value
 * @param {string} site
 */
export function rememberGiven(session, value, site) {
  if (value.length < MIN_LENGTH) return;
  session.given = [...(session.given ?? []).filter((each) => each.value !== value), { value, site }];
  saveSessions();
}

/**
 * Those that the agent did not type itself.
 * @param {Session} session
 */
function usersSecrets({ given = [], secrets = [] }) {
  const known = new Set(secrets.flatMap(({ value, isAgents }) => (isAgents ? value : [])));
  return [...given, ...secrets.filter(({ value }) => !known.has(value))];
}

/**
 * @param {Session} session
 * @param {string | undefined} site
 */
export function usersSecretsAt(session, site) {
  return usersSecrets(session).flatMap((each) => (site && each.site === site ? each.value : []));
}

/**
 * @param {{value: string}[] | undefined} list It is replaced, never changed.
 * @param {typeof valueMasker} make
 */
function maskerFor(list, make) {
  if (list && !maskers.has(list)) maskers.set(list, make(list.map(({ value }) => value)));
  return list && maskers.get(list);
}

/** @param {Session | undefined} session */
function maskerOf(session) {
  const [first, then] = [maskerFor(session?.given, givenMasker), maskerFor(session?.secrets, valueMasker)];
  return first && then ? (/** @type {string} */ text) => then(first(text)) : (first ?? then);
}

/**
 * Masks the user's secrets alone. It stays the same function while they stay the same.
 * @param {Session} session
 */
export function usersMasker(session) {
  const values = [...new Set(usersSecrets(session).map(({ value }) => value))];
  if (values.length === 0) return undefined;
  const key = JSON.stringify(values);
  if (usersMaskers.get(session)?.key !== key) usersMaskers.set(session, { key, mask: givenMasker(values) });
  return usersMaskers.get(session)?.mask;
}

/**
 * For the user's own panel and log.
 * @param {Session} session
 * @param {string} text
 */
export function maskText(session, text) {
  return maskerOf(session)?.(text) ?? text;
}

/**
 * For bytes, which cannot be masked and so must be withheld.
 * @param {Session} session
 * @param {string} text
 */
export function holdsSecret(session, text) {
  return maskText(session, text) !== text;
}

/**
 * @param {Session} session
 * @param {{result?: unknown, event?: unknown, progress?: string, notes?: string[], error?: object}} reply
 * @param {Payload} [payload]
 * @returns {object}
 */
export function maskReply(session, reply, payload) {
  const mask = maskerOf(session);
  if (!mask) return reply;
  /** @type {(value: any, hide: (text: string) => string, skipped?: string) => any} */
  const within = (value, hide, skipped) => {
    if (typeof value === 'string') return hide(value);
    if (Array.isArray(value)) return value.map((item) => within(item, hide, skipped));
    if (!value || typeof value !== 'object') return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, key === skipped ? item : within(item, hide, skipped)]),
    );
  };
  const { result, event, ...words } = reply;
  const masked = within(words, mask, 'code');
  if (payload === 'protocol') {
    const hide = usersMasker(session);
    return { ...masked, result, event: hide && event ? maskMessages(hide, String(event)) : event };
  }
  if (payload === 'verbatim') {
    // What the user gave leaves by no way at all.
    const hide = maskerFor(session.given, givenMasker);
    return { ...masked, result: hide ? within(result, hide) : result };
  }
  const skipped = payload === 'bytes' ? 'data' : undefined;
  const maskedEvent = within(event, payload === 'json' ? (json) => maskStrings(mask, json) : mask, skipped);
  return { ...masked, result: within(result, mask, skipped), event: maskedEvent };
}

/**
 * Learns what the tab's secret fields hold now. A browser or a script may have filled them with no event.
 * @param {TabHandle} tab
 */
export async function learnSecrets(tab) {
  if (tab.dialog || tab.crashed) return;
  const { usersUntil } = tab;
  const read = tab.frames.map(async (frame) =>
    rememberSecrets(tab.session, await secretValues(frame).current(), frame.url),
  );
  await Promise.race([Promise.allSettled(read), sleep(FIELDS_WAIT_MS)]);
  if (read.length > 0) learntUntil.set(tab, usersUntil);
}

/**
 * Learns once what the user typed before they lent or resumed the tab, while nothing listened.
 * @param {TabHandle} tab
 */
export function learnUsersSecrets(tab) {
  return learntUntil.get(tab) === tab.usersUntil ? undefined : learnSecrets(tab);
}

export function watchSecretFields() {
  // No command reads or fills a frame before our world is there.
  onScreened('Runtime.executionContextCreated', (tab, { context }) => {
    const frame = tab.frame(context.auxData?.frameId);
    if (frame && isOurWorld(context)) secretValues(frame).watch().catch(ignore);
  });
  chrome.runtime.onMessage.addListener((message, sender, answer) => {
    if (!Array.isArray(message?.secretValues)) return;
    const tab = ownedTab(sender.tab?.id);
    if (tab) rememberSecrets(tab.session, message.secretValues, sender.url, message.field);
    answer(!!tab);
  });
}
