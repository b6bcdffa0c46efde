// What agents have asked the user for, and the wait for an answer.

import { Emitter } from '../base/emitter.js';
import { Failure } from '../base/failure.js';
import { sessionEnded } from '../browser/sessions.js';
import { hostOf, siteOf } from '../policy/hosts.js';
import { auditPlace } from './audit.js';
import { accessChanged, hasGrant, refusalOf } from './grants.js';
import { requireUser } from './launched.js';

/** @import { Session } from '../browser/sessions.js' */
/** @import { Power } from '../policy/sites.js' */
/** @import { Call } from './calls.js' */

export const ANSWER_WAIT_MS = 2 * 60_000;
/** A question outlasts its command, so that a late answer serves the agent's next try. */
const LIFETIME_MS = 15 * 60_000;
const MAX_PER_SESSION = 5;
/** What a call has left at least, once the user has answered. */
const RESUME_MS = 5000;

/**
 * @typedef {object} Question
 * @property {string} id
 * @property {Session} session
 * @property {Power | 'tab'} kind
 * @property {string} subject The site, or the agent's reason for wanting a tab.
 * @property {() => unknown} isMoot
 * @property {Promise<Outcome>} outcome
 * @property {(outcome: Outcome) => void} close
 */
/** @typedef {'settled' | 'declined' | 'withdrawn'} Outcome */

/** @type {Set<Question>} */
export const questions = new Set();
/** @type {Emitter<[]>} */
export const questionsChanged = new Emitter();

/**
 * Puts a question to the user, unless they already have it.
 * @param {Session} session
 * @param {Question['kind']} kind
 * @param {string} subject
 * @param {Question['isMoot']} [isMoot] Asked whenever access changes.
 */
export function ask(session, kind, subject, isMoot = () => false) {
  const own = [...questions].filter((each) => each.session === session);
  const same = own.find((each) => each.kind === kind && each.subject === subject);
  if (same) return same;
  if (own.length >= MAX_PER_SESSION) own[0].close('withdrawn');
  /** @type {PromiseWithResolvers<Outcome>} */
  const { promise: outcome, resolve } = Promise.withResolvers();
  /** @param {Outcome} how */
  const close = (how) => {
    clearTimeout(expiry);
    resolve(how);
    if (questions.delete(question)) questionsChanged.emit();
  };
  const expiry = setTimeout(close, LIFETIME_MS, 'withdrawn');
  /** @type {Question} */
  const question = { id: crypto.randomUUID(), session, kind, subject, isMoot, outcome, close };
  questions.add(question);
  questionsChanged.emit();
  return question;
}

/**
 * @param {Session} session
 * @param {Power} power
 * @param {string} url
 */
export function askForGrant(session, power, url) {
  return ask(session, power, siteOf(url) ?? '', () => hasGrant(session, power, url) || refusalOf(session, url));
}

/**
 * Completes "Waiting for the user to …".
 * @param {Pick<Question, 'kind' | 'subject'>} question
 */
export function wishOf({ kind, subject }) {
  return {
    site: `allow ${subject}`,
    credentials: `allow reading and changing the cookies and sign-in headers of ${subject}`,
    clipboard: `allow pasting their clipboard on ${subject}`,
    tab: 'lend a tab',
  }[kind];
}

/** @param {string} wish */
export function unanswered(wish) {
  const hint = "Ask them to answer in tabwire's popup in Chrome's toolbar, then try again.";
  return new Failure('approval_required', `The user has yet to ${wish}.`, hint);
}

/**
 * Why a question that has closed did not get the agent what it wanted.
 * @param {Question} question
 * @param {Outcome} outcome
 */
export function denial(question, outcome) {
  if (outcome !== 'declined') return unanswered(wishOf(question));
  return new Failure('out_of_scope', `The user declined to ${wishOf(question)}.`, 'Do the task without it.');
}

/**
 * The user's time does not count against the call's default deadline. A `--timeout` still holds.
 * @template T
 * @param {Call} call
 * @param {string} wish
 * @param {Promise<T>} answer
 */
export async function waitForUser(call, wish, answer, waitMs = ANSWER_WAIT_MS) {
  const { obstacle, remainingMs } = call;
  call.obstacle = unanswered(wish);
  call.allow(Math.max(remainingMs, waitMs));
  call.progress(`Waiting for the user to ${wish}, in tabwire's popup in Chrome's toolbar.`);
  try {
    return await call.race(answer);
  } finally {
    call.obstacle = obstacle;
    call.allow(Math.max(remainingMs, RESUME_MS));
  }
}

/**
 * Resolves when the user has granted this power on the site of `url`. It may ask them and wait.
 * @param {Call} call
 * @param {Power} power
 * @param {string} url
 */
export async function requireGrant(call, power, url) {
  const { session } = call;
  call.signal.throwIfAborted();
  auditPlace(call, url);
  if (hasGrant(session, power, url)) return;
  const refusal = refusalOf(session, url);
  if (refusal) throw refusal;
  if (!hostOf(url)) throw new Failure('out_of_scope', 'The tab shows no site.', 'Open one first.');
  // Sites need no answer in a launched profile.
  if (power !== 'site') await requireUser(wishOf({ kind: power, subject: siteOf(url) ?? '' }));
  const question = askForGrant(session, power, url);
  const outcome = await waitForUser(call, wishOf(question), question.outcome);
  if (!hasGrant(session, power, url)) throw refusalOf(session, url) ?? denial(question, outcome);
}

/**
 * Resolves when the session may use this address.
 * @param {Call} call
 * @param {string} url
 */
export function admitUrl(call, url) {
  return requireGrant(call, 'site', url);
}

export function closeMootQuestions() {
  accessChanged.on(() => {
    for (const question of questions) if (question.isMoot()) question.close('settled');
  });

  sessionEnded.on((session) => {
    for (const question of questions) if (question.session === session) question.close('withdrawn');
  });
}
