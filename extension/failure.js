// The errors that the extension reports.

/** @typedef {import('./generated/contract.js').Code} Code */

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
   * @param {Error} error
   */
  constructor(method, error) {
    let refusal = { code: -32000, message: error.message };
    try {
      refusal = JSON.parse(error.message);
    } catch {
      // chrome.debugger's own errors are plain text.
    }
    const lostTab = /^(Detached while|Debugger is not attached|Cannot access a chrome-extension)/.test(error.message);
    super(lostTab ? 'detached' : 'browser_error', `Chrome refused ${method}: ${refusal.message.replace(/\.$/, '')}.`);
    /** The error as CDP gave it. */
    this.refusal = refusal;
  }
}

/** The document went away under a call into it. What was asked may work in its successor. */
export class DocumentGone extends Failure {
  constructor() {
    super('detached', 'The page navigated while the command ran.', 'Take a snapshot to see where it is now.');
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
