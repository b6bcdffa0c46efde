// The site rule: what a session may do at an address, given the user's choices and the session's own limits.

import { Failure } from '../base/failure.js';
import { covers, hostOf, isLoopback, LOOPBACK, siteOf } from './hosts.js';
import { LOCAL } from './levels.js';

/** @import { Level, Power } from './levels.js' */

/**
 * The user's lasting choices. Each site is a host, a `*.` pattern or `LOCAL`.
 * @typedef {object} Choices
 * @property {boolean} anySite Whether every other site that is not blocked has the level Act.
 * @property {Record<string, Level>} levels
 * @property {Record<Power, string[]>} always `*` stands for every site.
 * @property {string[]} blocked Sites, each with its subdomains.
 */

/**
 * What holds for one session, until it ends.
 * @typedef {object} Terms
 * @property {Record<string, Level>} [levels] They come before the lasting ones.
 * @property {Partial<Record<Power, string[]>>} [grants] Sites.
 * @property {string[]} [allowedDomains]
 * @property {boolean} [readOnly]
 * @property {boolean} [startedInPause] It may be a paused agent under a new name, so no lasting choice is for it.
 */

/**
 * The entry under which the user grants an address.
 * @param {string} url
 */
export function entryOf(url) {
  const site = siteOf(url);
  return site && isLoopback(site) ? LOCAL : site;
}

/**
 * @param {string} pattern
 * @param {string} url
 */
export function coversSite(pattern, url) {
  const site = pattern === LOCAL ? entryOf(url) : siteOf(url);
  return !!site && (pattern === '*' || covers(pattern, site));
}

/**
 * @param {string} site
 * @returns {string[]} The patterns of hosts that an entry stands for.
 */
export function hostsOf(site) {
  return site === LOCAL ? LOOPBACK : [site];
}

/** @param {string} url */
export function isBlank(url) {
  return /^(about:blank([?#].*)?)?$/.test(url);
}

/**
 * Whether a page makes this address by itself, so that it belongs to no site of its own.
 * @param {string} url
 */
export function isHomemade(url) {
  return /^(about:|data:|blob:null\/)/.test(url);
}

/**
 * Why there is no use in asking the user for this address, if that is so.
 * @param {Choices} choices
 * @param {Terms} terms
 * @param {string} url
 */
export function refusalUnder({ blocked }, { allowedDomains }, url) {
  if (isBlank(url)) return undefined;
  const host = hostOf(url);
  if (!host) return new Failure('out_of_scope', 'Only http and https pages can be used.');
  if (blocked.some((site) => covers(`*.${site}`, host) || (site === LOCAL && isLoopback(host)))) {
    return new Failure('out_of_scope', `The user has blocked ${host}.`, 'Do the task without it.');
  }
  if (allowedDomains?.some((pattern) => covers(pattern, host)) === false) {
    const hint = `They are ${allowedDomains.join(', ')}.`;
    return new Failure('out_of_scope', `${host} is outside this session's allowed domains.`, hint);
  }
}

/**
 * The hosts and patterns that have a level, blocks and limits aside. Undefined stands for all.
 * @param {Choices} choices
 * @param {Terms} terms
 */
export function grantedSites({ anySite, levels }, { levels: own, startedInPause }) {
  if (anySite && !startedInPause) return undefined;
  return Object.keys({ ...(startedInPause ? {} : levels), ...own }).flatMap(hostsOf);
}

/**
 * The level under the narrowest entry that takes a site in.
 * @param {Record<string, Level>} levels
 * @param {string} site
 */
function levelIn(levels, site) {
  const patterns = site.split('.').map((_, index, labels) => `*.${labels.slice(index).join('.')}`);
  const entry = [site, ...patterns].find((each) => Object.hasOwn(levels, each));
  return entry === undefined ? undefined : levels[entry];
}

/**
 * A blank page has nothing to harm.
 * @param {Choices} choices
 * @param {Terms} terms
 * @param {string} url
 * @returns {Level | undefined}
 */
export function levelUnder(choices, terms, url) {
  if (refusalUnder(choices, terms, url)) return undefined;
  const site = entryOf(url);
  if (!site) return 'act';
  const own = terms.levels && levelIn(terms.levels, site);
  if (own || terms.startedInPause) return own;
  return levelIn(choices.levels, site) ?? (choices.anySite ? 'act' : undefined);
}

/**
 * @param {Choices} choices
 * @param {Terms} terms
 * @param {Power | 'site'} power
 * @param {string} url
 */
export function isGrantedUnder(choices, terms, power, url) {
  if (power === 'site') return !!levelUnder(choices, terms, url);
  if (refusalUnder(choices, terms, url)) return false;
  const has = (/** @type {Power} */ each) =>
    [...(terms.startedInPause ? [] : choices.always[each]), ...(terms.grants?.[each] ?? [])].some((pattern) =>
      coversSite(pattern, url),
    );
  // Local servers are one question for it all.
  return has(power) || (entryOf(url) === LOCAL && has('scripts'));
}

/**
 * Version 1 had no levels and no grant for scripts, and asked for no local server.
 * @param {{always: Record<'site' | 'credentials' | 'clipboard', string[]>}} stored
 * @returns {Pick<Choices, 'levels' | 'always'>}
 */
export function choicesOfVersion1({ always: { site, credentials, clipboard } }) {
  const entries = (/** @type {string[]} */ sites) => [
    ...new Set(sites.map((each) => (isLoopback(each) ? LOCAL : each))),
  ];
  return {
    levels: Object.fromEntries(entries(site).map((each) => [each, 'act'])),
    always: { scripts: [], credentials: entries(credentials), clipboard: entries(clipboard) },
  };
}
