// A page's alert, confirm, prompt and beforeunload dialogs. The words of a closed frame's are not told.

import { Failure, ignore } from '../base/failure.js';
import { quote } from '../base/text.js';
import { onCdp } from '../browser/events.js';
import { isGathering, tell } from '../browser/page-events.js';
import { sendBack } from '../browser/user-place.js';
import { isFrameOpen } from './frames.js';
import { handleOf } from './handles.js';
import { isPaused } from './pause.js';

/** @import { Dialog, Tab } from '../browser/tab.js' */

/** @param {Dialog} dialog */
export function dialogFailure({ type, message }) {
  const what =
    type === 'beforeunload' ? 'The page asks whether to leave it' : `A ${type} dialog is open: ${quote(message)}`;
  return new Failure('dialog_open', `${what}.`, 'Answer with `dialog accept` or `dialog dismiss`.');
}

/**
 * Chrome brings a tab to the front to ask whether to leave it, and no extension can prevent that.
 * @param {Tab} tab
 */
function returnUserAfterDialog(tab) {
  const openedAt = Date.now();
  const stop = tab.on('Page.javascriptDialogClosed', async () => {
    stop();
    const now = await chrome.tabs.get(tab.chromeId).catch(ignore);
    if (now?.active && !isPaused(tab.session)) sendBack(now, openedAt);
  });
}

export function followDialogs() {
  onCdp('Page.javascriptDialogOpening', (tab, { type, frameId, ...words }, sessionId) => {
    const frame = tab.frames.get(frameId) ?? tab.mainFrame;
    const isShown = isFrameOpen(frame);
    const message = isShown ? words.message : '(not shown)';
    const defaultPrompt = isShown ? words.defaultPrompt : '';
    // An alert has only one answer.
    if (type === 'alert' && handleOf(tab).cdpClients === 0) {
      tell(tab, { kind: 'alert', text: `alert ${quote(message)} (closed)` });
      tab.send('Page.handleJavaScriptDialog', { accept: true }, sessionId).catch(ignore);
      return;
    }
    tab.dialog = { type, message, isShown, defaultPrompt, sessionId };
    if (!isGathering(tab) && type !== 'beforeunload') tab.note(`the page opened a ${type} dialog: ${quote(message)}`);
    tab.interrupted.emit(dialogFailure(tab.dialog));
    if (type === 'beforeunload') returnUserAfterDialog(tab);
  });

  onCdp('Page.javascriptDialogClosed', (tab) => {
    if (!tab.dialog?.answer) tab.dialog = undefined;
  });
}
