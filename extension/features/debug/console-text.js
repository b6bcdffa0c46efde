// Console arguments and stacks as text, from the previews that come with each event.

/** @import { Protocol } from 'devtools-protocol' */

const MAX_TEXT = 4000;
const MAX_STACK_FRAMES = 10;
const MAX_URL = 300;

/**
 * A slice would keep the whole of a long text alive.
 * @param {string} text
 * @param {number} max
 */
export function cut(text, max) {
  return text.length <= max ? text.toWellFormed() : structuredClone(`${text.slice(0, max).toWellFormed()}…`);
}

/** @param {Protocol.Runtime.PropertyPreview} property */
function propertyText({ type, value = '…', valuePreview }) {
  if (valuePreview) return previewText(valuePreview);
  return type === 'string' ? JSON.stringify(value) : type === 'function' ? 'ƒ' : value.split('\n')[0];
}

/**
 * @param {Protocol.Runtime.ObjectPreview} preview
 * @returns {string}
 */
function previewText({ type, subtype, description = '', properties, entries, overflow }) {
  if (type === 'string') return JSON.stringify(description);
  if (type !== 'object' || ['null', 'node', 'date', 'regexp', 'error'].includes(subtype ?? '')) return description;
  const isList = subtype === 'array' || subtype === 'typedarray';
  const parts =
    entries?.map(({ key, value }) => (key ? `${previewText(key)} => ` : '') + previewText(value)) ??
    properties.map((each) => (isList && /^\d+$/.test(each.name) ? '' : `${each.name}: `) + propertyText(each));
  const inside = [...parts, ...(overflow ? ['…'] : [])].join(', ');
  return isList ? `[${inside}]` : `${description === 'Object' ? '' : `${description} `}{${inside}}`;
}

/** @param {Protocol.Runtime.RemoteObject} object */
function objectText({ type, subtype, value, description, preview }) {
  if (subtype === 'error') return (description ?? 'Error').split('\n    at ')[0];
  if (preview) return previewText(preview);
  return type === 'undefined' ? type : (description ?? String(value));
}

/**
 * Applies the format specifiers of https://console.spec.whatwg.org/#formatter. Chrome has converted their values.
 * @param {Protocol.Runtime.RemoteObject[]} values
 */
export function messageText(values) {
  const rest = values.slice(0, 100).map((value) => objectText(value).slice(0, MAX_TEXT + 1));
  if (values[0]?.type === 'string' && rest.length > 1) {
    const filled = (rest.shift() ?? '').replace(/%[sdifoOc%]/g, (specifier) => {
      if (specifier === '%%') return '%';
      const value = rest.shift();
      return value === undefined ? specifier : specifier === '%c' ? '' : value;
    });
    rest.unshift(filled);
  }
  return cut(rest.join(' '), MAX_TEXT);
}

/**
 * CDP counts lines and columns from zero, editors from one.
 * @param {{url?: string, lineNumber?: number, columnNumber?: number}} place
 */
export function placeText({ url, lineNumber, columnNumber }) {
  const numbers = [lineNumber, columnNumber].flatMap((number) => (number === undefined ? [] : number + 1));
  return [cut(url || '<anonymous>', MAX_URL), ...numbers].join(':');
}

/** @param {Protocol.Runtime.StackTrace | undefined} trace */
export function stackLines(trace) {
  return (trace?.callFrames ?? [])
    .slice(0, MAX_STACK_FRAMES)
    .map((frame) => (frame.functionName ? `${cut(frame.functionName, 100)} (${placeText(frame)})` : placeText(frame)));
}

/**
 * Where an Error among the values was made, which says more than where it was logged.
 * @param {(Protocol.Runtime.RemoteObject | undefined)[]} values
 */
export function errorStack(values) {
  const lines = values.find((value) => value?.subtype === 'error')?.description?.split('\n    at ');
  return lines && lines.length > 1 ? lines.slice(1, MAX_STACK_FRAMES + 1).map((line) => cut(line, 400)) : undefined;
}
