// What only the page's own world shows: the timers that its handlers set, the answers that it reads, and `window.open`.
// They are wrapped for the length of an action. `hooks.js` asks.

import { answer } from './shim-kit.js';

const { dispatchEvent, Event, Response } = window;

/**
 * @param {number} maxMs
 * @param {boolean} anyTimer Whether timers count that were set outside an event, as an observer's are.
 */
function hook(maxMs, anyTimer) {
  const { setTimeout, clearTimeout, open, fetch } = window;
  const native = { setTimeout, clearTimeout, open, fetch };
  /** The delay of each timer, by its id. */
  const pending = new Map();
  /** By id, when the timers are due that are too long to wait for, but may still be the action's answer. */
  const later = new Map();
  /** @type {string[]} */
  const opened = [];
  let [depth, live] = [0, true];
  /** @param {unknown} id */
  const finish = (id) => pending.delete(id) && dispatchEvent.call(window, new Event('tabwire-timer'));
  /** Whether the page is handling the answer to a request that the action made. */
  let isAnswering = false;
  /** @type {WeakSet<Response>} */
  const answers = new WeakSet();
  const isActionsDoing = () => depth > 0 || isAnswering || (window.event && window.event.type !== 'message');
  /** @param {unknown} value */
  const answered = (value) => {
    if (value instanceof Response) answers.add(value);
    if (!isAnswering) native.setTimeout.call(window, () => (isAnswering = false));
    isAnswering = true;
    return value;
  };
  /** @type {Record<string, (...values: any[]) => unknown>} */
  const wrappers = {
    setTimeout(callback, delay, ...rest) {
      const level = depth + 1;
      // A timer that sets itself again for ever is followed for two rounds only.
      const follows = level <= 2 && (anyTimer || isActionsDoing());
      if (!follows || typeof callback !== 'function' || delay > maxMs) {
        const id = native.setTimeout.call(window, callback, delay, ...rest);
        if (follows && delay <= 3000) later.set(id, performance.now() + Number(delay));
        return id;
      }
      const run = () => {
        depth = level;
        try {
          callback.apply(window, rest);
        } finally {
          depth = 0;
          finish(id);
        }
      };
      const id = native.setTimeout.call(window, run, delay);
      pending.set(id, Number(delay) || 0);
      return id;
    },
    clearTimeout(id) {
      finish(id);
      later.delete(id);
      return native.clearTimeout.call(window, id);
    },
    fetch(...values) {
      const answer = Reflect.apply(native.fetch, window, values);
      return isActionsDoing() ? answer.then(answered) : answer;
    },
    open(...values) {
      const [address, target, features] = values;
      const url = URL.parse(String(address ?? ''), document.baseURI);
      // The page gets null from such a call anyway, so it cannot tell who opens the tab.
      const isDetached =
        /\bno(opener|referrer)\b(?!\s*=)/i.test(String(features)) && !/^_(self|top|parent)$/i.test(target);
      if (!isDetached || !address || !url?.protocol.startsWith('http') || origin === 'null')
        return Reflect.apply(native.open, window, values);
      opened.push(url.href);
      return null;
    },
  };
  const global = /** @type {Record<string, any>} */ (window);
  /** @type {(() => unknown)[]} */
  const restorers = Object.entries(native).flatMap(([name, original]) => {
    // A page may have a variable of that name.
    if (typeof original !== 'function') return [];
    const wrapped = new Proxy(original, {
      apply: (_, self, values) => (live ? wrappers[name](...values) : Reflect.apply(original, self, values)),
    });
    Reflect.set(global, name, wrapped);
    return () => global[name] === wrapped && Reflect.set(global, name, original);
  });
  /** @type {string[]} */
  const read = [];
  for (const name of ['arrayBuffer', 'blob', 'body', 'bytes', 'clone', 'formData', 'json', 'text']) {
    const original = Object.getOwnPropertyDescriptor(Response.prototype, name);
    const part = original?.get ? 'get' : 'value';
    if (!original?.configurable) continue;
    const wrapped = new Proxy(original[part], {
      apply(method, self, values) {
        if (live && self instanceof Response) read.push(self.url);
        const content = Reflect.apply(method, self, values);
        return live && answers.has(self) && content instanceof Promise ? content.then(answered) : content;
      },
    });
    Object.defineProperty(Response.prototype, name, { [part]: wrapped });
    const isOurs = () => Object.getOwnPropertyDescriptor(Response.prototype, name)?.[part] === wrapped;
    restorers.push(() => isOurs() && Object.defineProperty(Response.prototype, name, original));
  }
  const remove = () => {
    live = false;
    for (const restore of restorers) restore();
  };
  native.setTimeout.call(window, remove, 15_000);
  return {
    remove,
    // As lines, since some libraries give every array a `toJSON`.
    answersRead: () => read.slice(-200).join('\n'),
    hasLaterTimer: () => [...later.values()].some((due) => due > performance.now()),
    takeOpened: () => opened.splice(0).join('\n'),
    /** @param {number} upToMs */
    hasTimers: (upToMs) => live && [...pending.values()].some((delay) => delay <= upToMs),
    hasOpened: () => opened.length > 0,
  };
}

export function shimHooks() {
  /** @type {Record<string, (...values: any[]) => unknown> | undefined} */
  let current;
  answer('hooks', (name, ...values) => {
    if (name !== 'start') return current?.[name](...values);
    current?.remove();
    current = hook(values[0], values[1]);
    return true;
  });
}
