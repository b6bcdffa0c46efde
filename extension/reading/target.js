// Parses a target: a ref or selector, or several chained with ` >> `.

import { Failure } from '../failure.js';
import { quote } from '../text.js';

/**
 * @typedef {{text: string, exact: boolean, regex?: boolean}} Pattern
 * @typedef {{engine: 'css' | 'xpath', source: string} | {engine: 'attribute', name: string, pattern: Pattern}
 *   | {engine: 'visible', visible: boolean} | {engine: 'on-screen', wholePage: boolean}} MarkupStep
 * @typedef {{engine: 'role', role: string, name?: Pattern, states: string[][]}
 *   | {engine: 'text' | 'label' | 'has-text', pattern: Pattern}} MeaningStep
 * @typedef {{engine: 'has', steps: Step[], wanted: boolean}} HasStep
 * @typedef {MarkupStep | MeaningStep | HasStep | {engine: 'ref', number: number} | {engine: 'nth', index: number}} Step
 */

const LENGTH_LIMIT = 10_000;
const STEP_LIMIT = 32;
const ROLE_STATES = ['checked', 'disabled', 'expanded', 'level', 'pressed', 'selected'];
const ROLE_FILTER =
  /\[\s*([a-z]+)\s*(?:=\s*("(?:[^"\\]|\\.)*"|'[^']*'|[^\]"']*?)\s*(?:(?<=["'])|(?<=["']\s*)(ri?|[si]))?)?\s*\]/y;
/** A string in double quotes is skipped whole, so it may hold the separator. */
const SEPARATOR = /"(?:[^"\\]|\\.)*"|( >> )/g;

/**
 * The number of a ref, if that is what the target is.
 * @param {string} target
 */
export function refNumber(target) {
  const digits = /^\s*(?:@|ref=)?e(\d{1,15})\s*$/.exec(target)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/**
 * @param {string} target
 * @returns {Step[]}
 */
export function parseTarget(target) {
  if (target.length > LENGTH_LIMIT) throw new Failure('too_large', 'A target may have at most 10,000 characters.');
  const parts = [];
  let start = 0;
  for (const match of target.matchAll(SEPARATOR)) {
    if (!match[1]) continue;
    parts.push(target.slice(start, match.index));
    start = match.index + match[1].length;
  }
  parts.push(target.slice(start));
  if (parts.length > STEP_LIMIT) throw new Failure('too_large', `A target may have at most ${STEP_LIMIT} steps.`);
  const steps = parts.map((part) => parseStep(part.trim()));
  if (steps.slice(1).some((step) => step.engine === 'ref')) throw badTarget(target, 'has a ref after its first step');
  if (['nth', 'visible', 'has-text', 'has'].includes(steps[0].engine)) throw badTarget(target, 'starts with a filter');
  return steps;
}

/**
 * @param {string} target
 * @param {string} fault
 */
export function badTarget(target, fault) {
  const hint = 'Use a ref such as @e7, CSS, xpath=…, text=… or role=button[name="…"].';
  return new Failure('bad_usage', `The target ${quote(target)} ${fault}.`, hint);
}

/**
 * @param {string} part
 * @returns {Step}
 */
function parseStep(part) {
  const number = refNumber(part);
  if (number !== undefined) return { engine: 'ref', number };
  const [, engine = /^(\(*\/\/|\.\.)/.test(part) ? 'xpath' : 'css', value = part] =
    /^([a-z-]+)=(.*)$/s.exec(part) ?? [];
  if (value.trim() === '') throw badTarget(part, 'is empty');
  switch (engine) {
    case 'css':
    case 'xpath':
      return { engine, source: value };
    case 'text':
    case 'label':
    case 'has-text':
      return { engine, pattern: parsePattern(value) };
    case 'has':
    case 'has-not':
      return { engine: 'has', steps: parseTarget(unquote(value)), wanted: engine === 'has' };
    case 'has-not-text':
      return { engine: 'has', steps: [{ engine: 'has-text', pattern: parsePattern(value) }], wanted: false };
    case 'placeholder':
    case 'alt':
    case 'title':
    case 'testid':
      return { engine: 'attribute', name: engine === 'testid' ? 'data-testid' : engine, pattern: parsePattern(value) };
    case 'role':
      return parseRole(part, value);
    case 'nth':
      if (!/^-?\d+$/.test(value)) throw badTarget(part, 'needs a whole number');
      return { engine, index: Number(value) };
    case 'visible':
      if (value !== 'true' && value !== 'false') throw badTarget(part, 'needs true or false');
      return { engine, visible: value === 'true' };
    default:
      throw badTarget(part, 'is of no known kind');
  }
}

/**
 * In quotes it is exact, unless an `i` follows them. With `r` or `ri` it is a regular expression.
 * @param {string} value
 * @returns {Pattern}
 */
function parsePattern(value) {
  const [, quoted, flag] = /^("(?:[^"\\]|\\.)*"|'[^']*')(ri?|[si]?)$/s.exec(value) ?? [];
  return quoted
    ? { text: unquote(quoted), exact: !flag.endsWith('i'), regex: flag.startsWith('r') }
    : { text: value, exact: false };
}

/** @param {string} text */
function unquote(text) {
  if (!/^["']/.test(text)) return text;
  try {
    return JSON.parse(text);
  } catch {
    return text.slice(1, -1);
  }
}

/**
 * @param {string} part
 * @param {string} value
 * @returns {MeaningStep}
 */
function parseRole(part, value) {
  const role = /^[\w-]*/.exec(value)?.[0] ?? '';
  /** @type {MeaningStep} */
  const step = { engine: 'role', role, states: [] };
  for (let at = role.length; at < value.length; at = ROLE_FILTER.lastIndex) {
    ROLE_FILTER.lastIndex = at;
    const [, name, wanted = 'true', flag = ''] = ROLE_FILTER.exec(value) ?? [];
    if (name === 'name')
      step.name = { text: unquote(wanted), exact: flag === 's' || flag === 'r', regex: flag.startsWith('r') };
    else if (ROLE_STATES.includes(name)) step.states.push([name, unquote(wanted)]);
    else throw badTarget(part, `has a filter other than name, ${ROLE_STATES.join(', ')}`);
  }
  if (!role) throw badTarget(part, 'names no role');
  return step;
}
