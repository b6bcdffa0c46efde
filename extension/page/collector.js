// Gathers a document's facts for wasm-core. It decides nothing about what they mean.

import { listenersNeedALook, takeNewListeners } from './collector-listeners.js';
import { blocksOnScreen } from './collector-screen.js';
import { Walk } from './collector-walk.js';
import { animationsIn, elementStates } from './element-states.js';
import { doc, elementById, knownId } from './elements.js';
import { watch } from './fingerprint.js';
import { matchesIn } from './flat-tree.js';
import { takeRestated } from './internals.js';
import { KeptPage } from './kept-page.js';
import { KeptTree } from './kept-tree.js';
import { takeMessages, watchMessages } from './messages.js';
import { select } from './select.js';
import { askAboutSheets, sheetsOf, takeUnreadable } from './style-rules.js';
import { unobservedChanges } from './unobserved.js';

/** @import { Wanted } from './collector-types.js' */
/** @import { Now } from './kept-page.js' */

/** To walk a page with fewer elements costs no more than to ask what has changed. */
const KEPT_FROM = 400;

/** V8 compiles a function only once it has run for a while. */
const WARM_UP_ROUNDS = 25;
/** By then the worker has read ahead, unless a command came first. */
const WARM_UP_DELAY_MS = 200;
const ATTACHMENT_CHECK_MS = 2000;

/** @type {ReturnType<typeof setInterval> | undefined} */
let attachmentCheck;
/** @type {KeptPage | undefined} */
let kept;
/** Counts the readings that may be built on. One that fails half-way counts too, so that none builds on it. */
let version = 0;
/** The last one's records of what is not rendered, unless they had elements that only it asked for. */
let lastUnrendered = /** @type {string | undefined} */ (undefined);

/** Starts to note what a later reading could no longer find out. */
export function prepare() {
  if (!document.documentElement) return;
  askAboutSheets();
  watchMessages();
  warmUp(WARM_UP_ROUNDS);
}

/**
 * Pays a world's fixed costs, compiling and setting up the DOM's interfaces, on a few elements. Nothing is kept. The
 * rounds give way to any other task, and end with the first reading.
 * @param {number} rounds
 */
function warmUp(rounds) {
  const round = () => {
    if (version > 0 || !document.documentElement) return;
    new Walk({}, { tree: new KeptTree(), elementLimit: 40 }).addDocument();
    if (rounds > 1) warmUp(rounds - 1);
  };
  scheduler.postTask(round, { priority: 'background', delay: rounds === WARM_UP_ROUNDS ? WARM_UP_DELAY_MS : 0 });
}

function isLarge() {
  return document.getElementsByTagName('*').length >= KEPT_FROM;
}

/** The next reading walks the whole page. */
export function forget() {
  clearInterval(attachmentCheck);
  kept?.forget();
  kept = undefined;
}

/**
 * @param {Wanted} wanted
 * @param {Now} now
 * @param {boolean} mayKeep
 */
function walkWhole(wanted, now, mayKeep) {
  const tree = new KeptTree();
  const animated = [...animationsIn([document]).values()].map(({ element }) => element);
  const walk = new Walk(wanted, { tree, peculiar: [...now.states.values(), animated] });
  if (document.documentElement) walk.addDocument();
  const records = String(walk.records);
  if (mayKeep) forget();
  if (mayKeep && walk.elements >= KEPT_FROM && !walk.partial && now.elements !== undefined) {
    kept = new KeptPage(walk, tree, now);
    // The observer leaves with the debugger, which may go with no last word.
    attachmentCheck = setInterval(() => unobservedChanges()?.isAttached || forget(), ATTACHMENT_CHECK_MS);
  }
  return { tree, records, partial: walk.partial };
}

/** @param {KeptTree} tree */
function keptRecord({ root }) {
  return `\x7fK${root}`;
}

/**
 * What is referred to but was not met: hidden labels, the hidden inputs of labels, and `included`.
 * @param {Wanted} wanted
 * @param {KeptTree} tree
 * @param {Element[]} included
 */
function unrenderedRecords(wanted, tree, included) {
  const walk = new Walk(wanted, { isBrief: true });
  const labels = tree.hasFields ? matchesIn(document, 'label[for]') : [];
  walk.addUnrendered([...included, ...labels, ...tree.references.flatMap(({ value }) => value)], tree);
  if (kept?.tree === tree) kept.takeIn(walk);
  return String(walk.records);
}

/**
 * Where it gives `needs`, it has read nothing, and waits for the worker to look up what only the debugger can.
 * @param {Wanted} wanted
 * @param {Record<number, number>} held The version of each document that the worker holds.
 * @param {boolean} hasLooked Whether the worker has just looked for listeners, or tried to.
 */
export function collect(wanted, held, hasLooked) {
  const now = { ...askAboutSheets(), states: elementStates() };
  const mayKeep = !wanted.urls && !wanted.boxes;
  sheetsOf(document);
  const sheets = kept || isLarge() ? takeUnreadable() : [];
  const listeners = listenersNeedALook() && !hasLooked;
  if (sheets.length > 0 || listeners) return { needs: { sheets, listeners } };

  const restated = mayKeep ? [...takeRestated(), ...takeNewListeners()] : [];
  const update = mayKeep && held[doc] === version++ ? kept?.update(now, restated) : undefined;
  const { tree, records, partial } =
    update && kept
      ? { tree: kept.tree, records: keptRecord(kept.tree), partial: undefined }
      : walkWhole(wanted, now, mayKeep);
  const selected = wanted.select && select(wanted.select.steps, null);
  const included = (wanted.include ?? []).filter((key) => key.doc === doc).map((key) => key.id);
  const missing = [...included, ...(selected?.ids.slice(0, wanted.select?.included) ?? [])]
    .flatMap((id) => elementById(id) ?? [])
    .filter((element) => !tree.holds(knownId(element)));
  const known = update && !update.hasChanged && missing.length === 0 ? lastUnrendered : undefined;
  const unrendered = known ?? unrenderedRecords(wanted, tree, missing);
  if (mayKeep) lastUnrendered = missing.length === 0 ? unrendered : undefined;
  /** @type {Record<string, number[]>} */
  const custom = {};
  for (const [tag, notes] of Map.groupBy(tree.custom, ({ value }) => value)) custom[tag] = notes.map(({ id }) => id);
  return {
    doc,
    version: kept?.tree === tree ? version : undefined,
    isWhole: !update,
    records,
    keptRecord: keptRecord(tree),
    unrendered,
    replacements: update?.records ?? '',
    screen: wanted.screen && tree.root ? blocksOnScreen(tree) : [],
    title: document.title.slice(0, 1000).toWellFormed(),
    partial,
    custom,
    selected,
    messages: takeMessages(!!wanted.shows),
    isPdf: document.contentType === 'application/pdf',
    fingerprint: wanted.watch?.doc === doc ? watch(wanted.watch) : '',
  };
}
