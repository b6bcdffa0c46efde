// What an action changed that no snapshot shows: the look of its element, or anything else in the DOM.

import { hexOf } from './colours.js';
import { unshadowed } from './flat-tree.js';

/** These follow the pointer and the focus, and say nothing of what an action did. */
const FLEETING = /hover|focus|ripple|wave|anim|transition|motion|highlight|touch|press(?!ed)|dirty|pristine/i;
const ICONS = 'svg, img, i, [role=img]';
const CHANGE_LIMIT = 500;
const WRAPPER_LEVELS = 2;

/** @param {string | null} classes */
function lastingClasses(classes) {
  return new Set((classes ?? '').split(/\s+/).filter((name) => name && !FLEETING.test(name)));
}

/** @param {Element} icon */
function iconName(icon) {
  const clues = ['aria-label', 'alt', 'data-icon', 'data-testid', 'class'].map((name) => icon.getAttribute(name));
  return (clues.find(Boolean) ?? '').split(/\s+/).at(-1)?.slice(0, 30) ?? '';
}

export class Traces {
  #element;
  /** @type {Map<Node, Map<string, string | null>>} */
  #attributesBefore = new Map();
  #hasOtherChange = false;
  #before;

  /** @param {Element | null} element The one that gets the input. */
  constructor(element) {
    this.#element = element;
    this.#before = this.#look();
  }

  #look() {
    const element = this.#element?.isConnected && this.#element !== document.body ? this.#element : undefined;
    const icons = element ? [...unshadowed(element).querySelectorAll(ICONS)].slice(0, 20) : [];
    const shown = icons.filter((icon) => icon.checkVisibility({ opacityProperty: true, visibilityProperty: true }));
    return { icons: shown.map(iconName), background: element && hexOf(getComputedStyle(element).backgroundColor) };
  }

  /** What the pointer's arrival changed is not the doing of its press. */
  pressed() {
    if (this.#attributesBefore.size === 0) this.#before = this.#look();
  }

  noteChange() {
    this.#hasOtherChange = true;
  }

  /** @param {MutationRecord} change */
  take({ type, target, attributeName, oldValue, addedNodes, removedNodes }) {
    if (type !== 'attributes') {
      // A button's ripple is an empty element that comes and goes.
      const isEmpty = (/** @type {Node} */ node) => node instanceof HTMLElement && !unshadowed(node).textContent;
      const isInside = !!this.#element && unshadowed(this.#element).contains(target);
      this.#hasOtherChange ||= !(type === 'childList' && isInside && [...addedNodes, ...removedNodes].every(isEmpty));
    } else if (this.#attributesBefore.size >= CHANGE_LIMIT) this.#hasOtherChange = true;
    else if (attributeName && !FLEETING.test(attributeName)) {
      const known = this.#attributesBefore.get(target) ?? new Map();
      this.#attributesBefore.set(target, known);
      if (!known.has(attributeName)) known.set(attributeName, oldValue);
    }
  }

  /** @param {Element} other */
  #isPart(other) {
    if (!this.#element || this.#element === document.body) return false;
    let above = /** @type {Element | null} */ (this.#element);
    for (let level = 0; above && above !== other && level < WRAPPER_LEVELS; level++)
      above = unshadowed(above).parentElement;
    return (above === other && other !== document.body) || unshadowed(this.#element).contains(other);
  }

  /** `look` has the changes to the element itself, each as a phrase. */
  sum() {
    const look = [];
    let [hasChanged, isRestyled] = [this.#hasOtherChange, false];
    for (const [node, attributes] of this.#attributesBefore) {
      if (!(node instanceof Element) || !unshadowed(node).isConnected) continue;
      const isPart = this.#isPart(node);
      for (const [name, was] of attributes) {
        const now = unshadowed(node).getAttribute(name);
        const [had, has] = name === 'class' ? [was, now].map(lastingClasses) : [];
        if (had ? had.symmetricDifference(has).size === 0 : was === now) continue;
        if (isPart && name === 'style' && node !== this.#element && !node.textContent) continue;
        hasChanged = true;
        isRestyled ||= isPart;
        if (isPart && had) {
          look.push(...[...has.difference(had)].map((each) => `class +${each}`));
          look.push(...[...had.difference(has)].map((each) => `class -${each}`));
        } else if (isPart && name.startsWith('data-') && (now ?? '').length < 20)
          look.push(`${name}=${now ?? '(none)'}`);
      }
    }
    const [before, after] = [this.#before, this.#look()];
    if ((isRestyled || this.#hasOtherChange) && this.#element?.isConnected) {
      const lacking = (/** @type {string[]} */ all, /** @type {string[]} */ others) =>
        all.filter((each) => !others.includes(each));
      const icons = [
        ...lacking(after.icons, before.icons).map((name) => `icon ${name} appeared`),
        ...lacking(before.icons, after.icons).map((name) => `icon ${name} went`),
      ];
      look.unshift(...icons);
      if (isRestyled && before.background !== after.background)
        look.push(`background ${after.background ? `#${after.background}` : 'none'}`);
    }
    return { hasChanged, look: [...new Set(look)].slice(0, 4), isCanvas: this.#element instanceof HTMLCanvasElement };
  }
}
