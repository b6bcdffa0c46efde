// Each tab's console: messages, uncaught errors, and what the browser itself complains of.

import { ignore } from '../../base/failure.js';
import { floodCut, onCdp, stillOpen, tabDetached, targetAttached } from '../../gate/index.js';
import { maskNamedFields } from '../../policy/secrets.js';
import { askBriefly } from './ask-briefly.js';
import { CappedList } from './capped-list.js';
import { flushConsole, mutedCount } from './console-limiter.js';
import { cut, errorStack, messageText, placeText, stackLines } from './console-text.js';
import { requestByCdpId } from './requests.js';
import { hideStandIns, SCRIPT_URL } from './stand-ins.js';

/** @import { Call, Frame, Tab } from '../../gate/index.js' */
/** @import { Ops } from '../../generated/contract.js' */

/**
 * @typedef {object} Said
 * @property {'error' | 'warning' | 'info' | 'log' | 'debug'} type
 * @property {'console' | 'exception' | 'browser'} source
 * @property {string} text
 * @property {string} [location]
 * @property {string[]} stack
 * @property {number} timestamp
 */
/** @typedef {Said & {count: number, page: string, frame?: string, key: string, order: number}} Message */

/** For errors, and again for the rest, so that chatter cannot push an error out. */
const LIMITS = { count: 1000, size: 1_000_000 };
/** The page keeps each logged object alive for us until we let go. */
const RELEASE_EVERY = 1000;
/** @type {Record<string, Said['type']>} */
const TYPES = { error: 'error', assert: 'error', warning: 'warning', info: 'info', debug: 'debug', verbose: 'debug' };

class ConsoleLog {
  /** @type {Map<string, Message>} */
  #byKey = new Map();
  #errors = new CappedList(LIMITS, (/** @type {Message} */ message) => this.#drop(message));
  #others = new CappedList(LIMITS, (/** @type {Message} */ message) => this.#drop(message));
  #added = 0;
  dropped = 0;
  /** Whether more were dropped than `dropped` counts. */
  flooded = false;

  get messages() {
    return [...this.#errors.items, ...this.#others.items].sort((first, second) => first.order - second.order);
  }

  /** @param {Message} message */
  #drop(message) {
    this.#byKey.delete(message.key);
    this.dropped += message.count;
  }

