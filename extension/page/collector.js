// Gathers a document's facts in one walk, as the records that `wasm-core/src/facts.rs` describes. It decides nothing.
// Most of a snapshot's time goes here, so each call into the DOM has to earn its place.

import { Flag, iconClues, readField } from './collector-fields.js';
import { elementsWithGeneratedText, generatedText } from './collector-generated.js';
import { elementById, idOf } from './elements.js';
import { watch } from './fingerprint.js';
import { shadowRootOf, unshadowed } from './flat-tree.js';

/**
 * @typedef {object} Wanted
 * @property {boolean} [screen] Which blocks are off the screen.
 * @property {boolean} [urls] Where links and images point.
 * @property {boolean} [listeners] Return at once if the listeners need a look first.
 * @property {{doc: number, id: number}[]} [include] Elements to collect even if they are not rendered.
 * @property {import('./fingerprint.js').Watch & {doc: number}} [watch] Fingerprinted at the same instant.
 */

const { BLOCK, INLINE_BOX, INVISIBLE, UNRENDERED, POINTER, OFFSCREEN, LISTENS, SCROLLS, MODAL, EDITABLE } = Flag;

const ELEMENT_LIMIT = 250_000;
const DEPTH_LIMIT = 2000;
const TEXT_LIMIT = 16_000_000;
const ATTRIBUTE_LIMIT = 4000;
const SEPARATOR = '\x7f';

const words = (/** @type {string} */ list) => new Set(list.split(' '));
const ATTRIBUTES = words(
  'role alt placeholder tabindex colspan rowspan scope multiple size list readonly required label start inert draggable aria-label aria-hidden aria-level aria-checked aria-pressed aria-selected aria-expanded aria-current aria-disabled aria-readonly aria-required aria-invalid aria-busy aria-valuenow aria-valuetext aria-placeholder aria-sort aria-colspan aria-rowspan',
);
const NEVER_SHOWN = words('script style noscript template head meta link title desc defs symbol metadata datalist');
const LEAVES = words('input textarea img iframe frame video audio progress meter br script style template');
const FIELDS = words('input textarea select button option progress meter');
const NAMED_BY_CONTENT = words('a button summary label legend h1 h2 h3 h4 h5 h6');
const REPLACED = words('img svg input select textarea button video canvas iframe');
const NOT_BLANK = /\S/;

// What holds for an element's descendants.
const IN_NAME = 1;
const IN_POINTER = 2;
const IN_SHADOW = 4;
const IN_HIDDEN = 8;
const IN_EDITOR = 16;
const MEASURED = 32;

/** Tells this document's element numbers from those of any other. */
export const doc = crypto.getRandomValues(new Uint32Array(1))[0];

/** @type {WeakSet<object>} */
const listening = new WeakSet();
let lastListenerLook = { elements: -1, time: 0 };
/** By element number, the last walk that met it. */
const metIn = [0];
let walks = 0;

/** @param {...object} elements Those with a listener for clicks, which only the debugger can see. */
export function markListening(...elements) {
  for (const element of elements) listening.add(element);
}

/** The look costs as much as a walk, so a large page gets one only if it has scripts and may have changed. */
function listenersNeedALook() {
  const elements = document.getElementsByTagName('*').length;
  const unchanged = elements === lastListenerLook.elements && performance.now() - lastListenerLook.time < 10_000;
  if (elements > 300 && (document.scripts.length === 0 || (elements > 3000 && unchanged))) return false;
  lastListenerLook = { elements, time: performance.now() };
  return true;
}

/** @param {Wanted} wanted */
export function collect(wanted) {
  if (wanted.listeners && listenersNeedALook()) return null;
  const walk = new Walk(wanted);
  if (document.documentElement) walk.element(document.documentElement, 0, wanted.screen ? MEASURED : 0);
  const included = (wanted.include ?? []).filter((key) => key.doc === doc).map((key) => elementById(key.id));
  walk.addUnrendered(included);
  return {
    doc,
    facts: walk.records.join(SEPARATOR).toWellFormed(),
    title: document.title.slice(0, 1000).toWellFormed(),
    partial: walk.partial,
    fingerprint: wanted.watch?.doc === doc ? watch(wanted.watch) : '',
  };
}

class Walk {
  /** @type {string[]} */
  records = [];
  /** @type {string | undefined} */
  partial;
  /**
   * Elements that others take their names from.
   * @type {Element[]}
   */
  referenced = [];
  generating = elementsWithGeneratedText();
  stamp = ++walks;
  nextId = 1;
  elementsLeft = ELEMENT_LIMIT;
  textLength = 0;
  /** Whether white space here would be invisible. */
  atBreak = true;
  /** How many siblings in a row lay below the screen. */
  belowScreen = 0;
  hasFields = false;
  width = innerWidth;
  height = innerHeight;

