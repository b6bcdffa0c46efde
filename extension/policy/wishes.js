// What an agent can ask the user for.

import { siteOf } from './hosts.js';

/** @import { Consequence } from './consequences.js' */
/** @import { Level, Power } from './levels.js' */

/** @typedef {{how: 'link' | 'signIn' | 'frame', from: string}} Via How a page of the site `from` led to another site. */

/**
 * @typedef {object} Confirmation
 * @property {'confirm'} kind
 * @property {string} site
 * @property {Consequence} consequence
 * @property {'click' | 'key' | 'drop' | 'upload' | 'dialog' | 'secret' | 'tool'} how
 * @property {string} [what] The key, or the name of the files, the secret or the tool.
 * @property {string} [name] Of the control.
 * @property {string} [row]
 * @property {string} [dialog]
 * @property {string[]} [ticked]
 * @property {[label: string, value: string][]} [values]
 * @property {string} [picture]
 */

/**
 * @typedef {{kind: 'site', sites: string[], level: Level, scripts?: boolean, reason?: string, via?: Via}
 *   | {kind: Power, site: string}
 *   | {kind: 'tab' | 'pick', reason: string}
 *   | {kind: 'teach', reason: string, started: boolean}
 *   | {kind: 'secret', site: string, label: string, field: string}
 *   | Confirmation} Wish
 */

/**
 * @param {string} from The address of a page.
 * @param {string} to Where it leads.
 * @returns {Via | undefined}
 */
export function viaLink(from, to) {
  const site = siteOf(from);
  const isSignIn = /\b(o?auth\w*|log[-_]?in|sign[-_]?in|sso|saml2?|accounts?|passport)\b/i.test(to.split(/[?#]/)[0]);
  return site ? { how: isSignIn ? 'signIn' : 'link', from: site } : undefined;
}

const DEEDS = {
  pay: 'paying',
  send: 'sending',
  delete: 'deleting',
  publish: 'publishing',
  account: 'changing an account',
};

/** @param {string} site */
const spell = (site) => (site === 'localhost' ? 'local servers' : site);

/**
 * For the agent. It completes "Waiting for the user to …".
 * @param {Wish} wish
 */
export function spellWish(wish) {
  switch (wish.kind) {
    case 'site':
      return `allow ${wish.sites.map(spell).join(', ')}`;
    case 'scripts':
      return `allow scripts on ${spell(wish.site)}`;
    case 'credentials':
      return `allow reading and changing the cookies and sign-in headers of ${spell(wish.site)}`;
    case 'clipboard':
      return `allow pasting their clipboard on ${spell(wish.site)}`;
    case 'confirm':
      return `allow ${DEEDS[wish.consequence]}${wish.name ? ` with ${JSON.stringify(wish.name)}` : ''} on ${wish.site}`;
    case 'secret':
      return `type ${JSON.stringify(wish.label)} for ${wish.site}`;
    case 'tab':
      return 'lend a tab';
    case 'pick':
      return 'point at an element';
    case 'teach':
      return wish.started ? 'show the steps and press Done' : 'press Start';
  }
}
