// The welcome page's live parts.

import { h } from './dom.js';
import { connectionProblem, show } from './page.js';

show((state) => [
  connectionProblem(state) ??
    h(
      'section.card',
      {},
      h('h2', {}, `Connected as ${state.profileName}`),
      h('p', {}, 'To see it work, run ', h('code', {}, 'tabwire demo'), ' in a terminal.'),
    ),
]);

const shortcut = (await chrome.commands.getAll()).find(({ name }) => name === 'pause-all')?.shortcut;
if (shortcut) document.querySelector('#shortcut')?.append(' or ', h('kbd', {}, shortcut));
