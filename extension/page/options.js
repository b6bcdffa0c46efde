// The options of a list that a page draws itself, and the widget that they belong to.

import { elementById, idOf } from './elements.js';
import { boxesOf } from './faces.js';
import { flatParent, rootsWithin, unshadowed } from './flat-tree.js';
import { isField } from './focus.js';
import { closest, focusedElement, lineage } from './hit-test.js';
import { isShown, nodesIn, ownTexts, popups, textsIn } from './popups.js';
import { pressByScript } from './scripted-input.js';
import { scrollerOf } from './scrolling.js';
import { checkedOf, choiceOf, faceAround, isMirror, isPainted } from './widget.js';

/**
 * @typedef {object} Option
 * @property {number} id
 * @property {string} label All that it shows.
 * @property {string[]} aliases Its first line, its label for screen readers, its value.
 * @property {boolean} isDisabled
 * @property {boolean} isMarked Whether the list says that it is chosen, and not just highlighted.
 * @property {string} [group] The title of its group, or its branch in a tree.
 * @property {boolean} [isExpanded] For a branch of a tree.
 * @property {number} [opener] The arrow that unfolds that branch.
 *
 * @typedef {object} List
 * @property {number} control What has its role and its value.
 * @property {boolean} isInPlace Whether its options are always shown.
 * @property {boolean} [isMenu] Whether it may show no choice at all.
 * @property {number} [native] The hidden `select` that it stands in for.
 */

const OPENER = '[role=combobox], [aria-haspopup]:not([aria-haspopup=false]), [aria-autocomplete]';
const IN_PLACE = '[role=listbox], [role=tree], [role=radiogroup], [role=menu], [role=tablist]';
const OPTION = '[role=option], [role=treeitem], [role^=menuitem], [role=radio], [role=tab]';
const TICK = 'input[type=checkbox], input[type=radio], [role=checkbox]';
const STAND_IN_LEVELS = 3;
const MAX_FACE_HEIGHT = 120;
const MAX_OPTIONS = 5000;

/**
 * @param {Element} root
 * @param {string} selector
 */
function allIn(root, selector) {
  return rootsWithin(root).flatMap((each) => [...each.querySelectorAll(selector)]);
}

/** @param {Element} element */
function hasBox(element) {
  return boxesOf(element).length > 0;
}

/**
 * The widget that is drawn in place of a `select` which no person can reach.
 * @param {HTMLSelectElement} select
 */
function standInFor(select) {
  const { width, height } = select.getBoundingClientRect();
  const isAside = getComputedStyle(select).pointerEvents === 'none' || (select.tabIndex < 0 && !isPainted(select));
  if (!isAside && width > 8 && height > 8 && select.checkVisibility({ visibilityProperty: true }) && !isMirror(select))
    return null;
  const isFace = (/** @type {Element | null} */ each) =>
    !!each &&
    isPainted(each) &&
    !each.matches('label, select, input, textarea, a, [type=submit]') &&
    [each, ...each.querySelectorAll('*')].some(
      (part) => part.matches(`${OPENER}, [aria-expanded], input, [onclick]`) || showsChoice(part, select),
    );
  /** @type {Element | null} */
  let at = select;
  for (let level = 0; at && at !== document.body && level < STAND_IN_LEVELS; level++, at = flatParent(at)) {
    if (at !== select && at.querySelectorAll('select').length > 1) break;
    if (at !== select && at.matches(OPENER)) return at;
    const face = [at.nextElementSibling, at.previousElementSibling].find(isFace);
    if (face && !face.querySelector('select')) return face;
  }
  return null;
}

/**
 * @param {Element} element
 * @param {HTMLSelectElement} select
 */
function showsChoice(element, select) {
  const label = select.selectedOptions[0]?.label;
  return element.textContent.trim() === label || (!element.matches('button') && cursorOf(element) === 'pointer');
}

/** @param {Element} element */
function cursorOf(element) {
  return getComputedStyle(element).cursor;
}

/**
 * A button that says nothing of a list may be one that deletes. An arrow, or a hidden list beside it, says enough.
 * @param {Element} element
 */
