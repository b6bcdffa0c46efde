// The steps of a target that go by markup or by position on the screen.

import { doc, elementById, idOf } from './elements.js';
import { unwatch } from './fingerprint.js';
import { rootsWithin, unshadowed } from './flat-tree.js';
import { inRow } from './row-text.js';

/**
 * @typedef {Extract<import('../generated/contract.js').Step, {engine: 'css' | 'xpath' | 'attribute' | 'visible' | 'row'}>
 *   | {engine: 'on-screen', wholePage: boolean}} MarkupStep
 */

/**
 * Takes the steps at one instant, so that a page which redraws an element cannot slip between two of them.
 * @param {MarkupStep[]} steps
 * @param {{doc: number, id: number}[] | null} scopes Null for the whole document.
 * @returns {{doc: number, ids: number[], gone: number[], invalid?: number}} `invalid` is the place of a bad step, and
 *   `gone` has the scopes that have left the page.
 */
export function select(steps, scopes) {
  const own = scopes?.filter((key) => key.doc === doc);
  /** @type {(Document | Element)[]} */
  let found = own?.flatMap((key) => elementById(key.id) ?? []) ?? [document];
  const gone = own?.map(({ id }) => id).filter((id) => !elementById(id)) ?? [];
  for (const [place, step] of steps.entries()) {
    try {
      const next =
        step.engine === 'row'
          ? inRow(/** @type {Element[]} */ (found), step.text)
          : found.flatMap((root) => matches(step, root));
      found = [...new Set(next)];
    } catch (error) {
      if (error instanceof DOMException || error instanceof TypeError) return { doc, ids: [], gone, invalid: place };
      throw error;
    }
  }
  const ids = /** @type {Element[]} */ (found).map(idOf);
  unwatch(ids);
  return { doc, ids, gone };
}

/**
 * @param {Exclude<MarkupStep, {engine: 'row'}>} step
 * @param {Document | Element} root
 * @returns {Element[]}
 */
function matches(step, root) {
  /** @param {string} selector */
  const all = (selector) => rootsWithin(root).flatMap((each) => [...each.querySelectorAll(selector)]);
  switch (step.engine) {
    case 'css':
      return all(step.source);
    case 'xpath': {
      const path = root !== document && step.source.startsWith('/') ? `.${step.source}` : step.source;
      const result = document.evaluate(path, root, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
      const nodes = Array.from({ length: result.snapshotLength }, (_, index) => result.snapshotItem(index));
      return nodes.flatMap((node) => (node instanceof Element ? node : (node?.parentElement ?? [])));
    }
    case 'attribute': {
      const { text, exact, regex } = step.pattern;
      const expression = regex && new RegExp(text, exact ? '' : 'i');
      return all(`[${step.name}]`).filter((element) => {
        const value = unshadowed(element).getAttribute(step.name) ?? '';
        if (expression) return expression.test(value);
        return exact ? value === text : value.toLowerCase().includes(text.toLowerCase());
      });
    }
    case 'visible':
      return root instanceof Element && isVisible(root) === step.visible ? [root] : [];
    case 'on-screen':
      return root instanceof Element && isVisible(root) && (step.wholePage || isOnScreen(root)) ? [root] : [];
  }
}

/**
 * Whether it has a box with an area and is not hidden by style.
 * @param {Element} element
 * @returns {boolean}
 */
export function isVisible(element) {
  const own = unshadowed(element);
  if (getComputedStyle(element).display === 'contents') {
    const range = new Range();
    range.selectNodeContents(element);
    return range.getBoundingClientRect().width > 0;
  }
  const { width, height } = own.getBoundingClientRect();
  return width > 0 && height > 0 && own.checkVisibility({ visibilityProperty: true });
}

/** @param {Element} element */
function isOnScreen(element) {
  const { top, bottom, left, right } = unshadowed(element).getBoundingClientRect();
  return bottom > 0 && right > 0 && top < innerHeight && left < innerWidth;
}

export function documentNumber() {
  return doc;
}

export function rootKey() {
  return { doc, id: idOf(document.documentElement) };
}
