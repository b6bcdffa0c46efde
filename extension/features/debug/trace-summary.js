// What a trace says in short: long tasks, render-blocking requests, and whether it has CPU samples.

import { clip } from '../../base/text.js';

/** @typedef {{name: string, cat: string, ph: string, pid: number, tid: number, ts: number, dur?: number, args?: any}} TraceEvent */

const LONG_TASK_US = 50_000;
/** Shorter work explains no long task. */
const NOTABLE_US = 5000;
const WORK = new Set(['FunctionCall', 'EvaluateScript', 'Layout', 'UpdateLayoutTree', 'ParseHTML', 'Paint', 'MajorGC']);
const KINDS = new Set(['thread_name', 'ResourceSendRequest', 'ResourceFinish']);
const LISTED = 5;

/** @param {TraceEvent} event */
export function mattersToSummary({ name, dur = 0 }) {
  return KINDS.has(name) || (name === 'RunTask' && dur >= LONG_TASK_US) || (WORK.has(name) && dur >= NOTABLE_US);
}

/** @param {TraceEvent} event */
export function samplesIn({ name, args }) {
  return name === 'ProfileChunk' ? (args?.data?.cpuProfile?.samples?.length ?? 0) : 0;
}

/**
 * @param {TraceEvent} task
 * @param {TraceEvent[]} events
 */
function causeOf({ pid, tid, ts, dur = 0 }, events) {
  const [longest] = events
    .filter(
      (each) => WORK.has(each.name) && each.pid === pid && each.tid === tid && each.ts >= ts && each.ts < ts + dur,
    )
    .sort((first, second) => (second.dur ?? 0) - (first.dur ?? 0));
  if (!longest) return undefined;
  const { functionName, url, lineNumber } = longest.args?.data ?? {};
  return clip([functionName || longest.name, url && `${url}:${lineNumber ?? 1}`].filter(Boolean).join(' '), 300);
}

/** @param {TraceEvent[]} events Those that `mattersToSummary` chose. */
export function summarise(events) {
  const named = Map.groupBy(events, ({ name }) => name);
  const threadOf = (/** @type {TraceEvent} */ { pid, tid }) => `${pid} ${tid}`;
  const mainThreads = new Set(
    named
      .get('thread_name')
      ?.filter(({ args }) => args.name === 'CrRendererMain')
      .map(threadOf),
  );
  const tasks = (named.get('RunTask') ?? []).filter((task) => mainThreads.has(threadOf(task)));
  const ms = (microseconds = 0) => Math.round(microseconds / 1000);
  const ends = new Map(named.get('ResourceFinish')?.map(({ args, ts }) => [args.data.requestId, ts]));
  const blocking = (named.get('ResourceSendRequest') ?? [])
    .filter(({ args }) => ['blocking', 'in_body_parser_blocking'].includes(args.data.renderBlocking))
    .map(({ args: { data }, ts }) => ({
      url: clip(data.url, 300),
      durationMs: ms((ends.get(data.requestId) ?? ts) - ts),
    }));
  return {
    longTaskCount: tasks.length,
    blockingMs: ms(tasks.reduce((sum, { dur = 0 }) => sum + dur - LONG_TASK_US, 0)),
    longTasks: tasks
      .sort((first, second) => (second.dur ?? 0) - (first.dur ?? 0))
      .slice(0, LISTED)
      .map((task) => ({ durationMs: ms(task.dur), cause: causeOf(task, events) })),
    renderBlockingCount: blocking.length,
    renderBlocking: blocking.sort((first, second) => second.durationMs - first.durationMs).slice(0, LISTED),
  };
}
