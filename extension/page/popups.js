// What a widget opens: a list, suggestions or a calendar, wherever in the document it is put.

import { elementById } from './elements.js';
import { flatChildren, flatParent, unshadowed } from './flat-tree.js';
import { closest, lineage } from './hit-test.js';

/** How far from its field a popup may begin. */
const GAP = 48;
const ENTRY = 'li, a, button, td, [role=option], [role=menuitem], [onclick]';

/**
 * Whether it is drawn, and not in a box that has no size and hides it. It may be fading in, or be scrolled out of view.
 * @param {Element} element
 */
export function isShown(element) {
  const own = unshadowed(element);
  const box = own.getBoundingClientRect();
  if (box.width <= 1 || box.height <= 1 || box.right + scrollX < 0) return false;
  if (!own.checkVisibility({ visibilityProperty: true })) return false;
  for (let each = /** @type {Element | null} */ (element); each && each !== document.body; each = flatParent(each)) {
    const { display, overflow, opacity, position } = getComputedStyle(each);
    const { clientWidth, clientHeight } = unshadowed(each);
    if (opacity === '0' && unshadowed(each).getAnimations().length === 0) return false;
    if (
      overflow !== 'visible' &&
      !/^(inline|contents)$/.test(display) &&
      each instanceof HTMLElement &&
      (clientWidth <= 1 || clientHeight <= 1)
    )
      return false;
    if (position === 'fixed') break;
  }
  return true;
}

/**
 * The nodes that are rendered within `root`, in order, through shadow roots and slots.
 * @param {Element} root
 */
export function* nodesIn(root) {
  const stack = [...flatChildren(root)].reverse();
  for (let node = stack.pop(); node; node = stack.pop()) {
    yield node;
    const isRendered =
      node instanceof Element && (unshadowed(node).checkVisibility() || getComputedStyle(node).display === 'contents');
    if (isRendered) for (const child of [...flatChildren(/** @type {Element} */ (node))].reverse()) stack.push(child);
  }
}

/**
 * The elements that show text of their own.
 * @param {Document | Element} root
 */
export function textsIn(root) {
  /** @type {Set<Element>} */
  const holders = new Set();
  for (const node of nodesIn(root instanceof Document ? root.documentElement : root)) {
    if (!(node instanceof Text) || !node.data.trim()) continue;
    const holder = node.parentNode instanceof ShadowRoot ? node.parentNode.host : node.parentElement;
    if (holder) holders.add(holder);
  }
  return [...holders];
}

/** @param {Element} element */
function floats(element) {
  return /absolute|fixed/.test(getComputedStyle(element).position);
}

/**
 * The outermost floating box around `inner` that does not hold `owner`.
 * @param {Element} inner
 * @param {Element} owner
 */
export function layerOf(inner, owner) {
  const own = lineage(owner);
  return lineage(inner).findLast((each) => !own.includes(each) && floats(each));
}

/** @type {{owner: Element, known: WeakSet<Element>, words: WeakMap<Element, string>} | undefined} */
let opening;

/**
 * Notes what is shown now, so that `popups` can tell what element `id` opens.
 * @param {number} id
 */
export function expectPopup(id) {
  const owner = elementById(id);
  const known = new WeakSet(lineage(owner));
  /** @type {WeakMap<Element, string>} */
  const words = new WeakMap();
  for (const text of textsIn(document)) {
    words.set(text, String(ownTexts(text)));
    if (known.has(text) || !unshadowed(text).checkVisibility({ visibilityProperty: true, opacityProperty: true }))
      continue;
    if (text.getBoundingClientRect().right + scrollX < 0) continue;
    for (let each = /** @type {Element | null} */ (text); each && !known.has(each); each = flatParent(each))
      known.add(each);
  }
  opening = owner ? { owner, known, words } : undefined;
}

/** @param {Element} element */
export function ownTexts(element) {
  const texts = [...unshadowed(element).childNodes].map((node) =>
    node instanceof Text ? node.data.replace(/\s+/g, ' ').trim() : '',
  );
  return texts.filter(Boolean);
}

