// Every op that a client may call. Its parameters, result and access level are in the contract.

import { dialogOf } from '../features/acting/account.js';
import { setChecked } from '../features/acting/check.js';
import { click } from '../features/acting/click.js';
import { answerDialog } from '../features/acting/dialog.js';
import { download } from '../features/acting/download.js';
import { drag } from '../features/acting/drag.js';
import { fill } from '../features/acting/fill.js';
import { focus } from '../features/acting/focus.js';
import { changedFields, setField } from '../features/acting/form.js';
import { hover } from '../features/acting/hover.js';
import { mouseClick, mouseDown, mouseMove, mouseUp, mouseWheel } from '../features/acting/mouse-commands.js';
import { holdOrRelease, press } from '../features/acting/press.js';
import { runAction } from '../features/acting/run-action.js';
import { scroll, scrollIntoView } from '../features/acting/scroll.js';
import { select } from '../features/acting/select.js';
import { insertAtCaret, type, typeAtCaret } from '../features/acting/type.js';
import { takePart, upload } from '../features/acting/upload.js';
import { measureViewport } from '../features/acting/viewport.js';
import { invokeTool, listTools, tellingOfTools } from '../features/acting/webmcp.js';
import { runCdp, watchCdp } from '../features/cdp/command-line.js';
import { awaitSessionEnd, connectClient, nameEndpoint } from '../features/cdp/endpoint.js';
import { answerRequest, watchRequests } from '../features/cdp/script-routes.js';
import { readConsole } from '../features/debug/console.js';
import { addCookie, clearCookies, listCookies } from '../features/debug/cookies.js';
import { setCredentials } from '../features/debug/credentials.js';
import { explainCss } from '../features/debug/css.js';
import { changeEmulation, resetEmulation } from '../features/debug/emulation.js';
import { runEval } from '../features/debug/eval.js';
import { discardHar, readHar, startHar } from '../features/debug/har.js';
import { highlight } from '../features/debug/highlight.js';
import { listRequests, showRequest } from '../features/debug/network.js';
import { reactInspect, reactTree } from '../features/debug/react.js';
import { discardRecording, startRecording, stopRecording } from '../features/debug/record.js';
import { addRoute, removeRoutes } from '../features/debug/routes.js';
import { loadState, saveState } from '../features/debug/state.js';
import { clearStorage, readStorage, writeStorage } from '../features/debug/storage.js';
import { startTrace, stopTrace } from '../features/debug/trace.js';
import { measureLoad, measureVitals } from '../features/debug/vitals.js';
import { readElsewhere } from '../features/gather/elsewhere.js';
import { extract, nextControl } from '../features/gather/extract.js';
import { fetchAddress } from '../features/gather/fetch.js';
import { getTitle } from '../features/navigation/arrival.js';
import { openTab, openUrl, reload, traverse } from '../features/navigation/go.js';
import { enterAnyTab } from '../features/navigation/load.js';
import { printPdf } from '../features/pictures/pdf.js';
import { screenshot } from '../features/pictures/screenshot.js';
import { diffSnapshot, readMarkdown, search, snapshot } from '../features/reading/snapshot.js';
import { recorded } from '../features/reuse/record.js';
import { listSteps } from '../features/reuse/steps.js';
import { teach } from '../features/reuse/teach.js';
import { hello } from '../features/session/profile.js';
import { loadScriptState, saveScriptState } from '../features/session/script-state.js';
import { closeChosenTab, closeSession, listTabs, requestTab, switchTab } from '../features/session/tabs.js';
import { fillSecret } from '../features/user/fill-secret.js';
import { handOffAt, pick } from '../features/user/pointing.js';
import { readProperty } from '../features/values/properties.js';
import { readTable } from '../features/values/table.js';
import { waitForDownload } from '../features/waiting/download.js';
import { wait, waitForFunction } from '../features/waiting/wait.js';
import { allSessions, giveTab, listSecrets, requestAccess } from '../gate/index.js';

/** @import { Action, Outcome } from '../features/acting/action.js' */
/** @import { Call, OpTerms } from '../gate/index.js' */
/** @import { Ops } from '../generated/contract.js' */

/**
 * @template {keyof Ops} Name
 * @typedef {(call: Call, params: Ops[Name]['params']) => Ops[Name]['result'] | Promise<Ops[Name]['result']>} Run
 */
