// Stands in, within a session's page, for the parts of Chrome that would disturb the user or block the tab.

import { shimClipboard } from './shim-clipboard.js';
import { shimHooks } from './shim-hooks.js';
import { isOn, renew as renewLease, report } from './shim-kit.js';
import {
  asksAllFrames,
  awaitAnswer,
  consent,
  expectForeignLeaving,
  noteTouchedFrame,
  objects,
  proceed,
  resume,
  shimLeaving,
} from './shim-leaving.js';
import { shimListeners } from './shim-listeners.js';
import { shimPrompts } from './shim-prompts.js';
import { shimStyles } from './shim-styles.js';
import { holdWindow, openWindow, releaseWindow, shimWindows } from './shim-windows.js';
import { shimWork } from './shim-work.js';

/** @param {Parameters<typeof renewLease>[0]} lease */
function renew(lease) {
  renewLease(lease);
  if (isOn()) return;
  // Nobody is left to wait for.
  openWindow('asked');
  releaseWindow();
  proceed();
  expectForeignLeaving(Number.POSITIVE_INFINITY);
}

const controls = {
  renew,
  report,
  objects,
  consent,
  resume,
  noteTouchedFrame,
  expectForeignLeaving,
  awaitAnswer,
  proceed,
  openWindow,
  holdWindow,
  releaseWindow,
};

/** @typedef {typeof controls} Controls */

/** @param {number} leaseMs */
export function install(leaseMs) {
  const key = Symbol.for('tabwire');
  if (!(key in window)) {
    Object.defineProperty(window, key, { value: controls });
    shimClipboard();
    shimPrompts();
    shimWindows(asksAllFrames);
    shimLeaving();
    shimStyles();
    shimListeners();
    shimWork();
    shimHooks();
  }
  const from = Date.now();
  /** @type {Controls} */ (Reflect.get(window, key)).renew({ from, until: from + leaseMs });
}
