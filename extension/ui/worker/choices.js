// What the user can choose in the extension's own controls. Nothing else may call these: they widen access.

import { Failure } from '../../base/failure.js';
import { quote } from '../../base/text.js';
import { endSession, ownedTab } from '../../browser/ownership.js';
import { findSession, openSession } from '../../browser/sessions.js';
import { renameProfile } from '../../features/session/profile.js';
import { auditUser } from '../../gate/audit.js';
import { setSessionGrant } from '../../gate/grants.js';
import { lendTab, takeBack } from '../../gate/lending.js';
import { setPause, setPauseAll } from '../../gate/pause.js';
import { questions } from '../../gate/questions.js';
import { saveSettings, settings } from '../../gate/settings.js';
import { connect } from '../../link/port.js';
import { hostOf, parsePattern, siteOfHost } from '../../policy/hosts.js';

/** @import { Power } from '../../policy/sites.js' */

const MAX_SITES = 5000;
const MAX_IDLE_SECONDS = 86_400;

/** @param {string} name */
function sessionNamed(name) {
  const session = findSession(name);
  if (!session) throw new Failure('not_found', 'That session has ended.');
  return session;
}

/** @param {Power | 'blocked'} list */
function sitesIn(list) {
  return list === 'blocked' ? settings.blocked : settings.always[list];
}

/**
 * A site as the user typed or pasted it.
 * @param {string} text
 */
function readSite(text) {
  const pattern = parsePattern(text) ?? parsePattern(hostOf(text) ?? '');
  if (!pattern) throw new Failure('bad_usage', `${quote(text, 60)} is not a site. Write it like example.com.`);
  return siteOfHost(pattern);
}

/**
 * @param {Power | 'blocked'} list
 * @param {string} site
 */
function addSite(list, site) {
  const sites = sitesIn(list);
  if (sites.includes(site)) return;
  if (sites.length >= MAX_SITES) throw new Failure('too_large', `A list holds at most ${MAX_SITES} sites.`);
  sites.push(site);
  sites.sort();
  auditUser(list === 'blocked' ? 'block' : `always allow ${list}`, { site });
  return saveSettings();
}

export const choices = {
  /** @param {{id: string, answer: 'session' | 'always' | 'never' | 'decline'}} choice */
  answer({ id, answer }) {
    const question = [...questions].find((each) => each.id === id);
    if (!question) throw new Failure('not_found', 'That request has ended.');
    const { session, kind, subject } = question;
    if (answer === 'decline' || kind === 'tab') {
      auditUser(`decline ${kind}`, { session: session.name, site: kind === 'tab' ? undefined : subject });
      return question.close('declined');
    }
    if (answer !== 'session') return addSite(answer === 'never' ? 'blocked' : kind, subject);
    auditUser(`allow ${kind}`, { session: session.name, site: subject });
    setSessionGrant(session, kind, subject, true);
  },

  /** @param {{session: string, power: Power, site: string}} choice */
  revoke({ session, power, site }) {
    auditUser(`revoke ${power}`, { session, site });
    setSessionGrant(sessionNamed(session), power, site, false);
  },

  /** @param {{session: string}} choice */
  pause({ session }) {
    auditUser('pause', { session });
    setPause(sessionNamed(session), { cause: 'button' });
  },

  /** @param {{session: string}} choice */
  resume({ session }) {
    auditUser('resume', { session });
    setPause(sessionNamed(session), undefined);
  },

  pauseAll() {
    auditUser('pause all');
    return setPauseAll('button');
  },

  resumeAll() {
    auditUser('resume all');
    return setPauseAll(undefined);
  },

  /** @param {{session: string}} choice */
  end({ session }) {
    auditUser('end session', { session });
    return endSession(sessionNamed(session));
  },

  /** @param {{session: string, chromeId: number | string}} choice */
  async lend({ session, chromeId }) {
    const tab = await chrome.tabs.get(Number(chromeId));
    lendTab(openSession(session), tab);
  },

  /** @param {{chromeId: number}} choice */
  takeBack({ chromeId }) {
    const tab = ownedTab(chromeId);
    return tab && takeBack(tab);
  },

  /** @param {{chromeId: number}} choice */
  async showTab({ chromeId }) {
    const tab = await chrome.tabs.update(chromeId, { active: true });
    if (tab) await chrome.windows.update(tab.windowId, { focused: true });
  },

  /** @param {{session: string}} choice */
  showSession({ session }) {
    const { tabs, current } = sessionNamed(session);
    const record = tabs.find(({ id }) => id === current) ?? tabs.at(-1);
    return record && choices.showTab(record);
  },

  /** @param {{list: Power | 'blocked', site: string}} choice */
  addSite({ list, site }) {
    // A block always takes in the subdomains.
    return addSite(list, list === 'blocked' ? readSite(site).replace('*.', '') : readSite(site));
  },

  /** @param {{list: Power | 'blocked', site: string}} choice */
  removeSite({ list, site }) {
    const sites = sitesIn(list);
    if (!sites.includes(site)) return;
    sites.splice(sites.indexOf(site), 1);
    auditUser(list === 'blocked' ? 'unblock' : `revoke ${list}`, { site });
    return saveSettings();
  },

  /** @param {{anySite: boolean}} choice */
  setAnySite({ anySite }) {
    settings.anySite = anySite;
    auditUser(anySite ? 'allow any site' : 'ask for each site');
    return saveSettings();
  },

  /** @param {{seconds: string}} choice */
  setIdle({ seconds }) {
    if (!(Number(seconds) >= 1 && Number(seconds) <= MAX_IDLE_SECONDS)) {
      throw new Failure('bad_usage', `Give 1 to ${MAX_IDLE_SECONDS} seconds.`);
    }
    settings.idleSeconds = Number(seconds);
    return saveSettings();
  },

  /** @param {{name: string}} choice */
  rename({ name }) {
    if (!/^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,39}$/u.test(name)) {
      throw new Failure('bad_usage', "A name has up to 40 letters, digits, '-', '_' and '.'.");
    }
    return renameProfile(name);
  },

  reconnect: connect,
};
