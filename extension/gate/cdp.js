// The gate for raw CDP: what every command must pass, and what may be told of its result.

import { Failure, ignore } from '../failure.js';
import { pageWorld } from '../worlds/world.js';
import { admitUrl } from './admit.js';
import { auditPlace } from './audit.js';
import { cookieRules } from './cdp-cookies.js';
import { inputRules } from './cdp-input.js';
import { ACROSS_FRAMES, accessOf } from './cdp-methods.js';
import { networkRules } from './cdp-network.js';
import {
  contextById,
  contextOfObject,
  hiddenFrames,
  holdsHiddenFrame,
  isAddressOpen,
  isShown,
  isUsable,
  pruneNode,
  rootOf,
  tellableFrame,
} from './cdp-scope.js';
import { isInert, scriptRules } from './cdp-scripts.js';
import { dropHeldNavigation } from './held.js';
import { isPaused, pauseFailure } from './pause.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Call } from '../link/call.js' */
/** @import { Session } from '../sessions/store.js' */
/** @import { Tab } from '../tabs/tab.js' */

/**
 * @typedef {object} Command
 * @property {Call} call
 * @property {Tab} tab
 * @property {string | undefined} sessionId
 * @property {string} method
 * @property {any} params The gate may rewrite them.
 */

/**
 * A method's own conditions. It returns a promise only where it must wait, since that lets later commands overtake.
 * @typedef {(command: Command) => Promise<unknown> | undefined | void} Rule
 */

/** These work whatever the tab shows now. */
export const LEAVES_PAGE = new Set(['Page.navigate', 'Page.navigateToHistoryEntry', 'Page.close']);

const OBJECT_KEYS = ['objectId', 'promiseObjectId', 'prototypeObjectId', 'errorObjectId'];
const MAX_CHECKED_NODES = 1000;

/** @param {string} what */
export function notApproved(what) {
  return new Failure('out_of_scope', `${what} a site that is not approved.`, 'Open that site first, to ask the user.');
}

/** Chrome's own words, which clients take to mean that a navigation came between. */
const noContext = () => new Failure('out_of_scope', 'Cannot find context with specified id');

/**
 * @param {Session} session
 * @param {'read' | 'navigate' | 'act'} access
 * @param {string} method
 */
export function admitAccess(session, access, method) {
  if (isPaused(session)) throw pauseFailure(session);
  if (session.readOnly && access === 'act') {
    throw new Failure('out_of_scope', `This session is read-only, and ${method} can change the page.`);
  }
}

/**
 * Asks the user only where the address is not open yet.
 * @param {Call} call
 * @param {unknown} url
 */
function admitAddress(call, url) {
  const parsed = typeof url === 'string' ? URL.parse(url) : null;
  if (!parsed) throw new Failure('bad_usage', 'Cannot navigate to invalid URL.');
  auditPlace(call, parsed.href);
  return /^https?:/.test(parsed.href) && isAddressOpen(call.session, parsed.href)
    ? undefined
    : admitUrl(call, parsed.href);
}

/** @type {Rule} */
const admitResource = ({ call, params }) => admitAddress(call, params.url);

/** @type {Record<string, Rule>} */
const pageRules = {
  'Page.navigate': admitResource,
  'Page.getResourceContent': admitResource,
  'Page.searchInResource': admitResource,
  async 'Page.navigateToHistoryEntry'({ call, tab, params }) {
    const { entries } = await tab.send('Page.getNavigationHistory');
    const entry = entries.find(({ id }) => id === params.entryId);
    if (!entry) throw new Failure('navigation_failed', 'No entry with passed id.');
    await admitAddress(call, entry.url);
  },
  'Page.reload'({ call, tab, params }) {
    if (params.scriptToEvaluateOnLoad) {
      const hint = 'Use Page.addScriptToEvaluateOnNewDocument.';
      throw new Failure('out_of_scope', 'scriptToEvaluateOnLoad would run in the frames of every site.', hint);
    }
    const { unreachableUrl } = tab.mainFrame;
    return unreachableUrl ? admitAddress(call, unreachableUrl) : undefined;
  },
  'Page.captureScreenshot'({ params }) {
    // The alternative is a picture of the window, with whatever tab the user has in front.
    params.fromSurface = true;
  },
  'Page.captureSnapshot'({ tab }) {
    if (hiddenFrames(tab).length > 0) throw notApproved('The snapshot would hold a frame of');
  },
  'DOMDebugger.getEventListeners'({ params }) {
    // Piercing hands over the listeners of every world, and a function is a way into its world.
    if (params.pierce) throw new Failure('out_of_scope', "With pierce, the listeners would include the extension's.");
  },
};

/** @type {Rule} */
function checkReferences({ tab, sessionId, params }) {
  if (params.frameId !== undefined && !isShown(tab.frames.get(params.frameId))) {
    throw new Failure('out_of_scope', 'No frame for given id found');
  }
  const passed = Array.isArray(params.arguments) ? params.arguments : [];
  const objects = [
    ...OBJECT_KEYS.map((key) => params[key]),
    ...passed.map((/** @type {any} */ each) => each?.objectId),
  ];
  const given = (/** @type {unknown} */ id) => id !== undefined;
  const contexts = [
    ...objects.filter(given).map((id) => contextOfObject(tab, sessionId, id)),
    ...[params.contextId, params.executionContextId].filter(given).map((id) => contextById(tab, sessionId, id)),
    ...[params.uniqueContextId].filter(given).map((id) => tab.contexts.get(String(id))),
  ];
  if (!contexts.every((context) => isUsable(tab, context))) throw noContext();
}

