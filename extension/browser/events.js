// What happens to the tabs of all sessions. Nothing here is screened: features listen through the gate.

import { Emitter } from '../base/emitter.js';

/** @import { Events, Frame, Tab } from './tab.js' */

/**
 * The debugger is about to enter a tab. A listener's failure keeps it out.
 * @type {Emitter<[Tab]>}
 */
export const attaching = new Emitter();
/**
 * Like `targetAttached`, for what must be in place: where a listener fails, the target is not used.
 * @type {Emitter<[tab: Tab, sessionId: string | undefined]>}
 */
export const guardingTarget = new Emitter();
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

/**
 * Every CDP event, after the tab's own state has taken it in.
 * @type {Emitter<[tab: Tab, method: string, params: any, sessionId: string | undefined]>}
 */
export const cdpEvent = new Emitter();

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
  cdpEvent.emit(tab, method, params, sessionId);
  tab.events.emit(method, params, sessionId);
}
/**
 * A worker starts once the listeners are done.
 * @type {Emitter<[tab: Tab, sessionId: string]>}
 */
export const workerStarting = new Emitter();
