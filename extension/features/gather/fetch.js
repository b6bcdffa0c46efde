// `fetch`, and `read` of an address or a PDF.

import { fromBase64, toBase64 } from '../../base/base64.js';
import { Failure, ignore } from '../../base/failure.js';
import {
  admitUrl,
  answersForm,
  attach,
  chosenTab,
  describeTab,
  fetchAsUser,
  pageModule,
  tabsOf,
} from '../../gate/index.js';
import { admitAddress } from '../navigation/load.js';

/** @import { Call, Frame, PageModule, Streaming } from '../../gate/index.js' */
/** @import { Ops } from '../../generated/contract.js' */

/** @typedef {Pick<Response, 'status' | 'statusText' | 'ok' | 'body'>} Answer */

const TEXT_TYPES = /^text\/|[/+](json|xml|javascript|yaml|x-ndjson|x-www-form-urlencoded)$/;
export const PDF_MARK = '%PDF-';
/** A PDF's mark may follow this much junk. */
const HEAD_BYTES = 1024;
const PART_BYTES = 1 << 20;
const MAX_BYTES = 2 ** 31;
const STALL_MS = 30_000;
/** It leaves the page in one message. */
const MAX_BLOB_BYTES = 40 << 20;

/** @type {PageModule<typeof import('../../page/blob.js')>} */
const pageBlob = pageModule('blob');

class Body {
  size = 0;
  isOver = false;
  /** @type {Uint8Array<ArrayBuffer>[]} */
  #held = [];
  #heldBytes = 0;
  #call;
  #reader;

  /** @param {Streaming<'fetch'>} call @param {Answer} response */
  constructor(call, response) {
    this.#call = call;
    this.#reader = response.body?.getReader();
    call.defer(() => this.#reader?.cancel().catch(ignore));
  }

  /** @param {number} wanted Reads until it holds this many bytes, or all. */
  async fill(wanted) {
    while (!this.isOver && this.#heldBytes < wanted) {
      this.#call.allow(STALL_MS);
      this.#call.waitingFor = 'the rest of the answer';
      const reading = this.#reader?.read().catch(() => {
        throw new Failure('navigation_failed', `The answer broke off after ${this.size} bytes.`, 'Try again.');
      });
      const part = reading && (await this.#call.race(reading)).value;
      this.isOver = !part;
      if (part) this.#held.push(part);
      this.#heldBytes += part?.length ?? 0;
      this.size += part?.length ?? 0;
      if (this.size > MAX_BYTES) throw new Failure('too_large', 'The answer is over the limit of 2 GiB.');
    }
    return new Blob(this.#held).bytes();
  }

  async send() {
    do {
      const bytes = await this.fill(PART_BYTES);
      this.#held = [];
      this.#heldBytes = 0;
      this.#call.emit({ data: toBase64(bytes.buffer) });
    } while (!this.isOver);
  }

  /** @param {number} budget @param {string} contentType */
  async text(budget, contentType) {
    const bytes = await this.fill(budget + 1);
    const isCut = bytes.length > budget;
    const label = /charset="?([\w-]+)/i.exec(contentType)?.[1];
    let decoder;
    try {
      decoder = new TextDecoder(label);
    } catch {
      throw new Failure('unsupported', `The answer is in ${label}, which is no known encoding.`, 'Save it with -o.');
    }
    const text = decoder.decode(bytes.subarray(0, budget), { stream: isCut });
    return { text, partial: isCut ? `only the first ${budget} bytes; raise --budget, or save it with -o` : undefined };
  }
}

/**
 * A file that a page has made can be had only from a page of its origin.
 * @param {Call} call
 * @param {string} url
 */
async function blobAt(call, url) {
  const tabs = tabsOf(call.session);
  await call.race(Promise.allSettled(tabs.map(attach)));
  const isMakers = (/** @type {Frame} */ frame) => url.startsWith(`blob:${frame.origin}/`) && frame.url !== url;
  const frame = tabs.flatMap(({ frames }) => frames).find(isMakers);
  const blob = frame && (await call.race(pageBlob(frame).readBlob(url, MAX_BLOB_BYTES)));
  const hint = 'Use `download` on the control that showed it.';
  if (!blob) throw new Failure('not_found', 'The page that made this file no longer has it.', hint);
  if (!blob.dataUrl) throw new Failure('too_large', 'The file is over 40 MiB.', hint);
  const [start, base64] = blob.dataUrl.split(';base64,');
  const headers = { 'content-type': start.slice('data:'.length) };
  return { response: new Response(fromBase64(base64), { statusText: 'OK' }), url, redirected: false, headers };
}

/** @param {Call} call */
async function shownAddress(call) {
  const tab = chosenTab(call);
  const shown = await describeTab(tab);
  // Of a page that is not approved, only the origin is known until the user says yes.
  await admitUrl(call, shown.url);
  return (shown.isOpen ? shown : await describeTab(tab)).url;
}

/**
 * @param {Call} call
 * @param {string} given An address, or a path on the tab's site.
 */
export async function admitGiven(call, given) {
  return admitAddress(call, (given.startsWith('/') && URL.parse(given, await shownAddress(call))?.href) || given);
}

/**
 * @param {Call} call
 * @param {string | undefined} given Without it, the address that the tab shows.
 * @param {string | undefined} accept
 */
async function answerFrom(call, given, accept) {
  if (given) return fetchAsUser(call, await admitGiven(call, given), accept);
  const url = await shownAddress(call);
  if (url.startsWith('blob:')) return blobAt(call, url);
  if (answersForm(chosenTab(call))) {
    const hint = 'Go back and `download` the file.';
    throw new Failure(
      'unsupported',
      'The tab shows the answer to a form, which its address would not give again.',
      hint,
    );
  }
  return fetchAsUser(call, url, accept);
}

/**
 * @param {Streaming<'fetch'>} call
 * @param {Ops['fetch']['params']} params
 */
export async function fetchAddress(call, { url, accept, ...wanted }) {
  return readAnswer(call, await answerFrom(call, url, accept), wanted);
}

/**
 * @param {Streaming<'fetch'>} call
 * @param {{response: Answer, url: string, redirected: boolean, headers: Record<string, string>}} answered
 * @param {Pick<Ops['fetch']['params'], 'wish' | 'budget'>} wanted
 */
export async function readAnswer(call, { response, url, redirected, headers }, { wish, budget }) {
  const declared = headers['content-type'] ?? '';
  const body = new Body(call, response);
  const head = new TextDecoder('latin1').decode((await body.fill(HEAD_BYTES)).subarray(0, HEAD_BYTES));
  const named = declared.split(';')[0].trim().toLowerCase() || 'application/octet-stream';
  // Servers often call a PDF something else.
  const isPdf = head.startsWith(PDF_MARK) || (!TEXT_TYPES.test(named) && head.includes(PDF_MARK));
  const contentType = isPdf ? 'application/pdf' : named;
  const isText = TEXT_TYPES.test(contentType);
  const { status, statusText } = response;
  const answer = { url, status, statusText, redirected, contentType, headers };
  const wantsText = wish !== 'bytes' || !response.ok;
  if (isText && wantsText) return { ...answer, ...(await body.text(budget, declared)), size: body.size };
  const wantsBytes = wish === 'document' ? contentType === 'application/pdf' : wish === 'bytes' || head !== '';
  if (response.ok && wantsBytes) {
    call.emit({ contentType });
    await body.send();
  }
  return { ...answer, size: body.size };
}
