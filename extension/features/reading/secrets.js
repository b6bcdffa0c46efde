// Whether a target or a search matches would spell out a secret of the user's, letter by letter. So wasm-core gets each
// page masked, and a selector that runs in the page may compare no part of a value where that could be a secret.

import { Failure } from '../../base/failure.js';
import { learnSecrets, pageGiven, usersMasker } from '../../gate/index.js';
import { Records } from '../../page/collector-records.js';

/** @import { Call, Frame } from '../../gate/index.js' */
/** @import { MarkupStep } from './target.js' */

/** The payloads that hold a page's words. */
const WORDS =
  /(?<=\x7f(?:[TPGU]|A(?:\.?(?:value|title)|href|alt|label|(?:aria-)?placeholder|aria-(?:label|valuenow|valuetext))=))[^\x7f]{3,}/g;
/** An XPath's test for a place, or for a whole value. */
const WHOLE_TEST = /\[\s*(\d+|(@[\w-]+|text\(\)|\.)\s*=\s*("[^"]*"|'[^']*'))\s*\]/g;

/**
 * @param {string} records The collector's.
 * @param {(text: string) => string} mask
 */
export function maskRecords(records, mask) {
  return records.replace(WORDS, (payload) => {
    const text = payload.replace(/~(.{4})/g, (_, unit) => String.fromCharCode(Number.parseInt(unit, 16)));
    const masked = mask(text);
    if (masked === text) return payload;
    const escaped = new Records();
    escaped.add(masked);
    return String(escaped);
  });
}

/**
 * The attributes of which a step compares only a part. `*` stands for any, and for text.
 * @param {MarkupStep} step
 * @returns {string[]}
 */
function partlyCompared(step) {
  if (step.engine === 'attribute') return step.pattern.exact && !step.pattern.regex ? [] : [step.name];
  if (step.engine === 'xpath') return /\[|id\s*\(/.test(step.source.replace(WHOLE_TEST, '')) ? ['*'] : [];
  if (step.engine !== 'css' || !step.source.includes('=')) return [];
  // An escape or a comment can disguise a name or an operator.
  if (/\\|\/\*/.test(step.source)) return ['*'];
  return Array.from(step.source.matchAll(/([^\s[|]+?)\s*[~|^$*]=/g), ([, name]) => name);
}

/**
 * Call this after the steps have run, since a secret may have come meanwhile.
 * @param {Call} call
 * @param {Frame[]} frames
 * @param {MarkupStep[]} steps
 */
export async function refuseProbing(call, frames, steps) {
  const names = steps.flatMap(partlyCompared).map((name) => name.toLowerCase());
  if (names.length === 0) return;
  if (names.includes('*') || names.includes('value')) await call.race(learnSecrets(call.tab));
  const mask = usersMasker(call.session);
  if (!mask) return;
  const reads = frames.map((frame) => pageGiven(frame).comparable(names.includes('*') ? null : names));
  if ((await call.race(Promise.all(reads))).every((text) => mask(text) === text)) return;
  const hint = 'Use a ref, text= or role=, or compare a whole value.';
  throw new Failure('out_of_scope', "The selector compares parts of markup that holds a secret of the user's.", hint);
}
