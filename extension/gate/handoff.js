// An agent asks the user to take over, or to lend a tab.

import { Failure } from '../base/failure.js';
import { clip } from '../base/text.js';
import { sessionEnded } from '../browser/sessions.js';
import { requireUser } from './launched.js';
import { pauseChanged, setPause } from './pause.js';
import { ask, denial, waitForUser, wishOf } from './questions.js';

/** @import { Call } from './calls.js' */

const HANDOFF_WAIT_MS = 10 * 60_000;
const LEND_WAIT_MS = 5 * 60_000;
const MAX_REASON = 300;

/** @param {unknown} reason */
function readReason(reason) {
  if (typeof reason === 'string' && reason.trim() && reason.length <= MAX_REASON) return clip(reason, MAX_REASON);
  throw new Failure('bad_usage', `The user needs a reason, of at most ${MAX_REASON} characters.`);
}

/**
 * @param {Call} call
 * @param {{reason: string}} params
 */
export async function handOff(call, { reason }) {
  await requireUser('take over');
  const { session } = call;
  const { promise: done, resolve } = Promise.withResolvers();
  call.defer(pauseChanged.on(() => session.pause || resolve(undefined)));
  call.defer(
    sessionEnded.on((ended) => ended === session && call.abort(new Failure('no_tab', 'The session was ended.'))),
  );
  // It lasts until Done, whatever becomes of this call: giving up must be no way to watch the user type.
  setPause(session, { cause: 'handoff', reason: readReason(reason) });
  await waitForUser(call, 'press Done', done, HANDOFF_WAIT_MS);
  return { message: 'the user is done' };
}

/**
 * Resolves once the user has lent a tab, which is then the session's current one.
 * @param {Call} call
 * @param {string} reason
 */
export async function askForTab(call, reason) {
  await requireUser('lend a tab');
  const question = ask(call.session, 'tab', readReason(reason));
  const outcome = await waitForUser(call, wishOf(question), question.outcome, LEND_WAIT_MS);
  if (outcome !== 'settled') throw denial(question, outcome);
}
