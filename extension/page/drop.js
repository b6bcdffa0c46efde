// Where a dragged item is to be let go, and where it has ended up.

import { elementById, heldElement, idOf } from './elements.js';
import { flatParent, unshadowed } from './flat-tree.js';
import { elementAt, lineage } from './hit-test.js';
import { isShown, textsIn } from './popups.js';

/** @typedef {'before' | 'after' | 'onto'} Side */

/** As shares of an item's length. `PAST_MIDDLE` stays in the part that means "into" in a tree. */
const [EDGE, PAST_MIDDLE] = [0.2, 0.66];
const LEVELS = 6;

/** @param {Element} element */
function boxOf(element) {
  return unshadowed(element).getBoundingClientRect();
}

/** @param {Element} element */
function wordsOf(element) {
  return unshadowed(element).textContent.replace(/\s+/g, ' ').trim();
}

/**
 * The items beside this one, and itself, in the order in which they are drawn.
 * @param {Element} item
 */
function itemsAround(item) {
  const isItem = (/** @type {Element} */ each) => each.localName === item.localName && boxOf(each).height > 0;
  const items = [...(item.parentElement?.children ?? [])].filter(isItem);
  // A virtual list keeps its rows in any order.
  return items.sort((first, second) => {
    const [one, other] = [boxOf(first), boxOf(second)];
    return Math.abs(one.top - other.top) > one.height / 2 ? one.top - other.top : one.left - other.left;
  });
}

/**
 * The row or card that a handle or a title belongs to.
 * @param {Element} element
 */
function itemOf(element) {
  if (
    element instanceof SVGElement &&
    !element.closest('li, tr, button, [draggable=true]') &&
    element.ownerSVGElement?.querySelector('text')
  )
    return element;
  const line = lineage(element).slice(0, LEVELS);
  const isLike = (/** @type {Element} */ one, /** @type {Element} */ other) =>
    one !== other && one.classList[0] === other.classList[0] && Math.abs(boxOf(one).width - boxOf(other).width) < 40;
  return (
    line.find((each) => each.matches('li, tr, [role=row], [role=listitem], [role=option], [role=treeitem]')) ??
    line.find((each) => each.matches('[draggable=true]')) ??
    line.find((each) => wordsOf(each) && itemsAround(each).some((other) => isLike(each, other))) ??
    element
  );
}

/**
 * The two as items of one list, where they are that.
 * @param {Element | null} source
 * @param {Element} goal
 */
function asNeighbours(source, goal) {
  const line = lineage(goal);
  const from = lineage(source).find((each) => line.includes(/** @type {Element} */ (flatParent(each))));
  const to = from && line.find((each) => flatParent(each) === flatParent(from));
  const isRow =
    !!source && !!from && (itemOf(source) === from || wordsOf(from) === wordsOf(source) || !wordsOf(source));
  return from instanceof HTMLElement && to && to !== from && isRow && itemsAround(from).includes(to)
    ? { from, to }
    : undefined;
}

/**
 * A point of `item` that lies at `share` of its length, and otherwise in line with `point`.
 * @param {Element} item
 * @param {number} share
 * @param {{x: number, y: number}} point
 */
function along(item, share, point) {
  const box = boxOf(item);
  const isLevel = itemsAround(item).some(
    (each) => each !== item && Math.abs(boxOf(each).top - box.top) < box.height / 2,
  );
  const within = (/** @type {number} */ at, /** @type {number} */ start, /** @type {number} */ length) =>
    at > start && at < start + length ? at : start + length / 2;
  if (!isLevel) return { x: within(point.x, box.x, box.width), y: box.y + box.height * share };
  return { x: box.x + box.width * share, y: within(point.y, box.y, box.height) };
}

/**
 * Where to let go, given the point at which the goal was found.
 * @param {number} sourceId 0 where it is in another frame.
 * @param {number} goalId
 * @param {Side} side
 * @param {{x: number, y: number}} point
 */