  /** @param {Wanted} wanted */
  constructor({ urls = false }) {
    this.urls = urls;
  }

  /** @type {(name: string, value: string) => void} */
  note = (name, value) => {
    this.records.push(`A${name}=${clean(value)}`);
  };

  /**
   * @param {Element} element
   * @param {number} depth
   * @param {number} outer
   */
  element(element, depth, outer) {
    const own = unshadowed(element);
    const tag = own.localName;
    if (NEVER_SHOWN.has(tag) && (depth > 0 || !(outer & IN_HIDDEN))) return;
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === 'none' && !(outer & IN_HIDDEN)) return;
    if (depth > DEPTH_LIMIT || this.elementsLeft-- <= 0) {
      this.partial ??= depth > DEPTH_LIMIT ? 'elements nested over 2,000 deep' : 'over 250,000 elements';
      return;
    }

    let flags = outer & IN_HIDDEN ? UNRENDERED : style.visibility === 'visible' ? 0 : INVISIBLE;
    if (display === 'inline') flags |= tag === 'br' ? BLOCK : REPLACED.has(tag) ? INLINE_BOX : 0;
    else if (display !== 'contents')
      flags |= display.startsWith('inline') || display === 'math' || display === 'ruby' ? INLINE_BOX : BLOCK;

    const { records } = this;
    const id = idOf(element);
    metIn[id] = this.stamp;
    if (id !== this.nextId) records.push(`I${id}`);
    this.nextId = id + 1;
    const opening = records.push('') - 1;

    let inner = outer;
    let isLink = false;
    let hasTitle = false;
    let isControl = tag === 'button' || tag === 'summary';
    const names = own.getAttributeNames();
    for (let index = 0; index < names.length; index++) {
      const name = names[index];
      if (name === 'class' || name === 'id') continue;
      if (name === 'href') isLink = tag === 'a' || tag === 'area';
      else if (name === 'title') hasTitle = true;
      else if (ATTRIBUTES.has(name)) {
        this.note(name, (own.getAttribute(name) ?? '').slice(0, ATTRIBUTE_LIMIT));
        isControl ||= name === 'role' || name === 'tabindex';
      } else flags |= this.rareAttribute(element, name, outer);
    }
    if (FIELDS.has(tag)) {
      flags |= readField(element, this.note);
      this.hasFields ||= tag !== 'button';
    } else if (!isLink) flags |= this.tagFacts(element, tag);

    if (isLink || isControl || FIELDS.has(tag)) inner |= IN_POINTER;
    else if (!(outer & IN_POINTER) && style.cursor === 'pointer') {
      flags |= POINTER;
      inner |= IN_POINTER;
    }
    // A role such as "main" makes no control: its content may have pointers of its own.
    if (isControl && !(outer & IN_POINTER) && tag !== 'button' && tag !== 'summary' && !isLink && !FIELDS.has(tag)) {
      if (style.cursor === 'pointer') flags |= POINTER;
      else inner &= ~IN_POINTER;
    }
    if (listening.has(element)) flags |= LISTENS;
    if (flags & EDITABLE) inner |= IN_EDITOR;
    if (NAMED_BY_CONTENT.has(tag) || (isControl && isNamedByContent(own))) inner |= IN_NAME;

    let skipsContent = LEAVES.has(tag);
    if (flags & (BLOCK | INLINE_BOX) && !skipsContent && !(outer & IN_HIDDEN)) {
      if (mayClip(tag)) {
        if (scrolls(own, style) && tag !== 'html' && !isViewportBody(element)) flags |= SCROLLS;
        skipsContent = style.contentVisibility === 'hidden';
      }
      if (flags & MODAL) inner |= MEASURED;
      else if (outer & MEASURED && flags & BLOCK && display !== 'table-cell' && !this.isOnScreen(own, tag)) {
        flags |= OFFSCREEN;
        inner &= ~MEASURED;
      }
    }
    records[opening] = `E${flags}${tag.includes(SEPARATOR) ? 'span' : tag}`;

