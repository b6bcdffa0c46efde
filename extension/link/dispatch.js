// Turns the host's messages into calls, and their outcomes into replies.

import { Emitter } from '../base/emitter.js';
import { asFailure, Failure } from '../base/failure.js';
import { takeNotes } from '../browser/notes.js';
import { admitCall, askForFrame } from '../gate/admit.js';
import { Call, callEnded } from '../gate/calls.js';
import { isPaused } from '../gate/pause.js';
import { maskReply } from '../gate/replies.js';
import { ops } from '../ops/index.js';
import { post } from './port.js';

/** @import { Scope } from '../generated/contract.js' */
/** @import { Op } from '../ops/index.js' */
/** @import { FromHost } from './port.js' */

const MAX_CALLS_PER_CLIENT = 1000;
const MAX_ATTEMPTS = 4;
const DEFAULT_TIMEOUT_MS = 30_000;

/** @type {Map<number, Map<number, Call>>} */
const callsByClient = new Map();

/** @type {Emitter<[]>} */
export const clientLeft = new Emitter();

export function hasRunningCalls() {
  return [...callsByClient.values()].some((calls) => calls.size > 0);
}

/** @param {FromHost} received */
export function receive({ client, message, closed }) {
  const cancelled = () => new Failure('cancelled', 'The command was cancelled.');
  if (closed) {
    for (const gone of client === undefined ? [...callsByClient.keys()] : [client]) {
      const calls = callsByClient.get(gone);
      callsByClient.delete(gone);
      for (const call of calls?.values() ?? []) call.abort(cancelled());
    }
    clientLeft.emit();
  } else if (client === undefined) {
    // A newer host may say things that this extension does not know.
  } else if (message.ping) {
    post({ client, message: { id: 0 } });
  } else if (message.cancel) {
    callsByClient.get(client)?.get(message.cancel)?.abort(cancelled());
  } else if (message.feed) {
    callsByClient.get(client)?.get(message.feed)?.onFeed?.(message.data);
  } else {
    answer(client, message);
  }
}

/**
 * @param {number} client
 * @param {{id: number, op: string, params?: Record<string, unknown>, scope: Scope}} request
 */
async function answer(client, { id, op, params, scope }) {
  const calls = callsByClient.get(client) ?? new Map();
  callsByClient.set(client, calls);
  /** @type {Op<any> | undefined} */
  const known = Object.hasOwn(ops, op) ? ops[/** @type {keyof typeof ops} */ (op)] : undefined;
  /** @type {Call | undefined} */
  let call;
  /** @param {Parameters<typeof maskReply>[1]} reply */
  const send = (reply) => {
    // The next host numbers its clients anew, and must not get answers meant for the last one's.
    if (callsByClient.get(client) !== calls) return;
    post({
      client,
      message: { id: id ?? 0, ...(call?.session ? maskReply(call.session, reply, known?.payload) : reply) },
    });
  };
  if (!Number.isInteger(id) || calls.has(id) || typeof op !== 'string' || typeof scope?.session !== 'string') {
    return send({ error: { code: 'bad_usage', message: 'A request needs a new id, an op and a scope.' } });
  }
  if (calls.size >= MAX_CALLS_PER_CLIENT) {
    return send({ error: { code: 'too_large', message: `More than ${MAX_CALLS_PER_CLIENT} commands run at once.` } });
  }
  if (!known) {
    const hint = 'Run `tabwire install`, then reload the extension in chrome://extensions.';
    return send({ error: { code: 'version_mismatch', message: 'The extension is older than this command.', hint } });
  }
  call = new Call(op, params ?? {}, scope, send);
  /** @type {Failure | undefined} */
  let failure;
  let result;
  for (let attempt = 1; ; attempt++) {
    calls.set(id, call);
    try {
      result = await call.race(run(call, known).catch(askForFrame.bind(null, call)));
      break;
    } catch (error) {
      const cause = asFailure(error);
      if (attempt === MAX_ATTEMPTS || !mayStartOver(call, cause)) {
        failure = cause;
        break;
      }
    }
    call = startOver(call, send);
  }
  const isListening = call.session && !isPaused(call.session) && failure?.code !== 'cancelled';
  const notes = isListening ? takeNotes(call.session) : [];
  try {
    if (!failure) send({ result: result ?? null, notes });
  } catch {
    failure = new Failure('too_large', 'The result is over the limit of 64 MiB.', 'Ask for less at a time.');
  }
  if (failure) {
    const { code, message, hint } = failure;
    send({ error: { code, message, hint, inputSent: call.inputSent }, notes });
  }
  calls.delete(id);
  call.end();
  callEnded.emit(call, failure);
}

/**
 * @param {Call} call
 * @param {Op<any>} op
 */
async function run(call, op) {
  call.allow(op.timeoutMs ?? DEFAULT_TIMEOUT_MS);
  await admitCall(call, op);
  return call.resume ? call.resume(call) : op.run(call, call.params);
}

/**
 * @param {Call} last
 * @param {ConstructorParameters<typeof Call>[3]} send
 * @returns {Call}
 */
function startOver(last, send) {
  const { op, params, scope, resume, remainingMs, tab } = last;
  last.end();
  const timeout = scope.timeout && Math.max(1, Math.round(remainingMs));
  return Object.assign(new Call(op, params, { ...scope, timeout, tab: tab?.id ?? scope.tab }, send), { resume });
}

/**
 * A call that lost its document or its attachment runs again, unless that could do anything twice.
 * @param {Call} call
 * @param {Failure} failure
 */
function mayStartOver(call, failure) {
  return failure.code === 'detached' && !call.inputSent && !call.emitted;
}
