// The parts of the gate that act on events rather than on calls.

import { callEnded } from '../link/dispatch.js';
import { ops } from '../ops/index.js';
import { restartIdleWait } from '../sessions/idle.js';
import { auditCall } from './audit.js';
import './navigation.js';
import './stop.js';
import './takeover.js';

callEnded.on((call, failure) => {
  if (call.session) restartIdleWait(call.session);
  if (failure || ops[call.op]?.access !== 'manage') auditCall(call, failure);
});
