// A client's hold on a page or a cross-site frame. To the client a frame exists only while its site is approved, so
// frames come and go by events of our own making, too.

import { Emitter } from '../../base/emitter.js';
import {
  clientContexts,
  documentArrived,
  targetAttached,
  targetFrames,
  watchEvents,
  workerStarting,
} from '../../gate/index.js';
import { domainOf } from '../../policy/cdp-methods.js';
import { Attachment } from './attachment.js';
import { Audits } from './audits.js';
import { Channel } from './channel.js';
import { frameInfo } from './targets.js';
import { WithdrawnFrames } from './withdrawn-frames.js';
import { ChildWorkers } from './worker-attachment.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Call, Done, Frame } from '../../gate/index.js' */
/** @import { Connection } from './attachment.js' */

/** A page can make these at any rate, and no client waits for one in particular. */
const SPAREABLE = /^(Runtime\.(console|exception)|Network\.(data|eventSource|webSocketFrame)|Log|DOM|Audits|Acc|Anim)/;

export class FrameAttachment extends Attachment {
  /** The frames below its own that the client knows of. */
  #frames = new Set();
  /** @type {Set<string>} */
  #contexts = new Set();
  /**
   * By Chrome's session id. One that the client has left stays here, so that it is not attached again.
   * @type {Map<string, FrameAttachment>}
   */
  #crossSite = new Map();
  #workers = new ChildWorkers(this);
  /** The events that need more than their domain enabled. */
  #wanted = { Runtime: false, 'Page.lifecycleEvent': false, 'Page.fileChooserOpened': false };
  #withdrawn = new WithdrawnFrames(() => this.refresh());
  /**
   * Set while Chrome has detached from the tab: the document that it had, and the commands that have come since.
   * @type {{documentId: string, commands: (() => void)[]} | undefined}
   */
  #gap;
  /** @type {Emitter<[]>} */
  #ending = new Emitter();

