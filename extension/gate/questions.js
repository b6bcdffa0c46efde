// What agents have asked the user for, and the wait for an answer.

import { Emitter } from '../base/emitter.js';
import { Failure } from '../base/failure.js';
import { sessionEnded } from '../browser/sessions.js';
import { hostOf } from '../policy/hosts.js';
import { LOCAL } from '../policy/levels.js';
import { entryOf } from '../policy/sites.js';
import { spellWish } from '../policy/wishes.js';
import { auditPlace } from './audit.js';
import { accessChanged, hasGrant, isHeldToScripts, levelAt, refusalOf } from './grants.js';
import { requireUser } from './launched.js';

/** @import { Session } from '../browser/sessions.js' */
/** @import { Power } from '../policy/levels.js' */
/** @import { Via, Wish } from '../policy/wishes.js' */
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
 * @property {Wish} wish
 * @property {string} key Equal for two that ask the same.
 * @property {() => unknown} isMoot
 * @property {Promise<Outcome>} outcome
 * @property {(outcome: Outcome, answer?: string) => void} close
 * @property {string} [answer] The button that the user pressed, or the secret that they typed.
 */
/** @typedef {'settled' | 'declined' | 'withdrawn'} Outcome */

/** @type {Set<Question>} */
export const questions = new Set();
/** @type {Emitter<[]>} */
export const questionsChanged = new Emitter();

/**
 * Puts a question to the user, unless they already have it.
 * @param {Session} session
 * @param {Wish} wish
 * @param {Partial<Pick<Question, 'key' | 'isMoot'>>} [options] `isMoot` is asked whenever access changes.
 */
export function ask(session, wish, { key = JSON.stringify(wish), isMoot = () => false } = {}) {
  const own = [...questions].filter((each) => each.session === session);
  const same = own.find((each) => each.key === key);
  if (same) return same;
  if (own.length >= MAX_PER_SESSION) own[0].close('withdrawn');
  /** @type {PromiseWithResolvers<Outcome>} */
  const { promise: outcome, resolve } = Promise.withResolvers();
  /** @type {Question['close']} */
  const close = (how, answer) => {
    if (!questions.delete(question)) return;
    clearTimeout(expiry);
    question.answer = answer;
    resolve(how);
    questionsChanged.emit();
  };
  const expiry = setTimeout(close, LIFETIME_MS, 'withdrawn');
  /** @type {Question} */
  const question = { id: crypto.randomUUID(), session, wish, key, isMoot, outcome, close };
  questions.add(question);
  questionsChanged.emit();
  return question;
}

/**
 * What the card offers for sites of which the agent has said nothing more. Local servers are one question for it all.
 * @param {Session} session
 * @param {string[]} sites
 * @returns {Extract<Wish, {kind: 'site'}>}
 */
export function usualWish(session, sites) {
  const isAll = !session.readOnly && sites.every((site) => site === LOCAL);
  const level = session.readOnly ? 'read' : isAll ? 'act' : 'ask';
  return { kind: 'site', sites, level, scripts: isAll || isHeldToScripts(session) };
}

/**
 * @param {Session} session
 * @param {Power | 'site'} wanted
 * @param {string} url
 * @param {Via} [via]
 */
export function askForGrant(session, wanted, url, via) {
  const site = entryOf(url) ?? '';
  // A site that has a level can be closed only for want of scripts.
  const power = wanted === 'site' && levelAt(session, url) ? 'scripts' : wanted;
  const wish = power === 'site' ? { ...usualWish(session, [site]), via } : { kind: power, site };
  const isMoot = () => (power === 'site' ? levelAt : mayUse)(session, url) || refusalOf(session, url);
  const mayUse = () => hasGrant(session, power, url);
  return ask(session, wish, { key: `${power} ${site}`, isMoot });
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
export function denial({ wish }, outcome) {
  if (outcome === 'withdrawn') return unanswered(spellWish(wish));
  const isPartial = outcome === 'settled' && wish.kind === 'site' && wish.scripts;
  const refused = spellWish(isPartial ? { kind: 'scripts', site: wish.sites[0] } : wish);
  return new Failure('out_of_scope', `The user declined to ${refused}.`, 'Do the task without it.');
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
 * Resolves with the user's answer, unless that is no.
 * @param {Call} call
 * @param {Question} question
 * @param {number} [waitMs]
 */
export async function answerTo(call, question, waitMs) {
  const outcome = await waitForUser(call, spellWish(question.wish), question.outcome, waitMs);
  if (outcome !== 'settled') throw denial(question, outcome);
  return question.answer ?? '';
}

/**
 * A question that is of no use once its command has gone.
 * @param {Call} call
 * @param {Wish} wish
 */
export async function askForNow(call, wish) {
  await requireUser(spellWish(wish));
  const question = ask(call.session, wish, { key: crypto.randomUUID() });
  call.defer(() => question.close('withdrawn'));
  return question;
}

/**
 * Resolves when the user has granted this power on the site of `url`. It may ask them and wait.
 * @param {Call} call
 * @param {Power | 'site'} power
 * @param {string} url
 * @param {Via} [via]
 */
export async function requireGrant(call, power, url, via) {
  const { session } = call;
  call.signal.throwIfAborted();
  auditPlace(call, url);
  if (hasGrant(session, power, url)) return;
  const refusal = refusalOf(session, url);
  if (refusal) throw refusal;
  if (!hostOf(url)) throw new Failure('out_of_scope', 'The tab shows no site.', 'Open one first.');
  // Sites need no answer in a launched profile.
  if (power !== 'site') await requireUser(spellWish({ kind: power, site: entryOf(url) ?? '' }));
  const question = askForGrant(session, power, url, via);
  const outcome = await waitForUser(call, spellWish(question.wish), question.outcome);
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