/** @type {Rule} */
function checkTarget({ tab, sessionId, method }) {
  if (tab.released || !tab.attachment) throw new Failure('detached', `Tab ${tab.id} is no longer attached.`);
  if (!sessionId && LEAVES_PAGE.has(method)) return;
  const root = rootOf(tab, sessionId);
  if (!root) throw new Failure('not_found', 'Target closed.');
  if (!isShown(root)) throw notApproved('The page is of');
  if (ACROSS_FRAMES.has(method) && holdsHiddenFrame(tab, sessionId)) {
    throw notApproved(`${method} would reach into a frame of`);
  }
}

/**
 * A `backendNodeId` can name any node of the process, even another tab's. Its context tells whose it is.
 * @type {Rule}
 */
function checkNodes({ tab, sessionId, params }) {
  const defined = (/** @type {any[]} */ ids) => ids.flat().filter((id) => id !== undefined);
  const pushed = [params.nodeId, params.targetNodeId, params.nodeForPropertySyntaxValidation];
  const nodes = [
    ...defined([params.backendNodeId, params.backendNodeIds]).map((backendNodeId) => ({ backendNodeId })),
    ...defined(holdsHiddenFrame(tab, sessionId) ? pushed : []).map((nodeId) => ({ nodeId })),
  ];
  if (nodes.length === 0) return;
  if (nodes.length > MAX_CHECKED_NODES) throw new Failure('too_large', `Name at most ${MAX_CHECKED_NODES} nodes.`);
  const check = async (/** @type {Protocol.DOM.ResolveNodeRequest} */ node) => {
    const { objectId } = (await tab.send('DOM.resolveNode', node, sessionId)).object;
    if (objectId) tab.send('Runtime.releaseObject', { objectId }, sessionId).catch(ignore);
    if (!isUsable(tab, contextOfObject(tab, sessionId, objectId))) throw notApproved('The node is in a frame of');
  };
  return Promise.all(nodes.map(check));
}

/**
 * Throws, or returns a promise that settles with the verdict, or nothing where the command may go at once.
 * @param {Command} command
 * @returns {Promise<void> | undefined}
 */
export function admitCommand(command) {
  const { tab, method } = command;
  const checkState = () => {
    admitAccess(tab.session, isInert(command) ? 'read' : accessOf(method), method);
    checkTarget(command);
    checkReferences(command);
  };
  auditPlace(command.call, tab.mainFrame?.url ?? '');
  checkState();
  // Chrome answers nothing in a tab while its navigation waits for the user.
  if (LEAVES_PAGE.has(method) && (command.params.frameId ?? tab.mainFrameId) === tab.mainFrameId)
    dropHeldNavigation(tab);
  const rule = [pageRules, scriptRules, inputRules, networkRules, cookieRules].find((rules) => method in rules)?.[
    method
  ];
  const ruled = rule?.(command);
  const waiting = ruled ? ruled.then(() => checkNodes(command)) : checkNodes(command);
  // The user may take minutes, and the page may have changed meanwhile.
  return waiting ? waiting.then(checkState) : undefined;
}

/**
 * Chrome holds commands back during a navigation and gives them to the next document, whose contexts are numbered
 * anew. Only a unique id keeps code in the context that was checked.
 * @param {Command} command
 * @returns {any} The parameters to send; undefined while the page has no context.
 */
export function pinnedParams({ tab, sessionId, method, params }) {
  const key = { 'Runtime.evaluate': 'contextId', 'Runtime.callFunctionOn': 'executionContextId' }[method];
  if (!key || params.uniqueContextId !== undefined) return params;
  const { [key]: id, ...rest } = params;
  if (id === undefined && method === 'Runtime.callFunctionOn') return params;
  const root = rootOf(tab, sessionId);
  const context = id === undefined ? root && pageWorld(root) : contextById(tab, sessionId, id);
  return context && isUsable(tab, context) ? { ...rest, uniqueContextId: context.description.uniqueId } : undefined;
}

/**
 * @param {Tab} tab
 * @param {Protocol.Page.FrameTree} tree
 */
function pruneFrameTree(tab, tree) {
  tree.frame = tellableFrame(tab.session, tree.frame);
  tree.childFrames &&= tree.childFrames.filter(({ frame }) => isShown(tab.frames.get(frame.id)));
  for (const child of tree.childFrames ?? []) pruneFrameTree(tab, child);
}

/**
 * Takes out of a result, in place, what the session may not see. Throws where that is all of it.
 * @param {Command} command
 * @param {any} result
 */
export function admitResult(command, result) {
  const { tab, sessionId, method } = command;
  admitAccess(tab.session, 'read', method);
  if (LEAVES_PAGE.has(method) || Object.keys(result).length === 0) return;
  checkTarget(command);
  if (result.frameId && !isShown(tab.frames.get(result.frameId))) throw notApproved('The node is in a frame of');
  const context = contextOfObject(tab, sessionId, (result.object ?? result.result)?.objectId);
  if (context && !isUsable(tab, context)) throw noContext();
  if (result.frameTree) pruneFrameTree(tab, result.frameTree);
  if (method === 'DOM.getDocument' || method === 'DOM.describeNode') pruneNode(tab, result.root ?? result.node);
  if (method === 'Page.getNavigationHistory') {
    // A lent tab's past is the user's.
    for (const entry of result.entries) {
      if (!isAddressOpen(tab.session, entry.url)) Object.assign(entry, { url: '', userTypedURL: '', title: '' });
    }
  }
}
