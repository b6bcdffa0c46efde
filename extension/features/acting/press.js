// Presses, holds and releases keys.

import { Failure } from '../../base/failure.js';
import { clip } from '../../base/text.js';
import { takeFocus } from './focus.js';
import { focusedReceiver, moveKey, pressAll } from './keyboard.js';
import { IS_MAC, keyNamed, parseChord } from './keys.js';
import { onMac } from './mac-shortcuts.js';
import { pageFields } from './page-modules.js';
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
  // A chord that cannot be read must fail before the page gets the focus.
  parseChord(key);
  /** @param {import('./keyboard.js').Receiver} receiver */
  const pressIn = async (receiver) => {
    const chord = IS_MAC && onMac(key) !== key && !(await pageFields(receiver.frame).isInTerminal()) ? onMac(key) : key;
    await pressAll(action, receiver, Array(times).fill(parseChord(chord)));
    // A single character may be a part of a password.
    return `pressed ${[...chord].length === 1 ? 'the key' : clip(chord, 60)}${times > 1 ? ` ${times} times` : ''}`;
  };
  if (!target) return { done: await pressIn(await focusedReceiver(action)) };
  return whenReady(action.call, target, async (found) => ({
    done: `${await pressIn(await takeFocus(action, found, found.id, 'keep'))} in ${found.label}`,
  }));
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
