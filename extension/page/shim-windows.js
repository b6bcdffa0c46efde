// Chrome puts every window that a page opens in front of the user. It makes one exception, for a window that is opened
// while a key with Control is being handled. So the opening waits a moment for the worker, which can send such a key.

import { copyOfForm, copyOfLink } from './shim-copies.js';
import { isOn, listenUnnoted, replace, report } from './shim-kit.js';
import { takesAppLink } from './shim-prompts.js';
import { standIn } from './shim-stand-in.js';

/**
 * `asked` is as the page asked. `apart` is in a window of its own, whose closing gives the focus back to whoever had it.
 * That one stays blank until `releaseWindow`, so that no page gets the keys which the user types meanwhile.
 * @typedef {'asked' | 'apart'} Way
 */

const WORKER_WAIT_MS = 2000;
const HOLD_MS = 10_000;
const KEY_EVENTS = ['keydown', 'keypress', 'keyup', 'beforeinput'];
/** tabwire has put the user's tab back by then. */
const SHIELD_MS = 500;

const { open: nativeOpen, setTimeout: wait, clearTimeout: stopWaiting } = window;

/** @type {{name: string, open?: (way: Way, isHeld?: boolean) => void, isHeld?: boolean, steps: (() => void)[], timer: number} | undefined} */
let waiting;
/** @type {Map<string, Window>} */
const named = new Map();
let isReplaying = false;
/** Whether the click that may be sending a form forces a window. */
let isForcing = false;
/** @type {(navigate: () => void, goal: string) => boolean} */
let holdLeaving;

/** @param {() => void} step */
function replay(step) {
  isReplaying = true;
  try {
    step();
  } finally {
    isReplaying = false;
  }
}

/** @param {Way} [way] */
export function openWindow(way = 'apart') {
  const open = waiting?.open;
  if (!waiting || !open) return;
  waiting.open = undefined;
  const { isHeld } = waiting;
  replay(() => open(way, isHeld));
  if (way === 'asked' && !isHeld) releaseWindow();
}

/**
 * Keeps the window blank until `releaseWindow`, whichever way it opens, so that the debugger gets there first.
 * @returns {boolean} False where it is on its way already.
 */
export function holdWindow() {
  if (!waiting) return false;
  stopWaiting(waiting.timer);
  Object.assign(waiting, { isHeld: true, timer: wait(releaseWindow, HOLD_MS) });
  return true;
}

export function isWindowWaiting() {
  return Boolean(waiting);
}

/** @param {() => void} step Runs once no window waits. */
export function afterWindow(step) {
  if (waiting) waiting.steps.push(step);
  else step();
}

/** Lets the window go where it was sent. */
export function releaseWindow() {
  openWindow();
  const { steps = [], timer } = waiting ?? {};
  waiting = undefined;
  stopWaiting(timer);
  steps.forEach(replay);
}

/**
 * @param {string} name
 * @param {string} goal
 * @param {(way: Way, isHeld?: boolean) => void} open
 * @param {(() => void)[]} steps
 */
function postpone(name, goal, open, steps) {
  waiting = { name, open, steps, timer: wait(releaseWindow, WORKER_WAIT_MS) };
  const hearsKeys = document.hasFocus() && !document.activeElement?.matches('iframe, frame, embed, object');
  report({ kind: 'window', text: goal, hearsKeys });
}

/**
 * @param {string} name
 * @param {Window} [root]
 * @returns {boolean}
 */
function namesFrame(name, root = window.top ?? window) {
  const frames = Array.from({ length: root.length }, (_, index) => root[index]);
  try {
    if (frames.includes(Reflect.get(root, name)) || root.name === name) return true;
  } catch {
    // Another site's window tells only the names that it has.
  }
  return frames.some((frame) => namesFrame(name, frame));
}

/** Only trying tells whether a sandbox allows popups, and a page must learn at once that it has none. */
function isSandboxed() {
  try {
    // No page may do this, but a sandboxed one is given another reason.
    Reflect.set(document, 'domain', '');
  } catch (error) {
    return String(error).includes('sandbox');
  }
  return false;
}

/**
 * Without a gesture, Chrome opens none.
 * @param {string} target
 */
function opensWindow(target) {
  const isElsewhere = target && !/^_(self|top|parent)$/i.test(target) && !namesFrame(target);
  return isOn() && !isReplaying && isElsewhere && navigator.userActivation.isActive;
}

/**
 * A new window may be in front for a moment, before tabwire can get into it.
 * @param {Window | null} popup
 */
