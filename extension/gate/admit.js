// The gate: whether a call may run, and on which pages.

import { Failure } from '../failure.js';
import { auditPlace } from './audit.js';
import { enroll, markOnPage } from './calls.js';
import { dropHeldNavigation, joinHeldNavigation } from './held.js';
import { hostOf, siteOf } from './hosts.js';
import { requireUser } from './launched.js';
import { narrow, requestsAreBlocked } from './limits.js';
import { isStopped, pauseFailure } from './pause.js';
import { askForGrant, denial, waitForUser, wishOf } from './questions.js';
import { addressOf, hasGrant, isFrameOpen, refusalOf } from './sites.js';

export { isPaused, pauseChanged } from './pause.js';
export { isFrameOpen, isUrlOpen } from './sites.js';

/** @import { Call } from '../link/call.js' */
/** @import { Op } from '../link/pipeline.js' */

/**
 * Checks for a pause and for the session's own limits, before any tab is chosen.
 * @param {Call} call
 * @param {Op} op
 */
export async function admitCall(call, op) {
  const { session } = call;
  enroll(call, op);
  if (session) await narrow(session, call.scope);
  if (op.access === 'manage') return;
  if (isStopped(call)) throw pauseFailure(session);
  if (session?.readOnly && op.access === 'act') {
    throw new Failure('out_of_scope', 'This session is read-only.', 'It can navigate and read until it closes.');
  }
}

/**
 * Clears the way into the call's tab. Chrome answers no command there while a navigation is held.
 * @param {Call} call
 * @param {boolean | undefined} leavesPage
 */
export async function admitTab(call, leavesPage) {
  await requestsAreBlocked(call.session);
  if (leavesPage) dropHeldNavigation(call.tab);
  else await joinHeldNavigation(call);
}

/**
 * Checks the page that the call's tab shows now.
 * @param {Call} call
 */
export async function admitPage(call) {
  // The page may move on while the user thinks.
  do await admitUrl(call, addressOf(call.tab.mainFrame));
  while (!isFrameOpen(call.tab.mainFrame));
  markOnPage(call);
}

/**
 * Resolves when the session may use this address. It may ask the user and wait.
 * @param {Call} call
 * @param {string} url
 */
export function admitUrl(call, url) {
  return requireGrant(call, 'site', url);
}

/**
 * Resolves when the user has granted this power on the site of `url`.
 * @param {Call} call
 * @param {import('./settings.js').Power} power
 * @param {string} url
 */
export async function requireGrant(call, power, url) {
  const { session } = call;
  call.signal.throwIfAborted();
  auditPlace(call, url);
  if (hasGrant(session, power, url)) return;
  const refusal = refusalOf(session, url);
  if (refusal) throw refusal;
  if (!hostOf(url)) throw new Failure('out_of_scope', 'The tab shows no site.', 'Open one first.');
  // Sites need no answer in a launched profile.
  if (power !== 'site') await requireUser(wishOf({ kind: power, subject: siteOf(url) ?? '' }));
  const question = askForGrant(session, power, url);
  const outcome = await waitForUser(call, wishOf(question), question.outcome);
  if (!hasGrant(session, power, url)) throw refusalOf(session, url) ?? denial(question, outcome);
}
