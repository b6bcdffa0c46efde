// One client's commands to one target. The debugger's session is shared, so this keeps apart what the client has set.

import { asFailure, CdpFailure, Failure, ignore } from '../failure.js';
import { admitCommand, admitResult, pinnedParams } from '../gate/cdp.js';
import { accessOf, domainOf } from '../gate/cdp-methods.js';
import { veil } from '../pictures/veil.js';
import { emptyForeignFrames, isForeignFrameRefusal } from '../recovery/foreign-frames.js';
import { goBlank } from '../tabs/blank.js';
import { sendInput } from '../tabs/input.js';
import { closeTab } from '../tabs/ownership.js';
import { keepPainting, takeScreenshot } from '../tabs/painting.js';
import { Interception } from './interception.js';
import { Settings, SHARED_DOMAINS } from './settings.js';

/** @import { Command } from '../gate/cdp.js' */
/** @import { Call } from '../link/call.js' */
/** @import { Tab } from '../tabs/tab.js' */

/** @typedef {(failure: Failure | undefined, result?: any) => void} Done */

/** These would disturb the user, or switch off what tabwire keeps on. They succeed and do nothing. */
const WITHOUT_EFFECT = new Set([
  'Emulation.setFocusEmulationEnabled',
  'Network.enable',
  'Page.bringToFront',
  'Page.setInterceptFileChooserDialog',
  'Page.stopScreencast',
  'Runtime.runIfWaitingForDebugger',
  'Target.activateTarget',
  'Target.setAutoAttach',
]);
const MAX_TRIES = 5;

/**
 * Input waits for its checks in line, so that it reaches the page in the order in which it was sent.
 * @type {WeakMap<Tab, Promise<unknown>>}
 */
const inputLines = new WeakMap();

/**
 * Chrome's callback runs before the next event's listeners. A promise's reactions may run after them, and a client
 * that hears of a frame's context before it hears of the frame never uses that context.
 * @param {Command} command
 * @param {any} params
 * @param {Done} done
 */
function sendInOrder(command, params, done, tries = MAX_TRIES) {
  const { tab, sessionId, method } = command;
  chrome.debugger.sendCommand({ tabId: tab.chromeId, sessionId }, method, params, (result) => {
    const refusal = chrome.runtime.lastError?.message;
    if (refusal && tries > 1 && isForeignFrameRefusal(refusal)) {
      emptyForeignFrames(tab).then(() => sendInOrder(command, params, done, tries - 1));
    } else {
      done(refusal ? new CdpFailure(method, new Error(refusal)) : undefined, result ?? {});
    }
  });
}

export class Channel {
  /** The domains whose events the client has asked for. */
  domains = new Set(['Input', 'Inspector']);
  #interception;
  #hasLeft = false;

  /**
   * @param {Tab} tab
   * @param {string | undefined} sessionId
   * @param {(method: string, params: object) => boolean} deliver Takes Fetch's events; false where nobody listens.
   */
  constructor(tab, sessionId, deliver) {
    this.tab = tab;
    this.sessionId = sessionId;
    this.settings = new Settings(tab, sessionId);
    this.#interception = new Interception(tab, sessionId, deliver);
  }

