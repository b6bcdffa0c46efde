// The context menu and the keyboard shortcuts.

import { ignore } from '../../base/failure.js';
import { ownedTab } from '../../browser/ownership.js';
import { allSessions, restored, sessionsChanged } from '../../browser/sessions.js';
import { actionsOf } from './activity.js';
import { choices } from './choices.js';

const LEND = 'lend:';

/** @type {string | undefined} */
let listed;
let rebuilt = Promise.resolve();

function updateMenu() {
  const names = allSessions().map(({ name }) => name);
  if (String(names) === listed) return;
  listed = String(names);
  const rebuild = async () => {
    await chrome.contextMenus.removeAll();
    for (const name of names.length > 0 ? names : ['default']) {
      const documentUrlPatterns = ['http://*/*', 'https://*/*'];
      chrome.contextMenus.create({ id: LEND + name, title: `Lend this tab to ${name}`, documentUrlPatterns });
    }
  };
  rebuilt = rebuilt.then(rebuild).catch(ignore);
}

export function offerMenus() {
  restored.then(updateMenu);

  sessionsChanged.on(updateMenu);

  chrome.contextMenus.onClicked.addListener(async ({ menuItemId }, tab) => {
    await restored;
    await choices.lend({ session: String(menuItemId).slice(LEND.length), chromeId: tab?.id ?? -1 }).catch((error) => {
      const iconUrl = chrome.runtime.getURL('ui/icons/128.png');
      chrome.notifications.create({ type: 'basic', iconUrl, title: 'The tab was not lent', message: error.message });
    });
  });

  // A shortcut only ever pauses: pressing it twice in a hurry must not resume.
  chrome.commands.onCommand.addListener(async (command, tab) => {
    await restored;
    if (command === 'pause-all') return choices.pauseAll();
    const lastToAct = allSessions().sort((a, b) => (actionsOf(b)[0]?.id ?? 0) - (actionsOf(a)[0]?.id ?? 0))[0];
    const session = ownedTab(tab?.id)?.session ?? lastToAct;
    if (session) choices.pause({ session: session.name });
  });
}
