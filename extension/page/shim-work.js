// Counts the calls by which a page begins work that ends later, and that no timer or request shows. `calm.js` asks.

import { answer, beforeUse } from './shim-kit.js';

const STARTERS = {
  window: 'requestAnimationFrame requestIdleCallback setInterval scroll scrollTo scrollBy createImageBitmap',
  Element: 'scroll scrollTo scrollBy scrollIntoView',
  Document: 'startViewTransition',
  Scheduler: 'postTask yield',
  Worker: 'postMessage',
  ServiceWorker: 'postMessage',
  MessagePort: 'postMessage',
  BroadcastChannel: 'postMessage',
  IDBFactory: 'open',
  IDBDatabase: 'transaction',
  CacheStorage: 'open match',
  LockManager: 'request',
  SubtleCrypto: 'digest sign verify encrypt decrypt importKey deriveKey deriveBits generateKey',
  Blob: 'text arrayBuffer',
  FileReader: 'readAsText readAsDataURL readAsArrayBuffer',
  History: 'back forward go',
};

export function shimWork() {
  // A page that was here before the shims may hold the functions themselves.
  if (document.documentElement) return;
  let count = 0;
  for (const [type, names] of Object.entries(STARTERS)) beforeUse(type, names, () => count++);
  answer('work', () => count);
}
