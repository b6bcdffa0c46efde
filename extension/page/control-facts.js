// What a control says of itself and what stands around it, for judging and showing what input there would do.

import { elementById, idOf } from './elements.js';
import { flatChildren, unshadowed } from './flat-tree.js';
import { closest, focusedElement, lineage } from './hit-test.js';
import { isSecret, MASK } from './secret-fields.js';

/** @typedef {'card' | 'password' | 'new-password' | 'search' | 'file' | 'email' | 'line' | 'text'} Sort */

/**
 * @typedef {object} Control
 * @property {'button' | 'link' | 'item' | 'tab' | 'toggle' | 'field' | 'plain'} kind
 * @property {string[]} names
 * @property {string} [icon] The classes, ids and file names of it and its icon.
 * @property {string} [page] The path of its page.
 * @property {string} [href] Where it leads, as a link.
 * @property {boolean} [opens] Whether it says that it opens a menu or a section.
 * @property {string} [submits] The method of the form that it submits.
 * @property {string} [action] That form's path.
 * @property {Sort} [sort] What it takes, as a field.
 * @property {Sort[]} [fields] What the fields beside it take.
 * @property {string} [chosen] What the lists beside it show.
 * @property {string} [heading] Of its form.
 * @property {string} [dialog] The start of the text of its dialog.
 */

/**
 * @typedef {object} Sighting
 * @property {number} id
 * @property {Control} control
 * @property {string} row The start of the text of its row.
 * @property {[label: string, value: string][]} values Of its form, with secrets masked.
 * @property {string} reading All that a yes depends on, uncut. It holds no secret.
 * @property {string[]} ticked The rows that are selected.
 */

const BUTTON = 'button, input:is([type=submit], [type=button], [type=image], [type=reset]), [role=button]';
const TOGGLE = 'input:is([type=checkbox], [type=radio]), [role=checkbox], [role=radio], [role=switch]';
const FIELD = 'input, textarea, select, [contenteditable]:not([contenteditable=false]), [role=textbox]';
/** @type {[Control['kind'], string][]} */
const KINDS = [
  ['tab', '[role=tab], [role=treeitem], summary'],
  ['item', '[role^=menuitem], [role=option]'],
  ['button', BUTTON],
  ['toggle', TOGGLE],
  ['field', FIELD],
  ['link', 'a, [role=link]'],
];
const ANY_CONTROL = `label, ${KINDS.map(([, selector]) => selector)}`;
const DIALOG = 'dialog, [role=dialog], [role=alertdialog], [aria-modal=true]';
const ROW = 'tr, li, article, [role=row], [role=listitem]';
const HINTS = ['class', 'id', 'name', 'data-testid', 'data-icon', 'data-action', 'data-method', 'data-turbo-method'];
const MAX_NODES = 400;
const MAX_FIELDS = 200;
/** How far above a control its fields may be, where no form holds them together. */
const MAX_LEVELS = 5;

/** @type {(text: string | null | undefined, max: number) => string} */
const short = (text, max) => (text ?? '').replace(/\s+/g, ' ').trim().slice(0, max).toWellFormed();
/** @type {(element: Element, name: string) => string} */
const attribute = (element, name) => unshadowed(element).getAttribute(name) ?? '';
/** @type {(element: Element, selector: string) => Element[]} */
const within = (element, selector) => [...unshadowed(element).querySelectorAll(selector)].slice(0, MAX_FIELDS);
/** @param {Element} element */
const isShown = (element) => unshadowed(element).checkVisibility({ visibilityProperty: true });

/**
 * The text that is drawn in an element, through shadow roots.
 * @param {Element} element
 * @param {string} [except] A selector for the parts to leave out.
 */
