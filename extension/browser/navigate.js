// Chrome takes an extension's navigation for a page's, which a later one of the page's own cancels. A typed address wins.

import { Emitter } from '../base/emitter.js';
import { isBlank } from '../policy/sites.js';
import { goBlank } from './blank.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Tab } from './tab.js' */

const MAX_TRIES = 4;

/**
 * We are about to send a tab to an address. `ended` says whether it went.
 * @type {Emitter<[tab: Tab, ended: Promise<boolean>]>}
 */
export const navigating = new Emitter();

/**
 * The address must have passed the gate.
 * @param {Tab} tab
 * @param {Protocol.Page.NavigateRequest} params
 * @returns {Promise<Protocol.Page.NavigateResponse>}
 */
export async function navigatePage(tab, params) {
  if (isBlank(params.url)) return goBlank(tab, params.url);
  const turn = ++tab.navigationsAsked;
  for (let tries = 1; ; tries++) {
    let pageAsked = false;
    const stop = tab.on('Page.frameRequestedNavigation', ({ frameId, disposition }) => {
      pageAsked ||= frameId === tab.mainFrameId && disposition === 'currentTab';
    });
    /** @type {PromiseWithResolvers<boolean>} */
    const { promise: ended, resolve } = Promise.withResolvers();
    navigating.emit(tab, ended);
    const sent = tab.send('Page.navigate', params);
    resolve(sent.then(({ errorText }) => !errorText).catch(() => false));
    const result = await sent.finally(stop);
    const hasLost = pageAsked && result.errorText === 'net::ERR_ABORTED' && !result.isDownload;
    if (!hasLost || tries === MAX_TRIES || turn !== tab.navigationsAsked) return result;
  }
}
