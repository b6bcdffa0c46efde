// One element's own facts. Most of a snapshot's time goes here, so each call into the DOM has to earn its place.

import { mayScroll, RARE_ATTRIBUTES, readRareAttribute, readRareTag, scrolls, urlOf } from './collector-facts.js';
import { iconClues, readField } from './collector-fields.js';
import { Flag } from './collector-flags.js';
import { onlyListens } from './collector-listeners.js';
import { attributeRecord } from './collector-records.js';
import {
  ATTRIBUTES,
  CONTROL_ROLE,
  FIELD,
  LEAF,
  NEVER_CLIPS,
  NEVER_STYLED,
  POPUP_ROLE,
  RARE,
  State,
} from './collector-tags.js';
import { hasUnseenInk, judge, Look, verdictProbe } from './collector-unseen.js';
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
import { unshadowed } from './flat-tree.js';
import { internalsOf } from './internals.js';

/** @import { Draft } from './collector-records.js' */
/** @import { Open, Wanted } from './collector-types.js' */
/** @import { KeptTree } from './kept-tree.js' */

const { BLOCK, INLINE_BOX, UNRENDERED, POINTER, LISTENS, SCROLLS } = Flag;
const { IN_NAME, IN_POINTER, IN_SHADOW, IN_HIDDEN, IN_DRAWING, IN_ICON } = State;

/** A longer value of an attribute is data, which no selector tests. */
const STATE_LENGTH = 24;
const PLACED_BY_HAND = /(^|[\s;])top:|translate/;
const ICON_FONT = /icon|symbols|awesome/i;

export class ElementReader {
  #wanted;
  #sheets;
  #tree;
  #rootLook = new Look();
  /**
   * Elements that may differ from their like, for their state or their place.
   * @type {Set<Element>}
   */
  peculiar = new Set();
  /**
   * What the elements refer to, where there is no tree to note it in.
   * @type {Element[]}
   */
  referenced = [];

  /**
   * @param {Wanted} wanted
   * @param {ReturnType<typeof import('./collector-sheets.js').readSheets>} sheets
   * @param {KeptTree} [tree] It takes notes of the facts that may change with no change to their element.
   */
  constructor(wanted, sheets, tree) {
    this.#wanted = wanted;
    this.#sheets = sheets;
    this.#tree = tree;
  }

