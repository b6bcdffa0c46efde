// Counts the ways in which a page can change its looks that no observer sees. `unobserved.js` asks for the counts.

import { beforeUse, isOn } from './shim-kit.js';

const { CustomEvent, dispatchEvent } = window;

export function shimStyles() {
  // A page that was here before the shims may hold any rule already.
  const counts = { sheets: 0, elements: 0, holdsRules: !!document.documentElement };
  const sheets = () => counts.sheets++;
  const elements = () => counts.elements++;
  const holds = () => (counts.holdsRules = true);
  beforeUse('CSSStyleSheet', 'insertRule deleteRule addRule removeRule replace replaceSync', sheets);
  for (const type of ['CSSGroupingRule', 'CSSStyleRule']) beforeUse(type, 'insertRule deleteRule', sheets);
  for (const type of ['StyleSheet', 'HTMLStyleElement']) beforeUse(type, 'disabled', sheets, ['set']);
  beforeUse('CSSStyleRule', 'selectorText', holds, ['set']);
  beforeUse('ShadowRoot', 'adoptedStyleSheets', sheets);
  for (const type of ['CSSStyleRule', 'CSSNestedDeclarations', 'CSSMediaRule', 'CSSImportRule', 'StyleSheet'])
    beforeUse(type, 'style styleMap media', holds);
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
  addEventListener('tabwire-styles', () => {
    const detail = `${counts.sheets} ${counts.elements} ${+counts.holdsRules} ${+isOn()}`;
    dispatchEvent.call(window, new CustomEvent('tabwire-answer', { detail }));
  });
}
