// The modules of `page/` that actions call.

import { pageModule } from '../../gate/index.js';

/** @import { PageModule } from '../../gate/index.js' */

/** @type {PageModule<typeof import('../../page/click-point.js')>} */
export const pageClickPoint = pageModule('click-point');

/** @type {PageModule<typeof import('../../page/effects.js')>} */
export const pageEffects = pageModule('effects');

/** @type {PageModule<typeof import('../../page/fields.js')>} */
export const pageFields = pageModule('fields');

/** @type {PageModule<typeof import('../../page/input-guard.js')>} */
export const pageGuard = pageModule('input-guard');

/** @type {PageModule<typeof import('../../page/paint.js')>} */
export const pagePaint = pageModule('paint');

/** @type {PageModule<typeof import('../../page/scrolling.js')>} */
export const pageScrolling = pageModule('scrolling');

/** @type {PageModule<typeof import('../../page/file-transfer.js')>} */
export const pageTransfer = pageModule('file-transfer');
