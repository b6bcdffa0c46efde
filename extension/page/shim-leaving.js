// "Leave site?" without Chrome's dialog, which takes the user's window and which their space bar answers.
// The page's listeners are asked beforehand. If one objects, the navigation waits for the agent's answer, and only after
// a yes is the real event's objection dropped. So whatever is missed here ends in Chrome's dialog, never in lost work.

import { beforeSetting, isOn, replace, report } from './shim-kit.js';

/** How long the agent's yes holds. */
const CONSENT_MS = 5000;
/** A form leaves a moment after it was submitted. */
const RESUME_MS = 50;

let consentUntil = 0;
let isResuming = false;
/** @type {(() => void) | undefined} */
let waiting;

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

/** Lets the document go. */
export function consent() {
  consentUntil = performance.now() + CONSENT_MS;
  const handler = window.onbeforeunload;
  // What a handler returns is an objection too.
  if (handler) {
    window.onbeforeunload = (event) => {
      const objection = handler.call(window, event);
      return hasConsent() ? undefined : objection;
    };
  }
}

/** Goes on with the page's own navigation. Without consent, Chrome asks. */
export function resume() {
  isResuming = true;
  setTimeout(() => (isResuming = false), RESUME_MS);
  waiting?.();
  waiting = undefined;
}

/**
 * Holds a navigation of the page's own, if the page objects to it.
 * @param {() => void} repeat
 */
function holds(repeat) {
  if (isResuming || !isOn() || !objects()) return false;
  waiting = repeat;
  report({ kind: 'leave' });
  return true;
}

/**
 * Sends a form's data as it was when the form was submitted.
 * @param {NavigateEvent} event
 */
function resubmitter({ destination, formData, sourceElement }) {
  const source = /** @type {HTMLButtonElement | null} */ (sourceElement);
  const original = source instanceof HTMLFormElement ? source : source?.form;
  const form = Object.assign(document.createElement('form'), {
    action: destination.url,
    method: 'post',
    target: '_self',
  });
  form.hidden = true;
  form.enctype = source?.getAttribute('formenctype') ?? original?.getAttribute('enctype') ?? '';
  form.acceptCharset = original?.getAttribute('accept-charset') ?? '';
  form.addEventListener('formdata', (event) => {
    event.stopPropagation();
    for (const [name, value] of formData ?? []) event.formData.append(name, value);
  });
  return () => document.documentElement.appendChild(form).submit();
}

/** @param {NavigateEvent} event */
function repeater(event) {
  const { navigationType, destination } = event;
  if (event.formData) return resubmitter(event);
  if (navigationType === 'reload') return () => location.reload();
  const link = Object.assign(document.createElement('a'), { href: destination.url, target: '_self' });
  for (const name of ['rel', 'referrerpolicy']) link.setAttribute(name, event.sourceElement?.getAttribute(name) ?? '');
  return navigationType === 'replace' ? () => location.replace(destination.url) : () => link.click();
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
    if (!stays && event.cancelable && !event.defaultPrevented && holds(repeater(event))) event.preventDefault();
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
      if (staysInDocument(step || Number(steps)) || !holds(real)) real();
    });
  }
}

export function shimLeaving() {
  replace(BeforeUnloadEvent.prototype, 'preventDefault', (real) => hasConsent() || real());
  beforeSetting(BeforeUnloadEvent.prototype, 'returnValue', hasConsent);
  holdNavigations();
}
