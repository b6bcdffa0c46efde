// One page's part of `extract`: goes through a list to its end, and streams the items as they show.

import { Failure, ignore } from '../../base/failure.js';
import { quote } from '../../base/text.js';
import { mayAct, pageModule } from '../../gate/index.js';
import { keepPainting } from '../pictures/painting.js';
import { framesByDocument, locate, locateAll, matchSteps, matchTarget } from '../reading/locate.js';
import { openFrames, readPage } from '../reading/read.js';
import { parseTarget } from '../reading/target.js';
import { asTarget, lastingLocator } from '../reuse/locator.js';

/** @import { Key, Reading } from '../reading/read.js' */
/** @import { Call, Frame, PageModule, Streaming } from '../../gate/index.js' */
/** @import { Ops } from '../../generated/contract.js' */

/** @typedef {Ops['extract']['params']} Params */

/** @type {PageModule<typeof import('../../page/items.js')>} */
const pageItems = pageModule('items');

const POLL_MS = 80;
const FIND_MS = 5000;
/** How long the end of a list gets to ask for more: as a rule, beside a control for more, and while it says "loading". */
const QUIET_MS = { usual: 1000, paged: 200, loading: 3000 };
const ANSWER_MS = 15_000;
/** A list that draws only what shows may be this late with its next rows. */
const DRAW_MS = 400;
/** Of footer below the list, where the page may only then load more. */
const MAX_SCREENS_PAST = 10;
const BATCH = 500;

/** The requests for data that follow a scroll. */
class Traffic {
  /** @type {Set<string>} */
  running = new Set();
  /** Of the last scroll, new item or answer. */
  lastSign = performance.now();
  #listensUntil = 0;

  /** @param {Call} call */
  constructor(call) {
    /** @param {{requestId: string}} event */
    const end = ({ requestId }) => {
      if (this.running.delete(requestId)) this.lastSign = performance.now();
    };
    call.defer(
      call.tab.on('Network.requestWillBeSent', ({ requestId, type }) => {
        if ((type === 'XHR' || type === 'Fetch') && performance.now() < this.#listensUntil) this.running.add(requestId);
      }),
    );
    call.defer(call.tab.on('Network.loadingFinished', end));
    call.defer(call.tab.on('Network.loadingFailed', end));
    this.restart();
  }

  restart() {
    this.lastSign = performance.now();
    this.#listensUntil = this.lastSign + QUIET_MS.usual;
  }

  get quietMs() {
    return performance.now() - this.lastSign;
  }
}

class Sweep {
  /**
   * The frame of the last items.
   * @type {Frame | undefined}
   */
  frame;

  /** @param {Streaming<'extract'>} call @param {Params} params */
  constructor(call, params) {
    this.call = call;
    this.params = params;
  }

  /**
   * The items that are new, frame by frame.
   * @param {'scrolled' | 'turning' | 'turned'} since
   */
  async look(since) {
    const { call, params } = this;
    const { keys, reading } = await matchTarget(call, params.item);
    const frames = await framesByDocument(call);
    const looks = [];
    for (const [doc, own] of Map.groupBy(keys, (key) => key.doc)) {
      const frame = frames.get(doc);
      if (!frame) continue;
      const ids = own.map(({ id }) => id);
      const { fresh, ...news } = await call.race(pageItems(frame).look(params.run, ids, since));
      if (fresh.length === 0) continue;
      this.frame = frame;
      looks.push({ doc, frame, fresh, ...news, reading });
    }
    return looks;
  }

