// The limits that a session puts on itself. They only ever tighten, and end with the session.

import { Failure } from '../base/failure.js';
import { quote } from '../base/text.js';
import { tabsOf } from '../browser/ownership.js';
import { saveSessions } from '../browser/sessions.js';
import { covers, parsePattern } from '../policy/hosts.js';
import { closeChannelsOf } from './channels.js';
import { accessChanged } from './grants.js';
import { rulesInPlace } from './network-rules.js';

/** @import { Session } from '../browser/sessions.js' */
/** @import { Scope } from '../generated/contract.js' */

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
    await Promise.all(tabsOf(session).map(closeChannelsOf));
  }
  await rulesInPlace();
}
