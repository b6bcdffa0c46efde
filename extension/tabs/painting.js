// A background tab paints no frames, and without them input and screenshots stall. A tiny screencast keeps them coming.

import { ignore } from '../failure.js';
import { refuseIfUnpainted } from '../recovery/discard.js';
import { tabDetached } from './events.js';

/** @import { Call } from '../link/call.js' */
/** @import { Tab } from './tab.js' */

/** Long enough to span the gap between the commands of a script; painting costs CPU. */
const LINGER_MS = 1500;
const TINY = /** @type {const} */ ({ format: 'jpeg', quality: 1, maxWidth: 16, maxHeight: 16, everyNthFrame: 1e6 });

/** @type {WeakMap<Tab, {started: Promise<unknown>, holders: number, timer?: ReturnType<typeof setTimeout>}>} */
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

/**
 * Puts a real screencast in the tiny one's place until `release` is called. Chrome runs only one for each tab.
 * @param {Tab} tab
 * @param {import('devtools-protocol').Protocol.Page.StartScreencastRequest} options
 */
export function film(tab, options) {
  const held = holdPainting(tab);
  const state = painting.get(tab);
  /** @param {typeof options} next */
  const switchTo = (next) => Promise.all([tab.send('Page.stopScreencast'), tab.send('Page.startScreencast', next)]);
  const release = () => {
    if (painting.get(tab) === state) switchTo(TINY).catch(ignore);
    held.release();
  };
  return { started: switchTo(options), release };
}

tabDetached.on((tab) => painting.delete(tab));
