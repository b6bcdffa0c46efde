// Pictures of a tab in CSS pixels, so that a pixel of the picture is a coordinate for a click.

import { Failure } from '../../base/failure.js';
import { pageGeometry, takePicture } from '../../gate/index.js';
import { keepPainting, untilPainted } from './painting.js';

/** @import { Call } from '../../gate/index.js' */
/** @import { Box } from './geometry.js' */

/** Models refuse or shrink larger pictures. */
const MAX_WIDTH = 2560;
const MAX_HEIGHT = 8000;
/** At a smaller scale text cannot be read, so a taller page is cut instead. */
const MAX_PAGE_HEIGHT = 2 * MAX_HEIGHT;

/**
 * @typedef {object} Picture
 * @property {string} data Base64.
 * @property {number} width
 * @property {number} height
 * @property {number} scale Pixels of the picture for each CSS pixel.
 * @property {Box} area What it shows, in the viewport's coordinates.
 * @property {number} [cutFrom] The page's whole height, where only its top is shown.
 */

/**
 * Pictures the viewport, a box in the viewport's coordinates, or the whole page.
 * @param {Call} call
 * @param {{format?: 'png' | 'jpeg', quality?: number, box?: Box, wholePage?: boolean, maxScale?: number}} [options]
 * @returns {Promise<Picture>}
 */
export async function capture(call, options = {}) {
  const { format = 'png', quality } = options;
  const framing = frameFor(call, options);
  const request = framing.then(({ clip, captureBeyondViewport }) => ({
    format,
    quality,
    clip,
    captureBeyondViewport,
    optimizeForSpeed: true,
  }));
  call.waitingFor = 'the page to paint';
  const { data } = await untilPainted(call.tab, takePicture(call, 'Page.captureScreenshot', request));
  return { data, ...(await framing).shown };
}

/**
 * @param {Call} call
 * @param {{box?: Box, wholePage?: boolean, maxScale?: number}} options
 */
async function frameFor(call, { box, wholePage, maxScale = 1 }) {
  const { tab } = call;
  const [, { cssVisualViewport, cssContentSize }, view] = await Promise.all([
    keepPainting(call),
    tab.send('Page.getLayoutMetrics'),
    pageGeometry(tab.mainFrame).viewport(),
  ]);
  const { pageX, pageY, zoom = 1 } = cssVisualViewport;
  const page = { x: -pageX, y: -pageY, width: cssContentSize.width, height: cssContentSize.height };
  const wanted = box ?? (wholePage ? page : { x: 0, y: 0, width: view.width, height: view.height });
  const area = { ...wanted, height: Math.min(wanted.height, MAX_PAGE_HEIGHT) };
  if (area.width < 1 || area.height < 1)
    throw new Failure('not_visible', 'There is nothing to picture: it has no size.');
  const scale = Math.min(maxScale, fittingScale(area));
  const clip = {
    x: (pageX + area.x) * zoom,
    y: (pageY + area.y) * zoom,
    width: area.width * zoom,
    height: area.height * zoom,
    scale: scale / view.pixelRatio,
  };
  const captureBeyondViewport =
    area.x < 0 || area.y < 0 || area.x + area.width > view.width || area.y + area.height > view.height;
  const size = { width: Math.round(area.width * scale), height: Math.round(area.height * scale) };
  const cutFrom = area.height < wanted.height ? Math.round(wanted.height) : undefined;
  return { clip, captureBeyondViewport, shown: { ...size, scale, area, cutFrom } };
}

/**
 * The largest scale at which a picture of this size is within the limits.
 * @param {{width: number, height: number}} size
 */
export function fittingScale({ width, height }) {
  return Math.min(MAX_WIDTH / width, MAX_HEIGHT / height);
}
