// The panel's log of what agents did, in plain words.

import { h } from './dom.js';
import { readLog } from './log-store.js';
import { button, list } from './page.js';
import { t } from './wording.js';

/** @import { Entry } from './log-store.js' */
/** @import { Key } from './wording.js' */

const PAGE = 200;
/** @type {Record<string, Key>} */
const PROBLEMS = {
  out_of_scope: 'problem_refused',
  approval_required: 'problem_unanswered',
  user_in_control: 'problem_paused',
};

/** @param {Entry} entry */
export function sentenceOf({ op, deed, site, name, row }) {
  if (deed === 'look' || deed === 'other' || (deed === 'open' && !site)) return t('did_other', op);
  if (deed === 'open') return t('did_open', site ?? '');
  const sentence = t(`did_${deed}`, name ? t('logName', name) : t(name === '' ? 'unnamed' : 'thePage'));
  return row ? t('inRow', sentence, row) : sentence;
}

/** @param {number} time */
function clock(time) {
  const isToday = new Date(time).toDateString() === new Date().toDateString();
  const format = /** @type {const} */ ({
    dateStyle: isToday ? undefined : 'short',
    timeStyle: 'short',
    hourCycle: 'h23',
  });
  return h('time.faint', {}, new Date(time).toLocaleString(document.documentElement.lang, format));
}

/** @param {(Entry & {id: number})[]} run One deed, or the looks that followed each other. */
function row(run) {
  const [entry] = run;
  const { time, session, site, writes = [], problem } = entry;
  const looks = run.map((each) => h('p.faint', {}, [each.op, each.site].filter(Boolean).join(' · ')));
  const what =
    entry.deed === 'look'
      ? h(
          'details',
          {},
          h('summary.faint', {}, run.length > 1 ? t('lookedTimes', run.length) : t('looked'), ` · ${session}`),
          looks,
        )
      : h(
          'div',
          {},
          h(
            'p',
            {},
            problem ? h('s', {}, sentenceOf(entry)) : sentenceOf(entry),
            problem && h('em', {}, t(PROBLEMS[problem] ?? 'problem_failed')),
          ),
          writes.map((write) => h('code', {}, write)),
          h('small.faint', {}, [session, site].filter(Boolean).join(' · ')),
        );
  return h('li', { 'data-key': run.at(-1)?.id }, clock(time), what);
}

/**
 * @param {() => void} redraw
 * @returns {(revision: string) => HTMLElement | false} The card. The log is read again when its revision changes.
 */
export function logCard(redraw) {
  /** @type {Awaited<ReturnType<typeof readLog>>} */
  let entries = [];
  /** @type {Set<string>} */
  const sessions = new Set();
  let [wanted, only, asked] = [PAGE, '', ''];
  document.addEventListener('click', ({ target }) => {
    if (/** @type {Element} */ (target).id !== 'older') return;
    wanted += PAGE;
    redraw();
  });
  document.addEventListener('change', ({ target }) => {
    if (!(target instanceof HTMLSelectElement) || target.id !== 'whose') return;
    only = target.value;
    redraw();
  });
  return (revision) => {
    const request = JSON.stringify([revision, wanted, only]);
    if (request !== asked) {
      asked = request;
      readLog(wanted, only).then((found) => {
        entries = found;
        for (const { session } of found) sessions.add(session);
        redraw();
      });
    }
    /** @type {(typeof entries)[]} */
    const runs = [];
    for (const entry of entries) {
      const run = runs.at(-1);
      if (run && entry.deed === 'look' && run[0].deed === 'look' && run[0].session === entry.session) run.push(entry);
      else runs.push([entry]);
    }
    /** @type {[string, string][]} */
    const names = [...sessions].map((name) => [name, name]);
    const whose = list({ id: 'whose', 'aria-label': t('session') }, [['', t('everyAgent')], ...names], only);
    const older =
      entries.length === wanted && h('li', { 'data-key': 'older' }, h('button.quiet', { id: 'older' }, t('showOlder')));
    return (
      (entries.length > 0 || only !== '') &&
      h(
        'section.card',
        { 'data-key': 'log' },
        h(
          'div.row',
          {},
          h('h2', {}, t('log')),
          sessions.size > 1 && whose,
          button('button.quiet', { choice: 'clearLog' }, t('clearLog')),
        ),
        h('ol.log', { 'aria-label': t('log'), tabindex: 0 }, runs.map(row), older),
      )
    );
  };
}