function mayOpenList(element) {
  const pressed = closest(element, 'button, a[href], [role=button], [role=link], input, textarea, [role=checkbox]');
  const isBare = !element.querySelector(
    'a[href], button, textarea, input:not([type=hidden], [type=text], [type=search])',
  );
  if (!pressed) return isBare && element.getBoundingClientRect().height < MAX_FACE_HEIGHT;
  if (pressed.matches('[aria-expanded], [aria-controls], [popovertarget]')) return true;
  if (isField(pressed)) return /^(text|search)$/.test(pressed.type);
  const next = pressed.nextElementSibling;
  return /[▾▼⌄˅▿]/.test(pressed.textContent) || (!!next && !isShown(next) && next.childElementCount > 1);
}

/**
 * The list that element `id` is, labels, wraps or is a part of.
 * @param {number} id
 * @returns {List | {select: number} | null} `select` is one that Chrome draws.
 */
export function listOf(id) {
  const target = elementById(id);
  if (!target) return null;
  const element = (target instanceof HTMLLabelElement && target.control) || target;
  const within = (/** @type {string} */ selector) =>
    unshadowed(element).matches(selector) ? [element] : allIn(element, selector);
  const selects = /** @type {HTMLSelectElement[]} */ (within('select'));
  const openers = within(OPENER).filter((each) => each.checkVisibility() && !(each instanceof HTMLSelectElement));
  const native = selects.length === 1 ? selects[0] : undefined;
  const standIn = native && standInFor(native);
  if (native && !standIn && openers.length === 0) return { select: idOf(native) };
  const [inPlace] = within(IN_PLACE).filter(isShown);
  const hasTicks = !standIn && within('input[type=radio], input[type=checkbox], [role=radio]').length > 1;
  if (openers.length === 0 && !standIn && (inPlace || hasTicks))
    return { control: idOf(inPlace ?? element), isInPlace: true };
  if (openers.filter((each) => each.role === 'combobox' && !openers[0].contains(each)).length > 1) return null;
  const candidates = standIn ? [standIn, ...allIn(standIn, OPENER)].filter((each) => each.matches(OPENER)) : openers;
  const control =
    candidates.find((each) => each.role === 'combobox' && each.checkVisibility()) ??
    candidates.find(hasBox) ??
    closest(element, OPENER) ??
    standIn ??
    (mayOpenList(element) ? element : undefined);
  if (!control || (selects.length > 1 && control === element)) return null;
  return {
    control: idOf(control),
    isInPlace: false,
    isMenu: control.role !== 'combobox' && /menu|true/.test(control.ariaHasPopup ?? ''),
    native: native && standIn ? idOf(native) : undefined,
  };
}

/**
 * What the closed widget shows: one entry for each line or chip, and what its text field holds.
 * @param {List} list
 */
export function shownBy({ control: id, native }) {
  const control = elementById(id);
  if (!control) return null;
  const input = isField(control) ? control : [...control.querySelectorAll('input')].find(isPainted);
  const isOpen = closest(control, '[aria-expanded]')?.ariaExpanded;
  const { face, chosen: drawn } = choiceOf(control);
  const select = /** @type {HTMLSelectElement | null} */ (elementById(native ?? 0));
  // Only the `select` tells several choices from the words around them.
  const chosen = select?.multiple ? [...select.selectedOptions].map(({ label }) => plain(label)) : drawn;
  // The choice may stand beside the box that has the role.
  const around = chosen.length === 0 && face.parentElement ? choiceOf(face.parentElement).chosen : [];
  return {
    chosen,
    around: [
      ...around,
      ...(drawn.length === 0 && select?.selectedOptions[0] ? [plain(select.selectedOptions[0].label)] : []),
    ],
    hasChips: chosen.some((label) => chipRemover(id, label) !== null),
    typed: input && /^(text|search)/.test(input.type) ? input.value : '',
    isOpen: isOpen ? isOpen === 'true' : undefined,
  };
}

/** @param {string} text */
function plain(text) {
  return text.replace(/[\s\u200b]+/g, ' ').trim();
}

