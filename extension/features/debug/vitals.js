// A page's Core Web Vitals.

import { ignore } from '../../base/failure.js';
import { chosenTab, enterTab, pageModule } from '../../gate/index.js';
import { reloadPage } from '../navigation/leave.js';
import { admitAddress, enterToLoad, load } from '../navigation/load.js';
import { keepPainting } from '../pictures/painting.js';
import { describe } from '../reading/locate.js';

/** @import { Call, PageModule } from '../../gate/index.js' */
/** @import { Ops } from '../../generated/contract.js' */

/** @type {PageModule<typeof import('../../page/vitals.js')>} */
const pageVitals = pageModule('vitals');

/** How long a page that has loaded may take to paint. One with no content never does. */
const PAINT_WAIT_MS = 2000;
const POLL_MS = 100;

/**
 * Measures until the page has painted and two measurements agree.
 * @param {Call} call
 */
async function vitalsOf(call) {
  const frame = call.tab.mainFrame;
  const measure = () => call.race(pageVitals(frame).measure());
  let metrics = await measure();
  for (let waited = 0, before = ''; waited < PAINT_WAIT_MS; waited += POLL_MS) {
    if (metrics.lcp && before === JSON.stringify(metrics)) break;
    before = JSON.stringify(metrics);
    await call.sleep(POLL_MS);
    metrics = await measure();
  }
  /** @type {Ops['vitals']['result']} */
  const vitals = { url: frame.url };
  for (const name of /** @type {(keyof typeof metrics)[]} */ (Object.keys(metrics))) {
    const metric = metrics[name];
    if (!metric) continue;
    const elements = [];
    for (const id of metric.ids) elements.push(await describe(call, frame, id).catch(ignore));
    vitals[name] = {
      value: metric.value,
      elements: elements.flatMap((found) => (found ? { ref: found.ref, label: found.label } : [])),
    };
  }
  return vitals;
}

/** @param {Call} call */
export async function measureVitals(call) {
  await keepPainting(call);
  return vitalsOf(call);
}

/**
 * @param {Call} call
 * @param {Ops['vitalsOfLoad']['params']} params
 */
export async function measureLoad(call, { url: typed }) {
  const url = typed && (await admitAddress(call, typed));
  await (url ? enterToLoad(call) : enterTab(call, chosenTab(call), { leavesPage: true }));
  await keepPainting(call);
  await (url ? load(call, url) : reloadPage(call));
  return vitalsOf(call);
}
