// Finds the control that a target stands for, tells how it takes a value, and reads it back.

import { daysIn } from './calendar.js';
import { obstacleOf } from './click-point.js';
import { hasGaps, isKeyboardProxy, wholeText } from './editor-text.js';
import { elementById, idOf } from './elements.js';
import { faceOf } from './faces.js';
import { fingerprint } from './fingerprint.js';
import { rootsWithin, unshadowed } from './flat-tree.js';
import { confinesKeys, editingHost, hasFocus, isField, isPagesChoice } from './focus.js';
import { closest, coverOf, focusedElement, lineage } from './hit-test.js';
import { internalsOf } from './internals.js';
import { isOutdone } from './options.js';
import { openedBeside } from './popups.js';
import { changeInput } from './real-change.js';
import { pasteByScript, pressByScript } from './scripted-input.js';
import { isSecret } from './secret-fields.js';
import { boxesOfCode, groupOf, sectionsOf } from './sections.js';
import { checkedOf, isCustomList, isMirror } from './widget.js';

/**
 * How a control takes a value.
 * @typedef {{kind: 'field', id: number, hint: string, boxes: Box[], text: string, isReadOnly: boolean}
 *   | {kind: 'editor', id: number, isProxy: boolean, isVirtual: boolean, isCode: boolean}
 *   | {kind: 'assigned' | 'slider' | 'sections' | 'cell' | 'list' | 'terminal', id: number}
 *   | {kind: 'boxes', id: number, boxes: Box[]}
 *   | {kind: 'refused', id: number, format: string}} Plan
 * @typedef {{id: number, room: number}} Box `room` is -1 where the page sets no limit.
 */

const NOT_TEXT = ['button', 'checkbox', 'file', 'hidden', 'image', 'radio', 'reset', 'submit'];
export const KINDS = {
  text: `textarea, [contenteditable]:not([contenteditable=false]), [role=textbox], [role=slider], [role=spinbutton],
    input${NOT_TEXT.map((type) => `:not([type=${type} i])`).join('')}`,
  toggle:
    'input[type=checkbox], input[type=radio], [aria-checked], [aria-pressed], [role=checkbox], [role=radio], [role=switch]',
  file: 'input[type=file]',
};
/** The inputs that take no typing, each with an example of its format. */
const FORMATS = new Map([
  ['date', 'YYYY-MM-DD'],
  ['time', 'HH:MM or HH:MM:SS, on the 24-hour clock'],
  ['datetime-local', 'YYYY-MM-DDTHH:MM'],
  ['month', 'YYYY-MM'],
  ['week', 'YYYY-Www, as in 2031-W07'],
  ['color', '#rrggbb'],
]);
const SUGGESTING =
  '[role=combobox], [role=searchbox], [type=search], [list], [aria-autocomplete]:not([aria-autocomplete=none])';
const EDITOR_LEVELS = 6;
const NEAR_LEVELS = 5;
const NEAR_ELEMENTS = 2000;

/**
 * The control of that kind which the element is, labels or wraps.
 * @param {number} id
 * @param {keyof typeof KINDS} kind
 */
export function controlOf(id, kind) {
  const element = /** @type {HTMLElement | null} */ (elementById(id));
  if (!element) return null;
  const selector = KINDS[kind];
  const own = unshadowed(element);
  const within = () => rootsWithin(element).flatMap((root) => [...root.querySelectorAll(selector)]);
  // A box that has the role of a field may only wrap the one that takes the keys.
  const isWrapper =
    kind === 'text' && own.matches('[role=textbox]') && !element.isContentEditable && within().length > 0;
  if (kind === 'toggle' && internalsOf(element) && checkedOf(element)) return id;
  if ((own.matches(selector) && !isWrapper) || (kind === 'text' && element.isContentEditable)) return id;
  const labelled = /** @type {HTMLLabelElement | undefined} */ (closest(element, 'label'))?.control;
  if (labelled?.matches(selector)) return idOf(labelled);
  const usable = kind === 'file' ? within() : within().filter((each) => !isMirror(each) && !obstacleOf(each, false));
  const outermost = usable.filter((each) => !usable.some((other) => other !== each && other.contains(each)));
  const control = outermost.length === 1 ? outermost[0] : kind === 'text' && usable.length === 0 && proxyFor(element);
  return control ? idOf(control) : null;
}

