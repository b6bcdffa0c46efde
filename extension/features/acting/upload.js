// Gives files to a file input, to the chooser that a button opens, or to a drop zone.

import { Failure, ignore } from '../../base/failure.js';
import { count, quote } from '../../base/text.js';
import { askBeforeGiving, callInPage } from '../../gate/index.js';
import { clickOn } from './click.js';
import { findPoint } from './click-point.js';
import { dragFiles } from './drop-files.js';
import { pageFields, pageTransfer } from './page-modules.js';
import { settle } from './settle.js';
import { NotYet, notYet, whenReady } from './when-ready.js';

/** @import { Call, Frame, Streaming } from '../../gate/index.js' */
/** @import { Found } from '../reading/locate.js' */
/** @import { Action, Outcome } from './action.js' */
/** @import { ClickPoint } from './click-point.js' */

/** @typedef {{name: string, type: string, size: number, path?: string | null}} Source `path` is for a file of a folder. */
/** @typedef {{frame: Frame, label: string, multiple: boolean, wantsFolder?: boolean, dropAt?: ClickPoint}} Receiver */

const CHOOSER_WAIT_MS = 1000;

/**
 * The uploads that wait for their bytes, by a ticket that only their own client has.
 * @type {Map<string, (index: number, data: string) => Promise<void>>}
 */
const waiting = new Map();

/**
 * @param {Call} _call
 * @param {{ticket: string, index: number, data: string}} part
 */
export function takePart(_call, { ticket, index, data }) {
  const take = waiting.get(ticket);
  if (!take) throw new Failure('cancelled', 'The upload has ended.');
  return take(index, data);
}

/**
 * @param {Action} action
 * @param {Found} found
 * @param {Source[]} files
 * @returns {Promise<Receiver>}
 */
async function receiverFor(action, found, files) {
  const { call, tab } = action;
  const { frame, label } = found;
  const inputId = await pageFields(frame).controlOf(found.id, 'file');
  if (inputId !== null) {
    const input = await pageTransfer(frame).receiveInto(inputId);
    if (!input || input.disabled) throw notYet(found, { problem: input ? 'disabled' : 'gone' });
    return { frame, label, multiple: input.multiple, wantsFolder: input.wantsFolder };
  }
  await clickOn(action, found);
  const effects = action.follow();
  await settle(action);
  if (!effects.chooser && !effects.hasLeft && !['button', 'link'].includes(found.role)) {
    const dropAt = await findPoint(call, found, { mustBeEnabled: true }).catch((error) => {
      throw error instanceof NotYet ? error.failure : error;
    });
    if (await dragFiles(action, dropAt, files, 'leave')) return { frame, label, multiple: true, dropAt };
  }
  await tab.until(call, () => effects.chooser, action.spare(CHOOSER_WAIT_MS));
  const { frame: asker, event } = effects.chooser ?? {};
  effects.chooser = undefined;
  if (!asker || !event) {
    const hint = 'If that opened a menu, upload to its entry. A hidden input works too: input[type=file].';
    throw new Failure(
      'not_actionable',
      `The ${label} was clicked, but opened no file chooser and takes no drop.`,
      hint,
    );
  }
  if (!event.backendNodeId) {
    throw new Failure(
      'unsupported',
      'The page asks for access to the disk itself, not for an upload.',
      'Ask the user with `handoff`.',
    );
  }
  const executionContextId = (await asker.ourWorld()).description.id;
  const { object } = await asker.send('DOM.resolveNode', { backendNodeId: event.backendNodeId, executionContextId });
  const input = await callInPage(asker, 'file-transfer', 'receiveInto', [{ objectId: object.objectId }]);
  asker.send('Runtime.releaseObject', { objectId: object.objectId ?? '' }).catch(ignore);
  return { frame: asker, label, multiple: event.mode === 'selectMultiple', wantsFolder: input.value?.wantsFolder };
}

