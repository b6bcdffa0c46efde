// What Lighthouse needs beyond the gate's list. Each of these methods would reach past the tab, so a client gets the part
// of it that does not.

import { toBase64 } from '../../base/base64.js';
import { asFailure, Failure, ignore } from '../../base/failure.js';
import { admitAccess, clientContexts, fetchAsUser } from '../../gate/index.js';
import { hostOf } from '../../policy/hosts.js';
import { dropTrace, endTrace, startTrace } from '../debug/trace.js';
import { Filmstrip } from './filmstrip.js';

/** @import { Call, Done, Tab } from '../../gate/index.js' */
/** @import { Channel } from './channel.js' */

/** Beyond those of `trace`. They hold timings, and nothing of other pages. */
const MORE_CATEGORIES = /^(disabled-by-default-(lighthouse|devtools\.timeline\.\w+)|toplevel|navigation|rail|cppgc)$/;
const CACHES = /^(file_systems|shader_cache|service_workers|cache_storage)$/;
const EVENTS_PER_MESSAGE = 2000;
const MAX_RESOURCE_BYTES = 32 << 20;
const MAX_STREAMS = 20;

/**
 * Readers of a trace follow a page into its next process by this event of the browser's, which extensions do not get.
 * @param {{pid: number, ts: number, args: {data: object}}} commit
 */
function commitInBrowser({ pid, ts, args }) {
  const place = { cat: 'disabled-by-default-devtools.timeline', ph: 'I', s: 't', pid: 0, tid: 0, ts };
  return { name: 'FrameCommittedInBrowser', ...place, args: { data: { ...args.data, processId: pid } } };
}

export class Audits {
  /** @type {Set<string>} */
  #scripts = new Set();
  /** @type {Map<string, string>} */
  #streams = new Map();
  /** @type {(() => void)[]} */
  #stopDebugger = [];
  /** @type {{filmstrip?: Filmstrip} | undefined} */
  #tracing;
  /** Until the next page has loaded, the client's own switching of the cache has no effect. */
  #loadsCold = false;

  /**
   * @param {Channel} channel
   * @param {(method: string, params: object) => void} emit
   */
  constructor(channel, emit) {
    this.channel = channel;
    this.tab = channel.tab;
    this.emit = emit;
  }

  /**
   * @param {Call} call
   * @param {string} method
   * @param {any} params
   * @param {Done} done
   * @returns {boolean} False for a method that is none of these.
   */
  run(call, method, params, done) {
    const work = this.#workFor(call, method, params);
    if (!work) return false;
    admitAccess(call, 'act');
    Promise.try(work).then(
      (result) => done(undefined, result ?? {}),
      (error) => done(asFailure(error)),
    );
    return true;
  }

