// The door to replies: what a session's secret fields have held is masked in all that leaves for its client.
// The values stay in the browser's memory, so that they outlast the worker, and serve only for that.

import { ignore } from '../base/failure.js';
import { sleep } from '../base/sleep.js';
import { ownedTab } from '../browser/ownership.js';
import { saveSessions } from '../browser/sessions.js';
import { isOurWorld } from '../browser/worlds.js';
import { givenMasker } from '../policy/given-masker.js';
import { valueMasker } from '../policy/secrets.js';
import { onScreened } from './events.js';
import { pageModule } from './page-module.js';

/** @import { Session } from '../browser/sessions.js' */
/** @import { TabHandle } from './handles.js' */
/** @import { PageModule } from './page-module.js' */

/**
 * What an op sends besides text for the agent. With `bytes`, fields named `data` are base64. With `json`, its events are
 * JSON as text. `verbatim` is for what must come back unchanged: a saved state, and a CDP client's protocol.
 * @typedef {'bytes' | 'json' | 'verbatim'} Payload
 */

/** @type {PageModule<typeof import('../page/secret-values.js')>} */
const secretValues = pageModule('secret-values');

/** A frame may be stuck. */
const FIELDS_WAIT_MS = 3000;
const MAX_VALUES = 200;
const MIN_LENGTH = 3;
export const MAX_SECRET_LENGTH = 500;

/** @type {WeakMap<object, (text: string) => string>} */
const maskers = new WeakMap();

/**
 * @param {Session} session
 * @param {unknown[]} seen
 * @param {string} [field] Where they were typed.
 */
export function rememberSecrets(session, seen, field) {
  for (const value of seen.slice(0, MAX_VALUES).map((each) => String(each).slice(0, MAX_SECRET_LENGTH))) {
    const { secrets = [] } = session;
    if (value.length < MIN_LENGTH || secrets.some((each) => each.value === value && (!field || each.field === field)))
      continue;
    // Typing gives every prefix in turn, and a short one would mask ordinary words.
    const prefix = field && value.length <= 8 && value.slice(0, -1);
    const kept = secrets.filter((each) => each.field !== field || each.value !== prefix);
    session.secrets = [...kept, { value, field }].slice(-MAX_VALUES);
    saveSessions();
  }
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
 * @param {Session} session
 * @param {string | undefined} site
 */
export function givenFor(session, site) {
  return (session.given ?? []).filter((each) => each.site === site).map(({ value }) => value);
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
  // A secret that looks like a number must not break the syntax.
  /** @type {(hide: (text: string) => string) => (json: string) => string} */
  const inStrings = (hide) => (json) => (hide(json) === json ? json : json.replace(/"(?:[^"\\]|\\.)*"/g, hide));
  const { result, event, ...words } = reply;
  if (payload === 'verbatim') {
    // What the user gave leaves by no way at all.
    const hide = maskerFor(session?.given, givenMasker);
    const parts = hide ? { result: within(result, hide), event: within(event, inStrings(hide)) } : { result, event };
    return { ...within(words, mask, 'code'), ...parts };
  }
  const skipped = payload === 'bytes' ? 'data' : undefined;
  const maskedEvent = within(event, payload === 'json' ? inStrings(mask) : mask, skipped);
  return { ...within(words, mask, 'code'), result: within(result, mask, skipped), event: maskedEvent };
}

/**
 * Learns what the tab's secret fields hold now. A browser or a script may have filled them with no event.
 * @param {TabHandle} tab
 */
export async function learnSecrets(tab) {
  if (tab.dialog || tab.crashed) return;
  const read = tab.frames.map(async (frame) => rememberSecrets(tab.session, await secretValues(frame).current()));
  await Promise.race([Promise.allSettled(read), sleep(FIELDS_WAIT_MS)]);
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
    if (tab) rememberSecrets(tab.session, message.secretValues, message.field);
    answer(!!tab);
  });
}
