// The fields whose content no output may show.

import { pageModule } from '../worlds/page-module.js';

/** @type {import('../worlds/page-module.js').PageModule<typeof import('../page/secret-fields.js')>} */
const secretFields = pageModule('secret-fields');

/**
 * The numbers of a frame's password, card and one-time-code fields.
 * @param {import('../tabs/frames.js').Frame} frame
 */
export function secretElements(frame) {
  return secretFields(frame).secretIds();
}
