// Outlines an element. An animation does it, so the page's markup and styles stay as they are.

import { elementById } from './elements.js';
import { isVisible } from './select.js';

const SHOWN_MS = 3000;

/** @param {number} id */
export function outline(id) {
  const element = elementById(id);
  if (!element || !isVisible(element)) return false;
  element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  const style = { outline: '3px solid #ff00aa', outlineOffset: '-1px' };
  element.animate([style, style], SHOWN_MS);
  return true;
}
