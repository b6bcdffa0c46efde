// The site rule of `policy/sites.js`, under the choices that this user has made.

import { Emitter } from '../base/emitter.js';
import { saveSessions } from '../browser/sessions.js';
import { hostOf, originOf } from '../policy/hosts.js';
import { isGrantedUnder, isHomemade, refusalUnder } from '../policy/sites.js';
import { launched, settings } from './settings.js';

/** @import { Session } from '../browser/sessions.js' */
/** @import { Choices, Power } from '../policy/sites.js' */

/**
 * Some address may have opened or closed to some session.
 * @type {Emitter<[]>}
 */
export const accessChanged = new Emitter();

/** @returns {Choices} */
export function usersChoices() {
  return launched ? { ...settings, anySite: true } : settings;
}

/**
 * @param {Session} session
 * @param {string} url
 */
export function refusalOf(session, url) {
  return refusalUnder(usersChoices(), session, url);
}

/**
 * @param {Session} session
 * @param {Power} power
 * @param {string} url
 */
export function hasGrant(session, power, url) {
  return isGrantedUnder(usersChoices(), session, power, url);
}

/**
 * Whether the session may use this address now. It never asks the user.
 * @param {Session} session
 * @param {string} url
 */
export function isUrlOpen(session, url) {
  return hasGrant(session, 'site', url);
}

/**
 * Like `isUrlOpen`, and also for what a page makes by itself.
 * @param {Session} session
 * @param {string} url
 */
export function isAddressOpen(session, url) {
  return isHomemade(url) || isUrlOpen(session, url);
}

/**
 * The address, or only its origin where the session may not use it.
 * @param {Session} session
 * @param {string} url
 */
export function tellableUrl(session, url) {
  if (isAddressOpen(session, url)) return url;
  return hostOf(url) ? `${originOf(url)}/` : 'about:blank';
}

/**
 * Only for what the user chose in the extension's own controls.
 * @param {Session} session
 * @param {Power} power
 * @param {string} site
 * @param {boolean} granted
 */
export function setSessionGrant(session, power, site, granted) {
  const others = session.grants?.[power]?.filter((each) => each !== site) ?? [];
  session.grants = { ...session.grants, [power]: granted ? [...others, site] : others };
  saveSessions();
  accessChanged.emit();
}
