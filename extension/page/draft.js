// Whether the page holds edits that leaving it would lose.

import { rootsWithin } from './flat-tree.js';

const NOT_TYPED_INTO = new Set(['hidden', 'button', 'submit', 'reset', 'image', 'search']);

/** @param {Element} field */
function isEdited(field) {
  // A framework keeps a field's default in step with its value. So once a person has been at work here, any text counts.
  const wasUsed = navigator.userActivation.hasBeenActive;
  if (field instanceof HTMLSelectElement) {
    const isPreset = [...field.options].some(({ defaultSelected }) => defaultSelected);
    return [...field.options].some(
      (option) => option.selected && !option.defaultSelected && (isPreset || option.index > 0),
    );
  }
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    if (NOT_TYPED_INTO.has(field.type) || field.disabled) return false;
    if ('checked' in field && /checkbox|radio/.test(field.type)) return field.checked !== field.defaultChecked;
    if (/range|color/.test(field.type)) return wasUsed && field.value !== field.defaultValue;
    return field.value !== field.defaultValue || (wasUsed && field.value !== '' && !field.readOnly);
  }
  if (!wasUsed || !(field instanceof HTMLElement)) return false;
  // An editor with an edit context draws its text elsewhere.
  if (Reflect.get(field, 'editContext')) return true;
  return field.isContentEditable && (field.textContent.trim() !== '' || !!field.querySelector('img'));
}

export function hasEdits() {
  const selector = 'input, textarea, select, [contenteditable], [role=textbox], body';
  const fields = [...rootsWithin(document)].flatMap((root) => [...root.querySelectorAll(selector)]);
  return fields.some((field) => field.checkVisibility() && isEdited(field));
}
