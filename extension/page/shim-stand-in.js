// What `window.open` returns for a window that opens a moment later. From then on it passes everything to that window.

import { isOn } from './shim-kit.js';

/** @type {WeakMap<object, Window>} */
const faces = new WeakMap();
let hasFaces = false;
/** @type {PropertyKey[]} */
const WRITERS = ['open', 'write', 'writeln', 'close'];

/** A page knows its popup's messages by `event.source === popup`, also once the tab is the user's again. */
function showFacesInMessages() {
  const { get } = Object.getOwnPropertyDescriptor(MessageEvent.prototype, 'source') ?? {};
  if (hasFaces || !get) return;
  hasFaces = true;
  /** @type {ProxyHandler<typeof get>['apply']} */
  const apply = (real, event) => {
    const source = Reflect.apply(real, event, []);
    return faces.get(source) ?? source;
  };
  Object.defineProperty(MessageEvent.prototype, 'source', { get: new Proxy(get, { apply }) });
}

/**
 * Chrome's methods refuse a proxy as their `this`.
 * @param {any} owner
 * @param {PropertyKey} key
 */
function read(owner, key) {
  const value = owner[key];
  if (typeof value !== 'function') return faces.get(value) ?? value;
  const isChromes = !('prototype' in value) && Function.prototype.toString.call(value).includes('[native code]');
  return isChromes ? value.bind(owner) : value;
}

/** @param {() => void} openNow For a page that needs more of the window than can wait. */
export function standIn(openNow) {
  /** @type {any} */
  let popup;
  /** @type {(() => unknown)[]} */
  const orders = [];
  let isReleased = false;
  const order = (/** @type {() => unknown} */ step) => (isReleased ? step() : orders.push(step));
  const opened = () => {
    if (!popup) openNow();
    return popup;
  };
  const place = new Proxy(
    {},
    {
      get: (_, key) =>
        !isReleased && (key === 'assign' || key === 'replace')
          ? (/** @type {string} */ url) => void order(() => popup.location[key](url))
          : read(opened().location, key),
      set(_, key, value) {
        order(() => (popup.location[key] = value));
        return true;
      },
    },
  );
  /** @type {(() => unknown)[]} What the page has written into the window, which is there as soon as that is. */
  const writes = [];
  const write = (/** @type {() => unknown} */ step) => void (popup ? step() : writes.push(step));
  const sheet = new Proxy(
    {},
    {
      get: (_, key) =>
        !popup && WRITERS.includes(key)
          ? (/** @type {unknown[]} */ ...values) => {
              write(() => popup.document?.[key](...values));
              return key === 'open' ? sheet : undefined;
            }
          : read(opened().document, key),
      set(_, key, value) {
        if (key === 'title') write(() => Object.assign(popup.document ?? {}, { title: value }));
        else opened().document[key] = value;
        return true;
      },
      getPrototypeOf: () => Object.getPrototypeOf(opened().document),
    },
  );
  /** @type {Record<PropertyKey, unknown>} */
  const meanwhile = Object.assign(Object.create(null), {
    closed: false,
    document: sheet,
    blur() {},
    print: () => write(() => popup.print?.()),
  });
  /** @type {ProxyHandler<object>} */
  const handler = {
    get(_, key) {
      // Chrome would bring the window to the front.
      if (key === 'focus' && isOn()) return () => {};
      if (key === 'location' && !isReleased) return place;
      if (key === 'alert' && !popup) return (text = '') => void order(() => popup.alert?.(text));
      return !popup && (key in meanwhile || key === 'then') ? meanwhile[key] : read(opened(), key);
    },
    set(_, key, value) {
      if (key === 'location' || key === 'opener') order(() => (popup[key] = value));
      else opened()[key] = value;
      return true;
    },
    has: (_, key) => key in opened(),
    deleteProperty: (_, key) => delete opened()[key],
    getPrototypeOf: () => Object.getPrototypeOf(opened()),
  };
  const face = /** @type {Window} */ (new Proxy({}, handler));
  showFacesInMessages();
  return {
    face,
    isBlocked: () => Boolean(popup?.closed),
    /**
     * @param {Window | null} real Null where Chrome has blocked it.
     * @param {string} goal Where it has yet to be sent, if anywhere.
     */
    arrive(real, goal) {
      popup = real ?? { closed: true, location: { assign() {}, replace() {} }, close() {}, postMessage() {} };
      faces.set(popup, face);
      if (goal) orders.unshift(() => popup.location.replace(goal));
      for (const step of writes.splice(0)) step();
    },
    release() {
      isReleased = true;
      for (const step of orders.splice(0)) step();
    },
  };
}
