// What a client knows as a CDP session: its hold on the browser, a tab, a page or a frame.

import { Outbox } from './outbox.js';

/** @import { Call } from '../../gate/index.js' */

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
  hasEnded = false;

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

  end() {
    if (this.hasEnded) return;
    for (const child of [...this.children]) child.end();
    this.hasEnded = true;
    this.client.attachments.delete(this.id);
    this.parent?.children.delete(this);
    this.parent?.emit('Target.detachedFromTarget', { sessionId: this.id, targetId: this.info.targetId });
  }
}
