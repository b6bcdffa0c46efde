// `download` keeps a form that was meant for a new tab in its own, to catch the file. Where the answer is a page after
// all, it goes to a new tab, so that the page with the form stays.

import { toBase64 } from '../../base/base64.js';
import { ignore } from '../../base/failure.js';
import { intercept, PRIORITY } from '../../gate/index.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Call, Tab } from '../../gate/index.js' */

/**
 * Shows a held answer in `spare`. Its request is not sent again.
 * @param {Call} call
 * @param {{tab: Tab, event: Protocol.Fetch.RequestPausedEvent, sessionId: string | undefined}} held
 * @param {() => Promise<Tab>} openSpare
 */
export async function moveAnswer(call, { tab, event, sessionId }, openSpare) {
  const { requestId, request, responseStatusCode: responseCode = 200 } = event;
  const { body, base64Encoded } = await tab
    .send('Fetch.getResponseBody', { requestId }, sessionId)
    .finally(() => tab.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' }, sessionId).catch(ignore));
  const responseHeaders = event.responseHeaders?.filter(
    ({ name }) => !/^(content-(encoding|length)|set-cookie)$/i.test(name),
  );
  const spare = await openSpare();
  const remove = intercept(spare, {
    priority: PRIORITY.route,
    patterns: [{ resourceType: 'Document' }],
    handle({ requestId }) {
      const answer = { requestId, responseCode, responseHeaders, body: base64Encoded ? body : toBase64(body) };
      spare.send('Fetch.fulfillRequest', answer).catch(ignore);
      remove();
      return true;
    },
  });
  call.defer(remove);
  await remove.ready;
  // A service worker would ask the server instead.
  await spare.send('Network.setBypassServiceWorker', { bypass: true });
  await spare.send('Page.navigate', { url: request.url });
  await spare.send('Network.setBypassServiceWorker', { bypass: false });
}
