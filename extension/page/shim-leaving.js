// "Leave site?" without Chrome's dialog, which takes the user's window and which their space bar answers.
// The page's listeners are asked beforehand. If one objects, the navigation waits for the agent's answer, and after a yes
// the real event's objection is dropped. Where a page may hold the user's work, what is missed ends in Chrome's dialog.

import { copyOfForm, copyOfLink } from './shim-copies.js';
import { beforeSetting, isOn, replace, report } from './shim-kit.js';
import { afterWindow, isWindowWaiting, releaseWindow } from './shim-windows.js';

/** How long the agent's yes holds. */
const CONSENT_MS = 5000;
/** A form leaves a moment after it was submitted. */
const RESUME_MS = 50;

/** By then the debugger has left. */
const GATE_WAIT_MS = 3000;
const ASKING_MS = 500;
/** The gate needs this long to get in a request's way. */
const HEAD_START_MS = 100;
/** The origins that can have a service worker. */
const SECURE = /^https:|^http:\/\/(127(\.\d+){3}|\[::1\]|(.+\.)?localhost)(:|$)/;

const { setTimeout: wait, clearTimeout: stopWaiting } = window;

/** @type {{url: string, repeat: () => void, timer: number} | undefined} */
let gated;
/** @type {typeof gated} */
let unanswered;
/** @type {string | undefined} */
let cleared;
let hasTouchedFrame = false;
let consentUntil = 0;
let expectsForeignLeaving = false;
let isResuming = false;
/** @type {(() => void) | undefined} */
let waiting;

/** @type {WeakSet<Event>} The real events whose objection the gate is to uphold. */
const reported = new WeakSet();
/** @type {WeakSet<object>} Ours, around the page's handlers. */
const screens = new WeakSet();

const hasConsent = () => performance.now() < consentUntil;

/** @param {number} step */
function staysInDocument(step) {
  const { navigation } = window;
  return Boolean(step && navigation?.entries()[(navigation.currentEntry?.index ?? 0) + step]?.sameDocument);
}

/**
 * Whether Chrome would ask before this document goes.
 * @param {number} [step] Where it is to go in the history.
 */
export function objects(step = 0) {
  if (staysInDocument(step) || !navigator.userActivation.hasBeenActive || hasConsent()) return false;
  const event = document.createEvent('BeforeUnloadEvent');
  event.initEvent('beforeunload', false, true);
  return !dispatchEvent(event) || Boolean(event.returnValue);
}

/**
 * Asks the frames that this document can reach. Only the gate can ask the others.
 * @param {Window} parent
 * @returns {boolean}
 */
function frameObjects(parent) {
  return Array.from({ length: parent.length }, (_, index) => parent[index]).some((frame) => {
    try {
      if (Reflect.get(frame, Symbol.for('tabwire')).objects()) return true;
    } catch {
      // It is another site's.
    }
    return frameObjects(frame);
  });
}

/** Lets the document go. */
export function consent() {
  consentUntil = performance.now() + CONSENT_MS;
  screenHandler();
}

/**
 * Whether Chrome is not to hear of an objection to this event.
 * @param {Event} event
 */
function dropsObjection(event) {
  if (hasConsent()) return true;
  if (!expectsForeignLeaving || !event.isTrusted || !isOn() || !navigator.userActivation.hasBeenActive) return false;
  if (reported.has(event)) return true;
  reported.add(event);
  report({ kind: 'objection' });
  for (const end = performance.now() + HEAD_START_MS; performance.now() < end; );
  return true;
}

/** What a handler returns is an objection too. */
function screenHandler() {
  const handler = window.onbeforeunload;
  if (!handler || screens.has(handler)) return;
  /** @param {BeforeUnloadEvent} event */
  const screen = (event) => {
    const objection = handler.call(window, event) ?? undefined;
    return objection === undefined || dropsObjection(event) ? undefined : objection;
  };
  screens.add(screen);
  window.onbeforeunload = screen;
}

/**
 * A script of another site's frame can send this page away, and nothing tells of that before the real event. So the
 * objection is dropped, and the gate stops the request instead. The user's own closing of the tab looks just the same,
 * so a document that may hold their work keeps Chrome's dialog.
 * @param {number} usersUntil When the tab was last the user's, as `Date.now()`.
 */
export function expectForeignLeaving(usersUntil) {
  expectsForeignLeaving = performance.timeOrigin > usersUntil;
  if (expectsForeignLeaving) screenHandler();
}

/** Goes on with the page's own navigation. Without consent, Chrome asks. */
export function resume() {
  isResuming = true;
  setTimeout(() => (isResuming = false), RESUME_MS);
  const repeat = waiting;
  waiting = undefined;
  repeat?.();
}

/**
 * Holds a navigation of the page's own, if the page objects to it.
 * @param {() => void} repeat
 */
function holds(repeat) {
  if (isResuming || !isOn() || !(objects() || frameObjects(window))) return false;
  waiting = repeat;
  report({ kind: 'leave' });
  return true;
}

/** A frame that this document cannot reach has had input, which lets it object. */
export function noteTouchedFrame() {
  hasTouchedFrame = true;
}

