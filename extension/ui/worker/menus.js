// The context menu and the keyboard shortcuts.

import { ignore } from '../../base/failure.js';
import { ownedTab } from '../../browser/ownership.js';
import { allSessions, restored, sessionsChanged } from '../../browser/sessions.js';
import { languageChanged, t } from '../wording.js';
import { activityOf } from './activity.js';
import { choices } from './choices.js';

const LEND = 'lend:';

/** @type {string | undefined} */
let listed;
let rebuilt = Promise.resolve();

function updateMenu() {
  const names = [...allSessions().map(({ name }) => name), ''];
  const titles = names.map((name) => t('lendThisTabTo', name || t('nextAgent')));
  if (String(titles) === listed || !titles[0]) return;
  listed = String(titles);
  const rebuild = async () => {
    await chrome.contextMenus.removeAll();
    for (const [index, name] of names.entries()) {
      const documentUrlPatterns = ['http://*/*', 'https://*/*'];
      chrome.contextMenus.create({ id: LEND + name, title: titles[index], documentUrlPatterns });
    }
  };
  rebuilt = rebuilt.then(rebuild).catch(ignore);
}

export function offerMenus() {
  languageChanged.on(updateMenu);
  sessionsChanged.on(updateMenu);

  chrome.contextMenus.onClicked.addListener(async ({ menuItemId }, tab) => {
    await restored;
    await choices.lend({ session: String(menuItemId).slice(LEND.length), chromeId: tab?.id ?? -1 }).catch((error) => {
      const iconUrl = chrome.runtime.getURL('ui/icons/128.png');
      chrome.notifications.create({ type: 'basic', iconUrl, title: t('notLent'), message: error.message });
    });
  });

  // A shortcut only ever pauses: pressing it twice in a hurry must not resume.
  chrome.commands.onCommand.addListener(async (command, tab) => {
    await restored;
    if (command === 'pause-all') return choices.pauseAll();
    const lastToAct = allSessions().sort(
      (a, b) => (activityOf(b).last?.time ?? 0) - (activityOf(a).last?.time ?? 0),
    )[0];
    const session = ownedTab(tab?.id)?.session ?? lastToAct;
    if (session) choices.pause({ session: session.name });
  });
}
