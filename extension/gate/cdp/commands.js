// Raw CDP: what every command must pass, and what may be told of its result.

import { asFailure, Failure, ignore } from '../../base/failure.js';
import { navigatePage } from '../../browser/navigate.js';
import { ACROSS_FRAMES, accessOf, domainOf } from '../../policy/cdp-methods.js';
import { admitAccess } from '../admit.js';
import { auditPlace } from '../audit.js';
import { bypassWith } from '../bypass.js';
import { askBeforeAgreeing } from '../confirm.js';
import { markDocument } from '../documents.js';
import { tellableFrame } from '../events.js';
import { checkDialogAnswer, hiddenFrames, holdsHiddenFrame, isShown } from '../frames.js';
import { isAddressOpen } from '../grants.js';
import { rawOf } from '../handles.js';
import { dropHeldNavigation } from '../held-requests.js';
import { sendInput } from '../input.js';
import { mayClientLeave } from '../leaving.js';
import { knownRequest } from '../network-events.js';
import { takePicture } from '../pictures.js';
import { sendPinned } from '../pinned-code.js';
import { admitUrl } from '../questions.js';
import { cookieRules } from './cookies.js';
import { mayBeMocked } from './interception.js';
import { goToData } from './mocks.js';
import { contextOfObject, isUsable, notApproved, pruneNode } from './scope.js';
import { isInert, scriptRules } from './scripts.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Done, Tab } from '../../browser/tab.js' */
/** @import { Call } from '../calls.js' */
/** @import { Command, Rule } from './scope.js' */

/** These work whatever the tab shows now. */
export const LEAVES_PAGE = new Set(['Page.navigate', 'Page.navigateToHistoryEntry', 'Page.close']);

const NAVIGATES = /^Page\.(navigate|navigateToHistoryEntry|reload)$/;
const OBJECT_KEYS = ['objectId', 'promiseObjectId', 'prototypeObjectId', 'errorObjectId'];
const MAX_CHECKED_NODES = 1000;

/** @type {WeakSet<Command>} */
const admitted = new WeakSet();

/** Chrome's own words, which clients take to mean that a navigation came between. */
const noContext = () => new Failure('out_of_scope', 'Cannot find context with specified id');

/**
 * Asks the user only where the address is not open yet.
 * @param {Call} call
 * @param {unknown} url
 */
function admitAddress(call, url) {
  const parsed = typeof url === 'string' ? URL.parse(url) : null;
  if (!parsed) throw new Failure('bad_usage', 'Cannot navigate to invalid URL.');
  auditPlace(call, parsed.href);
  // It runs the client's own code.
  if (parsed.protocol === 'data:') return void admitAccess(call, 'act');
  return /^https?:/.test(parsed.href) && isAddressOpen(call.session, parsed.href)
    ? undefined
    : admitUrl(call, parsed.href);
}

/** @type {Rule} */
const admitResource = ({ call, params }) => admitAddress(call, params.url);

