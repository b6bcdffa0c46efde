// One client of the endpoint that `get cdp-url` names: its messages in, their replies out.

import { asFailure, CdpFailure, Failure } from '../../base/failure.js';
import { ANSWER_WAIT_MS, admitAccess, Call, callEnded, enroll } from '../../gate/index.js';
import { accessOf, domainOf } from '../../policy/cdp-methods.js';
import { Attachment, Connection } from './attachment.js';
import { browserMethods } from './browser.js';
import { FrameAttachment } from './frame-attachment.js';
import { Pages } from './pages.js';
import { BROWSER_INFO } from './targets.js';
import { WorkerAttachment } from './worker-attachment.js';

/** @import { Done } from '../../gate/index.js' */

const MAX_RUNNING = 10_000;
const MAX_REMEMBERED = 1000;
const [INVALID_REQUEST, NO_SESSION, SERVER_ERROR] = [-32600, -32001, -32000];
const NAVIGATES = /^(Page\.(navigate|reload|close)|Target\.(create|close)Target)/;
/** What a client sends at every turn would drown the audit log, so these are logged once per document. */
const LOGGED_ONCE =
  /^(Input|Fetch|Runtime\.(evaluate|callFunctionOn)|DOM\.(set|remove)|Page\.(capture|print)|.*Cookies?$)/;

export class Client extends Connection {
  /** @type {Set<Call>} */
  #running = new Set();
  /** @type {Set<string>} */
  #logged = new Set();
  /** @type {PromiseWithResolvers<void>} */
  #disconnect = Promise.withResolvers();
  disconnected = this.#disconnect.promise;

  /** @param {Call} call */
  constructor(call) {
    super(call);
    this.pages = new Pages(this);
    const root = new Attachment(this, undefined, BROWSER_INFO);
    call.defer(() => {
      root.end();
      for (const running of this.#running) running.end();
    });
  }

  /** After the reply to the command that asked for it. */
  disconnectSoon() {
    this.#disconnect.resolve();
  }

  /** @param {unknown} text */
  receive(text) {
    if (this.call.signal.aborted) return;
    let message;
    try {
      message = JSON.parse(String(text));
    } catch {
      // Refused below.
    }
    const { id, method, params = {}, sessionId } = message ?? {};
    /** @param {object} outcome */
    const reply = (outcome) => {
      this.outbox.add({ id, ...outcome, sessionId: sessionId || undefined });
      this.outbox.flush();
    };
    if (!Number.isInteger(id) || typeof method !== 'string' || typeof params !== 'object' || Array.isArray(params)) {
      const rule = 'A message is a JSON object with an integer id, a method and an object of params.';
      return reply({ error: { code: INVALID_REQUEST, message: rule } });
    }
    const from = this.attachments.get(sessionId || undefined);
    if (!from) return reply({ error: { code: NO_SESSION, message: 'Session with given id not found.' } });
    if (this.#running.size >= MAX_RUNNING) {
      return reply({ error: { code: SERVER_ERROR, message: `More than ${MAX_RUNNING} commands run at once.` } });
    }
    this.#run(from, method, params ?? {}, (failure, result) =>
      reply(failure ? { error: asCdpError(failure) } : { result }),
    );
  }

  /**
   * @param {Attachment} from
   * @param {string} method
   * @param {any} params
   * @param {Done} reply
   */
  #run(from, method, params, reply) {
    const call = new Call('cdp', { method }, this.call.scope, () => {});
    call.session = this.call.session;
    call.access = 'read';
    const isInTab = from instanceof FrameAttachment || from instanceof WorkerAttachment;
    if (isInTab) call.tab = from.tab;
    this.#running.add(call);
    if (NAVIGATES.test(method)) {
      // So the gate can end it with its verdict on a redirect.
      enroll(call, 'navigate');
      call.allow(ANSWER_WAIT_MS);
    }
    /** @type {Done} */
    const done = (failure, result) => {
      if (!this.#running.delete(call)) return;
      reply(failure, result);
      call.end();
      if (this.#isWorthLogging(call, method, failure)) callEnded.emit(call, failure);
    };
    call.signal.addEventListener('abort', () => done(call.signal.reason));
    try {
      const isForPage = !['Browser', 'Target'].includes(domainOf(method)) || method === 'Target.setAutoAttach';
      if (isInTab && isForPage) return from.run(call, method, params, done);
      if (!Object.hasOwn(browserMethods, method)) {
        accessOf(method);
        throw new Failure('unsupported', `${method} is a method of pages.`, "Send it to a page's CDP session.");
      }
      const { access, run } = browserMethods[method];
      admitAccess(call, access);
      const result = run(/** @type {Attachment & {client: Client}} */ (from), params, call);
      if (!(result instanceof Promise)) return done(undefined, result ?? {});
      result.then(
        (value) => done(undefined, value ?? {}),
        (error) => done(asFailure(error)),
      );
    } catch (error) {
      done(asFailure(error));
    }
  }

  /**
   * @param {Call} call
   * @param {string} method
   * @param {Failure | undefined} failure
   */
  #isWorthLogging({ tab }, method, failure) {
    const isRefusal = failure?.code === 'out_of_scope' || failure?.code === 'approval_required';
    if (!isRefusal && NAVIGATES.test(method)) return true;
    if (!isRefusal && (failure || !LOGGED_ONCE.test(method))) return false;
    const key = `${method} ${isRefusal} ${tab?.mainFrame?.documentId}`;
    if (this.#logged.has(key)) return false;
    if (this.#logged.size >= MAX_REMEMBERED) this.#logged.clear();
    this.#logged.add(key);
    return true;
  }
}

/** @param {Failure} failure */
function asCdpError(failure) {
  if (failure instanceof CdpFailure) return failure.refusal;
  // Clients compare some messages with Chrome's to the letter. Those have no full stop, and go as they are.
  if (!failure.message.endsWith('.')) return { code: SERVER_ERROR, message: failure.message };
  return { code: SERVER_ERROR, message: [`${failure.code}:`, failure.message, failure.hint].filter(Boolean).join(' ') };
}