/**
 * What takes the keys for the editor whose drawn lines the element is among.
 * @param {Element} element
 */
function proxyFor(element) {
  for (const box of lineage(element).slice(0, EDITOR_LEVELS)) {
    if (box === document.body) break;
    const fields = [...unshadowed(box).querySelectorAll(KINDS.text)].filter((each) => !isMirror(each));
    if (fields.length > 0) return fields.length === 1 && isKeyboardProxy(fields[0]) ? fields[0] : undefined;
  }
  return undefined;
}

/**
 * @param {number} id
 * @param {{id: number, fingerprint: string}} target What the agent named, which may be the control's label or wrapper.
 * @returns {import('./click-point.js').Obstacle | null}
 */
export function obstacleToUse(id, target) {
  if (target.fingerprint && fingerprint(target.id) !== target.fingerprint) return { problem: 'gone' };
  const element = elementById(id);
  const modal = document.querySelector('dialog:modal');
  const isInert = closest(element, '[inert]') || (modal && !closest(element, 'dialog:modal'));
  const cover = modal && element ? coverOf(element, modal) : undefined;
  return obstacleOf(element, true) ?? (isInert ? { problem: cover ? 'covered' : 'inert', cover } : null);
}

/**
 * How the widget that element `id` stands for takes `text`. Null where it takes none.
 * @param {number} id
 * @param {string} text
 * @returns {Plan | null}
 */
export function planFor(id, text) {
  const target = elementById(id);
  if (!target) return null;
  const labelled = (target instanceof HTMLLabelElement && target.control) || target;
  // A whole date that is given to one of its sections is meant for them all.
  const date = sectionsOf(labelled).length > 0 ? labelled : /\d\D+\d/.test(text) && groupOf(labelled);
  if (date) return { kind: 'sections', id: idOf(date) };
  const element = /** @type {HTMLElement | null} */ (elementById(controlOf(id, 'text') ?? 0));
  const boxes = boxesOfCode(element ?? target).map((box) => ({ id: idOf(box), room: box.maxLength }));
  if (!element) {
    if (boxes.length > 0) return { kind: 'boxes', id, boxes };
    if (target instanceof HTMLSelectElement || isCustomList(target)) return { kind: 'list', id };
    const cell = closest(target, '[role=gridcell], td');
    const isEditable = cell && (cell.role === 'gridcell' || !cell.querySelector('a, button, input'));
    return isEditable && !closest(target, 'a, button') ? { kind: 'cell', id: idOf(cell) } : null;
  }
  const control = idOf(element);
  if (isKeyboardProxy(element)) {
    if (isTerminal(element)) return { kind: 'terminal', id: control };
    return { kind: 'editor', id: control, isProxy: true, isVirtual: true, isCode: true };
  }
  if (groupOf(element) && !isField(element)) return { kind: 'sections', id: control };
  if (element.isContentEditable || (element.role === 'textbox' && !isField(element)))
    return {
      kind: 'editor',
      id: control,
      isProxy: false,
      isCode: /monospace/.test(getComputedStyle(element).fontFamily),
      isVirtual: editingHost(element) === element && hasGaps(element),
    };
  if (!isField(element)) return { kind: 'slider', id: control };
  if (boxes[0]?.room > 0 && text.length > boxes[0].room) return { kind: 'boxes', id: control, boxes };
  if (element.readOnly && isCustomList(element) && element.ariaHasPopup !== 'dialog')
    return { kind: 'list', id: control };
  return (
    (element instanceof HTMLInputElement && planForType(element, text)) || {
      kind: 'field',
      id: control,
      hint: element.placeholder,
      boxes,
      text: element.value,
      isReadOnly: isReadOnly(control),
    }
  );
}

/**
 * @param {HTMLInputElement} input
 * @param {string} text
 * @returns {Plan | undefined} Nothing where the text is simply typed.
 */
