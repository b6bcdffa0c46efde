// Notes the elements that get listeners for clicks, which no script can ask afterwards. `collector-listeners.js` takes them.

import { answer, beforeUse, isOn } from './shim-kit.js';

const { CustomEvent, dispatchEvent, Element, ShadowRoot } = window;
const CLICKS = ['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup'];
const WAITING_LIMIT = 50_000;

/**
 * @param {Element} element
 * @returns {boolean}
 */
function isInClosedRoot(element) {
  const root = Element.prototype.getRootNode.call(element);
  return root instanceof ShadowRoot && (root.mode === 'closed' || isInClosedRoot(root.host));
}

/**
 * Without running a getter, which pages use to find out what the browser reads.
 * @param {unknown} options
 */
function signalOf(options) {
  return Object.getOwnPropertyDescriptor(options ?? false, 'signal')?.value;
}

export function shimListeners() {
  /**
   * Each element's listeners until it has been told of, and then none.
   * @type {WeakMap<Element, [type: string, listener: unknown, signal?: AbortSignal][] | null>}
   */
  const listeners = new WeakMap();
  /** @type {WeakRef<Element>[]} */
  let waiting = [];
  /** It grows whenever there may be listeners that only the debugger can point out. */
  let missed = document.documentElement ? 1 : 0;

  /** @type {(target: unknown, type: string, listener: unknown, options?: any) => void} */
  const add = (target, type, listener, options) => {
    if (!CLICKS.includes(type) || !(target instanceof Element) || !listener || listeners.get(target) === null) return;
    if (!isOn() || waiting.length >= WAITING_LIMIT) return void missed++;
    if (!listeners.has(target)) waiting.push(new WeakRef(target));
    listeners.set(target, [...(listeners.get(target) ?? []).slice(-20), [type, listener, signalOf(options)]]);
  };
  /** @type {(target: any, type: string, listener?: unknown) => void} */
  const remove = (target, type, listener) => {
    const stay = listeners.get(target)?.filter((each) => each[0] !== type || each[1] !== listener);
    if (stay) listeners.set(target, stay);
  };
  beforeUse('EventTarget', 'addEventListener', add);
  beforeUse('EventTarget', 'removeEventListener', remove);
  for (const type of CLICKS) {
    /** @type {(target: unknown, handler: unknown) => void} */
    const set = (target, handler) => (typeof handler === 'function' ? add : remove)(target, type, 'handler');
    for (const owner of ['HTMLElement', 'SVGElement']) beforeUse(owner, `on${type}`, set, ['set']);
  }

  answer('listeners', () => {
    const all = waiting;
    waiting = [];
    for (const reference of all) {
      const element = reference.deref();
      if (!element) continue;
      if (!listeners.get(element)?.some(([, , signal]) => !signal?.aborted)) listeners.delete(element);
      else if (!element.isConnected) waiting.push(reference);
      else {
        listeners.set(element, null);
        if (isInClosedRoot(element)) missed++;
        else dispatchEvent.call(element, new CustomEvent('tabwire-listens', { composed: true }));
      }
    }
    return missed;
  });
}
