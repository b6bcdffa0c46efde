// One walk of the rendered tree. Most of a snapshot's time goes here, so each call into the DOM has to earn its place.

import { RARE_ATTRIBUTES, readRareAttribute, readRareTag, scrolls, urlOf } from './collector-facts.js';
import { iconClues, readField } from './collector-fields.js';
import { Flag } from './collector-flags.js';
import { generatedText } from './collector-generated.js';
import { attributeRecord, clean, Records } from './collector-records.js';
import { readSheets } from './collector-sheets.js';
import { Skim, withAncestors } from './collector-skim.js';
import {
  ATTRIBUTES,
  CONTROL_ROLE,
  FIELD,
  LEAF,
  NAMED_BY_CONTENT,
  NEVER_CLIPS,
  NEVER_SHOWN,
  NEVER_STYLED,
  POPUP_ROLE,
  RARE,
  REPLACED,
  TRAITS,
} from './collector-tags.js';
import { hasUnseenInk, judge, Look } from './collector-unseen.js';
import {
  boxRecord,
  isDrawing,
  placeRecord,
  readWidget,
  SHAPES,
  shapeRecord,
  WIDGET_ROLE,
} from './collector-widgets.js';
import { idOf } from './elements.js';
import { flatParent, shadowRootOf, unshadowed } from './flat-tree.js';
import { internalsOf } from './internals.js';

const { BLOCK, INLINE_BOX, INVISIBLE, UNRENDERED, POINTER, OFFSCREEN, LISTENS, SCROLLS, MODAL, UNREAD, FLOATS } = Flag;
const { TEXT_NODE } = Node;

const ELEMENT_LIMIT = 250_000;
const DEPTH_LIMIT = 2000;
const TEXT_LIMIT = 16_000_000;
const PLAIN_SPAN_LIMIT = 200;
/** A longer value of an attribute is data, which no selector tests. */
const STATE_LENGTH = 24;

const NOT_BLANK = /\S/;
const PLACED_BY_HAND = /(^|[\s;])top:|translate/;
const ICON_FONT = /icon|symbols|awesome/i;

// What holds for an element's content.
const IN_NAME = 1;
const IN_POINTER = 2;
const IN_SHADOW = 4;
const IN_HIDDEN = 8;
const MEASURED = 16;
const OFF_SCREEN = 32;
const BELOW_SCREEN = 64;
const IN_DRAWING = 128;
const IN_ICON = 256;

/**
 * @typedef {object} Wanted
 * @property {boolean} [screen] Which blocks are off the screen.
 * @property {number} [skim] A budget in bytes. With `screen`, blocks that cannot fit it are left for `collectRest`.
 * @property {boolean} [urls] Where links and images point.
 * @property {boolean} [boxes] Where each element is.
 * @property {boolean} [isBrief] The walk is too short to pay for reading the style sheets.
 * @property {boolean} [shows] The reply shows the page, and so the messages that are in it.
 * @property {import('./select.js').MarkupStep[]} [select] Matched at the same instant, and included.
 * @property {boolean} [listeners] Return at once if the listeners need a look first.
 * @property {{doc: number, id: number}[]} [include] Elements to collect even if they are not rendered.
 * @property {import('./fingerprint.js').Watch & {doc: number}} [watch] Fingerprinted at the same instant.
 */

/** By element number, the last walk that met it. */
const metIn = [0];
let walks = 0;

/**
 * An element whose content is being walked.
 * @typedef {object} Open
 * @property {Element} element
 * @property {CSSStyleDeclaration} style
 * @property {Open | undefined} parent
 * @property {Look} look
 * @property {import('./collector-unseen.js').Unseen} unseen
 * @property {string} role
 * @property {number} flags
 * @property {string} attributes
 * @property {string} tag
 * @property {number} within
 * @property {Node | null | undefined} next
 * @property {Node[] | undefined} chosen Where its content is not its children: the rest of it, last first.
 * @property {number} textBefore
 * @property {boolean} isLink
 * @property {boolean} isControl
 * @property {boolean} hasTitle
 * @property {boolean} generates
 * @property {boolean | undefined} keepsBreaks
 * @property {number} belowScreen How many of its children lay below the screen.
 * @property {boolean} runsDown Whether its later children are further down still, and not in another column.
 */

export class Walk {
  records = new Records();
  /** @type {string | undefined} */
  partial;
  /** @type {Element[]} */
  #referenced = [];
  /**
   * The custom elements that state no role, by tag.
   * @type {Record<string, number[]>}
   */
  custom = {};
  #sheets;
  #rootLook = new Look();
  #stamp = ++walks;
  #nextId = 1;
  #elementsLeft;
  #textLength = 0;
  /** Whether white space here would be invisible. */
  #atBreak = true;
  #hasFields = false;
  #plainSpans = 0;
  #givenAttributes = '';
  #width = innerWidth;
  #height = innerHeight;
  #wanted;
  /** @type {Skim | undefined} */
  #skim;
  /**
   * The blocks that a skim left for later, each with the place of its records.
   * @type {{element: Element, within: number, parent: Open, place: number}[]}
   */
  #unread = [];