  /**
   * @param {Connection} client
   * @param {Attachment} parent
   * @param {Frame} root
   */
  constructor(client, parent, root) {
    super(client, parent, frameInfo(root));
    const { tab, sessionId } = root;
    this.tab = tab;
    this.sessionId = sessionId;
    this.channel = new Channel(tab, sessionId, (method, params) => {
      this.emit(method, params);
      return true;
    });
    this.audits = new Audits(this.channel, (method, params) => this.emit(method, params));
    for (const frame of this.#framesBelow()) this.#frames.add(frame.id);
    tab.cdpClients += 1;
    const stops = [
      watchEvents(tab, {
        wants: (method, from) => from === sessionId && this.#wants(method),
        contexts: this.#contexts,
        listener: (method, params) => this.#pass(method, params),
      }),
      tab.on('Page.frameNavigated', () => this.refresh()),
      tab.on('Target.detachedFromTarget', () => this.refresh()),
      // After the event that brought the document, if there is one.
      documentArrived.on((from) => from === tab && queueMicrotask(() => this.refresh())),
      targetAttached.on((from, child) => (from === tab && child ? this.#holdForClient(child) : undefined)),
      workerStarting.on((from, child) => (from === tab ? this.#holdForClient(child) : undefined)),
    ];
    for (const stop of stops) this.#ending.on(stop);
  }

  /** @param {string} method */
  #wants(method) {
    const domain = domainOf(method);
    const wanted = /** @type {Record<string, boolean>} */ (this.#wanted);
    if (this.hasEnded || this.#gap || !this.channel.domains.has(domain)) return false;
    if ((wanted[method] ?? wanted[domain]) === false) return false;
    return !SPAREABLE.test(method) || this.client.outbox.hasRoom();
  }

  /**
   * @param {string} method
   * @param {any} params
   */
  #pass(method, params) {
    if (method === 'Page.frameAttached') this.#frames.add(params.frameId);
    if (method === 'Page.frameNavigated') this.#introduce(this.tab.frame(params.frame.id));
    if (method === 'Page.frameDetached') {
      if (!this.#frames.has(params.frameId)) return;
      if (params.reason !== 'swap') this.#frames.delete(params.frameId);
    }
    if (method === 'Runtime.executionContextsCleared') this.#contexts.clear();
    if (method === 'Runtime.bindingCalled' && !this.channel.settings.bindings.has(params.name)) return;
    // A page from the back-forward cache brings its frames back unannounced, and fires no load event.
    const isRestored = method === 'Page.frameNavigated' && params.type === 'BackForwardCacheRestore';
    if (isRestored) this.#forgetFrames();
    this.emit(method, params);
    if (isRestored) this.#tellLoad(this.tab.mainFrame, ['DOMContentLoaded', 'load']);
  }

  /** @param {FrameAttachment} child */
  #withdraw(child) {
    if (!child.hasEnded) this.#withdrawn.add(child.info.targetId);
    child.end();
  }

  #forgetFrames() {
    for (const child of this.#crossSite.values()) this.#withdraw(child);
    for (const frameId of this.#frames) this.#tell('Page.frameDetached', { frameId, reason: 'remove' });
    this.#crossSite.clear();
    this.#workers.clear();
    this.#frames.clear();
    this.#tell('Runtime.executionContextsCleared', {});
    this.#contexts.clear();
  }

  /** Chrome has detached, as another extension's frame makes it. The client keeps its page until `resume` or `end`. */
  suspend() {
    if (this.#gap) return;
    this.#forgetFrames();
    this.#withdrawn.suspend();
    this.#gap = { documentId: this.tab.mainFrame?.documentId, commands: [] };
  }

  resume() {
    if (!this.#gap) return;
    const { documentId, commands } = this.#gap;
    this.#gap = undefined;
    if (this.tab.mainFrame.documentId !== documentId) this.#tellDocument(this.tab.mainFrame);
    this.#withdrawn.restartClock();
    this.channel.settings.sendAgain();
    this.refresh();
    for (const run of commands) run();
  }

  /**
   * @param {string} method
   * @param {object} params
   */
  #tell(method, params) {
    if (this.#wants(method)) this.emit(method, params);
  }

  /** The ids of the frames that the session may not use, as far as it knows of them. */
  #closedFrames() {
    return new Set(this.tab.frames.flatMap((frame) => frame.closedChildren).map(({ id }) => id));
  }

  /** The shown frames whose elements are in this process, parents first. */
  #framesBelow() {
    const found = targetFrames(this.tab).filter(({ sessionId }) => sessionId === this.sessionId);
    for (const frame of found) if (frame.sessionId === this.sessionId) found.push(...frame.children);
    return found.slice(1);
  }

  /**
   * @param {Frame | undefined} frame
   * @returns {boolean} Whether it was new to the client.
   */
  #introduce(frame) {
    if (!frame?.parent || frame.id === this.info.targetId || this.#frames.has(frame.id)) return false;
    this.#frames.add(frame.id);
    this.#tell('Page.frameAttached', { frameId: frame.id, parentFrameId: frame.parent.id });
    return true;
  }

  /** @param {Frame} frame */
  #tellDocument(frame) {
    const { id, parent, documentId: loaderId, url, origin: securityOrigin } = frame;
    const told = { id, parentId: parent?.id, loaderId, url, securityOrigin, mimeType: 'text/html' };
    this.#tell('Page.frameNavigated', { frame: told, type: 'Navigation' });
    // A frame in another process tells the rest through its own session.
    if (frame.sessionId !== this.sessionId) return;
    this.#tellLoad(frame, frame.loading ? ['init'] : ['init', 'DOMContentLoaded', 'load']);
  }

  /**
   * @param {Frame} frame
   * @param {string[]} names
   */
  #tellLoad({ id: frameId, documentId: loaderId }, names) {
    for (const name of names) this.#tell('Page.lifecycleEvent', { frameId, loaderId, name, timestamp: 0 });
  }

  /**
   * Brings the client's frames, targets and contexts in line with what is shown now.
   * @param {string} [waiting] Chrome's session id of a frame that has not started yet.
   */
  refresh(waiting) {
    if (this.hasEnded || this.#gap) return;
    const { tab } = this;
    for (const [sessionId, child] of this.#crossSite) {
      if (targetFrames(tab).some((root) => root.sessionId === sessionId)) continue;
      if (tab.childSessions.includes(sessionId)) this.#withdraw(child);
      else {
        this.#withdrawn.noteLeft(child.info.targetId);
        child.end();
      }
      this.#crossSite.delete(sessionId);
    }
    // Chrome itself tells of a frame that is gone.
    for (const frameId of this.#frames.intersection(this.#closedFrames())) {
      this.#frames.delete(frameId);
      this.#tell('Page.frameDetached', { frameId, reason: 'remove' });
    }
    for (const frame of this.#framesBelow()) {
      if (this.#withdrawn.has(frame.id)) continue;
      const { sessionId } = frame;
      const isLocal = sessionId === this.sessionId;
      if (this.#introduce(frame) && frame.url) this.#tellDocument(frame);
      if (isLocal || !sessionId || !this.autoAttaches || this.#crossSite.has(sessionId)) continue;
      this.#crossSite.set(sessionId, new FrameAttachment(this.client, this, frame).announce(sessionId === waiting));
    }
    this.#workers.refresh(waiting);
    if (!this.#wants('Runtime.executionContextCreated')) return;
    for (const context of clientContexts(tab)) {
      const { uniqueId } = context.description;
      if (context.sessionId !== this.sessionId || this.#contexts.has(uniqueId)) continue;
      this.#contexts.add(uniqueId);
      this.emit('Runtime.executionContextCreated', { context: context.description });
    }
  }

  /**
   * A new frame or worker runs once both we and the client have set it up.
   * @param {string} sessionId
   */
  #holdForClient(sessionId) {
    this.refresh(this.waitsForDebugger ? sessionId : undefined);
    const child = this.#crossSite.get(sessionId) ?? this.#workers.get(sessionId);
    return this.waitsForDebugger ? child?.untilSetUp() : undefined;
  }

  /** @param {Protocol.Page.FrameTree} tree */
  #knowFrames({ childFrames = [] }) {
    for (const child of childFrames) {
      this.#frames.add(child.frame.id);
      this.#knowFrames(child);
    }
  }

  /**
   * @param {Call} call
   * @param {string} method
   * @param {any} params
   * @param {Done} done
   */
  run(call, method, params, done) {
    if (this.#gap) return void this.#gap.commands.push(() => this.run(call, method, params, done));
    if (method === 'Page.setLifecycleEventsEnabled') this.#wanted['Page.lifecycleEvent'] = !!params.enabled;
    if (method === 'Page.setInterceptFileChooserDialog') this.#wanted['Page.fileChooserOpened'] = !!params.enabled;
    if (this.audits.run(call, method, params, done)) return;
    this.channel.run(call, method, params, (failure, result) => {
      if (result?.frameTree) this.#knowFrames(result.frameTree);
      // Chrome's address for a frame that has had no page yet.
      if (result?.frameTree && this.tab.awaitsFirstPage) result.frameTree.frame.url = ':';
      if (!failure) this.#follow(method, params);
      done(failure, result);
      if (method === 'Page.enable') this.#withdrawn.endOldest();
    });
  }

  /**
   * Chrome tells what already exists only to the first who asks, and that was us.
   * @param {string} method
   * @param {any} params
   */
  #follow(method, params) {
    if (method === 'Runtime.runIfWaitingForDebugger') this.setUp.resolve();
    if (method === 'Runtime.disable') this.#contexts.clear();
    if (method === 'Runtime.enable' || method === 'Runtime.disable') this.#wanted.Runtime = method === 'Runtime.enable';
    if (method === 'Target.setAutoAttach') this.setAutoAttach(params);
    if (method === 'Runtime.enable' || method === 'Target.setAutoAttach') this.refresh();
  }

  end() {
    if (this.hasEnded) return;
    super.end();
    this.#ending.emit();
    this.tab.cdpClients -= 1;
    this.channel.leave();
    this.audits.leave();
    const commands = this.#gap?.commands ?? [];
    this.#gap = undefined;
    // Each fails now, and so gets its answer.
    for (const run of commands) run();
  }
}
