// Follows what an action sets off in this document, and heads off what would disturb the user.

import { Calm, otherTasks } from './calm.js';
import { doc, elementById, idOf } from './elements.js';
import { shadowOf, unshadowed } from './flat-tree.js';
import { hasFocus } from './focus.js';
import { closest, elementAt, focusedElement, lineage } from './hit-test.js';
import { hasOpened, hasTimers } from './hooks.js';
import { Traces } from './traces.js';

const INPUT_EVENTS = ['pointermove', 'pointerdown', 'pointerup', 'wheel', 'keydown', 'keyup'];
const MAX_LINKS = 5;
/** Should the debugger leave in mid-action, the user's own clicks must soon be left alone. */
const LIFETIME_MS = 15_000;

class Watch {
  stop = new AbortController();
  calm = new Calm();
  observer = new MutationObserver((changes) => this.take(changes));
  /** @type {{url: string, referrer: string}[]} */
  links = [];
  /** @type {Set<HTMLInputElement>} */
  invalid = new Set();
  dragging = false;

  /** @param {Element | null} element The one that gets the input. */
  constructor(element) {
    this.element = element;
    this.traces = new Traces(element);
  }

  /** @param {MutationRecord[]} changes */
  take(changes) {
    for (const change of changes) {
      this.calm.noteChange(change.target);
      this.traces.take(change);
    }
  }

  /**
   * @param {EventTarget} target
   * @param {string} type
   * @param {(event: any) => void} listener
   */
  listen(target, type, listener) {
    target.addEventListener(type, listener, { capture: true, signal: this.stop.signal });
  }

  /**
   * Calls `listener` after the page's own listeners, unless one of them has cancelled the event.
   * @param {string} type
   * @param {(event: MouseEvent) => void} listener
   */
  listenLast(type, listener) {
    this.listen(window, type, (/** @type {MouseEvent} */ event) => {
      for (const stage of event.composedPath()) {
        /** @param {Event} bubbled */
        const whenLast = (bubbled) => {
          if (bubbled === event && (stage === window || event.cancelBubble) && !event.defaultPrevented) listener(event);
        };
        stage.addEventListener(type, whenLast, { once: true, signal: this.stop.signal });
      }
    });
  }

  /**
   * Chrome brings the tab of a link to the front, so the worker opens it instead.
   * @param {MouseEvent} event
   */
  divertLink(event) {
    const [seen] = event.composedPath();
    // Only a closed root hides the link from the event, and a hit test lays the whole page out.
    const isHost = seen instanceof Element && shadowOf(seen);
    const hit = isHost && (event.detail > 0 ? elementAt(event.clientX, event.clientY) : focusedElement());
    const link = closest(
      hit && lineage(hit).includes(/** @type {Element} */ (seen)) ? hit : /** @type {Element} */ (seen),
      'a[href], area[href]',
    );
    if (!(link instanceof HTMLAnchorElement || link instanceof HTMLAreaElement) || event.button === 2) return;
    const target = link.target || document.querySelector('base[target]')?.getAttribute('target') || '';
    const isForced = event.ctrlKey || event.metaKey || event.shiftKey || event.button === 1;
    const isPlainBlank = target.toLowerCase() === '_blank' && !link.relList.contains('opener');
    if (!(isForced || isPlainBlank) || !/^https?:$/.test(link.protocol) || link.hasAttribute('download')) return;
    // A sandboxed frame may not be allowed to open tabs at all.
    if (origin === 'null' || this.links.length >= MAX_LINKS) return;
    event.preventDefault();
    const hidesReferrer =
      link.relList.contains('noreferrer') || link.referrerPolicy || document.querySelector('meta[name=referrer]');
    this.links.push({ url: link.href, referrer: hidesReferrer ? '' : `${origin}/` });
  }
}

/** @type {Watch | undefined} */
let current;

/** @param {number} [id] The element that gets the input. */
export function begin(id) {
  end();
  const element = elementById(id ?? 0) ?? focusedElement();
  const watch = new Watch(element);
  current = watch;
  const roots = new Set([document, ...lineage(element).map((each) => unshadowed(each).getRootNode())]);
  for (const root of roots) {
    watch.observer.observe(root, { subtree: true, childList: true, characterData: true, attributeOldValue: true });
    watch.listen(root, 'invalid', (event) => watch.invalid.add(event.target));
    watch.listen(root, 'submit', () => watch.invalid.clear());
    watch.listen(root, 'scroll', () => watch.calm.noteScroll());
    for (const type of ['input', 'wheel']) watch.listen(root, type, () => watch.traces.noteChange());
  }
  for (const type of INPUT_EVENTS) watch.listen(window, type, (event) => watch.calm.noteInput(event));
  watch.listen(window, 'pointerdown', () => watch.traces.pressed());
  watch.listen(window, 'keydown', () => watch.listen(window, 'scroll', () => watch.traces.noteChange()));
  watch.listenLast('click', (event) => watch.divertLink(event));
  watch.listenLast('auxclick', (event) => watch.divertLink(event));
  // Chrome's own menu would open over the user's work.
  watch.listenLast('contextmenu', (event) => event.preventDefault());
  watch.listenLast('dragstart', () => (watch.dragging = true));
  setTimeout(() => current === watch && end(), LIFETIME_MS);
}

/** Whether the page has begun an HTML drag. */
export function isDragging() {
  return !!current?.dragging;
}

/** The links that wait to be opened in new tabs. */
export function takeLinks() {
  return current?.links.splice(0) ?? [];
}

/**
 * Waits until the page has finished with the input, and tells whether that leaves anything to ask for.
 * @param {number} capMs
 * @param {import('./calm.js').Haste} haste
 */
export async function calm(capMs, haste) {
  const isCalm = (await current?.calm.wait(capMs, haste)) ?? true;
  return { isCalm, hasTimers: hasTimers(), hasLinks: hasOpened() || !!current?.links.length };
}

/**
 * Whether the element still has the focus once the page's queued tasks have run, and no timer is left to take it.
 * @param {number} id
 */
export async function keepsFocus(id) {
  await otherTasks();
  return hasFocus(id) && !hasTimers();
}

/** The fields that kept a form from being submitted. */
export function blockingFields() {
  const fields = [...(current?.invalid ?? [])].filter((field) => field.isConnected && !field.validity?.valid);
  // A page that only asks whether its form is valid fires the same events, but Chrome then moves no focus.
  const wasReported =
    fields.some((field) => field === focusedElement()) || fields.every((field) => !field.checkVisibility());
  return wasReported ? fields.map((field) => ({ id: idOf(field), message: field.validationMessage ?? '' })) : [];
}

/** What the action changed that a snapshot may not show, and the element that got its input. */
export function traces() {
  current?.take(current.observer.takeRecords());
  if (!current) return undefined;
  const { isAnimating } = current.calm;
  return { doc, id: current.element ? idOf(current.element) : 0, isAnimating, ...current.traces.sum() };
}

export function end() {
  current?.stop.abort();
  current?.observer.disconnect();
  current = undefined;
}
