// The welcome page.

import { h } from './dom.js';
import { connectionProblem, pageHeader, show } from './page.js';
import { parts, t } from './wording.js';

/** @import { Child } from './dom.js' */

const MCP = '{"mcpServers": {"tabwire": {"command": "tabwire", "args": ["mcp"]}}}';

const shortcut = (await chrome.commands.getAll()).find(({ name }) => name === 'pause-all')?.shortcut;

/** @type {(title: string, ...body: Child[]) => HTMLElement} */
const card = (title, ...body) => h('section.card', {}, h('h2', {}, title), body);
/** @type {(words: Child | Child[]) => HTMLElement} */
const line = (words) => h('p', {}, words);

show((state) => [
  pageHeader(t('welcome')),
  h(
    'main',
    {},
    connectionProblem(state) ??
      card(t('connectedAs', state.profileName), line(parts('seeItWork', h('code', {}, 'tabwire demo')))),
    card(
      t('connectAgent'),
      line(t('connectShell')),
      h('pre', {}, t('connectPrompt')),
      line(t('connectMcp')),
      h('pre', {}, MCP),
    ),
    card(t('pinTitle'), line(t('pinDetail'))),
    card(t('tabsTitle'), line(t('tabsDetail'))),
    card(t('sitesTitle'), line(parts('sitesDetail', h('a', { href: 'options.html' }, t('settings'))))),
    card(t('stopTitle'), line(t('stopDetail')), shortcut && line(parts('stopShortcut', h('kbd', {}, shortcut)))),
  ),
]);
