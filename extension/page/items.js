// The items of `extract`: which of them are new since the last look, what they hold, and the way on through their list.

import { elementById, idOf } from './elements.js';
import { rootsWithin, unshadowed } from './flat-tree.js';
import { read } from './properties.js';
import { isDrawn, outwards, plainWords } from './row-text.js';

/**
 * @typedef {{element: Element, identity: string, offset: number, slot: number}} Item
 * @typedef {{css?: string, ids?: number[][], attribute?: string | null}} Field
 *   By CSS, or by its elements for each item. With neither it is the item itself.
 */

const MORE = /^((load|show|see|view) more\b|more results|older\b|next( page)?\W*$|下一页|加载更多)/i;
const LOADING = /^(loading|fetching|加载中|正在加载)/i;

/** @type {{run: string, view: Item[], slots: number, start?: {scroller: Element, top: number}}} */
let memory = { run: '', view: [], slots: 0 };

/** @param {Element} element @param {string} selector */
function within(element, selector) {
  const found = rootsWithin(element).flatMap((root) => [...root.querySelectorAll(selector)]);
  return found.length === 0 && unshadowed(element).matches(selector) ? [element] : found;
}

/** @param {Element} element */
function identityOf(element) {
  const texts = rootsWithin(element).map((root) => plainWords(root.textContent));
  const addresses = within(element, 'a[href], img').map(
    (each) => each.getAttribute('href') ?? each.getAttribute('src'),
  );
  const values = within(element, 'input').map((each) => read(idOf(each), 'value', [])?.value);
  return [...texts, ...addresses, ...values].join(' ').trim();
}

/** @param {Element} element */
function scrollerOf(element) {
  const scrolls = (/** @type {Element} */ each) =>
    each.scrollHeight > each.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(each).overflowY);
  const isRoot = (/** @type {Element} */ each) =>
    each === document.documentElement ||
    (each === document.body && getComputedStyle(document.documentElement).overflowY === 'visible');
  const inner = outwards(element).find((each, level) => level > 0 && !isRoot(each) && scrolls(each));
  return inner ?? document.scrollingElement ?? document.documentElement;
}

/** @param {Element} scroller */
function viewOf(scroller) {
  const top = scroller === document.scrollingElement ? 0 : scroller.getBoundingClientRect().top;
  return { top, height: scroller.clientHeight };
}

/**
 * Placeholders hold nothing yet, and are left out.
 * @param {number[]} ids
 * @returns {Item[]}
 */
function itemsOf(ids) {
  const isShown = (/** @type {Element} */ each) => isDrawn(each) || getComputedStyle(each).display === 'contents';
  const elements = ids.flatMap((id) => elementById(id) ?? []).filter(isShown);
  if (elements.length === 0) return [];
  const scroller = scrollerOf(elements[0]);
  const origin = viewOf(scroller).top - scroller.scrollTop;
  const items = elements.map((element) => {
    const offset = unshadowed(element).getBoundingClientRect().top - origin;
    return { element, identity: identityOf(element), offset, slot: 0 };
  });
  // A list that recycles its rows keeps them in any order.
  const isPlaced = outwards(elements[0])
    .slice(0, 2)
    .some((each) => getComputedStyle(each).position === 'absolute');
  if (isPlaced) items.sort((first, second) => first.offset - second.offset);
  return items.filter(({ identity }) => identity !== '');
}

/**
 * The items that are new or have changed. One that has changed keeps its slot.
 * @param {string} run Tells one command from the next.
 * @param {number[]} ids
 * @param {'scrolled' | 'turning' | 'turned'} since While `turning`, a few changes are not yet the next page.
 * @returns {{fresh: {id: number, slot: number, identity: string}[], isNewList?: boolean, hasNew?: boolean}}
 */
export function look(run, ids, since) {
  if (memory.run !== run) memory = { run, view: [], slots: 0 };
  const view = itemsOf(ids);
  const earlier = Map.groupBy(memory.view, ({ identity }) => identity);
  for (const item of view) item.slot = earlier.get(item.identity)?.shift()?.slot ?? 0;
  const unknown = view.filter(({ slot }) => slot === 0);
  const isMostlyKept = (view.length - unknown.length) * 2 > memory.view.length;
  const hasGrown = isMostlyKept && view.length > memory.view.length;
  if (unknown.length === 0 || (since === 'turning' && isMostlyKept && !hasGrown)) return { fresh: [] };

  const isNewList = memory.view.length === 0 || (since !== 'scrolled' && !hasGrown);
  const gone = new Map(isNewList ? [] : [...earlier.values()].flat().map((item) => [item.element, item]));
  const fresh = isNewList ? view : unknown;
  const slotsBefore = memory.slots;
  for (const item of fresh) {
    const old = gone.get(item.element);
    item.slot = old && Math.abs(old.offset - item.offset) < 4 ? old.slot : ++memory.slots;
  }
  memory.view = view;
  const told = fresh.map(({ element, slot, identity }) => ({ id: idOf(element), slot, identity }));
  return { fresh: told, isNewList, hasNew: memory.slots > slotsBefore };
}

