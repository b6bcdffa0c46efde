// `set credentials`. They stay in the worker's memory, and go to one server only.

import { ignore } from '../../base/failure.js';
import { intercept, isUrlOpen, PRIORITY, rememberSecrets } from '../../gate/index.js';

/** @import { Tab } from '../../gate/index.js' */
/** @import { Ops } from '../../generated/contract.js' */

/** @type {WeakMap<Tab, () => Promise<void>>} */
const removers = new WeakMap();

/**
 * @param {Tab} tab
 * @param {Ops['setCredentials']['params']} params
 */
export async function setCredentials(tab, { username, password }) {
  rememberSecrets(tab.session, [password]);
  /** @type {string | undefined} */
  let server;
  /** A second challenge to one request means that they were refused. */
  const tried = new Set();
  const remove = intercept(tab, {
    priority: PRIORITY.route,
    patterns: [{}],
    handle: () => false,
    handleAuth({ requestId, request, frameId, resourceType, authChallenge }, sessionId) {
      const origin = URL.parse(request.url)?.origin;
      const isPage = resourceType === 'Document' && frameId === tab.mainFrameId;
      const isTabsOwn = isPage || origin === tab.mainFrame?.origin;
      if (authChallenge.source === 'Proxy' || !isUrlOpen(tab.session, request.url)) return false;
      if (isTabsOwn) server ??= origin;
      if (origin !== server) return false;
      const isRefused = tried.delete(requestId);
      if (isRefused) tab.note('the server refused the credentials');
      else tried.add(requestId);
      const authChallengeResponse = isRefused
        ? { response: /** @type {const} */ ('CancelAuth') }
        : { response: /** @type {const} */ ('ProvideCredentials'), username, password };
      tab.send('Fetch.continueWithAuth', { requestId, authChallengeResponse }, sessionId).catch(ignore);
      return true;
    },
  });
  await Promise.all([remove.ready, forgetCredentials(tab)]);
  removers.set(tab, remove);
}

/** @param {Tab} tab */
export async function forgetCredentials(tab) {
  await removers.get(tab)?.();
  removers.delete(tab);
}
