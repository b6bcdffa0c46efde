// The screen as `computer` sees it: its size, the scale of its pictures and the pointer.

import { pageGeometry } from '../../gate/index.js';
import { fittingScale } from '../pictures/capture.js';
import { pointerOf } from './mouse.js';

/** @import { Call } from '../../gate/index.js' */

/** @param {Call} call */
export async function measureViewport({ tab }) {
  const { width, height } = await pageGeometry(tab.mainFrame).viewport();
  const { point } = pointerOf(tab);
  const scale = Math.min(1, fittingScale({ width, height }));
  return { width, height, scale, pointer: point && [point.x, point.y] };
}
