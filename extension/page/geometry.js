// Where things are, in this frame's viewport.

import { elementById } from './elements.js';

/** @param {number} id */
export function boxOf(id) {
  const rect = elementById(id)?.getBoundingClientRect();
  return rect ? { x: rect.x, y: rect.y, width: rect.width, height: rect.height } : null;
}

/**
 * Where the viewport of the frame in element `id` starts, and how it is scaled.
 * @param {number} id
 */
export function placeOfChildFrame(id) {
  const owner = /** @type {HTMLElement | null} */ (elementById(id));
  if (!owner) return null;
  const rect = owner.getBoundingClientRect();
  const style = getComputedStyle(owner);
  // `offsetWidth` is rounded, so a difference under a pixel is no scaling.
  const scaleOf = (/** @type {number} */ shown, /** @type {number} */ laidOut) =>
    !laidOut || Math.abs(shown - laidOut) < 1 ? 1 : shown / laidOut;
  const scaleX = scaleOf(rect.width, owner.offsetWidth);
  const scaleY = scaleOf(rect.height, owner.offsetHeight);
  return {
    x: rect.x + (owner.clientLeft + Number.parseFloat(style.paddingLeft)) * scaleX,
    y: rect.y + (owner.clientTop + Number.parseFloat(style.paddingTop)) * scaleY,
    scaleX,
    scaleY,
  };
}

/** @param {number} id */
export function reveal(id) {
  elementById(id)?.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
}

export function viewport() {
  return { width: innerWidth, height: innerHeight, pixelRatio: devicePixelRatio };
}
