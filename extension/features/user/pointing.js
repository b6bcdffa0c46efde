// `pick`, and the ring around a handoff's target.

import { Failure } from '../../base/failure.js';
import { chosenTab, enterTab, handOff, inviteUser, pageModule, signalFrames } from '../../gate/index.js';
import { describe, locate } from '../reading/locate.js';

/** @import { Call, Frame, PageModule } from '../../gate/index.js' */
/** @import { Ops } from '../../generated/contract.js' */

/** @type {PageModule<typeof import('../../page/pointing-out.js')>} */
const pagePointing = pageModule('pointing-out');

/**
 * @param {Call} call
 * @param {Ops['pick']['params']} params
 */
export async function pick(call, { reason }) {
  const { tab } = call;
  call.defer(() => signalFrames(tab, ['tabwire-stop-pointing']));
  /** @param {Frame} frame */
  const pickIn = async (frame) => ({ frame, id: await pagePointing(frame).pick() });
  // An inner frame may come and go meanwhile.
  const inner = (/** @type {Frame} */ frame) => pickIn(frame).catch(() => new Promise(() => {}));
  const clicked = () => Promise.race(tab.frames.map((frame) => (frame.parent ? inner(frame) : pickIn(frame))));
  const picked = await inviteUser(call, { kind: 'pick', reason }, clicked);
  if (!picked?.id) throw new Failure('out_of_scope', 'The user pointed at nothing.', 'Ask them what they mean.');
  const { ref, label } = await describe(call, picked.frame, picked.id);
  return { ref, label };
}

/**
 * @param {Call} call
 * @param {Ops['handoff']['params']} params
 */
export async function handOffAt(call, { target, ...params }) {
  if (call.session.pause) return handOff(call, params);
  // A condition is about a tab, so there must be one.
  const tab = (target ?? params.untilUrl ?? params.untilText) === undefined ? undefined : chosenTab(call);
  if (tab) call.session.current = tab.id;
  if (tab && target !== undefined && !tab.dialog) {
    await enterTab(call, tab, { shares: true });
    const { frame, id } = await locate(call, target);
    await pagePointing(frame).highlight(id);
  }
  return handOff(call, params);
}
