// Finds the elements that a target names. Each function makes one attempt; waiting is the caller's business.

import { DocumentGone, Failure, ignore } from '../../base/failure.js';
import { quote } from '../../base/text.js';
import { ownerOf, pageModule } from '../../gate/index.js';
import { coreReady, readerOf } from './core.js';
import { nearestMatches, soughtBy, wholeVariants } from './near-matches.js';
import { inFrames, openFrames, readPage, unreadFrames } from './read.js';
import { refuseProbing } from './secrets.js';
import { badTarget, parseTarget } from './target.js';

/** @import { Call, Frame, PageModule } from '../../gate/index.js' */
/** @import { Key, Reading } from './read.js' */
/** @import { MarkupStep, Step } from './target.js' */
/** @import { Described } from '../../generated/contract.js' */

/**
 * @typedef {object} Found
 * @property {Frame} frame
 * @property {number} doc The number of the frame's document.
 * @property {number} id For `elementById` in that frame.
 * @property {string} ref Such as `e7`.
 * @property {string} role
 * @property {string} name
 * @property {string} label For messages: `button "Refund" in row "1042"`.
 * @property {boolean} secret Whether it holds a password, a card number or a one-time code.
 * @property {boolean} decoy Whether it is there only for a screen reader, a form or autofill.
 * @property {string} fingerprint What `fingerprint(id)` of `page/fingerprint.js` gives while the meaning holds.
 */

/** @typedef {{keys: Key[], reading?: Reading, found?: Found[], partial?: string}} Match `partial` says what was not looked at. */

/** @type {PageModule<typeof import('../../page/select.js')>} */
const selector = pageModule('select');
/** @type {PageModule<typeof import('../../page/fingerprint.js')>} */
const fingerprints = pageModule('fingerprint');

const LISTED_MATCHES = 10;

/** @type {WeakMap<Call, Parameters<typeof whenLocated>[1]>} */
const watchers = new WeakMap();

/**
 * The one element that the target names. Throws `not_found`, `ambiguous` or `stale_ref`.
 * @param {Call} call
 * @param {string} target
 * @returns {Promise<Found>}
 */
export async function locate(call, target) {
  const { keys, found, reading, partial } = await candidates(call, target);
  if (found.length === 0) {
    const sought = soughtBy(parseTarget(target));
    const nearest = sought && nearestMatches(reading ?? (await readPage(call)), sought);
    const hint = nearest ? `Nearest: ${nearest}.` : 'Take a snapshot, or use search, to see what is there.';
    throw new Failure(
      'not_found',
      `Nothing ${partial ? `that was read (${partial}) ` : ''}matches ${quote(target)}.`,
      hint,
    );
  }
  if (found.length > 1) {
    const listed = found.map(({ ref, label }) => `${ref} ${label}`).join('; ');
    const more = keys.length > LISTED_MATCHES ? `; and ${keys.length - LISTED_MATCHES} more` : '';
    const message = `${quote(target)} matches ${more ? keys.length : found.length} elements: ${listed}${more}.`;
    throw new Failure('ambiguous', message, 'Use one of these refs, or a narrower target.');
  }
  return tellLocated(call, target, found[0]);
}

/**
 * Hands over each element that the call locates, before the call goes on with it.
 * @param {Call} call
 * @param {(target: string, found: Found) => void} watcher
 */
export function whenLocated(call, watcher) {
  watchers.set(call, watcher);
}

/**
 * For whoever settles on an element without `locate`.
 * @param {Call} call
 * @param {string} target
 * @param {Found} found
 */
export function tellLocated(call, target, found) {
  watchers.get(call)?.(target, found);
  return found;
}

/**
 * The matches of a target that has to name one element, with the first few described.
 * @param {Call} call
 * @param {string} target
 */
async function candidates(call, target) {
  await coreReady;
  const steps = parseTarget(target);
  let match = steps.every(isMarkup) ? await matchWhileReading(call, steps) : await matchTarget(call, target);
  for (const whole of match.keys.length > 1 ? wholeVariants(steps) : []) {
    const narrower = await (whole.every(isMarkup)
      ? matchWhileReading(call, whole)
      : matchSteps(call, whole, null, match.reading));
    if (narrower.keys.length === 0) continue;
    match = narrower;
    break;
  }
  const found = match.found ?? (await describeKeys(call, match.keys.slice(0, LISTED_MATCHES), match.reading));
  const real = found.filter(({ decoy }) => !decoy);
  return { ...match, found: real.length > 0 && match.keys.length <= LISTED_MATCHES ? real : found };
}

