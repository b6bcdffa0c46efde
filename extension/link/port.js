// The native-messaging port: it joins chunks, and comes back by itself.

import { Emitter } from '../base/emitter.js';
import { sessionsChanged } from '../browser/sessions.js';
import { hello, profileChanged } from '../features/session/profile.js';
import { audited } from '../gate/audit.js';

const HOST_NAME = 'org.tabwire.host';
const MAX_UNSENT = 500;
const FIRST_RETRY_MS = 50;
/** Past this pause between tries, the alarm takes over. */
const LAST_RETRY_MS = 10_000;

/** @typedef {{client?: number, message?: any, closed?: boolean}} FromHost `closed` with no client means all of them. */

/** `problem` is Chrome's or the host's reason for the last break. */
export const link = { connected: false, problem: '', hostVersion: '' };
/** @type {Emitter<[]>} */
export const linkChanged = new Emitter();
/** @type {Emitter<[{id: string, value?: string, problem?: string}]>} */
export const secretAnswered = new Emitter();

/** @type {chrome.runtime.Port | undefined} */
let port;
let retryMs = FIRST_RETRY_MS;
let lastHello = '';
/** @type {object[]} Entries of the audit log that wait for the host. */
const unsent = [];
/** @type {(received: FromHost) => void} */
let deliver;

/** @param {(received: FromHost) => void} receive */
export function stayConnected(receive) {
  deliver = receive;
  // Only an event restarts a stopped worker.
  chrome.alarms.create('reconnect', { periodInMinutes: 0.5 });
  chrome.alarms.onAlarm.addListener(connect);
  chrome.runtime.onStartup.addListener(connect);
  sessionsChanged.on(greet);
  profileChanged.on(greet);
  audited.on((entry) => unsent.length < MAX_UNSENT && unsent.push(entry) && sendAudit());
  linkChanged.on(sendAudit);
  connect();
}

/**
 * Throws where the message is over Chrome's limit of 64 MiB.
 * @param {object} message
 */
export function post(message) {
  port?.postMessage(message);
}

function sendAudit() {
  if (link.connected) for (const audit of unsent.splice(0)) post({ audit });
}

async function greet() {
  const current = await hello();
  const text = JSON.stringify(current);
  if (!port || text === lastHello) return;
  lastHello = text;
  post({ hello: current });
}

export function connect() {
  if (port) return;
  let chunks = '';
  let fault = '';
  port = chrome.runtime.connectNative(HOST_NAME);
  port.onMessage.addListener((received) => {
    if ('chunk' in received) {
      chunks += received.chunk;
      if (!received.last) return;
      const whole = chunks;
      chunks = '';
      deliver(JSON.parse(whole));
    } else if (received.ready) {
      retryMs = FIRST_RETRY_MS;
      Object.assign(link, { connected: true, problem: '', hostVersion: received.ready.hostVersion });
      linkChanged.emit();
    } else if (received.secret) {
      secretAnswered.emit(received.secret);
    } else if (received.fault) {
      fault = received.fault;
    } else {
      deliver(received);
    }
  });
  port.onDisconnect.addListener(() => {
    const reason = chrome.runtime.lastError?.message;
    port = undefined;
    lastHello = '';
    Object.assign(link, { connected: false, problem: fault || reason || 'The host exited.' });
    deliver({ closed: true });
    linkChanged.emit();
    if (retryMs <= LAST_RETRY_MS) setTimeout(connect, retryMs);
    retryMs *= 2;
  });
  greet();
}
