// The panel's card for a session.

import { h, icon } from './dom.js';
import { button, iconButton, sends } from './page.js';

/** @import { State } from './worker/state.js' */
/** @typedef {State['sessions'][number]} Session */

const PAUSES = {
  button: 'Paused',
  input: 'Paused: you clicked or typed in its tab',
  handoff: 'Waiting for you',
};
const POWERS = { site: '', credentials: 'sign-in for ', clipboard: 'clipboard on ' };

/** @param {Session['tabs'][number]} tab */
function tabRow({ chromeId, title, site, lent }) {
  const name = title || 'New tab';
  return h(
    'li',
    { 'data-key': chromeId },
    h(
      'button.tab',
      { type: 'button', title: 'Show this tab', ...sends({ choice: 'showTab', chromeId }) },
      h('span', {}, name),
      h('span.faint', {}, lent ? `lent · ${site}` : site),
    ),
    iconButton({ choice: 'takeBack', chromeId }, `Take back ${name}`, 'take-back'),
  );
}

/** @param {Session['actions'][number]} action */
function actionRow({ id, time, command, summary, problem }) {
  const clock = new Date(time).toLocaleTimeString([], { timeStyle: 'medium', hour12: false });
  return h(
    'li',
    { 'data-key': id },
    h('time.faint', {}, clock),
    h('span', { title: summary }, h('b', {}, command), ` ${summary}`),
    problem && h('em', {}, problem.replaceAll('_', ' ')),
  );
}

/** @param {Session} session */
function chips({ name: session, readOnly, allowedDomains, grants }) {
  const limits = [readOnly && 'read-only', allowedDomains && `only ${allowedDomains.join(', ')}`];
  const granted = Object.entries(POWERS).flatMap(([power, words]) =>
    (grants[/** @type {keyof typeof POWERS} */ (power)] ?? []).map((site) =>
      h(
        'li',
        { 'data-key': words + site },
        words + site,
        iconButton({ choice: 'revoke', session, power, site }, `Revoke ${words}${site}`, 'close'),
      ),
    ),
  );
  return h(
    'ul.chips',
    { 'aria-label': 'Limits and grants' },
    limits.map((limit) => limit && h('li', {}, limit)),
    granted,
  );
}

/**
 * @param {Session} details
 * @param {State} state
 */
export function sessionCard(details, { settings }) {
  const { name: session, color, pause, tabs, actions, thumbnail } = details;
  const toggle = pause
    ? button('button.primary', { choice: 'resume', session }, 'Resume', 'play')
    : button('button', { choice: 'pause', session }, 'Pause', 'pause');
  const picture = thumbnail
    ? h('img.thumbnail', { src: thumbnail, alt: `The current tab of ${session}` })
    : h('div.thumbnail', {}, icon('tab'));
  return h(
    'section.card.session',
    { 'data-key': `session ${session}`, 'data-session': session, 'data-color': color },
    h(
      'div.row',
      { 'data-key': 'head' },
      h('h2', {}, session),
      (pause || !settings.pauseAll) && toggle,
      iconButton({ choice: 'end', session }, 'End session', 'close'),
    ),
    pause && h('p.paused', {}, PAUSES[pause.cause]),
    tabs.length > 0 &&
      h('div.view', { 'data-key': 'view' }, picture, h('ul.tabs', { 'aria-label': 'Tabs' }, tabs.map(tabRow))),
    chips(details),
    h('ol.actions', { 'aria-label': 'Latest actions' }, actions.map(actionRow)),
  );
}
