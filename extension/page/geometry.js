// Where things are, in this frame's viewport.

import { elementById } from './elements.js';
import { lineage } from './hit-test.js';

/** @param {number} id */
export function boxOf(id) {
  const rect = elementById(id)?.getBoundingClientRect();
  return rect ? { x: rect.x, y: rect.y, width: rect.width, height: rect.height } : null;
}

/**
 * How the element's own transforms and its ancestors' turn, skew and scale it.
 * @param {Element} element
 */
function turnOf(element) {
  const matrix = new DOMMatrix();
  for (const each of lineage(element)) {
    const { rotate, scale, transform, zoom } = getComputedStyle(each);
    const [across = 1, down = across] = scale === 'none' ? [] : scale.split(' ').map(Number);
    const angle = Number(/^(\S+)deg$/.exec(rotate)?.[1] ?? 0);
    matrix.preMultiplySelf(
      new DOMMatrix().rotate(angle).scale(across, down).scale(Number(zoom)).multiply(new DOMMatrix(transform)),
    );
  }
  return matrix;
}

/**
 * Where the viewport of the frame in element `id` starts, and how it is scaled. `matrix` takes its points to this
 * frame's, and holds for a rotated frame too.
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
  const left = owner.clientLeft + Number.parseFloat(style.paddingLeft);
  const top = owner.clientTop + Number.parseFloat(style.paddingTop);
  const [x, y] = [rect.x + left * scaleX, rect.y + top * scaleY];
  const { a, b, c, d } = turnOf(owner);
  if (b === 0 && c === 0 && a > 0 && d > 0) return { x, y, scaleX, scaleY, matrix: [scaleX, 0, 0, scaleY, x, y] };
  // However a box is turned, its middle stays in the middle of its bounds.
  const middle = [rect.x + rect.width / 2, rect.y + rect.height / 2];
  const { e, f } = new DOMMatrix([a, b, c, d, ...middle]).translate(
    left - owner.offsetWidth / 2,
    top - owner.offsetHeight / 2,
  );
  return { x, y, scaleX, scaleY, matrix: [a, b, c, d, e, f] };
}

/** @param {number} id */
export function reveal(id) {
  elementById(id)?.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
}

export function viewport() {
  return { width: innerWidth, height: innerHeight, pixelRatio: devicePixelRatio };
}
