// Entries for the audit log, which the host writes. They are built from names and origins alone, never from
// arguments, messages or page text, so no secret can slip in.

import { link, linkChanged, post } from '../link/port.js';
import { hostOf, originOf } from './hosts.js';

/** @import { Failure } from '../failure.js' */
/** @import { Call } from '../link/call.js' */

const MAX_UNSENT = 500;

/** @type {WeakMap<Call, string>} */
const places = new WeakMap();
/** @type {object[]} */
const unsent = [];

/** @param {object} entry */
function write(entry) {
  if (unsent.length < MAX_UNSENT) unsent.push({ time: new Date().toISOString(), ...entry });
  flush();
}

function flush() {
  if (link.connected) for (const audit of unsent.splice(0)) post({ audit });
}

linkChanged.on(flush);

/**
 * Notes the last address that the gate judged for a call.
 * @param {Call} call
 * @param {string} url
 */
export function auditPlace(call, url) {
  if (hostOf(url) || !url.startsWith('about:')) places.set(call, originOf(url));
}

/** @param {unknown} name From a client, which could send anything. */
function plain(name) {
  return typeof name === 'string' ? name.slice(0, 64).toWellFormed() : undefined;
}

/**
 * @param {Call} call
 * @param {Failure | undefined} failure
 */
export function auditCall(call, failure) {
  const { session, command, summary } = call.scope;
  const target = command === 'cdp' ? /^[A-Z][A-Za-z]+\.[a-z][A-Za-z]+(?= |$)/ : /^@e\d+(?= |$)/;
  write({
    actor: 'agent',
    session: plain(session),
    action: plain(command) || plain(call.op),
    op: plain(call.op),
    target: target.exec(plain(summary) ?? '')?.[0],
    tab: call.tab?.id,
    origin: places.get(call) || undefined,
    outcome: failure?.code ?? 'ok',
    inputSent: call.inputSent || undefined,
  });
}

/**
 * @param {string} action
 * @param {{session?: string, tab?: string, site?: string}} [details]
 */
export function auditUser(action, details) {
  write({ actor: 'user', action, ...details, outcome: 'ok' });
}
