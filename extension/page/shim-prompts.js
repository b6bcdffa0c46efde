// Chrome's own prompts, which no extension can see or answer. One that would block the tab is left out, as if the user
// had cancelled it. One that waits beside the tab is only reported, so that the user can still answer it.

import { beforeSetting, isOn, prototypeOf, refusal, replace, report } from './shim-kit.js';

const WEB_SCHEME = /^(https?|about|blob|data|javascript|file|filesystem|view-source|chrome[a-z-]*):$/;

/** Each with its permission's name. */
const PERMISSIONS = [
  ['Geolocation', 'getCurrentPosition', 'geolocation'],
  ['Geolocation', 'watchPosition', 'geolocation'],
  ['PushManager', 'subscribe', 'notifications'],
  ['Navigator', 'requestMIDIAccess', 'midi'],
  ['Document', 'requestStorageAccess', 'storage-access'],
];

/** Each with what it asks for, and the error of a cancel. */
const MODALS = [
  ['MediaDevices', 'getDisplayMedia', 'a screen to share', 'NotAllowedError'],
  ['Navigator', 'share', 'an app to share with', 'AbortError'],
  ['PaymentRequest', 'show', 'a payment', 'AbortError'],
  ['USB', 'requestDevice', 'a USB device', 'NotFoundError'],
  ['HID', 'requestDevice', 'a device', 'NotFoundError'],
  ['Bluetooth', 'requestDevice', 'a Bluetooth device', 'NotFoundError'],
  ['Serial', 'requestPort', 'a serial port', 'NotFoundError'],
  ['EyeDropper', 'open', 'a colour from the screen', 'AbortError'],
];

/**
 * Reports an address that Chrome would hand to another program.
 * @param {unknown} address
 */
export function takesAppLink(address) {
  const url = URL.parse(String(address), document.baseURI);
  if (!url || WEB_SCHEME.test(url.protocol)) return false;
  report({ kind: 'app', text: url.href });
  return true;
}

function shimAppLinks() {
  // The first listener, so that the page's own see a navigation that is already cancelled.
  window.navigation?.addEventListener('navigate', (event) => {
    if (isOn() && event.cancelable && takesAppLink(event.destination.url)) event.preventDefault();
  });
  beforeSetting(HTMLIFrameElement.prototype, 'src', takesAppLink);
  // A link to another window or frame fires no `navigate` here.
  addEventListener('click', (event) => {
    const link = event.composedPath().find((each) => each instanceof HTMLAnchorElement);
    if (isOn() && link && !event.defaultPrevented && takesAppLink(link.href)) event.preventDefault();
  });
}

export function shimPrompts() {
  replace(window, 'print', () => report({ kind: 'print' }));
  replace(Document.prototype, 'execCommand', (real, _, command) => {
    if (String(command).toLowerCase() !== 'print') return real();
    report({ kind: 'print' });
    return true;
  });
  shimAppLinks();

  /** @param {string} permission */
  const reported = (permission) => (/** @type {() => unknown} */ real) => {
    report({ kind: 'permission', text: permission });
    return real();
  };
  for (const [type, name, permission] of PERMISSIONS) replace(prototypeOf(type), name, reported(permission));
  replace(window.Notification, 'requestPermission', reported('notifications'));
  replace(prototypeOf('MediaDevices'), 'getUserMedia', (real, _, wish) =>
    reported(wish?.video ? 'camera' : 'microphone')(real),
  );

  /** @type {(text: string, error?: string) => Promise<never>} */
  const cancelled = (text, error) => {
    report({ kind: 'modal', text });
    return refusal(error);
  };
  for (const [type, name, text, error] of MODALS) replace(prototypeOf(type), name, () => cancelled(text, error));
  for (const name of ['get', 'create']) {
    replace(prototypeOf('CredentialsContainer'), name, (real, _, wish) =>
      wish?.publicKey && wish.mediation !== 'conditional' ? cancelled('a passkey or security key') : real(),
    );
  }
}
