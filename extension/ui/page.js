// What the extension's pages share: state comes from the worker, and the user's choices go back to it.

import { h, icon, render } from './dom.js';

/** @import { Child } from './dom.js' */
/** @import { choices } from './worker/choices.js' */
/** @import { State } from './worker/state.js' */

/** @typedef {{choice: keyof typeof choices} & Record<string, unknown>} Choice */

const RECONNECT_MS = 250;

/**
 * The attributes that make a button, radio button or form send a choice. A form adds its fields.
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

/** @param {Event} event */
async function choose(event) {
  const selector = event.type === 'submit' ? 'form' : 'button[data-choice], input[data-choice]';
  const control = /** @type {Element} */ (event.target).closest(selector);
  if (!control) return;
  const form = control instanceof HTMLFormElement ? control : undefined;
  if (form) event.preventDefault();
  if (control.closest('[aria-disabled]')) return;
  const fields = Object.fromEntries(new FormData(form));
  document.body.ariaBusy = 'true';
  const { problem } = await chrome.runtime.sendMessage({
    ...JSON.parse(control.getAttribute('data-choice') ?? ''),
    ...fields,
  });
  render(/** @type {Element} */ (document.querySelector('#problem')), [problem]);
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
  const listen = () => {
    const port = chrome.runtime.connect({ name: 'ui' });
    port.onMessage.addListener((state) => {
      latest = state;
      draw();
    });
    port.onDisconnect.addListener(() => setTimeout(listen, RECONNECT_MS));
  };
  listen();
  document.addEventListener('click', choose);
  document.addEventListener('submit', choose);
  return draw;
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
    h('h2', {}, 'Not connected'),
    h('p', {}, needsInstall ? 'Chrome cannot find the tabwire program.' : link.problem || 'Connecting…'),
    h('p', {}, 'In a terminal, run ', h('code', {}, needsInstall ? 'tabwire install' : 'tabwire doctor --fix'), '.'),
    h('div.buttons', {}, button('button', { choice: 'reconnect' }, 'Try again')),
  );
}
