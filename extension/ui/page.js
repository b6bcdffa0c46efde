// What the extension's pages share: state comes from the worker, and the user's choices go back to it.

import { LEVELS } from '../policy/levels.js';
import { h, icon, render } from './dom.js';
import { parts, t, useLanguage } from './wording.js';

/** @import { Child } from './dom.js' */
/** @import { choices } from './worker/choices.js' */
/** @import { State } from './worker/state.js' */

/** @typedef {{choice: keyof typeof choices} & Record<string, unknown>} Choice */

const RECONNECT_MS = 250;

/**
 * The attributes that make a button, radio button, list or form send a choice. A list or form adds its fields.
 * @param {Choice} choice
 */
export function sends(choice) {
  return { 'data-choice': JSON.stringify(choice) };
}

/**
 * @param {string} tag
 * @param {Choice} choice
 * @param {string} label
 * @param {string} [symbol]
 */
export function button(tag, choice, label, symbol) {
  return h(tag, { type: 'button', ...sends(choice) }, symbol && icon(symbol), label);
}

/**
 * @param {Choice} choice
 * @param {string} label
 * @param {string} symbol
 */
export function iconButton(choice, label, symbol) {
  return h('button.quiet', { type: 'button', title: label, 'aria-label': label, ...sends(choice) }, icon(symbol));
}

/**
 * A radio button or checkbox, with a line that explains it.
 * @param {Parameters<typeof h>[1]} input Its attributes.
 * @param {string} label
 * @param {string} detail
 */
export function option(input, label, detail) {
  const words = h('span', {}, h('b', {}, label), h('span.faint', {}, detail));
  return h('label.option', {}, h('input', { type: 'radio', 'aria-label': label, ...input }), words);
}

/**
 * @param {Parameters<typeof h>[1]} attributes
 * @param {[value: string | number, label: string][]} options
 * @param {string} [chosen]
 */
export function list(attributes, options, chosen) {
  const items = options.map(([value, label]) =>
    h('option', { value, 'data-key': value, selected: value === chosen }, label),
  );
  return h('select', attributes, items);
}

/**
 * @param {Parameters<typeof h>[1]} attributes
 * @param {import('../policy/levels.js').Level} chosen
 */
export function levelList(attributes, chosen) {
  /** @type {[string, string][]} */
  const options = LEVELS.map((level) => [level, t(`level_${level}`)]);
  return list({ name: 'level', 'aria-label': t('level'), ...attributes }, options, chosen);
}

const SENDERS = { submit: 'form', click: 'button[data-choice], input[data-choice]', change: 'select[data-choice]' };

/** @param {Event} event */
async function choose(event) {
  const control = /** @type {Element} */ (event.target).closest(
    SENDERS[/** @type {keyof typeof SENDERS} */ (event.type)],
  );
  if (!control) return;
  const form = control instanceof HTMLFormElement ? control : undefined;
  if (form) event.preventDefault();
  if (control.closest('[aria-disabled]')) return;
  const fields =
    control instanceof HTMLSelectElement
      ? { [control.name]: control.value }
      : Object.fromEntries(new FormData(form, /** @type {SubmitEvent} */ (event).submitter));
  document.body.ariaBusy = 'true';
  const { problem, notice } = await chrome.runtime.sendMessage({
    ...JSON.parse(control.getAttribute('data-choice') ?? ''),
    ...fields,
  });
  const line = /** @type {Element} */ (document.querySelector('#problem'));
  render(line, [problem ?? notice]);
  line.classList.toggle('notice', !problem);
  if (!problem) form?.reset();
  document.body.ariaBusy = 'false';
}

/**
 * Keeps `#app` showing `view` of the worker's state.
 * @param {(state: State) => Child[]} view
 * @returns {() => void} Draws it again.
 */
export function show(view) {
  /** @type {State | undefined} */
  let latest;
  const draw = () => latest && render(/** @type {Element} */ (document.querySelector('#app')), view(latest));
  let drawn = Promise.resolve();
  /** @param {State} state */
  const receive = async (state) => {
    document.documentElement.lang = (await useLanguage(state.settings.language)).replace('_', '-');
    latest = state;
    draw();
  };
  const listen = () => {
    const port = chrome.runtime.connect({ name: 'ui' });
    port.onMessage.addListener((state) => (drawn = drawn.then(() => receive(state)).catch(console.error)));
    port.onDisconnect.addListener(() => setTimeout(listen, RECONNECT_MS));
  };
  listen();
  for (const type of Object.keys(SENDERS)) document.addEventListener(type, choose);
  return draw;
}

/** @param {string} title */
export function pageHeader(title) {
  document.title = title;
  return h('header.row', {}, h('img', { src: 'icons/logo.svg', alt: '', width: 36, height: 36 }), h('h1', {}, title));
}

/**
 * Says what is wrong and how to mend it, while the host cannot be reached.
 * @param {State} state
 */
export function connectionProblem({ link }) {
  if (link.connected) return undefined;
  const needsInstall = /not found|forbidden/i.test(link.problem);
  return h(
    'section.card.danger',
    { 'data-key': 'link' },
    h('h2', {}, t('notConnected')),
    h('p', {}, needsInstall ? t('noProgram') : link.problem || t('connecting')),
    h('p', {}, parts('runInTerminal', h('code', {}, needsInstall ? 'tabwire install' : 'tabwire doctor --fix'))),
    h('div.buttons', {}, button('button', { choice: 'reconnect' }, t('tryAgain'))),
  );
}
