// The panel's card for a session.

import { POWERS } from '../policy/levels.js';
import { h, icon } from './dom.js';
import { sentenceOf } from './log.js';
import { button, iconButton, levelList, sends } from './page.js';
import { siteName, t } from './wording.js';

/** @import { Child } from './dom.js' */
/** @import { State } from './worker/state.js' */
/** @typedef {State['sessions'][number]} Session */

/** @param {{chromeId: number, title: string, site: string, lent?: boolean}} tab */
export function tabRow({ chromeId, title, site, lent }) {
  const name = title || t('newTab');
  return h(
    'li',
    { 'data-key': chromeId },
    h(
      'button.tab',
      { type: 'button', title: t('showTab'), ...sends({ choice: 'showTab', chromeId }) },
      h('span', {}, name),
      h('span.faint', {}, lent ? `${t('lent')} · ${site}` : site),
    ),
    iconButton({ choice: 'takeBack', chromeId }, t('takeBack', name), 'take-back'),
  );
}

/** @param {Session} session */
function chips({ name: session, readOnly, allowedDomains, levels, grants }) {
  const limits = [readOnly && t('readOnly'), allowedDomains && t('onlyDomains', allowedDomains.join(', '))];
  /** @type {(power: string, site: string, label: string, more?: Child) => HTMLElement} */
  const chip = (power, site, label, more) => {
    const revoke = iconButton({ choice: 'revoke', session, power, site }, t('revoke', label), 'close');
    return h('li', { 'data-key': label }, label, more, revoke);
  };
  const sites = Object.entries(levels).map(([site, level]) => {
    const attributes = { 'aria-label': t('levelOf', siteName(site)), ...sends({ choice: 'setLevel', session, site }) };
    return chip('site', site, siteName(site), levelList(attributes, level));
  });
  const powers = POWERS.flatMap((power) =>
    (grants[power] ?? []).map((site) => chip(power, site, t('grantOn', t(`power_${power}`), siteName(site)))),
  );
  return h(
    'ul.chips',
    { 'aria-label': t('grants') },
    limits.map((limit) => limit && h('li', {}, limit)),
    sites,
    powers,
  );
}

/**
 * @param {Session} details
 * @param {State} state
 * @param {{isOpen: boolean, view?: Child}} look `view` is the live picture, in the card that has it.
 */
export function sessionCard(details, { settings, questions }, { isOpen, view }) {
  const { name: session, color, pause, tabs, running, last } = details;
  const toggle = pause
    ? button('button.primary', { choice: 'resume', session }, t('resume'), 'play')
    : button('button', { choice: 'pause', session }, t('pause'), 'pause');
  const command = running && [running.op, running.name && t('quoted', running.name)].filter(Boolean).join(' ');
  const done = last && (last.problem ? h('s', {}, sentenceOf(last)) : sentenceOf(last));
  const waits = questions.some((question) => question.session === session);
  const doing = waits ? t('paused_handoff') : command ? t('now', command) : done;
  const status = pause ? h('small.paused', {}, t(`paused_${pause.cause}`)) : h('small.faint.one-line', {}, doing);
  const fold = {
    type: 'button',
    'data-fold': session,
    'aria-expanded': String(isOpen),
    'aria-label': t('details', session),
  };
  const watch = h('button', { type: 'button', 'data-watch': session, 'data-key': 'watch' }, t('watch'));
  return h(
    'section.card.session',
    { 'data-key': `session ${session}`, 'data-session': session, 'data-color': color },
    h(
      'div.row',
      { 'data-key': 'head' },
      h('button.quiet', fold, icon('more')),
      h('h2', {}, h('span.one-line', { title: session }, session), status),
      (pause || !settings.pauseAll) && toggle,
      iconButton({ choice: 'end', session }, t('endSession'), 'close'),
    ),
    isOpen && [
      view,
      tabs.length > 0 &&
        h(
          'div.row.top',
          { 'data-key': 'tabs' },
          h('ul.tabs', { 'aria-label': t('tabs') }, tabs.map(tabRow)),
          !view && watch,
        ),
      chips(details),
    ],
  );
}
