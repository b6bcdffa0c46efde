// When a tab that the user can see is covered, so that input to it leaves their focus where it is.

import { cover, coveredTabs, uncover } from '../browser/cover.js';
import { onCdp, tabDetached } from '../browser/events.js';
import { callEnded, callsOn } from './calls.js';
import { handleOf, rawOf } from './handles.js';

/** @import { Tab } from '../browser/tab.js' */
/** @import { Call } from './calls.js' */

/** A CDP client's action has no end that we can see. */
const STREAM_LINGER_MS = 500;

/** @type {WeakMap<Tab, ReturnType<typeof setTimeout>>} */
const lingering = new WeakMap();

/**
 * @param {Call} call
 * @param {{type?: string}} event
 */
export function keepFocus(call, { type }) {
  const tab = rawOf(call.tab);
  const covering = type === 'mouseWheel' ? undefined : cover(tab);
  if (covering && call.streams) {
    clearTimeout(lingering.get(tab));
    lingering.set(
      tab,
      setTimeout(() => lingering.delete(tab) && uncoverIdleTabs(), STREAM_LINGER_MS),
    );
  }
  return covering;
}

function uncoverIdleTabs() {
  for (const tab of coveredTabs()) {
    const isBusy = lingering.has(tab) || callsOn(handleOf(tab)).some(({ access }) => access === 'act');
    // Chrome shows a waiting dialog as soon as its tab is in front.
    if (!isBusy && (!tab.dialog || tab.dialog.answer)) uncover(tab);
  }
}

export function uncoverWhenDone() {
  callEnded.on(uncoverIdleTabs);
  onCdp('Page.javascriptDialogClosed', uncoverIdleTabs);
  tabDetached.on(uncover);
  chrome.windows.onFocusChanged.addListener(async (windowId) => {
    for (const tab of coveredTabs()) {
      const now = await chrome.tabs.get(tab.chromeId).catch(() => undefined);
      if (now?.windowId === windowId) uncover(tab);
    }
  });
}
