// The popup and the side panel.

import { h, icon } from './dom.js';
import { button, connectionProblem, sends, show } from './page.js';
import { requestCards } from './requests.js';
import { sessionCard } from './sessions.js';

/** @import { State } from './worker/state.js' */

/** An agent chooses when its request appears. A click that was already on its way must not answer it. */
const ARMING_MS = 400;

const isPopup = location.search === '?popup';
document.body.classList.toggle('popup', isPopup);

let shownRequests = '';
let isArmed = false;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let arming;

/** @param {State} state */
function disarmOnChange({ questions, sessions }) {
  const handoffs = sessions.filter(({ pause }) => pause?.cause === 'handoff');
  const requests = String([...handoffs.map(({ name }) => name), ...questions.map(({ id }) => id)]);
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
  return h(
    'header.row',
    {},
    h('img', { src: 'icons/logo.svg', alt: '', width: 28, height: 28 }),
    h(
      'h1',
      {},
      'tabwire',
      h('small', { role: 'status' }, link.connected ? `Connected as ${profileName}` : 'Not connected'),
    ),
    settings.pauseAll
      ? button('button.primary', { choice: 'resumeAll' }, 'Resume all', 'play')
      : button('button.stop', { choice: 'pauseAll' }, 'Pause all', 'pause'),
  );
}

/** @param {State} state */
function pauseNotice({ settings: { pauseAll } }) {
  const cause = pauseAll === 'bar' ? "You pressed Cancel on Chrome's debugging bar. " : '';
  const words = [
    h('h2', {}, 'All agents are paused'),
    h('p', {}, `${cause}None can see or do anything until you resume.`),
  ];
  return pauseAll && h('section.card.danger', { 'data-key': 'paused' }, words);
}

/** @param {State} state */
function lendCard({ lendable, sessions }) {
  const tab = lendable.find(({ inFront }) => inFront);
  if (!tab) return undefined;
  const names = sessions.length > 0 ? sessions.map(({ name }) => name) : ['default'];
  const options = names.map((name) => h('option', { 'data-key': name }, name));
  return h(
    'form.card',
    { 'data-key': `lend ${tab.chromeId}`, ...sends({ choice: 'lend', chromeId: tab.chromeId }) },
    h('p.one-line', {}, h('b', {}, tab.title), h('span.faint', {}, ` · ${tab.site}`)),
    h(
      'div.row',
      {},
      h('button', {}, icon('tab'), 'Lend this tab to'),
      h('select', { name: 'session', 'aria-label': 'Session' }, options),
    ),
  );
}

const draw = show((state) => {
  disarmOnChange(state);
  const hint = ['No agent is at work. Start one with ', h('code', {}, 'tabwire open URL'), '.'];
  return [
    header(state),
    h(
      'main',
      {},
      h('div.stack', { 'data-key': 'requests', 'aria-live': 'polite' }, requestCards(state, isArmed)),
      connectionProblem(state),
      pauseNotice(state),
      state.sessions.map((session) => sessionCard(session, state)),
      state.sessions.length === 0 && h('p.empty', {}, hint),
      lendCard(state),
    ),
  ];
});

const { id: windowId = -1 } = await chrome.windows.getCurrent();
const sidePanelButton = /** @type {HTMLElement} */ (document.querySelector('#side-panel'));
sidePanelButton.hidden = !isPopup || !chrome.sidePanel;
sidePanelButton.addEventListener('click', () => chrome.sidePanel.open({ windowId }).then(() => window.close()));
