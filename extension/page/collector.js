// Gathers a document's facts for wasm-core. It decides nothing about what they mean.

import { listenerRecords, listenersNeedALook } from './collector-listeners.js';
import { Walk } from './collector-walk.js';
import { doc, elementById, lastId } from './elements.js';
import { watch } from './fingerprint.js';
import { takeMessages, watchMessages } from './messages.js';
import { select } from './select.js';

/** @import { Wanted } from './collector-walk.js' */

/** @type {Walk | undefined} */
let skimmed;

/** Pays a world's fixed costs, compiling and setting up the DOM's interfaces, on a few elements. Nothing is kept. */
export function prepare() {
  if (!document.documentElement) return;
  // V8 compiles a function only once it has run for a while.
  for (let round = 0; round < 25; round++) new Walk({ screen: true }, 40).addDocument();
  watchMessages();
}

/** @param {Wanted} wanted */
export function collect(wanted) {
  if (wanted.listeners && listenersNeedALook()) return null;
  // Two walks cannot be under way at once.
  finishSkim();
  const walk = new Walk(wanted);
  if (document.documentElement) walk.addDocument();
  const selected = wanted.select && select(wanted.select, null);
  const included = (wanted.include ?? []).filter((key) => key.doc === doc).map((key) => key.id);
  walk.addUnrendered([...included, ...(selected?.ids ?? [])].map(elementById));
  if (!walk.isWhole) skimmed = walk;
  return {
    doc,
    isWhole: walk.isWhole,
    listeners: listenerRecords(),
    facts: String(walk.records),
    title: document.title.slice(0, 1000).toWellFormed(),
    partial: walk.partial,
    custom: walk.custom,
    selected,
    lastId: lastId(),
    messages: takeMessages(!!wanted.shows),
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
