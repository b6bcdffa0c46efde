import { readFileSync } from 'node:fs';
import { extensionUrl } from './user.js';

export function residentMegabytes(pid) {
  return Number(readFileSync(`/proc/${pid}/status`, 'utf8').match(/VmRSS:\s*(\d+)/)[1]) / 1000;
}

/** The worker's heap after a collection, with its buffers and the WASM's memory. */
export function workerMegabytes({ user }) {
  return user.attachedTo(extensionUrl('background.js'), async (send) => {
    await send('HeapProfiler.collectGarbage');
    const { usedSize, backingStorageSize } = await send('Runtime.getHeapUsage');
    const { result } = await send('Runtime.evaluate', { expression: 'WebAssembly.Memory.prototype' });
    const { objects } = await send('Runtime.queryObjects', { prototypeObjectId: result.objectId });
    const wasm = await send('Runtime.callFunctionOn', {
      objectId: objects.objectId,
      functionDeclaration: 'function () { return this.reduce((sum, memory) => sum + memory.buffer.byteLength, 0); }',
    });
    return (usedSize + backingStorageSize + wasm.result.value) / 1e6;
  });
}
