// Errors with a code, and the script's line for each.

export class CommandError extends Error {
  /** @param {{code: string, message: string, hint?: string | null, inputSent?: boolean, data?: Json}} details */
  constructor({ code, message, hint, inputSent = false, data }) {
    super(message);
    this.name = code === 'timeout' ? 'TimeoutError' : 'CommandError';
    this.code = code;
    this.hint = hint ?? undefined;
    this.inputSent = inputSent;
    this.data = data ?? undefined;
  }
}

/** @param {string} message @param {string} [hint] */
export const badUsage = (message, hint) => new CommandError({ code: 'bad_usage', message, hint });

/** @param {string} what @param {string} [hint] */
export const unsupported = (what, hint = "See what there is with help('page') and help('locator').") =>
  new CommandError({ code: 'unsupported', message: `${what} is not supported.`, hint });

/** @param {string} message @param {string} [hint] */
export const tooLarge = (message, hint) => new CommandError({ code: 'too_large', message, hint });

/**
 * The innermost line of the script in an error's stack.
 * @param {unknown} error
 */
export function lineOf(error) {
  const line = /[( ]script:(\d+)/.exec(error instanceof Error ? String(error.stack) : '')?.[1];
  return line === undefined ? undefined : Number(line);
}

/**
 * Where the script made the calls that still run.
 * @type {Set<Error>}
 */
export const openCalls = new Set();

/**
 * Gives an error from `work` the stack of this moment. QuickJS has no stack across an await.
 * @template T
 * @param {Promise<T>} work
 */
export async function traced(work) {
  const site = new Error();
  openCalls.add(site);
  try {
    return await work;
  } catch (error) {
    if (error instanceof Error && lineOf(error) === undefined) error.stack = site.stack;
    throw error;
  } finally {
    openCalls.delete(site);
  }
}

/** What to use in place of Playwright's members that are most often missed. */
const INSTEAD = new Map([
  ['frame', 'Locators reach into every frame; frameLocator keeps them to one.'],
  ['arrayBuffer', 'What is not text is saved as a file: see response.path.'],
  ['waitForNavigation', 'An action waits for the navigation that it starts; for a later one use waitForURL.'],
  ['$', 'Use locator().'],
  ['$$', 'Use locator().all().'],
  ['route', 'Use page.route.'],
  ['cookies', 'Use tabwire.cookies.'],
]);

/** Names that the language itself looks up on any object. */
const PROBED = new Set(['then', 'toJSON']);

/**
 * Makes a missing member say so by name, and traces the methods.
 * @template {object} T
 * @param {string} name
 * @param {T} api
 * @returns {T}
 */
export function guarded(name, api) {
  return new Proxy(api, {
    get(target, key) {
      if (typeof key === 'symbol' || PROBED.has(key)) return Reflect.get(target, key);
      if (!(key in target)) throw unsupported(`${name}.${key}`, INSTEAD.get(key));
      const member = Reflect.get(target, key);
      if (typeof member !== 'function' || !Object.hasOwn(target, key)) return member;
      return (/** @type {unknown[]} */ ...given) => {
        const result = member(...given);
        return result instanceof Promise ? traced(result) : result;
      };
    },
  });
}
