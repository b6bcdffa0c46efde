// How this browser profile introduces itself to the host.

import { Emitter } from '../../base/emitter.js';
import { newerFormat } from '../../base/failure.js';
import { allSessions, launchedProfile, restored } from '../../gate/index.js';
import { PROTOCOL } from '../../generated/contract.js';

const VERSION = 1;

/** @typedef {{version: number, id: string, name: string}} Profile Kept in `chrome.storage.local` under `profile`. */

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
  if (profile?.version === VERSION && (!launched || launched.id === profile.id)) return profile;
  const id = launched?.id ?? crypto.randomUUID().slice(0, 8);
  const brand = browserBrand().brand.split(' ').at(-1)?.toLowerCase();
  /** @type {Profile} */
  const made = { version: VERSION, id, name: launched?.name ?? `${brand}-${id.slice(0, 4)}` };
  await saveProfile(made).catch(console.warn);
  return made;
}

/** @param {Profile} profile */
async function saveProfile(profile) {
  const stored = /** @type {Profile | undefined} */ ((await chrome.storage.local.get('profile')).profile);
  if (stored && stored.version > VERSION) throw newerFormat("profile's name");
  await chrome.storage.local.set({ profile });
}

const loaded = loadProfile();

/** @param {string} name */
export async function renameProfile(name) {
  const profile = await loaded;
  await saveProfile({ ...profile, name });
  profile.name = name;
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
