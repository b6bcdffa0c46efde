// What only a few elements have to tell: relations, modality, addresses and scrolling.

import { Flag } from './collector-flags.js';
import { attributeRecord, setOf } from './collector-records.js';
import { readEditor } from './collector-widgets.js';
import { idOf } from './elements.js';
import { unshadowed } from './flat-tree.js';

/** @import { Draft } from './collector-records.js' */

export const RARE_ATTRIBUTES = setOf(
  'aria-labelledby aria-owns aria-modal onclick onmousedown ondblclick contenteditable',
);
export const RARE_TAGS = setOf('label summary svg dialog body');
const OWN_ROOT = window === top ? `${location.origin}/` : '';

/**
 * @param {Element} element
 * @param {string} name One of `RARE_ATTRIBUTES`.
 * @param {Draft} draft
 * @param {Element[]} referenced Takes the elements that give it its name.
 */
export function readRareAttribute(element, name, draft, referenced) {
  const own = unshadowed(element);
  if (name === 'aria-labelledby' || name === 'aria-owns') {
    const root = /** @type {Document | ShadowRoot} */ (own.getRootNode());
    const targets = (own.getAttribute(name) ?? '').split(/\s+/, 500).flatMap((id) => root.getElementById(id) ?? []);
    if (name === 'aria-labelledby') referenced.push(...targets);
    if (targets.length > 0)
      draft.attributes += attributeRecord(name.replace('aria-', '.'), targets.map(idOf).join(' '));
  } else if (name === 'contenteditable') {
    if (own instanceof HTMLElement && own.isContentEditable && !own.parentElement?.isContentEditable) {
      draft.flags |= Flag.EDITABLE;
      if (own.role !== 'textbox') readEditor(element, draft);
    }
  } else if (name === 'aria-modal') {
    // Some pages keep a closed dialog in place, transparent or beside the screen.
    const box = own.getBoundingClientRect();
    const beside = box.left >= innerWidth || box.top >= innerHeight || box.right < 0 || box.bottom < 0;
    if (own.ariaModal === 'true' && !beside && own.checkVisibility({ opacityProperty: true }))
      draft.flags |= Flag.MODAL;
  } else {
    draft.flags |= Flag.LISTENS;
    draft.attributes += attributeRecord('onclick', '');
  }
}

/**
 * @param {Element} element
 * @param {string} tag One of `RARE_TAGS`.
 * @param {Draft} draft
 * @param {Element[]} referenced Takes the control of a label.
 */
export function readRareTag(element, tag, draft, referenced) {
  if (element instanceof HTMLLabelElement && element.control) {
    draft.attributes += attributeRecord('.for', String(idOf(element.control)));
    referenced.push(element.control);
  } else if (tag === 'summary') {
    draft.attributes += attributeRecord('aria-expanded', String(element.parentElement?.hasAttribute('open')));
  } else if (tag === 'svg') {
    const title = element.querySelector(':scope > title');
    if (title) draft.attributes += attributeRecord('.title', title.textContent);
  } else if (tag === 'dialog' && element.matches(':modal')) draft.flags |= Flag.MODAL;
  else if (tag === 'body' && document.designMode === 'on') draft.flags |= Flag.EDITABLE;
}

/**
 * Relative to the site's root where it is on the same site.
 * @param {Element} element
 * @param {'href' | 'src'} name
 */
export function urlOf(element, name) {
  const written = element.getAttribute(name) ?? '';
  const resolved = /** @type {any} */ (element)[name];
  const url = written.startsWith('#') || typeof resolved !== 'string' ? written : resolved;
  if (url.startsWith('data:')) return url.slice(0, 30);
  return OWN_ROOT && url.startsWith(OWN_ROOT) ? url.slice(OWN_ROOT.length - 1) : url;
}

/** @param {string} overflow */
function allowsScrolling(overflow) {
  return overflow === 'auto' || overflow === 'scroll';
}

/**
 * Whether its style lets it scroll, other than as the viewport.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export function mayScroll(element, style) {
  const { overflowY } = style;
  if (overflowY === 'visible' || element === document.documentElement) return false;
  // The body's overflow is the viewport's, unless the root has its own.
  if (element === document.body && getComputedStyle(document.documentElement).overflowY === 'visible') return false;
  return allowsScrolling(overflowY) || allowsScrolling(style.overflowX);
}

/**
 * Whether one that `mayScroll` has content to scroll to.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export function scrolls(element, style) {
  return (
    (element.scrollHeight > element.clientHeight + 2 && allowsScrolling(style.overflowY)) ||
    (element.scrollWidth > element.clientWidth + 2 && allowsScrolling(style.overflowX))
  );
}
