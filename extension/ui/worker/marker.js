// Shows a user who looks at an agent's tab whose it is, and where the agent presses. It is all a user style sheet, so
// the page's DOM stays as it is, and the page cannot hide it.

import { ignore } from '../../base/failure.js';
import { tabJoined, tabLeaving } from '../../browser/events.js';
import { ownedTab } from '../../browser/ownership.js';
import { handleOf, rawOf } from '../../gate/handles.js';
import { inputSending } from '../../gate/input.js';
import { isPaused, pauseChanged } from '../../gate/pause.js';
import { picturing } from '../../gate/pictures.js';
import { questions, questionsChanged } from '../../gate/questions.js';
import { t } from '../wording.js';

/** @import { Tab } from '../../browser/tab.js' */
/** @import { TabHandle } from '../../gate/handles.js' */

const RING_MS = 2000;
const MAX_DOCUMENTS = 100;

/** @type {WeakMap<TabHandle, {x: number, y: number, time: number}>} */
export const lastPress = new WeakMap();
/**
 * How many pictures the agent is taking of each tab.
 * @type {WeakMap<TabHandle, number>}
 */
export const pictured = new WeakMap();

/**
 * The sheet in each document, by Chrome's id for that. Removing one takes its text, also after the worker's restart.
 * @type {Map<string, {tabId: number, css: string}>}
 */
let sheets = new Map();
/** @type {Map<number, Promise<unknown>>} */
const turns = new Map();
/** @type {Promise<unknown>} */
let loaded;

/** @param {Tab} tab */
function wordsFor({ session }) {
  const kinds = [...questions].filter((each) => each.session === session).map(({ wish }) => wish.kind);
  if (kinds.includes('pick')) return t('markerPick', session.name);
  if (kinds.includes('teach') || session.pause?.cause === 'handoff') return t('markerYours', session.name);
  return t(isPaused(session) ? 'markerPaused' : 'marker', session.name);
}

/** @param {Tab} tab */
function sheetFor(tab) {
  const characters = [...wordsFor(tab)];
  // One box holds the frame and the words, so the label behind them must be sized by hand.
  const ems = characters.reduce((sum, character) => sum + (character > '\u2e80' ? 1 : 0.62), 3);
  const words = characters.map((character) => `\\${character.codePointAt(0)?.toString(16)} `).join('');
  const rule = (/** @type {string} */ part, /** @type {string} */ style) =>
    `:root::${part} {${`all: initial; position: fixed; z-index: 2147483647; pointer-events: none; ${style};`.replaceAll(';', ' !important;')}}`;
  const frame = rule(
    'after',
    `content: "${words}" / ""; inset: 0; border: 3px solid #0f766e; color: #fff; font: 600 12px/20px system-ui, sans-serif;
     display: flex; align-items: end; justify-content: center;
     background: linear-gradient(#0f766e, #0f766e) bottom / ${Math.round(ems)}em 20px no-repeat`,
  );
  const press = lastPress.get(handleOf(tab));
  const ring =
    press && Date.now() - press.time < RING_MS
      ? rule(
          'before',
          `content: ""; left: ${press.x - 17}px; top: ${press.y - 17}px; padding: 14px; border: 3px solid #f59e0b; border-radius: 50%`,
        )
      : '';
  return `@media screen {${frame}${ring}}`;
}

/** @param {number} tabId */
async function redraw(tabId) {
  const [{ active }, frame] = await Promise.all([
    chrome.tabs.get(tabId),
    chrome.webNavigation.getFrame({ tabId, frameId: 0 }),
  ]);
  if (!frame) return;
  const tab = ownedTab(tabId);
  const { documentId } = frame;
  const old = sheets.get(documentId)?.css;
  const css = tab && active && !pictured.get(handleOf(tab)) ? sheetFor(tab) : undefined;
  if (css === old) return;
  const place = { target: { tabId, documentIds: [documentId] }, origin: /** @type {const} */ ('USER') };
  if (css) await chrome.scripting.insertCSS({ ...place, css });
  sheets.delete(documentId);
  if (css) sheets.set(documentId, { tabId, css });
  chrome.storage.session.set({ sheets: [...sheets].slice(-MAX_DOCUMENTS) });
  if (old) await chrome.scripting.removeCSS({ ...place, css: old });
}

/** @param {number} tabId */
function update(tabId) {
  const turn = (turns.get(tabId) ?? loaded).then(() => redraw(tabId)).catch(ignore);
  turns.set(tabId, turn);
  turn.then(() => turns.get(tabId) === turn && turns.delete(tabId));
  return turn;
}

/** @param {number} id */
function isMarked(id) {
  return turns.has(id) || [...sheets.values()].some(({ tabId }) => tabId === id);
}

function updateMarked() {
  for (const tabId of new Set([...sheets.values()].map((sheet) => sheet.tabId))) update(tabId);
}

/** @param {Promise<unknown>} worded Resolves once there are sessions to show, and words for them. */
export function markTabs(worded) {
  loaded = Promise.all([chrome.storage.session.get('sheets'), worded]).then(([stored]) => {
    sheets = new Map(/** @type {[string, {tabId: number, css: string}][]} */ (stored.sheets));
  });
  const updateIfOurs = (/** @type {number} */ tabId) =>
    loaded.then(() => (ownedTab(tabId) || isMarked(tabId) ? update(tabId) : undefined));
  chrome.tabs.onActivated.addListener(({ tabId }) => updateIfOurs(tabId).then(updateMarked));
  chrome.webNavigation.onCommitted.addListener(({ tabId, frameId }) => frameId === 0 && updateIfOurs(tabId));
  chrome.tabs.onRemoved.addListener((removed) => {
    for (const [documentId, { tabId }] of sheets) if (tabId === removed) sheets.delete(documentId);
  });
  for (const event of [tabJoined, tabLeaving]) event.on(({ chromeId }) => void update(chromeId));
  pauseChanged.on(updateMarked);
  questionsChanged.on(updateMarked);

  inputSending.on((tab, _, { type, x, y }) => {
    if (type !== 'mousePressed') return;
    lastPress.set(tab, { x, y, time: Date.now() });
    const { chromeId } = rawOf(tab);
    if (!isMarked(chromeId)) return;
    update(chromeId);
    setTimeout(update, RING_MS, chromeId);
  });

  picturing.on((tab, ended) => {
    const count = (/** @type {number} */ more) => pictured.set(tab, (pictured.get(tab) ?? 0) + more);
    const { chromeId } = rawOf(tab);
    count(1);
    ended.then(() => {
      count(-1);
      update(chromeId);
    });
    return isMarked(chromeId) && update(chromeId);
  });
}
