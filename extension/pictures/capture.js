// Pictures of a tab in CSS pixels, so that a pixel of the picture is a coordinate for a click.

import { Failure } from '../failure.js';
import { pageGeometry } from '../tabs/geometry.js';
import { keepPainting, takeScreenshot } from '../tabs/painting.js';
import { veil } from './veil.js';

/** @import { Call } from '../link/call.js' */
/** @import { Box } from '../tabs/geometry.js' */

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
export async function capture(call, { format = 'png', quality, box, wholePage, maxScale = 1 } = {}) {
  const { tab } = call;
  const painting = keepPainting(call);
  const veiled = veil(tab, { onlyLegible: true }).then((lift) => call.defer(lift) ?? lift);
  const [{ cssVisualViewport, cssContentSize }, view, lift] = await Promise.all([
    tab.send('Page.getLayoutMetrics'),
    pageGeometry(tab.mainFrame).viewport(),
    veiled,
    painting,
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
  call.waitingFor = 'the page to paint';
  const request = { format, quality, clip, captureBeyondViewport, optimizeForSpeed: true };
  const { data } = await call.race(takeScreenshot(tab, request));
  lift();
  const size = { width: Math.round(area.width * scale), height: Math.round(area.height * scale) };
  return { data, ...size, scale, area, cutFrom: area.height < wanted.height ? Math.round(wanted.height) : undefined };
}

/**
 * The largest scale at which a picture of this size is within the limits.
 * @param {{width: number, height: number}} size
 */
export function fittingScale({ width, height }) {
  return Math.min(MAX_WIDTH / width, MAX_HEIGHT / height);
}