function planForType(input, text) {
  const [id, { type, min, max, step }] = [idOf(input), input];
  const trial = Object.assign(document.createElement('input'), { type, min, max, step });
  if (input.hasAttribute('value')) trial.defaultValue = input.defaultValue;
  trial.value = text;
  if (type === 'range') {
    if (input.ariaValueText && Number.isNaN(Number(text))) return { kind: 'slider', id };
    const format = `a number from ${min || 0} to ${max || 100} in steps of ${step || 1}`;
    return text.trim() && Number(trial.value) === Number(text)
      ? { kind: 'slider', id }
      : { kind: 'refused', id, format };
  }
  const fits = type === 'color' ? /^#[\da-f]{6}$/i.test(text) : !text || trial.value !== '';
  const range = rangeMissedBy(input, trial);
  if (range) return { kind: 'refused', id, format: range };
  if (type === 'number') return fits ? undefined : { kind: 'refused', id, format: 'a number, as in -12.5' };
  const format = FORMATS.get(type);
  return !format ? undefined : fits ? { kind: 'assigned', id } : { kind: 'refused', id, format };
}

/**
 * The range that the input states, where the value is outside it.
 * @param {HTMLInputElement} input
 * @param {HTMLInputElement} trial A copy that holds the value.
 */
function rangeMissedBy({ role, min, max, ariaValueMin, ariaValueMax }, { value, validity }) {
  const amount = role === 'spinbutton' && value.trim() ? Number(value) : Number.NaN;
  if (validity.rangeOverflow || (ariaValueMax && amount > Number(ariaValueMax)))
    return `at most ${max || ariaValueMax}`;
  if (validity.rangeUnderflow || (ariaValueMin && amount < Number(ariaValueMin)))
    return `at least ${min || ariaValueMin}`;
  return undefined;
}

/** @param {Element} element */
function isTerminal(element) {
  return isKeyboardProxy(element) && element.ariaMultiLine === 'false';
}

export function isInTerminal() {
  return isTerminal(focusedElement() ?? document.documentElement);
}

/** @param {number} id */
export function isReadOnly(id) {
  const element = /** @type {HTMLInputElement | null} */ (elementById(id));
  return !!element && (element.readOnly || element.ariaReadOnly === 'true');
}

/**
 * Our world's setter is not the one that React watches, so React takes this for the user's doing.
 * @param {number} id
 * @param {string} text
 */
export function assign(id, text) {
  const element = /** @type {HTMLInputElement | null} */ (elementById(id));
  if (!element) return;
  changeInput(element, () => (element.value = text));
}

/**
 * Offers the text to the editor's own handler, which takes it as it is where typing would indent it and close brackets.
 * @param {number} id
 * @param {string} text
 * @returns {'taken' | 'ignored' | 'astray'}
 */
export function paste(id, text) {
  if (!confinesKeys(id)) return 'astray';
  const [focused, anchor] = [/** @type {Element} */ (focusedElement()), getSelection()?.anchorNode];
  return pasteByScript(anchor instanceof Element && focused.contains(anchor) ? anchor : focused, text)
    ? 'taken'
    : 'ignored';
}

/**
 * A sign of what the editor draws, which changes when it takes a paste.
 * @param {number} id
 */
export function drawnNow(id) {
  const editor = elementById(id);
  // A sign of progress may be drawn with a space.
  const text = editor ? unshadowed(faceOf(editor)).textContent.replace(/\s+/g, '') : '';
  return [text.length, text.slice(0, 2000), text.slice(-2000)].join();
}

/**
 * Puts many lines in an editable box with one `input` event. Chrome's own editing takes quadratic time for that.
 * @param {number} id
 * @param {string} text
 */
export function setLines(id, text) {
  const element = elementById(id);
  if (!element) return;
  const keepsSpaces = getComputedStyle(element).whiteSpaceCollapse !== 'collapse';
  const lines = text.split('\n').map((line) => (keepsSpaces ? line : line.replace(/^ | (?= |$)/g, '\u00a0')));
  // Chrome makes the last step itself, so that the event is a trusted one.
  const last = lines.pop();
  const blocks = new DocumentFragment();
  for (const words of last ? [...lines, ''] : lines)
    blocks.appendChild(document.createElement('div')).append(words || document.createElement('br'));
  element.replaceChildren(blocks);
  getSelection()?.collapse(element.lastChild, 1);
  document.execCommand(last ? 'insertText' : 'insertParagraph', false, last);
}

/** @param {number} id */
export function confirmEntry(id) {
  const element = elementById(id);
  if (element && hasFocus(id)) pressByScript(element, 'Enter');
}

/**
 * What an input or a text area holds. Null once it has gone.
 * @param {number} id
 */