/** @param {Element} element @param {string | null} [attribute] */
async function fieldValue(element, attribute) {
  const { value } = (await read(idOf(element), attribute ? 'attr' : 'text', attribute ? [attribute] : [])) ?? {};
  if (typeof value !== 'string') return null;
  if (/^(href|src)$/i.test(attribute ?? '')) return URL.parse(value, element.baseURI)?.href ?? value;
  if (attribute || value.trim()) return attribute ? value : value.trim();
  // Off the screen, `content-visibility` leaves text undrawn.
  return element.checkVisibility({ contentVisibilityAuto: true }) ? '' : plainWords(element.textContent);
}

/**
 * For each item, the values of each field.
 * @param {number[]} ids
 * @param {Field[]} fields
 */
export async function valuesOf(ids, fields) {
  /** @param {Field} field @param {Element} item @param {number} index */
  const valuesIn = async ({ css, ids: given, attribute }, item, index) => {
    const found = given?.[index].flatMap((id) => elementById(id) ?? []) ?? (css ? within(item, css) : [item]);
    const shown = attribute || found[0] === item ? found : found.filter(isDrawn);
    const values = await Promise.all(shown.map((each) => fieldValue(each, attribute)));
    return [...new Set(values.filter((value) => value !== null))];
  };
  const record = (/** @type {Element | null} */ item, /** @type {number} */ index) =>
    item && Promise.all(fields.map((field) => valuesIn(field, item, index)));
  return Promise.all(ids.map(elementById).map(record));
}

/** @param {Element} element */
function scrollerKept(element) {
  const scroller = scrollerOf(element);
  memory.start ??= { scroller, top: scroller.scrollTop };
  return scroller;
}

/** @param {Element} scroller @param {number} top */
async function scroll(scroller, top) {
  const from = scroller.scrollTop;
  scroller.scrollTo({ top, behavior: 'instant' });
  if (Math.abs(scroller.scrollTop - from) < 1) return false;
  await new Promise((resolve) => {
    requestAnimationFrame(() => requestAnimationFrame(resolve));
    setTimeout(resolve, 200);
  });
  return true;
}

/** @returns {Promise<boolean>} Whether it had to move. The items at the top then count as unseen. */
export async function toTop() {
  const hasMoved = memory.view.length > 0 && (await scroll(scrollerKept(memory.view[0].element), 0));
  if (hasMoved) memory.view = [];
  return hasMoved;
}

/**
 * Brings the last item to the top of the view, so that a list which draws only what shows skips nothing.
 * @param {boolean} past Then goes on by a screen.
 * @returns {Promise<boolean>} Whether it moved.
 */
export async function onward(past) {
  const last = memory.view.findLast(({ element }) => element.isConnected)?.element;
  if (!last) return false;
  const scroller = scrollerKept(last);
  const { top, height } = viewOf(scroller);
  const box = unshadowed(last).getBoundingClientRect();
  const ahead = past ? height * 0.9 : Math.max(box.top - top, box.bottom - top - height / 2, 0);
  return scroll(scroller, scroller.scrollTop + ahead);
}

export function putBack() {
  memory.start?.scroller.scrollTo({ top: memory.start.top, behavior: 'instant' });
  memory = { run: '', view: [], slots: 0 };
}

/** @param {Element} element */
const labelOf = (element) => plainWords(unshadowed(element).ariaLabel ?? element.textContent.slice(0, 200));

export function seemsToLoad() {
  const says = (/** @type {Element} */ each) => each.childElementCount === 0 && LOADING.test(labelOf(each));
  const signs = [...document.querySelectorAll('[aria-busy=true], [role=progressbar]:not([aria-valuenow])')];
  return [...signs, ...[...document.querySelectorAll('div, p, span, li, td')].filter(says)].some(isDrawn);
}

/** The label of a control outside the items that seems to lead to more of them. */
export function wayToMore() {
  const items = new Set(memory.view.map(({ element }) => element));
  const leadsOn = (/** @type {Element} */ each) =>
    (each.matches('[rel~=next]') || MORE.test(labelOf(each))) &&
    isDrawn(each) &&
    !isSpent(idOf(each)) &&
    !outwards(each).some((around) => items.has(around));
  const found = [...document.querySelectorAll('a, button, [role=button], [role=link]')].find(leadsOn);
  return found ? labelOf(found).slice(0, 60) : null;
}

/**
 * Whether a control for the next page is switched off. Many pagers say so only by how it looks to the pointer.
 * @param {number} id
 */
export function isSpent(id) {
  const element = elementById(id);
  if (!element || !isDrawn(element) || !read(id, 'enabled', [])?.value) return true;
  const { pointerEvents, cursor } = getComputedStyle(element);
  return pointerEvents === 'none' || cursor === 'not-allowed';
}

/** @param {number} id */
export function addressOf(id) {
  const link = elementById(id)?.closest('a[href]:not([href^="#"])');
  return link instanceof HTMLAnchorElement && /^https?:/.test(link.href) ? link.href : null;
}
