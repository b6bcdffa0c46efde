// Asks the user before input that would pay, send, delete, publish or change an account.

import { Emitter } from '../base/emitter.js';
import { Failure, ignore } from '../base/failure.js';
import { sleep } from '../base/sleep.js';
import { clip } from '../base/text.js';
import { consequenceOf, consequenceOfAgreeing, consequenceOfKey } from '../policy/consequences.js';
import { siteOf } from '../policy/hosts.js';
import { spellWish } from '../policy/wishes.js';
import { levelAt } from './grants.js';
import { rawOf } from './handles.js';
import { pageModule } from './page-module.js';
import { answerTo, ask, unanswered } from './questions.js';
import { maskText } from './replies.js';
import { homeOf } from './scripts.js';

/** @import { Session } from '../browser/sessions.js' */
/** @import { Sighting } from '../page/control-facts.js' */
/** @import { Consequence } from '../policy/consequences.js' */
/** @import { Confirmation } from '../policy/wishes.js' */
/** @import { Call } from './calls.js' */
/** @import { FrameHandle } from './handles.js' */
/** @import { PageModule } from './page-module.js' */

/**
 * What some input would do, and through which control.
 * @typedef {Pick<Confirmation, 'consequence' | 'how' | 'what' | 'dialog'> & {frame: FrameHandle, seen?: Sighting}} Deed
 */

/** @type {PageModule<typeof import('../page/control-facts.js')>} */
export const pageFacts = pageModule('control-facts');

/**
 * A listener returns a picture of the element, for the card.
 * @type {Emitter<[call: Call, frame: FrameHandle, id: number]>}
 */
export const pictureWanted = new Emitter();
/**
 * An action is about to work this element, or else the one with the focus.
 * @type {Emitter<[call: Call, frame: FrameHandle, id: number | undefined]>}
 */
export const aimedAt = new Emitter();

const PICTURE_WAIT_MS = 5000;
const MAX_YESES = 200;
const MAX_ROUNDS = 3;

/**
 * What the user has said yes to. A key that starts with "once" goes when it is used.
 * @type {WeakMap<Session, Set<string>>}
 */
const yeses = new WeakMap();
/**
 * The control for which each call has just found a yes, and has yet to send its input.
 * @type {WeakMap<Call, {control: string, keys: ReturnType<typeof keysOf>} | undefined>}
 */
const cleared = new WeakMap();

/** @param {FrameHandle} frame */
export function levelOf(frame) {
  return levelAt(frame.tab.session, homeOf(rawOf(frame)));
}

/**
 * @param {Session} session
 * @param {string} url
 */
export function requireLevelToAct(session, url) {
  if (levelAt(session, url) !== 'read') return;
  const hint = `Ask for more with \`request REASON --site ${siteOf(url)}\`.`;
  throw new Failure('out_of_scope', `The user lets this session only read ${siteOf(url)}.`, hint);
}

/**
 * Call this before an action touches a frame, by input or otherwise.
 * @param {Call} call
 * @param {FrameHandle} frame
 * @param {number} [id]
 */
export function aimAt(call, frame, id) {
  if (call.access !== 'act') return;
  aimedAt.emit(call, frame, id);
  requireLevelToAct(call.session, homeOf(rawOf(frame)));
}

/** @param {Deed} deed */
function keysOf({ frame, consequence, how, what, dialog, seen }) {
  const { origin, pathname } = URL.parse(homeOf(rawOf(frame))) ?? {};
  // What is dragged changes the rows that it passes.
  const around = how === 'drop' ? [] : [seen?.row, seen?.control.dialog ?? dialog, seen?.ticked];
  const control = JSON.stringify([
    origin,
    pathname,
    consequence,
    seen?.control.names,
    around,
    how === 'key' || how === 'click' || [how, what],
  ]);
  const whole = `${control} ${how === 'drop' || seen?.reading}`;
  return { once: `once ${whole}`, session: consequence === 'pay' ? whole : control };
}

/**
 * @param {Call} call
 * @param {Deed} deed
 */
async function askAbout(call, deed) {
  const { session } = call;
  const { frame, consequence, how, what, seen } = deed;
  const keys = keysOf(deed);
  const shown = (text = '', max = 200) => clip(maskText(session, text), max) || undefined;
  call.allow(Math.max(call.remainingMs, 2 * PICTURE_WAIT_MS));
  const drawing = seen && Promise.resolve(pictureWanted.emit(call, frame, seen.id)[0]).catch(ignore);
  const picture = await call.race(Promise.race([drawing, sleep(Math.min(PICTURE_WAIT_MS, call.remainingMs / 2))]));
  /** @type {Confirmation} */
  const wish = {
    kind: 'confirm',
    site: siteOf(homeOf(rawOf(frame))) ?? '',
    ...{ consequence, how, what, name: shown(seen?.control.names[0]), row: shown(seen?.row, 120) },
    dialog: shown(seen?.control.dialog ?? deed.dialog, 400),
    ticked: seen?.ticked.map((row) => shown(row) ?? ''),
    values: seen?.values.map(([label, value]) => [label, shown(value, 2000) ?? '']),
    picture: typeof picture === 'string' ? picture : undefined,
  };
  const question = ask(session, wish, { key: keys.once });
  // The answer may come after the command has given up, and then serves its next try.
  question.outcome.then((outcome) => {
    const given = yeses.get(session) ?? new Set();
    if (outcome !== 'settled') return;
    yeses.set(session, given.add(question.answer === 'session' ? keys.session : keys.once));
    if (given.size > MAX_YESES) given.delete([...given][0]);
  });
  return question;
}

