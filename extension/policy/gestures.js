// Which input events can set a control off.

const [CONTROL, META] = [2, 4];
/** Chrome goes by the number or the text, whatever `key` says. */
const KEYS = new Map(
  /** @type {[number | string, string][]} */ ([
    ...[13, '\r', '\n', 'Enter'].map((each) => [each, 'Enter']),
    ...[32, ' '].map((each) => [each, ' ']),
    ...[8, 'Backspace'].map((each) => [each, 'Backspace']),
    ...[46, 'Delete'].map((each) => [each, 'Delete']),
  ]),
);

/** @typedef {{how: 'click' | 'drop' | 'release'} | {how: 'key', key: string, withCommand: boolean}} Gesture */

/**
 * A release is a drop, unless it is where its press was.
 * @param {any} event The parameters of any `Input` method.
 * @returns {Gesture | undefined}
 */
export function gestureOf({ type, button, key, text, windowsVirtualKeyCode, modifiers = 0, x, ...more }) {
  if (type === 'mousePressed' || type === 'touchStart') return button === 'right' ? undefined : { how: 'click' };
  if (type === 'mouseReleased') return button === 'right' ? undefined : { how: 'release' };
  if (type === 'drop') return { how: 'drop' };
  // Of the synthesized gestures, only a tap has neither a distance nor a scale.
  if (!type && x !== undefined)
    return (more.xDistance ?? more.yDistance ?? more.scaleFactor) === undefined ? { how: 'click' } : undefined;
  const pressed =
    type === 'keyUp' ? undefined : [windowsVirtualKeyCode, text, key].map((each) => KEYS.get(each)).find(Boolean);
  return pressed ? { how: 'key', key: pressed, withCommand: !!(modifiers & (CONTROL | META)) } : undefined;
}
