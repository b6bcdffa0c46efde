// Several callers may share a session. None acts on a page that another has put there, until it has looked.

import { Failure } from '../../base/failure.js';
import { callEnded, tabEntered } from '../../gate/index.js';

/** @import { Call, Session } from '../../gate/index.js' */

/**
 * What a caller last saw in a place, and after how many moves. A place is a tab, or the choice of the current one.
 * @typedef {Map<string, {sight: string | undefined, moves: number}>} Sights
 */

const CURRENT = 'current';
/** Most are shells that ran one command. */
const MAX_CALLERS = 500;
/** They say where they go, whatever is there now. */
const ABSOLUTE = new Set(['open', 'tabNew']);

/** @type {WeakMap<Session, {moves: Map<string, number>, seen: Map<string, Sights>}>} */
const ledgers = new WeakMap();
/** @type {WeakSet<Call>} */
const refused = new WeakSet();

/**
 * The places that a call rests on, with what is there now.
 * @param {Call} call
 */
function sightsOf({ session, scope, tab }) {
  /** @type {Map<string, string | undefined>} */
  const sights = new Map(scope.tab ? [] : [[CURRENT, session.current]]);
  if (tab?.mainFrame) sights.set(tab.id, `${tab.mainFrame.documentId} ${tab.mainFrame.url}`);
  return sights;
}

/** @param {Call} call */
export function refuseIfMovedByAnother(call) {
  const ledger = ledgers.get(call.session);
  if (!ledger) return;
  for (const [place, sight] of sightsOf(call)) {
    const last = call.scope.callers?.map((caller) => ledger.seen.get(caller)?.get(place)).find(Boolean);
    if (!last || last.sight === sight || last.moves === (ledger.moves.get(place) ?? 0)) continue;
    refused.add(call);
    const what = place === CURRENT ? 'chosen another tab' : `taken tab ${place} to another page`;
    const hint = 'Take a snapshot first. To work apart, use the name that `session new` prints.';
    throw new Failure('stale_ref', `Another caller in this session has ${what} since you last looked.`, hint);
  }
}

/** @param {Call} call */
function record(call) {
  if (!call.session || call.access === 'manage' || refused.has(call)) return;
  const ledger = ledgers.get(call.session) ?? { moves: new Map(), seen: new Map() };
  ledgers.set(call.session, ledger);
  const isMove = call.access !== 'read' || call.op === 'tabSwitch';
  for (const [place, sight] of sightsOf(call)) {
    const moves = (ledger.moves.get(place) ?? 0) + Number(isMove);
    ledger.moves.set(place, moves);
    for (const caller of call.scope.callers ?? []) {
      const sights = ledger.seen.get(caller) ?? new Map();
      // The latest caller goes last.
      ledger.seen.delete(caller);
      ledger.seen.set(caller, sights.set(place, { sight, moves }));
    }
  }
  for (const oldest of [...ledger.seen.keys()].slice(0, -MAX_CALLERS)) ledger.seen.delete(oldest);
}

export function tellCallersApart() {
  tabEntered.on(
    (call) => call.access === 'read' || call.streams || ABSOLUTE.has(call.op) || refuseIfMovedByAnother(call),
  );
  callEnded.on(record);
}
