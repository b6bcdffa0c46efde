// The errors that the extension reports.

/** @typedef {import('../generated/contract.js').Code} Code */

export class Failure extends Error {
  /**
   * @param {Code} code
   * @param {string} message One sentence with the cause.
   * @param {string} [hint] What to do about it.
   */
  constructor(code, message, hint) {
    super(message);
    this.code = code;
    this.hint = hint;
  }
}

/** Chrome refused a CDP command. */
export class CdpFailure extends Failure {
  /**
   * @param {string} method
   * @param {string} reason
   */
  constructor(method, reason) {
    let refusal = { code: -32000, message: reason };
    try {
      refusal = JSON.parse(reason);
    } catch {
      // chrome.debugger's own errors are plain text.
    }
    const lostTab = /^(Detached while|Debugger is not attached|Cannot access a chrome-extension)/.test(reason);
    super(lostTab ? 'detached' : 'browser_error', `Chrome refused ${method}: ${refusal.message.replace(/\.$/, '')}.`);
    /** The error as CDP gave it. */
    this.refusal = refusal;
  }
}

/** The document went away under a call into it. What was asked may work in its successor. */
export class DocumentGone extends Failure {
  constructor(message = 'The page navigated while the command ran.') {
    super('detached', message, 'Take a snapshot to see where it is now.');
  }
}

/** @param {unknown} error */
export function asFailure(error) {
  if (error instanceof Failure) return error;
  console.error(error);
  return new Failure('internal', `Something unexpected happened: ${error instanceof Error ? error.message : error}.`);
}

/** For `.catch` on work whose failure changes nothing, as when its tab has closed. */
export function ignore() {}

/** @param {string} what Stored by a later version of the extension, and so not this one's to overwrite. */
export function newerFormat(what) {
  return new Failure('version_mismatch', `A newer tabwire wrote the ${what}, so this change is not saved.`);
}

/**
 * Rethrows, as `DocumentGone` where that is the cause.
 * @param {unknown} error
 * @returns {never}
 */
export function rethrowIfGone(error) {
  const gone = /context|navigated or closed|Session with given id|Promise was collected/i;
  throw error instanceof CdpFailure && gone.test(error.refusal.message) ? new DocumentGone() : error;
}
