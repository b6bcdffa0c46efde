// The site rule: what a session may do at an address, given the user's choices and the session's own limits.

import { Emitter } from '../emitter.js';
import { Failure } from '../failure.js';
import { saveSessions } from '../sessions/store.js';
import { pageWorld } from '../worlds/world.js';
import { covers, hostOf, isLoopback, siteOfHost } from './hosts.js';
import { launched, settings, settingsChanged } from './settings.js';

/** @import { Session } from '../sessions/store.js' */
/** @import { Frame } from '../tabs/frames.js' */
/** @import { Power } from './settings.js' */

/**
 * Some address may have opened or closed to some session.
 * @type {Emitter<[]>}
 */
export const accessChanged = new Emitter();
settingsChanged.on(() => accessChanged.emit());

const BLANK = /^(about:blank([?#].*)?)?$/;

/** @param {string} host */
function isBlocked(host) {
  return settings.blocked.some((site) => covers(`*.${site}`, host));
}

/**
 * Why there is no use in asking the user for this address, if that is so.
 * @param {Session} session
 * @param {string} url
 */
export function refusalOf(session, url) {
  if (BLANK.test(url)) return undefined;
  const host = hostOf(url);
  if (!host) return new Failure('out_of_scope', 'Only http and https pages can be used.');
  if (isBlocked(host)) return new Failure('out_of_scope', `The user has blocked ${host}.`, 'Do the task without it.');
  if (session.allowedDomains?.some((pattern) => covers(pattern, host)) === false) {
    const hint = `They are ${session.allowedDomains.join(', ')}.`;
    return new Failure('out_of_scope', `${host} is outside this session's allowed domains.`, hint);
  }
}

/**
 * @param {Session} session
 * @param {Power} power
 * @param {string} url
 */
export function hasGrant(session, power, url) {
  if (refusalOf(session, url)) return false;
  const host = hostOf(url);
  if (!host) return power === 'site';
  if (isLoopback(host) || (power === 'site' && (launched || settings.anySite))) return true;
  const site = siteOfHost(host);
  return [...settings.always[power], ...(session.grants?.[power] ?? [])].some((pattern) => covers(pattern, site));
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
 * The address that decides who may see a frame. A blank page belongs to the site that made it.
 * @param {Frame} frame
 */
export function addressOf(frame) {
  const url = frame.unreachableUrl ?? frame.url;
  if (!BLANK.test(url)) return url;
  const maker = pageWorld(frame)?.description.origin ?? '';
  return /^\w[\w-]*:/.test(maker) ? maker : url;
}

/**
 * Whether the session may see into a frame and give it input.
 * @param {Frame} frame
 * @returns {boolean}
 */
export function isFrameOpen(frame) {
  if (frame.parent && !isFrameOpen(frame.parent)) return false;
  const url = addressOf(frame);
  const isParentsOwn = frame.parent && /^(about:|data:|blob:null\/)/.test(url);
  return isParentsOwn || isUrlOpen(frame.tab.session, url);
}
