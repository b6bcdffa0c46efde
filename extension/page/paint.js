// Waits for this document to be drawn.

/** Chrome holds back a page with no content for half a second. */
const FRAMES_TO_PAINT = 45;

/** Resolves once the document has been drawn, or has had time for that and holds nothing to draw. */
export async function firstPaint() {
  for (let frames = 0; frames < FRAMES_TO_PAINT && performance.getEntriesByType('paint').length === 0; frames++)
    await nextFrame();
}

/** @returns {Promise<void>} */
export async function nextFrame() {
  return new Promise((resolve) => requestAnimationFrame(() => resolve()));
}
