// Tells which elements are a form's fields, and of what kind.

import { obstacleOf } from './click-point.js';
import { elementById, idOf } from './elements.js';
import { controlOf, KINDS, planFor } from './fields.js';
import { unshadowed } from './flat-tree.js';
import { isField } from './focus.js';
import { closest, lineage } from './hit-test.js';
import { checkedOf, isCustomList, isMirror, stateOf } from './widget.js';

/**
 * What kind of widget a form's field is.
 * @param {number} id
 */
export function kindOf(id) {
  const element = elementById(id);
  const control = (element instanceof HTMLLabelElement && element.control) || element;
  if (!control) return undefined;
  const isOrHolds = (/** @type {string} */ selector) => control.matches(selector) || !!control.querySelector(selector);
  if (control.matches(KINDS.toggle) && !isCustomList(control)) return 'toggle';
  if (control.matches('[aria-haspopup=dialog], textarea, [contenteditable]')) return 'text';
  if (isField(control) && !control.readOnly && control.role === 'combobox') return 'suggesting';
  if (isOrHolds('select, [role=combobox], [aria-haspopup=listbox], [role=listbox], [role=radiogroup], [role=tree]'))
    return 'list';
  if (control.querySelectorAll('[type=radio], [type=checkbox], [role=radio]').length > 1) return 'list';
  if (controlOf(id, 'toggle') !== null) return 'toggle';
  const plan = planFor(id, '');
  return plan && (plan.kind !== 'cell' || control.role === 'gridcell') ? 'text' : undefined;
}

/**
 * All that the widget holds, to notice a later change.
 * @param {number} id
 */
export function heldNow(id) {
  const element = elementById(id);
  if (!element) return null;
  const fields = [element, ...unshadowed(element).querySelectorAll('input, [role=radio], [role=spinbutton]')];
  const parts = fields.map((each) => [checkedOf(each), isField(each) ? each.value : each.ariaValueNow]);
  return JSON.stringify([parts, stateOf(id)]);
}

/**
 * The fields among elements that one label names: not its list or its parts, and not a hidden twin.
 * @param {number[]} ids
 */
export function fieldsAmong(ids) {
  const elements = [...new Set(ids)].flatMap((id) => (kindOf(id) && elementById(id)) || []);
  const [first] = elements;
  // Radio buttons that share a name are one field.
  if (elements.length > 1 && elements.every((each) => each.matches('input[type=radio]'))) {
    const group = lineage(first).find((each) => elements.every((radio) => each.contains(radio)));
    if (group && elements.every((each) => each.getAttribute('name') === first.getAttribute('name')))
      return [idOf(group)];
  }
  const shown = elements.filter((each) => !isMirror(each) && !obstacleOf(each, false));
  const usable = shown.length > 0 ? shown : elements;
  const isPart = (/** @type {Element} */ each) =>
    usable.some((other) => other !== each && (other.contains(each) || other.ariaControlsElements?.includes(each)));
  return usable.filter((each) => !isPart(each)).map(idOf);
}

/**
 * The field that a caption stands before, where the markup does not tie the two together.
 * @param {number} id
 * @param {string} key What the caption must say, in small letters and without colons and stars.
 */
export function fieldOfCaption(id, key) {
  const caption = elementById(id);
  if (
    caption?.textContent
      .replace(/[\s:*]+/g, ' ')
      .trim()
      .toLowerCase() !== key
  )
    return null;
  const named = document.getElementById(closest(caption, 'label')?.getAttribute('for') ?? '');
  const next = lineage(caption)
    .slice(0, 3)
    .find((each) => each.nextElementSibling)?.nextElementSibling;
  const field = [named, next].find((each) => each && kindOf(idOf(each)));
  return field ? idOf(field) : null;
}
