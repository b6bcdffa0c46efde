// Turns the host's messages into calls, and their outcomes into replies.

import { Emitter } from '../emitter.js';
import { asFailure, Failure } from '../failure.js';
import { isPaused } from '../gate/pause.js';
import { takeNotes } from '../sessions/notes.js';
import { Call } from './call.js';
import { runPipeline } from './pipeline.js';
import { post } from './port.js';

const MAX_CALLS_PER_CLIENT = 1000;
const MAX_ATTEMPTS = 4;

/** @type {Map<number, Map<number, Call>>} */
const callsByClient = new Map();

/** @type {Emitter<[call: Call, failure: Failure | undefined]>} */
export const callEnded = new Emitter();

export function runningCalls() {
  return [...callsByClient.values()].flatMap((calls) => [...calls.values()]);
}

/** @param {import('./port.js').FromHost} received */
export function receive({ client, message, closed }) {
  const cancelled = () => new Failure('cancelled', 'The command was cancelled.');
  if (closed) {
    for (const gone of client === undefined ? [...callsByClient.keys()] : [client]) {
      const calls = callsByClient.get(gone);
      callsByClient.delete(gone);
      for (const call of calls?.values() ?? []) call.abort(cancelled());
    }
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
 * @param {{id: number, op: string, params: any, scope: import('./call.js').Scope}} request
 */
async function answer(client, { id, op, params, scope }) {
  const calls = callsByClient.get(client) ?? new Map();
  callsByClient.set(client, calls);
  /** @param {object} reply */
  const send = (reply) => {
    // The next host numbers its clients anew, and must not get answers meant for the last one's.
    if (callsByClient.get(client) === calls) post({ client, message: { id: id ?? 0, ...reply } });
  };
  if (!Number.isInteger(id) || calls.has(id) || typeof op !== 'string' || typeof scope?.session !== 'string') {
    return send({ error: { code: 'bad_usage', message: 'A request needs a new id, an op and a scope.' } });
  }
  if (calls.size >= MAX_CALLS_PER_CLIENT) {
    return send({ error: { code: 'too_large', message: `More than ${MAX_CALLS_PER_CLIENT} commands run at once.` } });
  }
  let call = new Call(op, scope, send);
  /** @type {Failure | undefined} */
  let failure;
  let result;
  for (let attempt = 1; ; attempt++) {
    calls.set(id, call);
    try {
      result = await call.race(runPipeline(call, params ?? {}));
      break;
    } catch (error) {
      const cause = asFailure(error);
      if (attempt === MAX_ATTEMPTS || !mayStartOver(call, cause)) {
        failure = cause;
        break;
      }
    }
    const { resume, remainingMs, tab } = call;
    call.end();
    const timeout = scope.timeout && Math.max(1, Math.round(remainingMs));
    call = Object.assign(new Call(op, { ...scope, timeout, tab: tab?.id ?? scope.tab }, send), { resume });
  }
  const isListening = call.session && !isPaused(call.session) && failure?.code !== 'cancelled';
  const notes = isListening ? takeNotes(call.session) : [];
  try {
    if (!failure) send({ result, notes });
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
 * A call that lost its document or its attachment runs again, unless that could do anything twice.
 * @param {Call} call
 * @param {Failure} failure
 */
function mayStartOver(call, failure) {
  return failure.code === 'detached' && !call.inputSent && !call.emitted;
}
