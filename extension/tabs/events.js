// What features subscribe to, for all tabs of all sessions at once.

import { Emitter } from '../emitter.js';

/** @import { Frame } from './frames.js' */
/** @import { Events, Tab } from './tab.js' */

/**
 * The debugger reached a tab, or one of its cross-site frames. A new frame runs only after the listeners' promises.
 * @type {Emitter<[tab: Tab, sessionId: string | undefined]>}
 */
export const targetAttached = new Emitter();
/**
 * The debugger left, and everything that was set through CDP went with it.
 * @type {Emitter<[tab: Tab, reason: 'canceled_by_user' | 'target_closed' | 'by_us']>}
 */
export const tabDetached = new Emitter();
/**
 * A frame has a new document, or was found with one on attaching.
 * @type {Emitter<[Frame]>}
 */
export const documentArrived = new Emitter();
/** @type {Emitter<[Tab]>} */
export const tabJoined = new Emitter();
/**
 * A tab leaves its session. It is still attached, unless it has closed.
 * @type {Emitter<[Tab]>}
 */
export const tabLeaving = new Emitter();

/** @type {Map<string, Emitter<[Tab, any, string | undefined]>>} */
const byMethod = new Map();

/**
 * @template {keyof Events} Method
 * @param {Method} method
 * @param {(tab: Tab, params: Events[Method][0], sessionId: string | undefined) => unknown} listener
 */
export function onCdp(method, listener) {
  const listeners = byMethod.get(method) ?? new Emitter();
  byMethod.set(method, listeners);
  listeners.on(listener);
}

/**
 * @param {Tab} tab
 * @param {string} method
 * @param {unknown} params
 * @param {string | undefined} sessionId
 */
export function publishCdp(tab, method, params, sessionId) {
  byMethod.get(method)?.emit(tab, params, sessionId);
  tab.events.emit(method, params, sessionId);
}
