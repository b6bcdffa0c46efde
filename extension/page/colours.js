// Computed colours as numbers.

/** @typedef {[red: number, green: number, blue: number, alpha: number]} Colour Each from 0 to 255. */

const KNOWN_LIMIT = 2000;
/** @type {Map<string, Colour>} */
const known = new Map();
/** @type {OffscreenCanvasRenderingContext2D | null | undefined} */
let pixel;

/**
 * @param {string} css
 * @returns {Colour}
 */
export function colourOf(css) {
  let colour = known.get(css);
  if (colour) return colour;
  if (css.startsWith('rgb')) {
    const [red, green, blue, alpha = 1] = (css.match(/[\d.]+/g) ?? []).map(Number);
    colour = [red, green, blue, alpha * 255];
  } else if (/^(ok)?l(ab|ch)\(|^color\(/.test(css)) {
    // Chrome converts the other colour spaces only as it paints.
    pixel ??= new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
    if (pixel) Object.assign(pixel, { globalCompositeOperation: 'copy', fillStyle: css }).fillRect(0, 0, 1, 1);
    colour = /** @type {Colour} */ ([...(pixel?.getImageData(0, 0, 1, 1).data ?? [0, 0, 0, 255])]);
  } else colour = [0, 0, 0, 0];
  if (known.size > KNOWN_LIMIT) known.clear();
  known.set(css, colour);
  return colour;
}

/**
 * As `rrggbb`, or empty for a colour that hardly shows.
 * @param {string} css
 */
export function hexOf(css) {
  const [red, green, blue, alpha] = colourOf(css);
  return alpha < 50 ? '' : ((red << 16) | (green << 8) | blue).toString(16).padStart(6, '0');
}
