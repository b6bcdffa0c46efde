// An agent asks for a whole task's sites at once, or for more on a site.

import { Failure } from '../base/failure.js';
import { quote } from '../base/text.js';
import { hostOf, parsePattern } from '../policy/hosts.js';
import { LEVELS, reaches } from '../policy/levels.js';
import { entryOf } from '../policy/sites.js';
import { hasGrant, levelAt, refusalOf } from './grants.js';
import { readReason, TURN_WAIT_MS } from './handoff.js';
import { answerTo, ask, denial, usualWish } from './questions.js';

/** @import { Ops } from '../generated/contract.js' */
/** @import { Call } from './calls.js' */

const MAX_SITES = 20;

/** @param {string} text A host, perhaps with a port, or an address. */
function addressOf(text) {
  const host = hostOf(text) ?? hostOf(`http://${text}`);
  if (host && !host.includes('*') && parsePattern(host)) return `http://${host}/`;
  throw new Failure('bad_usage', `${quote(text, 60)} is not a site.`, 'Name each host, as in mail.example.com.');
}

/**
 * @param {Call} call
 * @param {Ops['requestAccess']['params']} params
 * @returns {Promise<Ops['requestAccess']['result']>}
 */
export async function requestAccess(call, { reason, site: named, level, scripts }) {
  const { session } = call;
  if (!(named.length >= 1 && named.length <= MAX_SITES))
    throw new Failure('bad_usage', `Name 1 to ${MAX_SITES} sites.`);
  if (level && !LEVELS.includes(level)) throw new Failure('bad_usage', `The levels are ${LEVELS.join(', ')}.`);
  if (session.readOnly && level && level !== 'read') throw new Failure('out_of_scope', 'This session is read-only.');
  const [why, urls] = [readReason(reason), named.map(addressOf)];
  const throwIfRefused = () => {
    const refusal = urls.map((url) => refusalOf(session, url)).find(Boolean);
    if (refusal) throw refusal;
  };
  const sitesOf = (/** @type {string[]} */ some) => [...new Set(some.map((url) => entryOf(url) ?? ''))];
  const needed = level ?? (session.readOnly ? 'read' : 'ask');
  const lacks = (/** @type {string} */ url) =>
    !reaches(levelAt(session, url), needed) || (scripts && !hasGrant(session, 'scripts', url));
  throwIfRefused();
  const sites = sitesOf(urls.filter(lacks));
  if (sites.length > 0) {
    const usual = usualWish(session, sites);
    const wish = { ...usual, reason: why, level: level ?? usual.level, scripts: scripts || (!level && usual.scripts) };
    const question = ask(session, wish, { isMoot: () => !urls.some(lacks) });
    await answerTo(call, question, TURN_WAIT_MS);
    throwIfRefused();
    if (urls.some((url) => !levelAt(session, url))) throw denial(question, 'declined');
  }
  const access = sitesOf(urls).map((site) => {
    const url = urls.find((each) => entryOf(each) === site) ?? '';
    return { site, level: levelAt(session, url) ?? 'read', scripts: hasGrant(session, 'scripts', url) };
  });
  return { sites: access };
}
