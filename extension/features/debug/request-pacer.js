// Chrome reports the requests of a task all at once when it ends, ahead of other sessions' commands, and a page can
// make them far faster than Chrome reports them. So a page that makes very many waits for its own reports.

import { ignore } from '../../base/failure.js';
import { targetAttached } from '../../gate/index.js';
import { addStandIn } from './stand-ins.js';

const SETTINGS = {
  /** Requests at once, and then each second, that are left alone. */
  burst: 500,
  perSecond: 200,
  /** Past that, the page waits after so many starts and ends. */
  batch: 200,
  /** Then it stands still for this share of the time that it waited. */
  lingering: 1,
  /** Markup that took less time has too few images to matter. */
  markupMs: 5,
  notice: 'tabwire slows this page while it makes so many requests',
};

/**
 * Runs in the page's own world. It only ever blocks, so each request is made as it would have been, and in order.
 * @param {string} undo
 * @param {typeof SETTINGS} settings
 */
function paceRequests(undo, { burst, perSecond, batch, lingering, markupMs, notice }) {
  if (!dispatchEvent(new Event(`${undo}-probe`, { cancelable: true }))) return;
  // The page may replace any of these.
  const [now, soon, apply, listen, Bytes] = [Date.now, queueMicrotask, Reflect.apply, addEventListener, Blob];
  const { createObjectURL, revokeObjectURL } = URL;
  const { debug } = /** @type {{context(): Console}} */ (/** @type {unknown} */ (console)).context();
  const listening = new AbortController();
  const { signal } = listening;
  let steps = 0;

  /** Gives a function that counts a call, and says whether there have been too many. */
  const meter = () => {
    let [left, at] = [burst, now()];
    return () => {
      const time = now();
      left = Math.min(burst, left + (Math.max(0, time - at) * perSecond) / 1000);
      at = time;
      if (left < 1) return !signal.aborted;
      left -= 1;
      return false;
    };
  };
  const isFlooding = meter();
  const step = () => {
    if (++steps % batch) return;
    // A console message makes Chrome send the events that it holds.
    debug(notice);
    // This blocks until the browser process answers, which it does after passing those events on.
    const from = now();
    revokeObjectURL(createObjectURL(new Bytes()));
    // The extension is slower to take them in. A clock that the page has stopped gives no time to wait.
    for (const until = now() + (now() - from) * lingering; now() < until; );
  };

  /**
   * @param {object} owner
   * @param {string} name
   * @param {(call: () => any, self: any, values: unknown[]) => unknown} paced Makes the call while there are too many.
   */
  const wrap = (owner, name, paced, areTooMany = isFlooding) => {
    const original = Object.getOwnPropertyDescriptor(owner, name) ?? {};
    const part = original.set ? 'set' : 'value';
    if (!original.configurable || typeof original[part] !== 'function') return;
    /** @type {ProxyHandler<Function>['apply']} */
    const trap = (method, self, values) => paced(() => apply(method, self, values), self, values);
    const proxy = new Proxy(original[part], {
      // Without a trap the call has no frame of ours, so a request's initiator and an error's stack stay the page's.
      get apply() {
        return areTooMany() ? trap : undefined;
      },
    });
    Object.defineProperty(owner, name, { [part]: proxy });
    signal.addEventListener('abort', () => {
      if (Object.getOwnPropertyDescriptor(owner, name)?.[part] === proxy) Reflect.defineProperty(owner, name, original);
    });
  };

  wrap(globalThis, 'fetch', (call) => {
    step();
    const answer = call();
    // In a lent tab, `fetch` may be the page's own already.
    return answer instanceof Promise ? answer.finally(step) : answer;
  });
  wrap(XMLHttpRequest.prototype, 'send', (call, request) => {
    step();
    call();
    apply(listen, request, ['loadend', step, { once: true }]);
  });
  // An image starts to load in a microtask.
  wrap(HTMLImageElement.prototype, 'src', (call) => {
    call();
    soon(step);
  });
  /** @type {Parameters<typeof wrap>[2]} */
  const setAttribute = (call, _, [name]) => {
    call();
    if (name === 'src' && isFlooding()) soon(step);
  };
  const { setAttribute: setUnpaced } = Element.prototype;
  wrap(Element.prototype, 'setAttribute', setAttribute, meter());

  // Markup queues the loads of all its images in a row. Setting a source again queues it anew, with room for steps.
  let markupFrom = 0;
  const spreadImages = () => {
    const images = now() - markupFrom < markupMs ? [] : [...document.images];
    const inline = images.filter(
      ({ complete, src, loading }) => !complete && loading !== 'lazy' && src.startsWith('data:'),
    );
    markupFrom = 0;
    for (const image of inline.length > burst ? inline : []) {
      apply(setUnpaced, image, ['src', image.getAttribute('src')]);
      soon(step);
    }
  };
  const beforeMarkup = () => {
    if (!markupFrom) soon(spreadImages);
    markupFrom ||= now();
    return false;
  };
  for (const name of ['innerHTML', 'outerHTML', 'insertAdjacentHTML', 'setHTMLUnsafe'])
    wrap(Element.prototype, name, (call) => call(), beforeMarkup);
  addEventListener(`${undo}-probe`, (event) => event.preventDefault(), { signal });
  addEventListener(undo, () => listening.abort(), { signal });
}

export function paceRequestFloods() {
  targetAttached.on((tab, sessionId) => addStandIn(tab, sessionId, paceRequests, SETTINGS).catch(ignore));
}
