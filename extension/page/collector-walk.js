// One walk of the rendered tree, or of the parts of a kept page that have changed.

import { ElementReader } from './collector-element.js';
import { Flag } from './collector-flags.js';
import { generatedText } from './collector-generated.js';
import { clean, Records } from './collector-records.js';
import { hiddenByPlace, readSheets } from './collector-sheets.js';
import { blockFlags, NAMED_BY_CONTENT, NEVER_SHOWN, REPLACED, State, TRAITS } from './collector-tags.js';
import { Look } from './collector-unseen.js';
import { heldElement, idOf, knownId } from './elements.js';
import { flatParent, shadowOf, shadowRootOf, unshadowed } from './flat-tree.js';

/** @import { Open, Wanted } from './collector-types.js' */
/** @import { Stale } from './kept-staleness.js' */
/** @import { KeptTree } from './kept-tree.js' */

const { BLOCK, INLINE_BOX, INVISIBLE, UNRENDERED, POINTER, LISTENS } = Flag;
const { IN_NAME, IN_SHADOW, IN_HIDDEN, IN_ICON, INHERITED, WHOLE } = State;
const { TEXT_NODE } = Node;

const ELEMENT_LIMIT = 250_000;
const DEPTH_LIMIT = 2000;
const TEXT_LIMIT = 16_000_000;
export const LARGE_ELEMENTS = 100;

const NOT_BLANK = /\S/;
const NO_LOOK = new Look();

/**
 * @typedef {object} Manner
 * @property {KeptTree} [tree] It notes what the walk meets.
 * @property {Stale} [stale] The blocks of `tree` that are not among these are kept.
 * @property {Iterable<Element>[]} [peculiar] Elements that may differ from their like for their state.
 * @property {boolean} [isBrief] The walk is too short to pay for reading the style sheets.
 * @property {number} [elementLimit]
 */

export class Walk {
  records = new Records();
  /** @type {string | undefined} */
  partial;
  elements = 0;
  /** @type {(Document | ShadowRoot)[]} */
  roots = [];
  /**
   * The elements that hold many others.
   * @type {Element[]}
   */
  large = [];
  #reader;
  #tree;
  #stale;
  #elementLimit;
  /** @type {Set<Element>} */
  #unrendered = new Set();
  /** @type {Map<Element, Open>} */
  #ancestors = new Map();
  #nextId = 0;
  #textLength = 0;
  #kept = 0;
  /** Whether white space here would be invisible. */
  #atBreak = true;
  #givenAttributes = '';

  /**
   * @param {Wanted} wanted
   * @param {Manner} manner
   */
  constructor(wanted, { tree, stale, peculiar = [], isBrief, elementLimit = ELEMENT_LIMIT }) {
    this.#tree = tree;
    this.#stale = stale;
    this.#elementLimit = elementLimit;
    this.#reader = new ElementReader(wanted, isBrief ? null : readSheets(), tree);
    for (const elements of peculiar) for (const element of elements) this.#reader.peculiar.add(element);
  }

  addDocument() {
    this.roots.push(document);
    this.#add(document.documentElement, 0);
  }

  /**
   * Adds one element with all that it holds, as if it stood alone.
   * @param {Element} element
   * @param {string} attributes Records that it gets beside its own.
   */
  addElement(element, attributes) {
    this.#givenAttributes = attributes;
    this.#nextId = 0;
    this.#atBreak = true;
    const parent = this.#above(element);
    this.#add(element, parent?.within ?? 0, parent);
  }

  /**
   * Adds the records that replace a block of the tree.
   * @param {number} id
   */
  replace(id) {
    this.records.add(`\x7fR${id}`);
    this.addElement(/** @type {Element} */ (heldElement(id)), '');
  }

