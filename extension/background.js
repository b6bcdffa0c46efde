// The service worker. Modules register their listeners as they load, as Chrome requires of a worker that it wakes.

import { receive } from './link/dispatch.js';
import { stayConnected } from './link/port.js';
import './recovery/crash.js';
import './recovery/worker.js';
import './gate/index.js';
import './sessions/lending.js';
import './tabs/dialogs.js';
import './tabs/drift.js';
import './ui/worker/index.js';

stayConnected(receive);
