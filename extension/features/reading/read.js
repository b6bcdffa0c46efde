// Reads every open frame of a tab into one tree.

import { DocumentGone, ignore } from '../../base/failure.js';
import { quote } from '../../base/text.js';
import { ownerOf, pageModule, pdfFailure, tell } from '../../gate/index.js';
import { ask, coreReady } from './core.js';
import { refreshInternals } from './internals.js';
import { lookAndWalk } from './listeners.js';
import { noteVisit } from './visits.js';

/** @import { Call, ClosedFrame, Frame, PageModule, Tab } from '../../gate/index.js' */
/** @import { CoreRequests, FrameInfo } from '../../generated/contract.js' */
/** @import { Wanted } from '../../page/collector-walk.js' */
/** @import { Facts } from './core.js' */

/**
 * An element, across frames: its document's number and its own.
 * @typedef {{doc: number, id: number}} Key
 */

/** @type {PageModule<typeof import('../../page/collector.js')>} */
const collector = pageModule('collector');

const FRAME_LIMIT = 100;
const SMALL_FACTS = 10_000;
/** How much longer than the main frame another may take, so that a stuck advert stalls nothing. */
const FRAME_GRACE_MS = 3000;

/** @type {WeakMap<Tab, Facts>} */
const latestFacts = new WeakMap();
/** @type {WeakMap<Frame, string | undefined>} */
const smallDocuments = new WeakMap();
/** @type {WeakMap<Call, Reading>} */
const latestReading = new WeakMap();

/** @type {WeakMap<Tab, Promise<void>>} */
const completions = new WeakMap();

export class Reading {
  #readRest;
  /**
   * The limit at which the collector stopped.
   * @type {string | undefined}
   */
  limit;
  /**
   * Why it may lack what the session could have seen.
   * @type {string | undefined}
   */
  partial;
  /**
   * What `Wanted.select` matched.
   * @type {Key[]}
   */
  selected = [];

  /**
   * @param {Call} call
   * @param {Facts} facts
   * @param {Map<number, Frame>} frames By document number.
   * @param {string} fingerprint Of the element that was watched.
   * @param {() => Promise<Facts>} [readRest] For a skim, which left blocks unread.
   */
  constructor(call, facts, frames, fingerprint, readRest) {
    this.session = call.session;
    this.tab = call.tab;
    this.facts = facts;
    this.frames = frames;
    this.fingerprint = fingerprint;
    this.#readRest = readRest;
  }

  /** Fills in what a skim left unread. What it did read stays as it was, so a diff misses no change to that. */
  async complete() {
    const readRest = this.#readRest;
    this.#readRest = undefined;
    if (!readRest) return;
    const completing = readRest().then((whole) => {
      const skimmed = this.facts;
      this.facts = whole;
      if (!this.tab.released) this.ask({ complete: {} }, skimmed);
    });
    completions.set(this.tab, completing.catch(ignore));
    await completing;
  }

  /**
   * @template {keyof CoreRequests} Name
   * @param {Pick<CoreRequests, Name>} request
   * @param {Facts} [earlier]
   */
  ask(request, earlier) {
    return ask(this.session, this.facts, request, earlier);
  }
}

/**
 * Installs the collector in a page that has just loaded, while the agent is still deciding what to do.
 * From then on it also notices a password field that is switched to plain text.
 * @param {Frame} frame
 */
export function prepareToRead(frame) {
  collector(frame).prepare().catch(ignore);
}

/**
 * Waits for the rest of the tab's last skim, which its refs and the next diff depend on.
 * @param {Call} call
 */
export function skimCompleted(call) {
  return call.race(completions.get(call.tab) ?? Promise.resolve());
}

/** @param {Call} call */
export function lastReading(call) {
  const reading = latestReading.get(call);
  return reading?.tab === call.tab ? reading : undefined;
}

/**
 * The frames that the session may see into, each after its parent.
 * @param {Tab} tab
 */
export function openFrames(tab) {
  const frames = [tab.mainFrame];
  for (const frame of frames) frames.push(...frame.children.slice(0, FRAME_LIMIT - frames.length));
  return frames;
}

/**
 * Runs `work` in each frame. Only the main frame's failure is an error; another that fails or lags gives undefined.
 * @template T, F
 * @param {Call} call
 * @param {F[]} frames The main frame first.
 * @param {(frame: F) => Promise<T>} work
 * @returns {Promise<[T, ...(T | undefined)[]]>}
 */
export async function inFrames(call, [main, ...others], work) {
  const working = work(main);
  const rest = others.map((frame) => work(frame).catch(() => undefined));
  const first = await call.race(working);
  if (rest.length === 0) return [first];
  /** @type {PromiseWithResolvers<undefined>} */
  const { promise: late, resolve } = Promise.withResolvers();
  const timer = setTimeout(resolve, Math.min(FRAME_GRACE_MS, call.remainingMs / 2));
  const results = Promise.all(rest.map((each) => Promise.race([each, late])));
  return [first, ...(await call.race(results).finally(() => clearTimeout(timer)))];
}

/**
 * @param {Call} call
 * @param {Wanted} [wanted]
 * @param {Facts} [earlier] The listeners are looked for only in frames that have new elements since then.
 * @returns {Promise<Reading>}
 */
export async function readPage(call, wanted = {}, earlier = undefined) {
  await skimCompleted(call);
  for (let triesLeft = 3; ; triesLeft--) {
    try {
      return await readOnce(call, wanted, earlier);
    } catch (error) {
      if (!(error instanceof DocumentGone) || triesLeft === 0) throw error;
    }
  }
}

