// All that the extension's pages show, as plain data.

import { ignore } from '../../base/failure.js';
import { clip } from '../../base/text.js';
import { colorOf } from '../../browser/group.js';
import { ownedTab } from '../../browser/ownership.js';
import { allSessions } from '../../browser/sessions.js';
import { hello } from '../../features/session/profile.js';
import { loose } from '../../gate/loose-tabs.js';
import { isPaused } from '../../gate/pause.js';
import { questions } from '../../gate/questions.js';
import { launched, settings } from '../../gate/settings.js';
import { link } from '../../link/port.js';
import { siteOf } from '../../policy/hosts.js';
import { levelUnder } from '../../policy/sites.js';
import { activityOf, logRevision } from './activity.js';

/** @typedef {Awaited<ReturnType<typeof currentState>>} State */

/** @param {chrome.tabs.Tab | undefined} tab */
function describeTab(tab) {
  return { title: clip(tab?.title ?? '', 80), site: siteOf(tab?.url ?? '') ?? '' };
}

export async function currentState() {
  const [{ profileName }, tabs, window] = await Promise.all([
    hello(),
    chrome.tabs.query({}),
    chrome.windows.getLastFocused({ windowTypes: ['normal'] }).catch(ignore),
  ]);
  const sessions = allSessions().map((session) => ({
    name: session.name,
    color: colorOf(session),
    paused: isPaused(session),
    pause: session.pause,
    readOnly: session.readOnly,
    allowedDomains: session.allowedDomains,
    levels: session.levels ?? {},
    grants: session.grants ?? {},
    tabs: session.tabs.map(({ chromeId, lent }) => ({
      chromeId,
      lent,
      ...describeTab(tabs.find(({ id }) => id === chromeId)),
    })),
    ...activityOf(session),
  }));
  const withTab = (/** @type {{chromeId: number}} */ { chromeId }) =>
    describeTab(tabs.find(({ id }) => id === chromeId));
  const isFree = (/** @type {number | undefined} */ id) =>
    !ownedTab(id) && !loose.offers.some(({ chromeId }) => chromeId === id);
  const lendable = tabs
    .filter(({ id, url = '' }) => siteOf(url) && isFree(id))
    .sort((first, second) => (second.lastAccessed ?? 0) - (first.lastAccessed ?? 0))
    .map((tab) => ({
      chromeId: tab.id,
      inFront: tab.active && tab.windowId === window?.id,
      level: levelUnder(settings, {}, tab.url ?? ''),
      ...describeTab(tab),
    }));
  return {
    ...{ link, profileName, launched, settings, sessions, lendable, logRevision },
    questions: [...questions].map(({ id, session, wish }) => ({
      id,
      session: session.name,
      wish,
      startedInPause: session.startedInPause,
    })),
    offers: loose.offers.map((offer) => ({ ...offer, ...withTab(offer) })),
    gifts: loose.gifts.map((gift) => ({ ...gift, ...withTab(gift) })),
  };
}
