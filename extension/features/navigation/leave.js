// The one way in which a command takes a tab from its page. The user's edits and the page's objection are heard first.

import { Failure } from '../../base/failure.js';
import { sleep } from '../../base/sleep.js';
import { askPageToLeave, pageModule, prepareReload, saveSessions, tabEntered } from '../../gate/index.js';
import { navigateBy } from './arrival.js';

/** @import { Call, PageModule, Tab } from '../../gate/index.js' */

/**
 * What is known of a tab that the user has had. `draftIn` is the document that held edits when they last gave it over.
 * @typedef {{isSeen?: boolean, inspectedFor?: number, draftIn?: string}} Loan
 */

/** @type {PageModule<typeof import('../../page/draft.js')>} */
const pageDraft = pageModule('draft');

/** A page that does not answer may hold anything. */
const ANSWER_WAIT_MS = 2000;

/** @type {(tab: Tab) => Loan} */
const loanOf = ({ kept }) => kept;

/** @param {Tab} tab */
async function hasEdits(tab) {
  const answers = Promise.all(
    tab.frames.map((frame) =>
      pageDraft(frame)
        .hasEdits()
        .catch(() => false),
    ),
  );
  return (await Promise.race([answers, sleep(ANSWER_WAIT_MS)]))?.some(Boolean) ?? true;
}

/**
 * Looks before the agent's first input, since its own edits are its own to lose.
 * @param {Tab} tab
 */
async function inspect(tab) {
  const loan = loanOf(tab);
  const { usersUntil, mainFrame } = tab;
  if (!usersUntil || loan.inspectedFor === usersUntil || !mainFrame?.isOpen || tab.dialog || tab.crashed) return;
  const { documentId } = mainFrame;
  Object.assign(loan, {
    draftIn: (await hasEdits(tab)) ? documentId : undefined,
    inspectedFor: usersUntil,
  });
  saveSessions();
}

/** @param {Tab} tab */
export function isUnseenLoan(tab) {
  return tab.isLent && !loanOf(tab).isSeen;
}

/** @param {Tab} tab An attached one. */
export async function holdsDraft(tab) {
  await inspect(tab);
  const { draftIn } = loanOf(tab);
  return !!draftIn && draftIn === tab.mainFrame?.documentId && !tab.crashed && hasEdits(tab);
}

/** @param {Tab} tab */
export async function refuseToLoseDraft(tab) {
  if (!(await holdsDraft(tab))) return;
  const hint = 'Work in a new tab. If the edits may go, `reload`, `back` and `forward` take --discard.';
  throw new Failure('navigation_failed', `Tab ${tab.id} holds the user's unsaved edits, which would be lost.`, hint);
}

/**
 * @param {Call} call
 * @param {{discard?: boolean, resubmit?: boolean}} leave
 */
export async function reloadPage(call, { discard, resubmit = false } = {}) {
  const { tab } = call;
  if (!discard) await refuseToLoseDraft(tab);
  const start = async () => {
    await prepareReload(tab, resubmit);
    if (resubmit && !call.signal.aborted) call.beginInput();
    await tab.send('Page.reload', {});
  };
  return navigateBy(call, () => askPageToLeave(tab, start));
}

/**
 * The same care for a CDP client's command. It gives nothing where there is nothing to wait for.
 * @param {Tab} tab
 * @param {string} method
 * @param {{frameId?: string}} params
 */
export function beforeLeaving(tab, method, { frameId = tab.mainFrameId }) {
  if (method === 'Page.reload') return refuseToLoseDraft(tab).then(() => prepareReload(tab, false));
  const leaves =
    method === 'Page.navigateToHistoryEntry' || (method === 'Page.navigate' && frameId === tab.mainFrameId);
  return leaves && tab.usersUntil ? refuseToLoseDraft(tab) : undefined;
}

export function inspectLoans() {
  tabEntered.on(({ tab, op }) => {
    // Its title alone says too little.
    if (op !== 'tabRequest') loanOf(tab).isSeen = true;
    return inspect(tab);
  });
}
