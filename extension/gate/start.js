// Sets up the doors, and the parts of the gate that act on events rather than on calls.

import { documentArrived } from '../browser/events.js';
import { endCallsOnClosedPages } from './admit.js';
import { auditCall } from './audit.js';
import { callEnded } from './calls.js';
import { followDialogs } from './dialogs.js';
import { screenEvents } from './events.js';
import { accessChanged } from './grants.js';
import { detachWhenIdle } from './idle.js';
import { lendByDragging } from './lending.js';
import { enforceLimits } from './limits.js';
import { liftVeilsOnDetach } from './pictures.js';
import { adoptPopups } from './popups.js';
import { closeMootQuestions } from './questions.js';
import { watchSecretFields } from './replies.js';
import { guardRequests } from './requests.js';
import { settingsChanged } from './settings.js';
import { carryOutPauses } from './stop.js';
import { noticeTakeovers } from './takeover.js';

export function startGate() {
  settingsChanged.on(() => accessChanged.emit());
  carryOutPauses();
  followDialogs();
  screenEvents();
  guardRequests();
  enforceLimits();
  adoptPopups();
  watchSecretFields();
  liftVeilsOnDetach();
  noticeTakeovers();
  lendByDragging();
  closeMootQuestions();
  detachWhenIdle();
  documentArrived.on(({ parentId }) => parentId || endCallsOnClosedPages());
  accessChanged.on(endCallsOnClosedPages);
  callEnded.on((call, failure) => (failure || call.access !== 'manage') && auditCall(call, failure));
}
