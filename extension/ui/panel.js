// The popup and the side panel.

import { h, icon } from './dom.js';
import { liveView } from './live.js';
import { logCard } from './log.js';
import { button, connectionProblem, levelList, list, sends, show } from './page.js';
import { drawCard, waitingCards } from './requests.js';
import { sessionCard, tabRow } from './sessions.js';
import { parts, t } from './wording.js';

/** @import { State } from './worker/state.js' */

/** An agent chooses when its request appears. A click that was already on its way must not answer it. */
const ARMING_MS = 400;
/** With more sessions than this, each is one line until the user unfolds it. */
const MAX_UNFOLDED = 4;

const isPopup = location.search === '?popup';
document.body.classList.toggle('popup', isPopup);

let shownRequests = '';
let isArmed = false;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let arming;
/** @type {Map<string, boolean>} */
const unfolded = new Map();
/** @type {string | undefined} */
let watched;

/** @param {string} requests */
function disarmOnChange(requests) {
  if (requests === shownRequests) return;
  shownRequests = requests;
  isArmed = false;
  clearTimeout(arming);
  arming = setTimeout(() => {
    isArmed = true;
    draw();
  }, ARMING_MS);
}

/** @param {State} state */
function header({ link, profileName, settings }) {
  const status = link.connected ? t('connectedAs', profileName) : t('notConnected');
  return h(
    'header.row',
    {},
    h('img', { src: 'icons/logo.svg', alt: '', width: 28, height: 28 }),
    h('h1', {}, 'tabwire', h('small', { role: 'status' }, status)),
    settings.pauseAll
      ? button('button.primary', { choice: 'resumeAll' }, t('resumeAll'), 'play')
      : button('button.stop', { choice: 'pauseAll' }, t('pauseAll'), 'pause'),
  );
}

/** @param {State} state */
function pauseNotice({ settings: { pauseAll } }) {
  const cause = pauseAll === 'bar' && h('p', {}, t('pausedByBar'));
  const words = [h('h2', {}, t('allPaused')), cause, h('p', {}, t('allPausedDetail'))];
  return pauseAll && h('section.card.danger', { 'data-key': 'paused' }, words);
}

/** @param {State} state */
function sessionCards(state) {
  const { sessions } = state;
  const isOpen = (/** @type {string} */ name) => unfolded.get(name) ?? sessions.length <= MAX_UNFOLDED;
  const watchable = sessions.filter(({ name, tabs }) => isOpen(name) && tabs.length > 0).map(({ name }) => name);
  const shown = watchable.find((name) => name === watched) ?? watchable[0];
  const view = live(shown);
  return sessions.map((each) =>
    sessionCard(each, state, { isOpen: isOpen(each.name), view: each.name === shown && view }),
  );
}

/** @param {State} state */
function offersCard({ offers }) {
  const body = [h('h2', {}, t('waitsForAgent')), h('ul.tabs', {}, offers.map(tabRow))];
  return offers.length > 0 && h('section.card', { 'data-key': 'offers' }, body);
}

/** @param {State} state */
function lendCard({ lendable, sessions }) {
  const tab = lendable.find(({ inFront }) => inFront);
  if (!tab) return undefined;
  /** @type {[string, string][]} */
  const names = sessions.map(({ name }) => [name, name]);
  return h(
    'form.card',
    { 'data-key': `lend ${tab.chromeId} ${tab.site}`, ...sends({ choice: 'lend', chromeId: tab.chromeId }) },
    h('p.one-line', {}, h('b', {}, tab.title), h('span.faint', {}, ` · ${tab.site}`)),
    h(
      'div.row',
      {},
      h('button', {}, icon('tab'), t('lendThisTab')),
      list({ name: 'session', 'aria-label': t('session') }, [...names, ['', t('nextAgent')]], names[0]?.[0]),
    ),
    levelList({}, tab.level ?? 'ask'),
  );
}

function footer() {
  return h(
    'footer.row',
    {},
    h('a', { href: 'options.html', target: '_blank' }, t('settings')),
    h('a', { href: 'welcome.html', target: '_blank' }, t('howItWorks')),
    isPopup && chrome.sidePanel && h('button.quiet', { id: 'side-panel', type: 'button' }, t('sidePanel')),
  );
}

const live = liveView(() => draw());
const log = logCard(() => draw());
const draw = show((state) => {
  const cards = waitingCards(state);
  disarmOnChange(String(cards.map(({ key }) => key)));
  return [
    header(state),
    h(
      'main',
      {},
      h(
        'div.stack',
        { 'data-key': 'requests', 'aria-live': 'polite' },
        cards.map((card) => drawCard(card, isArmed)),
      ),
      connectionProblem(state),
      pauseNotice(state),
      sessionCards(state),
      state.sessions.length === 0 && h('p.empty', {}, parts('noAgent', h('code', {}, 'tabwire open URL'))),
      offersCard(state),
      lendCard(state),
      log(state.logRevision),
    ),
    footer(),
  ];
});

const { id: windowId = -1 } = await chrome.windows.getCurrent();
document.addEventListener('click', ({ target }) => {
  const pressed = /** @type {Element} */ (target).closest('button');
  if (pressed?.id === 'side-panel') chrome.sidePanel.open({ windowId }).then(() => window.close());
  const { fold, watch } = pressed?.dataset ?? {};
  if (fold) unfolded.set(fold, pressed?.ariaExpanded !== 'true');
  watched = watch ?? (fold && unfolded.get(fold) ? fold : watched);
  if (fold || watch) draw();
});
