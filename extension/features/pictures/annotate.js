// Writes the refs of a snapshot onto a picture.

import { drawLabels } from '../../generated/tabwire_core.js';
import { visibleRefs } from '../reading/labels.js';
import { boxOf } from './geometry.js';

/** @import { Call } from '../../gate/index.js' */
/** @import { Ops } from '../../generated/contract.js' */
/** @import { Picture } from './capture.js' */

const MAX_LABELS = 500;

/**
 * @param {Call} call
 * @param {Picture} picture
 * @param {{format: string, wholePage: boolean}} options
 * @returns {Promise<Picture & Pick<Ops['screenshot']['result'], 'annotations'>>}
 */
export async function annotate(call, picture, { format, wholePage }) {
  const { area, scale } = picture;
  const controls = (await visibleRefs(call, { wholePage })).slice(0, MAX_LABELS);
  const boxes = await Promise.all(controls.map(({ frame, id }) => boxOf(frame, id)));
  const labels = controls.flatMap(({ ref, role, name }, index) => {
    const box = boxes[index];
    if (!box) return [];
    const [x, y, width, height] = [box.x - area.x, box.y - area.y, box.width, box.height].map((px) => px * scale);
    const isPictured = x + width > 0 && y + height > 0 && x < picture.width && y < picture.height;
    return isPictured ? [{ ref, role, name, x, y, width, height }] : [];
  });

  const type = `image/${format}`;
  const bitmap = await createImageBitmap(await (await fetch(`data:${type};base64,${picture.data}`)).blob());
  const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
  canvas.getContext('2d')?.drawImage(bitmap, 0, 0);
  drawLabels(canvas, JSON.stringify(labels.map(({ role, name, ...label }) => label)));
  const reader = new FileReader();
  reader.readAsDataURL(await canvas.convertToBlob({ type }));
  await new Promise((resolve) => reader.addEventListener('loadend', resolve));
  const annotations = labels.map(({ ref, role, name }) => ({ ref, role, name }));
  return { ...picture, data: String(reader.result).split(',')[1], annotations };
}
