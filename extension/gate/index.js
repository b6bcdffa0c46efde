// All that a feature may use of the gate and the browser. Every tab and frame here is a handle.

import { told } from './events.js';

export { PRIORITY } from '../browser/interception.js';
export { FLOOD_WARNING } from '../browser/recovery/floods.js';
export { noEntry, pdfFailure } from '../browser/recovery/unattached.js';
export { allSessions, findSession, reserveRefs, restored, saveSessions, sessionEnded } from '../browser/sessions.js';
export { requestAccess } from './access-request.js';
export { admitAccess, admitPage, chosenTab, enterTab, enterToLeave, mayAct, tabEntered } from './admit.js';
export { Call, callEnded, callsOn, enroll } from './calls.js';
export { admitCommand, LEAVES_PAGE, sendAdmitted } from './cdp/commands.js';
export { isOwnCookie, otherSite } from './cdp/cookies.js';
export { watchEvents } from './cdp/events.js';
export { Interception } from './cdp/interception.js';
export { clientContexts, targetFrames } from './cdp/scope.js';
export { guardScripts, isInert } from './cdp/scripts.js';
export { siteWorkersOf, watchSiteWorkers } from './cdp/site-workers.js';
export { admitForWorker, sendToWorker, workersOf } from './cdp/workers.js';
export { aimAt, askBeforeAgreeing, askBeforeDrop, askBeforeGiving, askBeforeTool } from './confirm.js';
export {
  askForCredentials,
  changeCookie,
  hasCredentials,
  mayReadAnswer,
  readCookies,
  stillOpen,
} from './credentials.js';
export { dialogFailure } from './dialogs.js';
export { onScreened as onCdp } from './events.js';
export { answersForm, fetchAsUser } from './fetch.js';
export { accessChanged, isUrlOpen } from './grants.js';
export { askForTab, handOff, inviteUser, showTeaching } from './handoff.js';
export { needsDebugger } from './idle.js';
export { askBeforeInput, inputSending, sendInput } from './input.js';
export { focusedPlace, openFrameIn, pageGeometry, pageHit, placeAt } from './input-target.js';
export { launchedProfile } from './launched.js';
export { askPageToLeave } from './leaving.js';
export { giveTab } from './loose-tabs.js';
export { expectPopups, guardHeaders } from './network-rules.js';
export { popupHeld } from './new-windows.js';
export { nodeOfId, ownerOf } from './nodes.js';
export { callInPage, pageModule } from './page-module.js';
export { pageGiven, picturing, secretElements, takePicture } from './pictures.js';
export { introduce, openerOfBlank, popupLoadEnded } from './popups.js';
export { ANSWER_WAIT_MS, admitUrl } from './questions.js';
export { holdsSecret, learnSecrets, learnUsersSecrets, rememberSecrets, usersMasker } from './replies.js';
export { interceptOpen as intercept } from './requests.js';
export { prepareReload } from './resubmission.js';
export { askForScripts, beginScript, holdToScripts, mayScript, setHook } from './scripts.js';
export {
  attachHandle as attach,
  awaitsUser,
  closeHandle as closeTab,
  closeSessions,
  createHandle as createTab,
  describeTab,
  gatherOf as gather,
  handlesOf as tabsOf,
  noteOffline,
  sharesProcess,
  signalFrames,
  tellOf as tell,
} from './tabs.js';
export { listSecrets, obtainSecret } from './users-secrets.js';
export { runInWorkers } from './worker-scripts.js';

export const workerStarting = told.workerStarting;
export const targetAttached = told.targetAttached;
export const tabDetached = told.tabDetached;
export const tabJoined = told.tabJoined;
export const tabLeaving = told.tabLeaving;
export const popupJoined = told.popupJoined;
export const documentArrived = told.documentArrived;
export const pageAsked = told.pageAsked;
export const floodCut = told.floodCut;
export const networkRestarted = told.networkRestarted;

/** @typedef {import('./handles.js').TabHandle} Tab */
/** @typedef {import('./handles.js').FrameHandle} Frame */
/** @typedef {import('./handles.js').ClosedFrame} ClosedFrame */
/** @typedef {import('../browser/sessions.js').Session} Session */
/** @typedef {import('../browser/tab.js').Context} Context */
/** @typedef {import('../browser/tab.js').Dialog} Dialog */
/** @typedef {import('../browser/tab.js').Done} Done */
/** @typedef {import('../browser/page-events.js').PageEvent} PageEvent */
/** @typedef {import('./cdp/scope.js').Command} Command */
/** @typedef {import('./admit.js').Entry & import('./admit.js').Needs & {payload?: import('./replies.js').Payload}} OpTerms */
/**
 * @template Module
 * @typedef {import('./page-module.js').PageModule<Module>} PageModule
 */
/**
 * @template {keyof import('../generated/contract.js').Ops} Name
 * @typedef {import('./calls.js').Call & {emit(event: import('../generated/contract.js').Ops[Name]['event']): void}} Streaming
 */
