// `page.route` of scripts. It is a CDP client of the Fetch domain, so the gate's rules for those hold for it too.

import { toBase64 } from '../../base/base64.js';
import { Failure, ignore } from '../../base/failure.js';
import { holdToScripts, targetAttached } from '../../gate/index.js';
import { Channel } from './channel.js';

/** @import { Call, Streaming } from '../../gate/index.js' */
/** @import { Ops } from '../../generated/contract.js' */

/** @typedef {import('devtools-protocol').Protocol.Fetch.RequestPausedEvent} Paused */

/**
 * The requests that wait for a script's word.
 * @type {Map<string, {call: Call, channel: Channel, paused: Paused}>}
 */
const waiting = new Map();

/**
 * @param {Call} call
 * @param {Channel} channel
 * @param {string} method
 * @param {object} params
 */
function send(call, channel, method, params) {
  return new Promise((resolve, reject) =>
    channel.run(call, method, params, (failure) => (failure ? reject(failure) : resolve(undefined))),
  );
}

/** @param {Record<string, string>} headers */
const entriesOf = (headers) => Object.entries(headers).map(([name, value]) => ({ name, value }));

/**
 * @param {Streaming<'watchRequests'>} call
 * @returns {Promise<void>}
 */
export async function watchRequests(call) {
  const { tab } = call;
  call.allow(Number.POSITIVE_INFINITY);
  call.handlesDialogs = true;
  call.defer(holdToScripts(call.session));
  /** @param {string | undefined} sessionId */
  const watch = (sessionId) => {
    const channel = new Channel(tab, sessionId, (_, event) => {
      const paused = /** @type {Paused} */ (event);
      const { url, method, headers: sent, postData } = paused.request;
      const id = crypto.randomUUID();
      waiting.set(id, { call, channel, paused });
      const headers = Object.fromEntries(Object.entries(sent).map(([name, value]) => [name.toLowerCase(), value]));
      call.emit({ request: { id, url, method, headers, postData, resourceType: paused.resourceType.toLowerCase() } });
      return true;
    });
    call.defer(() => channel.leave());
    return send(call, channel, 'Fetch.enable', {});
  };
  call.defer(() => {
    for (const [id, each] of waiting) if (each.call === call) waiting.delete(id);
  });
  call.defer(targetAttached.on((from, sessionId) => from === tab && sessionId && watch(sessionId).catch(ignore)));
  await Promise.all([watch(undefined), ...tab.childSessions.map((each) => watch(each).catch(ignore))]);
  call.emit({});
  return call.race(new Promise(() => {}));
}

/**
 * @param {Call} call
 * @param {Ops['answerRequest']['params']} params
 */
export async function answerRequest({ session }, { id, verdict }) {
  const held = waiting.get(id);
  if (!held || held.call.session !== session) throw new Failure('bad_usage', 'This request has been answered already.');
  waiting.delete(id);
  const { requestId, request } = held.paused;
  /** @param {string} method @param {object} params */
  const answer = (method, params) =>
    send(held.call, held.channel, method, { requestId, ...params }).catch((error) => {
      // The page has given the request up.
      if (!/Invalid InterceptionId|Target closed|Session with given id/.test(error.message)) throw error;
    });
  if (verdict === 'abort') return void (await answer('Fetch.failRequest', { errorReason: 'Failed' }));
  if ('fulfill' in verdict) {
    const { status, headers, body } = verdict.fulfill;
    const origin = request.headers.Origin;
    const shared = origin && { 'access-control-allow-origin': origin, 'access-control-allow-credentials': 'true' };
    const responseHeaders = entriesOf({ ...shared, ...headers });
    return void (await answer('Fetch.fulfillRequest', {
      responseCode: status,
      responsePhrase: 'Mocked',
      responseHeaders,
      body: toBase64(body),
    }));
  }
  const { url, method, headers, body } = verdict.continue;
  const changes = { url, method, headers: headers && entriesOf(headers), postData: body && toBase64(body) };
  await answer('Fetch.continueRequest', Object.fromEntries(Object.entries(changes).filter(([, value]) => value)));
}
