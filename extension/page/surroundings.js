// What a recorded step needs to find its element again, and what the page showed for the step.

import { elementById, idOf } from './elements.js';
import { matchesIn, unshadowed } from './flat-tree.js';
import { fieldLeft } from './focus.js';
import { besideAny, isDrawn, nearest, outwards, partsOf, plainWords } from './row-text.js';
import { isSecret } from './secret-fields.js';

/**
 * @typedef {object} Surroundings
 * @property {string} text
 * @property {boolean} isSecret
 * @property {number} [rowId]
 * @property {string[]} rowTexts
 * @property {string[]} rowKeys Those of the row's texts that no other row has.
 * @property {boolean} isInRecord Whether its row is one of a table of data.
 * @property {{css: string, count: number, countInRow: number, index: number}[]} selectors The most lasting first.
 */

const MAX_ROW_TEXTS = 12;
const MAX_COMPARED = 300;
/** A field's `labels` searches the whole document. */
const MAX_LABELLED = 100;
const MAX_SHOWN = 4;
const MAX_ADDED = 200;
const LASTING_ATTRIBUTES = ['data-testid', 'name', 'aria-label', 'placeholder', 'title', 'alt'];
/** Words that a person chose, unlike the ids and classes that a build or a render makes up. */
const CHOSEN_WORDS = /^[a-z]{2,}([-_]+[a-z]+)*$/;
const NOTICES = '[role=alert], [role=status], [aria-live=polite], [aria-live=assertive], output';
const DIALOGS = 'dialog[open], [role=dialog], [role=alertdialog]';
const SUCCESS = /\b(saved|updated|success\w*|deleted|removed|created|added|sent|submitted|thank)\b/i;

/**
 * The nearest elements on either side that read as this one does.
 * @param {Element} element
 */
function twinsOf(element) {
  const all = matchesNear(element, CSS.escape(unshadowed(element).localName));
  /** @param {Element} each */
  const likenessOf = (each) => {
    const { ariaLabel, textContent } = unshadowed(each);
    if (!(each instanceof HTMLInputElement)) return `${ariaLabel} ${textContent.trim()}`;
    const label = all.length <= MAX_LABELLED ? each.labels?.[0]?.textContent.trim() : '';
    return `${ariaLabel} ${each.type} ${each.placeholder} ${label}`;
  };
  const likeness = likenessOf(element);
  const isTwin = (/** @type {Element} */ each) => likenessOf(each) === likeness && isDrawn(each);
  const at = all.indexOf(element);
  return [
    all.slice(Math.max(0, at - MAX_COMPARED), at).findLast(isTwin),
    all.slice(at + 1, at + MAX_COMPARED).find(isTwin),
  ].flatMap((twin) => twin ?? []);
}

/** @param {Element} element @param {string} selector */
function matchesNear(element, selector) {
  const root = /** @type {Document | ShadowRoot} */ (unshadowed(element).getRootNode());
  return matchesIn(root, selector);
}

/** @param {Element} element @param {Element} [row] */
function selectorsOf(element, row) {
  const own = unshadowed(element);
  const tag = CSS.escape(own.localName);
  const byAttribute = LASTING_ATTRIBUTES.flatMap((name) => {
    const value = own.getAttribute(name);
    return value && !/[\p{Cc}]/u.test(value) ? `${tag}[${name}=${JSON.stringify(value.toWellFormed())}]` : [];
  });
  const classes = [...own.classList].filter((name) => CHOSEN_WORDS.test(name)).slice(0, 3);
  const byId = CHOSEN_WORDS.test(own.id) ? [`#${own.id}`] : [];
  return [...byAttribute, ...byId, [tag, ...classes].join('.')].map((css) => {
    const all = matchesNear(element, css);
    return {
      css,
      count: all.length,
      countInRow: row ? all.filter((each) => row.contains(each)).length : 0,
      index: all.indexOf(element),
    };
  });
}

/**
 * @param {Element} element
 * @param {Element[]} twins
 */
function rowOf(element, twins) {
  const around = outwards(element);
  const tableRow = nearest(element, 'tr, [role=row]');
  if (tableRow || twins.length === 0) return tableRow ?? nearest(around[1] ?? element, 'li, article, [role=listitem]');
  const shared = new Set(twins.flatMap(outwards));
  return around.findLast((each) => !shared.has(each));
}

