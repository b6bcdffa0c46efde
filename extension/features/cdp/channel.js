// One client's commands to one target. The debugger's session is shared, so this keeps apart what the client has set.

import { asFailure, Failure, ignore } from '../../base/failure.js';
import { admitCommand, closeTab, Interception, sendAdmitted } from '../../gate/index.js';
import { domainOf } from '../../policy/cdp-methods.js';
import { beforeLeaving } from '../navigation/leave.js';
import { keepPainting, untilPainted } from '../pictures/painting.js';
import { Settings, SHARED_DOMAINS } from './settings.js';

/** @import { Call, Command, Done, Tab } from '../../gate/index.js' */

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
   * @param {Call} call On this channel's tab.
   * @param {string} method
   * @param {object} params
   * @param {Done} done
   */
  run(call, method, params, done) {
    /** @type {Command} */
    const command = { call, sessionId: this.sessionId, method, params: { ...params } };
    const fail = (/** @type {unknown} */ error) => {
      // A client would wait for ever for a request whose answer was refused.
      if (method === 'Fetch.continueRequest') this.#interception.fail(command.params.requestId);
      done(asFailure(error));
    };
    const carryOut = () => {
      call.signal.throwIfAborted();
      if (this.#hasLeft) throw new Failure('detached', 'Target closed.');
      this.#carryOut(command, done);
    };
    try {
      const painting = keepPainting(call);
      const waiting = admitCommand(command) ?? (domainOf(method) === 'Input' ? call.race(painting) : undefined);
      const leaving = !this.sessionId && beforeLeaving(this.tab, method, command.params);
      if (waiting || leaving) Promise.all([waiting, leaving]).then(carryOut).catch(fail);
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
    const { method, params } = command;
    const [domain, name] = method.split('.');
    if (name === 'disable') this.domains.delete(domain);
    else if (name === 'enable' || !SHARED_DOMAINS.has(domain)) this.domains.add(domain);

    if (WITHOUT_EFFECT.has(method) || (name === 'disable' && SHARED_DOMAINS.has(domain))) return done(undefined, {});
    this.settings.prepare(command);
    if (domain === 'Fetch') return this.#interception.run(command, (sent) => sendAdmitted(command, ignore, sent), done);
    switch (method) {
      case 'Page.close':
        done(undefined, {});
        return void closeTab(this.tab).catch(ignore);
      case 'Page.enable':
        command.params = {};
        break;
      case 'Page.setLifecycleEventsEnabled':
        if (!params.enabled) return done(undefined, {});
        break;
      case 'Runtime.removeBinding':
        if (!this.settings.bindings.delete(params.name)) return done(undefined, {});
    }
    /** @param {object} result */
    const onAnswer = (result) => {
      this.settings.remember(command, result);
      // The command was still on its way when its client left.
      if (this.#hasLeft) this.leave();
    };
    const { promise: ended, resolve } = Promise.withResolvers();
    sendAdmitted(command, onAnswer, (failure, result) => resolve(done(failure, result)));
    if (method === 'Page.captureScreenshot') untilPainted(this.tab, ended);
  }

  leave() {
    this.#hasLeft = true;
    this.#interception.disable();
    this.settings.takeBack();
  }
}