export function valueIn(id) {
  const field = elementById(id);
  return isField(field) ? { text: field.value, secret: isSecret(field), partial: false } : null;
}

/**
 * Null once the element has gone. `partial` is for an editor of which only the drawn lines can be read.
 * @param {number} id
 */
export async function contentOf(id) {
  const element = elementById(id);
  if (!element) return null;
  if (isField(element) && !isKeyboardProxy(element)) return valueIn(id);
  const secret = isSecret(element);
  const whole = await wholeText(id);
  // biome-ignore lint/performance/useDomNodeTextContent: a cell's value is what it shows.
  const text = whole?.text ?? /** @type {HTMLElement} */ (element).innerText?.trim() ?? '';
  return { text, secret, partial: !!whole?.partial };
}

/** @param {number} id */
function textAround(id) {
  const element = elementById(id);
  // An editor's lines may go anywhere in a long document. A field's text becomes a chip beside it.
  const isNear = (/** @type {Element} */ each) =>
    !isField(element) || !unshadowed(each).getElementsByTagName('*').item(NEAR_ELEMENTS);
  return unshadowed(lineage(element).slice(0, NEAR_LEVELS).findLast(isNear) ?? document.body).textContent;
}

let notedText = '';

/**
 * Notes what the part of the page around the element shows, for `isShownAnew`.
 * @param {number} id
 */
export function noteTextAround(id) {
  notedText = textAround(id);
}

/**
 * Whether the lines of `text` are shown around the element more often than they were.
 * @param {number} id
 * @param {string} text
 */
export function isShownAnew(id, text) {
  const packed = (/** @type {string} */ words) => words.replace(/[\s\ufeff]+/g, '');
  const timesIn = (/** @type {string} */ words) => packed(words).split(packed(text)).length;
  return !!text.trim() && timesIn(textAround(id)) > timesIn(notedText);
}

/**
 * What has opened beside a field that was typed into, and whether to leave the field would throw something away.
 * @param {number} id
 */
export function afterTyping(id) {
  const element = /** @type {HTMLInputElement | null} */ (elementById(id));
  if (!element) return { hasCalendar: false, mustStay: true };
  const opened = openedBeside(element);
  const hasCalendar = opened.some((box) => daysIn(box).length > 0);
  const suggests = isKeyboardProxy(element)
    ? false
    : opened.length > 0 || (isField(element) && element.matches(SUGGESTING));
  const isInForm = element.labels?.length || element.type === 'number' || element.role === 'spinbutton';
  return { hasCalendar, mustStay: !hasCalendar && (suggests || (isPagesChoice(element) && !isInForm)) };
}

/**
 * The field that has opened in or over a grid's cell.
 * @param {number} id
 */
export function editorOfCell(id) {
  const [cell, focused] = [elementById(id), focusedElement()];
  const isEditor = focused?.matches(`${KINDS.text}, select, [role=combobox]`) && focused.checkVisibility();
  if (!cell || !focused || !isEditor) return null;
  const [one, other] = [cell.getBoundingClientRect(), focused.getBoundingClientRect()];
  const overlaps =
    one.left < other.right && other.left < one.right && one.top < other.bottom + 40 && other.top < one.bottom + 40;
  return cell.contains(focused) || overlaps ? { id: idOf(focused), isInForm: !!closest(focused, 'form') } : null;
}

/** @param {number} id */
export function toggleState(id) {
  const element = elementById(id);
  if (!element) return null;
  const isRadio = element.matches('[type=radio], [role$=radio]');
  return { state: isOutdone(element) ? 'false' : (checkedOf(element) ?? 'false'), isRadio };
}

/**
 * Why the page will not use what the field holds. It is empty where the page gives no reason, and null where all is well.
 * @param {number} id
 */
export function objectionTo(id) {
  const field = elementById(controlOf(id, 'text') ?? 0);
  const isOutOfRange = isField(field) && (field.validity.rangeOverflow || field.validity.rangeUnderflow);
  if (isOutOfRange) return field.validationMessage;
  if (field?.ariaInvalid !== 'true') return null;
  const [reason] = [...(field.ariaErrorMessageElements ?? []), ...(field.ariaDescribedByElements ?? [])];
  return isSecret(field) ? '' : (reason?.textContent.slice(0, 300) ?? '');
}
