// What each session did last, and a picture of its tab. Both are for the user's eyes, and stay in memory.

import { fromBase64, toBase64 } from '../../base64.js';
import { Emitter } from '../../emitter.js';
import { ignore } from '../../failure.js';
import { admittedCalls } from '../../gate/calls.js';
import { callEnded } from '../../link/dispatch.js';
import { ops } from '../../ops/index.js';
import { tabsOf } from '../../tabs/ownership.js';
import { holdPainting, takeScreenshot } from '../../tabs/painting.js';
import { clip } from '../../text.js';

/** @import { Session } from '../../sessions/store.js' */
/** @import { Tab } from '../../tabs/tab.js' */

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

callEnded.on(({ op, session, scope }, failure) => {
  if (!session || ops[op]?.access === 'manage') return;
  const [command, summary] = [clip(String(scope.command ?? op), 40), clip(String(scope.summary ?? ''), 120)];
  const action = { id: ++lastId, time: Date.now(), command, summary, problem: failure?.code };
  actions.set(session, [action, ...actionsOf(session)].slice(0, MAX_ACTIONS));
  activityChanged.emit();
});

/** @param {Tab} tab */
async function capture(tab) {
  const { started, release } = holdPainting(tab);
  setTimeout(release, CAPTURE_WAIT_MS);
  await started;
  // A clip or scale would resize the page under the agent's hands.
  const { data } = await takeScreenshot(tab, { format: 'jpeg', quality: 70, optimizeForSpeed: true });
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
  const isBusy = admittedCalls().some(({ call, streams }) => call.tab === tab && !streams);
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
