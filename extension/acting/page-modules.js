// The modules of `page/` that actions call.

import { pageModule } from '../worlds/page-module.js';

/** @type {import('../worlds/page-module.js').PageModule<typeof import('../page/click-point.js')>} */
export const pageClickPoint = pageModule('click-point');

/** @type {import('../worlds/page-module.js').PageModule<typeof import('../page/effects.js')>} */
export const pageEffects = pageModule('effects');

/** @type {import('../worlds/page-module.js').PageModule<typeof import('../page/fields.js')>} */
export const pageFields = pageModule('fields');

/** @type {import('../worlds/page-module.js').PageModule<typeof import('../page/input-guard.js')>} */
export const pageGuard = pageModule('input-guard');

/** @type {import('../worlds/page-module.js').PageModule<typeof import('../page/paint.js')>} */
export const pagePaint = pageModule('paint');

/** @type {import('../worlds/page-module.js').PageModule<typeof import('../page/scrolling.js')>} */
export const pageScrolling = pageModule('scrolling');

/** @type {import('../worlds/page-module.js').PageModule<typeof import('../page/file-transfer.js')>} */
export const pageTransfer = pageModule('file-transfer');
