// The ops of `css`, `vitals`, `trace`, `record` and `pdf`.

import { toBase64 } from '../base64.js';
import { matchedRules } from '../debug/css.js';
import { footageOf } from '../debug/footage.js';
import { Recording, recordings } from '../debug/recording.js';
import { maskerFor } from '../debug/secrets.js';
import { startTrace, stopTrace } from '../debug/trace.js';
import { askBriefly } from '../debug/visibility.js';
import { DocumentGone, Failure, ignore } from '../failure.js';
import { shownAddress } from '../gate/tellable.js';
import { enterTab } from '../link/pipeline.js';
import { veil } from '../pictures/veil.js';
import { describe, locate } from '../reading/locate.js';
import { admitAddress, currentOrNewTab, enterAnyTab, load } from '../tabs/loading.js';
import { navigateBy } from '../tabs/navigation.js';
import { chooseTab } from '../tabs/ownership.js';
import { keepPainting } from '../tabs/painting.js';
import { pageModule } from '../worlds/page-module.js';

/** @import { Call } from '../link/call.js' */

/** @type {import('../worlds/page-module.js').PageModule<typeof import('../page/vitals.js')>} */
const pageVitals = pageModule('vitals');

/** How long a page that has loaded may take to paint. One with no content never does. */
const PAINT_WAIT_MS = 2000;
const POLL_MS = 100;
const PDF_CHUNK = 1 << 20;

/**
 * Measures until the page has painted and two measurements agree.
 * @param {Call} call
 */
async function vitalsOf(call) {
  const frame = call.tab.mainFrame;
  const measure = () => call.race(pageVitals(frame).measure());
  let metrics = await measure();
  for (let waited = 0, before = ''; waited < PAINT_WAIT_MS; waited += POLL_MS) {
    if (metrics.lcp && before === JSON.stringify(metrics)) break;
    before = JSON.stringify(metrics);
    await call.sleep(POLL_MS);
    metrics = await measure();
  }
  /** @type {Record<string, unknown>} */
  const vitals = { url: shownAddress(frame) };
  for (const [name, metric] of Object.entries(metrics)) {
    if (!metric) continue;
    const elements = [];
    for (const id of metric.ids) elements.push(await describe(call, frame, id).catch(ignore));
    vitals[name] = {
      value: metric.value,
      elements: elements.flatMap((found) => (found ? { ref: found.ref, label: found.label } : [])),
    };
  }
  return vitals;
}

/** @param {Call} call */
function runningRecording({ session }) {
  const recording = session && recordings.get(session);
  if (recording) return recording;
  throw new Failure('bad_usage', 'This session is not recording.', 'Start with `record start PATH`.');
}

/** @type {Record<string, import('../link/pipeline.js').Op>} */
export const inspectOps = {
  css: {
    access: 'read',
    needs: 'tab',
    async run(call, { target }) {
      const { frame, id, ref, label } = await locate(call, target);
      return { element: { ref, label }, rules: await matchedRules(frame, id) };
    },
  },
  vitals: {
    access: 'read',
    needs: 'tab',
    async run(call) {
      await keepPainting(call);
      return vitalsOf(call);
    },
  },
  vitalsOfLoad: {
    access: 'navigate',
    needs: 'session',
    async run(call, { url: typed }) {
      const url = typed && (await admitAddress(call, typed));
      const tab = url ? await currentOrNewTab(call) : chooseTab(call.session, call.scope.tab);
      await enterTab(call, tab, { leavesPage: true });
      await keepPainting(call);
      await (url ? load(call, url) : navigateBy(call, () => tab.send('Page.reload', {})));
      return vitalsOf(call);
    },
  },
  traceStart: { access: 'navigate', needs: 'session', run: async (call) => startTrace(await enterAnyTab(call)) },
  traceStop: {
    access: 'read',
    needs: 'tab',
    leavesPage: true,
    timeoutMs: 300_000,
    run: async (call) => stopTrace(call, await maskerFor(call.tab)),
  },
  recordStart: {
    access: 'navigate',
    needs: 'session',
    async run(call, { path }) {
      const tab = await enterAnyTab(call);
      if (recordings.has(call.session)) {
        throw new Failure('bad_usage', 'This session already has a recording.', 'Save it with `record stop`.');
      }
      const recording = new Recording(tab, path);
      recordings.set(call.session, recording);
      call.waitingFor = 'the page to paint';
      try {
        await call.race(recording.catchUp());
        if (recording.shots.length === 0) throw new DocumentGone();
      } catch (error) {
        recording.end();
        recordings.delete(call.session);
        throw error;
      }
    },
  },
  recordStop: {
    access: 'read',
    needs: 'none',
    timeoutMs: 600_000,
    async run(call) {
      const recording = runningRecording(call);
      await askBriefly(recording.tab, () => recording.catchUp().catch(ignore));
      recording.end();
      for await (const frame of footageOf(recording)) {
        call.signal.throwIfAborted();
        call.emit(frame);
      }
      return { path: recording.path, truncated: recording.truncated };
    },
  },
  recordDiscard: {
    access: 'manage',
    needs: 'none',
    run(call) {
      runningRecording(call).end();
      recordings.delete(call.session);
    },
  },
  pdf: {
    access: 'read',
    needs: 'tab',
    timeoutMs: 120_000,
    async run(call, { landscape, paperWidth, paperHeight }) {
      const { tab } = call;
      const { documentId } = tab.mainFrame;
      const lift = await veil(tab);
      call.defer(lift);
      call.waitingFor = 'the page to print';
      const paper = { landscape, paperWidth, paperHeight, printBackground: true, preferCSSPageSize: true };
      // A tagged PDF would repeat the values of fields in its structure tree.
      const request = { ...paper, generateTaggedPDF: false, transferMode: /** @type {const} */ ('ReturnAsStream') };
      const { stream: handle = '' } = await call.race(tab.send('Page.printToPDF', request));
      call.defer(() => tab.send('IO.close', { handle }).catch(ignore));
      await lift();
      if (tab.mainFrame.documentId !== documentId) throw new DocumentGone();
      for (let atEnd = false; !atEnd; ) {
        const { data, base64Encoded, eof } = await call.race(tab.send('IO.read', { handle, size: PDF_CHUNK }));
        call.emit({ data: base64Encoded ? data : toBase64(data) });
        atEnd = eof;
      }
    },
  },
};
