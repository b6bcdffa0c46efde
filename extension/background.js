// The service worker. Chrome wakes it only for listeners that are added as it starts, so nothing here waits.

import { startBrowser } from './browser/start.js';
import { startFeatures } from './features/start.js';
import { loadSettings } from './gate/settings.js';
import { startGate } from './gate/start.js';
import { receive } from './link/dispatch.js';
import { stayConnected } from './link/port.js';
import { watchForUpgrade } from './link/upgrade.js';
import { startUi } from './ui/worker/index.js';

startBrowser(loadSettings());
startGate();
startFeatures();
startUi();
watchForUpgrade();
stayConnected(receive);
