// A made-up position. Chrome's own override needs the site to hold the location permission, which an extension can
// grant only for the whole profile, so the page's Geolocation API is answered in the page instead.

import { addStandIn, removeStandIn } from './stand-ins.js';

/** @import { Tab } from '../../gate/index.js' */

/** @typedef {{latitude: number, longitude: number, accuracy: number}} Position */

/**
 * Runs in the page's own world.
 * @param {string} undo
 * @param {Position} position
 */
function answerPosition(undo, position) {
  const moved = `${undo}-moved`;
  // An earlier stand-in takes the new position, so that its watchers hear of it.
  if (!dispatchEvent(new CustomEvent(moved, { detail: position, cancelable: true }))) return;
  const api = Geolocation.prototype;
  const permissions = globalThis.Permissions?.prototype ?? {};
  const { getCurrentPosition, watchPosition, clearWatch } = api;
  const { query } = permissions;
  /** @type {Map<number, Function>} */
  const watchers = new Map();
  let lastWatch = 0;
  /** @param {Function} listener */
  const tell = (listener) => {
    const coords = { ...position, altitude: null, altitudeAccuracy: null, heading: null, speed: null };
    setTimeout(() => listener({ coords, timestamp: Date.now() }));
  };
  api.getCurrentPosition = tell;
  api.watchPosition = (listener) => {
    watchers.set(++lastWatch, listener);
    tell(listener);
    return lastWatch;
  };
  api.clearWatch = (id) => void watchers.delete(id);
  permissions.query = async function (wanted) {
    const status = await query.call(this, wanted);
    return wanted.name === 'geolocation' ? Object.defineProperty(status, 'state', { value: 'granted' }) : status;
  };
  /** @param {Event} event */
  const move = (event) => {
    event.preventDefault();
    position = /** @type {CustomEvent} */ (event).detail;
    for (const listener of watchers.values()) tell(listener);
  };
  const restore = () => {
    removeEventListener(moved, move);
    Object.assign(api, { getCurrentPosition, watchPosition, clearWatch });
    permissions.query = query;
  };
  addEventListener(moved, move);
  addEventListener(undo, restore, { once: true });
}

/**
 * @param {Tab} tab
 * @param {Position | null | undefined} position
 * @param {string | undefined} sessionId
 */
export function applyPosition(tab, position, sessionId) {
  if (position) return addStandIn(tab, sessionId, answerPosition, position);
  return removeStandIn(tab, sessionId, answerPosition);
}
