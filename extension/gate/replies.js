// The door to replies: what a session's secret fields have held is masked in all that leaves for its client.
// The values stay in the worker's memory and serve only for that.

import { ignore } from '../base/failure.js';
import { sleep } from '../base/sleep.js';
import { ownedTab } from '../browser/ownership.js';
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

/** @type {WeakMap<Session, {values: Set<string>, mask?: (text: string) => string}>} */
const known = new WeakMap();

/**
 * @param {Session} session
 * @param {unknown[]} seen
 */
export function rememberSecrets(session, seen) {
  if (seen.length === 0) return;
  const values = known.get(session)?.values ?? new Set();
  known.set(session, { values });
  for (const value of seen.slice(0, MAX_VALUES).map(String)) {
    if (value.length < MIN_LENGTH) continue;
    // Typing gives every prefix in turn, and a short one would mask ordinary words.
    if (value.length <= 8) values.delete(value.slice(0, -1));
    values.add(value.slice(0, MAX_SECRET_LENGTH));
    if (values.size > MAX_VALUES) values.delete([...values][0]);
  }
}

/**
 * What the user gave for a field, with its site. Nothing that an agent types can push these out.
 * @type {WeakMap<Session, {sites: Map<string, string>, mask: (text: string) => string}>}
 */
const given = new WeakMap();

/**
 * @param {Session} session
 * @param {string} value
 * @param {string} site
 */
export function rememberGiven(session, value, site) {
  const sites = new Map([...(given.get(session)?.sites ?? []), [value, site]]);
  if (value.length < MIN_LENGTH) return;
  given.set(session, { sites, mask: givenMasker([...sites.keys()]) });
}

/**
 * @param {Session} session
 * @param {string | undefined} site
 */
export function givenFor(session, site) {
  return [...(given.get(session)?.sites ?? [])].flatMap(([value, to]) => (to === site ? value : []));
}

/** @param {Session} session */
function maskerOf(session) {
  const entry = known.get(session);
  if (entry) entry.mask ??= valueMasker([...entry.values]);
  const [first, then] = [given.get(session)?.mask, entry?.mask];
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
    const hide = given.get(session)?.mask;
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
    if (tab) rememberSecrets(tab.session, message.secretValues);
    answer(!!tab);
  });
}
