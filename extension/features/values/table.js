// `table`: every row of a table or grid, or as many as can be had and a word on the rest.

import { ignore } from '../../base/failure.js';
import { pageModule } from '../../gate/index.js';
import { keepPainting } from '../pictures/painting.js';
import { ask } from '../reading/core.js';
import { locate } from '../reading/locate.js';
import { lastReading, readPage } from '../reading/read.js';

/** @import { Call, Frame, PageModule } from '../../gate/index.js' */
/** @import { Ops } from '../../generated/contract.js' */

/** @type {PageModule<typeof import('../../page/grid-rows.js')>} */
const gridRows = pageModule('grid-rows');

const TIME_LIMIT_MS = 60_000;
/** Of the time that is left, this share goes to scrolling, and the rest to putting the rows together. */
const SCROLLING_SHARE = 5 / 6;
const SLICE_MS = 500;
const RECORDS_LIMIT = 100_000_000;
/** The element that holds gathered rows. No document has this number. */
const GATHERED = { doc: 0, id: 0xffff_ffff };

/**
 * @param {Call} call
 * @param {Pick<Ops['table']['params'], 'target'>} params
 * @returns {Promise<{headers: string[], rows: string[][], partial?: string}>}
 */
export async function readTable(call, { target }) {
  const { doc, id } = await locate(call, target);
  const request = { table: { doc, id } };
  let reading = lastReading(call) ?? (await readPage(call));
  let drawn = reading.ask(request);
  if (!drawn) {
    reading = await readPage(call, { boxes: true });
    drawn = reading.ask(request) ?? { headers: [], rows: [], body: request.table };
  }
  const frame = reading.frames.get(drawn.body.doc);
  const gathered = frame && (await gatherRows(call, frame, drawn.body.id));
  const rows = gathered?.rows ?? drawn.rows;
  const headers = gathered?.headers.length ? gathered.headers : drawn.headers;
  const [read, claimed] = [rows.length, drawn.claimed].map((count) => count?.toLocaleString('en'));
  const missing = gathered ? gathered.missing : reading.limit;
  if (rows.length < (drawn.claimed ?? 0))
    return { headers, rows, partial: `${read} of ${claimed} rows${missing ? `: ${missing}` : ''}` };
  if (gathered?.hasHoles) return { headers, rows, partial: 'the grid did not draw some cells, which are empty here' };
  return { headers, rows, partial: missing && !drawn.claimed ? `the first ${read} rows: ${missing}` : undefined };
}

/**
 * Undefined where the table has all its rows and columns drawn.
 * @param {Call} call
 * @param {Frame} frame
 * @param {number} id
 */
async function gatherRows(call, frame, id) {
  const page = gridRows(frame);
  if (!(await call.race(page.begin(id)))) return undefined;
  call.allow(TIME_LIMIT_MS);
  call.waitingFor = 'the grid to draw its rows';
  const deadline = performance.now() + call.remainingMs * SCROLLING_SHARE - SLICE_MS;
  await keepPainting(call);
  call.defer(() => page.end().catch(ignore));
  let records = `I${GATHERED.id}\x7fE1div\x7fArole=grid`;
  let slice;
  do {
    slice = await call.race(page.gather(SLICE_MS));
    records += slice.records;
  } while (!slice.isDone && performance.now() < deadline && records.length < RECORDS_LIMIT);
  await call.race(page.end());
  const facts = { frames: JSON.stringify([{ doc: GATHERED.doc }]), records };
  const { headers = [], rows = [] } = ask(call.session, facts, { table: GATHERED }) ?? {};
  return {
    headers,
    rows,
    hasHoles: slice.hasHoles,
    missing: slice.isDone ? slice.missing : 'there was no time or room for more',
  };
}
