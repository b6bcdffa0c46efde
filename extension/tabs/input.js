// The one way out for input. Ours is `isTrusted` too, so only this record tells it from the user's.

import { Emitter } from '../emitter.js';

/** @import { Commands, Tab } from './tab.js' */

/**
 * `handled` settles when the page has had the input, or never will.
 * @type {Emitter<[tab: Tab, method: string, params: any, handled: Promise<unknown>]>}
 */
export const inputSending = new Emitter();

/**
 * @template {Extract<keyof Commands, `Input.${string}`>} Method
 * @param {Tab} tab
 * @param {Method} method
 * @param {Commands[Method]['paramsType'][0]} params
 * @param {string} [sessionId]
 */
export function sendInput(tab, method, params, sessionId) {
  const sent = tab.send(method, params, sessionId);
  inputSending.emit(tab, method, params, Promise.allSettled([sent]));
  return sent;
}
