// Records the steps of a session for `steps`.

import { ignore } from '../../base/failure.js';
import { whenLocated } from '../reading/locate.js';
import { openFrames } from '../reading/read.js';
import { refNumber } from '../reading/target.js';
import { lastingLocator, pageSurroundings } from './locator.js';
import { newStep, noteAddress, secretName, watchSending } from './outcome.js';
import { addStep } from './steps.js';

/** @import { Call } from '../../gate/index.js' */
/** @import { Account, RecordedStep } from '../../generated/contract.js' */

/** Their clicks only serve a read. */
const READING_COMMANDS = new Set(['extract', 'table', 'read']);
/** @type {Record<string, string>} */
const SAME_AS = { tabNew: 'open', fillSecret: 'fill' };
const TYPING = new Set(['fill', 'type', 'keyboardType', 'insertText']);
/** They read their own result back, or have none. */
const UNCHECKED = new Set([
  'fill',
  'setField',
  'type',
  'hover',
  'focus',
  'scroll',
  'scrollIntoView',
  'wait',
  'mouseMove',
]);
const TARGETS = ['target', 'from', 'to', 'field', 'selector'];

/**
 * Without what is unset, or only shapes the reply.
 * @param {Record<string, unknown>} params
 */
function essentials(params) {
  const matters = (/** @type {[string, unknown]} */ [name, value]) =>
    !['quiet', 'label', 'isFirst'].includes(name) &&
    value !== false &&
    value !== null &&
    !(Array.isArray(value) && value.length === 0);
  return Object.fromEntries(Object.entries(params).filter(matters));
}

/**
 * @param {RecordedStep} step
 * @param {Set<string>} secretTargets
 * @param {boolean} isFocusSecret
 */
function nameSecrets(step, secretTargets, isFocusSecret) {
  const { op, params, locators } = step;
  const target = /** @type {string | undefined} */ (params.target ?? params.field);
  if (!(target ? secretTargets.has(target) : isFocusSecret)) return;
  if (op === 'setField' || (TYPING.has(op) && params.text)) {
    step.op = 'fill';
    step.params = { target: target ?? ':focus', secret: secretName(locators[target ?? '']) };
  } else if (typeof params.key === 'string' && /^(Shift\+)?(.|Key.|Digit.)$/iu.test(params.key)) {
    step.params = { ...params, key: '' };
    step.obstacle = 'typed a secret key by key. Use fill with a secret for it, and remove this line.';
  }
}

/**
 * A label lasts as it is. Only a ref needs its locator.
 * @param {RecordedStep} step
 */
function spellAsForm(step) {
  const field = String(step.params.field);
  step.op = 'form';
  step.params = { fields: { [field]: step.params.values } };
  if (!isRef(field)) step.locators = {};
}

/**
 * Makes an op add a step to its session's when it succeeds.
 * @template Params, Result
 * @param {(call: Call, params: Params) => Result | Promise<Result>} run
 * @returns {(call: Call, params: Params) => Promise<Result>}
 */
export function recorded(run) {
  return async (call, params) => {
    if (READING_COMMANDS.has(call.scope.command ?? '')) return run(call, params);
    const op = SAME_AS[call.op] ?? call.op;
    const step = newStep(op, essentials(Object(params)), '', call.tab?.mainFrame?.url ?? '');
    /** @type {Set<string>} */
    const secretTargets = new Set();
    let frame = call.tab?.mainFrame;
    /** @type {Promise<unknown>[]} */
    const naming = [];
    // The page is asked before the action can touch it, and the action need not wait for the answer.
    whenLocated(call, (target, found) => {
      if (call.inputSent && Object.hasOwn(step.locators, target)) return;
      frame = found.frame;
      if (found.secret) secretTargets.add(target);
      const named = lastingLocator(call, found).then((lasting) => {
        if (lasting?.around.isSecret) secretTargets.add(target);
        if (lasting) step.locators[target] = lasting.locator;
      });
      naming.push(named.catch(ignore));
    });
    const isChecked = !UNCHECKED.has(op);
    if (call.tab && isChecked) watchSending(call, call.tab, () => step);
    const isUnaimed = call.tab && !call.tab.dialog && op !== 'wait' && !TARGETS.some((name) => name in step.params);
    const focusIsSecret = isUnaimed
      ? openFrames(call.tab).map((each) =>
          pageSurroundings(each)
            .watchKeys()
            .catch(() => true),
        )
      : [];

    const result = await run(call, params);
    await Promise.all(naming);
    const stillRef = TARGETS.some((name) => isRef(step.params[name]) && !step.locators[String(step.params[name])]);
    // A script waits for an element to be attached only in order to read it.
    const isIdle = op === 'wait' ? stillRef || step.params.state === 'attached' : op === 'open' && !step.params.url;
    if (isIdle) return result;
    const { tab } = call;
    step.tabId = tab.id;
    step.outcome.openedTab =
      /** @type {Partial<Account>} */ (result)?.events?.find(({ tabId }) => tabId)?.tabId ?? undefined;
    if (isChecked && tab.mainFrame) noteAddress(step, tab.mainFrame.url);
    // A frame that does not answer may have had the keys.
    const isTyped = TYPING.has(op) || 'key' in step.params;
    const answers = focusIsSecret.map((answer) => Promise.race([answer, true]));
    nameSecrets(step, secretTargets, isTyped && (await Promise.all(answers)).includes(true));
    if (step.op === 'setField') spellAsForm(step);
    if (stillRef) step.obstacle = 'has a ref for its target. Give it a locator, and remove this line.';
    const shown = tab.mainFrame && pageSurroundings(step.outcome.url ? tab.mainFrame : (frame ?? tab.mainFrame));
    // The reply does not wait for it.
    const outcome =
      op === 'open'
        ? undefined
        : shown?.outcome().then((seen) => isChecked && Object.assign(step.outcome, seen), ignore);
    await addStep(call.session, step, Promise.resolve(outcome));
    return result;
  };
}

/** @param {unknown} target */
function isRef(target) {
  return typeof target === 'string' && refNumber(target.split('>>')[0]) !== undefined;
}
