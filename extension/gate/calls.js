// The calls that have passed the gate, so that a change of heart reaches them too.

import { BareCall } from '../base/call.js';
import { Emitter } from '../base/emitter.js';
import { OPS } from '../generated/contract.js';

/** @import { Failure } from '../base/failure.js' */
/** @import { Session } from '../browser/sessions.js' */
/** @import { Access, Scope } from '../generated/contract.js' */
/** @import { TabHandle } from './handles.js' */

export class Call extends BareCall {
  // The gate sets these before an op that needs them runs.
  session = /** @type {Session} */ (/** @type {unknown} */ (undefined));
  tab = /** @type {TabHandle} */ (/** @type {unknown} */ (undefined));
  /** @type {Access} */
  access = 'manage';
  /** Whether its op needs the grant for scripts. */
  needsScripts = false;
  /** Whether it was let onto the page that its tab shows. */
  isOnPage = false;
  /**
   * Finishes the work, in a new call, should Chrome detach after the point at which the op can start over.
   * @type {((call: Call) => unknown) | undefined}
   */
  resume;

  /**
   * @param {string} op
   * @param {Record<string, unknown>} params
   * @param {Scope} scope
   * @param {ConstructorParameters<typeof BareCall>[1]} send
   */
  constructor(op, params, scope, send) {
    super(scope, send);
    this.op = op;
    this.params = params;
  }

  /** A call that streams has no deadline, and checks each thing that it passes on. */
  get streams() {
    return !Number.isFinite(this.remainingMs);
  }

  /** The command that ran, for the logs. A client may name only one that really uses this op. */
  get command() {
    const { commands = [] } = /** @type {Record<string, {commands: readonly string[]}>} */ (OPS)[this.op] ?? {};
    return commands.includes(this.scope.command) ? this.scope.command : (commands[0] ?? 'unknown');
  }
}

/** @type {Set<Call>} */
export const admittedCalls = new Set();
/** @type {Emitter<[Call]>} */
export const callAdmitted = new Emitter();
/** @type {Emitter<[call: Call, failure: Failure | undefined]>} */
export const callEnded = new Emitter();

/**
 * @param {Call} call
 * @param {Access} access
 */
export function enroll(call, access) {
  call.access = access;
  admittedCalls.add(call);
  callAdmitted.emit(call);
  call.defer(() => admittedCalls.delete(call));
}

/**
 * The commands that wait for a tab.
 * @param {TabHandle} tab
 */
export function callsOn(tab) {
  return [...admittedCalls].filter((call) => call.tab === tab && !call.streams);
}
