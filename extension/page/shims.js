// Stands in, within a session's page, for the parts of Chrome that would disturb the user or block the tab.

import { shimClipboard } from './shim-clipboard.js';
import { renew } from './shim-kit.js';
import { consent, objects, resume, shimLeaving } from './shim-leaving.js';
import { shimPrompts } from './shim-prompts.js';
import { shimStyles } from './shim-styles.js';

/** @typedef {{renew: typeof renew, objects: typeof objects, consent: typeof consent, resume: typeof resume}} Controls */

/** @param {number} leaseMs */
export function install(leaseMs) {
  const key = Symbol.for('tabwire');
  if (!(key in window)) {
    Object.defineProperty(window, key, { value: { renew, objects, consent, resume } });
    shimClipboard();
    shimPrompts();
    shimLeaving();
    shimStyles();
  }
  const from = Date.now();
  /** @type {Controls} */ (Reflect.get(window, key)).renew({ from, until: from + leaseMs });
}
