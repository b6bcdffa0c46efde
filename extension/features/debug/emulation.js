// What `set` makes a tab pretend. It is kept with the tab, because Chrome forgets it on every detach.

import { ignore } from '../../base/failure.js';
import {
  guardHeaders,
  networkRestarted,
  noteOffline,
  saveSessions,
  setHook,
  targetAttached,
} from '../../gate/index.js';
import { enterAnyTab } from '../navigation/load.js';
import { forgetCredentials } from './credentials.js';
import { applyPosition } from './geolocation.js';
import { stayAttached } from './stay-attached.js';

/** @import { Tab } from '../../gate/index.js' */

/** @typedef {import('../../generated/contract.js').Ops['emulate']['params']} Emulation False means as the browser has it. */

/** @typedef {(tab: Tab, emulation: Emulation, sessionId: string | undefined) => unknown} Apply */

const UNTHROTTLED = { latency: 0, downloadThroughput: -1, uploadThroughput: -1 };

/** @type {Apply} */
function applyViewport(tab, { viewport }, sessionId) {
  // Frames take their size from the page.
  if (sessionId) return;
  if (!viewport) return tab.send('Emulation.clearDeviceMetricsOverride');
  const { width, height, scale, mobile } = viewport;
  const screen = { screenWidth: width, screenHeight: height };
  return tab.send('Emulation.setDeviceMetricsOverride', { width, height, deviceScaleFactor: scale, mobile, ...screen });
}

/** @type {Apply} */
function applyDevice(tab, { device }, sessionId) {
  return Promise.all([
    tab.send('Emulation.setUserAgentOverride', device || { userAgent: '' }, sessionId),
    tab.send('Emulation.setTouchEmulationEnabled', { enabled: !!device, maxTouchPoints: 5 }, sessionId),
  ]);
}

/** @type {Apply} */
function applyNetwork(tab, { offline, network }, sessionId) {
  return tab.send('Network.emulateNetworkConditions', { offline: !!offline, ...(network || UNTHROTTLED) }, sessionId);
}

/** @type {Apply} */
function applyMedia(tab, { colorScheme, reducedMotion, mediaType }, sessionId) {
  const features = [
    { name: 'prefers-color-scheme', value: colorScheme || '' },
    { name: 'prefers-reduced-motion', value: reducedMotion || '' },
  ];
  return tab.send('Emulation.setEmulatedMedia', { media: mediaType || '', features }, sessionId);
}

/** @type {Record<keyof Emulation, Apply>} */
const appliers = {
  viewport: applyViewport,
  device: applyDevice,
  position: (tab, { position }, sessionId) => applyPosition(tab, position, sessionId),
  offline: applyNetwork,
  network: applyNetwork,
  cpu: (tab, { cpu }, sessionId) => tab.send('Emulation.setCPUThrottlingRate', { rate: cpu || 1 }, sessionId),
  headers: (tab, { headers }, sessionId) =>
    tab.send('Network.setExtraHTTPHeaders', { headers: headers ?? {} }, sessionId),
  colorScheme: applyMedia,
  reducedMotion: applyMedia,
  mediaType: applyMedia,
};

/**
 * @param {Tab} tab
 * @param {string[]} names The settings to send.
 * @param {Emulation} emulation
 * @param {string | undefined} sessionId
 */
function apply(tab, names, emulation, sessionId) {
  const steps = new Set(names.map((name) => appliers[/** @type {keyof Emulation} */ (name)]));
  return Promise.all([...steps].map((step) => step(tab, emulation, sessionId)));
}

/** @param {Tab} tab */
function emulationOf({ kept }) {
  return /** @type {Emulation} */ (kept.emulation ?? {});
}

/**
 * Changes the settings that `changes` names. One that Chrome refuses is not kept.
 * @param {Tab} tab
 * @param {Emulation} changes
 */
export async function emulate(tab, changes) {
  const names = Object.keys(changes).filter((name) => Object.hasOwn(appliers, name));
  const wanted = Object.entries({ ...emulationOf(tab), ...changes });
  const emulation = Object.fromEntries(wanted.filter(([name, value]) => value && Object.hasOwn(appliers, name)));
  if (names.includes('headers')) await guardHeaders(tab, Object.keys(emulation.headers ?? {}));
  await apply(tab, names, emulation, undefined);
  tab.kept.emulation = emulation;
  noteOffline(tab, !!emulation.offline);
  setHook(tab, 'headers', Object.keys(emulation.headers ?? {}).length > 0);
  saveSessions();
  stayAttached(tab, 'offline', () => emulation.offline);
  await Promise.all(tab.childSessions.map((child) => apply(tab, names, emulation, child).catch(ignore)));
}

/**
 * @param {import('../../gate/index.js').Call} call
 * @param {Parameters<typeof emulate>[1]} changes
 */
export async function changeEmulation(call, changes) {
  call.needsScripts = Object.keys(changes.headers ?? {}).length > 0;
  return emulate(await enterAnyTab(call), changes);
}

/** @param {Tab} tab */
export async function resetEmulation(tab) {
  await forgetCredentials(tab);
  return emulate(tab, Object.fromEntries(Object.keys(emulationOf(tab)).map((name) => [name, null])));
}

/**
 * Sends the tab's settings to a target that has lost them.
 * @param {Tab} tab
 * @param {string | undefined} sessionId
 */
export function restoreEmulation(tab, sessionId) {
  const emulation = emulationOf(tab);
  return apply(tab, Object.keys(emulation), emulation, sessionId);
}

export function restoreEmulations() {
  targetAttached.on(restoreEmulation);

  networkRestarted.on(restoreEmulation);
}
