// A navigation that waits for the user's answer before its request, with their cookies, goes out.

import { ignore } from '../base/failure.js';
import { spellWish, viaLink } from '../policy/wishes.js';
import { auditPlace } from './audit.js';
import { callsOn } from './calls.js';
import { isUrlOpen, refusalOf } from './grants.js';
import { handleOf, rawOf } from './handles.js';
import { ANSWER_WAIT_MS, askForGrant, denial, waitForUser } from './questions.js';

/** @import { Tab } from '../browser/tab.js' */
/** @import { Call } from './calls.js' */
/** @import { Outcome } from './questions.js' */

/** @type {WeakMap<Tab, {url: string, wish: string, ended: Promise<unknown>, drop: () => void}>} */
const held = new WeakMap();

/** @param {Tab} tab */
export function isHolding(tab) {
  return held.has(tab);
}

/**
 * Call this before detaching, which would let the request go.
 * @param {Tab} tab
 */
export function dropHeldNavigation(tab) {
  held.get(tab)?.drop();
}

/**
 * Makes the call wait for the user, if its tab does. Once it gives up, the tab stays on its page and works again.
 * @param {Call} call
 */
export async function joinHeldNavigation(call) {
  const hold = held.get(rawOf(call.tab));
  if (!hold) return;
  auditPlace(call, hold.url);
  call.signal.addEventListener('abort', () => call.signal.reason.code === 'approval_required' && hold.drop());
  await waitForUser(call, hold.wish, hold.ended);
}

/**
 * Decides on the request for a page that is not open to the tab's session.
 * @param {Tab} tab
 * @param {string} requestId
 * @param {string} url
 * @param {string} from The page or redirect that led there.
 * @returns {Promise<boolean>} Whether the request was stopped.
 */
export async function holdNavigation(tab, requestId, url, from) {
  const { session } = tab;
  const callsHere = () => callsOn(handleOf(tab));
  // Unlike any other reason, this one leaves the tab on its page.
  const stop = () => tab.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' }).catch(ignore);
  let refusal = refusalOf(session, url);
  if (!refusal) {
    dropHeldNavigation(tab);
    const question = askForGrant(session, 'site', url, viaLink(from, url));
    /** @type {PromiseWithResolvers<Outcome | 'dropped'>} */
    const { promise: ended, resolve } = Promise.withResolvers();
    const drop = () => {
      if (held.get(tab) !== hold) return;
      held.delete(tab);
      stop();
      resolve('dropped');
    };
    const hold = { url, wish: spellWish(question.wish), ended, drop };
    held.set(tab, hold);
    question.outcome.then(resolve);
    const timer = setTimeout(() => callsHere().length === 0 && drop(), ANSWER_WAIT_MS);
    for (const call of callsHere()) joinHeldNavigation(call).catch(ignore);
    const outcome = await ended;
    clearTimeout(timer);
    if (outcome === 'dropped') return true;
    held.delete(tab);
    if (isUrlOpen(session, url)) return false;
    refusal = refusalOf(session, url) ?? denial(question, outcome);
  }
  const causes = callsHere().filter(({ access }) => access !== 'read');
  for (const call of causes) {
    auditPlace(call, url);
    call.abort(refusal);
  }
  if (causes.length === 0) tab.note(`the page was kept from leaving: ${refusal.message}`);
  stop();
  return true;
}
