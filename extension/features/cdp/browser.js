// The browser-level methods, which Chrome does not offer to extensions, for a browser that has only the session's tabs.

import { Failure } from '../../base/failure.js';
import { admitUrl, closeTab, createTab, isOwnCookie, otherSite } from '../../gate/index.js';
import { Channel } from './channel.js';
import { BROWSER_INFO, browserVersion, CONTEXT_ID, tabInfo, titledInfo } from './targets.js';

/** @import { Call, Tab } from '../../gate/index.js' */
/** @import { Attachment } from './attachment.js' */
/** @import { Pages } from './pages.js' */

/** @typedef {Attachment & {client: {pages: Pages, disconnectSoon(): void}}} Sender */

/**
 * @typedef {object} BrowserMethod
 * @property {'read' | 'navigate' | 'act'} access
 * @property {(from: Sender, params: any, call: Call) => object | undefined | void} run
 */

const MAX_ATTACHMENTS = 2000;
const WINDOW = { windowId: 1, bounds: { left: 0, top: 0, width: 1280, height: 720, windowState: 'normal' } };

/** @type {(run: BrowserMethod['run']) => BrowserMethod} */
const reads = (run) => ({ access: 'read', run });
/** Clients send these as a matter of course. The window and the downloads folder are the user's, and stay as they are. */
const withoutEffect = reads(() => {});

/**
 * Sends a page's method through the gate.
 * @param {Call} call
 * @param {Tab} tab
 * @param {string} method
 * @param {object} params
 * @returns {Promise<any>}
 */
function runOn(call, tab, method, params) {
  call.tab = tab;
  return new Promise((resolve, reject) =>
    new Channel(tab, undefined, () => false).run(call, method, params, (failure, result) =>
      failure ? reject(failure) : resolve(result),
    ),
  );
}

/**
 * @param {Sender} from
 * @param {unknown} targetId
 */
function attachTo(from, targetId) {
  if (from.client.attachments.size >= MAX_ATTACHMENTS) {
    throw new Failure('too_large', `This client already has ${MAX_ATTACHMENTS} CDP sessions.`);
  }
  return { sessionId: from.client.pages.attachTo(from, targetId).id };
}

/** @param {{flatten?: boolean}} params */
function requireFlat({ flatten }) {
  if (!flatten) throw new Failure('unsupported', 'Only flat CDP sessions are supported.', 'Pass flatten: true.');
}

/** @type {Record<string, BrowserMethod>} */
export const browserMethods = {
  'Browser.getVersion': reads(browserVersion),
  'Browser.close': reads(({ client }) => client.disconnectSoon()),
  'Browser.getWindowForTarget': reads(() => WINDOW),
  'Browser.getWindowBounds': reads(() => ({ bounds: WINDOW.bounds })),
  'Browser.setWindowBounds': withoutEffect,
  'Browser.setDownloadBehavior': withoutEffect,
  'Runtime.runIfWaitingForDebugger': reads((from) => from.setUp.resolve()),
  'Target.activateTarget': withoutEffect,
  'Target.getBrowserContexts': reads(() => ({ browserContextIds: [], defaultBrowserContextId: CONTEXT_ID })),
  'Target.createBrowserContext': reads(() => {
    const hint = 'Use the default one, as in browser.contexts()[0].newPage(), or `tabwire launch` for fresh cookies.';
    throw new Failure('unsupported', "New browser contexts are unsupported: tabs live in the user's profile.", hint);
  }),
  'Target.setDiscoverTargets': reads((from, params) => from.client.pages.setDiscovery(from, params)),
  'Target.setAutoAttach': reads((from, params) => {
    if (params.autoAttach) requireFlat(params);
    from.client.pages.setAutoAttach(from, params);
  }),
  'Target.getTargets': reads(async ({ client }) => ({
    targetInfos: [
      ...(await Promise.all([...client.pages.shown.values()].map(titledInfo))),
      ...client.pages.workers.infos,
    ],
  })),
  'Target.getTargetInfo': reads(async ({ client, info }, { targetId = info.targetId }) => {
    if (targetId === BROWSER_INFO.targetId) return { targetInfo: BROWSER_INFO };
    const worker = [info, ...client.pages.workers.infos].find((each) => each.targetId === targetId);
    if (worker?.type.endsWith('worker')) return { targetInfo: worker };
    const frame = client.pages.find(targetId);
    return { targetInfo: frame.id === targetId ? await titledInfo(frame) : tabInfo(frame) };
  }),
  'Target.attachToBrowserTarget': reads((from) => attachTo(from, BROWSER_INFO.targetId)),
  'Target.attachToTarget': reads((from, params) => {
    requireFlat(params);
    return attachTo(from, params.targetId);
  }),
  'Target.detachFromTarget': reads(({ client }, { sessionId }) => {
    const attachment = sessionId && client.attachments.get(sessionId);
    if (!attachment) throw new Failure('not_found', 'No session with given id');
    attachment.end();
  }),
  'Target.createTarget': {
    access: 'navigate',
    async run({ client }, { url: wanted }, call) {
      const url = URL.parse(wanted || 'about:blank')?.href;
      if (!url) throw new Failure('bad_usage', 'Cannot navigate to invalid URL.');
      await admitUrl(call, url);
      const tab = await createTab(call.session);
      await client.pages.follow(tab);
      if (url !== 'about:blank') await runOn(call, tab, 'Page.navigate', { url });
      return { targetId: tab.mainFrameId };
    },
  },
  'Target.closeTarget': {
    access: 'navigate',
    async run({ client }, { targetId }, call) {
      const { tab, parent } = client.pages.find(targetId);
      if (parent) throw new Failure('bad_usage', 'Specified target does not support closing');
      call.tab = tab;
      const closing = closeTab(tab);
      call.session.current ??= call.session.tabs.at(-1)?.id;
      await closing;
      return { success: true };
    },
  },
  'Storage.getCookies': reads(async ({ client }, _, call) => {
    const cookies = new Map();
    for (const tab of [...client.pages.shown.keys()]) {
      for (const cookie of (await runOn(call, tab, 'Network.getCookies', {})).cookies) {
        cookies.set(JSON.stringify([cookie.name, cookie.domain, cookie.path, cookie.partitionKey]), cookie);
      }
    }
    return { cookies: [...cookies.values()] };
  }),
  'Storage.setCookies': {
    access: 'act',
    async run({ client }, { cookies }, call) {
      if (!Array.isArray(cookies)) throw new Failure('bad_usage', 'cookies must be a list.');
      const tabs = [...client.pages.shown.keys()];
      const byTab = Map.groupBy(cookies, (cookie) => tabs.find((tab) => isOwnCookie(tab, cookie)));
      if (byTab.has(undefined)) throw otherSite('Each cookie');
      for (const [tab, own] of byTab)
        await runOn(call, /** @type {Tab} */ (tab), 'Network.setCookies', { cookies: own });
    },
  },
};