  /**
   * A repeat within a document only raises the count of the first.
   * @param {Said} said
   * @param {Frame} frame
   */
  add(said, frame) {
    const key = [frame.documentId, said.type, said.location, said.text].join('\n');
    const first = this.#byKey.get(key);
    if (first) {
      first.count += 1;
      return;
    }
    const where = { page: cut(frame.tab.mainFrame.url, 500), frame: frame.parent && cut(frame.url, 500) };
    const message = { ...said, ...where, count: 1, key, order: this.#added++ };
    this.#byKey.set(key, message);
    (said.type === 'error' ? this.#errors : this.#others).add(message, key.length + said.stack.join().length);
  }

  /** @param {boolean} onlyErrors */
  clear(onlyErrors) {
    for (const list of onlyErrors ? [this.#errors] : [this.#errors, this.#others]) {
      for (const message of list.items) {
        list.remove(message);
        this.#byKey.delete(message.key);
      }
    }
    if (!onlyErrors) Object.assign(this, { dropped: 0, flooded: false });
  }
}

/** @type {WeakMap<Tab, {log: ConsoleLog, latest: number, replayedUntil: number, calls: number, lastFrame?: Frame}>} */
const states = new WeakMap();

/** @param {Tab} tab */
function stateOf(tab) {
  const state = states.get(tab) ?? { log: new ConsoleLog(), latest: 0, replayedUntil: 0, calls: 0 };
  states.set(tab, state);
  return state;
}

/** @param {Tab} tab */
function consoleOf(tab) {
  return stateOf(tab).log;
}

/**
 * Whether a message is no replay of one that the log has.
 * @param {Tab} tab
 * @param {number} timestamp
 */
function isNews(tab, timestamp) {
  const state = stateOf(tab);
  state.latest = Math.max(state.latest, timestamp);
  return timestamp > state.replayedUntil;
}

/**
 * The frame of one of the page's own contexts. Other extensions log in contexts of theirs.
 * @param {Tab} tab
 * @param {number | undefined} contextId
 * @param {string | undefined} sessionId
 */
function frameOfContext(tab, contextId, sessionId) {
  const hasIt = (/** @type {Frame} */ frame) =>
    frame.sessionId === sessionId && frame.pageWorld?.description.id === contextId;
  // Looking through many frames for each message of a flood would hold other sessions up.
  const state = stateOf(tab);
  if (!state.lastFrame || !hasIt(state.lastFrame)) state.lastFrame = tab.frames.find(hasIt);
  return state.lastFrame;
}

/**
 * Counts what a limiter has muted, where the text is its notice.
 * @param {Tab} tab
 * @param {unknown} text
 */
function tookNotice(tab, text) {
  const muted = mutedCount(text);
  consoleOf(tab).dropped += muted ?? 0;
  return muted !== undefined;
}

export function keepConsoles() {
  onCdp('Runtime.consoleAPICalled', (tab, event, sessionId) => {
    hideStandIns(event.stackTrace);
    const { type, args, timestamp, stackTrace, executionContextId } = event;
    const state = stateOf(tab);
    if (args.some(({ objectId }) => objectId) && ++state.calls % RELEASE_EVERY === 0) {
      for (const target of [undefined, ...tab.childSessions]) {
        tab.send('Runtime.releaseObjectGroup', { objectGroup: 'console' }, target).catch(ignore);
      }
    }
    const frame = frameOfContext(tab, executionContextId, sessionId);
    if (!isNews(tab, timestamp) || !frame || type === 'endGroup') return;
    if (tookNotice(tab, args[0]?.value)) return;
    const top = stackTrace?.callFrames[0];
    const level = TYPES[type] ?? 'log';
    const hasStack = level === 'error' || level === 'warning' || type === 'trace';
    const text = (type === 'assert' ? 'Assertion failed: ' : '') + messageText(args);
    const stack = errorStack(args) ?? (hasStack ? stackLines(stackTrace) : []);
    state.log.add({ type: level, source: 'console', text, location: top && placeText(top), stack, timestamp }, frame);
  });

  onCdp('Runtime.exceptionThrown', (tab, { timestamp, exceptionDetails: details }, sessionId) => {
    const frame = frameOfContext(tab, details.executionContextId, sessionId);
    if (!isNews(tab, timestamp) || !frame) return;
    const { exception, stackTrace } = details;
    const thrown = exception ? messageText([exception]) : '';
    // A replayed exception has the error's message in its text already.
    const text = details.text.includes(thrown) ? cut(details.text, 4000) : `${details.text} ${thrown}`;
    const location = placeText(stackTrace?.callFrames[0] ?? details);
    const stack = errorStack([exception]) ?? stackLines(stackTrace);
    consoleOf(tab).add({ type: 'error', source: 'exception', text, location, stack, timestamp }, frame);
  });

  onCdp('Log.entryAdded', (tab, { entry }, sessionId) => {
    const { level, timestamp, url, networkRequestId, stackTrace } = entry;
    if (!isNews(tab, timestamp) || tookNotice(tab, entry.text) || level === 'verbose') return;
    const request = requestByCdpId(tab, networkRequestId);
    // An entry does not say which frame of its process it is about.
    const frame = request ? tab.frame(request.frameId) : tab.frames.find((each) => each.sessionId === sessionId);
    if (!frame || /^chrome-extension:/.test(url ?? '')) return;
    hideStandIns(stackTrace);
    const place = url && url !== SCRIPT_URL ? placeText(entry) : undefined;
    const location = request ? cut(request.url, 300) : place;
    const said = { text: cut(entry.text, 4000), location, stack: stackLines(stackTrace), timestamp };
    consoleOf(tab).add({ type: TYPES[level], source: 'browser', ...said }, frame);
  });

  targetAttached.on((tab, sessionId) => tab.send('Log.enable', undefined, sessionId));

  tabDetached.on((tab) => {
    const state = stateOf(tab);
    state.replayedUntil = state.latest;
  });

  floodCut.on((tab, domain) => {
    if (domain !== 'Network') consoleOf(tab).flooded = true;
  });
}

/**
 * @param {Call} call
 * @param {Ops['console']['params']} params
 */
export async function readConsole({ tab }, { onlyErrors, clear }) {
  await askBriefly(tab, () => flushConsole(tab));
  const log = consoleOf(tab);
  const messages = stillOpen(tab.session, log.messages)
    .filter(({ type }) => !onlyErrors || type === 'error')
    .map(({ key: _key, order: _order, ...message }) => ({
      ...message,
      text: maskNamedFields(message.text),
      page: maskNamedFields(message.page),
      frame: message.frame && maskNamedFields(message.frame),
      location: message.location && maskNamedFields(message.location),
      stack: message.stack.map(maskNamedFields),
    }));
  const { dropped, flooded } = log;
  if (clear) log.clear(onlyErrors);
  return { messages, dropped, flooded };
}
