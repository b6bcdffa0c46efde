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
import { passServiceWorker } from './service-workers.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Frame, Tab } from '../browser/tab.js' */
/** @import { TabHandle } from './handles.js' */

const WOULD_RESEND = 'The page is the answer to a form, and a reload would send that form again.';

/**
 * The reload that is under way in each frame, by its loader's id.
 * @type {WeakMap<Tab, Map<string, string>>}
 */
const reloads = new WeakMap();
/**
 * The latest document of each child frame that is known not to answer a form.
 * @type {WeakMap<Tab, Map<string, string>>}
 */
const plainLoads = new WeakMap();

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
 * Whether the frame's document is, or for all we know may be, the answer to a form.
 * @param {Frame} frame
 */
export async function mayAnswerForm({ tab, id, documentId }) {
  if (id !== tab.mainFrameId) return plainLoads.get(tab)?.get(id) !== documentId;
  const { lastLoad } = tab.record;
  if (lastLoad?.id === documentId) return lastLoad.isPost;
  const { entries, currentIndex } = await tab.send('Page.getNavigationHistory');
  return /^(form_submit|reload)$/.test(entries[currentIndex]?.transitionType);
}

/**
 * Comes just before `Page.reload`.
 * @param {TabHandle} handle
 * @param {boolean} mayResubmit
 */
export async function prepareReload(handle, mayResubmit) {
  const tab = rawOf(handle);
  tab.mayResubmit = mayResubmit;
  if (!mayResubmit && (await mayAnswerForm(tab.mainFrame))) await passServiceWorker(tab.mainFrame);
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
    plainLoads.set(tab, new Map());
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
    if (type !== 'Document' || !frameId) return;
    if (frameId !== tab.mainFrameId)
      return plainLoads.get(tab)?.set(frameId, request.method === 'POST' ? '' : loaderId);
    tab.record.lastLoad = { id: loaderId, isPost: request.method === 'POST' };
    saveSessions();
  });
  onCdp(
    'Page.frameDetached',
    (tab, { frameId, reason }) => reason === 'remove' && plainLoads.get(tab)?.delete(frameId),
  );
  // A leave to resubmit holds for one reload.
  onCdp('Page.frameNavigated', (tab, { frame }) => {
    if (frame.parentId) return;
    tab.mayResubmit = false;
    plainLoads.get(tab)?.clear();
  });
  onCdp('Network.loadingFailed', (tab, { requestId }) => {
    if (requestId === tab.record.lastLoad?.id) tab.mayResubmit = false;
  });
}
