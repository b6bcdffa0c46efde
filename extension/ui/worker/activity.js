// Turns what really ran into the entries of the user's log. Typed text, scripts, queries and bodies stay out.

import { Emitter } from '../../base/emitter.js';
import { ignore } from '../../base/failure.js';
import { clip } from '../../base/text.js';
import { admittedCalls, callAdmitted, callEnded } from '../../gate/calls.js';
import { aimedAt, pageFacts } from '../../gate/confirm.js';
import { onScreened } from '../../gate/events.js';
import { maskText } from '../../gate/replies.js';
import { siteOf } from '../../policy/hosts.js';
import { appendToLog, clearLog } from '../log-store.js';

/** @import { Session } from '../../browser/sessions.js' */
/** @import { Call } from '../../gate/calls.js' */
/** @import { TabHandle } from '../../gate/handles.js' */
/** @import { Entry } from '../log-store.js' */

/** Entries are written together, and until then take the writes that come late. */
const BATCH_MS = 700;
const MAX_WRITES = 5;
const MAX_BATCH = 1000;

/** @type {Partial<Record<Entry['deed'], string>>} */
const OPS_OF = {
  click: 'click mouseClick mouseDown',
  dblclick: 'dblclick',
  hover: 'hover',
  drag: 'drag',
  fill: 'fill fillSecret',
  check: 'check',
  uncheck: 'uncheck',
  select: 'select',
  upload: 'upload',
  download: 'download',
  key: 'press keydown',
  type: 'type keyboardType insertText',
  open: 'open tabNew back forward reload',
  script: 'eval waitForFunction cdpConnect',
  dialog: 'dialogAccept dialogDismiss',
  ask: 'requestAccess tabRequest handoff pick teach',
  look: 'scroll scrollIntoView mouseMove mouseWheel',
};
const DEEDS = new Map(Object.entries(OPS_OF).flatMap(([deed, ops]) => ops.split(' ').map((op) => [op, deed])));

/** @type {Emitter<[]>} */
export const activityChanged = new Emitter();
/** Changes whenever the stored log does. */
export let logRevision = crypto.randomUUID();

/** @type {WeakMap<Call, Entry>} */
const entries = new WeakMap();
/** @type {WeakMap<Session, Entry>} */
const lastOf = new WeakMap();
/** @type {Map<Entry, TabHandle | undefined>} */
const unwritten = new Map();

/**
 * @param {Call} call
 * @returns {Entry}
 */
function entryOf(call) {
  // Reading cookies, stored values or raw CDP is more than a look.
  const isLook = call.access === 'read' && !call.needsScripts && !/^(cookies|stateSave)$/.test(call.op);
  const deed = /** @type {Entry['deed']} */ (DEEDS.get(call.op) ?? (isLook ? 'look' : 'other'));
  const entry = entries.get(call) ?? {
    version: 1,
    time: Date.now(),
    session: call.scope.session,
    op: call.command,
    deed,
  };
  entries.set(call, entry);
  const { url } = call.params;
  if (deed === 'open')
    entry.site = siteOf(typeof url === 'string' ? url : '') ?? siteOf(call.tab?.mainFrame?.url ?? '');
  else entry.site ??= siteOf(call.tab?.mainFrame?.url ?? '');
  return entry;
}

/** @param {Session} session */
export function activityOf(session) {
  const call = [...admittedCalls].findLast((each) => each.session === session && each.access !== 'manage');
  return { running: call && entryOf(call), last: lastOf.get(session) };
}

/** @param {Promise<unknown>} change */
async function revise(change) {
  await change;
  logRevision = crypto.randomUUID();
  activityChanged.emit();
}

function write() {
  const batch = [...unwritten.keys()];
  unwritten.clear();
  if (batch.length > 0) revise(appendToLog(batch)).catch(console.error);
}

export function clearActivity() {
  unwritten.clear();
  return revise(clearLog());
}

/**
 * The entry of the command that a tab's write comes from, as far as timing tells.
 * @param {TabHandle} tab
 */
function causeOf(tab) {
  const isOn = (/** @type {Call} */ call) =>
    call.tab === tab || (call.op === 'cdpConnect' && call.session === tab.session);
  const running = [...admittedCalls].filter(isOn).map(entryOf);
  const ended = [...unwritten].flatMap(([entry, where]) => (where === tab ? entry : []));
  return [...ended, ...running].findLast(({ deed }) => deed !== 'look' && deed !== 'ask');
}

export function followActivity() {
  callAdmitted.on(() => activityChanged.emit());

  aimedAt.on((call, frame, id) => {
    const entry = entryOf(call);
    if (Object.hasOwn(entry, 'name')) return;
    Object.assign(entry, { name: undefined, site: siteOf(frame.url) ?? entry.site });
    const shown = (/** @type {string} */ text) => clip(maskText(call.session, text), 60);
    const naming = pageFacts(frame).nameAndRow(id);
    naming.then((found) => found && Object.assign(entry, { name: shown(found.name), row: shown(found.row) }), ignore);
  });

  onScreened('Network.requestWillBeSent', (tab, { request: { method, url } }) => {
    const entry = !/^(GET|HEAD|OPTIONS)$/.test(method) && causeOf(tab);
    if (!entry) return;
    const place = `${siteOf(url) === entry.site ? '' : siteOf(url)}${URL.parse(url)?.pathname}`;
    entry.writes = [...new Set([...(entry.writes ?? []), clip(`${method} ${maskText(tab.session, place)}`, 80)])].slice(
      0,
      MAX_WRITES,
    );
  });

  callEnded.on((call, failure) => {
    if (!call.session || call.access === 'manage') return;
    const entry = Object.assign(entryOf(call), { problem: failure?.code });
    lastOf.set(call.session, entry);
    if (unwritten.size === 0) setTimeout(write, BATCH_MS);
    if (unwritten.set(entry, call.tab).size >= MAX_BATCH) write();
    activityChanged.emit();
  });
}
