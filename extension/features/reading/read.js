// Reads every open frame of a tab into one tree.

import { DocumentGone, ignore } from '../../base/failure.js';
import { sleep } from '../../base/sleep.js';
import { quote } from '../../base/text.js';
import { ownerOf, pageModule, pdfFailure, tabEntered, tell } from '../../gate/index.js';
import { ask, coreReady } from './core.js';
import { factsOf, heldVersions } from './facts.js';
import { refreshInternals } from './internals.js';
import { lookForListeners } from './listeners.js';
import { giveSheets } from './sheets.js';
import { noteVisit } from './visits.js';

/** @import { Call, ClosedFrame, Frame, PageModule, Tab } from '../../gate/index.js' */
/** @import { CoreRequests, FrameInfo } from '../../generated/contract.js' */
/** @import { Wanted } from '../../page/collector-types.js' */
/** @import { Facts } from './core.js' */

/**
 * An element, across frames: its document's number and its own.
 * @typedef {{doc: number, id: number}} Key
 */

/** @type {PageModule<typeof import('../../page/collector.js')>} */
const collector = pageModule('collector');

/** @typedef {Pick<Call, 'tab' | 'session' | 'race' | 'remainingMs'>} Reader What a reading needs of its call. */

/** A script's next command has come by then, and must not wait for a reading that it may not need. */
const READ_AHEAD_MS = 100;
const FRAME_LIMIT = 100;
/** How much longer than the main frame another may take, so that a stuck advert stalls nothing. */
const FRAME_GRACE_MS = 3000;

/**
 * A reading builds on the one before, so a tab's take turns.
 * @type {WeakMap<Tab, Promise<unknown>>}
 */
const turns = new WeakMap();
/** @type {WeakMap<Reader, Reading>} */
const latestReading = new WeakMap();

export class Reading {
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
   * That reason, where it is that some frames gave nothing.
   * @type {string | undefined}
   */
  unreadFrames;
  /**
   * What `Wanted.select` matched in each frame.
   * @type {ReturnType<typeof import('../../page/select.js').select>[]}
   */
  selections = [];
  /**
   * The blocks that `Wanted.screen` asks for.
   * @type {Key[]}
   */
  screen = [];

  /**
   * @param {Reader} call
   * @param {Facts} facts
   * @param {Map<number, Frame>} frames By document number.
   * @param {string} fingerprint Of the element that was watched.
   */
  constructor(call, facts, frames, fingerprint) {
    this.session = call.session;
    this.tab = call.tab;
    this.facts = facts;
    this.frames = frames;
    this.fingerprint = fingerprint;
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
 * Installs the collector in a page that has just loaded, and reads it while the agent is deciding what to do.
 * From then on it also notices a password field that is switched to plain text.
 * @param {Tab} tab
 */
export async function prepareToRead(tab) {
  let isWanted = true;
  const stop = tabEntered.on((call) => {
    if (call.tab === tab) isWanted = false;
  });
  await Promise.all([collector(tab.mainFrame).prepare().catch(ignore), sleep(READ_AHEAD_MS)]);
  stop();
  if (!isWanted) return;
  /** @type {Reader} */
  const ahead = {
    tab,
    session: tab.session,
    race: (work) => Promise.resolve(work),
    remainingMs: Number.POSITIVE_INFINITY,
  };
  // This works out the names, and gives out no ref.
  await readPage(ahead)
    .then((reading) => tab.released || reading.ask({ controls: {} }))
    .catch(ignore);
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
 * @param {Reader} call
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
 * @param {Reader} call
 * @param {Wanted} [wanted]
 * @returns {Promise<Reading>}
 */
export async function readPage(call, wanted = {}) {
  const { tab } = call;
  const reading = call.race(turns.get(tab) ?? Promise.resolve()).then(async () => {
    for (let triesLeft = 3; ; triesLeft--) {
      try {
        const { reading, isOutdated } = await readOnce(call, wanted);
        if (reading && (!isOutdated || triesLeft < 3)) return reading;
        if (triesLeft === 0) throw new DocumentGone();
      } catch (error) {
        if (!(error instanceof DocumentGone) || triesLeft === 0) throw error;
      }
    }
  });
  turns.set(tab, Promise.allSettled([turns.get(tab), reading]).then(ignore));
  return reading;
}

/**
 * @param {Frame} frame
 * @param {Wanted} wanted
 * @param {Record<number, number>} held
 */
async function collectFrame(frame, wanted, held) {
  let collected = await collector(frame).collect(wanted, held, false);
  for (let hasLooked = false; collected.needs; collected = await collector(frame).collect(wanted, held, hasLooked)) {
    const { sheets, listeners } = collected.needs;
    await Promise.all([
      sheets.length > 0 && giveSheets(frame, sheets),
      listeners && lookForListeners(frame).catch(ignore),
    ]);
    hasLooked ||= listeners;
  }
  for (const { kind, text } of collected.messages)
    tell(frame.tab, { kind: 'message', text: `${kind}, now gone: ${quote(text, 200)}` });
  const { isOutdated, partial } = (await refreshInternals(frame, collected.custom).catch(ignore)) ?? {};
  return { ...collected, isOutdated, partial: collected.partial ?? partial };
}

/**
 * @param {Reader} call
 * @param {Wanted} wanted
 */
async function readOnce(call, wanted) {
  const { tab } = call;
  const open = openFrames(tab);
  const unread = open.flatMap((frame) => [
    ...frame.children.filter((child) => !open.includes(child)),
    ...frame.closedChildren,
  ]);
  const all = [...open, ...unread.slice(0, FRAME_LIMIT)];
  const owners = all.map((frame) => frame.parent && ownerOf(frame).catch(ignore));
  const held = heldVersions(tab);
  /** @type {(number | void)[]} */
  const ownerIds = [];
  const results = await inFrames(call, all, async (frame) => {
    const index = all.indexOf(frame);
    ownerIds[index] = await owners[index];
    return open[index] && collectFrame(open[index], wanted, held);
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
  const facts = factsOf(tab, JSON.stringify(infos), results, !wanted.urls && !wanted.boxes);
  if (!facts) return {};

  const frames = new Map(results.flatMap((each, index) => (each ? [[each.doc, open[index]]] : [])));
  noteVisit(tab, [...frames.keys()]);
  const reading = new Reading(call, facts, frames, results.map((each) => each?.fingerprint).join(''));
  const limit = results.find((each) => each?.partial)?.partial;
  reading.limit = limit && `the page has ${limit}`;
  reading.unreadFrames = unreadFrames(open, results);
  reading.partial = reading.limit ?? reading.unreadFrames;
  reading.selections = results.flatMap((each) => each?.selected ?? []);
  reading.screen = results.flatMap((each) => each?.screen.map((id) => ({ doc: each.doc, id })) ?? []);
  latestReading.set(call, reading);
  return { reading, isOutdated: results.some((each) => each?.isOutdated) };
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
