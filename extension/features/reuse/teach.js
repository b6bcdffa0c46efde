// `teach`: turns what the user does between Start and Done into steps.

import { Failure, ignore } from '../../base/failure.js';
import { isUrlOpen, pageAsked, pageModule, showTeaching } from '../../gate/index.js';
import { inFrames, openFrames, readPage } from '../reading/read.js';
import { chooseLocator } from './locator.js';
import { newStep, noteAddress, secretName, watchSending } from './outcome.js';
import { replaceSteps } from './steps.js';

/** @import { Reading } from '../reading/read.js' */
/** @import { Call, Frame, PageModule } from '../../gate/index.js' */
/** @import { LastingLocator, Ops, RecordedStep } from '../../generated/contract.js' */

/** @typedef {import('../../page/teach.js').Deed} Deed */
/** @typedef {import('../../page/teach.js').Seen} Seen */

/** @type {PageModule<typeof import('../../page/teach.js')>} */
const pageTeach = pageModule('teach');

const BINDING = 'tabwireTeach';
const MAX_STEPS = 500;
const MAX_DEED_CHARS = 200_000;
/** So that a page which never rests is read for at most a third of the time. */
const REST_PER_READ = 2;

class Lesson {
  /** @type {RecordedStep[]} */
  steps = [];
  dropped = 0;
  /**
   * By the time that a click is told, its element may be gone. So the page is read whenever it has changed.
   * @type {Reading | undefined}
   */
  #reading;
  #isReading = false;
  #isStale = false;
  /** Deeds are handled in their order. */
  #turn = Promise.resolve();
  /** @type {Set<string>} */
  #contexts = new Set();
  /** Whether the page itself asked for the navigation that comes next. */
  #isPagesOwn = false;

  /** @param {Call} call */
  constructor(call) {
    this.call = call;
    this.tab = call.tab;
  }

