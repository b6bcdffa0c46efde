// The steps that every request takes: gate, tab, lock, attachment, dialog, deadline, op.

import { Failure } from '../failure.js';
import { admitCall, admitPage, admitTab } from '../gate/admit.js';
import { ops } from '../ops/index.js';
import { findSession, openSession, restored } from '../sessions/store.js';
import { attach } from '../tabs/attach.js';
import { dialogFailure } from '../tabs/dialogs.js';
import { chooseTab } from '../tabs/ownership.js';

/** @import { Call } from './call.js' */
/** @import { Tab } from '../tabs/tab.js' */

/**
 * @typedef {object} Op
 * @property {'manage' | 'read' | 'navigate' | 'act'} access What the gate must allow. `manage` touches no page.
 * @property {'none' | 'session' | 'tab'} needs With `none`, `call.session` is set only if the session exists.
 * @property {boolean} [shares] Runs beside other commands on its tab, without the tab's lock.
 * @property {boolean} [leavesPage] Works whatever the tab shows now: a crash, or a site that is not approved.
 * @property {number} [timeoutMs]
 * @property {(call: Call, params: any) => unknown} run
 */

const DEFAULT_TIMEOUT_MS = 30_000;

/**
 * @param {Call} call
 * @param {object} params
 */
export async function runPipeline(call, params) {
  if (!Object.hasOwn(ops, call.op)) {
    const hint = 'Run `tabwire install`, then reload the extension in chrome://extensions.';
    throw new Failure('version_mismatch', 'The extension is older than this command.', hint);
  }
  const op = ops[call.op];
  call.allow(op.timeoutMs ?? DEFAULT_TIMEOUT_MS);
  await restored;
  const { session: name, readOnly, allowedDomains } = call.scope;
  const session = op.needs === 'session' || readOnly || allowedDomains ? openSession(name) : findSession(name);
  if (session) call.session = session;
  await admitCall(call, op);
  if (call.resume) return call.resume(call);
  if (op.needs === 'tab') await enterTab(call, chooseTab(session, call.scope.tab), op);
  return op.run(call, params);
}

/**
 * Makes `tab` the call's tab, ready for commands. An op that makes or picks its own tab calls this itself.
 * @param {Call} call
 * @param {Tab} tab
 * @param {Pick<Op, 'shares' | 'leavesPage'>} op
 */
export async function enterTab(call, tab, { shares, leavesPage }) {
  call.tab = tab;
  if (!shares) await tab.lock(call);
  call.defer(
    tab.interrupted.on((failure) => {
      if (call.handlesLoss && (failure.code === 'no_tab' || failure.code === 'detached')) return;
      if (failure.code !== 'dialog_open' || !(call.handlesDialogs || call.scope.duringDialog)) call.abort(failure);
    }),
  );
  if (tab.released) throw new Failure('no_tab', `Tab ${tab.id} is no longer this session's.`);
  await admitTab(call, leavesPage);
  await call.race(attach(tab));
  if (!leavesPage && tab.crashed) throw tab.crashed;
  if (tab.dialog && !call.scope.duringDialog) throw dialogFailure(tab.dialog);
  if (!leavesPage) await admitPage(call);
}