    // What names an element that has no text is filled in once that is known.
    const mayNeedClues = isLink || isControl || flags & (POINTER | LISTENS) || names.includes('onclick');
    const late = mayNeedClues || hasTitle ? records.length - 1 : -1;
    const { textLength } = this;
    if (flags & BLOCK) this.atBreak = true;
    else if (flags & INLINE_BOX) this.atBreak = false;
    if (!skipsContent) this.content(element, own, tag, style, depth, inner);
    if (late >= 0) {
      const textless = this.textLength === textLength;
      let extra = '';
      if (isLink) extra += `${SEPARATOR}Ahref=${this.urls || textless ? urlOf(own, 'href') : ''}`;
      if (hasTitle && (textless || !isLink))
        extra += `${SEPARATOR}Atitle=${clean(own.getAttribute('title') ?? '').slice(0, ATTRIBUTE_LIMIT)}`;
      if (mayNeedClues && textless) extra += `${SEPARATOR}A.clues=${clean(iconClues(element))}`;
      records[late] += extra;
    }
    records.push('C');
    if (flags & BLOCK) this.atBreak = true;
    else if (flags & INLINE_BOX) this.atBreak = false;
  }

  /**
   * @param {Element} element
   * @param {Element} own
   * @param {string} tag
   * @param {CSSStyleDeclaration} style
   * @param {number} depth
   * @param {number} inner
   */
  content(element, own, tag, style, depth, inner) {
    const shadow = shadowRootOf(element, tag);
    const generates = inner & IN_NAME && (shadow || inner & IN_SHADOW || (this.generating?.has(element) ?? true));
    if (generates) this.generated(element, '::before');
    if (shadow) inner |= IN_SHADOW;

    /** @type {Node[] | undefined} */
    let chosen;
    if (tag === 'slot' && element instanceof HTMLSlotElement) {
      chosen = element.assignedNodes();
      if (chosen.length === 0) chosen = undefined;
    } else if (tag === 'details' && !own.hasAttribute('open') && !(inner & IN_HIDDEN)) {
      chosen = [...own.querySelectorAll(':scope > summary')].slice(0, 1);
    }

    /** @type {boolean | undefined} */
    let keepsBreaks;
    let index = 0;
    this.belowScreen = 0;
    /** @type {Node | null | undefined} */
    let node = chosen ? chosen[0] : (shadow ?? own).firstChild;
    for (; node && this.elementsLeft >= 0; node = chosen ? chosen[++index] : unshadowed(node).nextSibling) {
      if (node instanceof Text) {
        const { data } = node;
        const blank = !NOT_BLANK.test(data);
        if (blank && this.atBreak && tag !== 'code' && tag !== 'pre') continue;
        if (data.includes('\n')) {
          keepsBreaks ??= style.whiteSpaceCollapse !== 'collapse';
          this.text(keepsBreaks ? 'P' : 'T', keepsBreaks ? data : blank ? ' ' : data.replace(/\s{2,}/g, ' '), blank);
        } else this.text('T', data, blank);
      } else if (node instanceof Element) this.element(node, depth + 1, inner);
    }
    this.belowScreen = inner & MEASURED ? 0 : this.belowScreen;
    if (generates) this.generated(element, '::after');
  }

  /**
   * @param {string} letter
   * @param {string} data
   * @param {boolean} blank
   */
  text(letter, data, blank) {
    if (!blank) {
      if (this.textLength + data.length > TEXT_LIMIT) {
        this.partial ??= 'over 16,000,000 characters';
        data = data.slice(0, Math.max(0, TEXT_LIMIT - this.textLength));
      }
      this.textLength += data.length;
      this.atBreak = false;
    }
    this.records.push(letter + clean(data));
  }

  /**
   * @param {Element} element
   * @param {'::before' | '::after'} pseudo
   */
  generated(element, pseudo) {
    const text = generatedText(element, pseudo);
    if (!text) return;
    this.records.push(`G${clean(text)}`);
    this.atBreak = false;
  }

  /**
   * @param {Element} element
   * @param {string} name
   * @param {number} outer
   * @returns {number} Flags.
   */
  rareAttribute(element, name, outer) {
    const own = unshadowed(element);
    if (name === 'aria-labelledby' || name === 'aria-owns') {
      const root = /** @type {Document | ShadowRoot} */ (own.getRootNode());
      const ids = (own.getAttribute(name) ?? '').split(/\s+/, 1000);
      const targets = ids.flatMap((id) => root.getElementById(id) ?? []);
      if (name === 'aria-labelledby') this.referenced.push(...targets);
      if (targets.length > 0) this.note(name === 'aria-owns' ? '.owns' : '.labelledby', targets.map(idOf).join(' '));
    } else if (name === 'onclick' || name === 'onmousedown' || name === 'ondblclick') this.note('onclick', '');
    else if (name === 'src' && this.urls && own.localName === 'img') this.note('src', urlOf(own, 'src'));
    else if (name === 'contenteditable' && !(outer & IN_EDITOR)) {
      return own instanceof HTMLElement && own.isContentEditable ? EDITABLE : 0;
    } else if (name === 'aria-modal' && own.getAttribute(name) === 'true') {
      // Some pages keep a closed dialog in place, transparent or beside the screen.
      const box = own.getBoundingClientRect();
      const beside = box.left >= this.width || box.top >= this.height || box.right < 0 || box.bottom < 0;
      return !beside && own.checkVisibility({ opacityProperty: true }) ? MODAL : 0;
    }
    return 0;
  }

  /**
   * @param {Element} element
   * @param {string} tag
   * @returns {number} Flags.
   */
  tagFacts(element, tag) {
    if (tag === 'label') {
      const { control } = /** @type {HTMLLabelElement} */ (element);
      if (control) this.note('.for', String(idOf(control)));
      if (control) this.referenced.push(control);
    } else if (tag === 'summary') {
      this.note('aria-expanded', String(element.matches('details[open] > *')));
    } else if (tag === 'svg') {
      const title = element.querySelector(':scope > title');
      if (title) this.note('.title', title.textContent.slice(0, ATTRIBUTE_LIMIT));
    } else if (tag === 'dialog') return element.matches(':modal') ? MODAL : 0;
    else if (tag === 'body') return document.designMode === 'on' ? EDITABLE : 0;
    return 0;
  }

  /**
   * @param {Element} own
   * @param {string} tag
   */
  isOnScreen(own, tag) {
    // The rest of a long list is further down still.
    if (this.belowScreen > 8 && (tag === 'tr' || tag === 'li' || tag === 'p')) return false;
    const { top, bottom, left, right, height } = own.getBoundingClientRect();
    // An empty wrapper says nothing of where its positioned content is.
    if (height === 0) return true;
    if (top >= this.height) {
      this.belowScreen++;
      return false;
    }
    return left < this.width && right > 0 && (bottom > 0 || (mayClip(tag) && top + own.scrollHeight > 0));
  }

  /**
   * Adds what is referred to but was not met: hidden labels, the hidden inputs of labels, and `included`.
   * @param {(Element | null)[]} included
   */
  addUnrendered(included) {
    const labels = this.hasFields ? document.querySelectorAll('label[for]') : [];
    this.elementsLeft = Math.max(this.elementsLeft, ELEMENT_LIMIT / 10);
    for (const list of [labels, included, this.referenced]) {
      for (const element of list) {
        if (element && metIn[idOf(element)] !== this.stamp) this.element(element, 0, IN_HIDDEN);
      }
    }
  }
}