export function dropPoint(sourceId, goalId, side, point) {
  const goal = elementById(goalId);
  if (!goal) return point;
  const pair = asNeighbours(elementById(sourceId), goal);
  if (!pair) return side === 'onto' ? point : along(itemOf(goal), side === 'before' ? EDGE : 1 - EDGE, point);
  const items = itemsAround(pair.from);
  const [from, to] = [items.indexOf(pair.from), items.indexOf(pair.to)];
  if (side === 'onto') return along(pair.to, to > from ? PAST_MIDDLE : 1 - PAST_MIDDLE, point);
  // To go before an item further on is to take the place of the one before it. Every kind of list understands that.
  const place = to > from ? to - Number(side === 'before') : to + Number(side === 'after');
  return along(items[place], place === from ? 0.5 : place > from ? 1 - EDGE : EDGE, point);
}

/**
 * Where to let go if both are items of one list, and that point is in view.
 * @param {number} sourceId
 * @param {number} goalId
 * @param {Side} side
 * @param {{x: number, y: number}} held Where the source is picked up.
 */
export function placeInList(sourceId, goalId, side, held) {
  const goal = elementById(goalId);
  const pair = goal && asNeighbours(elementById(sourceId), goal);
  const point = pair && dropPoint(sourceId, goalId, side, held);
  const hit = point && elementAt(point.x, point.y);
  return point && lineage(hit ?? null).includes(pair.to.parentElement ?? pair.to) ? point : null;
}

/**
 * The title of the column or section that holds the item.
 * @param {Element} item
 */
function titleOver(item) {
  const items = itemsAround(item);
  for (const box of lineage(item).slice(1, LEVELS)) {
    if (box === document.body) break;
    const texts = textsIn(box).filter((each) => !items.some((other) => other.contains(each)) && isShown(each));
    const title = texts.find((each) => /\p{L}/u.test(each.textContent) && boxOf(each).top < boxOf(item).top);
    if (box.ariaLabel || title) return box.ariaLabel || wordsOf(title ?? box);
  }
  return '';
}

/**
 * Notes the item that is about to be dragged.
 * @param {number} id
 */
export function itemAt(id) {
  const element = elementById(id);
  return element && { id: idOf(itemOf(element)), words: wordsOf(itemOf(element)) };
}

/**
 * Where the item is. A page may have drawn it anew, and it is then known by its words.
 * @param {{id: number, words: string}} noted
 * @param {number} [goalId]
 */
export function whereabouts({ id, words }, goalId) {
  const old = heldElement(id);
  const isIt = (/** @type {Element} */ each) => wordsOf(each) === words && each.checkVisibility();
  const twins = () => (old && words ? [...document.getElementsByTagName(old.localName)].filter(isIt) : []);
  const item = old?.isConnected && wordsOf(old) === words ? old : (twins().map(itemOf).find(isIt) ?? elementById(id));
  if (!item?.checkVisibility()) return null;
  const items = itemsAround(item);
  const index = items.indexOf(item);
  const goal = elementById(goalId ?? 0);
  const goalIndex = items.findIndex((each) => !!goal && each.contains(goal));
  const { x, y } = boxOf(item);
  return {
    list: idOf(item.parentElement ?? item),
    isListed: item.matches('li, [role=listitem], [role=option]'),
    index,
    count: items.length,
    previous: items[index - 1] && wordsOf(items[index - 1]).slice(0, 200),
    next: items[index + 1] && wordsOf(items[index + 1]).slice(0, 200),
    title: titleOver(item).slice(0, 200),
    pastGoal: goalIndex < 0 ? undefined : index - goalIndex,
    isAtGoal: goal
      ? goalIndex >= 0 || goal.contains(item) || wordsOf(goal).startsWith(titleOver(item) || '\0')
      : undefined,
    isFree: item instanceof SVGElement,
    x: Math.round(x + scrollX),
    y: Math.round(y + scrollY),
  };
}
