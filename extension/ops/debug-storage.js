// The ops of `cookies`, `storage` and `state`.

import { cookiesOf, deleteCookie, portable, reaches, setCookie } from '../debug/cookies.js';
import { maskerFor } from '../debug/secrets.js';
import { loadState, saveState } from '../debug/state.js';
import { pageStorage, unlessRefused } from '../debug/storage.js';
import { Failure } from '../failure.js';
import { admitUrl, requireGrant } from '../gate/admit.js';
import { REDACTED } from '../gate/cdp-credentials.js';
import { enterAnyTab } from '../tabs/loading.js';
import { quote } from '../text.js';

/** @import { Call } from '../link/call.js' */

/**
 * @param {Call} call
 * @param {string} [address] By default, the page's.
 */
function siteOf({ tab }, address = tab.mainFrame.unreachableUrl ?? tab.mainFrame.url) {
  const url = URL.parse(address);
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new Failure('bad_usage', `${quote(address)} is not a site, so it has no cookies.`, 'Open the site first.');
}

/** @type {Record<string, import('../link/pipeline.js').Op>} */
export const storageOps = {
  cookies: {
    access: 'read',
    needs: 'tab',
    async run(call, { redact }) {
      const { href, hostname } = siteOf(call);
      if (!redact) await requireGrant(call, 'credentials', href);
      const [cookies, mask] = await Promise.all([cookiesOf(call.tab, [hostname]), maskerFor(call.tab)]);
      return { cookies: cookies.map((each) => ({ ...portable(each), value: redact ? REDACTED : mask(each.value) })) };
    },
  },
  cookieSet: {
    access: 'act',
    needs: 'session',
    async run(call, { url, domain: wanted, ...cookie }) {
      const tab = await enterAnyTab(call);
      const { href, hostname } = siteOf(call, url ?? undefined);
      const domain = wanted ? wanted.toLowerCase().replace(/^\.?/, wanted === hostname ? '' : '.') : hostname;
      if (!reaches(domain, hostname)) {
        const message = `A cookie for ${quote(wanted)} would not go to ${hostname}.`;
        throw new Failure('out_of_scope', message, 'Name its site with --url.');
      }
      await admitUrl(call, href);
      await requireGrant(call, 'credentials', href);
      await setCookie(tab, { ...cookie, domain });
      return domain;
    },
  },
  cookiesClear: {
    access: 'act',
    needs: 'tab',
    async run(call, { name }) {
      const { href, hostname } = siteOf(call);
      await requireGrant(call, 'credentials', href);
      const all = await cookiesOf(call.tab, [hostname]);
      const cookies = all.filter((cookie) => typeof name !== 'string' || cookie.name === name);
      await Promise.all(cookies.map((cookie) => deleteCookie(call.tab, cookie)));
      return [cookies.length, hostname];
    },
  },
  storageRead: {
    access: 'read',
    needs: 'tab',
    async run({ tab }, { area, key }) {
      const [read, mask] = await Promise.all([pageStorage(tab.mainFrame).read(area), maskerFor(tab)]);
      const items = unlessRefused(read).filter(({ name }) => typeof key !== 'string' || name === key);
      if (typeof key === 'string' && items.length === 0) {
        throw new Failure('not_found', `The ${area} storage has no key ${quote(key)}.`);
      }
      return Object.fromEntries(items.map(({ name, value }) => [name.toWellFormed(), mask(value).toWellFormed()]));
    },
  },
  storageWrite: {
    access: 'act',
    needs: 'tab',
    run: async ({ tab }, { area, key, value }) =>
      unlessRefused(await pageStorage(tab.mainFrame).write(area, [{ name: key, value }])),
  },
  storageClear: {
    access: 'act',
    needs: 'tab',
    run: async ({ tab }, { area, key }) =>
      unlessRefused(await pageStorage(tab.mainFrame).remove(area, key ?? undefined)),
  },
  stateSave: { access: 'read', needs: 'tab', run: saveState },
  stateLoad: {
    access: 'act',
    needs: 'session',
    async run(call, state) {
      await enterAnyTab(call);
      return loadState(call, state);
    },
  },
};
