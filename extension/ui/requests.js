// The panel's cards for what waits on the user.

import { h, icon } from './dom.js';
import { button, sends } from './page.js';
import { WISHES } from './wording.js';

/** @import { Child } from './dom.js' */
/** @import { State } from './worker/state.js' */

const CONSEQUENCES = {
  site: 'It can then see and do there whatever you can.',
  credentials: 'With these cookies and headers, it could sign in as you from anywhere.',
  clipboard: 'It can then read whatever you last copied.',
};

/**
 * @param {string} key
 * @param {string} session
 * @param {keyof typeof WISHES} kind
 * @param {boolean} isArmed
 * @param {Child[]} body
 */
function card(key, session, kind, isArmed, ...body) {
  const attributes = { 'data-key': key, 'data-session': session, 'aria-disabled': !isArmed && 'true' };
  return h(
    'section.card.request',
    attributes,
    h('h2', {}, icon(kind), h('span', {}, h('b', {}, session), ` ${WISHES[kind]}`)),
    body,
  );
}

/**
 * @param {State['questions'][number]} question
 * @param {State} state
 */
function questionBody({ id, session, kind, subject }, { lendable }) {
  /** @type {(tag: string, answer: string, label: string) => HTMLElement} */
  const answer = (tag, answer, label) => button(tag, { choice: 'answer', id, answer }, label);
  const decline = answer('button.quiet', 'decline', 'Not now');
  if (kind !== 'tab') {
    const grants = [answer('button.primary', 'session', 'This session'), answer('button', 'always', 'Always')];
    return [
      h('p.site', {}, subject),
      h('p.faint', {}, CONSEQUENCES[kind]),
      h('div.buttons', {}, grants, kind === 'site' && answer('button', 'never', 'Never'), decline),
    ];
  }
  const options = lendable.map(({ chromeId, title, site }) =>
    h('option', { value: chromeId, 'data-key': chromeId }, `${title} · ${site}`),
  );
  const picker = h('select', { name: 'chromeId', 'aria-label': 'Tab to lend', required: true }, options);
  const buttons = h('div.buttons', {}, h('button.primary', { disabled: options.length === 0 }, 'Lend'), decline);
  return [h('blockquote', {}, subject), h('form', sends({ choice: 'lend', session }), picker, buttons)];
}

/**
 * @param {State} state
 * @param {boolean} isArmed Whether the cards take clicks yet.
 */
export function requestCards(state, isArmed) {
  const handoffs = state.sessions
    .filter(({ pause }) => pause?.cause === 'handoff')
    .map(({ name: session, pause, tabs }) =>
      card(
        `handoff ${session}`,
        session,
        'handoff',
        isArmed,
        h('blockquote', {}, pause?.reason),
        h('p.faint', {}, 'It cannot see or touch its tabs until you are done.'),
        h(
          'div.buttons',
          {},
          button('button.primary', { choice: 'resume', session }, 'Done'),
          tabs.length > 0 && button('button', { choice: 'showSession', session }, 'Show the tab'),
        ),
      ),
    );
  const asked = state.questions.map((each) =>
    card(each.id, each.session, each.kind, isArmed, ...questionBody(each, state)),
  );
  return [...handoffs, ...asked];
}