/**
 * The lines of an option, without those of the branch under it.
 * @param {Element} row
 */
function linesOf(row) {
  const linesIn = (/** @type {Element} */ each) =>
    // biome-ignore lint/performance/useDomNodeTextContent: only what is shown names an option.
    ((each instanceof HTMLElement && each.innerText) || each.textContent).split('\n').map(plain).filter(Boolean);
  const branch = row.querySelector('[role=group], [role=menu]');
  const lines = linesIn(row);
  return branch && isShown(branch) ? lines.slice(0, lines.length - linesIn(branch).length) : lines;
}

/**
 * A rating lights every star up to the chosen one.
 * @param {Element} radio
 */
export function isOutdone(radio) {
  const group = [
    ...((radio.role === 'radio' && closest(radio, '[role=radiogroup], ul')?.querySelectorAll('[role=radio]')) || []),
  ];
  return group.slice(group.indexOf(radio) + 1).some((each) => checkedOf(each) === 'true');
}

/** @param {Element} row */
function groupOf(row) {
  const group = closest(row.parentElement, '[role=group], [role=treeitem]');
  const branch = closest(group ?? null, '[role=treeitem]');
  if (branch) return linesOf(branch)[0];
  return plain(group?.ariaLabel ?? group?.ariaLabelledByElements?.[0]?.textContent ?? '') || undefined;
}

/** @param {Element} row */
function arrowOf(row) {
  const isArrow = (/** @type {Element} */ each) => {
    const { width, height } = each.getBoundingClientRect();
    const isBare = !/[\p{L}\d]/u.test(each.textContent) && !each.matches(TICK) && !each.querySelector(TICK);
    const isDrawn = each.matches('svg, img, button, i') || each.textContent || each.querySelector('svg, img, i');
    const hasMark = isDrawn || /url|"/.test(getComputedStyle(each, '::before').content) || cursorOf(each) === 'pointer';
    return isBare && hasMark && width > 4 && width < 48 && height > 4;
  };
  return [...row.querySelectorAll('*')].find((each) => each.closest(OPTION) === row && isArrow(each));
}

/**
 * @param {Element} row
 * @param {boolean} isInPlace
 * @returns {Option}
 */
function describeOption(row, isInPlace) {
  const lines = linesOf(row);
  const tick = row instanceof HTMLLabelElement ? row.control : row.querySelector(TICK);
  const isOwnTick = tick && (tick.closest(OPTION) ?? row) === row;
  const checked = (isOwnTick ? checkedOf(tick) : undefined) ?? checkedOf(row);
  // In a list of one choice that drops down, this attribute may only follow the highlight.
  const isHighlight = !closest(row, '[aria-multiselectable=true]') && !isInPlace;
  const attributes = ['aria-label', 'title', 'data-value', 'value', ...(lines.length > 0 ? [] : ['aria-posinset'])].map(
    (name) => row.getAttribute(name) ?? '',
  );
  const isExpanded = row.ariaExpanded ? row.ariaExpanded === 'true' : undefined;
  const arrow = isExpanded === false ? arrowOf(row) : undefined;
  return {
    id: idOf(row),
    label: lines.join(' ') || plain(attributes.find(Boolean) ?? ''),
    aliases: [
      lines[0] ?? '',
      lines[0]?.replace(/\s*\(.*\)$/, '') ?? '',
      ...attributes,
      (isOwnTick && tick.getAttribute('value')) || '',
    ]
      .map(plain)
      .filter(Boolean),
    isDisabled:
      !!closest(row, '[aria-disabled=true], :disabled') ||
      cursorOf(row) === 'not-allowed' ||
      !!tick?.matches(':disabled'),
    isMarked: (checked === 'true' && !isOutdone(row)) || (row.ariaSelected === 'true' && !isHighlight),
    group: groupOf(row),
    isExpanded,
    opener: arrow && idOf(arrow),
  };
}

/**
 * Without roles, each block of text is an option.
 * @param {Element} box
 */