/** What the page has come to show since `expectPopup`, apart from the options of lists. A choice may be shown anywhere. */
export function newTexts() {
  const isNew = (/** @type {Element} */ each) => opening?.words.get(each) !== String(ownTexts(each));
  const texts = textsIn(document).filter((each) => isNew(each) && isShown(each));
  return texts
    .filter((each) => !closest(each, '[role=option], [role=listbox], [role=menu], [role=tree]'))
    .slice(0, 50)
    .flatMap(ownTexts);
}

/** How many elements show text, to notice that a click has closed something. */
export function textsShown() {
  return textsIn(document).length;
}

/** The boxes that have come into sight since `expectPopup`, and those that the widget names as its own. */
export function popups() {
  if (!opening) return [];
  const { owner, known } = opening;
  const named = [owner, closest(owner, '[role=combobox]')].flatMap((each) =>
    ['aria-controls', 'aria-owns'].flatMap((name) => each?.getAttribute(name)?.split(/\s+/) ?? []),
  );
  const root = /** @type {Document} */ (owner.getRootNode());
  const owned = named.flatMap((id) => root.getElementById?.(id) ?? document.getElementById(id) ?? []);
  const isExpanded = closest(owner, '[aria-expanded]')?.ariaExpanded === 'true';
  // The list that is named may be a stand-in for screen readers, beside the one that is drawn.
  const boxes = new Set(isExpanded ? owned.map((each) => layerOf(each, owner) ?? each) : []);
  const ownBox = owner.getBoundingClientRect();
  for (const text of textsIn(document)) {
    if (known.has(text) || !isShown(text)) continue;
    const top = lineage(text).findLast((each) => !known.has(each)) ?? text;
    const box = top.getBoundingClientRect();
    // A choice that is newly shown in the widget itself is no popup.
    const isInWidget = box.height > 0 && box.top < ownBox.bottom && box.bottom > ownBox.top && box.height < 50;
    if (!isInWidget && !closest(text, '[role=tooltip], [role=alert]')) boxes.add(top);
  }
  return [...boxes].filter((each) => ![...boxes].some((other) => other !== each && lineage(each).includes(other)));
}

/** @type {{observer: MutationObserver, changed: Set<Node>} | undefined} */
let typing;

/**
 * Starts to note what changes, for `isSuggesting`. This costs far less than `expectPopup`.
 * @param {number} id
 */
export function watchSuggestions(id) {
  typing?.observer.disconnect();
  /** @type {Set<Node>} */
  const changed = new Set();
  const observer = new MutationObserver((records) => {
    for (const { type, target, addedNodes } of records)
      for (const node of type === 'childList' ? addedNodes : [target]) if (changed.size < 2000) changed.add(node);
  });
  const roots = new Set(lineage(elementById(id)).map((each) => unshadowed(each).getRootNode()));
  const what = { subtree: true, childList: true, attributeFilter: ['class', 'style', 'hidden', 'open'] };
  for (const root of roots) observer.observe(root, what);
  typing = { observer, changed };
  setTimeout(() => observer.disconnect(), 15_000);
}

/**
 * What has opened next to the field since `watchSuggestions`.
 * @param {Element} field
 */
export function openedBeside(field) {
  const own = field.getBoundingClientRect();
  const line = lineage(field);
  return [...(typing?.changed ?? [])].flatMap((node) => {
    if (!(node instanceof HTMLElement) || line.includes(node) || field.contains(node)) return [];
    if (!unshadowed(node).textContent.trim() || closest(node, '[role=alert], [role=tooltip], label')) return [];
    const layer = layerOf(node, field);
    const isList = node.matches(ENTRY) || node.querySelector(ENTRY) || getComputedStyle(node).cursor === 'pointer';
    const box = node.getBoundingClientRect();
    const isUnder = box.left < own.right && box.right > own.left && box.top > own.bottom - 8;
    const isOver = !!layer && box.left < own.right && box.right > own.left && box.bottom < own.top + 8;
    const isNear = (isUnder && box.top < own.bottom + GAP) || (isOver && box.bottom > own.top - GAP);
    // A button that the text has enabled is no list.
    const isButton = !layer && node.matches('button, [role=button]');
    return isNear && (layer || isList) && !isButton && isShown(node) ? [layer ?? node] : [];
  });
}
