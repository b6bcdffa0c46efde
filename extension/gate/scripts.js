// Keeps an agent's scripts to the sites that allow them, and apart from documents that hold a secret of the user's.

import { Failure } from '../base/failure.js';
import { documentArrived } from '../browser/events.js';
import { tabsOf } from '../browser/ownership.js';
import { saveSessions } from '../browser/sessions.js';
import { hostOf } from '../policy/hosts.js';
import { markDocument, sealFailure } from './documents.js';
import { addressOf } from './frames.js';
import { accessChanged, hasGrant, isHeldToScripts, levelAt, scriptHolds } from './grants.js';
import { rawOf } from './handles.js';
import { requireGrant } from './questions.js';

/** @import { Session } from '../browser/sessions.js' */
/** @import { Frame } from '../browser/tab.js' */
/** @import { Call } from './calls.js' */
/** @import { FrameHandle, TabHandle } from './handles.js' */

/**
 * The address of the site that a frame belongs to. One that a page made by itself is that page's.
 * @param {Frame} frame
 * @returns {string}
 */
export function homeOf(frame) {
  const url = addressOf(frame);
  return hostOf(url) || !frame.parent ? url : homeOf(frame.parent);
}

/**
 * Resolves when the session may use scripts in this frame. It may ask the user and wait.
 * @param {Call} call
 * @param {FrameHandle} frame
 */
export async function askForScripts(call, frame) {
  const url = homeOf(rawOf(frame));
  if (!hostOf(url) || !levelAt(call.session, url)) return;
  const sealed = sealFailure(call.session, url);
  if (sealed) throw sealed;
  await requireGrant(call, 'scripts', url);
}

/**
 * Whether the session may read what only scripts could, such as a request's body, of a page at this address.
 * @param {Session} session
 * @param {string} url
 */
export function mayScript(session, url) {
  return !hostOf(url) || (hasGrant(session, 'scripts', url) && !sealFailure(session, url));
}

/**
 * Call this just before the agent's own code goes to a frame.
 * @param {FrameHandle} handle
 */
export function beginScript(handle) {
  const frame = rawOf(handle);
  const [{ session }, url] = [frame.tab, homeOf(frame)];
  if (!mayScript(session, url)) {
    const hint = 'Ask for them with `request REASON --site SITE --scripts`.';
    throw sealFailure(session, url) ?? new Failure('out_of_scope', `Scripts are not allowed on ${hostOf(url)}.`, hint);
  }
  markDocument(frame.tab, 'scripted');
}

/**
 * Raw CDP reaches whatever is open to its session. So meanwhile only the sites that allow scripts are open.
 * @param {Session} session
 * @param {boolean} [isBrief] Nothing else need hear of it.
 * @returns {() => void} Ends that.
 */
export function holdToScripts(session, isBrief) {
  const count = (/** @type {number} */ more) => {
    scriptHolds.set(session, (scriptHolds.get(session) ?? 0) + more);
    if (!isBrief) accessChanged.emit();
  };
  count(1);
  return () => count(-1);
}

/**
 * Routes and extra headers stay with a tab wherever it goes, and hold its session to scripts likewise.
 * @param {TabHandle} handle
 * @param {'routes' | 'headers'} hook
 * @param {boolean} isSet
 */
export function setHook(handle, hook, isSet) {
  const tab = rawOf(handle);
  const { hooks = [] } = tab.record;
  if (hooks.includes(hook) === isSet) return;
  tab.record.hooks = isSet ? [...hooks, hook] : hooks.filter((each) => each !== hook);
  if (isSet) markDocument(tab, 'scripted');
  saveSessions();
  accessChanged.emit();
}

/**
 * A CDP client gets the session's current tab only if its site allows scripts, so the user is asked for that first.
 * @param {Call} call
 */
export async function askForClient(call) {
  const tab = tabsOf(call.session).find(({ id }) => id === call.session.current);
  const url = (tab && (await chrome.tabs.get(tab.chromeId)).url) ?? '';
  if (hostOf(url) && levelAt(call.session, url)) await requireGrant(call, 'scripts', url);
}

export function followScripts() {
  documentArrived.on(({ tab, parentId }) => {
    if (!parentId) tab.record.documentId = tab.mainFrame.documentId;
    // Raw CDP and routes can also answer the request for a document with one of their own.
    if (isHeldToScripts(tab.session)) markDocument(tab, 'scripted');
  });
}
