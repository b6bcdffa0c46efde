// The limits that a session puts on itself. They only ever tighten, and end with the session.

import { Failure, ignore } from '../failure.js';
import { maskAddress } from '../sessions/secrets.js';
import { allSessions, saveSessions, sessionsChanged } from '../sessions/store.js';
import { onCdp, targetAttached } from '../tabs/events.js';
import { tabsOf } from '../tabs/ownership.js';
import { clip, quote } from '../text.js';
import { covers, originOf, parsePattern } from './hosts.js';
import { accessChanged, isUrlOpen } from './sites.js';

/** @import { Scope } from '../link/call.js' */
/** @import { Session } from '../sessions/store.js' */

const MAX_DOMAINS = 50;
/** A popup's first request is gone before any rule can name its tab. This sandbox forbids popups and little else. */
const NO_POPUPS =
  'sandbox allow-downloads allow-forms allow-modals allow-orientation-lock allow-pointer-lock allow-presentation ' +
  'allow-same-origin allow-scripts allow-storage-access-by-user-activation allow-top-navigation';

/** @param {Session | undefined} session */
export function isNarrowed(session) {
  return Boolean(session?.readOnly || session?.allowedDomains);
}

/** @param {string[]} texts */
function parseDomains(texts) {
  if (!Array.isArray(texts) || texts.length === 0 || texts.length > MAX_DOMAINS) {
    throw new Failure('bad_usage', `--allowed-domains takes 1 to ${MAX_DOMAINS} domains.`);
  }
  return texts.map((text) => {
    const pattern = parsePattern(String(text));
    if (pattern) return pattern;
    const hint = 'Write example.com or *.example.com, with no scheme, port or path.';
    throw new Failure('bad_usage', `${quote(String(text))} is not a domain.`, hint);
  });
}

/**
 * @param {Session} session
 * @param {Scope} scope
 */
export async function narrow(session, { readOnly, allowedDomains }) {
  if (readOnly && !session.readOnly) {
    session.readOnly = true;
    saveSessions();
  }
  if (!allowedDomains) return;
  const [wanted, had] = [parseDomains(allowedDomains), session.allowedDomains];
  const wider = had && wanted.find((pattern) => !had.some((old) => covers(old, pattern)));
  if (wider) {
    const hint = `It is held to ${had.join(', ')} until it closes.`;
    throw new Failure('out_of_scope', `This session cannot add ${wider} to its allowed domains.`, hint);
  }
  if (String(wanted) !== String(had)) {
    session.allowedDomains = wanted;
    saveSessions();
    accessChanged.emit();
    for (const tab of tabsOf(session)) if (tab.attachment) bypassServiceWorkers(tab, undefined);
  }
  await blockRequests();
}

/**
 * Unlike interception through CDP, these rules stop WebSockets too, and hold while the debugger is away.
 * @param {Session} session
 */
function rulesFor({ allowedDomains, tabs }) {
  if (!allowedDomains || tabs.length === 0) return [];
  const tabIds = tabs.map(({ chromeId }) => chromeId);
  const resourceTypes = Object.values(chrome.declarativeNetRequest.ResourceType);
  const allowed = allowedDomains.flatMap((pattern) =>
    pattern.startsWith('*.')
      ? [{ requestDomains: [pattern.slice(2)] }]
      : ['http', 'https', 'ws', 'wss'].map((scheme) => ({
          requestDomains: [pattern],
          urlFilter: `|${scheme}://${pattern}^`,
        })),
  );
  /** @type {(type: 'block' | 'allow', priority: number, where?: object) => Omit<chrome.declarativeNetRequest.Rule, 'id'>} */
  const rule = (type, priority, where) => ({
    priority,
    action: { type },
    condition: { tabIds, resourceTypes, ...where },
  });
  /** @type {Omit<chrome.declarativeNetRequest.Rule, 'id'>} */
  const noPopups = {
    priority: 3,
    action: {
      type: 'modifyHeaders',
      responseHeaders: [{ header: 'Content-Security-Policy', operation: 'append', value: NO_POPUPS }],
    },
    condition: { tabIds, resourceTypes: ['main_frame'] },
  };
  return [rule('block', 1), ...allowed.map((where) => rule('allow', 2, where)), noPopups];
}

/** @type {string | undefined} */
let lastRules;
/** @type {Promise<void>} */
let applied = Promise.resolve();

/** Resolves once Chrome has the rules for every narrowed session's tabs. */
function blockRequests() {
  const addRules = allSessions()
    .flatMap(rulesFor)
    .map((rule, index) => ({ ...rule, id: index + 1 }));
  const text = JSON.stringify(addRules);
  if (text === lastRules) return applied;
  lastRules = text;
  const replace = async () => {
    const removeRuleIds = (await chrome.declarativeNetRequest.getSessionRules()).map(({ id }) => id);
    await chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds, addRules });
  };
  applied = applied.then(replace, replace);
  return applied;
}

/**
 * Where Chrome refuses the rules, a narrowed session stops rather than run without them.
 * @param {Session} session
 */
export async function requestsAreBlocked(session) {
  if (!session.allowedDomains) return;
  await blockRequests().catch((error) => {
    throw new Failure('browser_error', `Chrome cannot hold this session to its domains: ${error.message}`);
  });
}

sessionsChanged.on(() => blockRequests().catch(console.error));

/**
 * A site's service worker belongs to no tab, so what it fetches for the page would pass the rules.
 * @param {import('../tabs/tab.js').Tab} tab
 * @param {string | undefined} sessionId
 */
function bypassServiceWorkers(tab, sessionId) {
  return tab.send('Network.setBypassServiceWorker', { bypass: true }, sessionId).catch(ignore);
}

// A tab that an op makes for itself is attached before it loads anything, so its rules are waited for here.
targetAttached.on(
  (tab, sessionId) =>
    tab.session.allowedDomains && Promise.all([blockRequests(), bypassServiceWorkers(tab, sessionId)]),
);

onCdp('Page.windowOpen', (tab, { url }) => {
  if (!tab.session.allowedDomains) return;
  const address = isUrlOpen(tab.session, url) ? clip(maskAddress(tab.session, url), 120) : originOf(url);
  tab.note(`--allowed-domains forbids popups; the page wanted one for ${address}`);
});
