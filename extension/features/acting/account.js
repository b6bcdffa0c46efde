// The reply to an action, within 2 KiB.

import { Failure } from '../../base/failure.js';
import { clip, quote } from '../../base/text.js';
import { tell } from '../../gate/index.js';
import { arrive } from '../navigation/arrival.js';
import { changesIn, readAfter } from '../reading/changes.js';
import { describe } from '../reading/locate.js';
import { pageEffects } from './page-modules.js';
import { lookEvents, stillToCome, tracesOf } from './traces.js';
import { within } from './waits.js';

/** @import { PageEvent, Tab } from '../../gate/index.js' */
/** @import { Account, Dialog } from '../../generated/contract.js' */
/** @import { Action, Outcome } from './action.js' */

const MAX_BYTES = 2048;
const MAX_EVENT_BYTES = 800;
const MAX_PER_KIND = 3;
/** For the words that the client adds. */
const WORDING_BYTES = 60;
const LOOK_BYTES = 160;
/** These say themselves what their target holds afterwards. */
const TELLS_VALUE = ['fill', 'fillSecret', 'select', 'check', 'uncheck'];
const READ_WAIT_MS = 10_000;
const NEW_TAB_WAIT_MS = 3000;

/** @param {unknown} value */
function bytesOf(value) {
  return new TextEncoder().encode(JSON.stringify(value)).length;
}

/**
 * @param {Tab} tab
 * @returns {Dialog | undefined}
 */
export function dialogOf({ dialog }) {
  if (!dialog) return undefined;
  const { type, message, defaultPrompt } = dialog;
  return {
    type,
    message: clip(message, 400),
    defaultPrompt: defaultPrompt ? clip(defaultPrompt, 100) : undefined,
  };
}

/**
 * A few of each kind, so that a burst of failed requests cannot crowd out a new tab.
 * @param {Outcome} outcome
 * @param {PageEvent[]} events
 */
function fitting({ hasSavedDownload }, events) {
  const all = events.filter(({ kind }) => !(hasSavedDownload && kind === 'download'));
  const distinct = [...new Map(all.map((each) => [each.text, { ...each, text: clip(each.text, 240) }])).values()];
  const rank = (/** @type {PageEvent} */ one) => distinct.filter(({ kind }) => kind === one.kind).indexOf(one);
  /** @type {PageEvent[]} */
  const kept = [];
  for (const each of distinct.toSorted((first, second) => rank(first) - rank(second))) {
    if (rank(each) < MAX_PER_KIND && bytesOf([...kept, each]) <= MAX_EVENT_BYTES) kept.push(each);
  }
  const dropped = distinct.filter((each) => !kept.includes(each));
  const rest = dropped.slice(0, 1).map(({ kind }) => ({ kind, text: `(and ${dropped.length} more such events)` }));
  return [...distinct.filter((each) => kept.includes(each)), ...rest];
}

/**
 * For an action that ended in a dialog, or with its tab closing. The page can be asked nothing.
 * @param {Action} action
 * @param {Outcome} outcome
 * @returns {Account}
 */
export function briefAccount(action, outcome) {
  const { tab } = action;
  const { list } = action.events;
  const events = [];
  for (const each of list.splice(0)) {
    if (each instanceof Promise) list.push(each);
    else events.push(each);
  }
  const left = tab.session.tabs.map(({ id }) => id).join(', ');
  const closed = tab.released ? `; tab ${tab.id} is now gone${left && ` (left: ${left})`}` : '';
  return { done: outcome.done + closed, ...outcome.extras, dialog: dialogOf(tab), events: fitting(outcome, events) };
}

/** @param {Action} action */
async function navigationOf(action) {
  try {
    const { title, url, ...rest } = await arrive(action.call);
    return { title: clip(title, 100), url: clip(url, 400), ...rest };
  } catch (error) {
    if (!(error instanceof Failure) || action.call.signal.aborted) throw error;
    const kind = error.code === 'navigation_failed' ? 'request' : 'blocked';
    tell(action.tab, { kind, text: `the tab left the page: ${error.message} ${error.hint ?? ''}` });
    return undefined;
  }
}

