// The Core Web Vitals of this document, from the entries that the browser has buffered. https://web.dev/articles/vitals

import { idOf } from './elements.js';

/** The browser buffers only interactions of 104 ms or more. From the first measurement on, shorter ones count too. */
const MAX_EVENTS = 1000;
/** @type {any[]} */
const events = [];
const eventObserver = new PerformanceObserver((list) => {
  events.push(...list.getEntries().filter((entry) => /** @type {any} */ (entry).interactionId));
  if (events.length > MAX_EVENTS) events.sort((first, second) => second.duration - first.duration).length = MAX_EVENTS;
});
eventObserver.observe(
  /** @type {PerformanceObserverInit} */ ({ type: 'event', buffered: true, durationThreshold: 16 }),
);

/**
 * @param {string} type
 * @returns {any[]}
 */
function buffered(type) {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type, buffered: true });
  const entries = observer.takeRecords();
  observer.disconnect();
  return entries;
}

/** @param {Node | null | undefined} node */
function idsOf(node) {
  const element = node instanceof Element ? node : node?.parentElement;
  return element?.isConnected ? [idOf(element)] : [];
}

/** The worst burst: shifts under 1 s apart, for at most 5 s. */
function layoutShift() {
  /** @type {any[][]} */
  const bursts = [];
  for (const shift of buffered('layout-shift').filter(({ hadRecentInput }) => !hadRecentInput)) {
    const last = bursts.at(-1);
    if (last && shift.startTime - last.at(-1).startTime < 1000 && shift.startTime - last[0].startTime < 5000) {
      last.push(shift);
    } else {
      bursts.push([shift]);
    }
  }
  const total = (/** @type {any[]} */ shifts) => shifts.reduce((sum, { value }) => sum + value, 0);
  const worst = bursts.sort((first, second) => total(second) - total(first))[0] ?? [];
  const sources = worst.toSorted((first, second) => second.value - first.value).flatMap((shift) => shift.sources);
  return { value: total(worst), ids: [...new Set(sources.flatMap(({ node }) => idsOf(node)))].slice(0, 3) };
}

/** The slowest interaction, leaving out one for each fifty. */
function interaction() {
  events.push(...eventObserver.takeRecords());
  const all = [...events, ...buffered('first-input')].filter(({ interactionId }) => interactionId);
  all.sort((first, second) => second.duration - first.duration);
  const interactions = [...Map.groupBy(all, (entry) => entry.interactionId).values()];
  const count = /** @type {any} */ (performance).interactionCount ?? interactions.length;
  const entries = interactions[Math.min(interactions.length - 1, Math.floor(count / 50))];
  return entries && { value: entries[0].duration, ids: entries.flatMap(({ target }) => idsOf(target)).slice(0, 1) };
}

export function measure() {
  const [navigation] = buffered('navigation');
  const since = (/** @type {number} */ time) => Math.max(0, time - (navigation?.activationStart ?? 0));
  const firstPaint = buffered('paint').find(({ name }) => name === 'first-contentful-paint');
  const largest = buffered('largest-contentful-paint').at(-1);
  return {
    lcp: largest && { value: since(largest.startTime), ids: idsOf(largest.element) },
    cls: layoutShift(),
    inp: interaction(),
    fcp: firstPaint && { value: since(firstPaint.startTime), ids: [] },
    ttfb: navigation && { value: since(navigation.responseStart), ids: [] },
  };
}
