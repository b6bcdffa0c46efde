// The modules of `page/` that actions call.

import { pageModule } from '../../gate/index.js';

/** @import { PageModule } from '../../gate/index.js' */

/** @type {PageModule<typeof import('../../page/click-point.js')>} */
export const pageClickPoint = pageModule('click-point');

/** @type {PageModule<typeof import('../../page/effects.js')>} */
export const pageEffects = pageModule('effects');

/** @type {PageModule<typeof import('../../page/hooks.js')>} */
export const pageHooks = pageModule('hooks');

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

/** @type {PageModule<typeof import('../../page/calendar.js')>} */
export const pageCalendar = pageModule('calendar');

/** @type {PageModule<typeof import('../../page/drop.js')>} */
export const pageDrop = pageModule('drop');

/** @type {PageModule<typeof import('../../page/focus.js')>} */
export const pageFocus = pageModule('focus');

/** @type {PageModule<typeof import('../../page/native-select.js')>} */
export const pageNativeSelect = pageModule('native-select');

/** @type {PageModule<typeof import('../../page/options.js')>} */
export const pageOptions = pageModule('options');

/** @type {PageModule<typeof import('../../page/popups.js')>} */
export const pagePopups = pageModule('popups');

/** @type {PageModule<typeof import('../../page/sections.js')>} */
export const pageSections = pageModule('sections');

/** @type {PageModule<typeof import('../../page/sliders.js')>} */
export const pageSliders = pageModule('sliders');

/** @type {PageModule<typeof import('../../page/form.js')>} */
export const pageForm = pageModule('form');

/** @type {PageModule<typeof import('../../page/real-change.js')>} */
export const pageRealChange = pageModule('real-change');