function textOf(element, except) {
  const stack = [...flatChildren(element)].slice(0, MAX_NODES).reverse();
  let text = '';
  for (let count = 0; count < MAX_NODES && stack.length > 0; count++) {
    const node = stack.pop();
    if (node instanceof Text) text += node.data;
    if (!(node instanceof Element) || unshadowed(node).matches(`style, script, textarea, select, ${except ?? 'style'}`))
      continue;
    const { display } = getComputedStyle(node);
    if (display === 'none') continue;
    const gap = new Text(display === 'inline' && node.localName !== 'i' ? '' : ' ');
    stack.push(gap, ...[...flatChildren(node)].slice(0, MAX_NODES).reverse(), gap);
  }
  return text;
}

/**
 * Both what it shows and what it tells a screen reader, since either may be the one that says "Delete".
 * @param {Element} element
 */
function namesOf(element) {
  const root = /** @type {Document} */ (unshadowed(element).getRootNode());
  const { labels: tied } = /** @type {HTMLInputElement} */ (unshadowed(element));
  const labels = [
    ...attribute(element, 'aria-labelledby')
      .split(' ')
      .flatMap((id) => root.getElementById(id) ?? []),
    ...(tied ?? []),
  ];
  const isField = unshadowed(element).matches(FIELD) && !element.matches(BUTTON);
  const unsaid = unshadowed(element).matches('[type=submit]') ? 'Submit' : '';
  const caption = element instanceof HTMLInputElement ? element.value || unsaid : textOf(element);
  const told = [attribute(element, 'aria-label'), ...labels.map((label) => textOf(label))];
  const tips = ['title', 'alt', 'placeholder', 'data-tooltip', 'data-tooltip-content', 'data-original-title'];
  const inner = isField ? [] : within(element, '[alt], [aria-label], [title], svg title').slice(0, 2);
  const spare = [
    ...tips.map((name) => attribute(element, name)),
    ...inner.map((each) => each.ariaLabel || attribute(each, 'alt') || attribute(each, 'title') || each.textContent),
  ];
  const [own, other] = [[isField ? '' : caption, ...told], spare].map((texts) =>
    texts.map((text) => short(text, 100)).filter((text) => /[\p{L}\p{So}]/u.test(text)),
  );
  return [...new Set(own.length > 0 ? own : other.slice(0, 1))].slice(0, 2);
}

/**
 * What its author called it and its icon.
 * @param {Element} element
 */
