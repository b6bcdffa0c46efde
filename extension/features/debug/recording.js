// Films a tab. Frames wait in the worker, with the places to cover and the clicks to mark, until `record stop`.
// The page itself is not touched, so nothing is left on it when the user takes over.

import { ignore } from '../../base/failure.js';
import { sleep } from '../../base/sleep.js';
import {
  accessChanged,
  allSessions,
  documentArrived,
  inputSending,
  onCdp,
  tabDetached,
  tabLeaving,
  targetAttached,
} from '../../gate/index.js';
import { film } from '../pictures/painting.js';
import { coversAcross, measureCovers } from './covers.js';
import { LONGEST_STAY_MS, stayAttached } from './stay-attached.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Session, Tab } from '../../gate/index.js' */
/** @import { Box, Point } from '../pictures/geometry.js' */
/** @import { Covers } from './covers.js' */

/**
 * @typedef {object} Shot
 * @property {string} data A JPEG in base64.
 * @property {number} time
 * @property {number} cssWidth How many CSS pixels the picture is wide.
 * @property {Point} offset Of the visual viewport, which a pinch or a phone's wide page moves.
 * @property {Box[]} covers
 */

const SCREENCAST = /** @type {const} */ ({ format: 'jpeg', quality: 80, maxWidth: 1280, maxHeight: 1280 });
const FRAME_MS = 100;
/** A frame may show the page as it was this long before Chrome captured it. */
const PAINT_LAG_MS = 200;
const MAX_SHOTS = 3000;
const MAX_CHARS = 80_000_000;
const MAX_CLICKS = 1000;

/** @type {(first: Box[], second: Box[]) => boolean} */
const isSame = (first, second) => JSON.stringify(first) === JSON.stringify(second);

export class Recording {
  /** @type {Shot[]} */
  shots = [];
  /** @type {(Point & {time: number})[]} */
  clicks = [];
  /** @type {number | undefined} */
  endedAt;
  /** Whether it ended at a limit. */
  truncated = false;
  #chars = 0;
  #keptUntil = 0;
  /** @type {((_: undefined) => void)[]} */
  #onChange = [];
  /** @type {{event: Protocol.Page.ScreencastFrameEvent, time: number} | undefined} The newest frame, not yet measured. */
  #waiting;
  /** @type {{covers: Covers, time: number}[] | undefined} Unset while the screen may show what must not be seen. */
  #measurements;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #retake;
  /** @type {Promise<void> | undefined} */
  #working;
  /** @type {(() => void) | undefined} */
  #stopFilming;
  #limit = setTimeout(() => this.end(true), LONGEST_STAY_MS);

  /**
   * @param {Tab} tab
   * @param {string} path Where the client means to save it.
   */
  constructor(tab, path) {
    this.tab = tab;
    this.path = path;
    stayAttached(tab, 'recording', () => !this.endedAt);
  }

  /** Starts the screencast anew, which also sends a frame of a page that does not change. */
  async roll() {
    const { tab } = this;
    const frame = tab.mainFrame;
    if (this.endedAt || !frame?.isOpen) return false;
    const { documentId } = frame;
    const covers = await measureCovers(frame);
    if (this.endedAt || frame.documentId !== documentId) return false;
    this.#measurements = [...(this.#measurements ?? []), { covers, time: Date.now() }];
    this.#stopFilming?.();
    const { started, release } = film(tab, SCREENCAST);
    this.#stopFilming = release;
    await started;
    return true;
  }

  get isBlind() {
    return !this.#measurements;
  }

  /** Takes no frame until the next `roll`. */
  blind() {
    this.#measurements = undefined;
    this.#waiting = undefined;
    this.#changed();
  }

  /** @param {Protocol.Page.ScreencastFrameEvent} event */
  offer(event) {
    if (this.endedAt || this.isBlind) return;
    this.#waiting = { event, time: Date.now() };
    this.#working ??= this.#work();
  }

