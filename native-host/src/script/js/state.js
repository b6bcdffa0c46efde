// `state`: fetched at its first use, and saved key by key, so that runs at the same time keep each other's keys.

import { loadState } from './bridge.js';
import { badUsage } from './errors.js';
import { toJson } from './format.js';

/** @type {Map<string, string> | undefined} */
let stored;
/** @type {Record<string, unknown>} */
let state = {};

export function getState() {
  if (!stored) {
    stored = new Map(Object.entries(loadState()));
    state = Object.fromEntries([...stored].map(([key, json]) => [key, JSON.parse(json)]));
  }
  return state;
}

/** @param {unknown} value */
export function setState(value) {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) throw badUsage('state must be an object.');
  getState();
  state = /** @type {Record<string, unknown>} */ (value);
}

/**
 * Each changed key with its JSON, or with null where it is gone. A key that JSON cannot hold keeps its old value.
 * @returns {{changes: [string, string | null][], problem?: Error}}
 */
export function stateChanges() {
  /** @type {[string, string | null][]} */
  const changes = [];
  let problem;
  for (const key of new Set([...(stored?.keys() ?? []), ...Object.keys(state)])) {
    try {
      const json = toJson(state[key]);
      if (json !== stored?.get(key)) changes.push([key, json ?? null]);
    } catch (cause) {
      problem = badUsage(`state.${key} was not saved: ${cause}.`, 'It can hold only what JSON can.');
    }
  }
  return { changes, problem };
}
