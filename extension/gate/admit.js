// The gate: whether a call may run, and on which pages.

import { Failure } from '../failure.js';

export { isPaused, pauseChanged } from './pause.js';

/** @import { Session } from '../sessions/store.js' */
/** @import { Call } from '../link/call.js' */
/** @import { Op } from '../link/pipeline.js' */
/** @import { Frame } from '../tabs/frames.js' */

/**
 * Checks the session's own limits, before any tab is chosen.
 * @param {Call} call
 * @param {Op} op
 */
export async function admitCall(call, op) {
  if (call.scope.readOnly) call.session.readOnly = true;
  if (call.session?.readOnly && op.access === 'act') {
    throw new Failure('out_of_scope', 'This session is read-only.');
  }
}

/**
 * Checks the page that the call's tab shows now.
 * @param {Call} call
 */
export async function admitPage(call) {
  await admitUrl(call, call.tab.mainFrame.url);
}

/**
 * Resolves when the session may use this address.
 * @param {Call} _call
 * @param {string} url
 */
export async function admitUrl(_call, url) {
  if (!/^(https?:|about:blank$|$)/.test(url)) {
    throw new Failure('out_of_scope', 'Only http and https pages can be used.');
  }
}

/**
 * Whether the session may see into a frame and give it input.
 * @param {Frame} frame
 */
export function isFrameOpen(frame) {
  return /^(https?:|about:|blob:|data:|$)/.test(frame.url);
}

/**
 * Resolves when the user has granted this power on the site of `url`.
 * @param {Call} _call
 * @param {'credentials' | 'clipboard'} power
 * @param {string} url
 */
export async function requireGrant(_call, power, url) {
  if (!/^(localhost|.+\.localhost|127\.0\.0\.1|\[::1\])$/.test(new URL(url).hostname)) {
    throw new Failure('approval_required', `The user has not granted ${power} on this site.`);
  }
}

/**
 * Whether the session may use this address now. It never asks the user.
 * @param {Session} _session
 * @param {string} url
 */
export function isUrlOpen(_session, url) {
  return /^(https?:|about:blank$|$)/.test(url);
}
