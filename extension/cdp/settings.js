// How to take back what a client has set on a target.

import { domainOf } from '../gate/cdp-methods.js';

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
export function resetOf(method) {
  const reset = RESETS[method];
  if (reset) return typeof reset === 'string' ? [reset, {}] : [method, reset];
  const domain = domainOf(method);
  return method.endsWith('.enable') && !SHARED_DOMAINS.has(domain) ? [`${domain}.disable`, {}] : undefined;
}