/** @param {string} text */
function clean(text) {
  return text.includes(SEPARATOR) ? text.replaceAll(SEPARATOR, '') : text;
}

/**
 * Relative to the site's root where it is on the same site.
 * @param {Element} element
 * @param {'href' | 'src'} name
 */
function urlOf(element, name) {
  const written = element.getAttribute(name) ?? '';
  const resolved = /** @type {any} */ (element)[name];
  const url = written.startsWith('#') || typeof resolved !== 'string' ? written : resolved;
  const sameSite = window === top && url.startsWith(`${location.origin}/`);
  return clean(url.slice(sameSite ? location.origin.length : 0, url.startsWith('data:') ? 30 : ATTRIBUTE_LIMIT));
}

/** @param {Element} element */
function isNamedByContent(element) {
  return /button|link|heading|tab$|option|item|checkbox|radio|switch/.test(element.getAttribute('role') ?? '');
}

const NEVER_CLIP = words('p li td th tr a span h1 h2 h3 h4 h5 h6 dt dd button select option label svg');

/**
 * Whether elements of this kind are ever made to scroll or to skip their content.
 * @param {string} tag
 */
function mayClip(tag) {
  return !NEVER_CLIP.has(tag);
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function scrolls(element, style) {
  const { overflowY } = style;
  if (overflowY === 'visible') return false;
  const allows = (/** @type {string} */ overflow) => overflow === 'auto' || overflow === 'scroll';
  return (
    (allows(overflowY) && element.scrollHeight > element.clientHeight + 2) ||
    (allows(style.overflowX) && element.scrollWidth > element.clientWidth + 2)
  );
}

/**
 * The body's overflow is the viewport's, unless the root has its own.
 * @param {Element} element
 */
function isViewportBody(element) {
  return element === document.body && getComputedStyle(document.documentElement).overflowY === 'visible';
}
