// The door to input: each pointer and key event is judged by where it would land, whoever sent it.

import { Emitter } from '../base/emitter.js';
import { DocumentGone, Failure, ignore } from '../base/failure.js';
import { usesClipboard } from '../policy/clipboard.js';
import { gestureOf } from '../policy/gestures.js';
import { hostOf } from '../policy/hosts.js';
import { admitAccess } from './admit.js';
import { confirm, deedOfKey, deedOfPointer, levelOf, requireLevelToAct } from './confirm.js';
import { keepFocus } from './focus.js';
import { hiddenFrames, requireOpen } from './frames.js';
import { rawOf } from './handles.js';
import { focusedPlace, placeAt } from './input-target.js';
import { rulesInPlace } from './network-rules.js';
import { requireGrant } from './questions.js';
import { homeOf } from './scripts.js';

/** @import { Commands } from '../browser/tab.js' */
/** @import { Call } from './calls.js' */
/** @import { FrameHandle, TabHandle } from './handles.js' */

/**
 * `handled` settles when the page has had the input, or never will. Ours is `isTrusted` too, so only this tells it from
 * the user's.
 * @type {Emitter<[tab: TabHandle, method: string, params: any, handled: Promise<unknown>]>}
 */
export const inputSending = new Emitter();

const MAX_TOUCH_POINTS = 16;
const MAX_LOOKS = 3;
/** These undo a press, so they still go out when its call has ended. */
const RELEASE = /^(keyUp|mouseReleased|touchEnd|touchCancel|dragCancel)$/;

/**
 * @typedef {object} Line A tab's events wait for their verdicts in line, so that they arrive in order.
 * @property {Promise<unknown>} [last] Set while any is waiting.
 * @property {Promise<unknown>} [handled] Of the last that went out.
 * @property {{aim: string, verdict: Promise<unknown>}} [judged] Events that are sent together at one place share it.
 * @property {{x: number, y: number, consent?: Promise<unknown>}} [press] Of the button that is down.
 */

/** @type {WeakMap<TabHandle, Line>} */
const lines = new WeakMap();

/**
 * @param {string} method
 * @param {any} params
 * @returns {{x: number, y: number}[] | 'focus'}
 */
function aimOf(method, params) {
  if (/^Input\.(dispatchKeyEvent|insertText|imeSetComposition)$/.test(method)) return 'focus';
  if (/^Input\.(setInterceptDrags|cancelDragging)$/.test(method) || params.type === 'dragCancel') return [];
  const points = params.touchPoints ?? [params];
  const isPoint = (/** @type {any} */ point) => Number.isFinite(point?.x) && Number.isFinite(point?.y);
  if (Array.isArray(points) && points.length <= MAX_TOUCH_POINTS && points.every(isPoint)) {
    return points.map(({ x, y }) => ({ x, y }));
  }
  throw new Failure('bad_usage', `Input takes up to ${MAX_TOUCH_POINTS} points, each with the numbers x and y.`);
}

/**
 * @param {TabHandle} tab
 * @param {ReturnType<typeof aimOf>} aim
 */
async function checkAim(tab, aim) {
  /** A point outside the viewport is in no frame. */
  const unlessOutside = (/** @type {Failure} */ error) => error.code === 'bad_usage' || Promise.reject(error);
  for (let looks = 1; ; looks++) {
    try {
      const looking =
        aim === 'focus' ? [focusedPlace(tab)] : aim.map((point) => placeAt(tab, point).catch(unlessOutside));
      const places = (await Promise.all(looking)).filter((place) => place !== true);
      for (const { frame } of places) requireLevelToAct(tab.session, homeOf(rawOf(frame)));
      return /** @type {{frame: FrameHandle, hit?: number}[]} */ (places);
    } catch (error) {
      // A key's press may have left the page before its release.
      if (!(error instanceof DocumentGone) || looks === MAX_LOOKS) throw error;
    }
  }
}

/**
 * @param {TabHandle} tab
 * @param {string} level
 */
function hasLevel(tab, level) {
  return tab.frames.some((frame) => levelOf(frame) === level);
}

/**
 * What the event would set off, where the user wants to be asked about that.
 * @param {TabHandle} tab
 * @param {ReturnType<typeof aimOf>} aim
 * @param {any} event
 * @returns {Parameters<typeof confirm>[1] | undefined}
 */
function lookerFor(tab, aim, event) {
  const gesture = gestureOf(event);
  const press = lines.get(tab)?.press;
  const endsClick = gesture?.how === 'release' && press && press.x === event.x && press.y === event.y;
  if (!gesture || endsClick || !hasLevel(tab, 'ask')) return undefined;
  return async () => {
    const deeds = (await checkAim(tab, aim)).map(({ frame, hit = 0 }) =>
      gesture.how === 'key'
        ? deedOfKey(frame, gesture)
        : deedOfPointer(frame, hit, gesture.how === 'click' ? 'click' : 'drop'),
    );
    return (await Promise.all(deeds)).find(Boolean);
  };
}

