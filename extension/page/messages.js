// Keeps the alerts and toasts that the page shows, so that one which comes and goes between two readings is not lost.

import { Walk } from './collector-walk.js';
import { unshadowed } from './flat-tree.js';

const LIVE = '[role=alert], [role=status], [aria-live=polite], [aria-live=assertive]';
const LIKE_A_TOAST = /toast|snack|notif|alert|flash|message/i;
const NO_MESSAGE = '[role=menu], [role=listbox], [role=tooltip], [role=dialog], dialog, input, textarea, select';
const PROGRESS = /(…|\.\.\.|%)$|^loading/i;
const TEXT_LIMIT = 300;
const MESSAGE_LIMIT = 20;
/** Of a burst of changes, only so many are looked at. */
const CHANGE_LIMIT = 60;
/** A message fades in, so it is looked at twice. */
const LOOKS_MS = [20, 200];
/** Without a reading for this long the agent has left, and the page is left alone. */
const LIFETIME_MS = 300_000;

/** @typedef {{element: Element, text: string, seen: string, kind: string, isTold: boolean}} Message */

/** @type {Message[]} */
let messages = [];
/** @type {Set<Element>} */
let candidates = new Set();
let lastUse = 0;

const observer = new MutationObserver((changes) => {
  if (performance.now() - lastUse > LIFETIME_MS) return observer.disconnect();
  const isWaiting = candidates.size > 0;
  for (const { target, addedNodes } of changes.slice(-CHANGE_LIMIT)) {
    if (candidates.size > CHANGE_LIMIT) break;
    const changed = target instanceof Element ? target : target.parentElement;
    const live = changed && unshadowed(changed).closest(LIVE);
    // A region that holds several messages gets a block for each.
    const [first] = addedNodes;
    const added = first instanceof Element && (!live || unshadowed(first).matches('div, li')) ? first : undefined;
    if (added ?? live) candidates.add(/** @type {Element} */ (added ?? live));
    else if (changed && LIKE_A_TOAST.test(`${changed.id} ${changed.className}`)) candidates.add(changed);
  }
  if (isWaiting || candidates.size === 0) return;
  setTimeout(() => {
    const batch = candidates;
    candidates = new Set();
    const likely = [...batch].flatMap((element) => messageIn(element) ?? []);
    for (const element of likely) keep(element);
    if (likely.length > 0) setTimeout(() => likely.forEach(keep), LOOKS_MS[1]);
  }, LOOKS_MS[0]);
});

/**
 * The element, or the live region in it, if that may be a message.
 * @param {Element} element
 */
function messageIn(element) {
  const own = unshadowed(element);
  if (!own.isConnected || own.childElementCount > 10) return undefined;
  const live = own.closest(LIVE) ? element : own.querySelector(LIVE);
  if (live) return live;
  const floats = (/** @type {Element | null} */ each) => !!each && getComputedStyle(each).position === 'fixed';
  if (!LIKE_A_TOAST.test(`${own.id} ${own.className}`) && own.parentElement !== document.body) return undefined;
  const isFloating = floats(element) || floats(own.parentElement) || floats(own.parentElement?.parentElement ?? null);
  return isFloating && !own.closest(NO_MESSAGE) && !own.querySelector(NO_MESSAGE) ? element : undefined;
}

/**
 * What a person can read in it now.
 * @param {Element} element
 */
function shownText(element) {
  const own = unshadowed(element);
  if (!(own instanceof HTMLElement) || !own.checkVisibility({ opacityProperty: true, visibilityProperty: true }))
    return '';
  const { width, height, right, bottom } = own.getBoundingClientRect();
  if (width <= 2 || height <= 2 || right + scrollX <= 0 || bottom + scrollY < -500) return '';
  // A region for screen readers may cut off content that has a size of its own.
  if ((own.closest(LIVE)?.clientWidth ?? 0) === 1 || own.textContent.length > TEXT_LIMIT * 4) return '';
  // biome-ignore lint/performance/useDomNodeTextContent: hidden text must stay out of the message.
  return own.innerText.replace(/\s+/g, ' ').trim().toWellFormed();
}

/**
 * The text without any part that nobody can see.
 * @param {Element} element
 * @param {string} text
 */
function seenPart(element, text) {
  const walk = new Walk({}, { isBrief: true });
  walk.addElement(element, '');
  const records = String(walk.records).split('\x7f');
  if (!records.some((record) => record.startsWith('U'))) return text;
  const pieces = records.flatMap((record) => (/^[TP]/.test(record) ? record.slice(1) : []));
  return pieces
    .join(' ')
    .replace(/~(\w{4})/g, (_, unit) => String.fromCharCode(Number.parseInt(unit, 16)))
    .replace(/\s+/g, ' ')
    .trim()
    .toWellFormed();
}

/** @param {Element} element */
function keep(element) {
  const text = shownText(element);
  if (!/\p{L}/u.test(text) || text.length > TEXT_LIMIT || PROGRESS.test(text)) return;
  const shape = (/** @type {string} */ words) => words.replace(/\d+/g, '0');
  const overlaps = (/** @type {Message} */ known) => known.element.contains(element) || element.contains(known.element);
  const known = messages.find((each) => overlaps(each) && shape(each.text).includes(shape(text)));
  if (known && (known.element !== element || known.text === text)) return;
  const seen = seenPart(element, text);
  if (!seen) return;
  // A countdown is one message.
  if (known) return void Object.assign(known, { text, seen });
  const kind = unshadowed(element).closest('[role=alert], [role=status]')?.role ?? 'message';
  messages = [...messages.slice(1 - MESSAGE_LIMIT), { element, text, seen, kind, isTold: false }];
}

export function watchMessages() {
  lastUse = performance.now();
  observer.observe(document, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter: ['class', 'hidden'],
  });
}

/**
 * The messages that have gone untold.
 * @param {boolean} showsPage Whether the reply to this reading shows the others.
 */
export function takeMessages(showsPage) {
  watchMessages();
  for (const element of [...candidates].flatMap((each) => messageIn(each) ?? [])) keep(element);
  const gone = messages.filter(({ element, text }) => !shownText(element).includes(text));
  messages = messages.filter((each) => !gone.includes(each));
  for (const each of messages) each.isTold ||= showsPage;
  return gone.filter(({ isTold }) => !isTold).map(({ kind, seen }) => ({ kind, text: seen }));
}
