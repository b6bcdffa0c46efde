// Sets up the doors, and the parts of the gate that act on events rather than on calls.

import { documentArrived } from '../browser/events.js';
import { allSessions, saveSessions, sessionEnded } from '../browser/sessions.js';
import { endCallsOnClosedPages, tabEntered } from './admit.js';
import { auditCall } from './audit.js';
import { callEnded } from './calls.js';
import { guardChannels } from './channels.js';
import { followDialogs } from './dialogs.js';
import { loadMarks } from './documents.js';
import { screenEvents } from './events.js';
import { watchRequests } from './fetch.js';
import { uncoverWhenDone } from './focus.js';
import { thawPages } from './freezing.js';
import { accessChanged } from './grants.js';
import { followHandoffs } from './handoff.js';
import { detachWhenIdle } from './idle.js';
import { watchIdlePages } from './idle-pages.js';
import { inputSending } from './input.js';
import { holdLeaving } from './leaving.js';
import { lendByDragging } from './lending.js';
import { followLooseTabs, loadLooseTabs } from './loose-tabs.js';
import { openWindowsBehind } from './new-windows.js';
import { isAnyPausedByUser, pauseChanged } from './pause.js';
import { liftVeilsOnDetach } from './pictures.js';
import { adoptPopups } from './popups.js';
import { closeMootQuestions } from './questions.js';
import { learnUsersSecrets, noteTyped, watchSecretFields } from './replies.js';
import { guardRequests } from './requests.js';
import { mayAnswerForm, stopResubmissions } from './resubmission.js';
import { followScripts } from './scripts.js';
import { passServiceWorkers } from './service-workers.js';
import { loadSettings, settingsChanged } from './settings.js';
import { keepShims } from './shims.js';
import { carryOutPauses } from './stop.js';
import { noticeTakeovers } from './takeover.js';

export function loadGate() {
  return Promise.all([loadSettings(), loadMarks(), loadLooseTabs()]);
}

function trustAgainAfterPauses() {
  const wary = allSessions().filter(({ startedInPause }) => startedInPause);
  if (wary.length === 0 || isAnyPausedByUser()) return;
  for (const session of wary) session.startedInPause = undefined;
  saveSessions();
  accessChanged.emit();
}

export function startGate() {
  settingsChanged.on(() => accessChanged.emit());
  carryOutPauses();
  followDialogs();
  holdLeaving();
  screenEvents();
  guardRequests();
  watchRequests();
  stopResubmissions();
  passServiceWorkers(mayAnswerForm);
  keepShims();
  uncoverWhenDone();
  guardChannels();
  adoptPopups();
  openWindowsBehind();
  watchSecretFields();
  inputSending.on(({ session }, _, { text }) => noteTyped(session, text));
  tabEntered.on(({ tab }) => learnUsersSecrets(tab));
  liftVeilsOnDetach();
  noticeTakeovers();
  lendByDragging();
  closeMootQuestions();
  followScripts();
  followHandoffs();
  followLooseTabs();
  pauseChanged.on(trustAgainAfterPauses);
  sessionEnded.on(trustAgainAfterPauses);
  detachWhenIdle();
  watchIdlePages();
  thawPages();
  documentArrived.on(({ parentId }) => parentId || endCallsOnClosedPages());
  accessChanged.on(endCallsOnClosedPages);
  callEnded.on((call, failure) => (failure || call.access !== 'manage') && auditCall(call, failure));
}
