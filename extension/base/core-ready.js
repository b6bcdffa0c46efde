// Loads wasm-core.

import { initSync } from '../generated/tabwire_core.js';

/** Awaited before any other use of the generated module, whose own `init` would keep the first instance for ever. */
export const coreReady = WebAssembly.compileStreaming(
  fetch(chrome.runtime.getURL('generated/tabwire_core_bg.wasm')),
).then((module) => void initSync({ module }));
