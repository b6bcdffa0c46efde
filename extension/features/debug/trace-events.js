// Sorts out a trace. Chrome's covers every process of the tab and whatever shares one, so only what belongs to frames
// that the session may see is passed on.

import { mattersToSummary, samplesIn } from './trace-summary.js';

/** @import { TraceEvent } from './trace-summary.js' */

/** @typedef {{frame: string, url: string, parent?: string}} FrameAtStart */

const MAX_HELD_CHARS = 100_000_000;

/** Holds events as text, by process: one turns out to be the session's only when an event names such a frame. */
export class TraceEvents {
  /** @type {Map<number, {lines: string[], notable: TraceEvent[], samples: number, isOwn: boolean}>} */
  #byProcess = new Map();
  /** @type {Map<string, {pid: number, ts: number}>} Where each frame was first seen. */
  #firstSeen = new Map();
  #chars = 0;
  #frames;
  #isMixed;
  dropped = 0;

  /**
   * @param {Map<string, boolean>} frames Whether each frame of the tab was the session's to see throughout.
   * @param {boolean} isMixed Whether an event that names no frame may be a closed one's.
   */
  constructor(frames, isMixed) {
    this.#frames = frames;
    this.#isMixed = isMixed;
  }

  get ownProcesses() {
    return [...this.#byProcess.values()].filter(({ isOwn }) => isOwn);
  }

  /** @param {TraceEvent} event */
  take(event) {
    const { name, args, pid, ts } = event;
    const data = args?.data ?? args?.beginData;
    const named = data?.frame ?? args?.frame;
    const frame = typeof named === 'string' ? named : '';
    // Labels are the titles of all pages in a process.
    if ((frame && !this.#frames.get(frame)) || name === 'process_labels') return;
    if (this.#isMixed && !frame && event.ph !== 'M' && name !== 'RunTask') return;
    if (this.#chars > MAX_HELD_CHARS && event.ph !== 'M') {
      this.dropped += 1;
      return;
    }
    const held = this.#byProcess.get(pid) ?? { lines: [], notable: [], samples: 0, isOwn: false };
    this.#byProcess.set(pid, held);
    if (frame) {
      held.isOwn = true;
      if (ts < (this.#firstSeen.get(frame)?.ts ?? Number.POSITIVE_INFINITY)) this.#firstSeen.set(frame, { pid, ts });
    }
    // Headers may hold credentials.
    if (data?.headers) data.headers = [];
    const line = JSON.stringify(event);
    this.#chars += line.length;
    held.lines.push(line);
    held.samples += samplesIn(event);
    if (mattersToSummary(event)) held.notable.push(event);
  }

  /**
   * The Performance panel finds the page by this event of the browser's process, which extensions do not get.
   * @param {FrameAtStart[]} atStart
   */
  startEvent(atStart) {
    const frames = atStart.flatMap((each) => {
      const processId = this.#firstSeen.get(each.frame)?.pid;
      const isTop = !each.parent;
      return processId
        ? { ...each, name: '', processId, isOutermostMainFrame: isTop, isInPrimaryMainFrame: isTop }
        : [];
    });
    const ts = Math.min(...[...this.#firstSeen.values()].map((seen) => seen.ts));
    const place = { cat: 'disabled-by-default-devtools.timeline', ph: 'I', s: 't', pid: 0, tid: 0, ts };
    return { name: 'TracingStartedInBrowser', ...place, args: { data: { persistentIds: true, frames } } };
  }
}
