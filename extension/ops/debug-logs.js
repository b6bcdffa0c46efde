// The ops of `console`, `errors` and `network`.

import { consoleOf } from '../debug/console.js';
import { flushConsole } from '../debug/console-limiter.js';
import { Har, harEntry, hars } from '../debug/har.js';
import { maskNamedFields } from '../debug/masking.js';
import { headersOf, maskBody, requestBodyOf, responseBodyOf, summaryOf } from '../debug/request-view.js';
import { requestsOf } from '../debug/requests.js';
import { setRoutes } from '../debug/routes.js';
import { maskerFor } from '../debug/secrets.js';
import { stayAttached } from '../debug/stay-attached.js';
import { askBriefly, isStillOpen } from '../debug/visibility.js';
import { Failure } from '../failure.js';
import { requireGrant } from '../gate/admit.js';
import { hasGrant } from '../gate/sites.js';
import { enterAnyTab } from '../tabs/loading.js';
import { quote } from '../text.js';

/** @import { Tab } from '../tabs/tab.js' */

/**
 * @template {{page: string, frame?: string}} Item
 * @param {Tab} tab
 * @param {Item[]} items
 */
function stillOpen(tab, items) {
  return items.filter((item) => isStillOpen(tab, item));
}

/** @param {Tab} tab */
function runningHar(tab) {
  const har = hars.get(tab);
  if (har) return har;
  throw new Failure('bad_usage', 'This tab is not collecting a HAR.', 'Start with `network har start`.');
}

/** @type {Record<string, import('../link/pipeline.js').Op>} */
export const logOps = {
  console: {
    access: 'read',
    needs: 'tab',
    shares: true,
    async run({ tab }, { onlyErrors, clear }) {
      const [mask] = await Promise.all([maskerFor(tab), askBriefly(tab, () => flushConsole(tab))]);
      const log = consoleOf(tab);
      const hide = (/** @type {string} */ text) => mask(maskNamedFields(text));
      const messages = stillOpen(tab, log.messages)
        .filter(({ type }) => !onlyErrors || type === 'error')
        .map(({ key: _key, order: _order, ...message }) => ({
          ...message,
          text: hide(message.text),
          page: hide(message.page),
          frame: message.frame && hide(message.frame),
          location: message.location && hide(message.location),
          stack: message.stack.map(hide),
        }));
      const { dropped, flooded } = log;
      if (clear) log.clear(!!onlyErrors);
      return { messages, dropped, flooded };
    },
  },
  requests: {
    access: 'read',
    needs: 'tab',
    shares: true,
    // A page that failed to load has requests too.
    leavesPage: true,
    async run({ tab }, { clear }) {
      const mask = await maskerFor(tab);
      const log = requestsOf(tab);
      const { dropped, flooded } = log;
      const requests = stillOpen(tab, log.requests).map((request) => summaryOf(request, mask));
      if (clear) log.clear();
      return { requests, dropped, flooded };
    },
  },
  request: {
    access: 'read',
    needs: 'tab',
    shares: true,
    leavesPage: true,
    async run(call, { id, credentials }) {
      const { tab } = call;
      const request = stillOpen(tab, requestsOf(tab).list.items).find((each) => each.id === id);
      if (!request) {
        throw new Failure('not_found', `This tab has no request ${quote(id)}.`, 'List them with `network requests`.');
      }
      if (credentials) await requireGrant(call, 'credentials', request.url);
      const [mask, sent, received] = await Promise.all([
        maskerFor(tab),
        requestBodyOf(tab, request),
        responseBodyOf(tab, request),
      ]);
      return {
        ...summaryOf(request, mask),
        ...headersOf(tab, request, mask, !!credentials),
        initiator: request.initiator && mask(maskNamedFields(request.initiator)),
        requestBody: maskBody(sent, (text) => mask(maskNamedFields(text))),
        responseBody: maskBody(received, mask),
      };
    },
  },
  route: {
    access: 'act',
    needs: 'session',
    async run(call, { url, answer }) {
      const tab = await enterAnyTab(call);
      await setRoutes(tab, [...(tab.record.routes ?? []).filter((route) => route.url !== url), { url, answer }]);
    },
  },
  unroute: {
    access: 'act',
    needs: 'tab',
    leavesPage: true,
    async run({ tab }, { url }) {
      const { routes = [] } = tab.record;
      const kept = routes.filter((route) => typeof url === 'string' && route.url !== url);
      if (typeof url === 'string' && kept.length === routes.length) {
        const patterns = routes.map((route) => quote(route.url)).join(', ');
        throw new Failure('not_found', `No route has the pattern ${quote(url)}.`, `The tab has ${patterns || 'none'}.`);
      }
      await setRoutes(tab, kept);
      return routes.length - kept.length;
    },
  },
  harStart: {
    access: 'navigate',
    needs: 'session',
    async run(call) {
      const tab = await enterAnyTab(call);
      if (hars.has(tab)) {
        throw new Failure('bad_usage', 'This tab is already collecting a HAR.', 'Save it with `network har stop`.');
      }
      hars.set(tab, new Har());
      stayAttached(tab, 'har', () => hars.has(tab));
    },
  },
  harRead: {
    access: 'read',
    needs: 'tab',
    leavesPage: true,
    async run(call, { credentials }) {
      const { tab } = call;
      const har = runningHar(tab);
      if (credentials) await requireGrant(call, 'credentials', tab.mainFrame.url);
      const [mask] = await Promise.all([maskerFor(tab), askBriefly(tab, () => Promise.allSettled(har.reading))]);
      for (const entry of har.entries.items.filter(({ request }) => isStillOpen(tab, request))) {
        call.emit(harEntry(tab, entry, mask, !!credentials && hasGrant(tab.session, 'credentials', entry.request.url)));
      }
      return { dropped: har.dropped };
    },
  },
  harDiscard: { access: 'read', needs: 'tab', leavesPage: true, run: ({ tab }) => void hars.delete(tab) },
};