  /** @param {Awaited<ReturnType<Sweep['look']>>} looks */
  async send(looks) {
    const { call } = this;
    const items = [];
    for (const { doc, frame, fresh, reading } of looks) {
      const keys = fresh.map(({ id }) => ({ doc, id }));
      const fields = [];
      for (const { target, attribute } of this.params.fields) {
        fields.push({ attribute, ...(await this.#placesOf(target, keys, reading)) });
      }
      const ids = fresh.map(({ id }) => id);
      const values = await call.race(pageItems(frame).valuesOf(ids, fields));
      for (const [at, { slot, identity }] of fresh.entries()) {
        if (values[at]) items.push({ slot: `${doc}:${slot}`, identity, values: values[at] });
      }
    }
    if (items.length > 0) call.emit(items);
  }

  /**
   * Plain CSS is matched in the page for all items at once.
   * @param {string} target
   * @param {Key[]} keys
   * @param {Reading} [reading]
   */
  async #placesOf(target, keys, reading) {
    if (!target) return {};
    const steps = await parseTarget(target);
    const [first] = steps;
    // For the first item it goes the usual way, which names a fault in the selector.
    if (steps.length === 1 && first.engine === 'css') {
      await matchSteps(this.call, steps, keys.slice(0, 1));
      return { css: first.source };
    }
    reading ??= await readPage(this.call, { include: keys });
    const ids = [];
    for (let from = 0; from < keys.length; from += BATCH) {
      const within = async (/** @type {Key} */ key) =>
        (await matchSteps(this.call, steps, [key], reading)).keys
          .filter(({ doc }) => doc === key.doc)
          .map(({ id }) => id);
      ids.push(...(await Promise.all(keys.slice(from, from + BATCH).map(within))));
    }
    return { ids };
  }

  /** Waits for the list, or for the page that it was turned to. */
  async arrive() {
    const { call, params } = this;
    const isTurn = params.patienceMs > 0;
    const deadline = performance.now() + (params.patienceMs || FIND_MS);
    const hint = 'Take a snapshot, or use search, to see what is there.';
    const missing = new Failure('not_found', `Nothing that shows matches ${quote(params.item)}.`, hint);
    for (; ; await call.sleep(POLL_MS)) {
      const isLast = performance.now() > deadline;
      const looks = await this.look(isTurn ? (isLast ? 'turned' : 'turning') : 'scrolled');
      call.obstacle = looks.length > 0 || isTurn ? undefined : missing;
      if (looks.length > 0 || (isLast && isTurn)) return looks;
      if (isLast) throw missing;
      // A list that draws only what shows has its new items below the screen.
      if (isTurn) await Promise.all(openFrames(call.tab).map((frame) => pageItems(frame).onward(false).catch(ignore)));
    }
  }

  /**
   * @param {Traffic} traffic
   * @param {ReturnType<typeof pageItems>} page
   * @param {boolean} isPaged
   * @returns {Promise<boolean>} Whether the list was still loading when the wait ended.
   */
  async toEnd(traffic, page, isPaged) {
    const { call } = this;
    let [hasScrolled, screensPast] = [false, 0];
    for (;;) {
      const isStuck = screensPast > 0 || traffic.quietMs > DRAW_MS;
      const goesPast = !isPaged && isStuck && traffic.running.size === 0 && screensPast < MAX_SCREENS_PAST;
      const hasMoved = await call.race(page.onward(goesPast));
      if (hasMoved) {
        traffic.restart();
        hasScrolled = true;
        screensPast += Number(goesPast);
      }
      const looks = await this.look('scrolled');
      await this.send(looks);
      if (looks.some(({ hasNew }) => hasNew)) {
        traffic.restart();
        screensPast = 0;
      } else if (!hasMoved) {
        if (traffic.running.size > 0 && traffic.quietMs > ANSWER_MS) return true;
        const usual = isPaged || !hasScrolled ? QUIET_MS.paged : QUIET_MS.usual;
        const isQuiet = traffic.running.size === 0 && traffic.quietMs > usual;
        if (isQuiet && (traffic.quietMs > QUIET_MS.loading || !(await call.race(page.seemsToLoad())))) return false;
        await call.sleep(POLL_MS);
      }
    }
  }
}

/**
 * @param {Streaming<'extract'>} call
 * @param {Params} params
 */
export async function extract(call, params) {
  call.waitingFor = 'the end of the list';
  await keepPainting(call);
  const sweep = new Sweep(call, params);
  const traffic = new Traffic(call);
  let looks = await sweep.arrive();
  if (!sweep.frame) return { isStillLoading: false };
  const page = pageItems(sweep.frame);
  if (!params.next) call.defer(() => page.putBack().catch(ignore));
  if (looks.some(({ isNewList }) => isNewList) && (await call.race(page.toTop()))) {
    await call.sleep(POLL_MS);
    looks = await sweep.look('scrolled');
  }
  await sweep.send(looks);
  const isPaged = !!params.next && !!(await usableControl(call, params.next)).found;
  const isStillLoading = await sweep.toEnd(traffic, page, isPaged);
  return { isStillLoading, wayToMore: params.next ? undefined : await call.race(page.wayToMore()) };
}

/**
 * A pager often stands both above and below its list.
 * @param {Call} call
 * @param {string} target
 */
async function usableControl(call, target) {
  const all = await locateAll(call, target);
  const spent = await call.race(Promise.all(all.map(({ frame, id }) => pageItems(frame).isSpent(id))));
  const usable = all.filter((_, at) => !spent[at]);
  const areTwins = usable.length === 2 && usable[0].name === usable[1].name && usable[0].role === usable[1].role;
  // Throws `ambiguous`, with the matches.
  if (usable.length > 1 && !areTwins) await locate(call, target);
  return { found: usable.at(-1), isMissing: all.length === 0 };
}

/**
 * @param {Call} call
 * @param {Ops['nextControl']['params']} params
 */
export async function nextControl(call, { target }) {
  const { found, isMissing } = await usableControl(call, target);
  if (!found) return { isMissing, lastingTarget: target };
  const isRef = (await parseTarget(target))[0].engine === 'ref';
  const lasting = isRef ? await lastingLocator(call, found) : undefined;
  const address = mayAct(call) ? undefined : await call.race(pageItems(found.frame).addressOf(found.id));
  return { target: found.ref, lastingTarget: lasting ? asTarget(lasting.locator) : target, isMissing, address };
}
