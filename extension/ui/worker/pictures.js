// Pictures for the user's eyes: the live view of a tab, and the control that a question is about.

import { fromBase64, toBase64 } from '../../base/base64.js';
import { ignore } from '../../base/failure.js';
import { sleep } from '../../base/sleep.js';
import { findSession } from '../../browser/sessions.js';
import { boxOf } from '../../features/pictures/geometry.js';
import { holdPainting, keepPainting, untilPainted } from '../../features/pictures/painting.js';
import { callsOn } from '../../gate/calls.js';
import { pictureWanted } from '../../gate/confirm.js';
import { markOn } from '../../gate/documents.js';
import { rawOf } from '../../gate/handles.js';
import { pageGeometry } from '../../gate/input-target.js';
import { picturing, takePicture, veil } from '../../gate/pictures.js';
import { handlesOf } from '../../gate/tabs.js';
import { lastPress, pictured } from './marker.js';

/** @import { Call } from '../../gate/calls.js' */
/** @import { FrameHandle, TabHandle } from '../../gate/handles.js' */

/** A clip or scale would resize the page under the agent's hands. */
const WHOLE = /** @type {const} */ ({ format: 'jpeg', quality: 80, optimizeForSpeed: true });
const LIVE_PAUSE_MS = 400;
const CAPTURE_WAIT_MS = 3000;
/** In CSS pixels, around the control. */
const CUT = { width: 520, height: 150 };

/** @param {string} base64 */
const jpegUrl = (base64) => `data:image/jpeg;base64,${base64}`;

/**
 * @param {Call} call
 * @param {FrameHandle} frame
 * @param {number} id
 */
async function drawControl(call, frame, id) {
  const { tab } = call;
  const [box, view] = await Promise.all([boxOf(frame, id), pageGeometry(tab.mainFrame).viewport(), keepPainting(call)]);
  const { data } = await untilPainted(tab, takePicture(call, 'Page.captureScreenshot', WHOLE));
  const isInView = box && box.y + box.height > 0 && box.y < view.height && box.height < view.height / 2;
  if (!isInView) return jpegUrl(data);
  const bitmap = await createImageBitmap(new Blob([fromBase64(data)]));
  const scale = bitmap.width / view.width;
  const width = Math.min(view.width, Math.max(CUT.width, box.width + 40));
  const height = Math.min(view.height, Math.max(CUT.height, box.height + 40));
  // A row's words usually come before its buttons.
  const left = Math.max(
    0,
    Math.min(view.width - width, box.x + box.width + Math.min(80, (width - box.width) / 2) - width),
  );
  const top = Math.max(0, Math.min(view.height - height, box.y + (box.height - height) / 2));
  const canvas = new OffscreenCanvas(width * scale, height * scale);
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext('2d'));
  pen.drawImage(bitmap, -left * scale, -top * scale);
  pen.scale(scale, scale);
  Object.assign(pen, { strokeStyle: '#f59e0b', lineWidth: 3 });
  pen.strokeRect(box.x - left - 3, box.y - top - 3, box.width + 6, box.height + 6);
  return jpegUrl(toBase64(await (await canvas.convertToBlob({ type: 'image/jpeg', quality: 0.9 })).arrayBuffer()));
}

export function drawConfirmations() {
  pictureWanted.on(drawControl);
}

/** @param {TabHandle} tab */
async function shoot(tab) {
  const raw = rawOf(tab);
  const { started, release } = holdPainting(tab);
  // A secret that the user gave is in no picture, not even theirs.
  const veiling = markOn(raw, 'sealed') === undefined ? undefined : veil(tab, { onlyLegible: true });
  const taking = async () => {
    await Promise.all([started, veiling]);
    const [{ cssVisualViewport }, { data }] = await Promise.all([
      raw.send('Page.getLayoutMetrics'),
      untilPainted(tab, raw.send('Page.captureScreenshot', WHOLE)),
    ]);
    const isVeiled = veiling || markOn(raw, 'sealed') === undefined;
    return isVeiled
      ? { picture: jpegUrl(data), width: cssVisualViewport.clientWidth, point: lastPress.get(tab) }
      : undefined;
  };
  try {
    return await Promise.race([taking(), sleep(CAPTURE_WAIT_MS)]);
  } finally {
    release();
    veiling?.then((lift) => lift(), ignore);
  }
}

/**
 * Sends pictures of a session's current tab for as long as the port is open.
 * @param {chrome.runtime.Port} port
 * @param {string} name
 */
export async function showLive(port, name) {
  let isOpen = true;
  let last = '';
  port.onDisconnect.addListener(() => (isOpen = false));
  while (isOpen) {
    const session = findSession(name);
    const tab = handlesOf(session).find(({ id }) => id === session?.current);
    // Under an emulated screen, Chrome resizes the page for any picture.
    const isBusy = tab && (pictured.get(tab) || (tab.kept.emulation && callsOn(tab).length > 0));
    const shooting = tab?.attachment && !tab.dialog && !tab.crashed && !isBusy && shoot(tab).catch(ignore);
    const stop = picturing.on((each) => each === tab && shooting);
    const shot = (await shooting) || undefined;
    stop();
    if (shot && isOpen && shot.picture !== last) port.postMessage(shot);
    last = shot?.picture ?? last;
    await sleep(LIVE_PAUSE_MS);
  }
}