  /**
   * Fills in what `open` lacks.
   * @param {Open} open
   * @param {Element} own The element, for reading properties.
   * @param {number} traits
   * @returns {boolean} Whether its content is shown.
   */
  read(open, own, traits) {
    const { element, tag, parent, style, flags } = open;
    const within = parent?.within ?? open.within & IN_HIDDEN;
    const signature = this.#readAttributes(own, open);
    let look = (parent?.look ?? this.#rootLook).child(tag, signature);
    look.hiding ??= this.#sheets?.hiding.concerning(element) ?? '';
    if (this.peculiar.has(element) || (look.hiding && own.matches(look.hiding))) look = new Look();
    open.look = look;
    const isPlain = look.isPlain && !parent?.unseen && !(within & IN_DRAWING) && tag !== 'svg' && !this.#wanted.boxes;
    if (!isPlain && !(flags & UNRENDERED)) this.#readPaint(open);
    if (look.isFixed && flags & BLOCK && !open.unseen) this.#tree?.note(this.#tree.fixed, open.id, element);
    if (look.isContainer) this.#probe('layoutProbes', open, () => `${own.clientWidth} ${own.clientHeight}`);
    if (onlyListens(element)) open.flags |= LISTENS;
    if (!open.role && tag.includes('-')) this.#readCustom(own, open);
    if (traits & RARE) this.#readRelation(open, (draft, referenced) => readRareTag(element, tag, draft, referenced));
    if (traits & FIELD) {
      readField(element, open);
      if (this.#tree) this.#tree.hasFields = true;
    }
    if (open.role && WIDGET_ROLE.test(open.role)) this.#readWidget(open);
    // The cursor is inherited, so only the outermost element that has a pointer counts.
    if (open.isLink || open.isControl || traits & FIELD) open.within |= IN_POINTER;
    else if (open.role && POPUP_ROLE.test(open.role)) open.within &= ~IN_POINTER;
    else if (!(within & IN_POINTER) && !(this.#sheets && look.hasNoPointer)) {
      look.hasNoPointer = style.cursor !== 'pointer';
      open.flags |= look.hasNoPointer ? 0 : POINTER;
      open.within |= look.hasNoPointer ? 0 : IN_POINTER;
    }
    if (traits & LEAF) return false;
    if (!(flags & (BLOCK | INLINE_BOX)) || traits & NEVER_CLIPS || within & IN_HIDDEN) return true;
    if (mayScroll(element, style) && this.#probe('layoutProbes', open, () => scrolls(own, style)))
      open.flags |= SCROLLS;
    return style.contentVisibility !== 'hidden';
  }

  /**
   * A tooltip, an address or a class name matters mostly where there is no text.
   * @param {Open} open
   * @param {boolean} isTextless
   */
  closingRecords({ element, flags, isLink, isControl, hasTitle }, isTextless) {
    let records = '';
    if (isLink && (isTextless || this.#wanted.urls)) records += attributeRecord('href', urlOf(element, 'href'));
    if (hasTitle && (isTextless || !isLink))
      records += attributeRecord('title', unshadowed(element).getAttribute('title'));
    if (isTextless && (isLink || isControl || flags & (POINTER | LISTENS)))
      records += attributeRecord('.clues', iconClues(element));
    return records;
  }

  /**
   * Whether a style may give it text before or after its content.
   * @param {Open} open
   */
  generates({ element, look, within }) {
    if (within & IN_SHADOW || !this.#sheets) return true;
    look.generating ??= this.#sheets.generating.concerning(element);
    return look.generating !== '' && unshadowed(element).matches(look.generating);
  }

  /** @param {Open} open Whose own text is meant. */
  hasUnseenInk(open) {
    if (open.look.hasPlainInk) return false;
    const isUnseen = hasUnseenInk(open);
    // It rests on what is painted behind.
    if (!open.look.hasPlainInk) this.#probe('relationProbes', open, () => hasUnseenInk(open), isUnseen);
    return isUnseen;
  }

  /**
   * @template T
   * @param {'layoutProbes' | 'relationProbes'} kind
   * @param {Open} open
   * @param {() => T} read
   */
  #probe(kind, { id }, read, was = read()) {
    this.#tree?.note(this.#tree[kind], id, { read, was });
    return was;
  }

  /**
   * Reads facts that rest on other elements, or on the layout.
   * @param {Open} open
   * @param {(draft: Draft, referenced: Element[]) => void} read
   * @param {'layoutProbes' | 'relationProbes'} [kind]
   */
  #readRelation(open, read, kind) {
    /** @type {Element[]} */
    const referenced = [];
    const draft = { flags: 0, attributes: '' };
    read(draft, referenced);
    open.flags |= draft.flags;
    open.attributes += draft.attributes;
    if (!this.#tree) this.referenced.push(...referenced);
    else if (referenced.length > 0) this.#tree.note(this.#tree.references, open.id, referenced);
    if (!kind && open.tag !== 'label') return;
    const readAgain = () => {
      const again = { flags: 0, attributes: '' };
      read(again, []);
      return again.flags + again.attributes;
    };
    this.#probe(kind ?? 'relationProbes', open, readAgain, draft.flags + draft.attributes);
  }

  /** @param {Open} open */
  #readWidget(open) {
    const face = readWidget(open.element, open.role, open);
    open.isWhole = true;
    for (let above = open.parent; face && above; above = above.parent) {
      if (above.element !== face) continue;
      above.isWhole = true;
      this.#tree?.setState(idOf(face), this.#tree.stateOf(idOf(face)) | State.WHOLE);
    }
  }

  /** @param {Open} open */
  #readPaint(open) {
    const { element, tag, within, look, style } = open;
    const isBox = (open.flags & (BLOCK | INLINE_BOX)) !== 0;
    const isJudged = !look.isPlain;
    open.unseen = judge(open, isBox);
    if (isJudged) look.isContainer = isBox && !!this.#sheets?.hasContainers && style.containerType !== 'normal';
    const probe = isJudged && this.#tree && verdictProbe(open, isBox);
    if (probe) this.#probe('layoutProbes', open, probe.read, probe.was);
    if (open.unseen) open.attributes += attributeRecord('.unseen', open.unseen);
    if (within & IN_DRAWING && SHAPES.has(tag)) open.attributes += shapeRecord(tag, style);
    else if (tag === 'svg' && this.#readSize(open)) open.within |= IN_DRAWING;
    if (this.#wanted.boxes) open.attributes += boxRecord(element);
  }

  /**
   * Whether an `svg` is a drawing. One of an icon's size stays an icon.
   * @param {Open} open
   */
  #readSize(open) {
    const { width, height } = open.element.getBoundingClientRect();
    const isIcon = width > 0 && width <= 32 && height > 0 && height <= 32;
    return !isIcon && this.#probe('layoutProbes', open, () => isDrawing(open.element));
  }

  /**
   * @param {Element} own
   * @param {Open} open
   */
  #readCustom(own, open) {
    this.#tree?.note(this.#tree.custom, open.id, open.tag);
    for (const [name, value] of Object.entries(internalsOf(open.element) ?? {})) {
      if (!own.hasAttribute(name)) addAttribute(name, value, open);
    }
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
          open.attributes += this.#probe('layoutProbes', open, () => placeRecord(open.element));
        continue;
      }
      if (name === 'href') open.isLink = open.tag === 'a' || open.tag === 'area';
      else if (name === 'title') open.hasTitle = true;
      else if (!NEVER_STYLED.has(name) && (!tested || tested.has(name) || name === 'color' || name === 'bgcolor'))
        signature += ` ${name}=${own.getAttribute(name)?.slice(0, STATE_LENGTH)}`;
      if (name === 'href' || name === 'title') continue;
      if (ATTRIBUTES.has(name)) addAttribute(name, own.getAttribute(name) ?? '', open);
      else if (RARE_ATTRIBUTES.has(name)) this.#readRareAttribute(name, open);
      else if (name === 'src' && this.#wanted.urls) open.attributes += attributeRecord(name, urlOf(own, name));
    }
    return signature;
  }

  /**
   * @param {string} name
   * @param {Open} open
   */
  #readRareAttribute(name, open) {
    const kind = name.startsWith('on') ? undefined : /modal|editable/.test(name) ? 'layoutProbes' : 'relationProbes';
    this.#readRelation(open, (draft, referenced) => readRareAttribute(open.element, name, draft, referenced), kind);
  }
}

/**
 * @param {string} name
 * @param {string} value
 * @param {Open} open
 */
function addAttribute(name, value, open) {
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