/** @param {Element} row @param {Element} [except] */
function textsOf(row, except) {
  const isProse = (/** @type {Element} */ holder) =>
    isDrawn(holder) && !(except && outwards(holder).includes(except)) && !nearest(holder, 'button, select, textarea');
  return [...partsOf(row)].filter(([, holders]) => holders.some(isProse)).map(([text]) => text);
}

/**
 * Also starts to watch for the step's outcome.
 * @param {Element} element
 * @returns {Surroundings}
 */
export function surroundingsOf(element) {
  const own = unshadowed(element);
  const twins = twinsOf(element);
  const row = rowOf(element, twins);
  const rowTexts = row ? textsOf(row, row === element ? undefined : element).slice(0, MAX_ROW_TEXTS) : [];
  const parts = row && partsOf(row);
  const others = [...(row?.parentElement?.children ?? [])].filter((other) => other !== row);
  const otherTexts = rowTexts.length > 0 ? others.map(({ textContent }) => textContent) : [];
  const isKey = (/** @type {string} */ text) => {
    const [word] = text.split(' ').sort((first, second) => second.length - first.length);
    const isShared = others.some((other, at) => otherTexts[at].includes(word) && partsOf(other).has(text));
    return !isShared && besideAny([element, ...twins], parts?.get(text) ?? []).includes(element);
  };
  const table = row && nearest(row, 'table, [role=table], [role=grid], [role=treegrid]');
  watch(row);
  return {
    text: element instanceof HTMLTextAreaElement ? '' : plainWords(own.textContent.slice(0, 400)),
    isSecret: isSecret(element),
    rowId: row && idOf(row),
    rowTexts,
    rowKeys: rowTexts.filter(isKey),
    isInRecord: !!table?.querySelector('th + th, [role=columnheader]') && !nearest(element, 'thead'),
    selectors: selectorsOf(element, row),
  };
}

/** @param {number} id */
export function surroundings(id) {
  const element = elementById(id);
  return element && surroundingsOf(element);
}

/** @param {string} selector */
const drawn = (selector) => matchesIn(document, selector).filter(isDrawn);
const noticeTexts = () => drawn(NOTICES).flatMap((notice) => textsOf(notice).slice(0, 1));

/** @type {{dialogs: Element[], notices: string[], row?: Element, rowTexts: string[], added: Node[]} | undefined} */
let before;
const observer = new MutationObserver((changes) => {
  for (const { addedNodes } of changes) before?.added.push(...[...addedNodes].slice(0, MAX_ADDED));
  if (!before || before.added.length >= MAX_ADDED) observer.disconnect();
});

/** @param {Element} [row] */
function watch(row) {
  before = { dialogs: drawn(DIALOGS), notices: noticeTexts(), row, rowTexts: row ? textsOf(row) : [], added: [] };
  observer.observe(document, { childList: true, subtree: true });
}

/**
 * For a step that names no element.
 * @returns {boolean} Whether keys would go to a secret field.
 */
export function watchKeys() {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  watch();
  const left = fieldLeft();
  if (left !== null) focused = elementById(left) ?? focused;
  return !!focused && isSecret(focused);
}

/**
 * What has come since the watch began. In a document that the step loaded, that is every notice.
 * @returns {{opens?: string, notices: string[], rowTexts: string[]}}
 */
export function outcome() {
  const { dialogs = drawn(DIALOGS), notices = [], row, rowTexts = [], added = [] } = before ?? {};
  before = undefined;
  observer.disconnect();
  const opened = drawn(DIALOGS).find((dialog) => !dialogs.includes(dialog));
  const unmarked = added
    .filter((node) => node.isConnected && node.parentElement && isDrawn(node.parentElement))
    .filter((node) => node instanceof Text || (node instanceof Element && isDrawn(node)))
    .map((node) => plainWords(node.textContent))
    .filter((text) => text.length < 80 && SUCCESS.test(text));
  const isNew = (/** @type {string[]} */ old) => (/** @type {string} */ text) => !old.includes(text);
  return {
    opens: opened && (opened.role ?? 'dialog'),
    notices: [...noticeTexts().filter(isNew(notices)), ...unmarked].slice(0, MAX_SHOWN),
    rowTexts: row?.isConnected ? textsOf(row).filter(isNew(rowTexts)).slice(0, MAX_SHOWN) : [],
  };
}
