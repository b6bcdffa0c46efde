// The endpoint that `get cdp-url` names.

import { Failure } from '../../base/failure.js';
import { expectPopups, saveSessions, sessionEnded } from '../../gate/index.js';
import { hello } from '../session/profile.js';
import { Client } from './client.js';

/** @import { Call, Streaming } from '../../gate/index.js' */
/** @import { Ops } from '../../generated/contract.js' */

/** @param {Call} call */
function endOfSession(call) {
  const { session } = call;
  return new Promise((resolve) => call.defer(sessionEnded.on((ended) => ended === session && resolve({}))));
}

/** @param {Call} call */
export async function nameEndpoint({ session }) {
  session.endpointId ??= crypto.randomUUID().slice(-12);
  saveSessions();
  return { id: session.endpointId, profileId: (await hello()).profileId };
}

/**
 * @param {Streaming<'cdpAwaitEnd'>} call
 * @param {Ops['cdpAwaitEnd']['params']} params
 */
export function awaitSessionEnd(call, { id }) {
  if (call.session?.endpointId !== id) return {};
  const ended = endOfSession(call);
  // This wait is no use of the session, which may go idle meanwhile.
  Object.assign(call, { session: undefined });
  call.emit('');
  return ended;
}

/**
 * @param {Streaming<'cdpConnect'>} call
 * @param {Ops['cdpConnect']['params']} params
 */
export async function connectClient(call, { id }) {
  if (!id || call.session?.endpointId !== id) {
    throw new Failure('no_tab', 'The session of this address has closed.', 'Ask `get cdp-url` for a new one.');
  }
  const ended = endOfSession(call);
  call.allow(Number.POSITIVE_INFINITY);
  // A client's scripts count as the user's gestures, and may run at any time.
  expectPopups(call);
  const client = new Client(call);
  await client.pages.start();
  call.onFeed = (message) => client.receive(message);
  call.emit('');
  await Promise.race([client.disconnected, ended]);
  client.outbox.flush();
}
