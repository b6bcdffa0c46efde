// Points that may lie inside an element, the likeliest first.

import { boxesOf, faceOf } from './faces.js';

/** @typedef {{x: number, y: number}} Point */

/** As shares of a box's width and height, the middle first. */
const SHARES = [0.5, 0.2, 0.8, 0.04, 0.96];
const FINE_SHARES = Array.from({ length: 12 }, (_, index) => (index + 0.5) / 12);
const MAX_BOXES = 4;
const MAX_PATHS = 8;

/**
 * @param {DOMRect} box
 * @param {number[]} shares
 * @returns {Point[]}
 */
function gridIn(box, shares) {
  const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
  const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
  if (width <= 0 || height <= 0) return [];
  return shares.flatMap((down) => shares.map((across) => ({ x: left + width * across, y: top + height * down })));
}

/**
 * @param {HTMLAreaElement} area
 * @param {DOMRect} image
 */
function boxOfArea({ shape, coords }, image) {
  const numbers = (coords.match(/-?[\d.]+/g) ?? []).map(Number);
  const [x, y, radius] = numbers;
  const corners = /^circ/i.test(shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  if (corners.length < 4) return image;
  const [xs, ys] = [0, 1].map((axis) => corners.filter((_, index) => index % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return new DOMRect(image.x + left, image.y + top, Math.max(...xs) - left, Math.max(...ys) - top);
}

/**
 * A ring or a wire is hit only on its stroke.
 * @param {SVGGeometryElement} path
 * @returns {Point[]}
 */
function alongStroke(path) {
  const [length, matrix] = [path.checkVisibility() ? path.getTotalLength() : 0, path.getScreenCTM()];
  if (!length || !matrix) return [];
  return [0.5, ...FINE_SHARES].map((share) => {
    const { x, y } = path.getPointAtLength(length * share).matrixTransform(matrix);
    return { x, y };
  });
}

/**
 * @param {Element} element
 * @returns {Generator<Point>}
 */
export function* pointsIn(element) {
  const face = faceOf(element);
  const boxes = boxesOf(face)
    .slice(0, MAX_BOXES)
    .map((box) => (element instanceof HTMLAreaElement ? boxOfArea(element, box) : box));
  // A text field that is only a sliver among chips and their crosses is still the safest place.
  if (face !== element && element.role === 'combobox') for (const box of boxesOf(element)) yield* gridIn(box, [0.5]);
  for (const box of boxes) yield* gridIn(box, SHARES);
  if (face instanceof SVGElement) {
    const paths = [face, ...face.querySelectorAll('*')].filter((each) => each instanceof SVGGeometryElement);
    for (const path of paths.slice(0, MAX_PATHS)) yield* alongStroke(path);
  }
  const isShaped = face !== element || face instanceof SVGElement || getComputedStyle(face).clipPath !== 'none';
  if (isShaped && boxes.length > 0) yield* gridIn(boxes[0], FINE_SHARES);
}