  /**
   * Adds those of `elements` that the tree lacks, and what they refer to in turn.
   * @param {Element[]} elements
   * @param {KeptTree} tree
   */
  addUnrendered(elements, tree) {
    for (const list of [elements, this.#reader.referenced]) {
      for (const element of list) {
        const isMissing = !tree.holds(knownId(element)) && !this.#unrendered.has(element);
        if (isMissing && unshadowed(element).isConnected) this.#add(element, IN_HIDDEN);
      }
    }
  }

  /**
   * The element's parent, as the walk that opened it left it.
   * @param {Element} element
   */
  #above(element) {
    const unknown = [];
    let above = flatParent(element);
    for (; above && !this.#ancestors.has(above); above = flatParent(above)) unknown.push(above);
    let parent = above ? this.#ancestors.get(above) : undefined;
    for (const each of unknown.reverse()) {
      const id = knownId(each);
      const state = this.#tree?.stateOf(id) ?? 0;
      parent = this.#start(each, id, getComputedStyle(each), '', 0, state & INHERITED, parent);
      parent.look = new Look();
      parent.look.isWindow = (state & State.WINDOW) !== 0;
      parent.unseen = state & State.CLEAR ? 'clear' : state & State.AWAY ? 'away' : '';
      parent.wasOpened = this.#tree?.openedIn(id) ?? 0;
      this.#ancestors.set(each, parent);
      if (state & IN_SHADOW) this.#noteShadowStyles(shadowOf(each));
    }
    return parent;
  }

  /**
   * Not recursive, since pages nest deeper than the stack allows.
   * @param {Element} root
   * @param {number} within
   * @param {Open} [parent]
   */
  #add(root, within, parent) {
    /** @type {Open[]} */
    const stack = [];
    for (let open = this.#open(root, unshadowed(root), within, parent); open; ) {
      const node = open.next;
      if (!node || this.elements > this.#elementLimit) {
        this.#close(open);
        open = stack.pop();
        continue;
      }
      if (node.nodeType === TEXT_NODE) {
        open.next = open.chosen ? open.chosen.pop() : node.nextSibling;
        this.#text(/** @type {Text} */ (node).data, open);
        continue;
      }
      const own = unshadowed(node);
      open.next = open.chosen ? open.chosen.pop() : own.nextSibling;
      if (!(node instanceof Element) || (open.wasOpened > 0 && this.#keeps(node, open))) continue;
      if (stack.length >= DEPTH_LIMIT) this.partial ??= 'elements nested over 2,000 deep';
      const inner = stack.length < DEPTH_LIMIT && this.#open(node, /** @type {Element} */ (own), open.within, open);
      if (!inner) continue;
      stack.push(open);
      open = inner;
    }
  }

  /**
   * Passes over a block that has not changed. What has changed within it gets a walk of its own.
   * @param {Element} element
   * @param {Open} parent
   */
  #keeps(element, parent) {
    const [tree, stale, id] = [this.#tree, this.#stale, knownId(element)];
    if (!tree || !stale || !(tree.stateOf(id) & State.BLOCK) || !tree.wasIn(id, parent.id, parent.wasOpened))
      return false;
    if (stale.subtrees.has(element) || stale.contents.has(element)) return false;
    tree.keep(id);
    this.records.add(`\x7fK${id}`);
    this.#kept++;
    this.#atBreak = true;
    return true;
  }

  /**
   * @param {Element} element
   * @param {number} id
   * @param {CSSStyleDeclaration} style
   * @param {string} tag
   * @param {number} flags
   * @param {number} within
   * @param {Open | undefined} parent
   * @returns {Open}
   */
  #start(element, id, style, tag, flags, within, parent) {
    return {
      element,
      id,
      style,
      parent,
      look: NO_LOOK,
      unseen: '',
      role: '',
      flags,
      attributes: '',
      tag,
      within,
      next: null,
      chosen: undefined,
      wasOpened: 0,
      textBefore: this.#textLength,
      elementsBefore: this.elements,
      keptBefore: this.#kept,
      isLink: false,
      isControl: tag === 'button' || tag === 'summary',
      isWhole: tag === 'select' || tag === 'svg',
      hasTitle: false,
      generates: false,
      keepsBreaks: undefined,
    };
  }

  /**
   * @param {Element} element
   * @param {Element} own The same, for reading properties.
   * @param {number} within
   * @param {Open | undefined} parent
   * @returns {Open | undefined}
   */
  #open(element, own, within, parent) {
    const tag = own.localName;
    const traits = TRAITS.get(tag) ?? 0;
    if (traits & NEVER_SHOWN && parent) return;
    const style = getComputedStyle(element);
    const { display } = style;
    if (within & IN_HIDDEN) this.#unrendered.add(element);
    else if (display === 'none') return;
    if (++this.elements > this.#elementLimit) {
      this.partial ??= 'over 250,000 elements';
      return;
    }

    let flags = within & IN_HIDDEN ? UNRENDERED : style.visibility === 'visible' ? 0 : INVISIBLE;
    if (display === 'inline') flags |= traits & REPLACED ? INLINE_BOX : tag === 'br' ? BLOCK : 0;
    else flags |= blockFlags(display);
    const id = idOf(element);
    const open = this.#start(
      element,
      id,
      style,
      tag,
      flags,
      traits & NAMED_BY_CONTENT ? within | IN_NAME : within,
      parent,
    );
    const hasContent = this.#reader.read(open, own, traits);
    if (flags & (BLOCK | INLINE_BOX)) this.#atBreak = (flags & BLOCK) !== 0;
    const number = id === this.#nextId ? '' : `\x7fI${id}`;
    this.#nextId = id + 1;
    this.records.add(
      `${number}\x7fE${open.flags}${clean(tag)}${open.attributes}${this.#givenAttributes}${open.isLink ? '\x7fAhref=' : ''}`,
    );
    this.#givenAttributes = '';
    if (hasContent) this.#startContent(own, open);
    if (this.#tree) this.#note(this.#tree, open);
    return open;
  }

