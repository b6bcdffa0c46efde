// Every op that a client may call, by name.

import { actOps } from './act.js';
import { cdpOps } from './cdp.js';
import { debugOps } from './debug.js';
import { goOps } from './go.js';
import { pageOps } from './page.js';
import { screenshotOps } from './screenshot.js';
import { scriptStateOps } from './script-state.js';
import { seeOps } from './see.js';
import { tabOps } from './tabs.js';
import { userOps } from './user.js';
import { waitOps } from './wait.js';

/** @type {Record<string, import('../link/pipeline.js').Op>} */
export const ops = {
  ...actOps,
  ...cdpOps,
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
