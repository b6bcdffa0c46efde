// A client's hold on a worker, and on the dedicated workers that a page, a frame or a worker has made.

import { ignore } from '../../base/failure.js';
import {
  admitForWorker,
  Interception,
  sendToWorker,
  watchEvents,
  workerStarting,
  workersOf,
} from '../../gate/index.js';
import { domainOf } from '../../policy/cdp-methods.js';
import { Attachment } from './attachment.js';
import { workerInfo } from './targets.js';

/** @import { Call, Command, Done, Tab } from '../../gate/index.js' */
/** @import { Connection } from './attachment.js' */

const SPAREABLE = /^(Runtime\.(console|exception)|Network\.(data|eventSource|webSocketFrame)|Log)/;

export class ChildWorkers {
  /** @type {Map<string, WorkerAttachment>} By Chrome's session id. */
  #known = new Map();
  #owner;

  /** @param {Attachment & {tab: Tab, sessionId: string | undefined}} owner */
  constructor(owner) {
    this.#owner = owner;
  }

  /** @param {string} sessionId */
  get(sessionId) {
    return this.#known.get(sessionId);
  }

  /** @param {string} [waiting] Chrome's session id of one that has not started yet. */
  refresh(waiting) {
    const owner = this.#owner;
    const workers = new Map(owner.autoAttaches && !owner.hasEnded ? workersOf(owner.tab, owner.sessionId) : []);
    for (const [sessionId, worker] of this.#known)
      if (!workers.has(sessionId) && this.#known.delete(sessionId)) worker.end();
    for (const [sessionId, { info }] of workers) {
      if (this.#known.has(sessionId)) continue;
      const worker = new WorkerAttachment(owner.client, owner, owner.tab, sessionId, info);
      this.#known.set(sessionId, worker.announce(sessionId === waiting));
    }
  }

  clear() {
    for (const worker of this.#known.values()) worker.end();
    this.#known.clear();
  }
}

export class WorkerAttachment extends Attachment {
  /** @type {Set<string>} */
  #domains = new Set(['Inspector']);
  /** @type {Set<string>} */
  #contexts = new Set();
  #workers = new ChildWorkers(this);
  #interception;
  #stops;

  /**
   * @param {Connection} client
   * @param {Attachment} parent
   * @param {Tab} tab
   * @param {string} sessionId
   * @param {Parameters<typeof workerInfo>[0]} info
   */
  constructor(client, parent, tab, sessionId, info) {
    super(client, parent, workerInfo(info));
    this.tab = tab;
    this.sessionId = sessionId;
    this.#interception = new Interception(tab, sessionId, (method, params) => {
      this.emit(method, params);
      return true;
    });
    this.#stops = [
      watchEvents(tab, {
        wants: (method, from) =>
          from === sessionId &&
          this.#domains.has(domainOf(method)) &&
          (!SPAREABLE.test(method) || client.outbox.hasRoom()),
        contexts: this.#contexts,
        listener: (method, params) => this.emit(method, params),
      }),
      tab.on('Target.detachedFromTarget', () => this.#workers.refresh()),
      workerStarting.on((from, child) => {
        if (from !== tab) return;
        this.#workers.refresh(this.waitsForDebugger ? child : undefined);
        return this.waitsForDebugger ? this.#workers.get(child)?.untilSetUp() : undefined;
      }),
    ];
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
   * @param {any} params
   * @param {Done} done
   */
  run(call, method, params, done) {
    const [domain, name] = method.split('.');
    const { sessionId } = this;
    if (domain === 'Fetch') return this.#intercept({ call, sessionId, method, params }, done);
    if (name === 'enable') this.#domains.add(domain);
    if (name === 'disable') this.#domains.delete(domain);
    if (name === 'runIfWaitingForDebugger') this.setUp.resolve();
    if (name === 'setAutoAttach') {
      this.setAutoAttach(params);
      this.#workers.refresh();
    }
    // Other clients may share the worker's session.
    if (['disable', 'runIfWaitingForDebugger', 'setAutoAttach'].includes(name)) return done(undefined, {});
    // Chrome tells of the context only as the domain is switched on.
    if (method === 'Runtime.enable' && this.#contexts.size === 0) {
      sendToWorker({ call, sessionId, method: 'Runtime.disable', params: {} }, ignore);
    }
    sendToWorker({ call, sessionId, method, params }, done);
  }

  /**
   * @param {Command} command
   * @param {Done} done
   */
  #intercept(command, done) {
    admitForWorker(command);
    this.#interception.run(command, (send) => sendToWorker(command, send), done);
  }

  end() {
    if (this.hasEnded) return;
    super.end();
    this.#interception.disable();
    for (const stop of this.#stops) stop();
  }
}
