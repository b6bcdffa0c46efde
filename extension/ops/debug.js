// DevTools as ops.

import { setOps } from './debug-set.js';

export const debugOps = { ...setOps };
