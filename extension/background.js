// The service worker. Chrome wakes it only for listeners that are added as it starts, so nothing here waits.

import { startBrowser } from './browser/start.js';
import { startFeatures } from './features/start.js';
import { loadGate, startGate } from './gate/start.js';
import { receive } from './link/dispatch.js';
import { stayConnected } from './link/port.js';
import { runSecretCommands } from './link/secret-commands.js';
import { watchForUpgrade } from './link/upgrade.js';
import { startUi } from './ui/worker/index.js';

startBrowser(loadGate());
startGate();
startFeatures();
startUi();
watchForUpgrade();
runSecretCommands();
stayConnected(receive);
