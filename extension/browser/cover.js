// A press in a tab that is on the screen gives its window the focus, and so does a dialog there. Neither does in a
// hidden tab. So while the user works elsewhere, a picture of the tab takes its place for as long as it gets input.

import { ignore } from '../base/failure.js';
import { sleep } from '../base/sleep.js';
import { isSplit } from './group.js';
import { keepBrowserOpen } from './last-tab.js';
import { isInFront } from './user-place.js';

/** @import { Tab } from './tab.js' */

const PAGE = chrome.runtime.getURL('ui/cover.html');
const PICTURE_WAIT_MS = 300;

/** @type {Map<Tab, Promise<{coverId: number, frontId: number} | undefined>>} */
const covers = new Map();
/**
 * Halves of a split view, which are on the screen without being in front.
 * @type {WeakSet<Tab>}
 */
const halves = new WeakSet();
/**
 * Those that were off the screen when last asked. Any change of a front tab or a split view empties it.
 * @type {WeakSet<Tab>}
 */
let knownHidden = new WeakSet();

/**
 * The front tab of the tab's window, where that puts the tab on the screen.
 * @param {Tab} tab
 */
async function shownBy({ chromeId }) {
  const now = await chrome.tabs.get(chromeId);
  if (!now.active && !isSplit(now)) return undefined;
  const { windowId } = now;
  const [[front], { focused }] = await Promise.all([
    chrome.tabs.query({ windowId, active: true }),
    chrome.windows.get(windowId),
  ]);
  return now.active || front.splitViewId === now.splitViewId ? { front, focused } : undefined;
}

/**
 * Comes before an action takes aim, since it may change the tab's size.
 * @param {Tab} tab
 */
export async function prepareForInput(tab) {
  const hidden = knownHidden;
  if (hidden.has(tab)) return;
  const shown = await shownBy(tab);
  halves.delete(tab);
  if (!shown) return void hidden.add(tab);
  const { front, focused } = shown;
  // The page may close itself.
  if (front.id === tab.chromeId) return front.index === 0 ? keepBrowserOpen(tab.chromeId) : undefined;
  // The user is at work in the other half, which a cover would hide too.
  if (focused) await Reflect.get(chrome.tabs, 'unsplit')?.(front.splitViewId ?? -1);
  else halves.add(tab);
}

/** @param {Tab} tab */
async function putCover(tab) {
  const shown = await shownBy(tab);
  if (!shown || shown.focused) return undefined;
  const { id: frontId = -1, windowId } = shown.front;
  const taken = tab.send('Page.captureScreenshot', { format: 'jpeg', quality: 70 }).catch(ignore);
  const picture = await Promise.race([taken, sleep(PICTURE_WAIT_MS)]);
  await chrome.storage.session.set({ [`cover-${frontId}`]: picture?.data ?? '' });
  // A tab that is made in front takes the focus; one that is brought there does not.
  const { id: coverId = -1 } = await chrome.tabs.create({ url: `${PAGE}#${frontId}`, windowId, active: false });
  await chrome.tabs.update(coverId, { active: true });
  return { coverId, frontId };
}

/**
 * Gives nothing where there is nothing to wait for.
 * @param {Tab} tab
 */
export function cover(tab) {
  if (!covers.has(tab) && (isInFront(tab.chromeId) || halves.has(tab)))
    covers.set(
      tab,
      putCover(tab).catch(() => undefined),
    );
  return covers.get(tab);
}

export function coveredTabs() {
  return [...covers.keys()];
}

/** @param {Tab} tab */
export async function uncover(tab) {
  const covering = covers.get(tab);
  covers.delete(tab);
  const { coverId, frontId } = (await covering) ?? {};
  if (coverId === undefined) return;
  if ((await chrome.tabs.get(coverId).catch(ignore))?.active)
    await chrome.tabs.update(frontId, { active: true }).catch(ignore);
  await Promise.allSettled([chrome.tabs.remove(coverId), chrome.storage.session.remove(`cover-${frontId}`)]);
}

export function startCovers() {
  const forget = () => (knownHidden = new WeakSet());
  chrome.tabs.onActivated.addListener(forget);
  chrome.tabs.onUpdated.addListener((_, { splitViewId }) => splitViewId === undefined || forget());
  // An earlier worker may have left some.
  chrome.tabs.query({ url: PAGE }).then((left) => chrome.tabs.remove(left.map(({ id = -1 }) => id)));
}
