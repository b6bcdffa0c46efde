// Gathers a document's facts for wasm-core. It decides nothing about what they mean.

import { listenerRecords, listenersNeedALook } from './collector-listeners.js';
import { Walk } from './collector-walk.js';
import { elementById } from './elements.js';
import { watch } from './fingerprint.js';

/**
 * @typedef {object} Wanted
 * @property {boolean} [screen] Which blocks are off the screen.
 * @property {number} [skim] A budget in bytes. With `screen`, blocks that cannot fit it are left for `collectRest`.
 * @property {boolean} [urls] Where links and images point.
 * @property {boolean} [listeners] Return at once if the listeners need a look first.
 * @property {{doc: number, id: number}[]} [include] Elements to collect even if they are not rendered.
 * @property {import('./fingerprint.js').Watch & {doc: number}} [watch] Fingerprinted at the same instant.
 */

/** Tells this document's element numbers from those of any other. */
export const doc = crypto.getRandomValues(new Uint32Array(1))[0];

/** @type {Walk | undefined} */
let skimmed;

/** Pays a world's fixed costs, compiling and setting up the DOM's interfaces, on a few elements. Nothing is kept. */
export function prepare() {
  if (!document.documentElement) return;
  // V8 compiles a function only once it has run for a while.
  for (let round = 0; round < 25; round++) new Walk({ screen: true }, 40).addDocument();
}

/** @param {Wanted} wanted */
export function collect(wanted) {
  if (wanted.listeners && listenersNeedALook()) return null;
  // Two walks cannot be under way at once.
  finishSkim();
  const walk = new Walk(wanted);
  if (document.documentElement) walk.addDocument();
  const included = (wanted.include ?? []).filter((key) => key.doc === doc).map((key) => elementById(key.id));
  walk.addUnrendered(included);
  if (!walk.isWhole) skimmed = walk;
  return {
    doc,
    isWhole: walk.isWhole,
    listeners: listenerRecords(),
    facts: String(walk.records),
    title: document.title.slice(0, 1000).toWellFormed(),
    partial: walk.partial,
    isPdf: document.contentType === 'application/pdf',
    fingerprint: wanted.watch?.doc === doc ? watch(wanted.watch) : '',
  };
}

function finishSkim() {
  if (!skimmed || skimmed.isWhole) return;
  skimmed.addUnread();
  skimmed.addUnrendered([]);
}

/** The facts of the last skim, with its unread blocks filled in. */
export function collectRest() {
  finishSkim();
  const rest = skimmed && { facts: String(skimmed.records), partial: skimmed.partial };
  skimmed = undefined;
  return rest;
}
