// The running calls that have passed the gate, so that a change of heart reaches them too.

/** @import { Call } from '../link/call.js' */
/** @import { Op } from '../link/pipeline.js' */

/** @type {Map<Call, {access: Op['access'], onPage: boolean}>} */
const admitted = new Map();

/**
 * @param {Call} call
 * @param {Pick<Op, 'access'>} op
 */
export function enroll(call, { access }) {
  admitted.set(call, { access, onPage: false });
  call.defer(() => admitted.delete(call));
}

/**
 * The call was let onto the page that its tab shows.
 * @param {Call} call
 */
export function markOnPage(call) {
  const entry = admitted.get(call);
  if (entry) entry.onPage = true;
}

/** A call that `streams` has no deadline, and checks each thing that it passes on. */
export function admittedCalls() {
  return [...admitted].map(([call, entry]) => ({ call, ...entry, streams: !Number.isFinite(call.remainingMs) }));
}
