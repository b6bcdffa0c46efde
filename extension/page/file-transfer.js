// Files on their way into this document or out of it. Built here, they need no access to file URLs.

import { elementById } from './elements.js';
import { changeInput } from './real-change.js';

/** @typedef {{name: string, type: string}} Label */

/** @type {Blob[][]} */
let parts = [];
/** @type {HTMLInputElement | null} */
let receiver = null;

/** @param {HTMLInputElement | number} input A page often opens its chooser with an input that is in no document. */
export function receiveInto(input) {
  receiver = /** @type {HTMLInputElement | null} */ (typeof input === 'number' ? elementById(input) : input);
  return (
    receiver && {
      multiple: receiver.multiple,
      wantsFolder: receiver.webkitdirectory,
      disabled: receiver.matches(':disabled'),
    }
  );
}

/**
 * @param {number} index Of the file.
 * @param {string} base64
 */
export function addPart(index, base64) {
  parts[index] ??= [];
  parts[index].push(new Blob([Uint8Array.fromBase64(base64)]));
}

/** @param {Label[]} labels */
function transferOf(labels) {
  const transfer = new DataTransfer();
  for (const [index, { name, type }] of labels.entries())
    transfer.items.add(new File(parts[index] ?? [], name, { type }));
  return transfer;
}

/** @param {Label[]} labels */
export function fillInput(labels) {
  if (receiver) receiver.files = transferOf(labels).files;
  return receiver;
}

export function announceFiles() {
  const [input, files] = [receiver, receiver?.files ?? null];
  if (input) changeInput(input, () => (input.files = files));
}

/** @param {Label[]} labels */
export function giveToInput(labels) {
  fillInput(labels);
  announceFiles();
}

/**
 * Hands the files to the page's own world, for a drag.
 * @param {Label[]} labels
 */
export function offerFiles(labels) {
  dispatchEvent(new DragEvent('tabwire-files', { dataTransfer: transferOf(labels) }));
}

/** @type {{stop: AbortController, blob?: Blob} | undefined} */
let catching;

/**
 * Takes over the next download that the page makes from its own memory, so that Chrome saves nothing.
 * @returns {Promise<{name: string, size: number} | null>}
 */
export async function catchDownload() {
  catching?.stop.abort();
  const mine = /** @type {NonNullable<typeof catching>} */ ({ stop: new AbortController() });
  catching = mine;
  const { signal } = mine.stop;
  return new Promise((resolve) => {
    signal.addEventListener('abort', () => resolve(null));
    /** @param {NavigateEvent} event */
    const take = async (event) => {
      const { url } = event.destination;
      if (!event.cancelable || !/^(blob|data):/.test(url)) return;
      event.preventDefault();
      // Asked for at once, before the page revokes the address.
      mine.blob = await fetch(url).then(
        (response) => response.blob(),
        () => undefined,
      );
      resolve(mine.blob ? { name: event.downloadRequest ?? '', size: mine.blob.size } : null);
    };
    navigation.addEventListener('navigate', take, { signal });
  });
}

/**
 * @param {number} start
 * @param {number} length
 * @returns {Promise<string>} Base64.
 */
export async function readCaught(start, length) {
  return new Promise((resolve, reject) => {
    const blob = /** @type {Blob} */ (catching?.blob);
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(',')[1] ?? '');
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob.slice(start, start + length));
  });
}

export function forget() {
  catching?.stop.abort();
  [parts, receiver, catching] = [[], null, undefined];
}
