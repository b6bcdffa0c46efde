// `fill --ask` and `fill --secret`.

import { aimAt, obtainSecret } from '../../gate/index.js';
import { fill } from '../acting/fill.js';
import { whenReady } from '../acting/when-ready.js';

/** @import { Ops } from '../../generated/contract.js' */
/** @import { Action } from '../acting/action.js' */

/**
 * @param {Action} action
 * @param {Ops['fillSecret']['params']} params
 */
export async function fillSecret(action, { target, ...source }) {
  const { call } = action;
  const found = await whenReady(call, target, async (match) => match);
  aimAt(call, found.frame, found.id);
  const text = await obtainSecret(call, found, source);
  // The ref stands for the very element that the user was shown, whatever the selector matches by now.
  return fill(action, { target: found.ref, text });
}
