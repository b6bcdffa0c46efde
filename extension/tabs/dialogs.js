// A page's alert, confirm, prompt and beforeunload dialogs.

import { Failure, ignore } from '../failure.js';
import { isFrameOpen } from '../gate/admit.js';
import { isPaused } from '../gate/pause.js';
import { secretMasker } from '../sessions/secrets.js';
import { quote } from '../text.js';
import { onCdp } from './events.js';
import { isGathering, tell } from './happenings.js';
import { sendBack } from './user-place.js';

/**
 * `isShown` is false for the dialog of a frame that the session may not see into.
 * @typedef {{type: string, message: string, isShown: boolean, defaultPrompt?: string, sessionId?: string}} Dialog
 */

/** @param {Dialog} dialog */
export function dialogFailure({ type, message }) {
  const what =
    type === 'beforeunload' ? 'The page asks whether to leave it' : `A ${type} dialog is open: ${quote(message)}`;
  return new Failure('dialog_open', `${what}.`, 'Answer with `dialog accept` or `dialog dismiss`.');
}

onCdp('Page.javascriptDialogOpening', (tab, { type, frameId, ...words }, sessionId) => {
  const frame = tab.frames.get(frameId) ?? tab.mainFrame;
  const isShown = isFrameOpen(frame);
  const message = isShown ? secretMasker(tab.session)(words.message) : '(not shown)';
  const defaultPrompt = isShown ? words.defaultPrompt : '';
  // An alert has only one answer.
  if (type === 'alert' && tab.cdpClients === 0) {
    tell(tab, { kind: 'alert', text: `alert ${quote(message)} (closed)` });
    tab.send('Page.handleJavaScriptDialog', { accept: true }, sessionId).catch(ignore);
    return;
  }
  tab.dialog = { type, message, isShown, defaultPrompt, sessionId };
  if (!isGathering(tab) && type !== 'beforeunload') tab.note(`the page opened a ${type} dialog: ${quote(message)}`);
  tab.interrupted.emit(dialogFailure(tab.dialog));
  if (type === 'beforeunload') returnUserAfterDialog(tab);
});

/**
 * Chrome brings a tab to the front to ask whether to leave it, and no extension can prevent that.
 * @param {import('./tab.js').Tab} tab
 */
function returnUserAfterDialog(tab) {
  const openedAt = Date.now();
  const stop = tab.on('Page.javascriptDialogClosed', async () => {
    stop();
    const now = await chrome.tabs.get(tab.chromeId).catch(ignore);
    if (now?.active && !isPaused(tab.session)) sendBack(now, openedAt);
  });
}

onCdp('Page.javascriptDialogClosed', (tab) => {
  tab.dialog = undefined;
});
