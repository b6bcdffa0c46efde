// The ops that picture a page.

import { pointerOf } from '../acting/mouse.js';
import { Failure } from '../failure.js';
import { annotate } from '../pictures/annotate.js';
import { capture, fittingScale } from '../pictures/capture.js';
import { locate } from '../reading/locate.js';
import { boxOf, pageGeometry } from '../tabs/geometry.js';

/**
 * @param {import('../link/call.js').Call} call
 * @param {string} target
 */
async function revealedBox(call, target) {
  const { frame, id, label } = await locate(call, target);
  await pageGeometry(frame).reveal(id);
  const box = await boxOf(frame, id);
  if (!box?.width || !box.height)
    throw new Failure('not_visible', `There is nothing to picture: ${label} has no size.`);
  return box;
}

/** @type {Record<string, import('../link/pipeline.js').Op>} */
export const screenshotOps = {
  viewport: {
    access: 'read',
    needs: 'tab',
    async run({ tab }) {
      const { width, height } = await pageGeometry(tab.mainFrame).viewport();
      const { point } = pointerOf(tab);
      const scale = Math.min(1, fittingScale({ width, height }));
      return { width, height, scale, pointer: point && [point.x, point.y] };
    },
  },
  screenshot: {
    access: 'read',
    needs: 'tab',
    async run(call, { target, full, annotate: labelled, format = 'png', region, maxScale }) {
      const box = target ? await revealedBox(call, target) : (region ?? undefined);
      const picture = await capture(call, { format, box, wholePage: full, maxScale });
      return labelled ? annotate(call, picture, { format, wholePage: Boolean(full || box) }) : picture;
    },
  },
};
