// What the user can choose in the extension's own controls. Nothing else may call these: they widen access.

import { Failure } from '../../base/failure.js';
import { clip } from '../../base/text.js';
import { endSession, ownedTab } from '../../browser/ownership.js';
import { allSessions, findSession } from '../../browser/sessions.js';
import { renameProfile } from '../../features/session/profile.js';
import { auditUser } from '../../gate/audit.js';
import { setSessionGrant, setSessionLevel } from '../../gate/grants.js';
import { declineHandoff } from '../../gate/handoff.js';
import { lendTab, takeBack } from '../../gate/lending.js';
import { forgetLoose, offerTab } from '../../gate/loose-tabs.js';
import { setPause, setPauseAll } from '../../gate/pause.js';
import { questions } from '../../gate/questions.js';
import { MAX_SECRET_LENGTH } from '../../gate/replies.js';
import { saveSettings, settings } from '../../gate/settings.js';
import { runSecretCommand } from '../../gate/users-secrets.js';
import { connect } from '../../link/port.js';
import { hostOf, isLoopback, parsePattern, siteOfHost } from '../../policy/hosts.js';
import { LEVELS, LOCAL, POWERS, reaches } from '../../policy/levels.js';
import { t } from '../wording.js';
import { clearActivity } from './activity.js';

/** @import { Session } from '../../browser/sessions.js' */
/** @import { Level, Power } from '../../policy/levels.js' */

const MAX_SITES = 5000;
const MAX_COMMAND = 2000;
const MAX_IDLE_SECONDS = 86_400;

/** @param {string} name */
function sessionNamed(name) {
  const session = findSession(name);
  if (!session) throw new Failure('not_found', t('sessionEnded'));
  return session;
}

/** @param {Level | undefined} level */
function readLevel(level) {
  return LEVELS.find((each) => each === level);
}

/** @param {string} name */
function readName(name) {
  if (/^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,39}$/u.test(name)) return name;
  throw new Failure('bad_usage', t('badName'));
}

/**
 * @param {string} text
 * @param {number} max
 */
function readText(text, max) {
  if (text.length > 0 && text.length <= max) return text;
  throw new Failure('bad_usage', t('badText', max));
}

/**
 * A site as the user typed or pasted it.
 * @param {string} text
 */
function readSite(text) {
  const pattern = parsePattern(text) ?? parsePattern(hostOf(text) ?? '');
  if (!pattern) throw new Failure('bad_usage', t('notASite', t('quoted', clip(text, 60))));
  return siteOfHost(pattern);
}

/** @param {string} text */
function readEntry(text) {
  return isLoopback(readSite(text)) ? LOCAL : readSite(text);
}

/** @param {unknown[]} list */
function requireRoom(list) {
  if (list.length >= MAX_SITES) throw new Failure('too_large', t('listFull', MAX_SITES));
}

/**
 * Call `saveSettings` afterwards.
 * @param {Power | 'blocked'} list
 * @param {string} site
 * @param {boolean} isListed
 */
function setListed(list, site, isListed) {
  const sites = list === 'blocked' ? settings.blocked : settings.always[list];
  if (sites.includes(site) === isListed) return;
  if (isListed) requireRoom(sites);
  if (isListed) sites.push(site);
  else sites.splice(sites.indexOf(site), 1);
  sites.sort();
  const [added, removed] = list === 'blocked' ? ['block', 'unblock'] : [`always allow ${list}`, `revoke ${list}`];
  auditUser(isListed ? added : removed, { site });
}

/**
 * Likewise. A lasting level that the user lowers holds for the running sessions too.
 * @param {string} site
 * @param {Level | undefined} level
 */
function setLastingLevel(site, level) {
  const { [site]: _, ...others } = settings.levels;
  if (level) requireRoom(Object.keys(others));
  settings.levels = level ? { ...others, [site]: level } : others;
  auditUser(level ? `always allow site: ${level}` : 'revoke site', { site });
  for (const session of allSessions()) {
    if (level && Object.hasOwn(session.levels ?? {}, site) && reaches(session.levels?.[site], level))
      setSessionLevel(session, site, level);
  }
}

/**
 * @param {Session} session
 * @param {string} site
 * @param {{level?: Level, power?: Power, lasts: boolean}} grant
 */
function allow(session, site, { level, power, lasts }) {
  if (lasts && level) setLastingLevel(site, level);
  if (lasts && power) setListed(power, site, true);
  // No lasting choice counts for a session that started in a pause, and its own level would hide one.
  const isOwn = !lasts || session.startedInPause;
  if (power && isOwn) setSessionGrant(session, power, site, true);
  if (level) setSessionLevel(session, site, isOwn ? level : undefined);
  if (!lasts && level) auditUser(`allow site: ${level}`, { session: session.name, site });
  if (!lasts && power) auditUser(`allow ${power}`, { session: session.name, site });
}

/** @param {string} name */
function secretNamed(name) {
  return settings.secrets.find((each) => each.name === name);
}

