// Turns a recording into pictures of one size, with covers and click marks drawn on.

import { fromBase64, toBase64 } from '../../base/base64.js';

/** @import { Recording, Shot } from './recording.js' */

const MARK_MS = 500;
const MARK_RADIUS = 14;
/** An agent may think for a minute between two steps, and nobody wants to watch that. */
const LONGEST_STILL_MS = 2000;
const LAST_STILL_MS = 1000;
const SHORTEST_MS = 40;
/** JPEG smears text a little beyond its field. */
const COVER_MARGIN = 3;

/**
 * Every moment at which the picture changes, with what it then shows.
 * @param {Pick<Recording, 'shots' | 'clicks' | 'endedAt'>} recording
 */
function scenesOf({ shots, clicks, endedAt = Date.now() }) {
  const changes = [...shots.map(({ time }) => time), ...clicks.flatMap(({ time }) => [time, time + MARK_MS])];
  const times = [...new Set(changes)].filter((time) => time >= shots[0]?.time).sort((first, second) => first - second);
  return times.map((time, index) => {
    const until = times[index + 1] ?? Math.max(endedAt, time + LAST_STILL_MS);
    return {
      shot: shots.findLast((shot) => shot.time <= time) ?? shots[0],
      marks: clicks.filter((click) => click.time <= time && time < click.time + MARK_MS),
      durationMs: Math.max(SHORTEST_MS, Math.min(LONGEST_STILL_MS, until - time)),
    };
  });
}

/** @param {Shot} shot */
function decode({ data }) {
  return createImageBitmap(new Blob([fromBase64(data)]));
}

/**
 * @param {OffscreenCanvas} canvas
 * @param {ReturnType<typeof scenesOf>[number]} scene
 * @returns {Promise<string>} A JPEG in base64.
 */
async function draw(canvas, { shot, marks }) {
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext('2d'));
  const picture = await decode(shot);
  const fit = Math.min(canvas.width / picture.width, canvas.height / picture.height);
  const [width, height] = [picture.width * fit, picture.height * fit];
  pen.reset();
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.translate((canvas.width - width) / 2, (canvas.height - height) / 2);
  pen.drawImage(picture, 0, 0, width, height);
  picture.close();

  pen.scale(width / shot.cssWidth, width / shot.cssWidth);
  pen.translate(-shot.offset.x, -shot.offset.y);
  pen.fillStyle = '#888';
  for (const box of shot.covers) {
    pen.fillRect(
      box.x - COVER_MARGIN,
      box.y - COVER_MARGIN,
      box.width + 2 * COVER_MARGIN,
      box.height + 2 * COVER_MARGIN,
    );
  }
  Object.assign(pen, { fillStyle: '#ff2d2db0', strokeStyle: '#fff', lineWidth: 2 });
  for (const { x, y } of marks) {
    pen.beginPath();
    pen.arc(x, y, MARK_RADIUS, 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
  }

  const jpeg = await canvas.convertToBlob({ type: 'image/jpeg', quality: 0.85 });
  return toBase64(await jpeg.arrayBuffer());
}

/** @param {Recording} recording */
export async function* footageOf(recording) {
  const scenes = scenesOf(recording);
  if (scenes.length === 0) return;
  // The last picture gives the size, since a viewport is often set after the start. Video needs even sides.
  const last = await decode(scenes[scenes.length - 1].shot);
  const canvas = new OffscreenCanvas(last.width + (last.width % 2), last.height + (last.height % 2));
  last.close();
  for (const scene of scenes) {
    yield { data: await draw(canvas, scene), durationMs: scene.durationMs, of: scenes.length };
  }
}
