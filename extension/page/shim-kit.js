// What the shims share. Unlike the rest of this folder they run in the page's own world, where the page can undo
// them or forge their reports. They spare the user; they keep no page from anything.

/**
 * @typedef {object} Report
 * @property {'print' | 'copying' | 'copy' | 'paste' | 'app' | 'permission' | 'modal' | 'kept' | 'touched' | 'objection'
 *   | 'leave' | 'reload' | 'away' | 'ask' | 'window'} kind With the last five, the shim waits for the gate.
 * @property {string} [text]
 * @property {boolean} [hearsKeys]
 */

const global = /** @type {Record<string, any>} */ (window);
const { CustomEvent, dispatchEvent } = window;
const { parse, stringify } = JSON;
const now = Date.now;

/** @type {((report: string) => void) | undefined} */
let binding;
let lease = { from: 0, until: 0 };

/**
 * The shims work only for a short while at a time, so that a page which tabwire has lost is soon itself again.
 * @param {typeof lease} next
 */
export function renew(next) {
  if (next.from >= lease.from) lease = next;
  binding = global.tabwireShim ?? binding;
  delete global.tabwireShim;
}

export function isOn() {
  return Boolean(binding) && now() < lease.until;
}

/** @param {Report} what */
export function report(what) {
  binding?.(stringify(what));
}

/**
 * Puts `shim` in a method's place. It gets a function that makes the real call, then `this` and the arguments.
 * @param {any} owner Nothing where this browser or page lacks the feature.
 * @param {string} name
 * @param {(real: () => any, self: any, ...values: any[]) => unknown} shim
 */
export function replace(owner, name, shim) {
  if (typeof owner?.[name] !== 'function') return;
  owner[name] = new Proxy(owner[name], {
    apply(method, self, values) {
      const real = () => Reflect.apply(method, self, values);
      return isOn() ? shim(real, self, ...values) : real();
    },
  });
}

/**
 * Lets `takes` have a property's new value first. The real setter runs unless it returns true.
 * @param {object} owner
 * @param {string} name
 * @param {(value: any, self: any) => unknown} takes
 */
export function beforeSetting(owner, name, takes) {
  const { set } = Object.getOwnPropertyDescriptor(owner, name) ?? {};
  if (!set) return;
  /** @type {ProxyHandler<typeof set>['apply']} */
  const apply = (real, self, values) => (isOn() && takes(values[0], self)) || Reflect.apply(real, self, values);
  Object.defineProperty(owner, name, { set: new Proxy(set, { apply }) });
}

/** @param {string} name */
export function prototypeOf(name) {
  return global[name]?.prototype;
}

/** What a page gets when a person says no. */
export function refusal(name = 'NotAllowedError') {
  return Promise.reject(new DOMException('The user did not allow it.', name));
}

/**
 * Runs `note` before each use of a method or accessor. It changes nothing, so it need not go idle with the other shims.
 * @param {string} type
 * @param {string} names
 * @param {(self: any, ...values: any[]) => void} note
 */
export function beforeUse(type, names, note, parts = ['value', 'get', 'set']) {
  const owner = type === 'window' ? window : (prototypeOf(type) ?? {});
  /** @type {ProxyHandler<any>['apply']} */
  const apply = (real, self, values) => {
    note(self, ...values);
    return Reflect.apply(real, self, values);
  };
  for (const name of names.split(' ')) {
    /** @type {Record<string, any>} */
    const described = Object.getOwnPropertyDescriptor(owner, name) ?? {};
    for (const part of parts.filter((each) => described[each]))
      Object.defineProperty(owner, name, { [part]: new Proxy(described[part], { apply }) });
  }
}

/** As it was before the shims, so that a listener of ours does not count as the page's. */
export const listenUnnoted = EventTarget.prototype.addEventListener;

/**
 * Answers our own world's `askShim`. Only text passes between two worlds.
 * @param {string} shim
 * @param {(...values: any[]) => unknown} give
 */
export function answer(shim, give) {
  /** @param {Event} event */
  const reply = (event) => {
    try {
      const detail = stringify(give(...parse(/** @type {CustomEvent} */ (event).detail)));
      dispatchEvent.call(window, new CustomEvent('tabwire-answer', { detail }));
    } catch {
      // A page that has broken a shim gets no error of ours, and the asker does without.
    }
  };
  const listen = () => listenUnnoted.call(window, `tabwire-${shim}`, reply);
  listen();
  // `document.open` drops every listener, but no observer.
  new MutationObserver(listen).observe(document, { childList: true });
}
