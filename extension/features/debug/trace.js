// A performance trace of one tab.

import { Failure, ignore } from '../../base/failure.js';
import { documentArrived, sharesProcess, tabDetached } from '../../gate/index.js';
import { hostOf } from '../../policy/hosts.js';
import { maskNamedFields } from '../../policy/secrets.js';
import { holdPainting } from '../pictures/painting.js';
import { askBriefly } from './ask-briefly.js';
import { stayAttached } from './stay-attached.js';
import { TraceEvents } from './trace-events.js';
import { summarise } from './trace-summary.js';

/** @import { Call } from '../../gate/index.js' */

/** @import { Frame, Streaming, Tab } from '../../gate/index.js' */
/** @import { FrameAtStart } from './trace-events.js' */
/** @import { TraceEvent } from './trace-summary.js' */

/** What the Performance panel reads, less screenshots, which would show secret fields. */
const CATEGORIES = [
  ...['blink.console', 'blink.user_timing', 'devtools.timeline', 'latencyInfo', 'loading', 'v8.execute', 'v8'],
  ...['', '.frame', '.stack'].map((part) => `disabled-by-default-devtools.timeline${part}`),
  'disabled-by-default-v8.cpu_profiler',
];
const BUFFER_KB = 50_000;
const EVENTS_PER_MESSAGE = 2000;

/**
 * @typedef {object} Trace
 * @property {Map<string, boolean>} frames Whether each frame was the session's to see throughout.
 * @property {boolean} [isMixed] Whether a closed frame, or another's tab, has shared a process with an open one.
 * @property {FrameAtStart[]} atStart
 * @property {() => void} release
 */

/** @type {WeakMap<Tab, Trace>} */
const traces = new WeakMap();

/** @param {Tab} tab */
function noteFrames(tab) {
  const trace = traces.get(tab);
  if (!trace) return;
  const { frames, mainFrame } = tab;
  for (const { id } of frames) trace.frames.set(id, trace.frames.get(id) !== false);
  if (mainFrame && !mainFrame.isOpen) trace.frames.set(mainFrame.id, false);
  for (const closed of frames.flatMap((frame) => frame.closedChildren)) {
    trace.frames.set(closed.id, false);
    trace.isMixed ||= !!hostOf(closed.origin) && frames.some(({ sessionId }) => sessionId === closed.sessionId);
  }
}

/**
 * Puts an event in the trace for each frame, so that its process is known even if the page does nothing.
 * @param {Tab} tab
 */
function nameFrames(tab) {
  const stamp = async (/** @type {Frame} */ frame) => {
    const uniqueContextId = (await frame.ourWorld()).description.uniqueId;
    await frame.send('Runtime.evaluate', { expression: 'console.timeStamp("trace start")', uniqueContextId });
  };
  return Promise.allSettled(tab.frames.map(stamp));
}

/**
 * @param {Tab} tab
 * @param {string[]} [more] Categories.
 */
export async function startTrace(tab, more = []) {
  if (traces.has(tab))
    throw new Failure('bad_usage', 'This tab is already being traced.', 'End that with `trace stop`.');
  const traceConfig = {
    includedCategories: [...CATEGORIES, ...more],
    excludedCategories: ['*'],
    traceBufferSizeInKb: BUFFER_KB,
  };
  const isMixed = await sharesProcess(tab);
  await tab.send('Tracing.start', { traceConfig, transferMode: 'ReportEvents' });
  const { started, release } = holdPainting(tab);
  const atStart = tab.frames.map(({ id, url, parent }) => ({ frame: id, url, parent: parent?.id }));
  traces.set(tab, { frames: new Map(), isMixed, atStart, release });
  noteFrames(tab);
  stayAttached(tab, 'trace', () => traces.has(tab));
  await Promise.all([started, askBriefly(tab, () => nameFrames(tab))]);
}

/**
 * Within JSON's strings only, so that the syntax stays whole.
 * @param {string} json
 */
function maskQueries(json) {
  if (!json.includes('=')) return json;
  return JSON.stringify(JSON.parse(json), (_, value) => (typeof value === 'string' ? maskNamedFields(value) : value));
}

/** @param {Tab} tab */
export function dropTrace(tab) {
  traces.get(tab)?.release();
  if (traces.delete(tab)) tab.send('Tracing.end').catch(ignore);
}

/**
 * Gives the events that the session may see, each as JSON.
 * @param {Call} call
 */
export async function endTrace(call) {
  const { tab } = call;
  const trace = traces.get(tab);
  if (!trace) {
    const hint = 'Start with `trace start`. A trace is lost when the user pauses the session.';
    throw new Failure('bad_usage', 'This tab is not being traced.', hint);
  }
  // The user may have taken back a site meanwhile.
  noteFrames(tab);
  traces.delete(tab);
  trace.release();
  trace.isMixed ||= await sharesProcess(tab);
  const collected = new TraceEvents(trace.frames, Boolean(trace.isMixed));
  /** @type {PromiseWithResolvers<{dataLossOccurred: boolean}>} */
  const complete = Promise.withResolvers();
  call.defer(tab.on('Tracing.tracingComplete', complete.resolve));
  call.defer(
    tab.on('Tracing.dataCollected', ({ value }) => {
      for (const event of value) collected.take(/** @type {TraceEvent} */ (event));
    }),
  );
  call.waitingFor = 'Chrome to hand over the trace';
  await tab.send('Tracing.end');
  const { dataLossOccurred } = await call.race(complete.promise);
  if (!trace.frames.get(tab.mainFrameId)) {
    throw new Failure('out_of_scope', 'The tab showed an unapproved site during the trace.', 'Trace it again.');
  }

  const own = collected.ownProcesses;
  const lines = [JSON.stringify(collected.startEvent(trace.atStart))].concat(...own.map((each) => each.lines));
  return { lines, own, isMixed: trace.isMixed, dataLossOccurred: dataLossOccurred || collected.dropped > 0 };
}

/**
 * Emits the trace as `{events}`, each a run of JSON values with commas between them, and returns its summary.
 * @param {Streaming<'traceStop'>} call
 */
export async function stopTrace(call) {
  const { lines, own, isMixed, dataLossOccurred } = await endTrace(call);
  for (let from = 0; from < lines.length; from += EVENTS_PER_MESSAGE) {
    const run = lines.slice(from, from + EVENTS_PER_MESSAGE).map(maskQueries);
    call.emit({ events: run.join(',\n') });
    // Other sessions' commands get their turn.
    await call.sleep(0);
  }
  /** @type {ReturnType<typeof summarise>} */
  const summary = JSON.parse(maskQueries(JSON.stringify(summarise(own.flatMap(({ notable }) => notable)))));
  if (isMixed)
    call.tab.note('the trace has no CPU samples or marks: an unapproved frame or another tab shares their process');
  const cpuSamples = own.reduce((sum, { samples }) => sum + samples, 0);
  return { ...summary, events: lines.length, cpuSamples, truncated: dataLossOccurred };
}

export function followTraces() {
  documentArrived.on(noteFrames);

  tabDetached.on((tab) => {
    if (traces.delete(tab) && !tab.released) tab.note('the trace was lost when the debugger detached');
  });
}
