// Entries for the audit log, which the host writes. They are built from names and origins alone, never from
// arguments, messages or page text, so no secret can slip in.

import { coreReady } from '../base/core-ready.js';
import { Emitter } from '../base/emitter.js';
import { ignore } from '../base/failure.js';
import { refNumber } from '../generated/tabwire_core.js';
import { hostOf, originOf } from '../policy/hosts.js';

/** @import { Failure } from '../base/failure.js' */
/** @import { Call } from './calls.js' */

/**
 * The link hands each to the host.
 * @type {Emitter<[entry: object]>}
 */
export const audited = new Emitter();

/** @type {WeakMap<Call, string>} */
const places = new WeakMap();

/** @param {object} entry */
function write(entry) {
  audited.emit({ time: new Date().toISOString(), ...entry });
}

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
export async function auditCall(call, failure) {
  const { method, target, from } = call.params;
  const named = plain(target ?? from);
  const ref = named ? await coreReady.then(() => refNumber(named), ignore) : undefined;
  write({
    actor: 'agent',
    session: plain(call.scope.session),
    action: call.command,
    op: plain(call.op),
    target: ref ? `e${ref}` : /^[A-Z][A-Za-z]+\.[a-z][A-Za-z]+$/.exec(plain(method) ?? '')?.[0],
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
