// The options page.

import { h } from './dom.js';
import { iconButton, sends, show } from './page.js';

/** @import { Choice } from './page.js' */
/** @import { State } from './worker/state.js' */

const LISTS = /** @type {const} */ ([
  ['site', 'Always allowed', 'Agents use these without asking. Write *.example.com to take in subdomains.'],
  ['blocked', 'Blocked', 'No agent can use these or their subdomains, whatever else is allowed.'],
  [
    'credentials',
    'Sign-in may be read',
    'Agents may read and change cookies and sign-in headers here, and so act as you from anywhere.',
  ],
  ['clipboard', 'Clipboard may be pasted', 'Agents may paste, and so read, what you last copied.'],
]);

/** @param {State} state */
function modeCard({ settings, launched }) {
  /** @type {(anySite: boolean, label: string, detail: string) => HTMLElement} */
  const mode = (anySite, label, detail) =>
    h(
      'label.option',
      {},
      h('input', {
        type: 'radio',
        name: 'mode',
        'aria-label': label,
        checked: settings.anySite === anySite,
        ...sends({ choice: 'setAnySite', anySite }),
      }),
      h('span', {}, h('b', {}, label), h('span.faint', {}, detail)),
    );
  const modes = [
    mode(false, 'Ask me first', 'Sites on this computer, such as localhost, need no asking.'),
    mode(
      true,
      'Any site but my blocklist',
      'For unattended work. An agent can then use every account that is signed in here.',
    ),
  ];
  const always = h('p.faint', {}, 'tabwire launch made this profile, so every site that is not blocked is allowed.');
  return h(
    'section.card',
    { role: 'group', 'aria-label': 'New sites' },
    h('h2', {}, 'When an agent wants a new site'),
    launched ? always : modes,
  );
}

/**
 * @param {(typeof LISTS)[number]} list
 * @param {State} state
 */
function listCard([list, title, detail], { settings }) {
  const sites = (list === 'blocked' ? settings.blocked : settings.always[list]).map((site) =>
    h('li', { 'data-key': site }, site, iconButton({ choice: 'removeSite', list, site }, `Remove ${site}`, 'close')),
  );
  const field = h('input', {
    name: 'site',
    required: true,
    placeholder: 'example.com',
    'aria-label': `Site to add to ${title}`,
  });
  return h(
    'section.card',
    { 'data-key': list },
    h('h2', {}, title),
    h('p.faint', {}, detail),
    h('ul.chips', {}, sites),
    h('form.row', sends({ choice: 'addSite', list }), field, h('button', {}, 'Add')),
  );
}

/**
 * @param {Choice['choice']} choice
 * @param {string} title
 * @param {string} detail
 * @param {Record<string, string | number>} field
 */
function fieldCard(choice, title, detail, field) {
  const input = h('input', { required: true, 'aria-label': title, ...field });
  const form = h('form.row', sends({ choice }), input, h('button', {}, 'Save'));
  return h('section.card', { 'data-key': choice }, h('h2', {}, title), h('p.faint', {}, detail), form);
}

show((state) => [
  modeCard(state),
  ...LISTS.map((list) => listCard(list, state)),
  fieldCard('rename', 'Name of this profile', `Agents choose it with --profile ${state.profileName}.`, {
    name: 'name',
    value: state.profileName,
  }),
  fieldCard(
    'setIdle',
    'Idle time',
    `Chrome's debugging bar goes once agents have been idle for ${state.settings.idleSeconds} s.`,
    {
      name: 'seconds',
      type: 'number',
      min: 1,
      value: state.settings.idleSeconds,
    },
  ),
]);