/**
 * Settles when the user's yes to an event has been used up, if it needs one.
 * @param {Call} call
 * @param {Line} line
 * @param {ReturnType<typeof aimOf>} aim
 * @param {any} event
 */
function consentTo(call, line, aim, event) {
  const look = lookerFor(call.tab, aim, event);
  const { last, press } = line;
  // An action has asked already, and its guard in the page cannot wait for minutes.
  const options = { uses: true, waits: call.command === 'cdp' };
  // The pointer's arrival may bring a button out under it.
  const consent =
    look &&
    Promise.resolve(last)
      .then(() => line.handled)
      .then(() => confirm(call, look, options));
  if (event.type === 'mousePressed') line.press = { x: event.x, y: event.y, consent };
  if (event.type !== 'mouseReleased' || !press) return consent;
  line.press = undefined;
  // What may not be dropped is let go where it was picked up.
  const putBack = async (/** @type {unknown} */ error) => {
    await press.consent;
    for (const type of /** @type {const} */ (['mouseMoved', 'mouseReleased'])) {
      await rawOf(call.tab).send('Input.dispatchMouseEvent', { ...event, type, x: press.x, y: press.y });
    }
    throw error;
  };
  return consent?.catch(putBack) ?? press.consent;
}

/**
 * Resolves once the user has given what this event needs of them. `sendInput` needs the same, but an action that asks
 * first has not yet touched the page when they refuse.
 * @param {Call} call
 * @param {{type?: string, x?: number, y?: number, button?: string, key?: string, code?: string, modifiers?: number}} event
 * @returns {Promise<boolean>} Whether they were asked about its consequence, so that the page may have changed.
 */
export async function askBeforeInput(call, event) {
  if (usesClipboard(event, navigator.platform)) await askForClipboard(call, event);
  const { x = 0, y = 0 } = event;
  const look = lookerFor(call.tab, event.button ? [{ x, y }] : 'focus', event);
  return !!look && confirm(call, look);
}

/**
 * @param {Call} call
 * @param {{button?: string}} event
 */
async function askForClipboard(call, event) {
  const { tab } = call;
  const { url } = event.button ? tab.mainFrame : (await focusedPlace(tab)).frame;
  await requireGrant(call, 'clipboard', hostOf(url) ? url : tab.mainFrame.url);
}

/**
 * @param {TabHandle} tab
 * @param {Line} line
 * @param {ReturnType<typeof aimOf>} aim
 * @param {any} params
 */
function verdictOn(tab, line, aim, { key, windowsVirtualKeyCode }) {
  if (aim.length === 0 || (hiddenFrames(rawOf(tab)).length === 0 && !hasLevel(tab, 'read'))) return undefined;
  if (line.judged?.aim !== JSON.stringify(aim)) {
    // An earlier event may be moving the focus.
    const ready = Promise.resolve(line.last).then(() => aim === 'focus' && line.handled);
    line.judged = { aim: JSON.stringify(aim), verdict: ready.then(() => checkAim(tab, aim)) };
    queueMicrotask(() => (line.judged = undefined));
  }
  const { verdict } = line.judged;
  if (key === 'Tab' || windowsVirtualKeyCode === 9) line.judged = undefined;
  return verdict;
}

/**
 * @template {Extract<keyof Commands, `Input.${string}`>} Method
 * @param {Call} call
 * @param {Method} method
 * @param {Commands[Method]['paramsType'][0]} event
 * @returns {Promise<unknown>} Settles when the page has handled it.
 */
export async function sendInput(call, method, event) {
  const { tab } = call;
  /** @type {any} */
  const params = event ?? {};
  const aim = aimOf(method, params);
  const line = lines.get(tab) ?? {};
  lines.set(tab, line);
  admitAccess(call, 'act');
  const dispatch = () => {
    requireOpen(rawOf(tab).mainFrame);
    if (aim.length > 0 && !RELEASE.test(params.type)) call.beginInput();
    const sent = rawOf(tab).send(method, params);
    line.handled = Promise.allSettled([sent]);
    inputSending.emit(tab, method, params, line.handled);
    return { sent };
  };
  const asking = usesClipboard(params, navigator.platform) && askForClipboard(call, params);
  // The place is judged after the user has answered, which may take minutes.
  const verdict = asking ? asking.then(() => checkAim(tab, aim)) : verdictOn(tab, line, aim, params);
  const waits = [line.last, rulesInPlace(), verdict, consentTo(call, line, aim, params)].filter(Boolean);
  if (waits.length === 0 && !keepFocus(call, params)) return dispatch().sent;
  const turn = Promise.allSettled(waits)
    .then(() => Promise.all(waits))
    .then(() => keepFocus(call, params))
    .then(dispatch);
  /** @type {Promise<unknown>} */
  const last = turn.catch(ignore).finally(() => {
    if (line.last === last) line.last = undefined;
  });
  line.last = last;
  // The key has moved the focus into a closed frame, which is no fault of the command's.
  const unlessRelease = (/** @type {Failure} */ error) =>
    params.type === 'keyUp' && error.code === 'out_of_scope' ? {} : Promise.reject(error);
  return turn.then(({ sent }) => sent, unlessRelease);
}
