// Targets, as `wasm-core/src/target.rs` parses them. Await `coreReady` first.

import * as core from '../../generated/tabwire_core.js';
import { failureOfCore, parsedByCore } from './core.js';

/** @typedef {import('../../generated/contract.js').Step} Step */
/** @typedef {import('../../page/select.js').MarkupStep} MarkupStep */

export { refNumber } from '../../generated/tabwire_core.js';

/**
 * @param {string} target
 * @returns {Step[]}
 */
export function parseTarget(target) {
  return parsedByCore(() => core.parseTarget(target));
}

/**
 * @param {string} target
 * @param {string} fault Completes "The target …".
 */
export function badTarget(target, fault) {
  return failureOfCore(core.badTarget(target, fault));
}
