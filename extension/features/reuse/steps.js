// A session's steps. They have a storage key of their own, since sessions are saved far more often.

import { ignore } from '../../base/failure.js';
import { sessionEnded } from '../../gate/index.js';

/** @import { Call, Session } from '../../gate/index.js' */
/** @import { Ops, RecordedStep } from '../../generated/contract.js' */

const VERSION = 1;
const MAX_STEPS = 500;
const MAX_CHARS = 250_000;
const MAX_STEP_CHARS = 50_000;
const SAVE_MS = 300;
const OUTCOME_MS = 1000;

/**
 * @typedef {object} Kept
 * @property {RecordedStep[]} steps
 * @property {number} dropped
 * @property {Promise<unknown>} [outcome] Settles once the last step has its outcome.
 * @property {ReturnType<typeof setTimeout>} [timer]
 */

/** @type {WeakMap<Session, Promise<Kept>>} */
const keptBySession = new WeakMap();

/** @param {Session} session */
const keyOf = ({ name }) => `steps:${name}`;

/** @param {Session} session */
function keptOf(session) {
  /** @returns {Promise<Kept>} */
  const load = async () => {
    const key = keyOf(session);
    const stored = /** @type {(Kept & {version: number}) | undefined} */ ((await chrome.storage.session.get(key))[key]);
    return stored?.version === VERSION ? { steps: stored.steps, dropped: stored.dropped } : { steps: [], dropped: 0 };
  };
  const kept = keptBySession.get(session) ?? load();
  keptBySession.set(session, kept);
  return kept;
}

/** @param {Session} session @param {Kept} kept */
function saveSoon(session, kept) {
  kept.timer ??= setTimeout(() => {
    kept.timer = undefined;
    let chars = 0;
    const lastUnfit = kept.steps.findLastIndex((step, at, all) => {
      chars += JSON.stringify(step).length;
      return chars > MAX_CHARS || all.length - at > MAX_STEPS;
    });
    kept.dropped += kept.steps.splice(0, lastUnfit + 1).length;
    // What has lost its start is of no use.
    const stored = { version: VERSION, steps: kept.dropped > 0 ? [] : kept.steps, dropped: kept.dropped };
    if (keptBySession.has(session)) chrome.storage.session.set({ [keyOf(session)]: stored }).catch(ignore);
  }, SAVE_MS);
}

/**
 * @param {Session} session
 * @param {RecordedStep} step
 * @param {Promise<unknown>} outcome Fills in the step's outcome.
 */
export async function addStep(session, step, outcome) {
  const kept = await keptOf(session);
  if (JSON.stringify(step.params).length > MAX_STEP_CHARS) {
    Object.assign(step, { params: {}, obstacle: 'had too much text to keep. Add it by hand, and remove this line.' });
  }
  kept.steps.push(step);
  kept.outcome = outcome.then(() => saveSoon(session, kept));
  saveSoon(session, kept);
}

/** @param {Session} session @param {RecordedStep[]} steps */
export async function replaceSteps(session, steps) {
  const kept = Object.assign(await keptOf(session), { steps, dropped: 0 });
  saveSoon(session, kept);
}

/**
 * @param {Call} call
 * @param {Ops['steps']['params']} params
 */
export async function listSteps(call, { clear }) {
  if (!call.session) return { steps: [], dropped: 0 };
  if (clear) await replaceSteps(call.session, []);
  const kept = await keptOf(call.session);
  await Promise.race([kept.outcome, call.sleep(OUTCOME_MS).catch(ignore)]);
  return { steps: kept.steps, dropped: kept.dropped };
}

export function forgetEndedSteps() {
  sessionEnded.on((session) => {
    keptBySession.delete(session);
    chrome.storage.session.remove(keyOf(session));
  });
}