export const choices = {
  /** @param {{id: string, answer: 'once' | 'session' | 'always' | 'never' | 'decline', level?: Level, scripts?: string, value?: string}} choice */
  answer({ id, answer, level, scripts, value = '' }) {
    const question = [...questions].find((each) => each.id === id);
    if (!question) throw new Failure('not_found', t('requestEnded'));
    const { session, wish } = question;
    const sites = 'sites' in wish ? wish.sites : 'site' in wish ? [wish.site] : [];
    const kind = wish.kind === 'confirm' ? wish.consequence : wish.kind;
    const lasts = answer === 'always';
    if (answer === 'decline') {
      auditUser(`decline ${kind}`, { session: session.name, site: sites.join(' ') || undefined });
      return question.close('declined');
    }
    for (const site of sites) {
      if (answer === 'never') setListed('blocked', site, true);
      else if (wish.kind === 'site')
        allow(session, site, { level: readLevel(level) ?? 'ask', power: scripts ? 'scripts' : undefined, lasts });
      else if (wish.kind === 'confirm') auditUser(`confirm ${kind}`, { session: session.name, site });
      else if (wish.kind !== 'secret') allow(session, site, { power: POWERS.find((power) => power === kind), lasts });
    }
    question.close('settled', wish.kind === 'secret' ? readText(value, MAX_SECRET_LENGTH) : answer);
    return lasts || answer === 'never' ? saveSettings() : undefined;
  },

  /** @param {{session: string, power: Power | 'site', site: string}} choice */
  revoke({ session, power, site }) {
    auditUser(`revoke ${power}`, { session, site });
    if (power === 'site') setSessionLevel(sessionNamed(session), site, undefined);
    else setSessionGrant(sessionNamed(session), power, site, false);
  },

  /** @param {{session?: string, site: string, level: Level}} choice Without a session, it lasts. */
  setLevel({ session, site, level }) {
    if (session) return allow(sessionNamed(session), site, { level: readLevel(level), lasts: false });
    setLastingLevel(site, readLevel(level));
    return saveSettings();
  },

  /** @param {{session: string}} choice */
  cannot({ session }) {
    auditUser('decline handoff', { session });
    declineHandoff(sessionNamed(session));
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

  /** @param {{session: string, chromeId: number | string, level?: Level}} choice With no session, it waits for one. */
  async lend({ session, chromeId, level }) {
    const tab = await chrome.tabs.get(Number(chromeId));
    if (!session) return offerTab(tab, readLevel(level));
    lendTab(sessionNamed(session), tab, readLevel(level));
    forgetLoose('offers', Number(chromeId));
  },

  /** @param {{chromeId: number}} choice */
  takeBack({ chromeId }) {
    forgetLoose('offers', chromeId);
    const tab = ownedTab(chromeId);
    return tab && takeBack(tab);
  },

  /** @param {{chromeId: number}} choice */
  dismiss({ chromeId }) {
    forgetLoose('gifts', chromeId);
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

  /** @param {{list: Power | 'site' | 'blocked', site: string, level?: Level}} choice */
  addSite({ list, site, level }) {
    if (list === 'site') setLastingLevel(readEntry(site), readLevel(level) ?? 'ask');
    // A block always takes in the subdomains.
    else if (list === 'blocked') setListed(list, readSite(site).replace('*.', ''), true);
    else setListed(list, list === 'scripts' && site.trim() === '*' ? '*' : readEntry(site), true);
    return saveSettings();
  },

  /** @param {{list: Power | 'site' | 'blocked', site: string}} choice */
  removeSite({ list, site }) {
    if (list === 'site') setLastingLevel(site, undefined);
    else setListed(list, site, false);
    return saveSettings();
  },

  /** @param {{name: string, command: string, sites: string}} choice */
  addSecret({ name, command, sites }) {
    if (secretNamed(readName(name))) throw new Failure('bad_usage', t('nameTaken', name));
    requireRoom(settings.secrets);
    const named = readText(sites.trim(), MAX_COMMAND)
      .split(/[\s,，、]+/)
      .filter(Boolean);
    settings.secrets.push({ name, command: readText(command.trim(), MAX_COMMAND), sites: named.map(readSite) });
    auditUser('add secret');
    return saveSettings();
  },

  /** @param {{name: string}} choice */
  removeSecret({ name }) {
    settings.secrets = settings.secrets.filter((each) => each.name !== name);
    auditUser('remove secret');
    return saveSettings();
  },

  /** @param {{name: string}} choice */
  async testSecret({ name }) {
    const { value, problem = '' } = await runSecretCommand(secretNamed(name)?.command ?? '');
    if (!value) throw new Failure('not_found', t('secretFails', problem));
    return { notice: t('secretWorks', [...value].length) };
  },

  /** @param {{language: string}} choice */
  setLanguage({ language }) {
    settings.language = language === 'en' || language === 'zh_CN' ? language : undefined;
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
      throw new Failure('bad_usage', t('badSeconds', MAX_IDLE_SECONDS));
    }
    settings.idleSeconds = Number(seconds);
    return saveSettings();
  },

  /** @param {{name: string}} choice */
  rename({ name }) {
    return renameProfile(readName(name));
  },

  clearLog: clearActivity,

  reconnect: connect,
};
