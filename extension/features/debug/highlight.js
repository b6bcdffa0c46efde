// `highlight`.

import { Failure } from '../../base/failure.js';
import { pageModule } from '../../gate/index.js';
import { locate } from '../reading/locate.js';

/** @import { Call, PageModule } from '../../gate/index.js' */
/** @import { Ops } from '../../generated/contract.js' */

/** @type {PageModule<typeof import('../../page/highlight.js')>} */
const pageHighlight = pageModule('highlight');

/**
 * @param {Call} call
 * @param {Ops['highlight']['params']} params
 */
export async function highlight(call, { target }) {
  const { frame, id, label } = await locate(call, target);
  if (!(await call.race(pageHighlight(frame).outline(id)))) {
    throw new Failure('not_visible', `The ${label} is not visible.`, 'Open whatever holds it first.');
  }
  return { message: `highlighted ${label}` };
}
