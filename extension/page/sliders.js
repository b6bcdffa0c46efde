// A slider's range and value, whether it is an input or is drawn by the page.

import { elementById } from './elements.js';

/** @param {number} id */
export function sliderState(id) {
  const element = elementById(id);
  if (!element) return null;
  const input = element instanceof HTMLInputElement ? element : undefined;
  const { ariaValueNow, ariaValueMin, ariaValueMax, ariaValueText } = element;
  const isSpinner = element.role === 'spinbutton';
  return {
    now: Number(input?.value ?? ariaValueNow),
    min: Number(input?.min || ariaValueMin || (isSpinner ? Number.MIN_SAFE_INTEGER : 0)),
    max: Number(input?.max || ariaValueMax || (isSpinner ? Number.MAX_SAFE_INTEGER : 100)),
    step: input && input.step !== 'any' ? Number(input.step || 1) : undefined,
    text: ariaValueText ?? '',
    isInput: !!input,
    isUpright: isSpinner || element.ariaOrientation === 'vertical',
  };
}

/**
 * Moves the thumb as a drag that has not ended does.
 * @param {number} id
 * @param {number} value
 */
export function slideTo(id, value) {
  const input = /** @type {HTMLInputElement | null} */ (elementById(id));
  if (!input) return;
  input.value = String(value);
  input.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
}