/** @param {Action} action */
async function tellBlockingFields(action) {
  for (const frame of action.watched) {
    for (const { id, message } of (await pageEffects(frame).blockingFields()).slice(0, MAX_PER_KIND)) {
      const { label, ref, secret } = await describe(action.call, frame, id);
      // Chrome's message may quote the value.
      const reason = secret ? message.replace(/'.*'/s, '…') : message;
      tell(action.tab, { kind: 'invalid', text: `not submitted: ${label} [ref=${ref}]: ${quote(reason, 140)}` });
    }
  }
}

/**
 * @param {Action} action
 * @param {Outcome} outcome
 * @param {string | undefined} unsettled
 * @returns {Promise<Account>}
 */
export async function accountOf(action, outcome, unsettled) {
  const { call, tab, effects, before } = action;
  const isUnderWay = !!effects?.navigating.has(tab.mainFrameId);
  const navigation = effects?.hasNavigated && !isUnderWay ? await navigationOf(action) : undefined;
  const blocking = effects && !effects.hasLeft && action.unlessLeaving(tellBlockingFields(action), READ_WAIT_MS);
  if (effects?.chooser)
    tell(tab, {
      kind: 'chooser',
      text: effects.chooser.event.backendNodeId
        ? 'the page asks for a file: use `upload` on the same target'
        : 'the page opens a file picker of its own: to save what it writes, use `download` on the same target',
    });
  const isCompared = !!before && !outcome.omitsChanges && !isUnderWay && tab.mainFrame.isOpen && !tab.mainFrame.failed;
  // The reading tells of the messages that came and went.
  const compared =
    isCompared && within(call, action.spare(READ_WAIT_MS), Promise.all([readAfter(call), tracesOf(action)]));
  const [reading, traces] = (await Promise.all([compared, blocking]))[0] || [];
  const told = action.events.list.splice(0).map(async (each) => {
    const late =
      each instanceof Promise &&
      !(await within(
        call,
        action.spare(NEW_TAB_WAIT_MS),
        each.then(() => true),
      ));
    return late ? void each.then((event) => event && tab.note(event.text)) : each;
  });
  const events = fitting(
    outcome,
    (await Promise.all(told)).filter((each) => each !== undefined),
  );
  /** @type {Account} */
  const account = { done: outcome.done, ...outcome.extras, navigation, events, unsettled };
  if (!reading || !before) {
    return isCompared ? { ...account, unsettled: unsettled ?? 'the page was too busy to be read' } : account;
  }
  const valueIsTold = TELLS_VALUE.includes(call.op);
  const target = traces ? { doc: traces.doc, id: traces.id } : undefined;
  const room = Math.max(0, MAX_BYTES - WORDING_BYTES - LOOK_BYTES - bytesOf(account));
  const changes = changesIn(reading, before, room, {
    target,
    valueIsTold,
    hasNavigated: !!navigation && (effects?.hasLeft || effects?.hasNewPath),
  });
  // A message that came and went accounts for the traces that it left.
  const hasChanged = changes.hasChanged || events.some(({ kind }) => kind === 'message');
  if (traces && !valueIsTold && !navigation) events.push(...lookEvents(traces, { ...changes, hasChanged }));
  const isQuiet = !hasChanged && !valueIsTold && !navigation;
  return {
    ...account,
    changes: changes.lines,
    moreChanges: changes.more || undefined,
    unchanged: (isQuiet && !traces?.hasChanged && !traces?.isCanvas) || undefined,
    unsettled:
      unsettled ?? (isQuiet ? await action.unlessLeaving(stillToCome(action, traces), READ_WAIT_MS) : undefined),
  };
}
