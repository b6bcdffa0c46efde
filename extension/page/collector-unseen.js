// Tells what is rendered although no person can see it.
//
// Asking an element for all the styles that could hide it would double a walk's time. So elements that no selector can
// tell apart share a `Look`, and once one of them has been found plain the others are not asked.

import { colourOf } from './colours.js';
import { unshadowed } from './flat-tree.js';

/**
 * `clear` is there but transparent, as a row's buttons are until it is hovered. `away` is off the page or cut off.
 * @typedef {'' | 'clear' | 'away'} Unseen
 */

/**
 * @typedef {object} Seen An element under way.
 * @property {Element} element
 * @property {CSSStyleDeclaration} style
 * @property {Seen | undefined} parent
 * @property {Look} look
 * @property {Unseen} unseen
 */

const FAINT_OPACITY = 0.05;
const TINY_FONT = 3;
/** The least difference in a channel that shows. */
const LEAST_CONTRAST = 10;
/** A box that cuts its content off and is lower than this is no scroller with bars of its own making. */
const WINDOW_HEIGHT = 64;
/** Further out than any canvas is panned. */
const FAR = 5000;
const SIBLING_LIMIT = 60;
const PICTURE = 'img, video, canvas, svg, picture, iframe';
const CUTS_ALL = /^inset\((?:[5-9]\d|100)(?:\.\d+)?%\)|^(?:circle|ellipse)\(0(?:px|%)|^polygon\((?:0(?:px|%)[ ,]*)+\)/;

export class Look {
  /** @type {Map<string, Look> | undefined} */
  #children;
  isPlain = false;
  hasPlainInk = false;
  /** @type {import('./colours.js').Colour | null | undefined} */
  ground;
  /** Whether it shows only the start of its content, so that each child's place matters. */
  isWindow = false;

  hasNoPointer = false;
  isFixed = false;
  /**
   * Selectors for those of its elements that may be hidden for their place, and for those that get text.
   * @type {string | undefined}
   */
  hiding;
  /** @type {string | undefined} */
  generating;
  /** Whether container queries go by its size. */
  isContainer = false;

  constructor(tag = '') {
    this.tag = tag;
  }

  /**
   * @param {string} tag
   * @param {string} signature All else that selectors can tell of a child, but for its place.
   */
  child(tag, signature) {
    this.#children ??= new Map();
    let key = signature || tag;
    let look = this.#children.get(key);
    if (look?.tag === tag) return look;
    // Joining the two costs more than all the rest, and is seldom needed.
    if (look) key = `${tag}.${signature}`;
    look = this.#children.get(key) ?? new Look(tag);
    this.#children.set(key, look);
    return look;
  }
}

/**
 * @param {Seen} seen
 * @param {boolean} isBox
 * @returns {Unseen}
 */
export function judge(seen, isBox) {
  const { look, parent, style, element } = seen;
  if (parent?.unseen === 'clear' || (parent?.unseen && !(isBox && escapes(seen)))) return parent.unseen;
  if (look.isPlain || element === document.body || element === document.documentElement) return '';
  if (isBox && isAway(seen)) return isAnimated(element) ? '' : 'away';
  if (Number(style.opacity) <= FAINT_OPACITY || (isBox && style.filter.includes('opacity(0)'))) {
    return isAnimated(element) || awaitsScrolling(seen) ? '' : 'clear';
  }
  look.isPlain = !parent?.look.isWindow && !look.isWindow;
  return '';
}

/**
 * Where the layout or scrolling may change an element's verdict: what gives that verdict again, cheaply.
 * @param {Seen} seen Just judged.
 * @param {boolean} isBox
 * @returns {import('./kept-tree.js').Probe | undefined}
 */
export function verdictProbe(seen, isBox) {
  const { element, style, parent } = seen;
  const inWindow = parent?.look.isWindow && parent;
  if (parent?.unseen || element === document.body || element === document.documentElement) return undefined;
  const cutsOff = isBox && /hidden|clip/.test(style.overflow);
  // What is in the flow leaves the page only with an ancestor, or by a change of style.
  const mayMove = cutsOff || (isBox && (/absolute|fixed/.test(style.position) || style.transform !== 'none'));
  if (seen.look.isPlain && !mayMove) return undefined;
  const own = unshadowed(element);
  // A kept page does not outlast a change to these.
  const [screenWidth, screenHeight] = [innerWidth, innerHeight];
  const placeNow = () => {
    const { left, top, right, bottom, width, height } = own.getBoundingClientRect();
    const sides = [right > 0, bottom > 0, left > FAR, left < screenWidth, top < screenHeight, top < screenHeight * 0.8];
    const place = [...sides, width > 1, height > 1].reduce((bits, bit) => bits * 2 + Number(bit), 0);
    if (inWindow) return `${place} ${top >= unshadowed(inWindow.element).getBoundingClientRect().bottom}`;
    return cutsOff && height <= WINDOW_HEIGHT ? `${place} ${own.scrollHeight > height * 1.5}` : place;
  };
  let [place, verdict] = [placeNow(), `${seen.unseen} ${seen.look.isWindow}`];
  const read = () => {
    const before = place;
    place = placeNow();
    if (place === before) return verdict;
    const again = { ...seen, look: new Look() };
    verdict = `${judge(again, isBox)} ${again.look.isWindow}`;
    return verdict;
  };
  return { read, was: verdict };
}

/**
 * Whether it is on its way in. An animation that starts in a background tab may wait for a first frame.
 * @param {Element} element
 */
function isAnimated(element) {
  return unshadowed(element)
    .getAnimations()
    .some(({ playState, effect }) => {
      const last = effect instanceof KeyframeEffect ? effect.getKeyframes().at(-1) : undefined;
      const ends = Number.isFinite(effect?.getComputedTiming().endTime);
      return playState === 'running' && ends && Number(last?.opacity ?? 1) > FAINT_OPACITY;
    });
}

/**
 * Whether it stands in the page's flow, off the screen, and is made to fade in.
 * @param {Seen} seen
 */
function awaitsScrolling({ element, style }) {
  if (style.position === 'absolute' || style.position === 'fixed') return false;
  const own = unshadowed(element);
  const { top, bottom } = own.getBoundingClientRect();
  if (bottom > 0 && top < innerHeight * 0.8) return false;
  const fades = /opacity|all/.test(style.transitionProperty) && /[1-9]/.test(style.transitionDuration);
  const moves = style.animationName !== 'none' || style.transform !== 'none' || style.translate !== 'none';
  return fades || moves || /reveal|fade|anim|appear|scroll/i.test(`${own.className} ${own.getAttributeNames()}`);
}

/**
 * Whether a positioned box lies outside what cuts its parent off.
 * @param {Seen} seen
 */
function escapes({ element, style, parent }) {
  if (style.position !== 'absolute') return style.position === 'fixed';
  let hider = parent;
  while (hider?.parent?.unseen) hider = hider.parent;
  const holder = element instanceof HTMLElement && unshadowed(element).offsetParent;
  return !!holder && hider?.style.clipPath === 'none' && !unshadowed(hider.element).contains(holder);
}

/** @param {Seen} seen */
function isAway(seen) {
  const { element, style, parent, look } = seen;
  if (CUTS_ALL.test(style.clipPath)) return true;
  const { position } = style;
  look.isFixed = position === 'fixed';
  if ((position === 'absolute' || position === 'fixed') && isEmptyClip(style.clip)) return true;
  const own = unshadowed(element);
  const box = own.getBoundingClientRect();
  const { left, top, width, height } = box;
  const isFlat = width <= 1 || height <= 1;
  if (isFlat && (/hidden|clip/.test(style.overflow) || (own.clientWidth > 1 && own.clientHeight > 1))) return true;
  if (height <= WINDOW_HEIGHT && own.firstElementChild && style.overflowY === 'hidden')
    look.isWindow = own.scrollHeight > height * 1.5;
  if (parent?.look.isWindow && position !== 'fixed') {
    if (top >= unshadowed(parent.element).getBoundingClientRect().bottom) return true;
  }
  if (left + width > 0 && left <= FAR && top + height > 0 && position !== 'fixed') return false;
  const isMoved = position !== 'static' || style.transform !== 'none' || /(^| )-/.test(style.margin);
  // An empty wrapper says nothing of where its content is, unless it is far out.
  return isMoved && (!isFlat || Math.min(left, top) < -FAR / 10) && isOffThePage(seen, box);
}

/** @param {string} clip */
function isEmptyClip(clip) {
  const [top, right, bottom, left] = (clip.match(/-?[\d.]+/g) ?? []).map(Number);
  return right - left <= 1 || bottom - top <= 1;
}

/**
 * Whether no scrolling brings the box into view.
 * @param {Seen} seen
 * @param {DOMRect} box
 */
function isOffThePage({ style, parent }, box) {
  const isBeyond = box.left >= innerWidth || box.top >= innerHeight;
  if (box.right > 0 && box.bottom > 0 && !(style.position === 'fixed' ? isBeyond : box.left > FAR)) return false;
  let [right, bottom, scrolledWidth] = [box.right + scrollX, box.bottom + scrollY, 0];
  for (let above = parent; above?.parent; above = above.parent) {
    const { scrollLeft, scrollTop, scrollWidth, scrollHeight } = unshadowed(above.element);
    const { transform, overflow, direction, flexDirection } = above.style;
    if (transform !== 'none' && Math.min(box.right, box.bottom) > -FAR) return false;
    if (/auto|scroll/.test(overflow)) scrolledWidth = Math.max(scrolledWidth, scrollWidth);
    // These start at their far end.
    right += direction === 'rtl' ? scrollWidth : scrollLeft;
    bottom += flexDirection === 'column-reverse' ? scrollHeight : scrollTop;
  }
  return style.position === 'fixed' || right <= 0 || bottom <= 0 || (box.left > FAR && scrolledWidth < FAR);
}

/**
 * Whether the element's own text leaves no mark.
 * @param {Seen} seen
 */
export function hasUnseenInk(seen) {
  const { look, style, element } = seen;
  if (look.hasPlainInk) return false;
  const isSvg = element instanceof SVGElement;
  // A drawing's units may be of any size.
  if (Number.parseFloat(style.fontSize) <= (isSvg ? 0 : TINY_FONT)) return true;
  if (Number.parseFloat(style.textIndent) < -FAR / 10) return true;
  const ink = colourOf(style.webkitTextFillColor);
  const isClear = ink[3] <= 255 * FAINT_OPACITY;
  const ground = isSvg ? null : groundOf(seen);
  const isAlike = ground?.every((part, index) => index === 3 || Math.abs(part - ink[index]) < LEAST_CONTRAST);
  if (isAlike || (isClear && !isSvg)) {
    const isOutlined = style.textShadow !== 'none' || style.webkitTextStrokeWidth !== '0px';
    return !isOutlined && !hasBackdrop(seen, isClear);
  }
  look.hasPlainInk = true;
  return false;
}

/**
 * The colour behind an element, or null where it cannot be known.
 * @param {Seen} seen
 */
function groundOf(seen) {
  const unknown = [];
  let ground;
  for (let /** @type {Seen | undefined} */ each = seen; each && ground === undefined; each = each.parent) {
    ground = each.look.ground;
    if (ground !== undefined) break;
    unknown.push(each.look);
    const colour = colourOf(each.style.backgroundColor);
    if (colour[3] > 25) ground = colour[3] >= 230 ? colour : null;
  }
  if (ground === undefined) {
    // A frame shows its parent through, and a dark scheme has a dark canvas. The page's own ink tells which it expects.
    const expectsDark = colourOf(getComputedStyle(document.body ?? document.documentElement).color)[1] > 160;
    ground = expectsDark ? null : colourOf('rgb(255, 255, 255)');
  }
  for (const look of unknown) look.ground = ground;
  return ground;
}

/**
 * Whether something other than a plain background may be painted behind the text, as a banner's photo is.
 * @param {Seen} seen
 * @param {boolean} isClear Clear text counts only as the transcript of a picture beneath it.
 */
function hasBackdrop(seen, isClear) {
  /** @type {Seen[]} */
  const layers = [];
  for (let /** @type {Seen | undefined} */ each = seen; each; each = each.parent) {
    const { backgroundImage, backgroundClip, backgroundColor } = each.style;
    if (backgroundClip === 'text' || (!isClear && backgroundImage !== 'none')) return true;
    layers.push(each);
    if (colourOf(backgroundColor)[3] >= 230) break;
  }
  const { x, y, width, height } = unshadowed(seen.element).getBoundingClientRect();
  const [across, down] = [x + Math.min(width / 2, 40), y + height / 2];
  /** @param {CSSStyleDeclaration} style */
  const isFilled = (style) => !isClear && (style.backgroundImage !== 'none' || colourOf(style.backgroundColor)[3] > 25);
  /** @type {(element: Element, depth: number) => boolean} */
  const paints = (element, depth) => {
    const own = unshadowed(element);
    const box = own.getBoundingClientRect();
    const isThere = box.left <= across && across <= box.right && box.top <= down && down <= box.bottom;
    if (isThere && (own.matches(PICTURE) || isFilled(getComputedStyle(element)))) return true;
    const mayHold = depth < 5 && (isThere || box.height === 0);
    return mayHold && childrenOf(element).some((child) => paints(child, depth + 1));
  };
  return layers.some(({ element, style }, level) => {
    if (style.mixBlendMode !== 'normal' || (!isClear && style.boxShadow.includes('inset'))) return true;
    const pseudos = ['::before', '::after'].map((pseudo) => getComputedStyle(element, pseudo));
    if (pseudos.some((each) => each.content !== 'none' && each.position !== 'static' && isFilled(each))) return true;
    return childrenOf(element).some((child) => child !== layers[level - 1]?.element && paints(child, 0));
  });
}

/** @param {Element} element */
function childrenOf(element) {
  const children = [];
  let child = unshadowed(element).firstElementChild;
  for (; child && children.length < SIBLING_LIMIT; child = unshadowed(child).nextElementSibling) children.push(child);
  return children;
}