  async start() {
    const { call, tab } = this;
    watchSending(call, tab, () => this.steps.at(-1));
    const stops = [
      tab.on('Runtime.bindingCalled', ({ name, payload }) => name === BINDING && this.#hear(payload)),
      tab.on('Page.frameNavigated', () => this.#enter().catch(ignore)),
      tab.on('Page.domContentEventFired', () => this.#enter().catch(ignore)),
      tab.on('Page.frameRequestedNavigation', ({ frameId }) => (this.#isPagesOwn ||= frameId === tab.mainFrameId)),
      tab.on('Page.frameStartedNavigating', (event) => event.frameId === tab.mainFrameId && this.#navigate(event)),
      tab.on('Page.javascriptDialogOpening', ({ type }) => type !== 'alert' && this.#awaitAnswer()),
      tab.on('Page.windowOpen', () => tab.note('the page opened another tab; what the user did there is not recorded')),
      pageAsked.on((from, { kind }, frame) => {
        if (from === tab && kind === 'touched' && !frame)
          tab.note('the user worked in a frame of a site that is not approved; that is not recorded');
      }),
    ];
    for (const stop of stops) call.defer(stop);
    call.defer(() => this.#leave());
    await this.#enter();
  }

  async #enter() {
    const enter = async (/** @type {Frame} */ frame) => {
      const { id, uniqueId } = (await frame.ourWorld()).description;
      if (this.#contexts.has(uniqueId) || this.call.signal.aborted) return;
      this.#contexts.add(uniqueId);
      await frame.send('Runtime.addBinding', { name: BINDING, executionContextId: id });
      await pageTeach(frame).start(BINDING);
    };
    await inFrames(this.call, openFrames(this.tab), enter);
    await this.#read();
  }

  /** @returns {Promise<(Deed['earlier'] | undefined)[]>} */
  #leave() {
    return Promise.all(
      openFrames(this.tab).map((frame) =>
        pageTeach(frame)
          .stop()
          .catch(() => undefined),
      ),
    );
  }

  async #read() {
    this.#isStale = true;
    if (this.#isReading) return;
    this.#isReading = true;
    while (this.#isStale && !this.call.signal.aborted) {
      this.#isStale = false;
      const since = performance.now();
      this.#reading = (await readPage(this.call).catch(ignore)) ?? this.#reading;
      if (this.#isStale) await this.call.sleep((performance.now() - since) * REST_PER_READ).catch(ignore);
    }
    this.#isReading = false;
  }

  /** @param {() => unknown} work */
  #inTurn(work) {
    this.#turn = this.#turn.then(work).then(ignore, ignore);
  }

  /** @param {Seen} seen */
  #locatorNow({ doc, id, around }, reading = this.#reading) {
    try {
      return reading && chooseLocator(reading, { doc, id }, around);
    } catch (error) {
      if (error instanceof Failure) return undefined;
      throw error;
    }
  }

  /** @param {string} payload */
  #hear(payload) {
    if (payload.length > MAX_DEED_CHARS) {
      const last = this.steps.at(-1);
      if (last) last.obstacle = 'had too much text to keep. Add it by hand, and remove this line.';
      return;
    }
    /** @type {Deed} */
    const { op, target, to, params, earlier } = JSON.parse(payload);
    if (op === 'changed') return void this.#read();
    const step = this.#add(op, { ...params }, target, earlier);
    for (const [name, seen] of /** @type {const} */ ([
      [to ? 'from' : 'target', target],
      ['to', to],
    ])) {
      if (!seen) continue;
      const key = `${seen.doc}:${seen.id}`;
      step.params[name] = key;
      const known = step.locators[key] ?? this.#locatorNow(seen);
      /** @param {LastingLocator} locator */
      const settle = (locator) => {
        step.locators[key] = locator;
        if (op === 'fill' && seen.around.isSecret) step.params = { target: key, secret: secretName(locator) };
      };
      if (known) settle(known);
      else {
        // It came after the last reading.
        this.#inTurn(async () => {
          const reading = await readPage(this.call, { include: [{ doc: seen.doc, id: seen.id }] }).catch(
            () => undefined,
          );
          settle(this.#locatorNow(seen, reading) ?? chooseLocator(undefined, seen, seen.around));
        });
      }
    }
  }

  /**
   * Typing is one step, which takes the place of the click into the field. A double click takes that of its two clicks.
   * @param {string} op
   * @param {Record<string, unknown>} params
   * @param {Seen} [target]
   * @param {Deed['earlier']} [earlier]
   */
  #add(op, params, target, earlier) {
    const key = target && `${target.doc}:${target.id}`;
    const step = newStep(op, params, this.tab.id, this.tab.mainFrame.url);
    const replaces = { fill: ['fill', 'click'], dblclick: ['click'], select: ['select'] }[op] ?? [];
    let replaced;
    while (key && this.steps.at(-1)?.params.target === key && replaces.includes(this.steps.at(-1)?.op ?? '')) {
      replaced = this.steps.pop();
    }
    if (replaced) Object.assign(step, { url: replaced.url, locators: replaced.locators });
    else this.#close(earlier);
    if (this.steps.length < MAX_STEPS) this.steps.push(step);
    else this.dropped += 1;
    return step;
  }

  /** @param {Deed['earlier']} [shown] What the page showed for the last step. */
  #close(shown) {
    const last = this.steps.at(-1);
    if (!last) return;
    // What is sent while the user types depends on their pace.
    if (last.op === 'fill') last.outcome.sent = undefined;
    else if (last.op !== 'open') Object.assign(last.outcome, shown);
    noteAddress(last, this.tab.mainFrame.url);
  }

  /** @param {import('devtools-protocol').Protocol.Page.FrameStartedNavigatingEvent} event */
  #navigate({ url, navigationType }) {
    const isPagesOwn = this.#isPagesOwn;
    this.#isPagesOwn = false;
    if (isPagesOwn || navigationType === 'sameDocument') return;
    // The address bar, or the browser's own buttons.
    const step = this.#add('open', { url });
    if (!isUrlOpen(this.tab.session, url)) {
      Object.assign(step, { params: { url: 'about:blank' }, obstacle: 'went to a site that is not approved.' });
    }
  }

  #awaitAnswer() {
    const stop = this.tab.on('Page.javascriptDialogClosed', ({ result, userInput }) => {
      stop();
      this.#add(result ? 'dialogAccept' : 'dialogDismiss', result && userInput ? { text: userInput } : {});
    });
    this.call.defer(stop);
  }

  async finish() {
    const [shown] = await this.call.race(this.#leave());
    await this.call.race(this.#turn);
    this.#close(shown);
    return { steps: this.steps, dropped: this.dropped };
  }
}

/**
 * @param {Call} call
 * @param {Ops['teach']['params']} params
 */
export async function teach(call, { reason }) {
  call.handlesDialogs = true;
  const lesson = new Lesson(call);
  await showTeaching(call, reason, () => lesson.start());
  const recording = await lesson.finish();
  if (recording.steps.length > 0 && recording.dropped === 0) await replaceSteps(call.session, recording.steps);
  return recording;
}
