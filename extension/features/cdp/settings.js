// What a client has set on a target: to take it back when the client leaves, or send it again when Chrome has lost it.

import { Failure, ignore } from '../../base/failure.js';
import { guardScripts, isInert } from '../../gate/index.js';
import { domainOf } from '../../policy/cdp-methods.js';
import { restoreEmulation } from '../debug/emulation.js';

/** @import { Command, Tab } from '../../gate/index.js' */

/** Others in the extension rely on these, so a client's `disable` stops only its own events. */
export const SHARED_DOMAINS = new Set(['Inspector', 'Log', 'Network', 'Page', 'Runtime']);

const ONLINE = { offline: false, latency: 0, downloadThroughput: -1, uploadThroughput: -1 };

/**
 * The parameters that reset a method, or the method that does.
 * @type {Record<string, object | string>}
 */
const RESETS = {
  'Animation.setPlaybackRate': { playbackRate: 1 },
  'Emulation.setAutoDarkModeOverride': {},
  'Emulation.setCPUThrottlingRate': { rate: 1 },
  'Emulation.setDefaultBackgroundColorOverride': {},
  'Emulation.setDeviceMetricsOverride': 'Emulation.clearDeviceMetricsOverride',
  'Emulation.setEmulatedMedia': { media: '', features: [] },
  'Emulation.setEmulatedVisionDeficiency': { type: 'none' },
  'Emulation.setGeolocationOverride': 'Emulation.clearGeolocationOverride',
  'Emulation.setIdleOverride': 'Emulation.clearIdleOverride',
  'Emulation.setLocaleOverride': {},
  'Emulation.setPageScaleFactor': 'Emulation.resetPageScaleFactor',
  'Emulation.setScrollbarsHidden': { hidden: false },
  'Emulation.setTimezoneOverride': { timezoneId: '' },
  'Emulation.setTouchEmulationEnabled': { enabled: false },
  'Emulation.setUserAgentOverride': { userAgent: '' },
  'Input.setInterceptDrags': { enabled: false },
  'Network.emulateNetworkConditions': ONLINE,
  'Network.emulateNetworkConditionsByRule': { offline: false, matchedNetworkConditions: [] },
  'Network.overrideNetworkState': ONLINE,
  'Network.setBlockedURLs': { urls: [] },
  'Network.setBypassServiceWorker': { bypass: false },
  'Network.setCacheDisabled': { cacheDisabled: false },
  'Network.setExtraHTTPHeaders': { headers: {} },
  'Network.setUserAgentOverride': { userAgent: '' },
  'Page.setBypassCSP': { enabled: false },
  'PerformanceTimeline.enable': { eventTypes: [] },
};

/**
 * @param {string} method
 * @returns {[method: string, params: object] | undefined}
 */
function resetOf(method) {
  const reset = RESETS[method];
  if (reset) return typeof reset === 'string' ? [reset, {}] : [method, reset];
  const domain = domainOf(method);
  return method.endsWith('.enable') && !SHARED_DOMAINS.has(domain) ? [`${domain}.disable`, {}] : undefined;
}

export class Settings {
  /** @type {Map<string, object>} */
  bindings = new Map();
  /** @type {Set<string>} */
  streams = new Set();
  /**
   * By the client's identifier. Chrome's changes with each attachment.
   * @type {Map<string, {identifier: string, params: object}>}
   */
  #scripts = new Map();
  #lastScript = 0;
  /**
   * By the method that resets it.
   * @type {Map<string, {method: string, params: object, reset?: object}>}
   */
  #overrides = new Map();
  /** @type {(() => unknown) | undefined} */
  #endGuard;

  /**
   * @param {Tab} tab
   * @param {string | undefined} sessionId
   */
  constructor(tab, sessionId) {
    this.tab = tab;
    this.sessionId = sessionId;
  }

  /**
   * Call this before the command goes to Chrome. It may rewrite the parameters.
   * @param {Command} command
   */
  prepare(command) {
    const { method, params } = command;
    if (method === 'Page.addScriptToEvaluateOnNewDocument') {
      if (!isInert(command)) this.#endGuard ??= guardScripts(this.tab);
    } else if (method === 'Page.removeScriptToEvaluateOnNewDocument') {
      const script = this.#scripts.get(params.identifier);
      if (!script) throw new Failure('not_found', 'Script not found');
      this.#scripts.delete(params.identifier);
      params.identifier = script.identifier;
    } else if (method === 'Runtime.addBinding') {
      this.bindings.set(params.name, params);
    } else if (domainOf(method) === 'IO' && !this.streams.has(params.handle)) {
      throw new Failure('not_found', 'Invalid stream handle');
    }
  }

  /**
   * Call this once the command has succeeded. It may rewrite the result.
   * @param {Command} command
   * @param {any} result
   */
  remember(command, result) {
    const { method, params } = command;
    if (method === 'Page.addScriptToEvaluateOnNewDocument') {
      const script = { identifier: result.identifier, params: { ...params, runImmediately: isInert(command) } };
      result.identifier = String(++this.#lastScript);
      this.#scripts.set(result.identifier, script);
    }
    if (method === 'Page.printToPDF' && result.stream) this.streams.add(result.stream);
    if (method === 'IO.close') this.streams.delete(params.handle);
    this.#overrides.delete(method);
    const [resetMethod, reset] = resetOf(method) ?? [];
    if (resetMethod) this.#overrides.set(resetMethod, { method, params, reset });
    // Others may want these too, so they are never switched off.
    const staysOn = method === 'Log.enable' || (method === 'Page.setLifecycleEventsEnabled' && params.enabled);
    if (staysOn) this.#overrides.set(method, { method, params });
  }

  /**
   * @param {string} method
   * @param {object} params
   */
  #send(method, params) {
    return this.tab.send(/** @type {any} */ (method), params, this.sessionId).catch(ignore);
  }

  sendAgain() {
    this.streams.clear();
    for (const { method, params } of this.#overrides.values()) this.#send(method, params);
    for (const params of this.bindings.values()) this.#send('Runtime.addBinding', params);
    for (const script of this.#scripts.values()) {
      this.#send('Page.addScriptToEvaluateOnNewDocument', script.params).then((added) => Object.assign(script, added));
    }
  }

  takeBack() {
    const { tab, sessionId } = this;
    /** @type {[string, object][]} */
    const steps = [];
    for (const [method, { reset }] of this.#overrides) if (reset) steps.push([method, reset]);
    for (const { identifier } of this.#scripts.values()) {
      steps.push(['Page.removeScriptToEvaluateOnNewDocument', { identifier }]);
    }
    for (const name of this.bindings.keys()) steps.push(['Runtime.removeBinding', { name }]);
    for (const handle of this.streams) steps.push(['IO.close', { handle }]);
    for (const kept of [this.#overrides, this.#scripts, this.bindings, this.streams]) kept.clear();
    const undone = tab.attachment ? steps.map((step) => this.#send(...step)) : [];
    Promise.all(undone).then(this.#endGuard);
    this.#endGuard = undefined;
    if (undone.length > 0) restoreEmulation(tab, sessionId).catch(ignore);
  }
}