/**
 * Matches and reads at one instant, so that a page which redraws an element cannot slip in between.
 * @param {Call} call
 * @param {MarkupStep[]} steps
 * @returns {Promise<Match>}
 */
async function matchWhileReading(call, steps) {
  const reading = await readPage(call, { select: { steps, included: LISTED_MATCHES } });
  refuseInvalid(steps, reading.selections);
  await refuseProbing(call, [...reading.frames.values()], steps);
  const keys = reading.selections.flatMap(({ doc, ids }) => ids.map((id) => ({ doc, id })));
  return { keys, reading, partial: reading.unreadFrames };
}

/**
 * @param {MarkupStep[]} steps
 * @param {({invalid?: number} | undefined)[]} results
 */
function refuseInvalid(steps, results) {
  const bad = steps[results.find((result) => result?.invalid !== undefined)?.invalid ?? -1];
  if (bad && 'source' in bad) throw badTarget(bad.source, `is not valid ${bad.engine === 'css' ? 'CSS' : 'XPath'}`);
}

/**
 * @param {Step} step
 * @returns {step is Extract<Step, MarkupStep>}
 */
function isMarkup(step) {
  return ['css', 'xpath', 'attribute', 'visible', 'row'].includes(step.engine);
}

/**
 * Every element that the target names; a stale ref still throws.
 * @param {Call} call
 * @param {string} target
 * @returns {Promise<Found[]>}
 */
export async function locateAll(call, target) {
  const { keys, reading, found } = await matchTarget(call, target);
  return found ?? describeKeys(call, keys, reading);
}

/**
 * How many elements the target names, without giving them refs.
 * @param {Call} call
 * @param {string} target
 */
export async function countMatches(call, target) {
  return (await matchTarget(call, target)).keys.length;
}

/**
 * Gives any element a ref and a label.
 * @param {Call} call
 * @param {Frame} frame
 * @param {number} id
 * @returns {Promise<Found>}
 */
export async function describe(call, frame, id) {
  const doc = await call.race(selector(frame).documentNumber());
  const [found] = await describeKeys(call, [{ doc, id }]);
  if (!found) throw new Failure('not_found', 'The element has left the page.', 'Take a new snapshot.');
  return found;
}

/**
 * Leaves out the elements that have gone.
 * @param {Call} call
 * @param {Key[]} keys
 * @param {Reading} [reading] One that holds them all.
 * @returns {Promise<Found[]>}
 */
export async function describeKeys(call, keys, reading) {
  if (keys.length === 0) return [];
  reading ??= await readPage(call, { include: keys });
  const { frames } = reading;
  const described = reading.ask({ describe: keys });
  return described.flatMap((found) => (found ? withFrame(found, frames, '') : []));
}

/**
 * @param {Described} found
 * @param {Reading['frames']} frames
 * @param {string} fingerprint
 * @returns {Found}
 */
function withFrame(found, frames, fingerprint) {
  return { ...found, frame: /** @type {Frame} */ (frames.get(found.doc)), fingerprint };
}

/**
 * @param {Call} call
 * @param {string} target
 * @returns {Promise<Match>}
 */
export async function matchTarget(call, target) {
  await coreReady;
  const steps = parseTarget(target);
  try {
    return await matchSteps(call, steps);
  } catch (error) {
    if (error instanceof DocumentGone) return matchSteps(call, steps);
    throw error;
  }
}

/**
 * @param {Call} call
 * @param {Step[]} steps
 * @param {Key[] | null} keys The elements to start from; null for the whole page.
 * @param {Reading} [reading] One that holds them.
 * @returns {Promise<Match>}
 */
