// The limits that a session puts on itself. They only ever tighten, and end with the session.

import { Failure } from '../failure.js';
import { allSessions, saveSessions, sessionsChanged } from '../sessions/store.js';
import { targetAttached } from '../tabs/events.js';
import { quote } from '../text.js';
import { covers, parsePattern } from './hosts.js';
import { accessChanged } from './sites.js';

/** @import { Scope } from '../link/call.js' */
/** @import { Session } from '../sessions/store.js' */

const MAX_DOMAINS = 50;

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
  return [rule('block', 1), ...allowed.map((where) => rule('allow', 2, where))];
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

// A site's service worker belongs to no tab, so what it fetches for the page would pass the rules.
targetAttached.on(
  (tab, sessionId) =>
    tab.session.allowedDomains && tab.send('Network.setBypassServiceWorker', { bypass: true }, sessionId),
);
