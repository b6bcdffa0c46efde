// The site rule of `policy/sites.js`, under the choices that this user has made.

import { Emitter } from '../base/emitter.js';
import { saveSessions } from '../browser/sessions.js';
import { hostOf, originOf } from '../policy/hosts.js';
import { isGrantedUnder, isHomemade, levelUnder, refusalUnder } from '../policy/sites.js';
import { sealFailure } from './documents.js';
import { launched, settings } from './settings.js';

/** @import { Session } from '../browser/sessions.js' */
/** @import { Level, Power } from '../policy/levels.js' */
/** @import { Choices } from '../policy/sites.js' */

/**
 * Some address may have opened or closed to some session.
 * @type {Emitter<[]>}
 */
export const accessChanged = new Emitter();

/**
 * How many uses of raw CDP each session has under way.
 * @type {WeakMap<Session, number>}
 */
export const scriptHolds = new WeakMap();

/**
 * A launched profile has none of the user's sign-ins, so it asks nothing. The clipboard is still the user's.
 * @returns {Choices}
 */
export function usersChoices() {
  if (!launched) return settings;
  return { ...settings, anySite: true, always: { ...settings.always, scripts: ['*'], credentials: ['*'] } };
}

/**
 * Whether the session has something in place that would work as a script on any site that is open to it.
 * @param {Session} session
 */
export function isHeldToScripts(session) {
  return !!scriptHolds.get(session) || session.tabs.some(({ hooks }) => hooks?.length);
}

/**
 * @param {Session} session
 * @param {string} url
 */
export function refusalOf(session, url) {
  return (
    refusalUnder(usersChoices(), session, url) ?? (isHeldToScripts(session) ? sealFailure(session, url) : undefined)
  );
}

/**
 * @param {Session} session
 * @param {string} url
 */
export function levelAt(session, url) {
  return levelUnder(usersChoices(), session, url);
}

/**
 * @param {Session} session
 * @param {Power | 'site'} power
 * @param {string} url
 * @returns {boolean}
 */
export function hasGrant(session, power, url) {
  if (!isGrantedUnder(usersChoices(), session, power, url)) return false;
  if (power !== 'site' || !isHeldToScripts(session) || !hostOf(url)) return true;
  return hasGrant(session, 'scripts', url) && !sealFailure(session, url);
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

/**
 * Likewise.
 * @param {Session} session
 * @param {string} site
 * @param {Level | undefined} level
 */
export function setSessionLevel(session, site, level) {
  const { [site]: _, ...others } = session.levels ?? {};
  session.levels = level ? { ...others, [site]: level } : others;
  saveSessions();
  accessChanged.emit();
}
