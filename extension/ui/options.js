// The options page.

import { POWERS } from '../policy/levels.js';
import { h } from './dom.js';
import { button, iconButton, levelList, list, option, pageHeader, sends, show } from './page.js';
import { siteName, t } from './wording.js';

/** @import { Child } from './dom.js' */
/** @import { Choice } from './page.js' */
/** @import { State } from './worker/state.js' */

const LISTS = /** @type {const} */ (['site', 'blocked', ...POWERS]);

/** @type {(key: string, title: string, detail: string, ...body: (Child | Child[])[]) => HTMLElement} */
const card = (key, title, detail, ...body) =>
  h(
    'section.card',
    { 'data-key': key, role: 'group', 'aria-label': title },
    h('h2', {}, title),
    detail && h('p.faint', {}, detail),
    ...body,
  );

/** @param {State} state */
function modeCard({ settings, launched }) {
  /** @type {(anySite: boolean, label: string, detail: string) => HTMLElement} */
  const mode = (anySite, label, detail) =>
    option(
      { name: 'mode', checked: settings.anySite === anySite, ...sends({ choice: 'setAnySite', anySite }) },
      label,
      detail,
    );
  const modes = [mode(false, t('askMe'), t('askMeDetail')), mode(true, t('anySite'), t('anySiteDetail'))];
  return card('mode', t('newSites'), launched ? t('launchedProfile') : '', !launched && modes);
}

/**
 * @param {(typeof LISTS)[number]} name
 * @param {State} state
 */
function listCard(name, { settings: { levels, blocked, always } }) {
  const title = t(`list_${name}`);
  const sites = name === 'site' ? Object.keys(levels).sort() : name === 'blocked' ? blocked : always[name];
  const chips = sites.map((site) => {
    const label = name === 'blocked' ? site : siteName(site);
    const level =
      name === 'site' &&
      levelList({ 'aria-label': t('levelOf', label), ...sends({ choice: 'setLevel', site }) }, levels[site]);
    return h(
      'li',
      { 'data-key': site },
      label,
      level,
      iconButton({ choice: 'removeSite', list: name, site }, t('remove', label), 'close'),
    );
  });
  const field = h('input', {
    name: 'site',
    required: true,
    placeholder: 'example.com',
    'aria-label': t('siteToAdd', title),
  });
  const form = h(
    'form.row',
    sends({ choice: 'addSite', list: name }),
    field,
    name === 'site' && levelList({}, 'ask'),
    h('button', {}, t('add')),
  );
  return card(name, title, t(`listDetail_${name}`), h('ul.chips', {}, chips), form);
}

/** @param {State} state */
function secretsCard({ settings: { secrets } }) {
  const rows = secrets.map(({ name, command, sites }) =>
    h(
      'li.row',
      { 'data-key': name },
      h(
        'p',
        {},
        h('b', {}, name),
        h('span.faint', {}, ` · ${sites.map(siteName).join(', ')} `),
        h('code', {}, command),
      ),
      button('button', { choice: 'testSecret', name }, t('testSecret')),
      iconButton({ choice: 'removeSecret', name }, t('remove', name), 'close'),
    ),
  );
  /** @type {(name: string, label: string, placeholder: string) => HTMLElement} */
  const field = (name, label, placeholder) =>
    h(
      'label.field',
      {},
      label,
      h('input', { name, placeholder, required: true, spellcheck: 'false', 'aria-label': label }),
    );
  const form = h(
    'form.stack',
    sends({ choice: 'addSecret' }),
    field('name', t('secretName'), 'bank'),
    field('command', t('secretCommand'), 'pass show bank'),
    field('sites', t('secretSites'), 'bank.example, login.bank.example'),
    h('div.buttons', {}, h('button', {}, t('addSecret'))),
  );
  return card('secrets', t('secrets'), t('secretsDetail'), h('ul.stack', {}, rows), form);
}

/**
 * @param {Choice['choice']} choice
 * @param {string} title
 * @param {string} detail
 * @param {Record<string, string | number>} field
 */
function fieldCard(choice, title, detail, field) {
  const input = h('input', { required: true, 'aria-label': title, ...field });
  const form = h('form.row', sends({ choice }), input, h('button', {}, t('save')));
  return card(choice, title, detail, form);
}

/** @param {State} state */
function languageCard({ settings }) {
  /** @type {[string, string][]} */
  const languages = [
    ['', t('browserLanguage')],
    ['en', 'English'],
    ['zh_CN', '简体中文'],
  ];
  const attributes = { name: 'language', 'aria-label': t('language'), ...sends({ choice: 'setLanguage' }) };
  return card('language', t('language'), '', list(attributes, languages, settings.language ?? ''));
}

show((state) => {
  const { profileName, settings } = state;
  const idle = { name: 'seconds', type: 'number', min: 1, value: settings.idleSeconds };
  return [
    pageHeader(t('settings')),
    h(
      'main',
      {},
      modeCard(state),
      LISTS.map((name) => listCard(name, state)),
      secretsCard(state),
      fieldCard('rename', t('profileName'), t('profileNameDetail', profileName), { name: 'name', value: profileName }),
      fieldCard('setIdle', t('idleTime'), t('idleTimeDetail', settings.idleSeconds), idle),
      languageCard(state),
    ),
  ];
});
