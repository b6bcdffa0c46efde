// Answers a page's dialog.

import { Failure, ignore } from '../../base/failure.js';
import { quote } from '../../base/text.js';
import { askBeforeAgreeing } from '../../gate/index.js';
import { stateAtDialog } from './action.js';

/** @import { Action, Outcome } from './action.js' */

/**
 * @param {Action} action
 * @param {boolean} accept
 * @param {string | null} [text]
 * @returns {Promise<Outcome>}
 */
export async function answerDialog(action, accept, text) {
  const { call, tab } = action;
  const { dialog } = tab;
  if (!dialog) throw new Failure('not_found', 'No dialog is open.', 'An alert closes by itself.');
  const { type, message, defaultPrompt, sessionId } = dialog;
  if (typeof text === 'string' && type !== 'prompt') throw new Failure('bad_usage', `A ${type} dialog takes no text.`);
  if (accept) await askBeforeAgreeing(call);
  // The page cannot be read now, so the account goes on from the action that raised the dialog.
  if (!action.quiet) action.before = stateAtDialog.get(dialog);
  call.beginInput();
  const effects = action.follow();
  const done = `${accept ? 'accepted' : 'dismissed'} ${type}${type === 'beforeunload' ? '' : ` ${quote(message, 100)}`}`;
  if (type === 'beforeunload' && accept) effects.navigating.add(tab.mainFrameId);
  const sent = tab.send('Page.handleJavaScriptDialog', { accept, promptText: text ?? defaultPrompt }, sessionId);
  await action.handled(sent.then(() => tab.until(call, () => tab.dialog !== dialog)));
  const stays = !effects.navigating.has(tab.mainFrameId) && tab.mainFrame.isOpen;
  if (stays) await action.unlessLeaving(action.watch(tab.mainFrame).catch(ignore));
  return { done };
}