  /**
   * @param {KeptTree} tree
   * @param {Open} open
   */
  #note(tree, open) {
    const { id, parent, unseen, flags } = open;
    // With `WHOLE` it differs from any state below, so that nothing in such an element is kept.
    const before = tree.stateOf(id);
    const state =
      open.within |
      (unseen === 'clear' ? State.CLEAR : unseen ? State.AWAY : 0) |
      (open.look.isWindow ? State.WINDOW : 0) |
      (flags & BLOCK && open.tag !== 'br' ? State.BLOCK : 0);
    const wasOpened = tree.open(id, parent?.id ?? 0, parent?.wasOpened ?? 0);
    tree.setState(id, state);
    if (state === before && this.#stale && !this.#stale.subtrees.has(open.element)) open.wasOpened = wasOpened;
  }

  /**
   * @param {Element} own
   * @param {Open} open
   */
  #startContent(own, open) {
    const { element, tag } = open;
    const shadow = shadowRootOf(element, tag);
    if (shadow) {
      open.within |= IN_SHADOW;
      this.roots.push(shadow);
      this.#noteShadowStyles(shadow);
    }
    if (open.within & IN_NAME && this.#reader.generates(open)) {
      open.generates = true;
      this.#generated(element, '::before');
    }
    if (tag === 'slot' && element instanceof HTMLSlotElement) {
      const assigned = element.assignedNodes();
      if (assigned.length > 0) open.chosen = assigned.reverse();
    } else if (tag === 'details' && !own.hasAttribute('open') && !(open.within & IN_HIDDEN)) {
      open.chosen = [...own.querySelectorAll(':scope > summary')].slice(0, 1);
    }
    if (open.chosen) open.next = open.chosen.pop();
    else if (shadow || own.firstElementChild) open.next = (shadow ?? own).firstChild;
    // This spares making an object for each text node.
    else this.#text(own.textContent, open);
  }

  /** @param {ShadowRoot | null} shadow */
  #noteShadowStyles(shadow) {
    for (const element of shadow && this.#tree ? hiddenByPlace(shadow) : []) this.#reader.peculiar.add(element);
  }

  /** @param {Open} open */
  #close(open) {
    const { element, id, flags } = open;
    if (open.generates) this.#generated(element, '::after');
    const isTextless = this.#kept === open.keptBefore && this.#textLength === open.textBefore;
    const isLarge = this.#kept > open.keptBefore || this.elements - open.elementsBefore > LARGE_ELEMENTS;
    const isTold = open.isLink || open.isControl || open.hasTitle || (flags & (POINTER | LISTENS)) !== 0;
    if (isTold) this.records.add(this.#reader.closingRecords(open, isTextless));
    this.records.add('\x7fC');
    if (flags & (BLOCK | INLINE_BOX)) this.#atBreak = (flags & BLOCK) !== 0;
    // A large one, such as an app's root that listens for all, will not lose its last word.
    if (open.isWhole || (isTold && (isTextless || !isLarge))) this.#tree?.setState(id, this.#tree.stateOf(id) | WHOLE);
    if (isLarge) this.large.push(element);
  }

  /**
   * @param {string} data
   * @param {Open} parent
   */
  #text(data, parent) {
    const blank = !NOT_BLANK.test(data);
    if (blank && (!data || (this.#atBreak && parent.tag !== 'code' && parent.tag !== 'pre'))) return;
    let start = '\x7fT';
    if (data.includes('\n')) {
      parent.keepsBreaks ??= parent.style.whiteSpaceCollapse !== 'collapse';
      if (parent.keepsBreaks) start = '\x7fP';
      else data = blank ? ' ' : data.replace(/[ \t\n]{2,}/g, ' ');
    }
    if (this.#textLength + data.length > TEXT_LIMIT) {
      this.partial ??= 'over 16,000,000 characters';
      data = data.slice(0, Math.max(0, TEXT_LIMIT - this.#textLength));
    }
    if (!blank) {
      this.#textLength += data.length;
      this.#atBreak = false;
      // An icon font draws a word as a picture.
      if (parent.within & IN_ICON) start = '\x7fG';
      else if (!(parent.flags & (UNRENDERED | INVISIBLE)) && (parent.unseen || this.#reader.hasUnseenInk(parent)))
        start = '\x7fU';
    }
    this.records.add(start + clean(data));
  }

  /**
   * @param {Element} element
   * @param {'::before' | '::after'} pseudo
   */
  #generated(element, pseudo) {
    const text = generatedText(element, pseudo);
    if (!text) return;
    this.records.add(`\x7fG${clean(text)}`);
    this.#atBreak = false;
  }
}
