// The worker's side of the user's controls: it keeps the open pages up to date and takes their choices.

import { ignore } from '../../base/failure.js';
import { restored, sessionsChanged } from '../../browser/sessions.js';
import { profileChanged } from '../../features/session/profile.js';
import { looseChanged } from '../../gate/loose-tabs.js';
import { questionsChanged } from '../../gate/questions.js';
import { settings, settingsChanged } from '../../gate/settings.js';
import { linkChanged } from '../../link/port.js';
import { useLanguage } from '../wording.js';
import { activityChanged, followActivity } from './activity.js';
import { showAlerts } from './alerts.js';
import { choices } from './choices.js';
import { markTabs } from './marker.js';
import { offerMenus } from './menus.js';
import { drawConfirmations, showLive } from './pictures.js';
import { currentState } from './state.js';

const REFRESH_MS = 100;

/** @type {Set<chrome.runtime.Port>} */
const pages = new Set();
let refreshPending = false;

/**
 * A content script has our id too, but the origin of its page. No web page can frame or open ours.
 * @param {chrome.runtime.MessageSender | undefined} sender
 */
function isOurPage(sender) {
  return sender?.origin === location.origin && Boolean(sender.url?.startsWith(chrome.runtime.getURL('ui/')));
}

async function publish() {
  await restored;
  const state = await currentState();
  for (const page of pages) page.postMessage(state);
}

function refresh() {
  if (refreshPending || pages.size === 0) return;
  refreshPending = true;
  setTimeout(() => {
    refreshPending = false;
    publish();
  }, REFRESH_MS);
}

export function startUi() {
  const worded = restored.then(() => useLanguage(settings.language));
  settingsChanged.on(() => useLanguage(settings.language));
  followActivity();
  showAlerts(worded);
  offerMenus();
  drawConfirmations();
  markTabs(worded);

  for (const changed of [
    activityChanged,
    linkChanged,
    looseChanged,
    profileChanged,
    questionsChanged,
    sessionsChanged,
    settingsChanged,
  ]) {
    changed.on(refresh);
  }

  chrome.tabs.onUpdated.addListener(refresh);

  chrome.tabs.onActivated.addListener(refresh);

  chrome.tabs.onRemoved.addListener(refresh);

  chrome.runtime.onConnect.addListener((port) => {
    if (!/^(ui$|live )/.test(port.name)) return;
    if (!isOurPage(port.sender)) return port.disconnect();
    if (port.name !== 'ui') return void showLive(port, port.name.slice('live '.length));
    pages.add(port);
    port.onDisconnect.addListener(() => pages.delete(port));
    publish();
  });

  chrome.runtime.onMessage.addListener(({ choice, ...details }, sender, respond) => {
    if (!isOurPage(sender) || !Object.hasOwn(choices, choice)) return;
    worded
      .then(/** @returns {unknown} */ () => choices[/** @type {keyof typeof choices} */ (choice)](details))
      .then(
        (result) => respond({ notice: /** @type {{notice?: string} | undefined} */ (result)?.notice }),
        (error) => respond({ problem: error.message }),
      );
    return true;
  });

  // An extension that a command line or a policy loads must not open a tab over the user's work.
  chrome.runtime.onInstalled.addListener(async ({ reason }) => {
    if (reason !== 'install') return;
    const [front] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
    if (/^\w+:\/\/extensions\b|^https:\/\/chromewebstore\.google\.com\//.test(front?.url ?? '')) {
      chrome.tabs.create({ url: 'ui/welcome.html' }).catch(ignore);
    }
  });
}