  /** @param {Wanted} wanted */
  constructor(wanted, elementLimit = ELEMENT_LIMIT) {
    this.#elementsLeft = elementLimit;
    this.#wanted = wanted;
    this.#sheets = wanted.isBrief ? null : readSheets();
  }

  get isWhole() {
    return this.#unread.length === 0;
  }

  addDocument() {
    const { screen, skim } = this.#wanted;
    // Only a whole walk can tell that it met the limit.
    if (skim && document.getElementsByTagName('*').length < ELEMENT_LIMIT) this.#skim = new Skim(skim);
    this.#add(document.documentElement, screen ? MEASURED : 0);
    this.#skim = undefined;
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
    /** @type {(element: Element | null) => any} */
    const above = (each) =>
      each && { element: each, style: getComputedStyle(each), parent: above(flatParent(each)), look: new Look() };
    this.#add(element, 0, above(flatParent(element)) ?? undefined);
  }

  /** Reads what a skim left for later. */
  addUnread() {
    const all = this.records;
    for (const { element, within, parent, place } of this.#unread.splice(0)) {
      // What it held can no longer be known, and its stand-in tells a diff so.
      if (!unshadowed(element).isConnected) continue;
      this.records = new Records();
      this.#nextId = 0;
      this.#atBreak = true;
      this.#add(element, within, parent);
      all.replace(place, this.records);
    }
    this.records = all;
    this.#nextId = 0;
  }

