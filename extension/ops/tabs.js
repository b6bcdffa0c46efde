// Ops for a session's tabs, and for sessions.

import { Failure } from '../failure.js';
import { originOf } from '../gate/hosts.js';
import { isNarrowed } from '../gate/limits.js';
import { isPaused } from '../gate/pause.js';
import { shownPage } from '../gate/tellable.js';
import { hello } from '../link/profile.js';
import { allSessions, saveSessions } from '../sessions/store.js';
import { chooseTab, closeTab, endSession, tabsOf } from '../tabs/ownership.js';
import { count } from '../text.js';

/** @import { Session } from '../sessions/store.js' */

/** @param {Session | undefined} session */
async function listTabs(session) {
  const tabs = (session ? tabsOf(session) : []).map(async (tab) => {
    const { id, chromeId, record, session } = tab;
    const { title = '', url = '' } = await chrome.tabs.get(chromeId).catch(() => ({ title: '', url: '' }));
    // A tab that has no page yet is named after the address that it is loading.
    const page = (url && shownPage(tab, title, url)) || { title: url && '(not allowed)', url: originOf(url) };
    return { tabId: id, label: record.label, ...page, active: id === session.current, lent: record.lent };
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
      if (all && isNarrowed(call.session)) {
        throw new Failure('out_of_scope', 'A narrowed session can close only itself.');
      }
      const named = all ? allSessions() : [call.session].filter(Boolean);
      const sessions = named.filter((session) => !isPaused(session));
      const paused = named.length - sessions.length;
      const tabs = sessions.flatMap((session) => session.tabs);
      const lent = tabs.filter((tab) => tab.lent).length;
      await Promise.all(sessions.map(endSession));
      const left = paused ? `; left ${count(paused, 'session')} that the user controls` : '';
      return { message: `closed ${count(tabs.length - lent, 'tab')}${lent ? `, gave back ${lent}` : ''}${left}` };
    },
  },
};