  /**
   * Passes a command through the gate to Chrome. `done` is called once, in Chrome's order of replies and events.
   * @param {Call} call
   * @param {string} method
   * @param {object} params
   * @param {Done} done
   */
  run(call, method, params, done) {
    /** @type {Command} */
    const command = { call, tab: this.tab, sessionId: this.sessionId, method, params: { ...params } };
    const fail = (/** @type {unknown} */ error) => {
      // A client would wait for ever for a request whose answer was refused.
      if (method === 'Fetch.continueRequest') this.#interception.fail(command.params.requestId);
      done(asFailure(error));
    };
    /** @type {Done} */
    const finish = (failure, result) => {
      try {
        if (failure) throw failure;
        this.settings.remember(command, result);
        // The command was still on its way when its client left.
        if (this.#hasLeft) this.leave();
        admitResult(command, result);
      } catch (error) {
        return done(asFailure(error));
      }
      done(undefined, result);
    };
    const carryOut = () => {
      call.signal.throwIfAborted();
      if (this.#hasLeft) throw new Failure('detached', 'Target closed.');
      this.#carryOut(command, finish);
    };
    try {
      const painting = keepPainting(call);
      if (domainOf(method) === 'Input') {
        const turn = Promise.all([inputLines.get(this.tab), call.race(painting)]);
        const checked = turn.then(() => call.race(admitCommand(command) ?? Promise.resolve()));
        inputLines.set(this.tab, checked.then(carryOut).catch(fail));
        return;
      }
      const waiting = admitCommand(command);
      if (waiting) waiting.then(carryOut).catch(fail);
      else carryOut();
    } catch (error) {
      fail(error);
    }
  }

  /**
   * @param {Command} command
   * @param {Done} done
   */
  #carryOut(command, done) {
    const { call, tab, method, params } = command;
    const [domain, name] = method.split('.');
    /** @param {Promise<unknown>} work */
    const settle = (work) =>
      void work.then(
        (result) => done(undefined, result ?? {}),
        (error) => done(asFailure(error)),
      );
    if (name === 'disable') this.domains.delete(domain);
    else if (name === 'enable' || !SHARED_DOMAINS.has(domain)) this.domains.add(domain);

    if (WITHOUT_EFFECT.has(method) || (name === 'disable' && SHARED_DOMAINS.has(domain))) return done(undefined, {});
    if (accessOf(method) !== 'read') call.beginInput();
    if (domain === 'Input') return settle(sendInput(tab, /** @type {any} */ (method), params));
    this.settings.prepare(command);
    switch (method) {
      case 'Fetch.enable':
        return settle(this.#interception.enable(params));
      case 'Fetch.disable':
        this.#interception.disable();
        return done(undefined, {});
      case 'Page.navigate':
        if (URL.parse(params.url)?.protocol !== 'about:') break;
        if (this.sessionId || (params.frameId ?? tab.mainFrameId) !== tab.mainFrameId) {
          throw new Failure(
            'out_of_scope',
            'Only the page itself can be sent to a blank address.',
            'Set `src` instead.',
          );
        }
        return settle(goBlank(call, tab, params.url));
      case 'Page.close':
        done(undefined, {});
        return void closeTab(tab).catch(ignore);
      case 'Page.captureScreenshot':
      case 'Page.printToPDF':
        return settle(this.#picture(command));
      case 'Page.enable':
        return sendInOrder(command, {}, done);
      case 'Page.setLifecycleEventsEnabled':
        return params.enabled ? sendInOrder(command, params, done) : done(undefined, {});
      case 'Runtime.removeBinding':
        if (!this.settings.bindings.delete(params.name)) return done(undefined, {});
        break;
      case 'Runtime.evaluate':
      case 'Runtime.callFunctionOn':
        return this.#evaluate(command, done, MAX_TRIES);
    }
    const answered = domain === 'Fetch' ? this.#interception.admitAnswer(command) : undefined;
    sendInOrder(command, params, (failure, result) => {
      if (!failure) answered?.();
      done(failure, result);
    });
  }

  /**
   * Code that names no context is meant for whatever document the page has when it arrives, if that is approved.
   * @param {Command} command
   * @param {Done} done
   * @param {number} tries
   */
  #evaluate(command, done, tries) {
    const { tab, sessionId, method, params } = command;
    const mayFollow = method === 'Runtime.evaluate' && !params.contextId && !params.uniqueContextId && tries > 1;
    const missed = () => {
      if (!mayFollow) return done(new Failure('not_found', 'Cannot find context with specified id'));
      // A round trip lets the events of the new document arrive.
      const again = async () => {
        await tab.send('Page.getFrameTree', undefined, sessionId);
        await admitCommand(command);
        command.call.signal.throwIfAborted();
        this.#evaluate(command, done, tries - 1);
      };
      again().catch((error) => done(asFailure(error)));
    };
    const pinned = pinnedParams(command);
    if (!pinned) return missed();
    sendInOrder(command, pinned, (failure, result) => {
      const neverRan = failure instanceof CdpFailure && /uniqueContextId not found/.test(failure.refusal.message);
      if (neverRan) missed();
      else done(failure, result);
    });
  }

  /** @param {Command} command */
  async #picture({ call, tab, sessionId, method, params }) {
    const lift = await veil(tab, { onlyLegible: true });
    try {
      if (method === 'Page.printToPDF') return await call.race(tab.send(method, params, sessionId));
      return await call.race(takeScreenshot(tab, params, sessionId));
    } finally {
      await lift();
    }
  }

  leave() {
    this.#hasLeft = true;
    this.#interception.disable();
    this.settings.takeBack();
  }
}
