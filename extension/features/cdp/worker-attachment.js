// A client's hold on a dedicated worker.

import { ignore } from '../../base/failure.js';
import { sendToWorker, watchEvents } from '../../gate/index.js';
import { domainOf } from '../../policy/cdp-methods.js';
import { Attachment } from './attachment.js';
import { targetInfo } from './targets.js';

/** @import { Call, Done, Tab } from '../../gate/index.js' */
/** @import { Connection } from './attachment.js' */

const SPAREABLE = /^(Runtime\.(console|exception)|Network\.(data|eventSource|webSocketFrame)|Log)/;

export class WorkerAttachment extends Attachment {
  /** @type {Set<string>} */
  #domains = new Set(['Inspector']);
  /** @type {Set<string>} */
  #contexts = new Set();
  #stop;

  /**
   * @param {Connection} client
   * @param {Attachment} parent
   * @param {Tab} tab
   * @param {string} sessionId
   * @param {{targetId: string, url: string, parentFrameId?: string}} info
   */
  constructor(client, parent, tab, sessionId, { targetId, url, parentFrameId }) {
    const info = { ...targetInfo(targetId, 'worker', url), parentFrameId };
    super(client, parent, info);
    this.tab = tab;
    this.sessionId = sessionId;
    this.#stop = watchEvents(tab, {
      wants: (method, from) =>
        from === sessionId &&
        this.#domains.has(domainOf(method)) &&
        (!SPAREABLE.test(method) || client.outbox.hasRoom()),
      contexts: this.#contexts,
      listener: (method, params) => this.emit(method, params),
    });
  }

  announce(waitingForDebugger = false) {
    super.announce(waitingForDebugger);
    // Playwright evaluates nothing before this event, which Chrome has sent already for a worker that runs.
    if (!waitingForDebugger) this.emit('Inspector.workerScriptLoaded', {});
    return this;
  }

  /**
   * @param {Call} call
   * @param {string} method
   * @param {object} params
   * @param {Done} done
   */
  run(call, method, params, done) {
    const [domain, name] = method.split('.');
    if (name === 'enable') this.#domains.add(domain);
    if (name === 'disable') this.#domains.delete(domain);
    if (name === 'runIfWaitingForDebugger') this.setUp.resolve();
    // Other clients may share the worker's session.
    if (['disable', 'runIfWaitingForDebugger', 'setAutoAttach'].includes(name)) return done(undefined, {});
    const { sessionId } = this;
    // Chrome tells of the context only as the domain is switched on.
    if (method === 'Runtime.enable' && this.#contexts.size === 0) {
      sendToWorker({ call, sessionId, method: 'Runtime.disable', params: {} }, ignore);
    }
    sendToWorker({ call, sessionId, method, params }, done);
  }

  end() {
    super.end();
    this.#stop();
  }
}
