// Chrome's own prompts, which no extension can see or answer. One that would block the tab is left out, as if the user
// had cancelled it. One that waits beside the tab is only reported, so that the user can still answer it.

import { beforeSetting, isOn, prototypeOf, refusal, replace, report } from './shim-kit.js';

const WEB_SCHEME = /^(https?|about|blob|data|javascript|file|filesystem|view-source|chrome[a-z-]*):$/;
const KEY_EVENTS = ['keydown', 'keypress', 'keyup', 'beforeinput'];
/** tabwire has put the user's tab back by then. */
const POPUP_SHIELD_MS = 500;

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
function takesAppLink(address) {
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

/**
 * A new window is in front for a moment, before tabwire can get into it.
 * @param {Window} popup
 */
function shield(popup) {
  replace(popup, 'print', () => report({ kind: 'print' }));
  const signal = AbortSignal.timeout(POPUP_SHIELD_MS);
  /** @param {Event} event */
  const swallow = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const listen = () => {
    for (const type of KEY_EVENTS) popup.addEventListener(type, swallow, { capture: true, signal });
  };
  listen();
  // Writing into the window drops its listeners.
  queueMicrotask(listen);
}

export function shimPrompts() {
  replace(window, 'print', () => report({ kind: 'print' }));
  replace(Document.prototype, 'execCommand', (real, _, command) => {
    if (String(command).toLowerCase() !== 'print') return real();
    report({ kind: 'print' });
    return true;
  });
  replace(window, 'open', (real, _, address) => {
    if (address && takesAppLink(address)) return null;
    const opened = real();
    try {
      if (opened?.opener === window && opened.location.href === 'about:blank') shield(opened);
    } catch {
      // It is an older window, of another site.
    }
    return opened;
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
