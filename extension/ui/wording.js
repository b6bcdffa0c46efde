// The words of `_locales`, for the pages and the worker alike. Chrome's own look-up knows only the browser's language.

import { Emitter } from '../base/emitter.js';

/** @typedef {keyof typeof import('../_locales/en/messages.json')} Key */
/** @typedef {'en' | 'zh_CN'} Language */

/** @type {Emitter<[]>} */
export const languageChanged = new Emitter();
/** @type {Record<string, {message: string}>} */
let messages = {};
/** @type {Language | undefined} */
let current;

/** @param {Language} [chosen] By default, the browser's. */
export async function useLanguage(chosen) {
  const language = chosen || (chrome.i18n.getUILanguage().startsWith('zh') ? 'zh_CN' : 'en');
  if (language === current) return language;
  messages = await (await fetch(chrome.runtime.getURL(`_locales/${language}/messages.json`))).json();
  current = language;
  languageChanged.emit();
  return language;
}

/**
 * A message in parts, with `values` in the places of $1 and $2.
 * @template Value
 * @param {Key} key
 * @param {Value[]} values
 */
export function parts(key, ...values) {
  const pieces = (messages[key]?.message ?? '').split(/\$(\d)/);
  return pieces.map((piece, index) => (index % 2 ? values[Number(piece) - 1] : piece));
}

/**
 * @param {Key} key
 * @param {(string | number)[]} values
 */
export function t(key, ...values) {
  return parts(key, ...values).join('');
}

/** @param {string} site */
export function siteName(site) {
  return site === 'localhost' ? t('localServers') : site === '*' ? t('everySite') : site;
}

/** @param {string | undefined} name */
export function controlName(name) {
  return name ? t('quoted', name) : t('unnamed');
}

/**
 * The heading of what waits for the user. It takes the session's name.
 * @param {import('../policy/wishes.js').Wish} wish
 * @returns {Key}
 */
export function headingOf(wish) {
  if (wish.kind === 'confirm') return `wish_${wish.consequence}`;
  return wish.kind === 'site' && wish.sites.length > 1 ? 'wish_sites' : `wish_${wish.kind}`;
}
