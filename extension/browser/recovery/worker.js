// Brings a stopped worker back at once, and takes up the tabs that its predecessor had attached.

import { ignore } from '../../base/failure.js';
import { attach } from '../attach.js';
import { documentArrived, tabDetached } from '../events.js';
import { ownedTab, tabsOf } from '../ownership.js';
import { allSessions, restored } from '../sessions.js';

/** @import { Tab } from '../tab.js' */

const PORT_NAME = 'wake';

/** @type {WeakMap<Tab, chrome.runtime.Port>} */
const ports = new WeakMap();

/**
 * Runs as a content script. The port closes when the worker stops, and opening another is an event that starts it.
 * @param {string} name
 */
function wakeWorkerWhenItStops(name) {
  chrome.runtime.connect({ name }).onDisconnect.addListener(() => {
    void chrome.runtime.lastError;
    setTimeout(() => chrome.runtime?.id && chrome.runtime.connect().disconnect(), 50);
  });
}

export function surviveWorkerStops() {
  documentArrived.on(({ parent, tab }) => {
    if (parent) return;
    const script = {
      injectImmediately: true,
      func: wakeWorkerWhenItStops,
      args: /** @type {[string]} */ ([PORT_NAME]),
    };
    chrome.scripting.executeScript({ target: { tabId: tab.chromeId }, ...script }).catch(ignore);
  });

  chrome.runtime.onConnect.addListener((port) => {
    if (port.name !== PORT_NAME) return;
    // A page that enters the back/forward cache closes its port with an error.
    port.onDisconnect.addListener(() => void chrome.runtime.lastError);
    const tab = ownedTab(port.sender?.tab?.id);
    if (tab?.attachment) ports.set(tab, port);
    else port.disconnect();
  });

  tabDetached.on((tab) => ports.get(tab)?.disconnect());

  // Chrome keeps an attachment through a restart, and would hold each new frame for a debugger that no longer listens.
  restored.then(() => {
    for (const tab of allSessions().flatMap(tabsOf)) {
      tab
        .send('Inspector.enable')
        .then(() => attach(tab))
        .catch(ignore);
    }
  });
}
