// wasm-core in the worker: each session's refs, and the parsed pages that questions are put to.

import { Failure } from '../../base/failure.js';
import { reserveRefs, sessionEnded } from '../../gate/index.js';
import { __wbg_reset_state, memoryBytes, ParsedPage, Reader } from '../../generated/tabwire_core.js';

/** @import { Session } from '../../gate/index.js' */
/** @import { CoreAnswers, CoreRequests } from '../../generated/contract.js' */

/** Parsed pages live in WASM memory, which the garbage collector does not feel. */
const PARSED_LIMIT = 3;
/** More WASM memory than this is given back when a tab leaves, and once nothing has been asked for a while. */
const KEPT_BYTES = 8 << 20;
const IDLE_MS = 45_000;

export { coreReady } from '../../base/core-ready.js';

/**
 * A tab's frames and their records, as `wasm-core/src/facts.rs` reads them.
 * @typedef {object} Facts
 * @property {string} frames
 * @property {string} records
 * @property {Facts} [base] The reading whose elements the records keep.
 */

/** @type {Map<Session, Reader>} */
const readers = new Map();
/**
 * The least recently used first.
 * @type {Map<Facts, ParsedPage>}
 */
const parsed = new Map();
/** @type {ReturnType<typeof setTimeout> | undefined} */
let idleTimer;

/** @param {Session} session */
export function readerOf(session) {
  const reader = readers.get(session) ?? new Reader(reserveRefs(session, 0));
  readers.set(session, reader);
  return reader;
}

/**
 * @param {Session} session
 * @param {Iterable<number>} docs
 */
export function forgetDocuments(session, docs) {
  for (const doc of docs) readers.get(session)?.forgetDocument(doc);
}

/** WASM memory never shrinks, so after a large page the refs move to a fresh instance. */
export function releaseMemory() {
  if (memoryBytes() <= KEPT_BYTES) return;
  const saved = [...readers].map(([session, reader]) => ({ session, bytes: reader.toBytes() }));
  readers.clear();
  parsed.clear();
  __wbg_reset_state();
  for (const { session, bytes } of saved) {
    const reader = Reader.fromBytes(bytes);
    if (reader) readers.set(session, reader);
  }
}

/**
 * Nothing where the facts keep an element that their base lacks.
 * @param {Facts} facts
 */
function parse(facts) {
  const unparsed = [];
  let /** @type {Facts | undefined} */ known = facts;
  for (; known && !parsed.has(known); known = known.base) unparsed.unshift(known);
  let page = known && parsed.get(known);
  for (const [at, { frames, records }] of unparsed.entries()) {
    const [base, bytes] = [page, new TextEncoder().encode(records)];
    page = base ? base.next(frames, bytes, at < unparsed.length - 1) : new ParsedPage(frames, bytes);
    if (at > 0) base?.free();
    if (!page) return undefined;
  }
  if (page) remember(facts, page);
  return page;
}

/**
 * @param {Facts} facts
 * @param {ParsedPage} page
 */
function remember(facts, page) {
  parsed.delete(facts);
  parsed.set(facts, page);
  clearTimeout(idleTimer);
  idleTimer = setTimeout(releaseMemory, IDLE_MS);
  for (const [oldest, oldPage] of parsed) {
    if (parsed.size <= PARSED_LIMIT) break;
    parsed.delete(oldest);
    oldPage.free();
  }
}

/** @param {Facts} facts */
export function canParse(facts) {
  return !facts.base || !!parse(facts);
}

/**
 * Answers a request of `wasm-core/src/request.rs`.
 * @template {keyof CoreRequests} Name
 * @param {Session} session
 * @param {Facts} facts
 * @param {Pick<CoreRequests, Name>} request
 * @param {Facts} [earlier] What a diff compares with.
 * @returns {CoreAnswers[Name]}
 */
export function ask(session, facts, request, earlier = facts) {
  const reader = readerOf(session);
  const { nextRef } = reader;
  try {
    const json = JSON.stringify(request, (_, value) => (typeof value === 'string' ? value.toWellFormed() : value));
    const [earlierPage, page] = /** @type {ParsedPage[]} */ ([parse(earlier), parse(facts)]);
    return JSON.parse(reader.ask(page, earlierPage, json));
  } catch (error) {
    // A trap leaves the reader borrowed for ever. Its successor knows no refs, so they all go stale.
    if (error instanceof WebAssembly.RuntimeError) readers.delete(session);
    throw failureOfCore(error);
  } finally {
    if (readers.has(session)) reserveRefs(session, reader.nextRef - nextRef);
  }
}

/** @param {unknown} thrown wasm-core throws a failure as a plain object. */
export function failureOfCore(thrown) {
  if (thrown instanceof Error) return thrown;
  const { code, message, hint } = /** @type {Failure} */ (thrown);
  return new Failure(code, message, hint);
}

/** @param {() => string} parser A call of one of wasm-core's parsers, which answer in JSON. */
export function parsedByCore(parser) {
  try {
    return JSON.parse(parser());
  } catch (error) {
    throw failureOfCore(error);
  }
}

export function freeEndedReaders() {
  sessionEnded.on((session) => {
    readers.get(session)?.free();
    readers.delete(session);
  });
}
