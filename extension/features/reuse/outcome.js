// What a step led to in its tab, as far as a replay can check it.

/** @import { Call, Tab } from '../../gate/index.js' */
/** @import { LastingLocator, RecordedStep } from '../../generated/contract.js' */

const HARMLESS_METHODS = /^(GET|HEAD|OPTIONS)$/;
const OWN_TYPES = /^(Document|XHR|Fetch)$/;

/**
 * Notes, in the step that `current` gives at the time, the first change that the page asks of its own server.
 * @param {Call} call
 * @param {Tab} tab
 * @param {() => RecordedStep | undefined} current
 */
export function watchSending(call, tab, current) {
  /** @type {Map<string, () => void>} */
  const running = new Map();
  call.defer(
    tab.on(
      'Network.requestWillBeSent',
      ({ requestId, request: { method, url }, type, redirectResponse, documentURL }) => {
        if (redirectResponse) return running.get(requestId)?.();
        const step = current();
        if (!step || HARMLESS_METHODS.test(method) || !OWN_TYPES.test(type ?? '')) return;
        if (URL.parse(url)?.origin !== URL.parse(documentURL)?.origin) return;
        running.set(requestId, () => (step.outcome.sent ??= { method, url: url.replace(/[?#].*/s, '') }));
      },
    ),
  );
  call.defer(
    tab.on('Network.responseReceived', ({ requestId, response }) => {
      if (response.status < 400) running.get(requestId)?.();
      running.delete(requestId);
    }),
  );
}

/**
 * @param {RecordedStep} step
 * @param {string} url The tab's address after it.
 */
export function noteAddress(step, url) {
  const pageOf = (/** @type {string} */ address) => address.replace(/[?#].*/s, '');
  const hasMoved = step.op === 'open' || pageOf(url) !== pageOf(step.url);
  if (hasMoved && /^https?:/.test(url)) step.outcome.url = pageOf(url);
}

/**
 * @param {string} op
 * @param {Record<string, unknown>} params
 * @param {string} tabId
 * @param {string} url
 * @returns {RecordedStep}
 */
export function newStep(op, params, tabId, url) {
  return { op, params, tabId, url, locators: {}, outcome: { notices: [], rowTexts: [] } };
}

/**
 * The name under which a replay asks for what a secret field held.
 * @param {LastingLocator} [locator]
 */
export function secretName(locator) {
  const own = locator?.finders.at(-1);
  const label = own && 'name' in own ? own.name : undefined;
  return (
    label
      ?.toLowerCase()
      .match(/[a-z\d]+/g)
      ?.join('-')
      .slice(0, 40) ?? 'password'
  );
}