/**
 * @template {keyof Ops} Name
 * @typedef {OpTerms & {timeoutMs?: number, run: Run<Name>}} Op
 */

const NO_TAB = /** @type {const} */ ({ needs: 'none' });
const SESSION = /** @type {const} */ ({ needs: 'session' });
const PAGE = /** @type {const} */ ({ needs: 'tab' });
/** The collector masks secret fields as it reads. */
const READS = /** @type {const} */ ({ needs: 'tab', knowsFields: true });
const GOES = /** @type {const} */ ({ needs: 'none', knowsFields: true });
const BYTES = /** @type {const} */ ({ payload: 'bytes' });

/**
 * @template [Params=unknown]
 * @param {(action: Action, params: Params) => Promise<Outcome>} perform
 */
function acts(perform) {
  return {
    ...READS,
    run: recorded((call, /** @type {Params & {quiet?: boolean}} */ params) => runAction(call, params, perform)),
  };
}

/** @satisfies {{[Name in keyof Ops]: Op<Name>}} */
export const ops = {
  open: { ...GOES, ...SESSION, run: recorded(tellingOfTools(openUrl)) },
  tabNew: { ...GOES, ...SESSION, run: recorded(tellingOfTools(openTab)) },
  back: { ...GOES, run: recorded((call, params) => traverse(call, -1, params)) },
  forward: { ...GOES, run: recorded((call, params) => traverse(call, 1, params)) },
  reload: { ...GOES, run: recorded(reload) },
  resubmit: { ...GOES, run: (call, params) => reload(call, params, true) },
  title: { ...READS, run: getTitle },
  url: { ...READS, run: ({ tab }) => ({ url: tab.mainFrame.url }) },

  snapshot: { ...READS, run: snapshot },
  diffSnapshot: { ...READS, run: diffSnapshot },
  search: { ...READS, run: search },
  read: { ...READS, run: readMarkdown },
  table: { ...READS, run: readTable },
  property: { ...READS, run: readProperty },
  wait: { ...READS, shares: true, run: recorded(wait) },
  waitForFunction: { ...PAGE, shares: true, run: waitForFunction },
  viewport: { ...READS, run: measureViewport },
  screenshot: { ...READS, ...BYTES, run: screenshot },
  pdf: { ...READS, ...BYTES, timeoutMs: 120_000, run: printPdf },

  fetch: { ...SESSION, ...BYTES, run: fetchAddress },
  readElsewhere: { ...GOES, ...SESSION, ...BYTES, run: readElsewhere },
  extract: { ...READS, run: extract },
  nextControl: { ...READS, run: nextControl },
  waitForDownload: { ...READS, shares: true, run: waitForDownload },
  highlight: { ...READS, run: highlight },
  webmcpList: { ...READS, run: listTools },
  webmcpInvoke: {
    ...READS,
    run: recorded((call, /** @type {Ops['webmcpInvoke']['params']} */ params) => runAction(call, params, invokeTool)),
  },
  reactTree: { ...PAGE, run: reactTree },
  reactInspect: { ...PAGE, run: reactInspect },
  teach: { ...READS, run: teach },
  steps: { ...NO_TAB, run: listSteps },
  watchRequests: { ...PAGE, shares: true, run: watchRequests },
  answerRequest: { ...NO_TAB, run: answerRequest },
  setCredentials: { ...SESSION, run: async (call, params) => setCredentials(await enterAnyTab(call), params) },

  click: acts(click),
  dblclick: acts((action, { target, at }) => click(action, { target, at, count: 2 })),
  hover: acts(hover),
  drag: acts(drag),
  focus: acts(focus),
  check: acts((action, { target }) => setChecked(action, target, true)),
  uncheck: acts((action, { target }) => setChecked(action, target, false)),
  fill: acts(fill),
  fillSecret: acts(fillSecret),
  setField: acts(setField),
  changedFields: { needs: 'tab', run: changedFields },
  type: acts(type),
  select: acts(select),
  press: acts(press),
  keydown: acts((action, { key }) => holdOrRelease(action, 'down', key)),
  keyup: acts((action, { key }) => holdOrRelease(action, 'up', key)),
  keyboardType: acts(typeAtCaret),
  insertText: acts(insertAtCaret),
  scroll: acts(scroll),
  scrollIntoView: acts(scrollIntoView),
  mouseMove: acts(mouseMove),
  mouseDown: acts(mouseDown),
  mouseUp: acts(mouseUp),
  mouseWheel: acts(mouseWheel),
  mouseClick: acts(mouseClick),
  upload: acts(upload),
  uploadPart: { ...NO_TAB, run: takePart },
  download: { ...acts(download), ...BYTES },
  dialogAccept: acts((action, { text }) => answerDialog(action, true, text)),
  // Any page may be told no, so that a dialog never traps a tab.
  dialogDismiss: { ...acts((action) => answerDialog(action, false)), leavesPage: true },
  dialogStatus: { ...READS, shares: true, run: ({ tab }) => ({ hasDialog: !!tab.dialog, ...dialogOf(tab) }) },

  eval: { ...PAGE, run: recorded(runEval) },
  console: { ...PAGE, shares: true, run: readConsole },
  // A page that failed to load has requests too.
  requests: { ...PAGE, shares: true, leavesPage: true, run: listRequests },
  request: { ...PAGE, shares: true, leavesPage: true, run: showRequest },
  route: { ...SESSION, run: addRoute },
  unroute: { ...PAGE, leavesPage: true, run: removeRoutes },
  harStart: { ...SESSION, run: startHar },
  harRead: { ...PAGE, leavesPage: true, run: readHar },
  harDiscard: { ...PAGE, leavesPage: true, run: discardHar },
  emulate: { ...SESSION, run: changeEmulation },
  emulateNothing: { ...PAGE, leavesPage: true, run: ({ tab }) => resetEmulation(tab) },
  cookies: { ...PAGE, run: listCookies },
  cookieSet: { ...SESSION, run: addCookie },
  cookiesClear: { ...PAGE, run: clearCookies },
  storageRead: { ...PAGE, run: readStorage },
  storageWrite: { ...PAGE, run: writeStorage },
  storageClear: { ...PAGE, run: clearStorage },
  stateSave: { ...PAGE, payload: 'verbatim', run: saveState },
  stateLoad: { ...SESSION, run: loadState },
  css: { ...READS, run: explainCss },
  vitals: { ...READS, run: measureVitals },
  vitalsOfLoad: { ...GOES, ...SESSION, run: measureLoad },
  traceStart: { ...SESSION, run: async (call) => startTrace(await enterAnyTab(call)) },
  traceStop: { ...PAGE, leavesPage: true, payload: 'json', timeoutMs: 300_000, run: stopTrace },
  recordStart: { ...SESSION, run: startRecording },
  recordStop: { ...NO_TAB, ...BYTES, timeoutMs: 600_000, run: stopRecording },
  recordDiscard: { ...NO_TAB, run: discardRecording },

  // The contract gives the least access that these need: the gate judges each method by itself.
  cdp: { ...NO_TAB, ...BYTES, run: runCdp },
  cdpEvents: { ...NO_TAB, payload: 'json', run: watchCdp },
  cdpEndpoint: { ...SESSION, payload: 'verbatim', run: nameEndpoint },
  cdpAwaitEnd: { ...NO_TAB, timeoutMs: Number.POSITIVE_INFINITY, run: awaitSessionEnd },
  cdpConnect: { ...NO_TAB, payload: 'protocol', run: connectClient },

  status: { ...NO_TAB, run: hello },
  sessionList: { ...NO_TAB, run: () => ({ sessions: allSessions().map(({ name }) => name) }) },
  tabList: { ...NO_TAB, run: listTabs },
  tabSwitch: { ...NO_TAB, run: switchTab },
  tabClose: { ...NO_TAB, run: closeChosenTab },
  close: { ...NO_TAB, run: closeSession },
  tabRequest: { ...SESSION, run: requestTab },
  handoff: { ...SESSION, run: handOffAt },
  requestAccess: { ...SESSION, run: requestAccess },
  pick: { ...READS, run: pick },
  secrets: { ...SESSION, run: listSecrets },
  tabGive: { ...NO_TAB, run: giveTab },
  loadScriptState: { ...SESSION, payload: 'verbatim', run: loadScriptState },
  saveScriptState: { ...NO_TAB, run: saveScriptState },
};