function shield(popup) {
  try {
    if (popup?.opener !== window || popup.location.href !== 'about:blank') return popup;
  } catch {
    // It is an older window, of another site.
    return popup;
  }
  replace(popup, 'print', () => report({ kind: 'print' }));
  // Nobody can answer a dialog that opened before the debugger came, so until then the opener asks.
  for (const name of ['alert', 'confirm', 'prompt']) {
    replace(popup, name, (real, _, ...values) =>
      Symbol.for('tabwire') in popup ? real() : Reflect.get(window, name)(...values),
    );
  }
  const signal = AbortSignal.timeout(SHIELD_MS);
  /** @param {Event} event */
  const swallow = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const listen = () => {
    for (const type of KEY_EVENTS) popup.addEventListener(type, swallow, { capture: true, signal });
  };
  listen();
  // Writing into the window drops its listeners.
  queueMicrotask(listen);
  return popup;
}

/**
 * Opens a blank window that is to have no opener. Chrome would give no hold on one that has none from the start.
 * @param {string} url
 * @param {string} name
 * @param {string} features
 * @returns {() => void} Sends it on its way.
 */
function openDetached(url, name, features) {
  const popup = shield(nativeOpen.call(window, '', name, features.replace(/\bno(opener|referrer)\b[^,]*/gi, '')));
  if (popup) popup.opener = null;
  return () => {
    if (!popup || !url || url === 'about:blank') return;
    if (!/\bnoreferrer\b/i.test(features)) return popup.location.replace(url);
    Object.assign(popup.document.createElement('a'), { href: url, rel: 'noreferrer' }).click();
  };
}

/**
 * @param {() => Window | null} real
 * @param {unknown} address
 * @param {unknown} target
 * @param {unknown} features
 */
function open(real, address = '', target = '', features = '') {
  if (address && takesAppLink(address)) return null;
  // One gesture opens one window.
  releaseWindow();
  const [name, url] = [String(target) || '_blank', address ? URL.parse(String(address), document.baseURI)?.href : ''];
  const known = named.get(name);
  // Chrome would bring that window to the front.
  if (known && !known.closed && url !== undefined) return url ? Object.assign(known, { location: url }) : known;
  if (url === undefined || !opensWindow(name)) return shield(real());
  const isDetached = /\bno(opener|referrer)\b(?!\s*=\s*(0|no|false))/i.test(String(features));
  const { face, arrive, release, isBlocked } = standIn(openWindow);
  /** @type {(way: Way, isHeld?: boolean) => void} */
  const openReal = (way, isHeld) => {
    const wishes = way === 'apart' ? `${features},popup=1` : String(features);
    if (isHeld && isDetached) return void waiting?.steps.push(openDetached(url, name, wishes));
    const startsBlank = isHeld || (way === 'apart' && !isDetached);
    arrive(
      shield(nativeOpen.call(window, startsBlank ? '' : url, name, wishes)),
      startsBlank && url !== 'about:blank' ? url : '',
    );
  };
  postpone(name, url, openReal, [release]);
  if (isSandboxed()) openWindow();
  if (isDetached || isBlocked()) return null;
  if (name.toLowerCase() !== '_blank') named.set(name, face);
  return face;
}

/**
 * Takes over a link or a form that would open a window, or replace another site's page.
 * @param {string} target
 * @param {DOMTokenList} rel
 * @param {string} goal
 * @param {() => (target: string) => void} copy Keeps it as it is now, to be followed later.
 */
function takes(target, rel, goal, copy) {
  if (waiting?.name === target && target !== '_blank' && !isReplaying) {
    const follow = copy();
    waiting.steps.push(() => follow(target));
    return true;
  }
  if (!/^(https?|blob):/.test(goal)) return false;
  if (isOn() && /^_(top|parent)$/i.test(target) && window !== top && !window.frameElement) {
    const follow = copy();
    return holdLeaving(() => follow(target), goal);
  }
  if (!opensWindow(target)) return false;
  releaseWindow();
  if (!navigator.userActivation.isActive) return false;
  const follow = copy();
  const isBlank = target.toLowerCase() === '_blank';
  const keepsOpener = isBlank ? rel.contains('opener') : !rel.contains('noopener') && !rel.contains('noreferrer');
  const name = isBlank ? `window-${Math.random()}` : target;
  /** @type {Window | null} */
  let popup = null;
  const send = () => {
    follow(popup ? name : target);
    if (popup && isBlank) Object.assign(popup, { name: '' }, keepsOpener ? {} : { opener: null });
  };
  postpone(
    target,
    goal,
    (way, isHeld) => {
      if (way === 'apart' || isHeld)
        popup = shield(nativeOpen.call(window, '', name, way === 'apart' ? 'popup=1' : ''));
    },
    [send],
  );
  return true;
}

