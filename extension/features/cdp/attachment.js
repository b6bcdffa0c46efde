// What a client knows as a CDP session: its hold on the browser, a tab, a page or a frame.

import { Outbox } from './outbox.js';

/** @import { Call } from '../../gate/index.js' */

/** How long a new target waits for a client to set it up. */
const SET_UP_MS = 3000;

/** What a client's attachments share. */
export class Connection {
  /** @type {Map<string | undefined, Attachment>} */
  attachments = new Map();

  /** @param {Call} call It lasts as long as the connection. */
  constructor(call) {
    this.call = call;
    this.outbox = new Outbox(call);
  }
}

export class Attachment {
  /** @type {Set<Attachment>} */
  children = new Set();
  /** Whether it gets the targets below it unasked. */
  autoAttaches = false;
  /** Whether those then wait until the client has set them up. */
  waitsForDebugger = false;
  hasEnded = false;
  /** @type {PromiseWithResolvers<void>} Resolved when the client lets its target run. */
  setUp = Promise.withResolvers();

  /**
   * @param {Connection} client
   * @param {Attachment | undefined} parent None for the connection itself.
   * @param {{targetId: string, type: string}} info
   */
  constructor(client, parent, info) {
    this.client = client;
    this.parent = parent;
    this.info = info;
    this.id = parent && crypto.randomUUID().replaceAll('-', '').toUpperCase();
    client.attachments.set(this.id, this);
    parent?.children.add(this);
  }

  announce(waitingForDebugger = false) {
    this.parent?.emit('Target.attachedToTarget', { sessionId: this.id, targetInfo: this.info, waitingForDebugger });
    return this;
  }

  /**
   * @param {string} method
   * @param {object} params
   */
  emit(method, params) {
    if (!this.hasEnded) this.client.outbox.add({ method, params, sessionId: this.id });
  }

  /** @param {{autoAttach?: boolean, waitForDebuggerOnStart?: boolean}} params */
  setAutoAttach({ autoAttach, waitForDebuggerOnStart }) {
    this.autoAttaches = !!autoAttach;
    this.waitsForDebugger = !!autoAttach && !!waitForDebuggerOnStart;
  }

  untilSetUp() {
    const timer = setTimeout(this.setUp.resolve, SET_UP_MS);
    return this.setUp.promise.then(() => clearTimeout(timer));
  }

  end() {
    if (this.hasEnded) return;
    this.setUp.resolve();
    for (const child of [...this.children]) child.end();
    this.hasEnded = true;
    this.client.attachments.delete(this.id);
    this.parent?.children.delete(this);
    this.parent?.emit('Target.detachedFromTarget', { sessionId: this.id, targetId: this.info.targetId });
  }
}
