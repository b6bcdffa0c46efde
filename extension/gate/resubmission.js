// Reloading the answer to a form sends the form again. Chrome asks a person first, but neither a debugger nor a page, so
// the request is stopped here whatever began the reload. A step through the history only ever uses the cache.

import { Failure, ignore } from '../base/failure.js';
import { attaching, onCdp } from '../browser/events.js';
import { intercept, PRIORITY } from '../browser/interception.js';
import { tell } from '../browser/page-events.js';
import { saveSessions } from '../browser/sessions.js';
import { callsOn } from './calls.js';
import { handleOf, rawOf } from './handles.js';
import { isUsersOwn } from './requests.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Tab } from '../browser/tab.js' */
/** @import { TabHandle } from './handles.js' */

const REQUEST_WAIT_MS = 10_000;
const WOULD_RESEND = 'The page is the answer to a form, and a reload would send that form again.';

/**
 * The reload that is under way in each frame, by its loader's id.
 * @type {WeakMap<Tab, Map<string, string>>}
 */
const reloads = new WeakMap();

/**
 * @param {Tab} tab
 * @param {Protocol.Fetch.RequestPausedEvent} event
 * @param {string | undefined} sessionId
 */
async function stopUnlessMeant(tab, { requestId, frameId }, sessionId) {
  reloads.get(tab)?.delete(frameId);
  if (frameId === tab.mainFrameId && (tab.mayResubmit || (await isUsersOwn(tab)))) return false;
  const failure = new Failure('navigation_failed', WOULD_RESEND, 'If that is meant, use `reload --resubmit`.');
  const causes = callsOn(handleOf(tab)).filter(({ access }) => access === 'navigate');
  for (const call of causes) call.abort(failure);
  if (causes.length === 0)
    tell(tab, { kind: 'blocked', text: `a reload was stopped. ${WOULD_RESEND} ${failure.hint}` });
  tab.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' }, sessionId).catch(ignore);
  return true;
}

/**
 * Comes just before `Page.reload`.
 * @param {TabHandle} handle
 * @param {boolean} mayResubmit
 */
export async function prepareReload(handle, mayResubmit) {
  const tab = rawOf(handle);
  tab.mayResubmit = mayResubmit;
  const { lastLoad } = tab.record;
  if (mayResubmit || tab.session.allowedDomains || (lastLoad?.id === tab.mainFrame.documentId && !lastLoad.isPost))
    return;
  const { entries, currentIndex } = await tab.send('Page.getNavigationHistory');
  if (!/^(form_submit|reload)$/.test(entries[currentIndex]?.transitionType)) return;
  // A service worker would pass the request on unseen.
  await tab.send('Network.setBypassServiceWorker', { bypass: true });
  let isSeen = false;
  const stop = tab.on('Fetch.requestPaused', ({ resourceType }) => (isSeen ||= resourceType === 'Document'));
  tab
    .until(undefined, () => isSeen, REQUEST_WAIT_MS)
    .then(() => {
      stop();
      tab.send('Network.setBypassServiceWorker', { bypass: false }).catch(ignore);
    });
}

/**
 * Without the debugger, a reload would leave Chrome's own question standing over the tab.
 * @param {Tab} tab
 */
export function refuseBlindResubmission({ record }) {
  if (record.lastLoad?.isPost) throw new Failure('navigation_failed', WOULD_RESEND, 'Leave it with `back` or `open`.');
}

export function stopResubmissions() {
  attaching.on((tab) => {
    if (reloads.has(tab)) return;
    const loaders = new Map();
    reloads.set(tab, loaders);
    intercept(tab, {
      priority: PRIORITY.gate,
      patterns: [{ resourceType: 'Document' }],
      handle: (event, sessionId) =>
        event.request.method === 'POST' && loaders.has(event.frameId) && stopUnlessMeant(tab, event, sessionId),
    }).ready.catch(ignore);
  });
  onCdp('Page.frameStartedNavigating', (tab, { frameId, loaderId, navigationType }) => {
    if (navigationType.startsWith('reload')) reloads.get(tab)?.set(frameId, loaderId);
    else reloads.get(tab)?.delete(frameId);
  });
  onCdp('Network.requestWillBeSent', (tab, { type, frameId, loaderId, request }) => {
    if (type !== 'Document' || frameId !== tab.mainFrameId) return;
    tab.record.lastLoad = { id: loaderId, isPost: request.method === 'POST' };
    saveSessions();
  });
  // A leave to resubmit holds for one reload.
  onCdp('Page.frameNavigated', (tab, { frame }) => {
    if (!frame.parentId) tab.mayResubmit = false;
  });
  onCdp('Network.loadingFailed', (tab, { requestId }) => {
    if (requestId === tab.record.lastLoad?.id) tab.mayResubmit = false;
  });
}