function iconOf(element) {
  const parts = within(element, 'svg, use, i, img, span:empty, [class*=icon i]').slice(0, 4);
  const drawn = parts.flatMap((part) => [
    attribute(part, 'href'),
    attribute(part, 'xlink:href'),
    attribute(part, 'src'),
  ]);
  const files = drawn.filter((url) => !url.startsWith('data:')).map((url) => url.split(/[/#]/).at(-1));
  const hints = [...parts, element].flatMap((each) => HINTS.map((name) => attribute(each, name)));
  return short([...new Set([...files, ...hints].join(' ').split(/\s+/))].join(' '), 200);
}

/**
 * The control that input on `hit` works. A plain element counts where it looks clickable, or is a short caption.
 * @param {Element} hit
 */
function controlAround(hit) {
  const marked = closest(hit, ANY_CONTROL);
  const line = lineage(hit);
  const inner = marked ? line.slice(0, line.indexOf(marked)) : line;
  const points = (/** @type {Element | undefined} */ each) => !!each && getComputedStyle(each).cursor === 'pointer';
  if (marked instanceof HTMLLabelElement) return marked.control ?? marked;
  // A trash can inside a row that is itself a link or an option.
  const own = inner.find((each) => unshadowed(each).matches('[onclick], [title], [aria-label]'));
  if (marked) return own && !marked.matches(BUTTON) && textOf(marked).length > textOf(own).length + 20 ? own : marked;
  const pointing = line.find((each, index) => points(each) && !points(line[index + 1]));
  if (pointing && textOf(pointing).trim().length <= 40) return pointing;
  return own && line.indexOf(own) <= 2 ? own : (closest(hit, 'svg') ?? hit);
}

/**
 * Its dialog: marked as one, or else a layer with a question's worth of content.
 * @param {Element} element
 */
function dialogAround(element) {
  const above = lineage(element).slice(1, -2);
  const floats = (/** @type {Element} */ each) => /fixed|absolute/.test(getComputedStyle(each).position);
  const isNamedSo = (/** @type {Element} */ each) => /modal|dialog|confirm/i.test(attribute(each, 'class'));
  return closest(element, DIALOG) ?? above.slice(0, above.findLastIndex(floats) + 1).findLast(isNamedSo);
}

/**
 * What holds the fields that go with a control.
 * @param {Element} element
 * @returns {Element | undefined}
 */
function groupOf(element) {
  const form = /** @type {HTMLButtonElement} */ (element).form ?? closest(element, 'form');
  if (form instanceof HTMLFormElement) return form;
  const hasOthers = (/** @type {Element} */ each) =>
    within(each, `${FIELD}, ${BUTTON}`).some(
      (other) => other.matches(BUTTON) !== element.matches(BUTTON) && !other.matches(TOGGLE) && isShown(other),
    );
  return dialogAround(element) ?? lineage(element).slice(1, -1).slice(0, MAX_LEVELS).find(hasOthers);
}

/**
 * @param {Element} field
 * @returns {Sort}
 */
function sortOf(field) {
  const clues = `${attribute(field, 'autocomplete')} ${attribute(field, 'name')} ${field.id}`;
  if (/\bcc-|card.?n(um|o)|cvv|cvc|iban/i.test(clues)) return 'card';
  if (attribute(field, 'type') === 'password') return /new|confirm|retype/i.test(clues) ? 'new-password' : 'password';
  if (field.matches('[type=search], [role=searchbox]') || /search|filter|query|\bq\b/i.test(clues)) return 'search';
  if (field.matches('[type=file]')) return 'file';
  if (field.matches('[type=email]')) return 'email';
  return field.matches('input, select') ? 'line' : 'text';
}

/**
 * @param {Element} field
 * @returns {string}
 */
function contentOf(field) {
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map(({ label }) => label).join(', ');
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return textOf(field);
  if (field.matches(TOGGLE)) return field.matches(':checked') ? '✓' : '';
  return field.value && isSecret(field) ? MASK : field.value;
}

/**
 * The part of an address that says what it does.
 * @param {string} url
 */
function routeOf(url) {
  const { pathname = '', search = '', hash = '' } = URL.parse(url, document.baseURI) ?? {};
  return short(pathname + search.replace(/=[^&]{20,}/g, '=') + hash, 120);
}

/**
 * @param {Element} element
 * @returns {Sighting}
 */
function sight(element) {
  const own = unshadowed(element);
  const kind = KINDS.find(([, selector]) => own.matches(selector))?.[0] ?? 'plain';
  const group = groupOf(element);
  const form = group instanceof HTMLFormElement ? group : undefined;
  const all = group ? within(group, FIELD).filter((each) => !each.matches(BUTTON)) : [];
  const fields = all.filter((each) => isShown(each) || each.matches('textarea'));
  const submits =
    !!form && own.matches('button:not([type=button], [type=reset]), input:is([type=submit], [type=image])');
  const dialog = dialogAround(element);
  const href = attribute(element, 'href');
  const leadsAway = kind === 'link' && !/^(#?$|javascript:)/.test(href);
  const heading = group && [group, ...lineage(group).slice(1, 3)].map(headingOf).find(Boolean);
  /** @type {Control} */
  const control = {
    kind,
    names: namesOf(element),
    icon: iconOf(element),
    page: routeOf(location.href),
    href: leadsAway ? routeOf(href) : undefined,
    opens:
      own.matches('[aria-haspopup]:not([aria-haspopup=false], [aria-haspopup=dialog]), [aria-expanded]') || undefined,
    submits: submits ? (attribute(element, 'formmethod') || unshadowed(form).method).toLowerCase() : undefined,
    action: submits ? routeOf(attribute(element, 'formaction') || attribute(form, 'action')) : undefined,
    sort: kind === 'field' ? sortOf(element) : undefined,
    fields: fields.length > 0 ? [...new Set(fields.filter((each) => !each.matches(TOGGLE)).map(sortOf))] : undefined,
    chosen:
      short(
        fields
          .filter((each) => each.matches('select'))
          .map(contentOf)
          .join(', '),
        60,
      ) || undefined,
    heading: heading || undefined,
    dialog: dialog && short(textOf(dialog, BUTTON), 160),
  };
  const row = rowOf(element);
  /** @type {Sighting['values']} */
  const values = fields.map((each) => [namesOf(each)[0] ?? attribute(each, 'name'), contentOf(each).trim()]);
  const filled = values.filter(([, value]) => value);
  return {
    id: idOf(element),
    control,
    row,
    values: filled.slice(0, 20).map(([label, value]) => [label, short(value, 2000)]),
    reading: JSON.stringify([location.href, filled]),
    ticked: ticked(),
  };
}

/** A toolbar's Delete acts on the rows that are ticked. */
function ticked() {
  const marks = [...document.querySelectorAll(':is(tr, [role=row]):is([aria-selected=true], :has(input:checked))')];
  return marks.slice(0, MAX_FIELDS).map((each) => short(textOf(each, BUTTON), 60));
}

/**
 * The heading at the start of an element, or just before it.
 * @param {Element} element
 */
function headingOf(element) {
  const HEADING = 'h1, h2, h3, h4, legend, [role=heading]';
  const own = unshadowed(element);
  const found = [own.previousElementSibling, own.querySelector(HEADING)].find((each) => each?.matches(HEADING));
  return found ? short(textOf(found, BUTTON), 60) : '';
}

/** @param {number} id */
export function ofElement(id) {
  const element = elementById(id);
  return element && sight(controlAround(element));
}

/**
 * What has the focus. For a field, the buttons follow that Enter there may stand for.
 * @param {boolean} withButtons
 * @returns {Sighting[]}
 */
export function atFocus(withButtons) {
  const focused = focusedElement() ?? document.documentElement;
  const takesText = unshadowed(focused).matches(FIELD) && !focused.matches(BUTTON);
  if (!withButtons && (takesText || document.designMode === 'on')) return [];
  const first = sight(focused);
  if (focused === document.body && !takesText) Object.assign(first.control, { names: [], icon: '' });
  if (!withButtons) return [first];
  const isField = first.control.kind === 'field' || first.control.kind === 'toggle';
  const group = isField ? groupOf(focused) : first.control.kind === 'plain' && dialogAround(focused);
  if (!group) return [first];
  const members = group instanceof HTMLFormElement ? [...unshadowed(group).elements] : [];
  const submit = members.find((each) => /** @type {HTMLButtonElement} */ (each).type === 'submit');
  if (submit) return [first, sight(submit)];
  if (group instanceof HTMLFormElement) {
    first.control.submits = unshadowed(group).method;
    first.control.action = routeOf(attribute(group, 'action'));
  }
  return [first, ...within(group, BUTTON).filter(isShown).slice(-6).map(sight)];
}

/** @param {Element} element */
function rowOf(element) {
  const row = lineage(element)
    .slice(1)
    .find((each) => unshadowed(each).matches(ROW));
  // A clock in the row must not undo the user's yes.
  return row
    ? short(textOf(row, `${BUTTON}, [role=tooltip], [role=menu], [role=menuitem], time, relative-time`), 300)
    : '';
}

/**
 * For the log.
 * @param {number} [id] By default, what has the focus.
 */
export function nameAndRow(id) {
  const element = id === undefined ? focusedElement() : elementById(id);
  if (!element || element === document.body) return null;
  const control = controlAround(element);
  const [name = ''] = namesOf(control);
  const row = rowOf(control);
  return { name, row: row === name ? '' : row };
}
