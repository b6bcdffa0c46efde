// A page's alert, confirm, prompt and beforeunload dialogs.

import { Failure, ignore } from '../failure.js';
import { quote } from '../text.js';
import { onCdp } from './events.js';

/** @typedef {{type: string, message: string, defaultPrompt?: string, sessionId?: string}} Dialog */

/** @param {Dialog} dialog */
export function dialogFailure({ type, message }) {
  const what =
    type === 'beforeunload' ? 'The page asks whether to leave it' : `A ${type} dialog is open: ${quote(message)}`;
  return new Failure('dialog_open', `${what}.`, 'Answer with `dialog accept` or `dialog dismiss`.');
}

onCdp('Page.javascriptDialogOpening', (tab, { type, message, defaultPrompt }, sessionId) => {
  // An alert has only one answer.
  if (type === 'alert') {
    tab.note(`alert ${quote(message)} (closed)`);
    tab.send('Page.handleJavaScriptDialog', { accept: true }, sessionId).catch(ignore);
    return;
  }
  tab.dialog = { type, message, defaultPrompt, sessionId };
  tab.interrupted.emit(dialogFailure(tab.dialog));
});

onCdp('Page.javascriptDialogClosed', (tab) => {
  tab.dialog = undefined;
});
