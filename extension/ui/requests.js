// The panel's cards for what waits on the user.

import { LEVELS, LOCAL } from '../policy/levels.js';
import { h, icon } from './dom.js';
import { button, levelList, list, option, sends } from './page.js';
import { controlName, headingOf, parts, siteName, t } from './wording.js';

/** @import { Wish } from '../policy/wishes.js' */
/** @import { Child } from './dom.js' */
/** @import { Key } from './wording.js' */
/** @import { State } from './worker/state.js' */

/** @typedef {State['questions'][number]} Question */
/** @typedef {{key: string, session: string, symbol: string, heading: Key, body: (Child | Child[])[]}} Card */

/** @type {(tag: string, answer: string, label: Key) => HTMLElement} */
const submit = (tag, answer, label) => h(tag, { name: 'answer', value: answer }, t(label));
/** @type {(id: string, label: Key) => HTMLElement} */
const decline = (id, label) => button('button.quiet', { choice: 'answer', id, answer: 'decline' }, t(label));
/** @type {(id: string, ...children: (Child | Child[])[]) => HTMLElement} */
const answerForm = (id, ...children) => h('form.stack', sends({ choice: 'answer', id }), ...children);
/** @type {(session: string) => HTMLElement} */
const showTab = (session) => button('button', { choice: 'showSession', session }, t('showTab'));
/** @type {(...children: (Child | Child[])[]) => HTMLElement} */
const buttons = (...children) => h('div.buttons', {}, ...children);
/** The agent's own words stand apart from ours. */
const reasonOf = (/** @type {string | undefined} */ reason) => reason && h('blockquote', {}, reason);
const grants = () => [submit('button.primary', 'session', 'thisSession'), submit('button', 'always', 'always')];

/**
 * @param {Question} question
 * @param {Extract<Wish, {kind: 'site'}>} wish
 */
function siteBody({ id, startedInPause }, { sites, level, scripts, reason, via }) {
  const levels = LEVELS.map((each) =>
    option({ name: 'level', value: each, checked: each === level }, t(`level_${each}`), t(`levelDetail_${each}`)),
  );
  const origin = via ? t(`via_${via.how}`, siteName(via.from)) : t('via_agent');
  return [
    sites.map((site) => h('p.site', {}, siteName(site))),
    reasonOf(reason) ?? h('p.faint', {}, origin),
    sites.includes(LOCAL) && h('p.faint', {}, t('localDetail')),
    startedInPause && h('p.warning', {}, t('startedInPause')),
    answerForm(
      id,
      h('div.levels', { role: 'radiogroup', 'aria-label': t('level') }, levels),
      scripts && option({ type: 'checkbox', name: 'scripts', checked: true }, t('power_scripts'), t('risk_scripts')),
      buttons(grants(), submit('button', 'never', 'never'), decline(id, 'notNow')),
    ),
  ];
}

/**
 * @param {string} id
 * @param {Extract<Wish, {kind: 'confirm'}>} wish
 */
function confirmBody(id, { site, how, what = '', name, row, dialog, ticked = [], values = [], picture }) {
  const deed = t(`how_${how}`, controlName(name), what);
  const facts = [...ticked.map((each) => [t('ticked'), each]), ...values];
  const table = facts.flatMap(([label, value]) => [h('dt.faint', {}, label), h('dd', {}, value)]);
  return [
    h('p', {}, h('b.deed', {}, row ? t('inRow', deed, row) : deed), h('span.faint', {}, t('onSite', site))),
    picture && h('img.control', { src: picture, alt: t('pictureOfControl') }),
    reasonOf(dialog),
    facts.length > 0 && h('dl', { tabindex: 0 }, table),
    answerForm(
      id,
      buttons(
        submit('button.primary', 'once', 'allowOnce'),
        submit('button', 'session', 'allowForSession'),
        submit('button.stop', 'decline', 'refuse'),
      ),
    ),
    h('small.faint', {}, t('confirmScope')),
  ];
}

/**
 * @param {Question} question
 * @param {State} state
 * @returns {Card['body']}
 */
