// `read URL`: in a tab of its own, which is gone again afterwards. The address is requested once, since it may work only
// once: a page goes on to load, and any other answer is taken from the tab before Chrome shows or saves it.

import { fromBase64 } from '../../base/base64.js';
import { ignore } from '../../base/failure.js';
import { closeTab, createTab, enterTab, intercept, PRIORITY } from '../../gate/index.js';
import { load } from '../navigation/load.js';
import { keepPainting } from '../pictures/painting.js';
import { readMarkdown } from '../reading/snapshot.js';
import { msSinceNetworkActivity } from '../waiting/network-idle.js';
import { admitGiven, fetchAddress, PDF_MARK, readAnswer } from './fetch.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Call, Streaming, Tab } from '../../gate/index.js' */
/** @import { Ops } from '../../generated/contract.js' */

/** @typedef {Protocol.Fetch.RequestPausedEvent} Paused */

const IDLE_MS = 200;
const IDLE_WAIT_MS = 3000;
const PART_BYTES = 1 << 20;

/** @param {Paused} paused @param {string} name */
function header({ responseHeaders = [] }, name) {
  return responseHeaders.find((each) => each.name.toLowerCase() === name)?.value ?? '';
}

/** @param {Paused} paused */
function leadsToPage(paused) {
  const status = paused.responseStatusCode;
  if (!status || (status >= 300 && status < 400 && header(paused, 'location'))) return true;
  const isSaved = /^\s*attachment/i.test(header(paused, 'content-disposition'));
  return status < 300 && /^[^;]*html/i.test(header(paused, 'content-type')) && !isSaved;
}

/**
 * @param {Call} call
 * @returns {Promise<{file: Promise<Paused>}>} `file` is the tab's first answer that is no page.
 */
async function watchForFile(call) {
  const { tab } = call;
  /** @type {PromiseWithResolvers<Paused>} */
  const { promise: file, resolve } = Promise.withResolvers();
  const stop = intercept(tab, {
    priority: PRIORITY.route,
    patterns: [{ resourceType: 'Document', requestStage: 'Response' }],
    handle(paused) {
      const isFile = paused.frameId === tab.mainFrameId && !leadsToPage(paused);
      if (isFile) resolve(paused);
      return isFile;
    },
  });
  // What a service worker answers cannot be taken.
  await Promise.all([stop.ready, tab.send('Network.setBypassServiceWorker', { bypass: true })]);
  return { file };
}

/** @param {Tab} tab @param {Paused} paused */
function answerOf(tab, paused) {
  const { requestId, request, responseStatusCode: status = 0, responseStatusText: statusText = '' } = paused;
  const opened = tab.send('Fetch.takeResponseBodyAsStream', { requestId });
  const body = new ReadableStream({
    async pull(controller) {
      const { data, base64Encoded, eof } = await tab.send('IO.read', {
        handle: (await opened).stream,
        size: PART_BYTES,
      });
      controller.enqueue(base64Encoded ? fromBase64(data) : new TextEncoder().encode(data));
      if (eof) controller.close();
    },
  });
  const response = { status, statusText, ok: status < 300, body };
  return { response, url: request.url, redirected: false, headers: { 'content-type': header(paused, 'content-type') } };
}

/**
 * @param {Call} call
 * @param {string} url
 * @param {Ops['readElsewhere']['params']['read']} read
 */
async function readLoaded(call, url, read) {
  await load(call, url);
  // Many pages draw their content only once their own requests are answered.
  const deadline = performance.now() + Math.min(IDLE_WAIT_MS, call.remainingMs / 2);
  while (msSinceNetworkActivity(call.tab) < IDLE_MS && performance.now() < deadline) await call.sleep(IDLE_MS / 4);
  return readMarkdown(call, { ...read, target: undefined, pages: undefined });
}

/**
 * @param {Streaming<'readElsewhere'>} call
 * @param {Ops['readElsewhere']['params']} params
 * @returns {Promise<Ops['readElsewhere']['result']>}
 */
export async function readElsewhere(call, { url: given, read, budget }) {
  const url = await admitGiven(call, given);
  const tab = await createTab(call.session, { current: false });
  const close = () => tab.released || closeTab(tab).catch(ignore);
  call.defer(close);
  // Starting over would name a tab that has been closed.
  call.emitted = true;
  await enterTab(call, tab, { leavesPage: true });
  await keepPainting(call);
  const { file } = await watchForFile(call);
  const first = await Promise.race([file, readLoaded(call, url, read)]);
  const wanted = { wish: /** @type {const} */ ('document'), budget };
  /** @type {Ops['readElsewhere']['result']} */
  let result;
  if ('requestId' in first) result = { file: await readAnswer(call, answerOf(tab, first), wanted) };
  // A PDF that its server calls HTML.
  else if (first.markdown.startsWith(PDF_MARK)) result = { file: await fetchAddress(call, { url, ...wanted }) };
  else result = { page: first };
  call.handlesLoss = true;
  await close();
  return result;
}
