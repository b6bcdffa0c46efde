// Scrolls through a grid that draws only the rows in view, and gathers the records of each row once.

import { attributeRecord } from './collector-records.js';
import { Walk } from './collector-walk.js';
import { elementById } from './elements.js';
import { flatParent, unshadowed } from './flat-tree.js';
import { nextFrame } from './paint.js';

const ROW = '[role=row], tr:not([role])';
const CELL = '[role=gridcell], [role=cell], [role=rowheader], td';
const ROW_LIMIT = 100_000;
/** How long a grid may take to draw, or to fetch, the rows that it was scrolled to. */
const PATIENCE_MS = 2500;
/** A row that stays blank for this long is blank. */
const BLANK_MS = 1000;

/**
 * The nearest element around `inner` that can be scrolled that way, if only by a script.
 * @param {Element} inner
 * @param {'Height' | 'Width'} side
 */
function scrollerAround(inner, side) {
  for (let each = flatParent(inner); each && each !== document.body; each = flatParent(each)) {
    const own = unshadowed(each);
    const overflow = getComputedStyle(each)[side === 'Height' ? 'overflowY' : 'overflowX'];
    if (own[`scroll${side}`] > own[`client${side}`] + 4 && /auto|scroll|hidden/.test(overflow)) return each;
  }
  const page = document.scrollingElement;
  return side === 'Height' && page && page.scrollHeight > page.clientHeight ? page : undefined;
}

function nextTask() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(0);
  });
}

class Gathering {
  records = '';
  /**
   * By its number, the columns that have been read of each row.
   * @type {Map<number, Set<number>>}
   */
  taken = new Map();
  /** The lower edge of the rows that have been read, in the scroller's content. */
  reached = 0;
  /** @type {string | undefined} */
  missing;
  hasHoles = false;
  #waitsForBlanks = true;
  #isStarted = false;

  /**
   * @param {Element} body
   * @param {Element} scroller
   * @param {Element | undefined} sideways
   */
  constructor(body, scroller, sideways) {
    this.body = body;
    this.scroller = scroller;
    this.sideways = sideways;
    this.start = { top: scroller.scrollTop, left: sideways?.scrollLeft ?? 0 };
  }