  /**
   * Adds what is referred to but was not met: hidden labels, the hidden inputs of labels, and `included`.
   * @param {(Element | null)[]} included
   */
  addUnrendered(included) {
    const lists = () => [included, this.#hasFields ? document.querySelectorAll('label[for]') : [], this.#referenced];
    const isMissing = (/** @type {Element | null} */ element) => element && metIn[idOf(element)] !== this.#stamp;
    if (!this.isWhole) {
      const holders = withAncestors(lists().flatMap((list) => [...list].filter(isMissing)));
      if (this.#unread.some(({ element }) => holders.has(element))) this.addUnread();
    }
    this.#elementsLeft = Math.max(this.#elementsLeft, ELEMENT_LIMIT / 10);
    for (const list of lists()) {
      for (const element of list) if (element && isMissing(element)) this.#add(element, IN_HIDDEN);
    }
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
      if (!node || this.#elementsLeft < 0) {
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
      if (!(node instanceof Element)) continue;
      if (stack.length >= DEPTH_LIMIT) this.partial ??= 'elements nested over 2,000 deep';
      const inner = stack.length < DEPTH_LIMIT && this.#open(node, /** @type {Element} */ (own), open.within, open);
      if (!inner) continue;
      stack.push(open);
      open = inner;
    }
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
    if (display === 'none' && !(within & IN_HIDDEN)) return;
    if (this.#elementsLeft-- <= 0) {
      this.partial ??= 'over 250,000 elements';
      return;
    }

    let flags = within & IN_HIDDEN ? UNRENDERED : style.visibility === 'visible' ? 0 : INVISIBLE;
    if (display === 'inline') flags |= traits & REPLACED ? INLINE_BOX : tag === 'br' ? BLOCK : 0;
    else if (display === 'block' || display === 'list-item' || display === 'table-cell') flags |= BLOCK;
    else if (display !== 'contents') flags |= /^inline|^ruby|math/.test(display) ? INLINE_BOX : BLOCK;

    const isBlock = flags & BLOCK && display !== 'table-cell' && tag !== 'br';
    const floats = isBlock && within & OFF_SCREEN && !(traits & NEVER_CLIPS) && style.position === 'fixed';
    if (floats) within = (within & ~(OFF_SCREEN | BELOW_SCREEN)) | MEASURED;
    if (isBlock && parent && within & MEASURED) {
      const place = this.#placeOf(own, traits, parent);
      if (place !== 'screen') {
        flags |= OFFSCREEN;
        within = (within & ~MEASURED) | OFF_SCREEN | (place === 'below' ? BELOW_SCREEN : 0);
      } else if (floats) flags |= FLOATS;
    }

    const id = idOf(element);
    const mayWait = isBlock && parent && (within & (BELOW_SCREEN | IN_NAME | IN_POINTER | IN_SHADOW)) === BELOW_SCREEN;
    if (mayWait && this.#skim?.canWait(element, parent, this.#textLength)) {
      const place = this.records.addStandIn(`\x7fI${id}\x7fE${flags | UNREAD}${clean(tag)}\x7fC`);
      this.#unread.push({ element, within, parent, place });
      this.#nextId = 0;
      this.#atBreak = true;
      return;
    }
    metIn[id] = this.#stamp;
    /** @type {Open} */
    const open = {
      element,
      style,
      parent,
      look: this.#rootLook,
      unseen: '',
      role: '',
      flags,
      attributes: '',
      tag,
      within: traits & NAMED_BY_CONTENT ? within | IN_NAME : within,
      next: null,
      chosen: undefined,
      textBefore: this.#textLength,
      isLink: false,
      isControl: tag === 'button' || tag === 'summary',
      hasTitle: false,
      generates: false,
      keepsBreaks: undefined,
      belowScreen: 0,
      runsDown: false,
    };

    const signature = this.#readAttributes(own, open);
    open.look = this.#sheets?.hiding.has(element) ? new Look() : (parent?.look ?? this.#rootLook).child(tag, signature);
    const { look } = open;
    const isFirstOfLook = !look.isPlain;
    const isPlain = !isFirstOfLook && !parent?.unseen && !(within & IN_DRAWING) && tag !== 'svg' && !this.#wanted.boxes;
    if (!isPlain && !(flags & UNRENDERED)) this.#readPaint(open, flags);
    if (!open.role && tag.includes('-')) this.#readCustom(id, open);
    if (traits & RARE) readRareTag(element, tag, open, this.#referenced);
    if (traits & FIELD) {
      readField(element, open);
      this.#hasFields = true;
    }
    if (open.role && WIDGET_ROLE.test(open.role)) readWidget(element, open.role, open);
    // The cursor is inherited, so only the outermost element that has a pointer counts.
    if (open.isLink || open.isControl || traits & FIELD) {
      open.within |= IN_POINTER;
      this.#skim?.metControl();
    } else if (open.role && POPUP_ROLE.test(open.role)) {
      open.within &= ~IN_POINTER;
    } else if (!(within & IN_POINTER) && !(this.#sheets && look.hasNoPointer)) {
      look.hasNoPointer = style.cursor !== 'pointer';
      open.flags |= look.hasNoPointer ? 0 : POINTER;
      open.within |= look.hasNoPointer ? 0 : IN_POINTER;
    }

    let hasContent = !(traits & LEAF);
    if (flags & (BLOCK | INLINE_BOX)) {
      this.#atBreak = (flags & BLOCK) !== 0;
      if (hasContent && !(traits & NEVER_CLIPS) && !(within & IN_HIDDEN)) {
        if (scrolls(own, style)) open.flags |= SCROLLS;
        hasContent = style.contentVisibility !== 'hidden';
      }
    }
    // All of a modal counts as on the screen.
    if (open.flags & MODAL) open.within &= ~(MEASURED | OFF_SCREEN | BELOW_SCREEN);
    this.#writeStart(id, open);
    if (hasContent) this.#startContent(own, open, isFirstOfLook);
    return open;
  }

  /**
   * @param {Open} open
   * @param {number} flags
   */
  #readPaint(open, flags) {
    const { element, tag, within } = open;
    open.unseen = judge(open, (flags & (BLOCK | INLINE_BOX)) !== 0);
    if (open.unseen) open.attributes += attributeRecord('.unseen', open.unseen);
    if (within & IN_DRAWING && SHAPES.has(tag)) open.attributes += shapeRecord(tag, open.style);
    else if (tag === 'svg' && isDrawing(element)) open.within |= IN_DRAWING;
    if (this.#wanted.boxes) open.attributes += boxRecord(element);
  }

  /**
   * @param {number} id
   * @param {Open} open
   */
  #readCustom(id, open) {
    this.custom[open.tag] ??= [];
    this.custom[open.tag].push(id);
    const own = unshadowed(open.element);
    for (const [name, value] of Object.entries(internalsOf(open.element) ?? {})) {
      if (!own.hasAttribute(name)) this.#addAttribute(name, value, open);
    }
  }

  /**
   * @param {number} id
   * @param {Open} open
   */
  #writeStart(id, { flags, tag, attributes, isLink }) {
    const number = id === this.#nextId ? '' : `\x7fI${id}`;
    this.#nextId = id + 1;
    this.records.add(
      `${number}\x7fE${flags}${clean(tag)}${attributes}${this.#givenAttributes}${isLink ? '\x7fAhref=' : ''}`,
    );
    this.#givenAttributes = '';
  }

  /**
   * @param {Element} own
   * @param {Open} open
   * @returns {string} What selectors may go by.
   */
  #readAttributes(own, open) {
    const names = own.getAttributeNames();
    const tested = open.within & IN_SHADOW ? undefined : this.#sheets?.tested;
    let signature = '';
    for (let index = 0; index < names.length; index++) {
      const name = names[index];
      if (name === 'class' || name === 'id' || name === 'style') {
        const value = own.getAttribute(name) ?? '';
        if (name !== 'id' || (tested?.has(value) ?? true)) signature = signature ? `${signature} ${value}` : value;
        if (name === 'style' && PLACED_BY_HAND.test(value) && open.style.position === 'absolute')
          open.attributes += placeRecord(open.element);
        continue;
      }
      if (name === 'href') open.isLink = open.tag === 'a' || open.tag === 'area';
      else if (name === 'title') open.hasTitle = true;
      else if (!NEVER_STYLED.has(name) && (!tested || tested.has(name) || name === 'color' || name === 'bgcolor'))
        signature += ` ${name}=${own.getAttribute(name)?.slice(0, STATE_LENGTH)}`;
      if (name === 'href' || name === 'title') continue;
      if (ATTRIBUTES.has(name)) this.#addAttribute(name, own.getAttribute(name) ?? '', open);
      else if (RARE_ATTRIBUTES.has(name)) readRareAttribute(open.element, name, open, this.#referenced);
      else if (name === 'src' && this.#wanted.urls) open.attributes += attributeRecord(name, urlOf(own, name));
    }
    return signature;
  }

  /**
   * @param {string} name
   * @param {string} value
   * @param {Open} open
   */
  #addAttribute(name, value, open) {
    open.attributes += attributeRecord(name, value);
    if (name === 'role') {
      open.role = value;
      if (!CONTROL_ROLE.test(value)) return;
      open.isControl = value !== 'heading';
      open.within |= IN_NAME;
    } else if (name === 'aria-hidden' && open.tag !== 'svg' && ICON_FONT.test(open.style.fontFamily.split(',')[0])) {
      open.within |= IN_ICON;
    }
  }

  /**
   * @param {Element} own
   * @param {Open} open
   * @param {boolean} isFirstOfLook
   */
  #startContent(own, open, isFirstOfLook) {
    const { element, tag } = open;
    const shadow = this.#shadowRootOf(element, tag, isFirstOfLook);
    if (shadow) open.within |= IN_SHADOW;
    if (open.within & IN_NAME && (open.within & IN_SHADOW || (this.#sheets?.generating.has(element) ?? true))) {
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

  /**
   * Asking for a closed root costs a third of an element's time, and all but never finds one on a span of text.
   * @param {Element} element
   * @param {string} tag
   * @param {boolean} isFirstOfLook
   */
  #shadowRootOf(element, tag, isFirstOfLook) {
    if (tag !== 'span') return shadowRootOf(element, tag);
    if (this.#plainSpans > PLAIN_SPAN_LIMIT && !isFirstOfLook && element.hasChildNodes()) return element.shadowRoot;
    const root = shadowRootOf(element, tag);
    this.#plainSpans = root ? -Infinity : this.#plainSpans + 1;
    return root;
  }

  /** @param {Open} open */
  #close(open) {
    const { element, flags, isLink } = open;
    if (open.generates) this.#generated(element, '::after');
    // A tooltip, an address or a class name matters mostly where there is no text.
    const textless = this.#textLength === open.textBefore;
    const { records } = this;
    if (isLink && (textless || this.#wanted.urls)) records.add(attributeRecord('href', urlOf(element, 'href')));
    if (open.hasTitle && (textless || !isLink))
      records.add(attributeRecord('title', unshadowed(element).getAttribute('title')));
    if (textless && (isLink || open.isControl || flags & (POINTER | LISTENS)))
      records.add(attributeRecord('.clues', iconClues(element)));
    records.add('\x7fC');
    if (flags & (BLOCK | INLINE_BOX)) this.#atBreak = (flags & BLOCK) !== 0;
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
      else if (!(parent.flags & (UNRENDERED | INVISIBLE)) && (parent.unseen || hasUnseenInk(parent))) start = '\x7fU';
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

  /**
   * @param {Element} own
   * @param {number} traits
   * @param {Open} parent
   */
  #placeOf(own, traits, parent) {
    if (parent.runsDown && traits & NEVER_CLIPS) return 'below';
    const { top, bottom, left, right, height } = own.getBoundingClientRect();
    // An empty wrapper says nothing of where its positioned content is.
    if (height === 0) return 'screen';
    if (top >= this.#height) {
      if (++parent.belowScreen === 9) {
        const last = unshadowed(parent.element).lastElementChild?.getBoundingClientRect();
        parent.runsDown = !!last && last.top >= top && Math.abs(last.left - left) < 1;
      }
      return 'below';
    }
    // Content may overflow a box that has itself scrolled out of sight.
    const reaches = bottom > 0 || (!(traits & NEVER_CLIPS) && top + own.scrollHeight > 0);
    if (!reaches || left >= this.#width || right <= 0) return 'elsewhere';
    this.#skim?.metScreen(this.#textLength);
    return 'screen';
  }
}