/**
 * @param {Frame} frame
 * @param {Wanted} wanted
 * @param {Facts} [earlier]
 */
async function collectFrame(frame, wanted, earlier) {
  // Asking first whether the listeners need a look costs a small page more than the look.
  const isSmall = smallDocuments.get(frame) === frame.documentId;
  let collected = wanted.listeners && isSmall ? null : await collector(frame).collect(wanted);
  while (!collected) {
    const walk = () => collector(frame).collect({ ...wanted, listeners: false });
    const [walked, listeners] = await lookAndWalk(frame, Boolean(wanted.screen), walk);
    collected = walked && { ...walked, listeners: listeners ?? walked.listeners };
  }
  const { doc, lastId, custom, messages } = collected;
  for (const { kind, text } of messages)
    tell(frame.tab, { kind: 'message', text: `${kind}, now gone: ${quote(text, 200)}` });
  if (earlier && lastId > (earlier.parts?.find((part) => part?.doc === doc)?.lastId ?? 0)) {
    const [, listeners] = await lookAndWalk(frame, true, async () => {});
    collected.listeners = listeners ?? collected.listeners;
  }
  if (await refreshInternals(frame, custom).catch(ignore)) {
    collected = (await collector(frame).collect({ ...wanted, listeners: false })) ?? collected;
  }
  smallDocuments.set(frame, collected.facts.length < SMALL_FACTS ? frame.documentId : undefined);
  return collected;
}

/**
 * @param {Call} call
 * @param {Wanted} wanted
 * @param {Facts} [earlier]
 */
async function readOnce(call, wanted, earlier) {
  const { tab } = call;
  const open = openFrames(tab);
  const unread = open.flatMap((frame) => [
    ...frame.children.filter((child) => !open.includes(child)),
    ...frame.closedChildren,
  ]);
  const all = [...open, ...unread.slice(0, FRAME_LIMIT)];
  const owners = all.map((frame) => frame.parent && ownerOf(frame).catch(ignore));
  /** @type {(number | void)[]} */
  const ownerIds = [];
  const results = await inFrames(call, all, async (frame) => {
    const index = all.indexOf(frame);
    ownerIds[index] = await owners[index];
    return open[index] && collectFrame(open[index], frame.parent ? { ...wanted, skim: 0 } : wanted, earlier);
  });
  if (results[0]?.isPdf) throw pdfFailure(tab);
  await coreReady;

  const infos = all.map((frame, index) => {
    const parent = frame.parent && results[all.indexOf(frame.parent)];
    const owner = parent && ownerIds[index] ? { doc: parent.doc, id: ownerIds[index] } : undefined;
    const { doc, title, partial } = results[index] ?? {};
    const url = 'url' in frame ? frame.url.slice(0, 2000).toWellFormed() : frame.origin;
    return /** @satisfies {FrameInfo} */ ({
      doc,
      owner,
      title,
      partial,
      url,
      unread: doc === undefined ? whyUnread(frame, index < open.length) : undefined,
    });
  });
  /** @returns {Facts} */
  const gather = () => ({
    frames: JSON.stringify(infos),
    records: results.map((each) => (each?.facts ? each.listeners + each.facts : 'C')).join('\x7fF\x7f'),
    parts: results.map((each) => each && { doc: each.doc, listeners: each.listeners, lastId: each.lastId }),
  });
  const readRest = async () => {
    const rest = await collector(open[0]).collectRest();
    if (!rest || !results[0]) throw new DocumentGone();
    results[0].facts = rest.facts;
    infos[0].partial = rest.partial;
    return gather();
  };
  let facts = gather();
  // The same object is parsed only once, and tells a diff at a glance that nothing changed.
  const previous = latestFacts.get(tab);
  if (previous?.frames === facts.frames && previous.records === facts.records) facts = previous;
  latestFacts.set(tab, facts);

  const frames = new Map(results.flatMap((each, index) => (each ? [[each.doc, open[index]]] : [])));
  noteVisit(tab, [...frames.keys()]);
  const fingerprint = results.map((each) => each?.fingerprint).join('');
  const reading = new Reading(call, facts, frames, fingerprint, results[0]?.isWhole ? undefined : readRest);
  const limit = results.find((each) => each?.partial)?.partial;
  reading.limit = limit && `the page has ${limit}`;
  reading.partial = reading.limit ?? unreadFrames(open, results);
  reading.selected = results.flatMap((each) => each?.selected?.ids.map((id) => ({ doc: each.doc, id })) ?? []);
  latestReading.set(call, reading);
  return reading;
}

/**
 * Why some frames that the session may use have no result, if any has none.
 * @param {Frame[]} open
 * @param {unknown[]} results
 */
export function unreadFrames(open, results) {
  if (open.some((frame) => frame.children.some((child) => !open.includes(child))))
    return `the page has over ${FRAME_LIMIT} frames`;
  const isSilent = (/** @type {Frame} */ frame, /** @type {number} */ index) =>
    !results[index] && !frame.failed && !!frame.tab.frame(frame.id);
  return open.some(isSilent) ? 'a frame did not answer' : undefined;
}

/**
 * @param {Frame | ClosedFrame} frame
 * @param {boolean} tried
 */
function whyUnread(frame, tried) {
  if (frame.failed) return 'failed to load';
  if (tried) return 'did not answer';
  if ('url' in frame) return `not read: the page has over ${FRAME_LIMIT} frames`;
  if (frame.origin.startsWith('chrome-extension:')) return "not shown: Chrome's PDF viewer or another extension";
  return `not shown: ${URL.parse(frame.origin)?.host || 'this site'} is not approved`;
}