export async function matchSteps(call, steps, keys = null, reading = undefined) {
  let partial;
  for (const [place, step] of steps.entries()) {
    if (keys?.length === 0) break;
    if (step.engine === 'ref') {
      const watch = JSON.parse(readerOf(call.session).watch(step.number)) ?? undefined;
      reading = await readPage(call, { watch, include: watch && [watch] });
      const found = withFrame(reading.ask({ resolve: step.number }), reading.frames, reading.fingerprint);
      keys = [{ doc: found.doc, id: found.id }];
      if (steps.length === 1) return { keys, found: [found] };
    } else if (step.engine === 'has') {
      reading ??= await readPage(call, { include: keys ?? [] });
      const kept = [];
      for (const key of keys ?? []) {
        const inside = await matchSteps(call, step.steps, [key], reading);
        if (inside.keys.length > 0 === step.wanted) kept.push(key);
      }
      keys = kept;
    } else if (step.engine === 'frame') {
      keys = await documentsIn(call, keys ?? []);
    } else if (step.engine === 'nth') {
      /** @type {Key | undefined} */
      const chosen = /** @type {Key[] | null} */ (keys)?.at(step.index);
      keys = chosen ? [chosen] : [];
    } else if (
      step.engine === 'role' ||
      step.engine === 'text' ||
      step.engine === 'label' ||
      step.engine === 'has-text'
    ) {
      reading ??= await readPage(call, { include: keys ?? [] });
      keys = /** @type {Key[]} */ (reading.ask({ query: { scopes: keys, step } }));
      partial ??= reading.partial;
    } else if (place === 0 || !isMarkup(steps[place - 1])) {
      const end = steps.findIndex((later, at) => at > place && !isMarkup(later));
      const run = /** @type {MarkupStep[]} */ (steps.slice(place, end < 0 ? undefined : end));
      const selected = await selectKeys(call, run, keys, !!reading);
      [keys, partial] = [selected, partial ?? selected.partial];
      // Markup can match what is not rendered, and so was not read.
      if (run.some(({ engine }) => engine !== 'visible' && engine !== 'row')) reading = undefined;
    }
  }
  // An earlier ref to the same element must not leave its fingerprint behind.
  if (reading && keys?.length === 1) {
    const frame = reading.frames.get(keys[0].doc);
    if (frame) fingerprints(frame).unwatch([keys[0].id]).catch(ignore);
  }
  return { keys: keys ?? [], reading, partial };
}

/**
 * @param {Call} call
 * @param {MarkupStep[]} steps
 * @param {Key[] | null} scopes
 * @param {boolean} [wereShown] A reading has just shown the scopes, so one that has been redrawn since is visible.
 * @returns {Promise<Key[] & {partial?: string}>}
 */
export async function selectKeys(call, steps, scopes, wereShown = false) {
  const frames = openFrames(call.tab);
  const results = await inFrames(call, frames, (frame) => selector(frame).select(steps, scopes));
  refuseInvalid(steps, results);
  const answered = frames.filter((_, index) => results[index]);
  await refuseProbing(call, answered, steps);
  const keepsGone = wereShown && steps.every((step) => step.engine === 'visible' && step.visible);
  const keys = results.flatMap((result) =>
    result ? [...result.ids, ...(keepsGone ? result.gone : [])].map((id) => ({ doc: result.doc, id })) : [],
  );
  const hasAnswered = (/** @type {Key} */ { doc }) => results.some((result) => result?.doc === doc);
  return Object.assign(keys, { partial: scopes?.every(hasAnswered) ? undefined : unreadFrames(frames, results) });
}

/**
 * The open frames, by the numbers of their documents.
 * @param {Call} call
 */
export async function framesByDocument(call) {
  const frames = openFrames(call.tab);
  const numbers = await inFrames(call, frames, (frame) => selector(frame).documentNumber());
  return new Map(frames.map((frame, at) => [numbers[at], frame]));
}

/**
 * The root of the document that each of these iframes holds.
 * @param {Call} call
 * @param {Key[]} iframes
 * @returns {Promise<Key[]>}
 */
async function documentsIn(call, iframes) {
  const frames = await framesByDocument(call);
  /** @param {Key} iframe @param {Frame} child */
  const rootIn = async ({ id }, child) => ((await ownerOf(child)) === id ? [await selector(child).rootKey()] : []);
  const roots = iframes.flatMap((key) => frames.get(key.doc)?.children.map((child) => rootIn(key, child)) ?? []);
  return (await call.race(Promise.all(roots))).flat();
}
