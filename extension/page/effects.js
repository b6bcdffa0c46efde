// Follows what an action sets off in this document, and heads off what would disturb the user.

import { doc, elementById, idOf } from './elements.js';
import { shadowRootOf, unshadowed } from './flat-tree.js';
import { closest, elementAt, focusedElement, lineage } from './hit-test.js';
import { nextFrame } from './paint.js';
import { Traces } from './traces.js';

const MAX_ANIMATION_MS = 600;
const REVEALING =
  /^(opacity|visibility|display|transform|translate|scale|(max)?(height|width)|left|right|top|bottom)$/i;
const MAX_LINKS = 5;
/** Should the debugger leave in mid-action, the user's own clicks must soon be left alone. */
const LIFETIME_MS = 15_000;

class Watch {
  stop = new AbortController();
  /** Whether something has changed since the last look that had not changed before. What never rests counts once. */
  stirred = false;
  /** @type {WeakSet<Node>} */
  seen = new WeakSet();
  observer = new MutationObserver((changes) => this.take(changes));
  animations = new WeakSet(document.getAnimations());
  /** @type {{url: string, referrer: string}[]} */
  links = [];
  /** @type {Set<HTMLInputElement>} */
  invalid = new Set();
  dragging = false;
  /** @type {Animation[]} Those that may show text too late to be waited for, as a tooltip's delay does. */
  longAnimations = [];

  /** @param {Element | null} element The one that gets the input. */
  constructor(element) {
    this.element = element;
    this.traces = new Traces(element);
  }

  /** @param {MutationRecord[]} changes */
  take(changes) {
    for (const change of changes) {
      this.stirred ||= !this.seen.has(change.target);
      this.seen.add(change.target);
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
    const isHost = seen instanceof Element && shadowRootOf(seen, unshadowed(seen).localName);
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

  /** The animations that began with the action, end soon, and may show or hide text. */
  newAnimations() {
    return document.getAnimations().filter((animation) => {
      if (this.animations.has(animation)) return false;
      this.animations.add(animation);
      const { effect } = animation;
      if (!(effect instanceof KeyframeEffect) || animation.playState !== 'running') return false;
      const endsIn = Number(effect.getComputedTiming().endTime);
      if (effect.pseudoElement || !Number.isFinite(endsIn)) return false;
      const reveals = effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => REVEALING.test(name)));
      // A control's own hover and press effects reveal nothing.
      if (!reveals || effect.target?.matches('a, button, label') || !effect.target?.textContent.trim()) return false;
      if (endsIn > MAX_ANIMATION_MS) this.longAnimations.push(animation);
      return endsIn <= MAX_ANIMATION_MS;
    });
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
    watch.listen(root, 'scroll', () => (watch.stirred = true));
    for (const type of ['input', 'wheel']) watch.listen(root, type, () => watch.traces.noteChange());
  }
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
 * Waits for a frame in which nothing new changes.
 * @param {number} capMs
 * @returns {Promise<boolean>} False where the cap came first.
 */
export async function calm(capMs) {
  const watch = current;
  const deadline = performance.now() + capMs;
  while (watch && watch === current) {
    watch.take(watch.observer.takeRecords());
    watch.stirred = false;
    await nextFrame();
    const animations = watch.newAnimations();
    await Promise.allSettled(animations.map((animation) => animation.finished));
    if (!watch.stirred && animations.length === 0) break;
    if (performance.now() > deadline) return false;
  }
  return true;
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
  const isAnimating = current.longAnimations.some(({ playState }) => playState === 'running');
  return { doc, id: current.element ? idOf(current.element) : 0, isAnimating, ...current.traces.sum() };
}

export function end() {
  current?.stop.abort();
  current?.observer.disconnect();
  current = undefined;
}
