// The badge and notifications. Neither takes the user's focus.

import { ignore } from '../../base/failure.js';
import { allSessions, restored, sessionsChanged } from '../../browser/sessions.js';
import { loose, looseChanged } from '../../gate/loose-tabs.js';
import { isPaused } from '../../gate/pause.js';
import { questions, questionsChanged } from '../../gate/questions.js';
import { settings, settingsChanged } from '../../gate/settings.js';
import { link, linkChanged } from '../../link/port.js';
import { headingOf, languageChanged, siteName, t } from '../wording.js';
import { choices } from './choices.js';

const HANDOFF = 'handoff:';
const GIFT = 'gift:';

/** @type {Set<string>} */
let notified = new Set();
let lastBadge = '';

/** What waits for the user, by the id of its notification. */
function waiting() {
  /** @type {Map<string, {title: string, message: string, buttons?: {title: string}[]}>} */
  const all = new Map();
  for (const { id, session, wish } of questions) {
    // The system keeps a history of notifications, so nothing of a page goes into one.
    const sites = 'sites' in wish ? wish.sites : 'site' in wish ? [wish.site] : [];
    const message = sites.map(siteName).join(', ') || ('reason' in wish && wish.reason) || '';
    all.set(id, { title: t(headingOf(wish), session.name), message });
  }
  for (const { chromeId, session, note = '' } of loose.gifts) {
    all.set(GIFT + chromeId, { title: t('wish_gift', session), message: note });
  }
  for (const { name, pause } of allSessions()) {
    if (pause?.cause !== 'handoff') continue;
    const buttons = [{ title: t('showTab') }, { title: t('done') }];
    all.set(HANDOFF + name, { title: t('wish_handoff', name), message: pause.reason ?? '', buttons });
  }
  return all;
}

/** @param {number} requests */
function badgeFor(requests) {
  const working = allSessions().filter(({ tabs }) => tabs.length > 0);
  if (requests > 0) return { text: '?', color: '#b45309', title: t('badgeRequests', requests) };
  if (settings.pauseAll || allSessions().some(isPaused))
    return { text: 'II', color: '#b91c1c', title: t('badgePaused') };
  if (!link.connected) return { text: '!', color: '#57606a', title: t('notConnected') };
  return { text: String(working.length || ''), color: '#0f766e', title: t('badgeSessions', working.length) };
}

function update() {
  const all = waiting();
  for (const id of notified) if (!all.has(id)) chrome.notifications.clear(id).catch(ignore);
  for (const [id, words] of all) {
    if (notified.has(id)) continue;
    const iconUrl = chrome.runtime.getURL('ui/icons/128.png');
    chrome.notifications.create(id, { type: 'basic', iconUrl, requireInteraction: true, ...words }).catch(ignore);
  }
  notified = new Set(all.keys());

  const { text, color, title } = badgeFor(all.size);
  if (title === lastBadge) return;
  lastBadge = title;
  chrome.action.setBadgeText({ text });
  chrome.action.setBadgeBackgroundColor({ color });
  chrome.action.setBadgeTextColor({ color: '#ffffff' });
  chrome.action.setTitle({ title: `tabwire: ${title}` });
}

/**
 * @param {string} id
 * @param {number} [button]
 */
async function onClicked(id, button) {
  await restored;
  if (id.startsWith(GIFT)) return choices.showTab({ chromeId: Number(id.slice(GIFT.length)) });
  if (id.startsWith(HANDOFF)) {
    const session = id.slice(HANDOFF.length);
    return button === 1 ? waiting().has(id) && choices.resume({ session }) : choices.showSession({ session });
  }
  try {
    await chrome.windows.update((await chrome.windows.getLastFocused()).id ?? -1, { focused: true });
    await chrome.action.openPopup();
  } catch {
    await chrome.tabs.create({ url: 'ui/panel.html' });
  }
}

/** @param {Promise<unknown>} worded Resolves once there are sessions to show, and words for them. */
export function showAlerts(worded) {
  Promise.all([chrome.notifications.getAll(), worded]).then(([shown]) => {
    notified = new Set(Object.keys(shown));
    for (const changed of [
      languageChanged,
      linkChanged,
      looseChanged,
      questionsChanged,
      sessionsChanged,
      settingsChanged,
    ])
      changed.on(update);
    update();
  });

  chrome.notifications.onClicked.addListener(onClicked);

  chrome.notifications.onButtonClicked.addListener(onClicked);
}
