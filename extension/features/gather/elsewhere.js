// `read URL` for a web page: in a tab of its own, which is gone again afterwards.

import { ignore } from '../../base/failure.js';
import { admitUrl, closeTab, createTab, enterTab } from '../../gate/index.js';
import { load } from '../navigation/load.js';
import { keepPainting } from '../pictures/painting.js';
import { readMarkdown } from '../reading/snapshot.js';
import { msSinceNetworkActivity } from '../waiting/network-idle.js';

/** @import { Call } from '../../gate/index.js' */
/** @import { Ops } from '../../generated/contract.js' */

const IDLE_MS = 200;
const IDLE_WAIT_MS = 3000;

/**
 * @param {Call} call
 * @param {Ops['readElsewhere']['params']} params
 */
export async function readElsewhere(call, { url, read }) {
  await admitUrl(call, url);
  const tab = await createTab(call.session, { current: false });
  const close = () => tab.released || closeTab(tab).catch(ignore);
  call.defer(close);
  // Starting over would name a tab that has been closed.
  call.emitted = true;
  await enterTab(call, tab, { leavesPage: true });
  await keepPainting(call);
  await load(call, url);
  // Many pages draw their content only once their own requests are answered.
  const deadline = performance.now() + Math.min(IDLE_WAIT_MS, call.remainingMs / 2);
  while (msSinceNetworkActivity(tab) < IDLE_MS && performance.now() < deadline) await call.sleep(IDLE_MS / 4);
  const result = await readMarkdown(call, { ...read, target: undefined, pages: undefined });
  call.handlesLoss = true;
  await close();
  return result;
}
