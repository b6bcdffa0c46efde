// The steps that every request takes: pause, limits, tab, lock, attachment, dialog and the site that the tab shows.

import { Emitter } from '../base/emitter.js';
import { DocumentGone, Failure } from '../base/failure.js';
import { attach, detach } from '../browser/attach.js';
import { prepareForInput } from '../browser/cover.js';
import { wakeGroup } from '../browser/group-cleanup.js';
import { chooseTab } from '../browser/ownership.js';
import { loadUnattached, Unattachable } from '../browser/recovery/unattached.js';
import { findSession, openSession, restored } from '../browser/sessions.js';
import { OPS } from '../generated/contract.js';
import { siteOf } from '../policy/hosts.js';
import { reaches } from '../policy/levels.js';
import { spellWish } from '../policy/wishes.js';
import { auditPlace } from './audit.js';
import { admittedCalls, enroll } from './calls.js';
import { levelOf, requireLevelToAct } from './confirm.js';
import { dialogFailure } from './dialogs.js';
import { addressOf, isFrameOpen } from './frames.js';
import { refusalOf } from './grants.js';
import { handleOf, rawOf } from './handles.js';
import { dropHeldNavigation, joinHeldNavigation } from './held-requests.js';
import { ClosedFrameFailure } from './input-target.js';
import { narrow } from './limits.js';
import { loose, takeOffers } from './loose-tabs.js';
import { expectPopups, leaveToDebugger, leaveToRules } from './network-rules.js';
import { isAnyPausedByUser, isStopped, pauseFailure } from './pause.js';
import { admitUrl, askForGrant, requireGrant, unanswered } from './questions.js';
import { learnSecrets } from './replies.js';
import { refuseBlindResubmission } from './resubmission.js';
import { askForClient, askForScripts, holdToScripts } from './scripts.js';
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

/**
 * A call has its tab, and is about to run. A listener's failure ends it.
 * @type {Emitter<[Call]>}
 */
export const tabEntered = new Emitter();
/** @type {WeakSet<Call>} */
const knowingFields = new WeakSet();

/**
 * @param {Call} call Its op must be one of the contract's.
 * @param {Entry & Needs} op
 */
export async function admitCall(call, op) {
  const { access, scripts } = OPS[/** @type {keyof typeof OPS} */ (call.op)];
  await restored;
  const { session: name, readOnly, allowedDomains } = call.scope;
  const isNew = !findSession(name);
  const mayTakeOffers = isNew && loose.offers.length > 0 && access !== 'manage' && call.op !== 'close';
  const session =
    op.needs === 'session' || readOnly || allowedDomains || mayTakeOffers ? openSession(name) : findSession(name);
  if (session && isNew) session.startedInPause = isAnyPausedByUser() || undefined;
  call.needsScripts = !!scripts;
  if (session) call.session = session;
  if (op.knowsFields) knowingFields.add(call);
  enroll(call, access);
  if (session) wakeGroup(session);
  if (session) await narrow(session, call.scope);
  admitAccess(call, access);
  if (session && isNew && loose.offers.length > 0 && !session.startedInPause) await takeOffers(session);
  if (session && call.op === 'cdpConnect') await askForClient(call);
  if (session && call.command === 'cdp') call.defer(holdToScripts(session, call.op === 'cdp'));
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
  if (call.tab?.mainFrame) requireLevelToAct(call.session, addressOf(rawOf(call.tab).mainFrame));
  expectPopups(call);
}

/**
 * Whether the call may give its tab's page input. It asks nothing.
 * @param {Call} call
 */
export function mayAct({ session, tab }) {
  return !session.readOnly && reaches(levelOf(tab.mainFrame), 'ask');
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
  admitAccess(call, call.access);
  if (call.needsScripts && (!leavesPage || call.command !== 'cdp')) await askForScripts(call, handle.mainFrame);
  if (!knowingFields.has(call) && !call.scope.duringDialog) await call.race(learnSecrets(handle));
  await call.race(Promise.all([tabEntered.require(call), call.access === 'act' && !shares && prepareForInput(tab)]));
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
  if (move === 'reload') refuseBlindResubmission(tab);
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

/**
 * A command that was aimed into a closed frame asks for that frame's site, and then starts over.
 * @param {Call} call
 * @param {unknown} error
 * @returns {Promise<never>}
 */
export async function askForFrame(call, error) {
  if (!(error instanceof ClosedFrameFailure && siteOf(error.origin)) || call.inputSent || call.emitted) throw error;
  await requireGrant(call, 'site', error.origin, { how: 'frame', from: siteOf(call.tab.mainFrame.url) ?? '' });
  throw new DocumentGone();
}

/** A page can arrive with no request to hold, as from a cache, and the user can close a site at any time. */
export function endCallsOnClosedPages() {
  for (const call of admittedCalls) {
    const frame = call.tab && rawOf(call.tab).mainFrame;
    // A navigation checks where it ends.
    if (!call.isOnPage || call.streams || call.access === 'navigate' || !frame || isFrameOpen(frame)) continue;
    const url = addressOf(frame);
    auditPlace(call, url);
    call.abort(refusalOf(call.session, url) ?? unanswered(spellWish(askForGrant(call.session, 'site', url).wish)));
  }
}
