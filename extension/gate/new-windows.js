// Opens a window that `page/shim-windows.js` holds back, in the way that disturbs the user least.

import { Emitter } from '../base/emitter.js';
import { ignore } from '../base/failure.js';
import { sleep } from '../base/sleep.js';
import { attach } from '../browser/attach.js';
import { ownedTab } from '../browser/ownership.js';
import { sendBack } from '../browser/user-place.js';
import { callsOn } from './calls.js';
import { isFrameOpen } from './frames.js';
import { handleOf } from './handles.js';
import { awaitPopup } from './popups.js';
import { callShim, shimReported } from './shims.js';

/** @import { Context, Tab } from '../browser/tab.js' */
/** @import { Report } from '../page/shim-kit.js' */
/** @import { TabHandle } from './handles.js' */

/** To Chrome this is Enter with Control, or Command, which opens a window as a background tab. No page has a use for it. */
const BACKGROUND_KEY = /** @type {const} */ ({ type: 'keyUp', key: 'F24', windowsVirtualKeyCode: 13, modifiers: 6 });
const ARRIVAL_WAIT_MS = 1000;
const ARRIVAL_POLL_MS = 10;
const SET_UP_MS = 5000;

/**
 * A popup that is still blank. It makes its first request only after the listeners' promises.
 * @type {Emitter<[TabHandle]>}
 */
export const popupHeld = new Emitter();

/**
 * @param {Tab} tab
 * @param {Context} context
 */
async function hold(tab, context) {
  const answer = await Promise.race([callShim(tab, context, 'holdWindow').catch(ignore), sleep(ARRIVAL_WAIT_MS)]);
  return answer?.result.value === true;
}

/**
 * From its first request on, the gate holds the popup's navigations and the shims its prompts.
 * @param {Tab} popup
 */
async function prepare(popup) {
  const setUp = attach(popup).then(async () => {
    await Promise.allSettled(popupHeld.emit(handleOf(popup)));
    // The round trip comes after all that CDP clients have sent.
    await popup.send('Page.getFrameTree');
  });
  await Promise.race([setUp.catch(ignore), sleep(SET_UP_MS)]);
  popup.heldFor = undefined;
}

/**
 * @param {Tab} tab
 * @param {Report} report
 * @param {Context} context
 * @param {() => boolean} isAwaited
 */
async function open(tab, { hearsKeys }, context, isAwaited) {
  const since = Date.now();
  const { active, windowId } = await chrome.tabs.get(tab.chromeId);
  const [{ focused }, [frontBefore]] = await Promise.all([
    chrome.windows.get(windowId),
    chrome.tabs.query({ windowId, active: true }),
  ]);
  const isUsers = active && focused && callsOn(handleOf(tab)).every(({ access }) => access === 'read');
  if (isUsers) return callShim(tab, context, 'openWindow', 'asked');
  // Even for a background tab Chrome activates the window, which only a user who is in it does not notice.
  if (focused && hearsKeys && isFrameOpen(tab.frames.get(context.description.auxData?.frameId)))
    await tab.send('Input.dispatchKeyEvent', BACKGROUND_KEY);
  await callShim(tab, context, 'openWindow', 'apart');
  while (isAwaited()) {
    // The page has named a window that it opened earlier, and Chrome has brought that forward instead.
    const [front] = await chrome.tabs.query({ windowId, active: true });
    if (front.id !== frontBefore.id && ownedTab(front.id) && isAwaited()) return sendBack(front, since);
    if (Date.now() - since > ARRIVAL_WAIT_MS) return;
    await sleep(ARRIVAL_POLL_MS);
  }
}

export function openWindowsBehind() {
  shimReported.on(async (tab, report, context) => {
    if (report.kind !== 'window') return;
    const held = hold(tab, context);
    const { isAwaited, placed, giveUp } = awaitPopup(tab, String(report.text), held);
    await held;
    await Promise.race([open(tab, report, context, isAwaited).catch(ignore), sleep(2 * ARRIVAL_WAIT_MS)]);
    giveUp();
    const popup = await placed;
    if (popup?.heldFor !== undefined) await prepare(popup);
    callShim(tab, context, 'releaseWindow').catch(ignore);
  });
}
