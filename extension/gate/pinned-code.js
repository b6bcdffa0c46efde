// Chrome holds commands back during a navigation and gives them to the next document, whatever its site, and its
// contexts are numbered anew. Only a unique id keeps code in the context that was checked.

import { asFailure, CdpFailure } from '../base/failure.js';

/** @import { Failure } from '../base/failure.js' */
/** @import { Done, Tab } from '../browser/tab.js' */

/**
 * @typedef {object} Code
 * @property {string} method
 * @property {string | undefined} sessionId
 * @property {() => unknown} pin The parameters to send now, with a unique context; nothing while there is none.
 * @property {() => Failure} gone What to say where it ran nowhere.
 * @property {boolean} [staysPut] It is meant for one context, so the next document does not get it.
 * @property {() => unknown} [readmit] Throws where the next document may not have it.
 */

const MAX_TRIES = 5;

/**
 * Sends code, and again to the next document only if it never ran.
 * @param {Tab} tab
 * @param {Code} code
 * @param {Done} done
 */
export function sendPinned(tab, code, done, tries = code.staysPut ? 1 : MAX_TRIES) {
  const { method, sessionId } = code;
  const again = async () => {
    if (tries === 1) throw code.gone();
    // A round trip lets the events of the new document arrive.
    await tab.send('Page.getFrameTree', undefined, sessionId);
    await code.readmit?.();
    sendPinned(tab, code, done, tries - 1);
  };
  const missed = () => void again().catch((error) => done(asFailure(error)));
  const params = code.pin();
  if (!params) return missed();
  tab.sendInOrder(method, params, sessionId, (failure, result) => {
    const neverRan = failure instanceof CdpFailure && /uniqueContextId not found/.test(failure.refusal.message);
    return neverRan ? missed() : done(failure, result);
  });
}