const baseTarget = () => document.querySelector('base[target]')?.getAttribute('target') ?? '';

/**
 * Whether Chrome would open a window for this click, whatever its target says.
 * @param {MouseEvent} click
 */
function forcesWindow(click) {
  const hasCommand = navigator.platform.startsWith('Mac') ? click.metaKey : click.ctrlKey;
  return hasCommand || click.shiftKey || click.button === 1;
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} [submitter]
 */
function takesForm(form, submitter) {
  // A field's name hides the form's property of that name.
  const setting = (/** @type {string} */ name) => submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name);
  const goal = URL.parse(setting('action') || document.URL, document.baseURI)?.href;
  if (!goal || !form.isConnected || setting('method')?.toLowerCase() === 'dialog') return false;
  const copy = () => copyOfForm(form, submitter, new FormData(form, submitter), goal, setting('method') ?? 'get');
  return takes(isForcing ? '_blank' : (setting('target') ?? baseTarget()), form.relList, goal, copy);
}

/** @param {MouseEvent} event */
function takesLink(event) {
  const link = event
    .composedPath()
    .find((each) => each instanceof HTMLAnchorElement || each instanceof HTMLAreaElement);
  if (!link || link.hasAttribute('download') || event.button > 1) return false;
  return takes(forcesWindow(event) ? '_blank' : link.target || baseTarget(), link.relList, link.href, () =>
    copyOfLink(link, link.href),
  );
}

/**
 * Lets `take` have an event that none of the page's listeners has cancelled.
 * @param {EventTarget} root
 * @param {string} type
 * @param {(event: any) => boolean} take
 * @param {AddEventListenerOptions} [options]
 */
function afterListeners(root, type, take, options) {
  /** @param {Event} event */
  const join = (event) => {
    const path = isOn() && !isReplaying ? event.composedPath() : [];
    for (const stage of path) {
      /** @param {Event} bubbled */
      const whenLast = (bubbled) => {
        const isLast = bubbled === event && (stage === path.at(-1) || event.cancelBubble);
        if (isLast && !event.defaultPrevented && take(event)) event.preventDefault();
      };
      listenUnnoted.call(stage, type, whenLast, { once: true });
    }
  };
  root.addEventListener(type, join, { capture: true, ...options });
}

/** @param {typeof holdLeaving} hold For a link or a form that would send another site's page away. */
export function shimWindows(hold) {
  holdLeaving = hold;
  replace(window, 'open', (real, _, ...values) => open(real, ...values.map((each) => each ?? undefined)));
  replace(HTMLFormElement.prototype, 'submit', (real, form) => void (takesForm(form) || real()));
  replace(HTMLElement.prototype, 'click', (real, element) => {
    if (element instanceof HTMLAnchorElement && !element.isConnected)
      afterListeners(element, 'click', takesLink, { once: true });
    real();
  });
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    if (event.key !== 'F24' || !event.ctrlKey) return;
    event.stopImmediatePropagation();
    openWindow('asked');
  };
  /** @param {MouseEvent} event */
  const noteClick = (event) => {
    isForcing = forcesWindow(event);
    if (isForcing) wait(() => (isForcing = false));
  };
  let listening = new AbortController();
  const listen = () => {
    listening.abort();
    listening = new AbortController();
    const { signal } = listening;
    afterListeners(document, 'submit', (event) => event.isTrusted && takesForm(event.target, event.submitter), {
      signal,
    });
    for (const type of ['click', 'auxclick']) afterListeners(document, type, takesLink, { signal });
    listenUnnoted.call(window, 'click', /** @type {EventListener} */ (noteClick), true);
    addEventListener('keyup', onKey, true);
  };
  listen();
  // `document.open` drops every listener, but no observer.
  new MutationObserver((changes) => changes.some(({ removedNodes }) => removedNodes.length) && listen()).observe(
    document,
    { childList: true },
  );
  // After any of these the worker may not get through, or the gesture has lapsed.
  for (const name of ['alert', 'confirm', 'prompt', 'close'])
    replace(window, name, (real) => [releaseWindow(), real()][1]);
}
