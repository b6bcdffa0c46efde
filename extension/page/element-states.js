// The elements that are in a state which no attribute shows: under the pointer, in focus, the address's target, animated.

import { flatChildren, flatParent, shadowOf, unshadowed } from './flat-tree.js';

/** @typedef {Map<string, Set<Element>>} States By pseudo-class. */

/** @type {Record<string, Element[]>} */
const chains = { ':hover': [], ':active': [] };

/**
 * From the root down to the innermost element that is in the state.
 * @param {string} state
 */
function chainOf(state) {
  // In quirks mode a bare `:hover` matches only links.
  const isIn = (/** @type {Node} */ node) => node instanceof Element && unshadowed(node).matches(`:is(${state})`);
  const chain = [];
  /** @type {Node | undefined} */
  let element = document.documentElement;
  while (element instanceof Element && isIn(element)) {
    /** @type {Element | undefined} */
    const before = chains[state][chain.push(element)];
    element =
      before && isIn(before) && flatParent(before) === element
        ? before
        : Iterator.from(flatChildren(element)).find(isIn);
  }
  chains[state] = chain;
  const controls = chain.flatMap((each) => (each instanceof HTMLLabelElement && each.control) || []);
  return new Set([...chain, ...controls]);
}

/** The focused element, after the hosts around it. */
function focused() {
  const hosts = [];
  for (let element = document.activeElement; element; ) {
    hosts.push(element);
    element = shadowOf(element)?.activeElement ?? null;
  }
  return hosts.filter((element) => unshadowed(element).matches(':focus'));
}

/** @returns {States} */
export function elementStates() {
  const focus = focused();
  const within = [];
  for (let element = focus.at(-1) ?? null; element; element = flatParent(element)) within.push(element);
  return new Map([
    [':hover', chainOf(':hover')],
    [':active', chainOf(':active')],
    [':focus', new Set(focus)],
    [':focus-visible', new Set(focus.filter((element) => unshadowed(element).matches(':focus-visible')))],
    [':focus-within', new Set(within)],
    [':target', new Set(location.hash ? [document.querySelector(':target') ?? []].flat() : [])],
  ]);
}

/**
 * Each animation with its element and how far it has got.
 * @param {Iterable<Document | ShadowRoot>} roots
 */
export function animationsIn(roots) {
  /** @type {Map<Animation, {element: Element, progress: string}>} */
  const all = new Map();
  for (const root of roots) {
    for (const animation of root.getAnimations()) {
      const element = animation.effect instanceof KeyframeEffect && animation.effect.target;
      if (element) all.set(animation, { element, progress: `${animation.playState} ${animation.currentTime}` });
    }
  }
  return all;
}
