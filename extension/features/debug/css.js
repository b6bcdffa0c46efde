// The rules that match an element, and where each comes from.

import { Failure, ignore } from '../../base/failure.js';
import { clip } from '../../base/text.js';
import { nodeOfId } from '../../gate/index.js';
import { locate } from '../reading/locate.js';
import { isInherited, settleCascade } from './cascade.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Call, Frame } from '../../gate/index.js' */
/** @import { Ops } from '../../generated/contract.js' */
/** @import { Declaration, Rule } from './cascade.js' */

/** @typedef {Map<string, Protocol.CSS.CSSStyleSheetHeader>} Sheets */

/**
 * @param {Protocol.CSS.CSSStyle} style
 * @returns {Declaration[]}
 */
function declarationsOf({ cssProperties }) {
  // Chrome lists what was written, which has a place in the source, and then each longhand again.
  const written = cssProperties.filter(({ range }) => range);
  return (written.length > 0 ? written : cssProperties)
    .filter(({ disabled, value }) => !disabled && value !== '')
    .map(({ name, value, important = false, parsedOk, longhandProperties }) => ({
      name: clip(name),
      value: clip(value.replace(/\s*!\s*important\s*$/i, '')),
      important,
      longhands: longhandProperties?.map((longhand) => longhand.name) ?? [name],
      status: parsedOk === false ? 'invalid' : 'applied',
    }));
}

/**
 * @param {Protocol.CSS.CSSRule} rule
 * @param {Sheets} sheets
 */
function sourceOf({ origin, styleSheetId, selectorList, style }, sheets) {
  const sheet = sheets.get(styleSheetId ?? '');
  if (!sheet || origin !== 'regular') return origin === 'user-agent' ? 'browser' : 'an extension';
  if (sheet.isConstructed || !sheet.sourceURL) return sheet.isConstructed ? 'a constructed sheet' : 'a <style> element';
  const line = sheet.startLine + ((selectorList.selectors[0]?.range ?? style.range)?.startLine ?? 0) + 1;
  return `${clip(sheet.sourceURL, 300)}:${line}`;
}

/** @param {Protocol.CSS.CSSRule} rule */
function conditionsOf({ layers = [], media = [], supports = [], containerQueries = [], scopes = [] }) {
  const groups = { layer: layers, media, supports, container: containerQueries, scope: scopes };
  return Object.entries(groups).flatMap(([name, all]) => all.map(({ text }) => clip(`@${name} ${text}`)));
}

/**
 * @param {Protocol.CSS.InheritedStyleEntry} styles
 * @param {number} distance
 * @param {Sheets} sheets
 * @returns {Rule[]}
 */
function rulesOf({ matchedCSSRules, inlineStyle }, distance, sheets) {
  /** @type {Rule[]} */
  const rules = matchedCSSRules.map(({ rule, matchingSelectors }) => ({
    selector: clip(matchingSelectors.map((index) => rule.selectorList.selectors[index].text).join(', ')),
    source: sourceOf(rule, sheets),
    conditions: [...conditionsOf(rule), ...(rule.nestingSelectors ?? []).map((outer) => clip(`within ${outer}`))],
    origin: rule.origin === 'user-agent' ? 'browser' : 'author',
    layer: (rule.layers ?? []).map(({ text }) => `@${text}`).join(),
    distance,
    declarations: declarationsOf(rule.style),
  }));
  if (inlineStyle) {
    const declarations = declarationsOf(inlineStyle);
    const place = { selector: 'element.style', source: 'style attribute', conditions: [] };
    rules.push({ ...place, origin: 'inline', layer: '', distance, declarations });
  }
  for (const rule of rules) rule.declarations = rule.declarations.filter(({ name }) => !distance || isInherited(name));
  return rules.filter(({ declarations }) => declarations.length > 0);
}

/**
 * @param {Frame} frame
 * @param {number} id
 * @returns {Promise<Rule[]>} The element's own first, and the strongest first.
 */
async function matchedRules(frame, id) {
  /** @type {Sheets} */
  const sheets = new Map();
  const stop = frame.tab.on('CSS.styleSheetAdded', ({ header }, sessionId) => {
    if (sessionId === frame.sessionId) sheets.set(header.styleSheetId, header);
  });
  try {
    const backendNodeId = await nodeOfId(frame, id);
    if (!backendNodeId) throw new Failure('not_found', 'The element has left the page.', 'Take a new snapshot.');
    await frame.send('DOM.getDocument', { depth: 0 });
    // Only a fresh start reports the sheets.
    await frame.send('CSS.disable');
    await frame.send('CSS.enable');
    const { nodeIds } = await frame.send('DOM.pushNodesByBackendIdsToFrontend', { backendNodeIds: [backendNodeId] });
    const matched = await frame.send('CSS.getMatchedStylesForNode', { nodeId: nodeIds[0] });
    const chain = [{ matchedCSSRules: [], ...matched }, ...(matched.inherited ?? [])];
    const byElement = chain.map((styles, distance) => rulesOf(styles, distance, sheets));
    settleCascade(byElement.flat());
    return byElement.flatMap((rules) => rules.reverse());
  } finally {
    stop();
    // Left on, these would report every change to the page.
    frame.send('CSS.disable').catch(ignore);
    frame.send('DOM.disable').catch(ignore);
  }
}

/**
 * @param {Call} call
 * @param {Ops['css']['params']} params
 */
export async function explainCss(call, { target }) {
  const { frame, id, ref, label } = await locate(call, target);
  const rules = (await matchedRules(frame, id)).map(({ origin: _origin, layer: _layer, declarations, ...rule }) => ({
    ...rule,
    declarations: declarations.map(({ longhands: _longhands, ...declaration }) => declaration),
  }));
  return { element: { ref, label }, rules };
}
