// Moves the pointer over an element.

import { approach, reveal } from './click.js';
import { deliver } from './deliver.js';
import { Mouse } from './mouse.js';
import { whenReady } from './when-ready.js';

/** @import { Action, Outcome } from './action.js' */

/**
 * @param {Action} action
 * @param {{target: string, at?: {x: number, y: number} | null}} params
 * @returns {Promise<Outcome>}
 */
export function hover(action, { target, at }) {
  return whenReady(action.call, target, async (found) => {
    const spot = await reveal(action, found, { mustBeEnabled: false, at });
    await approach(action, spot);
    // Hovering often puts something new under the pointer, which is no miss.
    await deliver(action, found.label, {
      frame: (spot.inner ?? found).frame,
      expected: { types: ['pointermove'] },
      send: () => new Mouse(action.call).move(spot.point),
    });
    return { done: `hovered over ${found.label}` };
  });
}
