// A background tab paints no frames, and without them input and screenshots stall. A tiny screencast keeps them coming.

import { Failure, ignore } from '../../base/failure.js';
import { picturing, tabDetached } from '../../gate/index.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Call, Tab } from '../../gate/index.js' */

/** Long enough to span the gap between the commands of a script; painting costs CPU. */
const LINGER_MS = 1500;
const TINY = /** @type {const} */ ({ format: 'jpeg', quality: 1, maxWidth: 16, maxHeight: 16, everyNthFrame: 1e6 });
/** Most pictures are done by then. */
const FIRST_RESTART_MS = 200;

/**
 * @typedef {object} Painting
 * @property {Promise<unknown>} started
 * @property {number} holders
 * @property {ReturnType<typeof setTimeout>} [timer]
 * @property {Protocol.Page.StartScreencastRequest} [film] The real screencast, where one runs.
 */

/** @type {WeakMap<Tab, Painting>} */
const painting = new WeakMap();

/**
 * Keeps the tab painting until `release` is called.
 * @param {Tab} tab
 */
export function holdPainting(tab) {
  const state = painting.get(tab) ?? { started: tab.send('Page.startScreencast', TINY).catch(ignore), holders: 0 };
  painting.set(tab, state);
  state.holders += 1;
  clearTimeout(state.timer);
  const stop = () => {
    if (painting.get(tab) !== state) return;
    painting.delete(tab);
    tab.send('Page.stopScreencast').catch(ignore);
  };
  const release = () => {
    state.holders -= 1;
    if (state.holders === 0) state.timer = setTimeout(stop, LINGER_MS);
  };
  return { started: state.started, release };
}

/** @param {Tab} tab */
function refuseIfUnpainted(tab) {
  if (!tab.isUnpainted) return;
  throw new Failure(
    'not_actionable',
    `Chrome had discarded tab ${tab.id}, which can be read but takes no input or picture until it has been in front.`,
    'Open its address with `tab new URL`, or ask the user to look at it.',
  );
}

/**
 * Keeps the call's tab painting until the call ends.
 * @param {Call} call
 */
export function keepPainting(call) {
  refuseIfUnpainted(call.tab);
  const { started, release } = holdPainting(call.tab);
  call.defer(release);
  return started;
}

/** @param {Tab} tab */
function restartScreencast(tab) {
  const options = painting.get(tab)?.film ?? TINY;
  return Promise.all([tab.send('Page.stopScreencast'), tab.send('Page.startScreencast', options)]);
}

/**
 * Waits for a screenshot of a tab that is kept painting. After a run of quick changes Chrome can skip the frame that the
 * screenshot waits for, and a still page makes no other. A new screencast draws one.
 * @template T
 * @param {Tab} tab
 * @param {Promise<T>} screenshot
 */
export function untilPainted(tab, screenshot) {
  /** @param {number} waited */
  const restart = (waited) => {
    if (!painting.get(tab)?.holders) return;
    restartScreencast(tab).catch(ignore);
    timer = setTimeout(restart, waited * 2, waited * 2);
  };
  let timer = setTimeout(restart, FIRST_RESTART_MS, FIRST_RESTART_MS);
  return screenshot.finally(() => clearTimeout(timer));
}

/**
 * Puts a real screencast in the tiny one's place until `release` is called. Chrome runs only one for each tab.
 * @param {Tab} tab
 * @param {Protocol.Page.StartScreencastRequest} options
 */
export function film(tab, options) {
  const held = holdPainting(tab);
  const state = /** @type {Painting} */ (painting.get(tab));
  state.film = options;
  const { promise: ended, resolve: end } = Promise.withResolvers();
  const hidden = picturing.emit(tab, ended).filter(Boolean);
  const release = () => {
    end(undefined);
    state.film = undefined;
    if (painting.get(tab) === state) restartScreencast(tab).catch(ignore);
    held.release();
  };
  return {
    started: hidden.length > 0 ? Promise.all(hidden).then(() => restartScreencast(tab)) : restartScreencast(tab),
    release,
  };
}

export function forgetPaintingOnDetach() {
  tabDetached.on((tab) => painting.delete(tab));
}
