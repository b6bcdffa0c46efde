// The badge and notifications. Neither takes the user's focus.

import { ignore } from '../../base/failure.js';
import { count } from '../../base/text.js';
import { allSessions, restored, sessionsChanged } from '../../browser/sessions.js';
import { isPaused } from '../../gate/pause.js';
import { questions, questionsChanged } from '../../gate/questions.js';
import { settings, settingsChanged } from '../../gate/settings.js';
import { link, linkChanged } from '../../link/port.js';
import { WISHES } from '../wording.js';
import { choices } from './choices.js';

const HANDOFF = 'handoff:';

/** @type {Set<string>} */
let notified = new Set();
let lastBadge = '';

/** What waits for the user, by the id of its notification. */
function waiting() {
  /** @type {Map<string, {title: string, message: string, buttons?: {title: string}[]}>} */
  const all = new Map();
  for (const { id, session, kind, subject } of questions) {
    all.set(id, { title: `${session.name} ${WISHES[kind]}`, message: subject });
  }
  for (const { name, pause } of allSessions()) {
    if (pause?.cause !== 'handoff') continue;
    const buttons = [{ title: 'Show the tab' }, { title: 'Done' }];
    all.set(HANDOFF + name, { title: `${name} ${WISHES.handoff}`, message: pause.reason ?? '', buttons });
  }
  return all;
}

/** @param {number} requests */
function badgeFor(requests) {
  const working = allSessions().filter(({ tabs }) => tabs.length > 0);
  if (requests > 0) return { text: '?', color: '#b45309', title: `${count(requests, 'request')} for you` };
  if (settings.pauseAll || allSessions().some(isPaused)) return { text: 'II', color: '#b91c1c', title: 'paused' };
  if (!link.connected) return { text: '!', color: '#57606a', title: 'not connected' };
  return { text: String(working.length || ''), color: '#0f766e', title: count(working.length, 'session') };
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

export function showAlerts() {
  Promise.all([chrome.notifications.getAll(), restored]).then(([shown]) => {
    notified = new Set(Object.keys(shown));
    for (const changed of [linkChanged, questionsChanged, sessionsChanged, settingsChanged]) changed.on(update);
    update();
  });

  chrome.notifications.onClicked.addListener(onClicked);

  chrome.notifications.onButtonClicked.addListener(onClicked);
}
