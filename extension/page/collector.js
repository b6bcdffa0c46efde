// Gathers a document's facts for wasm-core. It decides nothing about what they mean.

import { Walk } from './collector-walk.js';
import { elementById, idOf } from './elements.js';
import { watch } from './fingerprint.js';

/**
 * @typedef {object} Wanted
 * @property {boolean} [screen] Which blocks are off the screen.
 * @property {boolean} [urls] Where links and images point.
 * @property {boolean} [listeners] Return at once if the listeners need a look first.
 * @property {{doc: number, id: number}[]} [include] Elements to collect even if they are not rendered.
 * @property {import('./fingerprint.js').Watch & {doc: number}} [watch] Fingerprinted at the same instant.
 */

/** Tells this document's element numbers from those of any other. */
export const doc = crypto.getRandomValues(new Uint32Array(1))[0];

/**
 * The numbers of the elements that listen for clicks.
 * @type {Set<number>}
 */
const listening = new Set();
let lastListenerLook = { elements: -1, time: 0 };

/** @param {...object} elements Those with a listener for clicks, which only the debugger can see. */
export function markListening(...elements) {
  for (const element of elements) if (element instanceof Element) listening.add(idOf(element));
}

/** The look costs as much as a walk, so a large page gets one only if it has scripts and may have changed. */
function listenersNeedALook() {
  const elements = document.getElementsByTagName('*').length;
  const unchanged = elements === lastListenerLook.elements && performance.now() - lastListenerLook.time < 10_000;
  if (elements > 300 && (document.scripts.length === 0 || (elements > 3000 && unchanged))) return false;
  lastListenerLook = { elements, time: performance.now() };
  return true;
}

/** Pays a world's fixed costs, compiling and setting up the DOM's interfaces, on a few elements. Nothing is kept. */
export function prepare() {
  if (!document.documentElement) return;
  // V8 compiles a function only once it has run for a while.
  for (let round = 0; round < 25; round++) new Walk({ screen: true }, listening, 40).addDocument();
}

/** @param {Wanted} wanted */
export function collect(wanted) {
  if (wanted.listeners && listenersNeedALook()) return null;
  const walk = new Walk(wanted, listening);
  if (document.documentElement) walk.addDocument();
  const included = (wanted.include ?? []).filter((key) => key.doc === doc).map((key) => elementById(key.id));
  walk.addUnrendered(included);
  return {
    doc,
    facts: walk.records.toWellFormed(),
    title: document.title.slice(0, 1000).toWellFormed(),
    partial: walk.partial,
    isPdf: document.contentType === 'application/pdf',
    fingerprint: wanted.watch?.doc === doc ? watch(wanted.watch) : '',
  };
}