  async #work() {
    while (this.#waiting && !this.endedAt) {
      const pause = sleep(FRAME_MS);
      await Promise.all([this.#keep(this.#waiting).catch(ignore), pause]);
    }
    this.#working = undefined;
  }

  /**
   * A frame whose page cannot be measured, as in a navigation, stays waiting.
   * @param {{event: Protocol.Page.ScreencastFrameEvent, time: number}} waiting
   */
  async #keep(waiting) {
    const { tab } = this;
    if (!tab.mainFrame?.isOpen) return this.blind();
    const [covers, metrics] = await Promise.all([measureCovers(tab.mainFrame), tab.send('Page.getLayoutMetrics')]);
    if (!this.#measurements || this.endedAt) return;
    const { data, metadata } = waiting.event;
    const { zoom = 1, offsetX, offsetY } = metrics.cssVisualViewport;
    const cssWidth = metadata.deviceWidth / (zoom * metadata.pageScaleFactor);
    // What the frame shows lies between the last measurement from before it was painted and this one.
    const paintedAfter = (metadata.timestamp ?? waiting.time / 1000) * 1000 - PAINT_LAG_MS;
    const oldest = this.#measurements.findLastIndex(({ time }) => time <= paintedAfter);
    this.#measurements = [...this.#measurements.slice(Math.max(0, oldest)), { covers, time: Date.now() }];
    const across = coversAcross(this.#measurements.map((each) => each.covers));
    const last = this.shots.at(-1);
    if (data !== last?.data || !isSame(across, last.covers)) {
      this.shots.push({ data, time: waiting.time, cssWidth, offset: { x: offsetX, y: offsetY }, covers: across });
      this.#chars += data.length;
    }
    // Covers that span a scroll must not stay in the picture once the page is still.
    clearTimeout(this.#retake);
    if (!isSame(across, coversAcross([covers])))
      this.#retake = setTimeout(() => this.roll().catch(ignore), 2 * PAINT_LAG_MS);
    if (this.#waiting === waiting) this.#waiting = undefined;
    this.#keptUntil = waiting.time;
    this.#changed();
    if (this.shots.length >= MAX_SHOTS || this.#chars >= MAX_CHARS) this.end(true);
  }

  /** Resolves once a frame from after this moment is kept. */
  async catchUp() {
    const from = Date.now();
    if (!(await this.roll())) return;
    while (!this.endedAt && !this.isBlind && this.#keptUntil < from) {
      await new Promise((resolve) => this.#onChange.push(resolve));
    }
  }

  #changed() {
    for (const resolve of this.#onChange.splice(0)) resolve(undefined);
  }

  /** @param {boolean} truncated */
  end(truncated = false) {
    if (this.endedAt) return;
    Object.assign(this, { endedAt: Date.now(), truncated });
    clearTimeout(this.#limit);
    this.#changed();
    this.#stopFilming?.();
    if (truncated) this.tab.note('the recording has reached its limit: save it with `record stop`');
  }
}

/** @type {WeakMap<Session, Recording>} By session, so that it can still be saved after its tab has closed. */
export const recordings = new WeakMap();

/** @param {Tab} tab */
function recordingOf(tab) {
  const recording = recordings.get(tab.session);
  return recording?.tab === tab && !recording.endedAt ? recording : undefined;
}

export function followRecordings() {
  onCdp('Page.screencastFrame', (tab, event) => {
    const recording = recordingOf(tab);
    if (!recording) return;
    recording.offer(event);
    tab.send('Page.screencastFrameAck', { sessionId: event.sessionId }).catch(ignore);
  });

  inputSending.on((tab, method, params) => {
    const clicks = recordingOf(tab)?.clicks;
    const isClick = method === 'Input.dispatchMouseEvent' && params.type === 'mousePressed';
    if (isClick && clicks && clicks.length < MAX_CLICKS) clicks.push({ x: params.x, y: params.y, time: Date.now() });
  });

  documentArrived.on((tab) => tab.mainFrame?.isOpen || recordingOf(tab)?.blind());

  onCdp('Page.frameStoppedLoading', (tab, { frameId }) => {
    const recording = recordingOf(tab);
    if (recording?.isBlind && frameId === tab.mainFrameId) recording.roll().catch(ignore);
  });

  // Not awaited: the page can be measured only once the attachment is whole.
  targetAttached.on((tab, sessionId) => {
    if (!sessionId) tab.attachment?.then(() => recordingOf(tab)?.roll()).catch(ignore);
  });

  // A page that the user approves after it has loaded.
  accessChanged.on(() => {
    for (const recording of allSessions().map((session) => recordings.get(session))) {
      if (recording?.isBlind) recording.roll().catch(ignore);
    }
  });

  tabDetached.on((tab) => recordingOf(tab)?.blind());

  tabLeaving.on((tab) => recordingOf(tab)?.end());
}
