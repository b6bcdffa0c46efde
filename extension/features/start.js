// Lets the features follow the tabs. None of this guards anything: the gate has started by now.

import { tellOfDownloads } from './acting/chrome-downloads.js';
import { forgetKeysOnDetach } from './acting/keyboard.js';
import { followPointers } from './acting/mouse.js';
import { followActionTraffic } from './acting/traffic.js';
import { leaveChannelsOnDetach } from './cdp/command-line.js';
import { rememberOpeners } from './cdp/targets.js';
import { keepConsoles } from './debug/console.js';
import { limitConsoles } from './debug/console-limiter.js';
import { restoreEmulations } from './debug/emulation.js';
import { collectHars } from './debug/har.js';
import { followRecordings } from './debug/recording.js';
import { keepRequests } from './debug/requests.js';
import { restoreRoutes } from './debug/routes.js';
import { undoStandInsOnDetach } from './debug/stand-ins.js';
import { keepDebuggerWhereNeeded } from './debug/stay-attached.js';
import { followTraces } from './debug/trace.js';
import { tellOfPagesBetweenCommands } from './navigation/between-commands.js';
import { inspectLoans } from './navigation/leave.js';
import { forgetPaintingOnDetach } from './pictures/painting.js';
import { tellOfPrompts } from './prompts/reports.js';
import { freeEndedReaders } from './reading/core.js';
import { forgetLeftTabs } from './reading/visits.js';
import { forgetEndedSteps } from './reuse/steps.js';
import { tellCallersApart } from './session/callers.js';
import { forgetEndedScriptStates } from './session/script-state.js';
import { followDownloads } from './waiting/download.js';
import { followNetworkActivity } from './waiting/network-idle.js';

export function startFeatures() {
  forgetPaintingOnDetach();
  followNetworkActivity();
  tellOfPagesBetweenCommands();
  inspectLoans();
  tellOfPrompts();
  tellCallersApart();
  freeEndedReaders();
  forgetLeftTabs();
  forgetKeysOnDetach();
  followPointers();
  followActionTraffic();
  tellOfDownloads();
  followDownloads();
  forgetEndedSteps();
  forgetEndedScriptStates();
  undoStandInsOnDetach();
  limitConsoles();
  keepRequests();
  keepConsoles();
  collectHars();
  restoreRoutes();
  restoreEmulations();
  followRecordings();
  followTraces();
  keepDebuggerWhereNeeded();
  rememberOpeners();
  leaveChannelsOnDetach();
}
