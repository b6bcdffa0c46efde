// Tells the agent what a page asked of Chrome: to print, to copy, to open an app or to have a permission.

import { ignore } from '../../base/failure.js';
import { sleep } from '../../base/sleep.js';
import { clip, quote } from '../../base/text.js';
import { intercept, onCdp, pageAsked, targetAttached, tell } from '../../gate/index.js';
import { isLoopback, isPrivateHost, redirectOf } from '../../policy/hosts.js';

/** @import { Frame, PageEvent, Tab } from '../../gate/index.js' */
/** @import { Report } from '../../page/shim-kit.js' */

const MAX_COPIED = 1200;
const ANSWER_WAIT_MS = 1000;
const REFUSAL_MS = 300;
const HANDOFF = 'the user can do that in a `handoff`';

/** @type {WeakSet<Tab>} */
const followed = new WeakSet();

/** @type {(text: string) => PageEvent} */
const prompt = (text) => ({ kind: 'prompt', text });

/** @param {string} address */
const appLink = (address) => prompt(`a link to another app was not opened (${clip(address, 100)}): ${HANDOFF}`);

/**
 * Chrome asks only for a permission on which the user has not decided.
 * @param {Frame} frame
 * @param {string} name
 */
async function askedFor(frame, name) {
  const expression = `navigator.permissions.query({ name: ${JSON.stringify(name)} }).then(({ state }) => state)`;
  const asked = frame.send('Runtime.evaluate', { expression, awaitPromise: true, silent: true }).catch(ignore);
  if ((await Promise.race([asked, sleep(ANSWER_WAIT_MS)]))?.result.value !== 'prompt') return undefined;
  return prompt(`Chrome is asking the user to allow ${clip(name, 30)}: they can answer in a \`handoff\``);
}

/**
 * @param {Report} report
 * @param {Frame} frame
 * @returns {PageEvent | Promise<PageEvent | undefined> | undefined}
 */
function eventFor(report, frame) {
  const text = String(report.text);
  switch (report.kind) {
    case 'print':
      return prompt("the page asked to print; Chrome's dialog was left out: `pdf FILE` saves the page");
    case 'copying':
      // The text follows in a moment, and belongs in the same account.
      return new Promise((resolve) => {
        const stop = pageAsked.on((_, { kind }, from) => kind === 'copy' && from === frame && resolve(undefined));
        sleep(ANSWER_WAIT_MS).then(() => resolve(void stop()));
      });
    case 'copy': {
      const cut = text.length > MAX_COPIED ? ` (\`eval 'navigator.clipboard.readText()'\` gives all of it)` : '';
      return { kind: 'copy', text: `the page copied ${quote(text, MAX_COPIED)}${cut}` };
    }
    case 'paste':
      return prompt("the page was not let read the user's clipboard: `fill` the text instead");
    case 'app':
      return appLink(text);
    case 'modal':
      return prompt(`the page asked Chrome for ${clip(text, 40)}, which was cancelled: ${HANDOFF}`);
    case 'permission':
      return askedFor(frame, text);
  }
}

/** @param {Tab} tab */
function stopRedirectsToApps(tab) {
  if (followed.has(tab)) return;
  followed.add(tab);
  return intercept(tab, {
    priority: 0,
    patterns: [{ resourceType: 'Document', requestStage: 'Response' }],
    handle(event, sessionId) {
      const [{ requestId }, goal] = [event, redirectOf(event)];
      if (!goal || /^https?:$/.test(goal.protocol)) return false;
      tell(tab, appLink(goal.href));
      tab.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' }, sessionId).catch(ignore);
      return true;
    },
  }).ready;
}

/**
 * @param {Tab} tab
 * @param {Frame | undefined} frame
 * @param {string} url
 * @param {string | false} fetchId
 */
function tellOfLocalNetwork(tab, frame, url, fetchId) {
  if (!frame?.url.startsWith('https:')) return;
  const [from, to] = [frame.url, url].map((each) => URL.parse(each)?.hostname ?? '');
  if (isPrivateHost(from)) return;
  if (isPrivateHost(to)) return tell(tab, askedFor(frame, isLoopback(to) ? 'loopback-network' : 'local-network'));
  if (!fetchId || !url.startsWith('http:')) return;
  // Chrome refuses a secure page's plain request at once, unless the page has said that it is for the local network.
  let isOver = false;
  const stops = /** @type {const} */ (['Network.loadingFailed', 'Network.responseReceived']).map((method) =>
    tab.on(method, ({ requestId }) => (isOver ||= requestId === fetchId)),
  );
  const told = sleep(REFUSAL_MS).then(() => {
    for (const stop of stops) stop();
    return isOver ? undefined : askedFor(frame, 'local-network');
  });
  tell(tab, told);
}

export function tellOfPrompts() {
  pageAsked.on((tab, report, frame) => {
    const event = frame
      ? eventFor(report, frame)
      : !/^(leave|reload|away|ask|window|touched|objection)$/.test(report.kind) &&
        prompt('a frame that is not shown asked Chrome for something');
    if (event) tell(tab, event);
  });
  targetAttached.on(stopRedirectsToApps);
  onCdp('Network.requestWillBeSent', (tab, { requestId, frameId, request, type }) => {
    const frame = tab.frame(frameId);
    if (type !== 'Document' || frame?.parent)
      tellOfLocalNetwork(tab, frame, request.url, type === 'Fetch' && requestId);
  });
  onCdp('Network.webSocketCreated', (tab, { url }) => tellOfLocalNetwork(tab, tab.frame(tab.mainFrameId), url, false));
}