  #view() {
    const isPage = this.scroller === document.scrollingElement;
    const top = isPage ? 0 : this.scroller.getBoundingClientRect().top;
    return { origin: top - this.scroller.scrollTop, height: this.scroller.clientHeight };
  }

  /** The body's rows as they stand, from the top. */
  #drawn() {
    const { origin } = this.#view();
    const placed = rowsIn(this.body).map((element) => {
      const { top, bottom } = element.getBoundingClientRect();
      const index = Number(element.ariaRowIndex ?? Number.NaN);
      return { element, index, top: top - origin, bottom: bottom - origin };
    });
    return placed.filter(({ top, bottom }) => bottom - top > 1).sort((first, second) => first.top - second.top);
  }

  /**
   * @param {Element} scroller
   * @param {ScrollToOptions} place
   */
  #scroll(scroller, place) {
    scroller.scrollTo({ ...place, behavior: 'instant' });
    // Chrome's own event comes with the next frame, and many grids can draw without waiting for one.
    (scroller === document.scrollingElement ? document : scroller).dispatchEvent(
      new Event('scroll', { bubbles: false }),
    );
  }

  /**
   * Waits until rows with content follow on from those that have been read.
   * @param {boolean} isFirst
   */
  async #nextRows(isFirst) {
    const started = performance.now();
    for (let tries = 0; ; tries++) {
      await (tries < 2 ? nextTask() : nextFrame());
      const waited = performance.now() - started;
      const { scrollTop, clientHeight } = this.scroller;
      const fresh = this.#drawn().filter(({ top, bottom }) => (top + bottom) / 2 > this.reached);
      // The run ends at a gap: a row that holds the focus stays drawn far from the view.
      const end = fresh.findIndex((row, at) => at > 0 && row.top > fresh[at - 1].bottom + (row.bottom - row.top) * 0.9);
      let run = end < 0 ? fresh : fresh.slice(0, end);
      const [first] = run;
      const follows =
        first && first.top < (isFirst ? scrollTop + clientHeight : this.reached + (first.bottom - first.top) * 0.9);
      const blank = run.findIndex((row) => run.every((part) => part.top !== row.top || !hasContent(part.element)));
      if (blank >= 0 && this.#waitsForBlanks) {
        if (blank > 0) run = run.slice(0, blank);
        else if (waited < BLANK_MS) continue;
        else this.#waitsForBlanks = run.some(({ element }) => hasContent(element)) ? false : waited < PATIENCE_MS;
        if (blank === 0 && this.#waitsForBlanks) continue;
        if (blank === 0 && !run.some(({ element }) => hasContent(element))) return [];
      }
      if (follows && run[run.length - 1].bottom >= Math.min(scrollTop + clientHeight / 2, this.#end() - 2)) return run;
      if (follows && tries > 3) return run;
      if (waited > (this.#isAtEnd() ? PATIENCE_MS / 10 : PATIENCE_MS)) return [];
      // The step went past rows, or the rows have turned out to be of another height.
      if (tries % 8 === 7) this.#scroll(this.scroller, { top: this.reached - clientHeight / 2 });
    }
  }

  /** Where the last row may end. */
  #end() {
    const bodyEnd = this.body.getBoundingClientRect().bottom - this.#view().origin;
    return this.scroller === document.scrollingElement ? bodyEnd : this.scroller.scrollHeight;
  }

  #isAtEnd() {
    return this.#end() - this.reached < 150;
  }

  /** @param {{element: Element, index: number, top: number}[]} rows */
  #take(rows) {
    const walk = new Walk({}, { isBrief: true });
    for (const { element, index, top } of rows) {
      const number = Number.isNaN(index) ? Math.round(top) : index;
      const columns = this.taken.get(number) ?? new Set();
      const cells = columnsOf(element);
      if (cells.length > 0 && cells.every((column) => columns.has(column))) continue;
      this.taken.set(number, columns.union(new Set(cells)));
      walk.addElement(element, attributeRecord('role', 'row') + attributeRecord('.row', String(number)));
    }
    this.records += String(walk.records);
  }

  /** @param {{index: number}[]} rows */
  async #takeOtherColumns(rows) {
    const { sideways } = this;
    if (!sideways) return;
    const wanted = new Set(rows.map(({ index }) => index));
    const range = sideways.scrollWidth - sideways.clientWidth;
    const steps = Math.ceil(range / (sideways.clientWidth * 0.6));
    const sign = getComputedStyle(sideways).direction === 'rtl' ? -1 : 1;
    const places = Array.from({ length: steps + 1 }, (_, step) => (sign * range * step) / steps);
    // There and back by turns.
    if (Math.abs(sideways.scrollLeft) > range / 2) places.reverse();
    const own = () => this.#drawn().filter(({ index }) => wanted.has(index));
    for (const left of places) {
      const deadline = performance.now() + (this.hasHoles ? 0 : PATIENCE_MS);
      this.#scroll(sideways, { left });
      await nextFrame();
      for (let isFull = false; !isFull; ) {
        await nextFrame();
        const headers = headersOf(this.body);
        const lowest = Math.max(...headers.map(({ index }) => index));
        const columns = headers.flatMap(({ element, index }) => (index === lowest ? columnsOf(element) : []));
        this.#take(own());
        isFull = [...wanted].every((index) => columns.every((column) => this.taken.get(index)?.has(column)));
        if (isFull || performance.now() < deadline) continue;
        isFull = this.hasHoles = true;
      }
      this.#take(headersOf(this.body));
    }
  }

  /** @returns {Promise<boolean>} Whether there may be more. */
  async step() {
    const isFirst = !this.#isStarted;
    this.#isStarted = true;
    const { origin, height } = this.#view();
    const top = Math.max(0, this.body.getBoundingClientRect().top - origin);
    // A header may stick to the top of the view, and a grid may draw nothing behind it.
    this.#scroll(this.scroller, {
      top: isFirst ? (this.scroller === document.scrollingElement ? top : 0) : this.reached - height / 8,
    });
    const rows = await this.#nextRows(isFirst);
    if (rows.length === 0) {
      if (!this.#isAtEnd()) this.missing = 'the grid drew no more rows';
      return false;
    }
    this.#take([...(isFirst ? headersOf(this.body) : []), ...rows]);
    await this.#takeOtherColumns(rows);
    this.reached = Math.max(...rows.map(({ bottom }) => bottom));
    if (this.taken.size >= ROW_LIMIT) this.missing = 'the limit is 100,000 rows';
    return !this.missing;
  }

  restore() {
    if (this.sideways) this.#scroll(this.sideways, { left: this.start.left });
    this.#scroll(this.scroller, { top: this.start.top });
  }
}