function bodyOf(question, { lendable }) {
  const { id, session, wish } = question;
  switch (wish.kind) {
    case 'site':
      return siteBody(question, wish);
    case 'confirm':
      return confirmBody(id, wish);
    case 'secret': {
      const field = { type: 'password', name: 'value', required: true, autocomplete: 'off', 'aria-label': wish.label };
      return [
        reasonOf(wish.label),
        h('p', {}, t('secretField', controlName(wish.field)), h('span.site', {}, wish.site)),
        answerForm(
          id,
          h('div.row', {}, h('input', field), submit('button.primary', 'once', 'fill'), decline(id, 'refuse')),
        ),
        h('small.faint', {}, t('secretDetail')),
      ];
    }
    case 'pick':
      return [
        reasonOf(wish.reason),
        h('p.faint', {}, t('pickDetail')),
        buttons(showTab(session), decline(id, 'cannot')),
      ];
    case 'teach': {
      const next = submit('button.primary', 'once', wish.started ? 'done' : 'start');
      return [
        reasonOf(wish.reason),
        h('p.faint', {}, t('teachDetail')),
        answerForm(id, buttons(next, decline(id, 'cannot'))),
      ];
    }
    case 'tab': {
      const tabs = list(
        { name: 'chromeId', 'aria-label': t('tabToLend'), required: true },
        lendable.map(({ chromeId = -1, title, site }) => [chromeId, `${title} · ${site}`]),
      );
      const lend = h('button.primary', { disabled: lendable.length === 0 }, t('lend'));
      const form = h(
        'form.stack',
        sends({ choice: 'lend', session }),
        tabs,
        levelList({}, 'ask'),
        buttons(lend, decline(id, 'notNow')),
      );
      return [reasonOf(wish.reason), form];
    }
    default:
      return [
        h('p.site', {}, siteName(wish.site)),
        h('p', {}, t(`risk_${wish.kind}`)),
        answerForm(id, buttons(grants(), decline(id, 'notNow'))),
      ];
  }
}

/**
 * @param {State['sessions'][number]} session
 * @returns {Card[]}
 */
function handoffCard({ name: session, pause, tabs }) {
  if (pause?.cause !== 'handoff') return [];
  const { reason, untilUrl, untilText, scripted } = pause;
  const body = [
    reasonOf(reason),
    scripted && h('p.warning', {}, t('handoffScripted')),
    h('p.faint', {}, t('handoffDetail')),
    untilUrl && h('p.faint', {}, t('handoffUntilUrl', untilUrl)),
    untilText && h('p.faint', {}, t('handoffUntilText', t('quoted', untilText))),
    buttons(
      button('button.primary', { choice: 'resume', session }, t('done')),
      tabs.length > 0 && showTab(session),
      button('button.quiet', { choice: 'cannot', session }, t('cannot')),
    ),
  ];
  return [{ key: `handoff ${session}`, session, symbol: 'handoff', heading: 'wish_handoff', body }];
}

/**
 * @param {State['gifts'][number]} gift
 * @returns {Card}
 */
function giftCard({ chromeId, session, note, title, site }) {
  const body = [
    h('p.one-line', {}, h('b', {}, title), h('span.faint', {}, ` · ${site}`)),
    reasonOf(note),
    buttons(
      button('button.primary', { choice: 'showTab', chromeId }, t('showTab')),
      button('button.quiet', { choice: 'dismiss', chromeId }, t('dismiss')),
    ),
  ];
  return { key: `gift ${chromeId}`, session, symbol: 'gift', heading: 'wish_gift', body };
}

/**
 * @param {State} state
 * @returns {Card[]}
 */
export function waitingCards(state) {
  const asked = state.questions.map((question) => {
    const { id, session, wish } = question;
    return { key: id, session, symbol: wish.kind, heading: headingOf(wish), body: bodyOf(question, state) };
  });
  return [...state.sessions.flatMap(handoffCard), ...asked, ...state.gifts.map(giftCard)];
}

/**
 * @param {Card} card
 * @param {boolean} isArmed Whether it takes clicks yet.
 */
export function drawCard({ key, session, symbol, heading, body }, isArmed) {
  return h(
    `section.card.request.${symbol}-card`,
    { 'data-key': key, 'data-session': session, 'aria-disabled': !isArmed && 'true' },
    h('h2', {}, icon(symbol), h('span', {}, parts(heading, h('b', {}, session)))),
    ...body,
  );
}

// Local servers are offered with all that a developer needs. Choosing less must not leave the scripts on unnoticed.
document.addEventListener('change', ({ target }) => {
  if (!(target instanceof HTMLInputElement) || target.name !== 'level' || target.value === 'act') return;
  const scripts = target.form?.elements.namedItem('scripts');
  if (scripts instanceof HTMLInputElement) scripts.checked = false;
});
