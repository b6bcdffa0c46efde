// Counts the ways in which a page can change its looks that no observer sees. `unobserved.js` asks for the counts.

import { answer, beforeUse, isOn } from './shim-kit.js';

const { CustomEvent, dispatchEvent } = window;

const HELD_LIMIT = 5000;

/** @param {any} owner A rule or a sheet. */
function textOf(owner) {
  return owner?.media?.mediaText ?? owner?.cssText;
}

export function shimStyles() {
  // A page that was here before the shims may hold any rule already.
  const counts = { sheets: 0, elements: 0, holdsAnyRule: !!document.documentElement };
  /** Those whose declarations or media the page has taken hold of, and so may edit with no call that shows. */
  const held = new Map();
  const sheets = () => counts.sheets++;
  const elements = () => counts.elements++;
  /** @param {unknown} owner */
  const hold = (owner) => {
    if (held.size === 0 && !counts.holdsAnyRule) sheets();
    counts.holdsAnyRule ||= held.size >= HELD_LIMIT;
    if (!counts.holdsAnyRule && !held.has(owner)) held.set(owner, '').set(owner, textOf(owner));
  };
  beforeUse('CSSStyleSheet', 'insertRule deleteRule addRule removeRule replace replaceSync', sheets);
  for (const type of ['CSSGroupingRule', 'CSSStyleRule']) beforeUse(type, 'insertRule deleteRule', sheets);
  for (const type of ['StyleSheet', 'HTMLStyleElement']) beforeUse(type, 'disabled', sheets, ['set']);
  beforeUse('CSSStyleRule', 'selectorText', sheets, ['set']);
  beforeUse('ShadowRoot', 'adoptedStyleSheets', sheets);
  for (const type of ['CSSStyleRule', 'CSSNestedDeclarations', 'CSSMediaRule', 'CSSImportRule', 'StyleSheet'])
    beforeUse(type, 'style styleMap media', hold);
  beforeUse('CustomElementRegistry', 'define upgrade', elements);
  beforeUse('HTMLSlotElement', 'assign', elements);
  beforeUse('CustomStateSet', 'add', (states, name) => states?.has?.(name) || elements());
  beforeUse(
    'CustomStateSet',
    'delete clear',
    (states, name) => (name ? states?.has?.(name) : states?.size) && elements(),
  );
  beforeUse('Element', 'attachShadow', (host) => {
    if (!(host instanceof Element) || !host.isConnected) return;
    if (isOn()) dispatchEvent.call(host, new CustomEvent('tabwire-shadow'));
    else elements();
  });
  answer('styles', () => {
    for (const [owner, text] of held) {
      if (textOf(owner) === text) continue;
      sheets();
      held.set(owner, textOf(owner));
    }
    const { holdsAnyRule: isUncounted, ...counted } = counts;
    return { ...counted, editsRules: isUncounted || held.size > 0, isUncounted, isAttached: isOn() };
  });
}