/** The gate keeps the navigation until the agent has answered. */
export function awaitAnswer() {
  stopWaiting(gated?.timer);
  [unanswered, gated] = [gated, undefined];
}

/**
 * Goes on with a navigation that waited for the gate.
 * @param {boolean} [isGatesWord] Only that ends the wait for an answer.
 */
export function proceed(isGatesWord) {
  const { url, repeat, timer } = gated ?? (isGatesWord ? unanswered : undefined) ?? {};
  stopWaiting(timer);
  gated = unanswered = undefined;
  if (!repeat) return;
  afterWindow(() => {
    [cleared, waiting] = [url, repeat];
    resume();
  });
}

/**
 * Holds a navigation that a service worker could fetch behind the gate's back: a reload, or one to another site. It
 * also holds one to which another site's frame may object, since only the gate can ask that, and one that would end
 * this document while a window of its making waits.
 * @param {NavigateEvent} event
 * @param {() => void} repeat
 */
function waitsForGate({ navigationType, destination: { url } }, repeat) {
  const isCleared = url === cleared;
  cleared = undefined;
  const goal = new URL(url);
  const isAway = window === top && goal.hostname !== location.hostname && SECURE.test(goal.origin);
  const isReload = navigationType === 'reload';
  const mustWait = hasTouchedFrame || isWindowWaiting() || (isReload ? isSecureContext : isAway);
  const kind = mustWait && (isReload ? 'reload' : 'away');
  if (!kind || isCleared || !isOn() || navigationType === 'traverse') return false;
  gated = { url, repeat, timer: wait(proceed, GATE_WAIT_MS) };
  report({ kind, text: url });
  return true;
}

/**
 * Holds a navigation of which no `navigate` event tells in time, until the gate has asked every frame.
 * @param {() => void} navigate
 * @param {string} [goal]
 */
export function asksAllFrames(navigate, goal) {
  if (isResuming || !isOn() || !navigator.userActivation.hasBeenActive) return false;
  // An action waits for a timer that is set in the page's own way.
  const pause = setTimeout(() => {}, ASKING_MS);
  const repeat = () => {
    navigate();
    clearTimeout(pause);
  };
  stopWaiting(gated?.timer);
  gated = { url: '', repeat, timer: wait(proceed, GATE_WAIT_MS) };
  report({ kind: 'ask', text: goal });
  return true;
}

/** @param {NavigateEvent} event */
function repeater({ navigationType, destination, formData, sourceElement }) {
  const source = /** @type {HTMLButtonElement | null} */ (sourceElement);
  if (formData)
    return copyOfForm(source instanceof HTMLFormElement ? source : source?.form, source, formData, destination.url);
  if (navigationType === 'reload') return () => location.reload();
  return navigationType === 'replace' ? () => location.replace(destination.url) : copyOfLink(source, destination.url);
}

function holdNavigations() {
  const { navigation } = window;
  if (!navigation) return;
  /** Navigations that a router keeps within the document. */
  const routed = new WeakSet();
  replace(NavigateEvent.prototype, 'intercept', (real, event) => routed.add(event) && real());
  /** @param {NavigateEvent} event */
  const hold = (event) => {
    const stays = event.destination.sameDocument || event.downloadRequest !== null || routed.has(event);
    if (stays || event.defaultPrevented) return;
    if (!event.cancelable) return releaseWindow();
    // A later navigation takes the place of an earlier one.
    stopWaiting(gated?.timer);
    gated = undefined;
    const repeat = repeater(event);
    if (holds(repeat) || waitsForGate(event, repeat)) event.preventDefault();
    else releaseWindow();
  };
  const listen = navigation.addEventListener.bind(navigation, 'navigate', /** @type {EventListener} */ (hold));
  listen();
  // Only the last listener knows what the page's routers did.
  replace(navigation, 'addEventListener', (real) => {
    real();
    navigation.removeEventListener('navigate', hold);
    listen();
  });
  // A step through the history cannot be cancelled once it has begun.
  for (const [name, step] of Object.entries({ back: -1, forward: 1, go: 0 })) {
    replace(History.prototype, name, (real, _, steps) => {
      if (staysInDocument(step || Number(steps))) return real();
      if (!holds(real) && !((hasTouchedFrame || window !== top) && asksAllFrames(real))) real();
    });
  }
}

export function shimLeaving() {
  replace(BeforeUnloadEvent.prototype, 'preventDefault', (real, event) => dropsObjection(event) || real());
  beforeSetting(BeforeUnloadEvent.prototype, 'returnValue', (text, event) => text !== '' && dropsObjection(event));
  beforeSetting(window, 'onbeforeunload', () => expectsForeignLeaving && queueMicrotask(screenHandler));
  holdNavigations();
  if (window === top || window.frameElement) return;
  // This frame's own script, or its parent's, may send it away unannounced. It is new, so it holds nothing of the user's.
  expectsForeignLeaving = !document.documentElement;
  const noteInput = () => isOn() && report({ kind: 'touched' });
  for (const type of ['pointerdown', 'keydown', 'beforeinput'])
    addEventListener(type, noteInput, { capture: true, once: true });
  // It had input before the shims came, and they are on in a moment.
  if (navigator.userActivation.hasBeenActive) queueMicrotask(noteInput);
}
