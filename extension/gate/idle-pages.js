// A page that moves on by itself while the debugger is away waits for it to come back. Network rules could only stop the
// request, and a service worker of the site that it leads to, perhaps by a redirect, would fetch it past them.

import { ignore } from '../base/failure.js';
import { attach } from '../browser/attach.js';
import { tabDetached, tabJoined, targetAttached } from '../browser/events.js';
import { ownedTab, tabsOf } from '../browser/ownership.js';
import { restored } from '../browser/sessions.js';
import { leaveToDebugger } from './network-rules.js';
import { isPaused, pauseChanged } from './pause.js';

/** @import { Tab } from '../browser/tab.js' */

/**
 * Runs as a content script, also in documents that the debugger never saw, so it can use nothing from a module.
 * @param {boolean} isOn
 */
function holdNavigations(isOn) {
  const world = /** @type {{tabwireHolds?: boolean}} */ (globalThis);
  const isListening = Object.hasOwn(world, 'tabwireHolds');
  if (isOn || isListening) world.tabwireHolds = isOn;
  if (isListening || !isOn) return;
  /** @type {Event | undefined} */
  let latest;
  /** @param {NavigateEvent} event To pass on its `info` and state from this world crashes the page. */
  const repeat = ({ destination, formData, sourceElement, navigationType }) => {
    const { url } = destination;
    if (!formData && navigationType === 'replace') return location.replace(url);
    const original = (formData && /** @type {HTMLButtonElement} */ (sourceElement)?.form) || sourceElement;
    const copy = document.createElement(formData ? 'form' : 'a');
    for (const name of ['rel', 'referrerpolicy', 'enctype', 'accept-charset'])
      copy.setAttribute(name, sourceElement?.getAttribute(`form${name}`) ?? original?.getAttribute(name) ?? '');
    if (copy instanceof HTMLAnchorElement) return Object.assign(copy, { href: url, target: '_self' }).click();
    copy.addEventListener('formdata', (event) => {
      event.stopPropagation();
      for (const [name, value] of formData ?? []) event.formData.append(name, value);
    });
    document.documentElement
      .appendChild(Object.assign(copy, { action: url, method: 'post', target: '_self' }))
      .submit();
    copy.remove();
  };
  window.navigation?.addEventListener('navigate', async (event) => {
    const { destination, formData, downloadRequest, cancelable, defaultPrevented, navigationType } = event;
    // A page that refreshes itself would bring Chrome's bar back for ever.
    const stays =
      destination.sameDocument || downloadRequest !== null || (destination.url === location.href && !formData);
    if (!world.tabwireHolds || !chrome.runtime?.id || stays || navigator.userActivation.isActive) return;
    if (!cancelable || defaultPrevented || navigationType === 'traverse' || !/^https?:/.test(destination.url)) return;
    event.preventDefault();
    latest = event;
    await chrome.runtime.sendMessage({ isLeaving: true }).catch(() => {});
    world.tabwireHolds = false;
    if (latest === event) repeat(event);
  });
}

/** @param {Tab} tab */
function watch(tab) {
  const isOn = !tab.attachment && !tab.released && !isPaused(tab.session);
  const target = { tabId: tab.chromeId };
  chrome.scripting
    .executeScript({ target, injectImmediately: true, func: holdNavigations, args: [isOn] })
    .catch(ignore);
}

export function watchIdlePages() {
  tabDetached.on(watch);
  tabJoined.on((tab) => tab.record.lent && watch(tab));
  targetAttached.on((tab, sessionId) => sessionId || watch(tab));
  pauseChanged.on((session) => tabsOf(session).forEach(watch));
  chrome.webNavigation.onCommitted.addListener(async ({ tabId, frameId }) => {
    await restored;
    const tab = ownedTab(tabId);
    if (frameId === 0 && tab && !tab.attachment) watch(tab);
  });
  chrome.runtime.onMessage.addListener((message, sender, answer) => {
    if (!message?.isLeaving) return;
    const enter = async () => {
      await restored;
      const tab = ownedTab(sender.tab?.id);
      if (tab) await attach(tab).then(() => leaveToDebugger(tab));
    };
    enter().catch(ignore).then(answer);
    return true;
  });
}
