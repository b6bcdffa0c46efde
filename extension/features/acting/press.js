// Presses, holds and releases keys.

import { Failure } from '../../base/failure.js';
import { clip } from '../../base/text.js';
import { takeFocus } from './focus.js';
import { focusedReceiver, moveKey, pressAll } from './keyboard.js';
import { keyNamed, parseChord } from './keys.js';
import { whenReady } from './when-ready.js';

/** @import { Action, Outcome } from './action.js' */

const MAX_PRESSES = 100;

/**
 * @param {Action} action
 * @param {{key: string, target?: string | null, count?: number | null}} params
 * @returns {Promise<Outcome>}
 */
export async function press(action, { key, target, count: given }) {
  const times = given ?? 1;
  if (times < 1 || times > MAX_PRESSES) throw new Failure('bad_usage', `--count takes 1 to ${MAX_PRESSES}.`);
  const chords = Array(times).fill(parseChord(key));
  // A single character may be a part of a password.
  const done = `pressed ${[...key].length === 1 ? 'the key' : clip(key, 60)}${times > 1 ? ` ${times} times` : ''}`;
  if (!target) {
    await pressAll(action, await focusedReceiver(action), chords);
    return { done };
  }
  return whenReady(action.call, target, async (found) => {
    await pressAll(action, await takeFocus(action, found, found.id, 'keep'), chords);
    return { done: `${done} in ${found.label}` };
  });
}

/**
 * @param {Action} action
 * @param {'down' | 'up'} way
 * @param {string} name
 * @returns {Promise<Outcome>}
 */
export async function holdOrRelease(action, way, name) {
  await moveKey(action, way, keyNamed(name));
  return { done: `${way === 'down' ? 'holding' : 'released'} ${name}` };
}
