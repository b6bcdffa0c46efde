// The site rule: what a session may do at an address, given the user's choices and the session's own limits.

import { Failure } from '../base/failure.js';
import { covers, hostOf, LOOPBACK, siteOf } from './hosts.js';

/** @typedef {'site' | 'credentials' | 'clipboard'} Power What the user can grant on a site. */

/**
 * The user's lasting choices.
 * @typedef {object} Choices
 * @property {boolean} anySite Whether every site that is not blocked may be used without asking.
 * @property {Record<Power, string[]>} always Sites and `*.` patterns.
 * @property {string[]} blocked Sites, each with its subdomains.
 */

/**
 * What holds for one session, until it ends.
 * @typedef {object} Terms
 * @property {Partial<Record<Power, string[]>>} [grants] Sites.
 * @property {string[]} [allowedDomains]
 * @property {boolean} [readOnly]
 */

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
  if (blocked.some((site) => covers(`*.${site}`, host))) {
    return new Failure('out_of_scope', `The user has blocked ${host}.`, 'Do the task without it.');
  }
  if (allowedDomains?.some((pattern) => covers(pattern, host)) === false) {
    const hint = `They are ${allowedDomains.join(', ')}.`;
    return new Failure('out_of_scope', `${host} is outside this session's allowed domains.`, hint);
  }
}

/**
 * The sites and patterns on which a power is granted, blocks and limits aside. Undefined stands for all.
 * @param {Choices} choices
 * @param {Terms} terms
 * @param {Power} power
 */
export function grantedSites({ anySite, always }, { grants }, power) {
  if (power === 'site' && anySite) return undefined;
  return [...LOOPBACK, ...always[power], ...(grants?.[power] ?? [])];
}

/**
 * @param {Choices} choices
 * @param {Terms} terms
 * @param {Power} power
 * @param {string} url
 */
export function isGrantedUnder(choices, terms, power, url) {
  if (refusalUnder(choices, terms, url)) return false;
  const site = siteOf(url);
  if (!site) return power === 'site';
  return grantedSites(choices, terms, power)?.some((pattern) => covers(pattern, site)) ?? true;
}
