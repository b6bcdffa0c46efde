// The steps that every request takes: pause, limits, tab, lock, attachment, dialog and the site that the tab shows.

import { Failure } from '../base/failure.js';
import { attach, detach } from '../browser/attach.js';
import { chooseTab } from '../browser/ownership.js';
import { loadUnattached, Unattachable } from '../browser/recovery/unattached.js';
import { findSession, openSession, restored } from '../browser/sessions.js';
import { OPS } from '../generated/contract.js';
import { auditPlace } from './audit.js';
import { admittedCalls, enroll } from './calls.js';
import { dialogFailure } from './dialogs.js';
import { addressOf, isFrameOpen } from './frames.js';
import { refusalOf } from './grants.js';
import { handleOf, rawOf } from './handles.js';
import { dropHeldNavigation, joinHeldNavigation } from './held-requests.js';
import { narrow } from './limits.js';
import { expectPopups, leaveToDebugger, leaveToRules } from './network-rules.js';
import { isStopped, pauseFailure } from './pause.js';
import { admitUrl, askForGrant, unanswered, wishOf } from './questions.js';
import { learnSecrets } from './replies.js';
import { sentAgain } from './stopped-requests.js';

/** @import { Move } from '../browser/recovery/unattached.js' */
/** @import { Access } from '../generated/contract.js' */
/** @import { Call } from './calls.js' */
/** @import { TabHandle } from './handles.js' */

/**
 * How an op enters its tab.
 * @typedef {object} Entry
 * @property {boolean} [shares] It runs beside other commands on its tab, without the tab's lock.
 * @property {boolean} [leavesPage] It works whatever the tab shows now: a crash, or a site that is not approved.
 */

/**
 * @typedef {object} Needs
 * @property {'none' | 'session' | 'tab'} needs With `none`, `call.session` is set only if the session exists.
 * @property {boolean} [knowsFields] It masks secret fields by itself or reads none, so they need not be looked up first.
 */

/** @type {WeakSet<Call>} */
const knowingFields = new WeakSet();

/**
 * @param {Call} call Its op must be one of the contract's.
 * @param {Entry & Needs} op
 */
export async function admitCall(call, op) {
  const { access } = OPS[/** @type {keyof typeof OPS} */ (call.op)];
  await restored;
  const { session: name, readOnly, allowedDomains } = call.scope;
  const session = op.needs === 'session' || readOnly || allowedDomains ? openSession(name) : findSession(name);
  if (session) call.session = session;
  if (op.knowsFields) knowingFields.add(call);
  enroll(call, access);
  if (session) await narrow(session, call.scope);
  admitAccess(call, access);
  if (op.needs === 'tab' && !call.resume) await enterTab(call, chosenTab(call), op);
}

/**
 * @param {Call} call
 * @param {Access} access
 */
export function admitAccess(call, access) {
  if (access === 'manage') return;
  if (isStopped(call)) throw pauseFailure(call.session);
  if (access !== 'act' || !call.session) return;
  if (call.session.readOnly) {
    throw new Failure('out_of_scope', 'This session is read-only.', 'It can navigate and read until it closes.');
  }
  expectPopups(call);
}

/**
 * The tab that the call names, or else its session's current one.
 * @param {Call} call
 */
export function chosenTab({ session, scope }, name = scope.tab) {
  return handleOf(chooseTab(session, name));
}

/**
 * Makes `handle` the call's tab, ready for commands. An op that makes or picks its own tab calls this itself.
 * @param {Call} call
 * @param {TabHandle} handle
 * @param {Entry} entry
 */
export async function enterTab(call, handle, { shares, leavesPage }) {
  const tab = rawOf(handle);
  call.tab = handle;
  if (!shares) await tab.lock(call);
  call.defer(
    tab.interrupted.on((failure) => {
      if (call.handlesLoss && (failure.code === 'no_tab' || failure.code === 'detached')) return;
      if (failure.code !== 'dialog_open' || !(call.handlesDialogs || call.scope.duringDialog)) call.abort(failure);
    }),
  );
  if (tab.released) throw new Failure('no_tab', `Tab ${tab.id} is no longer this session's.`);
  // Chrome answers no command in a tab while its navigation is held.
  if (leavesPage) dropHeldNavigation(tab);
  else await joinHeldNavigation(call);
  await call.race(attach(tab));
  await call.race(leaveToDebugger(tab));
  if (!leavesPage && tab.crashed) throw tab.crashed;
  if (tab.dialog && !call.scope.duringDialog) throw dialogFailure(tab.dialog);
  if (!leavesPage) await admitPage(call);
  if (!knowingFields.has(call) && !call.scope.duringDialog) await call.race(learnSecrets(handle));
}

/**
 * Enters a tab in order to leave its page. Where CDP cannot move the tab, the tabs API does.
 * @param {Call} call
 * @param {TabHandle} handle
 * @param {Move} move
 * @returns {Promise<boolean>} Whether the tab has moved.
 */
export async function enterToLeave(call, handle, move) {
  const tab = rawOf(handle);
  try {
    await enterTab(call, handle, { leavesPage: true });
    if (!tab.crashed) return false;
  } catch (error) {
    if (!(error instanceof Unattachable)) throw error;
  }
  await detach(tab);
  await leaveToRules(tab);
  await call.race(loadUnattached(tab, move));
  await call.race(attach(tab));
  return true;
}

/**
 * Checks the page that the call's tab shows now.
 * @param {Call} call
 */
export async function admitPage(call) {
  const tab = rawOf(call.tab);
  // The page may move on while the user thinks.
  do {
    await admitUrl(call, addressOf(tab.mainFrame));
    await call.race(sentAgain(tab));
  } while (!isFrameOpen(tab.mainFrame));
  call.isOnPage = true;
}

/** A page can arrive with no request to hold, as from a cache, and the user can close a site at any time. */
export function endCallsOnClosedPages() {
  for (const call of admittedCalls) {
    const frame = call.tab && rawOf(call.tab).mainFrame;
    // A navigation checks where it ends.
    if (!call.isOnPage || call.streams || call.access === 'navigate' || !frame || isFrameOpen(frame)) continue;
    const url = addressOf(frame);
    auditPlace(call, url);
    call.abort(refusalOf(call.session, url) ?? unanswered(wishOf(askForGrant(call.session, 'site', url))));
  }
}
