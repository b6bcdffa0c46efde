// The last defence against a flood that the page's limiter cannot see: its domain is switched off for a moment.

import { Emitter } from '../../base/emitter.js';
import { ignore } from '../../base/failure.js';
import { sleep } from '../../base/sleep.js';
import { NETWORK_BUFFERS } from '../attach.js';
import { onCdp, publishCdp } from '../events.js';

/** @import { Tab } from '../tab.js' */

/** @typedef {'Runtime' | 'Network' | 'Log'} Domain */

/** A target may send this many at once, and then so many each second. Attaching replays up to 1,000. */
const BURST = 3000;
const PER_SECOND = 1000;
const REST_MS = 1000;
/** Requests that are heard of sooner than this hold nobody up, however many they are, and are worth keeping. */
const MAX_LAG_MS = 1000;
const IDLE_ANSWER_MS = 100;
const MAX_DRAIN_MS = 30_000;

/** Chrome logs a worker's exceptions late, in a burst that is too quick to cut. So the worker says this beforehand. */
export const FLOOD_WARNING = 'tabwire does not list the flood of exceptions in this worker, such as:';

/** @type {Emitter<[Tab, Domain]>} Events were lost that nobody counted. */
export const floodCut = new Emitter();

/** @type {Emitter<[tab: Tab, sessionId: string | undefined]>} What was set through that domain is lost. */
export const networkRestarted = new Emitter();

/** @type {WeakMap<Tab, Map<string, {left: number, at: number, resting: boolean}>>} */
const budgets = new WeakMap();

/** @type {Record<Domain, (tab: Tab, sessionId: string | undefined) => Promise<unknown>>} */
const resume = {
  async Runtime(tab, sessionId) {
    // Enabling reports the contexts that live, but not those that went in the meantime.
    const gone = new Map([...tab.contexts].filter(([, context]) => context.sessionId === sessionId));
    const stop = tab.on('Runtime.executionContextCreated', ({ context }) => gone.delete(context.uniqueId));
    await tab.send('Runtime.discardConsoleEntries', undefined, sessionId).catch(ignore);
    await tab.send('Runtime.enable', undefined, sessionId).finally(stop);
    for (const [executionContextUniqueId, { description }] of gone) {
      const event = { executionContextId: description.id, executionContextUniqueId };
      publishCdp(tab, 'Runtime.executionContextDestroyed', event, sessionId);
    }
  },
  async Network(tab, sessionId) {
    await tab.send('Network.enable', NETWORK_BUFFERS, sessionId);
    await networkRestarted.require(tab, sessionId);
  },
  async Log(tab, sessionId) {
    await drainWorkers(tab, sessionId);
    await tab.send('Log.clear', undefined, sessionId);
    await tab.send('Log.enable', undefined, sessionId);
  },
};

/**
 * Waits until nothing is on its way between a page and its workers: until both answer at once, twice in a row.
 * @param {Tab} tab
 * @param {string | undefined} sessionId
 */
async function drainWorkers(tab, sessionId) {
  const turn = { expression: 'new Promise((resolve) => setTimeout(resolve))', awaitPromise: true, silent: true };
  const until = Date.now() + MAX_DRAIN_MS;
  for (let idle = 0; idle < 2 && tab.workers.size > 0 && Date.now() < until; ) {
    const from = Date.now();
    const turns = [...tab.workers.keys()].map((worker) => tab.send('Runtime.evaluate', turn, worker));
    await Promise.race([Promise.allSettled(turns), sleep(REST_MS)]);
    await tab.send('Log.clear', undefined, sessionId);
    idle = Date.now() - from < IDLE_ANSWER_MS ? idle + 1 : 0;
  }
}

/**
 * @param {Tab} tab
 * @param {Domain} domain
 * @param {string | undefined} sessionId
 */
async function rest(tab, domain, sessionId) {
  floodCut.emit(tab, domain);
  await tab.send(`${domain}.disable`, undefined, sessionId);
  await sleep(REST_MS);
  await resume[domain](tab, sessionId);
}

/**
 * @param {Tab} tab
 * @param {Domain} domain
 * @param {string | undefined} sessionId
 * @param {number} time When the page sent the event. A busy worker takes events in slowly, however fast they come.
 */
function spend(tab, domain, sessionId, time, cost = 1) {
  const all = budgets.get(tab) ?? new Map();
  const key = `${sessionId} ${domain}`;
  const budget = all.get(key) ?? { left: BURST, at: time, resting: false };
  budgets.set(tab, all.set(key, budget));
  budget.left = Math.min(BURST, budget.left + (Math.max(0, time - budget.at) * PER_SECOND) / 1000) - cost;
  budget.at = Math.max(budget.at, time);
  if (budget.left > 0 || budget.resting) return;
  if (domain === 'Network' && Date.now() - time < MAX_LAG_MS) return;
  // Switching Network off would also put an offline tab back online, and let service workers past the allowed domains.
  if (domain === 'Network' && (tab.record.isOffline || tab.session.allowedDomains)) return;
  budget.resting = true;
  const rested = rest(tab, domain, sessionId)
    .catch(ignore)
    .then(() => void Object.assign(budget, { left: BURST / 3, at: Date.now(), resting: false }));
  // Without Runtime a command cannot find its way into a new document, so commands wait as for an attachment.
  if (domain === 'Runtime' && !sessionId) tab.attachment &&= tab.attachment.then(() => rested);
}

export function cutFloods() {
  onCdp('Runtime.consoleAPICalled', (tab, { timestamp }, sessionId) => spend(tab, 'Runtime', sessionId, timestamp));

  onCdp('Runtime.exceptionThrown', (tab, { timestamp }, sessionId) => spend(tab, 'Runtime', sessionId, timestamp));

  onCdp('Network.requestWillBeSent', (tab, { wallTime }, sessionId) =>
    spend(tab, 'Network', sessionId, wallTime * 1000),
  );

  onCdp('Log.entryAdded', (tab, { entry }, sessionId) =>
    spend(tab, 'Log', sessionId, entry.timestamp, entry.text.startsWith(FLOOD_WARNING) ? BURST : 1),
  );

  onCdp('Target.detachedFromTarget', (tab, { sessionId }) => {
    for (const domain of Object.keys(resume)) budgets.get(tab)?.delete(`${sessionId} ${domain}`);
  });
}
