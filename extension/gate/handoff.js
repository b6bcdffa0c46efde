// An agent asks the user to take over, to point at something or show it some steps, or to lend a tab.

import { Failure, ignore } from '../base/failure.js';
import { matchesGlob } from '../base/glob.js';
import { sleep } from '../base/sleep.js';
import { clip } from '../base/text.js';
import { note } from '../browser/notes.js';
import { tabsOf } from '../browser/ownership.js';
import { allSessions, findSession, restored, sessionEnded } from '../browser/sessions.js';
import { markOn } from './documents.js';
import { isHeldToScripts, isUrlOpen } from './grants.js';
import { requireUser } from './launched.js';
import { pauseChanged, setPause } from './pause.js';
import { answerTo, ask, askForNow, waitForUser } from './questions.js';
import { handlesOf, signalFrames } from './tabs.js';

/** @import { Pause, Session } from '../browser/sessions.js' */
/** @import { Wish } from '../policy/wishes.js' */
/** @import { Call } from './calls.js' */

export const TURN_WAIT_MS = 5 * 60_000;
const HANDOFF_WAIT_MS = 10 * 60_000;
const MAX_REASON = 300;
const POLL_MS = 400;

/**
 * How each handoff ended, where that was not by Done.
 * @type {WeakMap<Pause, 'cannot' | 'met'>}
 */
const endings = new WeakMap();
/**
 * Until when the user's input in a session's tabs was asked for, and so is no takeover.
 * @type {WeakMap<Session, number>}
 */
export const invitedUntil = new WeakMap();

/**
 * @param {unknown} text
 * @param {string} what
 */
export function readReason(text, what = 'a reason') {
  if (typeof text === 'string' && text.trim() && text.length <= MAX_REASON) return clip(text, MAX_REASON);
  throw new Failure('bad_usage', `The user needs ${what} of 1 to ${MAX_REASON} characters.`);
}

/**
 * @param {Call} call
 * @param {{reason: string, untilUrl?: string, untilText?: string}} params
 */
export async function handOff(call, { reason, ...until }) {
  await requireUser('take over');
  const { session } = call;
  const [untilUrl, untilText] = [until.untilUrl, until.untilText].map((each) =>
    each === undefined ? each : readReason(each, 'a condition'),
  );
  const tabs = tabsOf(session);
  const scripted = isHeldToScripts(session) || tabs.some((tab) => markOn(tab, 'scripted') !== undefined);
  // It lasts until Done, whatever becomes of this call, and keeps its first condition: neither giving up nor asking
  // again must be a way to watch the user type.
  const isNew = !session.pause;
  const pause = Object.assign(
    session.pause ?? { cause: /** @type {const} */ ('handoff'), untilUrl, untilText, scripted },
    { reason: readReason(reason) },
  );
  const { promise: done, resolve } = Promise.withResolvers();
  call.defer(pauseChanged.on(() => session.pause || resolve(undefined)));
  call.defer(
    sessionEnded.on((ended) => ended === session && call.abort(new Failure('no_tab', 'The session was ended.'))),
  );
  setPause(session, pause);
  if (isNew) endOnCondition(session);
  await waitForUser(call, 'press Done', done, HANDOFF_WAIT_MS);
  if (endings.get(pause) === 'cannot')
    throw new Failure('out_of_scope', 'The user cannot do that step.', 'Find another way, or ask them why.');
  return { message: endings.has(pause) ? 'the condition holds, and the session is back' : 'the user is done' };
}

/** @param {Session} session */
export function declineHandoff(session) {
  if (session.pause?.cause !== 'handoff') return;
  endings.set(session.pause, 'cannot');
  note(session, 'the user answered the handoff: they cannot do it');
  setPause(session, undefined);
}

/**
 * Only a page that the session may use counts, or the condition would be a way to question others.
 * @param {Session} session
 * @param {Pause} pause
 */
async function conditionHolds(session, { untilUrl, untilText = '' }) {
  const tabId = session.tabs.find(({ id }) => id === session.current)?.chromeId ?? -1;
  const { url = '' } = await chrome.tabs.get(tabId);
  if (!isUrlOpen(session, url)) return false;
  if (untilUrl) return matchesGlob(untilUrl, url);
  // biome-ignore lint/performance/useDomNodeTextContent: hidden text does not count.
  const func = (/** @type {string} */ text) => document.body?.innerText.replace(/\s+/g, ' ').includes(text) && origin;
  const found = await chrome.scripting.executeScript({ target: { tabId, allFrames: true }, func, args: [untilText] });
  return found.some(({ result }) => result && isUrlOpen(session, result));
}

/** @param {Session} session */
async function endOnCondition(session) {
  const { pause } = session;
  const lasts = () => session.pause === pause && findSession(session.name) === session;
  while ((pause?.untilUrl || pause?.untilText) && lasts()) {
    await sleep(POLL_MS);
    if (!(await conditionHolds(session, pause).catch(ignore)) || !lasts()) continue;
    endings.set(pause, 'met');
    setPause(session, undefined);
  }
}

export function followHandoffs() {
  restored.then(() => allSessions().forEach(endOnCondition));
  // The ring around its target outlasts the command, as the handoff does.
  pauseChanged.on((session) => {
    if (!session.pause) for (const tab of handlesOf(session)) signalFrames(tab, ['tabwire-stop-pointing']);
  });
}

/**
 * Shows a card while the user works in the session's tabs. It resolves with their answer, or with `work`.
 * @template [T=never]
 * @param {Call} call
 * @param {Extract<Wish, {reason: string}>} wish
 * @param {() => Promise<T>} [work]
 */
export async function inviteUser(call, wish, work) {
  const question = await askForNow(call, { ...wish, reason: readReason(wish.reason) });
  invitedUntil.set(call.session, Number.POSITIVE_INFINITY);
  try {
    return await Promise.race([answerTo(call, question, HANDOFF_WAIT_MS).then(ignore), ...(work ? [work()] : [])]);
  } finally {
    question.close('settled');
    invitedUntil.set(call.session, Date.now());
  }
}

/**
 * Resolves when the user has pressed Start, and then Done.
 * @param {Call} call
 * @param {string} reason
 * @param {() => unknown} onStart
 */
export async function showTeaching(call, reason, onStart) {
  await inviteUser(call, { kind: 'teach', reason, started: false });
  await onStart();
  await inviteUser(call, { kind: 'teach', reason, started: true });
}

/**
 * Resolves once the user has lent a tab, which is then the session's current one.
 * @param {Call} call
 * @param {string} reason
 */
export async function askForTab(call, reason) {
  await requireUser('lend a tab');
  await answerTo(call, ask(call.session, { kind: 'tab', reason: readReason(reason) }), TURN_WAIT_MS);
}