/** @type {Record<string, Rule>} */
const pageRules = {
  'Page.navigate'({ call, tab, sessionId, params }) {
    const isPage = !sessionId && (params.frameId ?? tab.mainFrameId) === tab.mainFrameId;
    if (!isPage && URL.parse(params.url)?.protocol === 'about:') {
      throw new Failure('out_of_scope', 'Only the page itself can be sent to a blank address.', 'Set `src` instead.');
    }
    // The client may mock it. If it does not, the request is held, and the user is asked then.
    const url = URL.parse(params.url)?.href ?? '';
    if (isPage && /^https?:/.test(url) && mayBeMocked(tab, url)) return void auditPlace(call, url);
    return admitAddress(call, params.url);
  },
  'Page.handleJavaScriptDialog': ({ call, tab, params }) => {
    checkDialogAnswer(tab, params);
    return params.accept ? askBeforeAgreeing(call) : undefined;
  },
  'Input.dispatchKeyEvent'({ params }) {
    // With these, Chrome passes a key that the page leaves unhandled on to its own shortcuts.
    delete params.nativeVirtualKeyCode;
    delete params.isSystemKey;
  },
  'Input.dispatchDragEvent'({ params }) {
    const { files, items } = params.data ?? {};
    const isLocal = (/** @type {any} */ item) => /^\s*(file|filesystem):/im.test(item?.data);
    if (files?.length || (Array.isArray(items) && items.some(isLocal))) {
      throw new Failure('out_of_scope', "A drag cannot carry files of the browser's machine.", 'Use `upload`.');
    }
  },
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
function checkBody({ call, tab, params }) {
  const { url, isHidden, wasTold } = knownRequest(tab, params.requestId) ?? {};
  if (!url || isHidden || !wasTold) throw new Failure('not_found', 'No resource with given identifier found');
  // A page can make the browser fetch another site with the user's cookies, though it cannot read the answer.
  return isAddressOpen(tab.session, url) ? undefined : admitUrl(call, url);
}

/** @type {Record<string, Rule>} */
export const networkRules = {
  'Audits.getEncodedResponse': checkBody,
  'Network.getRequestPostData': checkBody,
  'Network.getResponseBody': checkBody,
  'Network.searchInResponseBody': checkBody,
  'Network.setBypassServiceWorker'({ tab, sessionId, params }) {
    Object.assign(params, bypassWith(tab, sessionId, params));
  },
  'Fetch.continueRequest': ({ call, params: { url } }) => (url === undefined ? undefined : admitUrl(call, String(url))),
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
    ...[params.contextId, params.executionContextId].filter(given).map((id) => tab.contextById(sessionId, id)),
    ...[params.uniqueContextId].filter(given).map((id) => tab.contexts.get(String(id))),
  ];
  if (!contexts.every((context) => isUsable(tab, context))) throw noContext();
}