function rowsIn(box) {
  const byRole = [box, ...nodesIn(box)]
    .filter((each) => each instanceof Element)
    .filter((each) => each.matches(OPTION) && isShown(each));
  if (byRole.length > 0) return byRole;
  const ticks = /** @type {HTMLInputElement[]} */ (allIn(box, 'input[type=radio], input[type=checkbox]'));
  const labels = ticks.flatMap((tick) => [...(tick.labels ?? [])].slice(0, 1)).filter(isShown);
  if (labels.length > 1) return labels;
  const isBlock = (/** @type {Element} */ each) => !/^(inline|contents)$/.test(getComputedStyle(each).display);
  const blocks = textsIn(box)
    .filter(isShown)
    .map((text) => lineage(text).find((each) => each === box || each.matches('a') || isBlock(each)) ?? text);
  const rows = [...new Set(blocks)];
  // The titles of groups, and a word such as "No results", take no click.
  const clickable = rows.filter((each) => /pointer|not-allowed/.test(cursorOf(each)));
  return clickable.length > 0 ? clickable : rows;
}

/**
 * The options that are drawn now, and what else a person would use to get to the others.
 * @param {List} list
 */
export function look(list) {
  const control = elementById(list.control);
  const boxes = list.isInPlace ? (control ? [control] : []) : popups();
  const found = boxes.flatMap(rowsIn);
  const withRole = found.filter((each) => each.matches(OPTION));
  const rows = (withRole.length > 0 ? withRole : found).slice(0, MAX_OPTIONS);
  const isSearch = (/** @type {Element | null | undefined} */ each) =>
    each instanceof HTMLInputElement && /^(text|search)$/.test(each.type) && !each.readOnly && each.checkVisibility();
  const focused = focusedElement();
  const inPopup = boxes.flatMap((box) => allIn(box, 'input'));
  const own = [control, ...(control?.querySelectorAll('input') ?? [])];
  const isNear = !!focused && !!control?.parentElement?.contains(focused);
  const search = list.isInPlace ? undefined : [...inPopup, ...own, isNear ? focused : null].find(isSearch);
  const last = rows.at(-1);
  const scroller = last && scrollerOf(last, boxes);
  return {
    options: rows.map((row) => describeOption(row, list.isInPlace)),
    search: search ? idOf(search) : undefined,
    scroller: scroller && idOf(scroller),
    isMultiple: rows.some((row) => closest(row, '[aria-multiselectable=true]') || row.querySelector('[type=checkbox]')),
    isSingle: !!last && (!!closest(last, '[aria-multiselectable=false]') || last.matches('[role=radio], [role=tab]')),
    isBusy: boxes.some(
      (box) => box.matches('[aria-busy=true]') || box.querySelector('[aria-busy=true], [role=progressbar]'),
    ),
  };
}

/**
 * The cross that removes the chip with this text from the widget.
 * @param {number} id
 * @param {string} label
 */
export function chipRemover(id, label) {
  const control = elementById(id);
  const face = control instanceof HTMLInputElement ? faceAround(control) : control;
  const text = face && textsIn(face).find((each) => ownTexts(each).join(' ') === label && isShown(each));
  const wordsOf = (/** @type {Element} */ chip) =>
    textsIn(chip)
      .filter((each) => !each.closest('button') || each === text)
      .flatMap(ownTexts)
      .join(' ');
  const chips = lineage(text ?? null).filter((each) => face?.contains(each) && each !== face);
  for (const chip of chips) {
    if (wordsOf(chip).replace(/\s*[×✕]\s*/, '') !== label || chip.querySelector('input')) break;
    const cross =
      chip.querySelector('button, [role=button], svg, a, i') ??
      textsIn(chip).find((each) => /^\s*[×✕]\s*$/.test(each.textContent));
    if (cross) return idOf(cross);
  }
  return null;
}

/**
 * Asks what element `id` has opened to close. A scripted Escape does not make Chrome close the dialog around it.
 * @param {number} id
 */
export function dismiss(id) {
  const focused = focusedElement();
  const receiver = focused && focused !== document.body ? focused : elementById(id);
  if (receiver) pressByScript(receiver, 'Escape');
}
