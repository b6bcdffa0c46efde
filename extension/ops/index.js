// Every op that a client may call, by name.

import { debugOps } from './debug.js';
import { goOps } from './go.js';
import { pageOps } from './page.js';
import { screenshotOps } from './screenshot.js';
import { scriptStateOps } from './script-state.js';
import { seeOps } from './see.js';
import { tabOps } from './tabs.js';
import { waitOps } from './wait.js';
import { userOps } from './user.js';

/** @type {Record<string, import('../link/pipeline.js').Op>} */
export const ops = {
  ...debugOps,
  ...goOps,
  ...pageOps,
  ...seeOps,
  ...screenshotOps,
  ...scriptStateOps,
  ...tabOps,
  ...waitOps,
  ...userOps,
};
