// What each session did last, and a picture of its tab. Both are for the user's eyes, and stay in memory.

import { fromBase64, toBase64 } from '../../base/base64.js';
import { Emitter } from '../../base/emitter.js';
import { ignore } from '../../base/failure.js';
import { clip } from '../../base/text.js';
import { tabsOf } from '../../browser/ownership.js';
import { holdPainting, untilPainted } from '../../features/pictures/painting.js';
import { callEnded, callsOn } from '../../gate/calls.js';
import { handleOf } from '../../gate/handles.js';

/** @import { Session } from '../../browser/sessions.js' */
/** @import { Tab } from '../../browser/tab.js' */
/** @import { Call } from '../../gate/calls.js' */

const MAX_ACTIONS = 5;
const THUMBNAIL_WIDTH = 240;
const CAPTURE_WAIT_MS = 3000;

/** @typedef {{id: number, time: number, command: string, summary: string, problem?: string}} Action */

/** @type {Emitter<[]>} */
export const activityChanged = new Emitter();
/** @type {WeakMap<Session, Action[]>} */
const actions = new WeakMap();
/** @type {WeakMap<Tab, {afterAction: number | undefined, picture?: string}>} */
const thumbnails = new WeakMap();
let lastId = 0;

/**
 * Newest first.
 * @param {Session} session
 */
export function actionsOf(session) {
  return actions.get(session) ?? [];
}

/**
 * What a call was aimed at, from what the op really got. Typed text and scripts are left out.
 * @param {Call} call
 */
function summaryOf({ params: { target, from, to, url, method, key } }) {
  // A single character may be a part of a password.
  const named = [target, from, to, url, method, typeof key === 'string' && key.length > 1 && key];
  return clip(named.filter((each) => typeof each === 'string').join(' '), 120);
}

/** @param {Tab} tab */
async function capture(tab) {
  const { started, release } = holdPainting(handleOf(tab));
  setTimeout(release, CAPTURE_WAIT_MS);
  await started;
  // A clip or scale would resize the page under the agent's hands.
  const { data } = await untilPainted(
    handleOf(tab),
    tab.send('Page.captureScreenshot', { format: 'jpeg', quality: 70, optimizeForSpeed: true }),
  );
  const bytes = fromBase64(data);
  const small = await createImageBitmap(new Blob([bytes]), { resizeWidth: THUMBNAIL_WIDTH, resizeQuality: 'high' });
  const canvas = new OffscreenCanvas(small.width, Math.min(small.height, THUMBNAIL_WIDTH));
  canvas.getContext('2d')?.drawImage(small, 0, 0);
  const jpeg = await canvas.convertToBlob({ type: 'image/jpeg' });
  return `data:image/jpeg;base64,${toBase64(await jpeg.arrayBuffer())}`;
}

/**
 * The last picture of the session's current tab. Asking for it starts a new one, if the session has acted since and
 * is between commands. So pictures cost nothing while no panel is open.
 * @param {Session} session
 */
export function thumbnailOf(session) {
  const tab = tabsOf(session).find(({ id }) => id === session.current);
  if (!tab) return undefined;
  const last = thumbnails.get(tab);
  const afterAction = actionsOf(session)[0]?.id;
  const isBusy = callsOn(handleOf(tab)).length > 0;
  if (tab.attachment && !tab.dialog && !isBusy && last?.afterAction !== afterAction) {
    const next = { ...last, afterAction };
    thumbnails.set(tab, next);
    capture(tab).then((picture) => {
      next.picture = picture;
      activityChanged.emit();
    }, ignore);
  }
  return last?.picture;
}

export function followActivity() {
  callEnded.on((call, failure) => {
    const { session, command } = call;
    if (!session || call.access === 'manage') return;
    const action = { id: ++lastId, time: Date.now(), command, summary: summaryOf(call), problem: failure?.code };
    actions.set(session, [action, ...actionsOf(session)].slice(0, MAX_ACTIONS));
    activityChanged.emit();
  });
}
