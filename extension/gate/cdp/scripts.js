// Keeps a CDP client's worlds, bindings and scripts out of our world and out of unapproved sites.

import { Failure, ignore } from '../../base/failure.js';
import { quote } from '../../base/text.js';
import { intercept, PRIORITY } from '../../browser/interception.js';
import { isOurWorld, ourWorld } from '../../browser/worlds.js';
import { holdsHiddenFrame, isShown } from '../frames.js';
import { isAddressOpen, tellableUrl } from '../grants.js';
import { rawOf } from '../handles.js';
import { holdToScripts } from '../scripts.js';
import { notApproved } from './scope.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Tab } from '../../browser/tab.js' */
/** @import { TabHandle } from '../handles.js' */
/** @import { Command, Rule } from './scope.js' */

/**
 * Names that were found free in a tab. A binding stays defined after its removal.
 * @type {WeakMap<Tab, Set<string>>}
 */
const freeNames = new WeakMap();

/**
 * `guardScripts` never sees the request for a document that a service worker serves. So a client's script stops short in
 * such a frame, and in its blank ones, where it is of another host that shares the target of a frame around it.
 */
const UNLESS_SERVED = `(${() => {
  const host = (/** @type {string} */ origin) => window.URL.parse(origin)?.hostname;
  for (let frame = /** @type {Window} */ (window); frame !== top; frame = frame.parent) {
    const above = [...frame.location.ancestorOrigins].map(host);
    const own = host(frame.origin);
    const site = (name = '') => String(name.split('.').slice(-2));
    const joins = above.some((each) => site(each) === site(own)) && !above.includes(own);
    if (joins && frame.navigator.serviceWorker?.controller) throw new Error('tabwire keeps scripts out of this frame');
    if (!frame.frameElement) return;
  }
}})();`.replace(/\/\*.*?\*\/|\n/g, '');

/**
 * Clients add an empty script, or a comment, only so that each document gets their world.
 * @param {Pick<Command, 'method' | 'params'>} command
 */
export function isInert({ method, params }) {
  return method === 'Page.addScriptToEvaluateOnNewDocument' && /^(\/\/[ -~]*)?$/.test(params.source);
}

/** @param {unknown} name */
function checkWorldName(name) {
  if (isOurWorld(/** @type {Protocol.Runtime.ExecutionContextDescription} */ ({ name }))) {
    throw new Failure('out_of_scope', `The world ${quote(String(name))} is the extension's.`, 'Choose another name.');
  }
}

/**
 * Chrome defines a binding in every world, where it would replace a built-in that our code relies on.
 * @param {Tab} tab
 * @param {string} name
 */
async function checkBindingName(tab, name) {
  const { result } = await tab.send('Runtime.callFunctionOn', {
    functionDeclaration: '(name) => Object.hasOwn(globalThis, name) || name in EventTarget.prototype',
    uniqueContextId: (await ourWorld(tab.mainFrame)).description.uniqueId,
    arguments: [{ value: name }],
  });
  if (result.value !== false) throw nameTaken(name);
  freeNames.set(tab, (freeNames.get(tab) ?? new Set()).add(name));
}

/** @param {string} name */
function nameTaken(name) {
  return new Failure('out_of_scope', `A binding cannot have the name ${quote(name)}.`, 'Choose another name.');
}

/** @type {Record<string, Rule>} */
export const scriptRules = {
  'Page.createIsolatedWorld'({ params }) {
    checkWorldName(params.worldName);
    // Such a world could read every frame of its process. The spelling is Chrome's.
    params.grantUniveralAccess = false;
  },
  'Page.addScriptToEvaluateOnNewDocument'(command) {
    const { tab, sessionId, params } = command;
    checkWorldName(params.worldName);
    if (isInert(command)) return;
    if (params.runImmediately && holdsHiddenFrame(tab, sessionId))
      throw notApproved('The script would run in a frame of');
    // It goes on the first line, so that every other keeps its number, and after a directive, which must come first.
    params.source = String(params.source).replace(/^(\s*(['"])use strict\2)?/, `$&;${UNLESS_SERVED}`);
  },
  'Runtime.addBinding'({ tab, params }) {
    const name = String(params.name);
    checkWorldName(params.executionContextName);
    if (/^_*tabwire/i.test(name)) throw nameTaken(name);
    // No built-in has an underscore, and the libraries' own names all do.
    return name.includes('_') || freeNames.get(tab)?.has(name) ? undefined : checkBindingName(tab, name);
  },
};

/**
 * The last two labels of its host. Addresses that share a process always share these.
 * @param {string} url
 */
function roughSite(url) {
  return URL.parse(url)?.hostname.split('.').slice(-2).join('.');
}

/**
 * Chrome runs a client's script in every new document of the target. So while there is one, a document of an
 * unapproved site loads only where it is sure to get a target of its own.
 * @param {TabHandle} handle
 * @returns {() => unknown} Ends the guard.
 */
export function guardScripts(handle) {
  const tab = rawOf(handle);
  const forget = holdToScripts(tab.session);
  const stop = intercept(tab, {
    priority: PRIORITY.scripts,
    patterns: [{ resourceType: 'Document' }],
    handle({ requestId, frameId, request: { url } }, sessionId) {
      if (isAddressOpen(tab.session, url) || url === tab.detourUrl) return false;
      const frame = tab.frames.get(frameId);
      const keepsTarget = frame && isShown(frame) && (!frame.parent || frame.parent.sessionId !== frame.sessionId);
      const joinsTarget = [...tab.frames.values()].some(
        (other) => isShown(other) && roughSite(other.url) === roughSite(url),
      );
      if (!keepsTarget && !joinsTarget) return false;
      tab.note(`${tellableUrl(tab.session, url)} is not approved, and was kept from running a CDP client's script`);
      tab.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' }, sessionId).catch(ignore);
      return true;
    },
  });
  return () => {
    forget();
    return stop();
  };
}
