// DevTools as ops.

import { inspectOps } from './debug-inspect.js';
import { logOps } from './debug-logs.js';
import { setOps } from './debug-set.js';
import { storageOps } from './debug-storage.js';

export const debugOps = { ...inspectOps, ...logOps, ...setOps, ...storageOps };