/**
 * Asks the client for the bytes, and hands each part on to the page as it comes.
 * @param {Action & {call: Streaming<'upload'>}} action
 * @param {Frame} frame
 * @param {Source[]} files
 */
async function fetchParts({ call }, frame, files) {
  const { documentId } = frame;
  const ticket = crypto.randomUUID();
  const { promise: complete, resolve } = Promise.withResolvers();
  let missing = files.reduce((sum, { size }) => sum + size, 0);
  if (missing === 0) return;
  const expectMore = () => {
    call.allow(30_000);
    call.waitingFor = 'the files to reach the page';
  };
  waiting.set(ticket, async (index, data) => {
    if (frame.documentId !== documentId)
      throw new Failure('detached', 'The page navigated during the upload.', 'Take a snapshot.');
    await pageTransfer(frame).addPart(index, data);
    missing -= (data.length / 4) * 3 - (data.slice(-2).split('=').length - 1);
    expectMore();
    if (missing <= 0) resolve(undefined);
  });
  call.defer(() => waiting.delete(ticket));
  expectMore();
  call.emit({ ticket });
  await call.race(complete);
}

/**
 * @param {Action} action
 * @param {{target: string, files: Source[]}} params
 * @returns {Promise<Outcome>}
 */
export async function upload(action, { target, files }) {
  const { call } = action;
  const names = files.map(({ name }) => name).join(', ');
  await whenReady(call, target, (found) => askBeforeGiving(call, found, 'upload', names));
  const {
    frame,
    label,
    multiple,
    wantsFolder = false,
    dropAt,
  } = await whenReady(call, target, (found) => receiverFor(action, found, files));
  const page = pageTransfer(frame);
  call.defer(() => action.tab.attachment && page.forget().catch(ignore));
  if (wantsFolder !== !!files[0].path)
    throw new Failure(
      'bad_usage',
      `The ${label} wants ${wantsFolder ? 'a folder, not files' : 'files, not a folder'}.`,
    );
  if (files.length > 1 && !multiple && !wantsFolder)
    throw new Failure('bad_usage', `The ${label} takes only one file.`);
  await fetchParts(action, frame, files);
  await action.watch(frame);
  action.beginInput();
  const what = files.length === 1 ? quote(files[0].name, 100) : count(files.length, 'file');
  const done = dropAt ? `dropped ${what} on ${label}` : `gave ${what} to ${label}`;
  if (wantsFolder) await action.unlessLeaving(giveFolder(frame, files));
  else if (!dropAt) await action.unlessLeaving(page.giveToInput(files));
  else if (!(await dragFiles(action, dropAt, files, 'drop')))
    throw new Failure('not_actionable', `The ${label} did not take the drop.`);
  return { done };
}

/**
 * Only Chrome can give a file a relative path. Each is named by its path, as a form sends it, and the page's own world is
 * then shown the name and the path apart.
 * @param {Frame} frame
 * @param {Source[]} files
 */
async function giveFolder(frame, files) {
  const named = files.map(({ name, path, type }) => ({ name: path ?? name, type }));
  const { objectId } = await callInPage(frame, 'file-transfer', 'fillInput', [{ value: named }], {
    returnByValue: false,
  });
  const { node } = await frame.send('DOM.describeNode', { objectId });
  const executionContextId = frame.pageWorld?.description.id;
  const { object } = await frame.send('DOM.resolveNode', { backendNodeId: node.backendNodeId, executionContextId });
  await frame.send('Runtime.callFunctionOn', { objectId: object.objectId, functionDeclaration: String(showPaths) });
  for (const each of [objectId, object.objectId])
    frame.send('Runtime.releaseObject', { objectId: each ?? '' }).catch(ignore);
  await pageTransfer(frame).announceFiles();
}

/** @this {HTMLInputElement} */
function showPaths() {
  for (const file of this.files ?? [])
    Object.defineProperties(file, {
      webkitRelativePath: { value: file.name },
      name: { value: file.name.split('/').at(-1) },
    });
}