  /**
   * @param {Call} call
   * @param {string} method
   * @param {any} params
   * @returns {(() => unknown) | false | undefined}
   */
  #workFor(call, method, params) {
    const { tab } = this;
    const { sessionId } = this.channel;
    const isBlank = tab.mainFrame?.url === 'about:blank';
    /** @param {string} name @param {object} values */
    const set = (name, values) => new Promise((resolve) => this.channel.run(call, name, values, () => resolve({})));
    switch (method) {
      case 'Debugger.enable':
        return () => this.#listScripts();
      case 'Debugger.disable':
        return () => this.#leaveDebugger();
      case 'Debugger.setSkipAllPauses':
        return params.skip === true && ignore;
      case 'Debugger.setAsyncCallStackDepth':
      case 'Log.startViolationsReport':
      case 'Log.stopViolationsReport':
        return () => tab.send(method, params, sessionId);
      case 'Debugger.getScriptSource':
        return this.#scripts.has(params.scriptId) && (() => tab.send(method, params, sessionId));
      case 'Tracing.start':
        return !sessionId && (() => this.#startTracing(params));
      case 'Tracing.end':
        return this.#tracing && (() => this.#endTracing(call));
      // Chrome has no Animation domain for extensions. It would only add names, and much else depends on this answer.
      case 'Animation.enable':
      case 'Animation.disable':
      case 'Tracing.recordClockSyncMarker':
        return ignore;
      // The user's caches stay. The load is made cold by going round them.
      case 'Network.clearBrowserCache':
        return (
          isBlank && (() => set('Network.setBypassServiceWorker', { bypass: true }).then(() => this.#bypassCache(set)))
        );
      case 'Network.setCacheDisabled':
        return this.#loadsCold && ignore;
      case 'Storage.clearDataForOrigin':
        return (
          isBlank &&
          String(params.storageTypes)
            .split(',')
            .every((type) => CACHES.test(type)) &&
          ignore
        );
      case 'Storage.getUsageAndQuota':
        return isBlank && (() => ({ usage: 0, quota: 0, overrideActive: false, usageBreakdown: [] }));
      case 'Network.loadNetworkResource': {
        const host = hostOf(String(params.url));
        return !!host && host === hostOf(tab.mainFrame?.url ?? '') && (() => this.#load(call, params.url));
      }
      case 'IO.read':
        return this.#streams.has(params.handle) && (() => this.#read(params.handle));
      case 'IO.close':
        return this.#streams.has(params.handle) && (() => void this.#streams.delete(params.handle));
    }
  }

  /** @param {(name: string, values: object) => Promise<unknown>} set */
  async #bypassCache(set) {
    const { tab } = this;
    await set('Network.setCacheDisabled', { cacheDisabled: true });
    this.#loadsCold = true;
    const stop = tab.on('Page.loadEventFired', () => {
      if (tab.mainFrame.url === 'about:blank') return;
      stop();
      this.#loadsCold = false;
    });
  }

  /** The scripts of the client's own contexts. The page never pauses. */
  async #listScripts() {
    const { tab } = this;
    const { sessionId } = this.channel;
    if (this.#stopDebugger.length === 0) {
      this.#stopDebugger = [
        tab.on('Debugger.paused', (_, from) => tab.send('Debugger.resume', {}, from).catch(ignore)),
        tab.on('Page.frameNavigated', ({ frame }) => frame.parentId || this.#scripts.clear()),
        tab.on('Debugger.scriptParsed', (script, from) => {
          const isOwn = clientContexts(tab).some(
            (each) => each.sessionId === from && each.description.id === script.executionContextId,
          );
          if (from !== sessionId || !isOwn) return;
          this.#scripts.add(script.scriptId);
          this.emit('Debugger.scriptParsed', script);
        }),
      ];
    }
    const enabled = tab.send('Debugger.enable', {}, sessionId);
    await tab.send('Debugger.setSkipAllPauses', { skip: true }, sessionId).catch(ignore);
    return enabled;
  }

  #leaveDebugger() {
    const stops = this.#stopDebugger.splice(0);
    for (const stop of stops) stop();
    this.#scripts.clear();
    return stops.length > 0 ? this.tab.send('Debugger.disable', undefined, this.channel.sessionId) : undefined;
  }

  /** @param {{categories?: string, transferMode?: string}} params */
  async #startTracing({ categories = '', transferMode }) {
    if (transferMode === 'ReturnAsStream')
      throw new Failure('unsupported', 'A trace comes only as events.', 'Use `trace`.');
    const asked = String(categories).split(',');
    await startTrace(
      this.tab,
      asked.filter((name) => MORE_CATEGORIES.test(name)),
    );
    const filmstrip = asked.includes('disabled-by-default-devtools.screenshot') ? new Filmstrip(this.tab) : undefined;
    this.#tracing = { filmstrip };
  }

  /** @param {Call} call */
  async #endTracing(call) {
    const pictures = this.#tracing?.filmstrip?.end() ?? [];
    this.#tracing = undefined;
    const { lines, dataLossOccurred } = await endTrace(call);
    const own = lines.map((line) => JSON.parse(line));
    const events = [...own, ...own.filter(({ name }) => name === 'CommitLoad').map(commitInBrowser), ...pictures];
    for (let from = 0; from < events.length; from += EVENTS_PER_MESSAGE) {
      this.emit('Tracing.dataCollected', { value: events.slice(from, from + EVENTS_PER_MESSAGE) });
    }
    this.emit('Tracing.tracingComplete', { dataLossOccurred });
  }

  /** @param {Call} call @param {string} url */
  async #load(call, url) {
    const { response, headers } = await fetchAsUser(call, url, undefined);
    const answer = { success: response.ok, httpStatusCode: response.status, headers };
    const bytes = response.ok ? await response.arrayBuffer() : undefined;
    if (!bytes || bytes.byteLength > MAX_RESOURCE_BYTES) return { resource: { ...answer, success: false } };
    const stream = crypto.randomUUID();
    if (this.#streams.set(stream, toBase64(bytes)).size > MAX_STREAMS)
      this.#streams.delete([...this.#streams.keys()][0]);
    return { resource: { ...answer, stream } };
  }

  /** @param {string} handle */
  #read(handle) {
    const data = this.#streams.get(handle);
    this.#streams.set(handle, '');
    return { data, base64Encoded: true, eof: true };
  }

  leave() {
    this.#leaveDebugger()?.catch(ignore);
    this.#tracing?.filmstrip?.end();
    if (this.#tracing) dropTrace(this.tab);
  }
}
