// How this browser profile introduces itself to the host.

import { Emitter } from '../emitter.js';
import { launchedProfile } from '../gate/launched.js';
import { allSessions, restored } from '../sessions/store.js';

const PROTOCOL = 1;

/** @typedef {{version: 1, id: string, name: string}} Profile Kept in `chrome.storage.local` under `profile`. */

/** @type {Emitter<[]>} */
export const profileChanged = new Emitter();

function browserBrand() {
  /** @type {{brand: string, version: string}[]} */
  const brands = /** @type {any} */ (navigator).userAgentData?.brands ?? [];
  const named = brands.find(({ brand }) => !/Chromium|Brand/.test(brand));
  return named ?? brands.find(({ brand }) => brand === 'Chromium') ?? { brand: 'Chromium', version: '' };
}

/** @returns {Promise<Profile>} */
async function loadProfile() {
  const [stored, launched] = await Promise.all([chrome.storage.local.get('profile'), launchedProfile()]);
  const profile = /** @type {Profile | undefined} */ (stored.profile);
  if (profile && (!launched || launched.id === profile.id)) return profile;
  const id = launched?.id ?? crypto.randomUUID().slice(0, 8);
  const brand = browserBrand().brand.split(' ').at(-1)?.toLowerCase();
  /** @type {Profile} */
  const made = { version: 1, id, name: launched?.name ?? `${brand}-${id.slice(0, 4)}` };
  await chrome.storage.local.set({ profile: made });
  return made;
}

const loaded = loadProfile();

/** @param {string} name */
export async function renameProfile(name) {
  const profile = await loaded;
  profile.name = name;
  await chrome.storage.local.set({ profile });
  profileChanged.emit();
}

export async function hello() {
  const [profile] = await Promise.all([loaded, restored]);
  const { brand, version } = browserBrand();
  return {
    protocol: PROTOCOL,
    extensionVersion: chrome.runtime.getManifest().version,
    profileId: profile.id,
    profileName: profile.name,
    browser: `${brand} ${version}`.trim(),
    sessions: allSessions().map((session) => session.name),
  };
}
