// `tab`, `tab close` and `close`.

import { count } from '../../base/text.js';
import {
  askForTab,
  chosenTab,
  closeSessions,
  closeTab,
  describeTab,
  enterTab,
  saveSessions,
  tabsOf,
} from '../../gate/index.js';
import { arrive } from '../navigation/arrival.js';
import { refuseIfMovedByAnother } from './callers.js';

/** @import { Call } from '../../gate/index.js' */
/** @import { Ops } from '../../generated/contract.js' */

/** @param {Call} call */
export async function listTabs({ session }) {
  const tabs = tabsOf(session).map(async (tab) => {
    const { label, title, url } = await describeTab(tab);
    return { tabId: tab.id, label, title, url, active: tab.id === session.current, lent: tab.isLent };
  });
  return { tabs: await Promise.all(tabs) };
}

/**
 * @param {Call} call
 * @param {Ops['tabSwitch']['params']} params
 */
export function switchTab(call, { id }) {
  if (id) {
    const tab = chosenTab(call, id);
    tab.session.current = tab.id;
    saveSessions();
  }
  return listTabs(call);
}

/**
 * @param {Call} call
 * @param {Ops['tabClose']['params']} params
 */
export async function closeChosenTab(call, { id }) {
  const tab = chosenTab(call, id);
  const { session } = tab;
  if (!id) refuseIfMovedByAnother(call);
  const closing = closeTab(tab);
  session.current ??= session.tabs.at(-1)?.id;
  await closing;
  const done = tab.isLent ? `gave ${tab.id} back to the user` : `closed ${tab.id}`;
  return { message: session.current ? `${done}; the current tab is ${session.current}` : done };
}

/**
 * @param {Call} call
 * @param {Ops['tabRequest']['params']} params
 */
export async function requestTab(call, { reason }) {
  await askForTab(call, reason);
  await enterTab(call, chosenTab(call, call.session.current), {});
  return arrive(call);
}

/**
 * @param {Call} call
 * @param {Ops['close']['params']} params
 */
export async function closeSession(call, { all }) {
  const { closed, lent, paused } = await closeSessions(call, !!all);
  const left = paused ? `; left ${count(paused, 'session')} that the user controls` : '';
  return { message: `closed ${count(closed, 'tab')}${lent ? `, gave back ${lent}` : ''}${left}` };
}
