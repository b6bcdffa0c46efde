// Tabs between owners: those that the user lent before any agent started, and those that agents left to the user.

import { Emitter } from '../base/emitter.js';
import { Failure, ignore } from '../base/failure.js';
import { chooseTab, releaseTab } from '../browser/ownership.js';
import { siteOf } from '../policy/hosts.js';
import { refusalOf } from './grants.js';
import { readReason } from './handoff.js';
import { lendTab } from './lending.js';

/** @import { Session } from '../browser/sessions.js' */
/** @import { Ops } from '../generated/contract.js' */
/** @import { Level } from '../policy/levels.js' */
/** @import { Call } from './calls.js' */

const MAX_GIFTS = 20;

export const loose = {
  /** @type {{chromeId: number, site: string, level?: Level}[]} */
  offers: [],
  /** @type {{chromeId: number, session: string, note?: string}[]} */
  gifts: [],
};
/** @type {Emitter<[]>} */
export const looseChanged = new Emitter();

export async function loadLooseTabs() {
  Object.assign(loose, (await chrome.storage.session.get('loose')).loose);
}

/** @param {Partial<typeof loose>} changes */
function save(changes) {
  chrome.storage.session.set({ loose: Object.assign(loose, changes) });
  looseChanged.emit();
}

/**
 * @param {keyof typeof loose} list
 * @param {number} id
 */
export function forgetLoose(list, id) {
  const others = loose[list].filter(({ chromeId }) => chromeId !== id);
  if (others.length < loose[list].length) save({ [list]: others });
}

/**
 * @param {chrome.tabs.Tab} chromeTab
 * @param {Level} [level]
 */
export function offerTab({ id: chromeId = -1, url = '' }, level) {
  const site = siteOf(url);
  if (!site) throw new Failure('out_of_scope', 'Only a web page can be lent.');
  forgetLoose('offers', chromeId);
  save({ offers: [...loose.offers, { chromeId, site, level }] });
}

/** @param {Session} session One that has just started. */
export async function takeOffers(session) {
  const [taken, left] = [loose.offers, /** @type {typeof loose.offers} */ ([])];
  save({ offers: [] });
  for (const offer of taken) {
    const tab = await chrome.tabs.get(offer.chromeId).catch(ignore);
    // The user lent that site, and not wherever they have gone since.
    if (!tab?.url || siteOf(tab.url) !== offer.site) continue;
    if (refusalOf(session, tab.url)) left.push(offer);
    else
      await Promise.resolve()
        .then(() => lendTab(session, tab, offer.level))
        .catch(ignore);
  }
  save({ offers: [...left, ...loose.offers] });
}

/**
 * @param {Call} call
 * @param {Ops['tabGive']['params']} params
 */
export async function giveTab({ session, scope }, { id, note }) {
  const tab = chooseTab(session, id ?? scope.tab);
  const gift = {
    chromeId: tab.chromeId,
    session: session.name,
    note: note === undefined ? note : readReason(note, 'a note'),
  };
  await releaseTab(tab, 'was given to the user');
  forgetLoose('gifts', tab.chromeId);
  save({ gifts: [...loose.gifts, gift].slice(-MAX_GIFTS) });
  return { message: `gave ${tab.id} to the user` };
}

export function followLooseTabs() {
  chrome.tabs.onActivated.addListener(({ tabId }) => forgetLoose('gifts', tabId));
  chrome.tabs.onRemoved.addListener((id) => {
    forgetLoose('gifts', id);
    forgetLoose('offers', id);
  });
}
