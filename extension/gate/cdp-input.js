// Keeps raw input out of hidden frames, the user's clipboard and the user's files.

import { focusedPlace, placeAt } from '../acting/input-target.js';
import { usesClipboard } from '../acting/keys.js';
import { admitButton } from '../acting/mouse.js';
import { DocumentGone, Failure } from '../failure.js';
import { requireGrant } from './admit.js';
import { hiddenFrames } from './cdp-scope.js';

/** @import { Point } from '../tabs/geometry.js' */
/** @import { Command, Rule } from './cdp.js' */

/** Chrome goes by the number, whatever `code` says. */
const CODES = new Map([
  [45, 'Insert'],
  [46, 'Delete'],
  [67, 'KeyC'],
  [86, 'KeyV'],
  [88, 'KeyX'],
]);
const MAX_TOUCH_POINTS = 16;

/**
 * @param {Command} command
 * @param {Point[] | 'focus'} aim
 */
async function checkAim({ tab, sessionId }, aim) {
  if (sessionId) throw new Failure('bad_usage', 'Input goes to the page, not to a frame.', "Use the page's session.");
  const isPoint = (/** @type {Point} */ point) => Number.isFinite(point?.x) && Number.isFinite(point?.y);
  if (aim !== 'focus' && !(Array.isArray(aim) && aim.length <= MAX_TOUCH_POINTS && aim.every(isPoint))) {
    throw new Failure('bad_usage', `Input takes up to ${MAX_TOUCH_POINTS} points, each with the numbers x and y.`);
  }
  /** A point outside the viewport is in no frame. */
  const unlessOutside = (/** @type {Failure} */ error) => error.code === 'bad_usage' || Promise.reject(error);
  for (let tries = 3; hiddenFrames(tab).length > 0; tries--) {
    try {
      if (aim === 'focus') await focusedPlace(tab);
      else await Promise.all(aim.map(({ x, y }) => placeAt(tab, { x, y }).catch(unlessOutside)));
      return;
    } catch (error) {
      // The key's press may have left the page before its release.
      if (!(error instanceof DocumentGone) || tries === 1) throw error;
    }
  }
}

/** @param {any} event */
function reachesClipboard({ type, modifiers = 0, key, code, windowsVirtualKeyCode, commands }) {
  if (/paste|yank|copy|cut/i.test(String(commands))) return true;
  if (type === 'keyUp') return false;
  const codes = [code, CODES.get(windowsVirtualKeyCode), key, `Key${key}`.replace(/.$/, (last) => last.toUpperCase())];
  return codes.some((each) => /^(Paste|Copy|Cut)$/.test(each) || usesClipboard({ code: each }, modifiers));
}

/** @type {Record<string, Rule>} */
export const inputRules = {
  async 'Input.dispatchKeyEvent'(command) {
    const { call, tab, params } = command;
    // With these, Chrome passes a key that the page leaves unhandled on to its own shortcuts.
    delete params.nativeVirtualKeyCode;
    delete params.isSystemKey;
    if (reachesClipboard(params)) {
      const { url } = (await focusedPlace(tab)).frame;
      await requireGrant(call, 'clipboard', /^https?:/.test(url) ? url : tab.mainFrame.url);
    }
    await checkAim(command, 'focus');
  },
  'Input.insertText': (command) => checkAim(command, 'focus'),
  'Input.imeSetComposition': (command) => checkAim(command, 'focus'),
  async 'Input.dispatchMouseEvent'(command) {
    await admitButton(command, command.params.button);
    await checkAim(command, [command.params]);
  },
  'Input.dispatchTouchEvent': (command) => checkAim(command, command.params.touchPoints),
  'Input.dispatchDragEvent'(command) {
    const { files, items } = command.params.data ?? {};
    const isLocal = (/** @type {any} */ item) => /^\s*(file|filesystem):/im.test(item?.data);
    if (files?.length || (Array.isArray(items) && items.some(isLocal))) {
      throw new Failure('out_of_scope', "A drag cannot carry files of the browser's machine.", 'Use `upload`.');
    }
    return checkAim(command, [command.params]);
  },
};
