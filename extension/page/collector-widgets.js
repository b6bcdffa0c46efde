// What a widget shows that its markup does not say. `widget.js` is the source; this writes it into the records.

import { Flag } from './collector-flags.js';
import { attributeRecord } from './collector-records.js';
import { hexOf } from './colours.js';
import { hasGaps, isKeyboardProxy } from './editor-text.js';
import { idOf } from './elements.js';
import { unshadowed } from './flat-tree.js';
import { isSecret } from './secret-fields.js';
import { checkedOf, choiceOf } from './widget.js';

/** @import { Draft } from './collector-records.js' */

/** The roles that `readWidget` has more to tell of. */
export const WIDGET_ROLE = /checkbox|radio$|switch|combobox|textbox/;
export const SHAPES = new Set('rect circle ellipse line polyline polygon path'.split(' '));
/** A smaller `svg` is an icon. */
const DRAWING_SIZE = 48;

/**
 * @param {Element} element
 * @param {Draft} draft
 */
export function readChecked(element, draft) {
  const checked = checkedOf(element);
  draft.flags |= checked === 'true' ? Flag.CHECKED : checked === 'mixed' ? Flag.MIXED : 0;
}

/**
 * @param {Element} element
 * @param {Draft} draft
 */
export function readEditor(element, draft) {
  const isPartial = isKeyboardProxy(element) ? element.ariaMultiLine !== 'false' : hasGaps(element);
  if (isPartial) draft.attributes += attributeRecord('.gaps', '');
}

/**
 * @param {Element} element
 * @param {string} role One that `WIDGET_ROLE` matches.
 * @param {Draft} draft
 * @returns {Element | void} The box that shows a list's choice.
 */
export function readWidget(element, role, draft) {
  if (role === 'textbox') return readEditor(element, draft);
  if (role !== 'combobox') return readChecked(element, draft);
  const isInput = element instanceof HTMLInputElement;
  if (element instanceof HTMLSelectElement || (isInput && element.value) || isSecret(element)) return;
  if (!isInput && unshadowed(element).querySelector('input, [role=listbox]')) return;
  const { face, chosen } = choiceOf(element);
  draft.attributes += attributeRecord('.value', chosen.join(', '));
  if (!isInput && chosen.length === 0) draft.attributes += attributeRecord('placeholder', element.textContent);
  if (face !== element && chosen.length > 0) draft.attributes += attributeRecord('.face', String(idOf(face)));
  return face;
}

/** @param {Element} svg */
export function isDrawing(svg) {
  const { width, height } = svg.getBoundingClientRect();
  return width > DRAWING_SIZE && height > DRAWING_SIZE;
}

/**
 * @param {string} tag One of `SHAPES`.
 * @param {CSSStyleDeclaration} style
 */
export function shapeRecord(tag, style) {
  return attributeRecord('.colour', (tag !== 'line' && hexOf(style.fill)) || hexOf(style.stroke));
}

/** @param {Element} element */
export function boxRecord(element) {
  const { x, y, width, height } = unshadowed(element).getBoundingClientRect();
  return attributeRecord('.box', [x, y, width, height].map(Math.round).join(','));
}

/**
 * A list that recycles its lines places each by hand, and their order in the DOM says nothing.
 * @param {Element} element
 */
export function placeRecord(element) {
  const { top, left } = unshadowed(element).getBoundingClientRect();
  return attributeRecord('.place', `${Math.round(left)},${Math.round(top)}`);
}
