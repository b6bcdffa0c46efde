// Where a tab shows something that a recording must not: secret fields, and frames that the session may not see.

import { DocumentGone } from '../../base/failure.js';
import { sleep } from '../../base/sleep.js';
import { ownerOf, secretElements } from '../../gate/index.js';
import { boxOf } from '../pictures/geometry.js';

/** @import { ClosedFrame, Frame } from '../../gate/index.js' */
/** @import { Box } from '../pictures/geometry.js' */

/** @typedef {Map<string, Box>} Covers By element, in CSS pixels of the viewport. */

/** A frame that does not answer by then is covered whole. */
const FRAME_WAIT_MS = 500;

/**
 * @param {Frame} frame
 * @returns {Promise<[string, Box][]>}
 */
async function coversIn(frame) {
  /** @type {(id: number) => Promise<[string, Box][]>} */
  const cover = async (id) => {
    const box = await boxOf(frame, id);
    return box?.width && box.height ? [[`${frame.documentId} ${id}`, box]] : [];
  };
  /** @param {Frame | ClosedFrame} child */
  const coverChild = async (child) => {
    const late = sleep(FRAME_WAIT_MS);
    const within = 'url' in child && (await Promise.race([coversIn(child), late]).catch(() => undefined));
    return (
      within || ownerOf(child).then(cover, (error) => (error instanceof DocumentGone ? [] : Promise.reject(error)))
    );
  };
  const own = secretElements(frame).then(async (ids) => (await Promise.all(ids.map(cover))).flat());
  return (await Promise.all([own, ...[...frame.children, ...frame.closedChildren].map(coverChild)])).flat();
}

/**
 * @param {Frame} mainFrame
 * @returns {Promise<Covers>}
 */
export async function measureCovers(mainFrame) {
  return new Map(await coversIn(mainFrame));
}

/**
 * For a picture taken between measurements: each element's whole way from one place to the next.
 * @param {Covers[]} measurements
 * @returns {Box[]}
 */
export function coversAcross(measurements) {
  const keys = new Set(measurements.flatMap((covers) => [...covers.keys()]));
  return [...keys].map((key) => {
    const places = measurements.flatMap((covers) => covers.get(key) ?? []);
    const x = Math.min(...places.map((box) => box.x));
    const y = Math.min(...places.map((box) => box.y));
    const width = Math.max(...places.map((box) => box.x + box.width)) - x;
    return { x, y, width, height: Math.max(...places.map((box) => box.y + box.height)) - y };
  });
}
