// Counts the ways in which a page can change its looks that no observer sees. `unobserved.js` asks for the counts.

import { isOn, prototypeOf } from './shim-kit.js';

const { CustomEvent, dispatchEvent } = window;

/**
 * Runs `note` before each use of a method or accessor. It only counts, so it need not go idle with the other shims.
 * @param {string} type
 * @param {string} names
 * @param {(self: any, ...values: any[]) => void} note
 */
function before(type, names, note, parts = ['value', 'get', 'set']) {
  const owner = prototypeOf(type) ?? {};
  /** @type {ProxyHandler<any>['apply']} */
  const apply = (real, self, values) => {
    note(self, ...values);
    return Reflect.apply(real, self, values);
  };
  for (const name of names.split(' ')) {
    /** @type {Record<string, any>} */
    const described = Object.getOwnPropertyDescriptor(owner, name) ?? {};
    for (const part of parts.filter((each) => described[each]))
      Object.defineProperty(owner, name, { [part]: new Proxy(described[part], { apply }) });
  }
}

export function shimStyles() {
  // A page that was here before the shims may hold any rule already.
  const counts = { sheets: 0, elements: 0, holdsRules: !!document.documentElement };
  const sheets = () => counts.sheets++;
  const elements = () => counts.elements++;
  const holds = () => (counts.holdsRules = true);
  before('CSSStyleSheet', 'insertRule deleteRule addRule removeRule replace replaceSync', sheets);
  for (const type of ['CSSGroupingRule', 'CSSStyleRule']) before(type, 'insertRule deleteRule', sheets);
  for (const type of ['StyleSheet', 'HTMLStyleElement']) before(type, 'disabled', sheets, ['set']);
  before('CSSStyleRule', 'selectorText', holds, ['set']);
  before('ShadowRoot', 'adoptedStyleSheets', sheets);
  for (const type of ['CSSStyleRule', 'CSSNestedDeclarations', 'CSSMediaRule', 'CSSImportRule', 'StyleSheet'])
    before(type, 'style styleMap media', holds);
  before('CustomElementRegistry', 'define upgrade', elements);
  before('HTMLSlotElement', 'assign', elements);
  before('CustomStateSet', 'add', (states, name) => states?.has?.(name) || elements());
  before('CustomStateSet', 'delete clear', (states, name) => (name ? states?.has?.(name) : states?.size) && elements());
  before('Element', 'attachShadow', (host) => {
    if (!(host instanceof Element) || !host.isConnected) return;
    if (isOn()) dispatchEvent.call(host, new CustomEvent('tabwire-shadow'));
    else elements();
  });
  addEventListener('tabwire-ask', () => {
    const detail = `${counts.sheets} ${counts.elements} ${+counts.holdsRules} ${+isOn()}`;
    dispatchEvent.call(window, new CustomEvent('tabwire-answer', { detail }));
  });
}
