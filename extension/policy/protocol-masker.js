// Masks secrets in a CDP client's messages, and leaves whole what the client needs to go on: ids, syntax and encodings.

import { fromBase64, toBase64 } from '../base/base64.js';

/** @typedef {(text: string) => string} Masker */

/** Chrome's own words and numbers, of which a short secret may be a part by chance. `data` is a picture. */
const IS_CHROMES = /^(method|type|subtype|identifier|id|\w+Ids?|data)$/;
const HAS_BODY = /"bytes":|"base64Encoded":true/;
const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/**
 * A secret that looks like a number must not break the syntax.
 * @param {Masker} mask
 * @param {string} json
 */
export function maskStrings(mask, json) {
  return mask(json) === json ? json : json.replace(/"(?:[^"\\]|\\.)*"/g, mask);
}

/**
 * @param {Masker} mask
 * @param {string} base64
 */
function maskBody(mask, base64) {
  try {
    return toBase64(mask(utf8.decode(fromBase64(base64))));
  } catch {
    // It is no text, and so can only be spoilt.
    return mask(base64);
  }
}

/**
 * @param {Masker} mask
 * @param {any} value
 * @param {boolean} isPages Whether the page chose its keys.
 * @returns {unknown}
 */
function maskWithin(mask, value, isPages) {
  if (typeof value === 'string') return mask(value);
  if (!value || typeof value !== 'object') return value;
  for (const [key, item] of Object.entries(value)) {
    if (isPages || typeof item !== 'string') value[key] = maskWithin(mask, item, isPages || key === 'value');
    else if (key === 'bytes' || value.base64Encoded) value[key] = maskBody(mask, item);
    else if (key === 'payload' && /^[{[]/.test(item)) value[key] = maskStrings(mask, item);
    else if (!IS_CHROMES.test(key) || value.base64Encoded === false) value[key] = mask(item);
  }
  return value;
}

/**
 * @param {Masker} mask
 * @param {string} lines A message on each.
 */
export function maskMessages(mask, lines) {
  const masked = (/** @type {string} */ line) =>
    mask(line) === line && !HAS_BODY.test(line) ? line : JSON.stringify(maskWithin(mask, JSON.parse(line), false));
  return lines.split('\n').map(masked).join('\n');
}