/** @type {Rule} */
function checkTarget({ tab, sessionId, method }) {
  if (tab.released || !tab.attachment) throw new Failure('detached', `Tab ${tab.id} is no longer attached.`);
  if (!sessionId && LEAVES_PAGE.has(method)) return;
  if (sessionId && domainOf(method) === 'Input') {
    throw new Failure('bad_usage', 'Input goes to the page, not to a frame.', "Use the page's session.");
  }
  const root = tab.rootOf(sessionId);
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
 * @param {Command} given
 * @returns {Promise<void> | undefined}
 */
export function admitCommand(given) {
  const command = { ...given, tab: rawOf(given.call.tab) };
  const { call, tab, method, params } = command;
  const checkState = () => {
    admitAccess(call, isInert(command) ? 'read' : accessOf(method));
    checkTarget(command);
    checkReferences(command);
  };
  auditPlace(call, tab.mainFrame?.url ?? '');
  checkState();
  // Chrome answers nothing in a tab while its navigation waits for the user.
  if (LEAVES_PAGE.has(method) && (params.frameId ?? tab.mainFrameId) === tab.mainFrameId) dropHeldNavigation(tab);
  const rule = [pageRules, scriptRules, networkRules, cookieRules].find((rules) => method in rules)?.[method];
  const ruled = rule?.(command);
  const waiting = ruled ? ruled.then(() => checkNodes(command)) : checkNodes(command);
  if (!waiting) return void admitted.add(given);
  return waiting.then(() => {
    // The user may take minutes, and the page may have changed meanwhile.
    checkState();
    admitted.add(given);
  });
}

/**
 * Sends a command that `admitCommand` has passed, and screens its result. `done` keeps Chrome's order of replies and
 * events: a client that hears of a frame's context before it hears of the frame never uses that context.
 * @param {Command} given
 * @param {(result: any) => void} onAnswer Learns that Chrome has done it, even where the result may not be told.
 * @param {Done} done
 */
export function sendAdmitted(given, onAnswer, done) {
  if (!admitted.has(given)) throw new Failure('internal', `${given.method} has not passed the gate.`);
  const command = { ...given, tab: rawOf(given.call.tab) };
  const { call, tab, sessionId, method, params } = command;
  /** @type {Done} */
  const finish = (failure, result = {}) => {
    try {
      if (failure) throw failure;
      onAnswer(result);
      admitResult(command, result);
    } catch (error) {
      return done(asFailure(error));
    }
    done(undefined, result);
  };
  const settle = (/** @type {Promise<unknown>} */ work) =>
    void work.then(
      (result) => finish(undefined, result),
      (error) => finish(asFailure(error)),
    );
  if (domainOf(method) === 'Input') return settle(sendInput(call, /** @type {any} */ (method), params));
  if (accessOf(method) !== 'read') call.beginInput();
  if (accessOf(method) === 'act') markDocument(tab, 'scripted');
  if (method === 'Page.captureScreenshot' || method === 'Page.printToPDF')
    return settle(takePicture(call, method, params, sessionId));
  if (method === 'Page.handleJavaScriptDialog' && tab.dialog?.answer) return settle(tab.dialog.answer(params.accept));
  if (NAVIGATES.test(method) && !sessionId && (params.frameId ?? tab.mainFrameId) === tab.mainFrameId)
    return settle(navigate(command));
  if (method === 'Runtime.evaluate' || method === 'Runtime.callFunctionOn') return sendCode(command, finish);
  tab.sendInOrder(method, params, sessionId, finish);
}

/**
 * The page's objection is heard first, so that Chrome shows the user no dialog.
 * @param {Command & {tab: Tab}} command
 */
async function navigate({ tab, method, params }) {
  const goal = method === 'Page.navigate' ? new URL(params.url) : undefined;
  const history = method === 'Page.navigateToHistoryEntry' && (await tab.send('Page.getNavigationHistory'));
  const step = history ? history.entries.findIndex(({ id }) => id === params.entryId) - history.currentIndex : 0;
  const staysInDocument = goal?.href.includes('#') && goal.href.split('#')[0] === tab.mainFrame.url.split('#')[0];
  if (!staysInDocument && !(await mayClientLeave(tab, step)))
    return goal && { frameId: tab.mainFrameId, errorText: 'net::ERR_ABORTED' };
  if (!goal) return tab.send(/** @type {any} */ (method), params);
  return goal.protocol === 'data:' ? goToData(tab, goal.href) : navigatePage(tab, { ...params, url: goal.href });
}

/**
 * Code that names no context is meant for whatever document the page has when it arrives, if that is approved.
 * @param {Command & {tab: Tab}} command
 * @param {Done} done
 */
function sendCode(command, done) {
  const { call, tab, sessionId, method, params } = command;
  const code = {
    method,
    sessionId,
    pin: () => pinnedParams(command),
    gone: () => new Failure('not_found', 'Cannot find context with specified id'),
    staysPut: method !== 'Runtime.evaluate' || !!params.contextId || !!params.uniqueContextId,
    async readmit() {
      await admitCommand(command);
      call.signal.throwIfAborted();
    },
  };
  sendPinned(tab, code, done);
}

/**
 * @param {Command & {tab: Tab}} command
 * @returns {any} The parameters to send; undefined while the page has no context.
 */
function pinnedParams({ tab, sessionId, method, params }) {
  const key = { 'Runtime.evaluate': 'contextId', 'Runtime.callFunctionOn': 'executionContextId' }[method];
  if (!key || params.uniqueContextId !== undefined) return params;
  const { [key]: id, ...rest } = params;
  if (id === undefined && method === 'Runtime.callFunctionOn') return params;
  const root = tab.rootOf(sessionId);
  const context = id === undefined ? root?.pageWorld : tab.contextById(sessionId, id);
  return context && isUsable(tab, context) ? { ...rest, uniqueContextId: context.description.uniqueId } : undefined;
}

/**
 * @param {Tab} tab
 * @param {Protocol.Page.FrameTree} tree
 */
function pruneFrameTree(tab, tree) {
  if (!tab.mocks.has(tree.frame.loaderId)) tree.frame = tellableFrame(tab.session, tree.frame);
  tree.childFrames &&= tree.childFrames.filter(({ frame }) => isShown(tab.frames.get(frame.id)));
  for (const child of tree.childFrames ?? []) pruneFrameTree(tab, child);
}

/**
 * Takes out of a result, in place, what the session may not see. Throws where that is all of it.
 * @param {Command & {tab: Tab}} command
 * @param {any} result
 */
function admitResult(command, result) {
  const { tab, sessionId, method } = command;
  admitAccess(command.call, 'read');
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
