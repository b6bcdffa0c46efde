// Pauses a session when the user clicks or types in one of its tabs. Our own input is `isTrusted` too, so only an
// event that matches nothing we sent is theirs. They can reach only a tab in front, so no other is watched.

import { ignore } from '../base/failure.js';
import { tabJoined } from '../browser/events.js';
import { ownedTab } from '../browser/ownership.js';
import { restored } from '../browser/sessions.js';
import { auditUser } from './audit.js';
import { rawOf } from './handles.js';
import { invitedUntil } from './handoff.js';
import { inputSending } from './input.js';
import { isPaused, setPause } from './pause.js';

/** @import { Tab } from '../browser/tab.js' */

/** Chrome may confirm input a moment before the page has it. */
const SLACK_MS = 1000;
/** How long a busy page may take to report input that it has had. */
const MEMORY_MS = 60_000;
const MAX_REMEMBERED = 20_000;
/** A popup is in front until we put the user's tab back, and catches keys that were meant for that tab. */
const POPUP_GRACE_MS = 3000;

/** @typedef {{type?: string, key?: string, from: number, until: number}} Sent With no `type` it can cause any events. */

/** @type {WeakMap<Tab, Sent[]>} */
const sentTo = new WeakMap();
/** @type {WeakMap<Tab, number>} */
const watchedFrom = new WeakMap();

/**
 * @param {string} method
 * @param {{type?: string, key?: string}} params
 * @returns {Pick<Sent, 'type' | 'key'> | undefined}
 */
function eventCausedBy(method, { type, key }) {
  if (type === 'mousePressed') return { type: 'pointerdown' };
  if (type === 'keyDown' || type === 'rawKeyDown') return { type: 'keydown', key };
  if (type === 'touchStart' || method.startsWith('Input.synthesize')) return {};
}

/**
 * @param {Tab} tab
 * @param {{type: string, key?: string, at: number}} event
 */
function isOurs(tab, { type, key, at }) {
  const all = sentTo.get(tab) ?? [];
  // Chrome renames a key that it does not know, so only single characters are compared.
  const isSameKey = (/** @type {Sent} */ sent) => sent.key?.length !== 1 || key?.length !== 1 || sent.key === key;
  const index = all.findIndex(
    (sent) => sent.from <= at && at <= sent.until && (!sent.type || (sent.type === type && isSameKey(sent))),
  );
  if (all[index]?.type) all.splice(index, 1);
  return index >= 0;
}

/** Runs as a content script, so it can use nothing from this module. */
function reportInput() {
  const world = /** @type {{tabwireReport?: (event: Event) => void}} */ (globalThis);
  const types = ['pointerdown', 'keydown'];
  /** @param {Event} event */
  const isScrolling = (event) => {
    const { key, offsetX } = /** @type {KeyboardEvent & PointerEvent} */ (event);
    const target = /** @type {Element} */ (event.composedPath()[0]);
    const scrolls = target.clientWidth > 0 && target.scrollHeight > target.clientHeight;
    if (!key) return scrolls && offsetX > target.clientWidth;
    if (/^Page(Up|Down)$/.test(key)) return !target.matches('select, [type=range], [role=slider]');
    const control =
      'input, textarea, select, button, summary, [contenteditable], [role]:not([role=main], [role=region])';
    return /^(Arrow\w+|Home|End| )$/.test(key) && !target.matches(control);
  };
  /** @param {Event} event */
  const report = (event) => {
    const { type, isTrusted, key, ctrlKey, metaKey, altKey } = /** @type {KeyboardEvent} */ (event);
    // The shortcuts that switch tabs and windows pass through the page. Those that edit it count.
    const isShortcut = (ctrlKey || metaKey || altKey) && !/^[vxz]$/i.test(key);
    const isModifier = /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|F\d+)$/.test(key);
    if (isScrolling(event)) return;
    if (!isTrusted || (type === 'keydown' && (isShortcut || isModifier)) || !chrome.runtime?.id) return;
    chrome.runtime.sendMessage({ input: { type, key, at: Date.now() } }).then(
      (isWanted) => {
        if (isWanted === false) for (const each of types) removeEventListener(each, report, true);
      },
      () => {},
    );
  };
  if (!Object.hasOwn(world, 'tabwireReport')) world.tabwireReport = report;
  for (const type of types) addEventListener(type, world.tabwireReport ?? report, { capture: true, passive: true });
}

/**
 * @param {number} tabId
 * @param {number} [frameId] By default every frame.
 */
async function watch(tabId, frameId) {
  await restored;
  if (!ownedTab(tabId) || !(await chrome.tabs.get(tabId).catch(ignore))?.active) return;
  const target = frameId === undefined ? { tabId, allFrames: true } : { tabId, frameIds: [frameId] };
  await chrome.scripting.executeScript({ target, injectImmediately: true, func: reportInput }).catch(ignore);
}

export function noticeTakeovers() {
  inputSending.on((handle, method, params, handled) => {
    const tab = rawOf(handle);
    const event = eventCausedBy(method, params ?? {});
    if (!event) return;
    const now = Date.now();
    const all = sentTo.get(tab) ?? [];
    while (all.length >= MAX_REMEMBERED || all[0]?.until < now - MEMORY_MS) all.shift();
    const sent = { ...event, from: now - SLACK_MS, until: Number.POSITIVE_INFINITY };
    all.push(sent);
    sentTo.set(tab, all);
    handled.then(() => (sent.until = Date.now() + SLACK_MS));
  });

  tabJoined.on((tab) => {
    if (!tab.record.lent) watchedFrom.set(tab, Date.now() + POPUP_GRACE_MS);
    watch(tab.chromeId);
  });

  chrome.tabs.onActivated.addListener(({ tabId }) => watch(tabId));

  chrome.webNavigation.onCommitted.addListener(({ tabId, frameId }) => watch(tabId, frameId));

  // Any page's process could forge this message, but all that it can do is pause the session of its own tab.
  chrome.runtime.onMessage.addListener(({ input }, sender, respond) => {
    if (!input) return;
    restored.then(() => {
      const tab = ownedTab(sender.tab?.id);
      respond(Boolean(tab));
      if (!tab || isOurs(tab, input) || !sender.tab?.active || isPaused(tab.session)) return;
      if (input.type === 'keydown' && input.at < (watchedFrom.get(tab) ?? 0)) return;
      if (input.at <= (invitedUntil.get(tab.session) ?? 0)) return;
      auditUser('take over', { session: tab.session.name, tab: tab.id });
      setPause(tab.session, { cause: 'input' });
    });
    return true;
  });
}