/**
 * @param {Call} call
 * @param {Deed} deed
 * @param {boolean | undefined} uses
 */
function isCovered(call, deed, uses) {
  const { frame, consequence, seen } = deed;
  const control = JSON.stringify([frame.documentId, seen?.id, seen?.control.names, consequence, seen?.reading]);
  // Between an action's own look and its press the pointer arrives, and rows show other words under a pointer.
  const before = uses ? cleared.get(call) : undefined;
  const keys = before?.control === control ? before.keys : keysOf(deed);
  const given = yeses.get(call.session);
  const hasYes = given?.has(keys.session) || (uses ? given?.delete(keys.once) : given?.has(keys.once));
  cleared.set(call, hasYes && !uses ? { control, keys } : undefined);
  return hasYes;
}

/**
 * Resolves once what `look` finds is harmless, or has the user's yes as it reads after they gave that.
 * @param {Call} call
 * @param {() => Promise<Deed | undefined>} look
 * @param {{uses?: boolean, waits?: boolean}} [options] With `uses` the input goes out next, and uses a single yes up.
 * @returns {Promise<boolean>} Whether the user was asked, so that time has passed.
 */
export async function confirm(call, look, { uses, waits = true } = {}) {
  for (let round = 0; ; round++) {
    const deed = await look();
    if (!deed) return round > 0;
    if (isCovered(call, deed, uses)) return round > 0;
    call.signal.throwIfAborted();
    if (round === MAX_ROUNDS) {
      const hint = 'Ask them to do this step, with `handoff`.';
      throw new Failure('not_actionable', 'The control or its form changed each time that the user said yes.', hint);
    }
    const question = await askAbout(call, deed);
    if (!waits) throw unanswered(spellWish(question.wish));
    await answerTo(call, question);
  }
}

/**
 * @param {FrameHandle} frame
 * @param {number} id
 * @param {'click' | 'drop'} how
 * @returns {Promise<Deed | undefined>}
 */
export async function deedOfPointer(frame, id, how) {
  const seen = levelOf(frame) === 'ask' && (await pageFacts(frame).ofElement(id));
  if (!seen) return undefined;
  // A drop on the Trash folder deletes, though a click only opens it.
  const consequence = consequenceOf(
    how === 'drop' ? { kind: 'item', names: seen.control.names, icon: seen.control.icon } : seen.control,
  );
  return consequence && { frame, seen, consequence, how };
}

/**
 * @param {FrameHandle} frame
 * @param {Parameters<typeof consequenceOfKey>[0]} press
 * @returns {Promise<Deed | undefined>}
 */
export async function deedOfKey(frame, press) {
  if (levelOf(frame) !== 'ask') return undefined;
  const sightings = await pageFacts(frame).atFocus(press.key === 'Enter');
  const found =
    sightings.length > 0
      ? consequenceOfKey(
          press,
          sightings.map(({ control }) => control),
        )
      : undefined;
  const what = press.key === ' ' ? 'Space' : press.key;
  return found && { frame, seen: sightings[found.index], consequence: found.consequence, how: 'key', what };
}

/**
 * @param {Call} call
 * @param {{frame: FrameHandle, id: number}} target
 */
export function askBeforeDrop(call, { frame, id }) {
  return confirm(call, () => deedOfPointer(frame, id, 'drop'));
}

/**
 * For what reaches a page by other ways than input, and is always asked about.
 * @param {Call} call
 * @param {{frame: FrameHandle, id: number}} target
 * @param {'upload' | 'secret'} how
 * @param {string} what
 */
export function askBeforeGiving(call, { frame, id }, how, what) {
  const look = async () => {
    if (how === 'upload' && levelOf(frame) !== 'ask') return undefined;
    const seen = (await pageFacts(frame).ofElement(id)) ?? undefined;
    return /** @type {Deed} */ ({ frame, seen, consequence: 'send', how, what: clip(what, 300) });
  };
  return confirm(call, look, { uses: true });
}

/**
 * Before the page's own `confirm` or `prompt` is accepted. It returns a promise only where there is something to ask.
 * @param {Call} call
 */
export function askBeforeAgreeing(call) {
  const { dialog, mainFrame, frames } = call.tab;
  const frame = [mainFrame, ...frames].find((each) => levelOf(each) === 'ask');
  const consequence = dialog && dialog.type !== 'beforeunload' && consequenceOfAgreeing(dialog.message);
  if (!frame || !consequence) return undefined;
  const look = async () => {
    if (call.tab.dialog !== dialog) throw new Failure('not_found', 'The dialog has closed.');
    return /** @type {Deed} */ ({ frame, consequence, how: 'dialog', dialog: dialog.message });
  };
  return confirm(call, look, { uses: true });
}

/**
 * Before a page's WebMCP tool is invoked. It is judged by its name and description, as a button is by its label.
 * @param {Call} call
 * @param {FrameHandle} frame
 * @param {import('devtools-protocol').Protocol.WebMCP.Tool} tool
 * @param {object} input
 */
export function askBeforeTool(call, frame, { name, description, annotations }, input) {
  aimAt(call, frame);
  const words = name.replace(/([a-z])([A-Z])/g, '$1 $2').replace(/[-_.]/g, ' ');
  const described = annotations?.readOnly ? undefined : consequenceOfAgreeing(description);
  const consequence = consequenceOfAgreeing(words) ?? described ?? (annotations?.consequential ? 'send' : undefined);
  if (!consequence || levelOf(frame) !== 'ask') return undefined;
  /** @type {Deed} */
  const deed = { frame, consequence, how: 'tool', what: clip(name, 128), dialog: JSON.stringify(input) };
  return confirm(call, async () => deed, { uses: true });
}