/**
 * The numbers of the columns that a row has drawn.
 * @param {Element} row
 */
function columnsOf(row) {
  return [...row.querySelectorAll('[aria-colindex]')].flatMap(({ ariaColIndex, ariaColSpan }) =>
    Array.from({ length: Math.min(Number(ariaColSpan) || 1, 1000) }, (_, more) => Number(ariaColIndex) + more),
  );
}

/** @param {Element} row */
function hasContent(row) {
  return row.ariaBusy !== 'true' && (/\S/.test(row.textContent) || !!row.querySelector('input, img[alt]'));
}

/** @param {Element} body A table, or an element whose children are rows without saying so. */
function rowsIn(body) {
  const rows = [...unshadowed(body).querySelectorAll(ROW)];
  if (rows.length === 0) return [...body.children];
  const isOwn = (/** @type {Element} */ row) => !body.contains(row.parentElement?.closest(ROW) ?? null);
  // A row of one empty cell holds the place of those that are not drawn.
  const isSpacer = (/** @type {Element} */ row) => row.childElementCount <= 1 && !row.ariaRowIndex && !hasContent(row);
  return rows.filter((row) => row.querySelector(CELL) && !row.closest('thead, tfoot') && isOwn(row) && !isSpacer(row));
}

/** @param {Element} body */
function headersOf(body) {
  const rows = [...body.querySelectorAll('[role=row][aria-rowindex]:has([role=columnheader])')];
  return rows.map((element) => ({ element, index: Number(element.ariaRowIndex) - ROW_LIMIT, top: 0 }));
}

/** @type {Gathering | undefined} */
let current;

/**
 * Starts on the table in element `id`, unless all its rows and columns are drawn.
 * @param {number} id
 */
export function begin(id) {
  const body = elementById(id);
  const rows = body ? rowsIn(body).filter((row) => row.getBoundingClientRect().height > 1) : [];
  if (!body || rows.length === 0) return false;
  const [scroller, wide] = [scrollerAround(rows[0], 'Height'), rows.map((row) => row.childElementCount)];
  const columns = new Set([...body.querySelectorAll('[aria-colindex]')].map((cell) => cell.ariaColIndex));
  const lacksColumns = columns.size > 0 && columns.size < Number(body.ariaColCount) && !!rows[0].ariaRowIndex;
  const sideways = lacksColumns ? scrollerAround(rows[wide.indexOf(Math.max(...wide))], 'Width') : undefined;

  const boxes = rows.map((row) => row.getBoundingClientRect());
  const heights = new Map(boxes.map(({ top, height }) => [Math.round(top), height]));
  const drawn = [...heights.values()].reduce((sum, height) => sum + height, 0);
  // A scroller that holds other things says nothing of the table's height.
  const holdsOnlyIt = scroller && scroller.textContent.length <= body.textContent.length * 1.2 + 200;
  const room =
    holdsOnlyIt && scroller !== document.scrollingElement ? scroller.scrollHeight : body.getBoundingClientRect().height;
  const claimsMore = Number(body.ariaRowCount) > heights.size + headersOf(body).length || body.ariaRowCount === '-1';
  const spacing = Number.parseFloat(getComputedStyle(body).borderSpacing.split(' ').at(-1) ?? '') || 0;
  const lacksRows =
    room - drawn - spacing * heights.size > (claimsMore ? drawn / heights.size : Math.max(300, drawn / 4));
  const moved = scroller ?? (sideways && document.scrollingElement);
  current = moved && (lacksRows || sideways) ? new Gathering(body, moved, sideways) : undefined;
  return !!current;
}

/**
 * Goes on for about `ms`.
 * @param {number} ms
 * @returns {Promise<{records: string, isDone: boolean, missing?: string, hasHoles?: boolean}>} The records that are new.
 */
export async function gather(ms) {
  const [gathering, deadline] = [current, performance.now() + ms];
  let isDone = false;
  while (gathering === current && gathering?.body.isConnected && !isDone && performance.now() < deadline) {
    isDone = !(await gathering.step());
  }
  if (!gathering?.body.isConnected) return { records: '', isDone: true, missing: 'the page replaced the grid' };
  const { records, missing, hasHoles } = gathering;
  gathering.records = '';
  return { records, isDone, missing, hasHoles };
}

export async function end() {
  const gathering = current;
  current = undefined;
  gathering?.restore();
  if (gathering) await nextFrame().then(nextFrame);
}
