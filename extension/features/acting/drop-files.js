// Drags files onto a page with Chrome's own drag events. Those can carry only paths on the browser's disk, so they go
// empty, and the page's world is shown our files in them.

import { sendInput } from '../../gate/index.js';
import { pageTransfer } from './page-modules.js';
import { installInPage } from './page-world.js';

/** @import { Label } from '../../page/file-transfer.js' */
/** @import { Action } from './action.js' */
/** @import { ClickPoint } from './click-point.js' */

const [NO_OPERATION, COPY] = [0, 1];

/** Runs in the page's own world. */
function showOfferedFiles() {
  const { get } = /** @type {{get: () => unknown}} */ (
    Object.getOwnPropertyDescriptor(DragEvent.prototype, 'dataTransfer')
  );
  /** @type {unknown} */
  let offered;
  /** @type {Event | undefined} */
  let over;
  addEventListener('tabwire-files', (event) => (offered = get.call(event)), { once: true });
  /** @type {ProxyHandler<typeof get>['apply']} */
  const apply = (real, event) => offered ?? real.call(event);
  Object.defineProperty(DragEvent.prototype, 'dataTransfer', { get: new Proxy(get, { apply }) });
  const note = (/** @type {Event} */ event) => (over = event);
  addEventListener('dragover', note, true);
  const remove = () => {
    clearTimeout(timer);
    removeEventListener('dragover', note, true);
    Object.defineProperty(DragEvent.prototype, 'dataTransfer', { get });
  };
  // Should the debugger leave, the user's own drags must soon be theirs again.
  const timer = setTimeout(remove, 30_000);
  return { isTaken: () => !!over?.defaultPrevented, remove };
}

/**
 * @param {Action} action
 * @param {ClickPoint} spot
 * @param {Label[]} files
 * @param {'drop' | 'leave'} ending
 * @returns {Promise<boolean>} Whether the page takes files there.
 */
export async function dragFiles(action, { found: { frame }, point }, files, ending) {
  /** @type {(type: 'dragEnter' | 'dragOver' | 'drop', dragOperationsMask: number) => Promise<void>} */
  const send = (type, dragOperationsMask) =>
    action.handled(
      sendInput(action.call, 'Input.dispatchDragEvent', { type, ...point, data: { items: [], dragOperationsMask } }),
    );
  const { invoke, remove } = await installInPage(frame, showOfferedFiles);
  try {
    await pageTransfer(frame).offerFiles(files);
    // The first event over an element is its `dragenter`, and a zone may answer that with an overlay.
    for (const type of /** @type {const} */ (['dragEnter', 'dragOver', 'dragOver'])) await send(type, COPY);
    const isTaken = (await action.unlessLeaving(invoke('isTaken'))) === true;
    // Chrome turns a drop that may do nothing into a `dragleave`.
    await send('drop', isTaken && ending === 'drop' ? COPY : NO_OPERATION);
    return isTaken;
  } finally {
    remove();
  }
}
