// Waits for a page. They hold no lock, so that another command can bring about what they wait for.

import { DocumentGone, Failure } from '../../base/failure.js';
import { matchesGlob } from '../../base/glob.js';
import { clip, quote } from '../../base/text.js';
import { admitPage, usersMasker } from '../../gate/index.js';
import { evaluate } from '../debug/eval.js';
import { holdPainting } from '../pictures/painting.js';
import { presenceOf } from '../reading/presence.js';
import { msSinceNetworkActivity } from './network-idle.js';

/** @import { Call } from '../../gate/index.js' */
/** @import { Ops } from '../../generated/contract.js' */

const NETWORK_IDLE_MS = 500;

/**
 * Asks `isMet` until it says yes, across navigations.
 * @param {Call} call
 * @param {string} what Completes "waiting for …".
 * @param {() => unknown} isMet
 */
async function poll(call, what, isMet) {
  call.defer(holdPainting(call.tab).release);
  for (let pauseMs = 10; ; pauseMs = Math.min(pauseMs * 2, 100)) {
    await admitPage(call);
    call.waitingFor = what;
    const started = performance.now();
    try {
      if (await isMet()) return { message: `done waiting for ${what}` };
    } catch (error) {
      if (!(error instanceof DocumentGone)) throw error;
    }
    // Reading a large page must leave it time to change.
    await call.sleep(Math.max(pauseMs, performance.now() - started));
  }
}

/**
 * @param {Call} call
 * @param {string} target
 * @param {'visible' | 'hidden' | 'attached' | 'detached'} state
 */
async function isInState(call, target, state) {
  const wantsPresence = state === 'visible' || state === 'attached';
  const bySight = state === 'visible' || state === 'hidden';
  const { isThere, partial, stale } = await presenceOf(call, target, bySight);
  if (stale && wantsPresence && !isThere) throw stale;
  const isUnknown = !isThere && partial;
  call.obstacle = isUnknown ? new Failure('timeout', `Timed out, and the read is partial: ${partial}.`) : undefined;
  return !isUnknown && isThere === wantsPresence;
}

/**
 * @param {Call} call
 * @param {Ops['wait']['params']} params
 */
export function wait(call, { target, text, url, load, state }) {
  const { tab } = call;
  if (typeof url === 'string') {
    // A pattern could spell out a secret in the address.
    const shownUrl = () => usersMasker(call.session)?.(tab.mainFrame.url) ?? tab.mainFrame.url;
    return poll(call, `the URL ${quote(url)}`, () => matchesGlob(url, shownUrl()));
  }
  if (load === 'domcontentloaded') return poll(call, 'the document', () => tab.mainFrame.parsed);
  if (load) {
    const isQuiet = () => load !== 'networkidle' || msSinceNetworkActivity(tab) >= NETWORK_IDLE_MS;
    return poll(
      call,
      load === 'load' ? 'the page to load' : 'a quiet network',
      () => !tab.mainFrame.loading && isQuiet(),
    );
  }
  const what = `${typeof text === 'string' ? `the text ${quote(text)}` : clip(target ?? '')} to be ${state ?? 'visible'}`;
  return poll(call, what, () => isInState(call, target ?? `text=${text}`, state ?? 'visible'));
}

/**
 * @param {Call} call
 * @param {Ops['waitForFunction']['params']} params
 */
export function waitForFunction(call, { js }) {
  const expression = `(async (value) => !!(await (typeof value === 'function' ? value() : value)))((${js.replace(/[;\s]+$/, '')}\n))`;
  call.beginInput();
  return poll(call, 'the condition to hold', () =>
    evaluate(call.tab.mainFrame, expression).catch((error) => {
      // What a condition reads may not exist yet.
      if (error.code !== 'js_error' || error.message.startsWith('SyntaxError')) throw error;
      call.obstacle = new Failure('timeout', `The condition never held. It last threw: ${error.message}`);
    }),
  );
}
