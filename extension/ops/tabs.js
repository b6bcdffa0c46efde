// Ops for a session's tabs, and for sessions.

import { hello } from '../link/profile.js';
import { allSessions, saveSessions } from '../sessions/store.js';
import { chooseTab, closeTab, endSession, tabsOf } from '../tabs/ownership.js';
import { count } from '../text.js';

/** @import { Session } from '../sessions/store.js' */

/** @param {Session | undefined} session */
async function listTabs(session) {
  const tabs = (session ? tabsOf(session) : []).map(async ({ id, chromeId, record }) => {
    const { title = '', url = '' } = await chrome.tabs.get(chromeId).catch(() => ({ title: '', url: '' }));
    return { tabId: id, label: record.label, title, url, active: id === session?.current, lent: record.lent };
  });
  return { tabs: await Promise.all(tabs) };
}

/** @type {Record<string, import('../link/pipeline.js').Op>} */
export const tabOps = {
  status: { access: 'manage', needs: 'none', run: () => hello() },
  sessionList: { access: 'manage', needs: 'none', run: () => ({ sessions: allSessions().map(({ name }) => name) }) },
  tabList: { access: 'read', needs: 'none', run: ({ session }) => listTabs(session) },
  tabSwitch: {
    access: 'read',
    needs: 'none',
    run({ session }, { id }) {
      if (id) {
        const tab = chooseTab(session, id);
        session.current = tab.id;
        saveSessions();
      }
      return listTabs(session);
    },
  },
  tabClose: {
    access: 'navigate',
    needs: 'none',
    async run({ session, scope }, { id }) {
      const tab = chooseTab(session, id ?? scope.tab);
      const closing = closeTab(tab);
      session.current ??= session.tabs.at(-1)?.id;
      await closing;
      const done = tab.record.lent ? `gave ${tab.id} back to the user` : `closed ${tab.id}`;
      return { message: session.current ? `${done}; the current tab is ${session.current}` : done };
    },
  },
  close: {
    access: 'navigate',
    needs: 'none',
    async run(call, { all }) {
      const sessions = all ? allSessions() : [call.session].filter(Boolean);
      const tabs = sessions.flatMap((session) => session.tabs);
      const lent = tabs.filter((tab) => tab.lent).length;
      await Promise.all(sessions.map(endSession));
      return { message: `closed ${count(tabs.length - lent, 'tab')}${lent ? `, gave back ${lent}` : ''}` };
    },
  },
};
