// `screenshot`.

import { Failure } from '../../base/failure.js';
import { pageGeometry } from '../../gate/index.js';
import { locate } from '../reading/locate.js';
import { annotate } from './annotate.js';
import { capture } from './capture.js';
import { boxOf } from './geometry.js';

/** @import { Call } from '../../gate/index.js' */
/** @import { Ops } from '../../generated/contract.js' */

/**
 * @param {Call} call
 * @param {string} target
 */
async function revealedBox(call, target) {
  const { frame, id, label } = await locate(call, target);
  await pageGeometry(frame).reveal(id);
  const box = await boxOf(frame, id);
  if (!box?.width || !box.height)
    throw new Failure('not_visible', `There is nothing to picture: ${label} has no size.`);
  return box;
}

/**
 * @param {Call} call
 * @param {Ops['screenshot']['params']} params
 */
export async function screenshot(call, { target, full, annotate: labelled, format = 'png', region, maxScale }) {
  const box = target ? await revealedBox(call, target) : (region ?? undefined);
  const picture = await capture(call, { format, box, wholePage: full, maxScale });
  const wholePage = Boolean(full || box);
  const { area: _area, ...result } = labelled ? await annotate(call, picture, { format, wholePage }) : picture;
  return result;
}
