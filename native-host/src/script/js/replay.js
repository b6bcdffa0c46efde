// What the scripts of `steps` and `teach` use: arguments, named steps, and checks of their outcome.

import { command, host } from './bridge.js';
import { badUsage, CommandError } from './errors.js';
import { accepted } from './options.js';
import { sleep } from './timers.js';
import { URL } from './url.js';

const OUTCOME_MS = 10_000;
const POLL_MS = 100;

/** @type {Readonly<Record<string, string>>} */
export const args = Object.freeze(JSON.parse(host.args));

/** @param {string[]} names */
export function requireArgs(...names) {
  const missing = names.filter((name) => !Object.hasOwn(args, name));
  if (missing.length === 0) return;
  const flags = missing.map((name) => `--arg ${name}=VALUE`).join(' ');
  throw badUsage(`The script needs ${missing.join(' and ')}.`, `Add ${flags}.`);
}

/** @type {{label: string, since: number} | undefined} */
let current;

/** What an error starts with. */
export const stepLabel = () => (current ? `${current.label}: ` : '');

/** @param {number} number @param {string} description */
export function step(number, description) {
  current = { label: `step ${number} (${description})`, since: Date.now() };
  host.showProgress(current.label.toWellFormed());
}

/**
 * Apps spell a value their own way in an address, as `Red_fox` or `red-fox`, so only letters and digits count.
 * @param {string} pattern In which `*` is one part of the path.
 * @param {string} address
 */
function hasPath(pattern, address) {
  const partsOf = (/** @type {string} */ path) => path.replace(/\/$/, '').split('/');
  /** @param {string} part */
  const plain = (part) =>
    part
      .replace(/(%[\da-f]{2})+/gi, decoded)
      .normalize('NFKD')
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]/gu, '');
  const [wanted, found] = [pattern, /** @type {Json} */ (URL.parse(address))?.pathname ?? ''].map(partsOf);
  return wanted.length === found.length && wanted.every((part, at) => part === '*' || plain(part) === plain(found[at]));
}

/** @param {string} code */
function decoded(code) {
  try {
    return decodeURIComponent(code);
  } catch {
    return code;
  }
}

/**
 * Each gives what is amiss, or nothing.
 * @type {Record<string, (page: Page, wanted: string, told: string) => Promise<string | undefined>>}
 */
const CHECKS = {
  async path(page, wanted) {
    const { url } = await command('get url', { tab: page.tabId() });
    return hasPath(wanted, url) ? undefined : `the tab is at ${url}, not at ${wanted}`;
  },
  async sent(page, wanted) {
    const [, method, path] = /^(\S+) (.*)$/.exec(wanted) ?? [];
    /** @type {{requests: {url: string, status: number | null, failure: string | null, timestamp: number}[]}} */
    const { requests } = await command('network requests', { tab: page.tabId(), method });
    const own = requests.filter(({ url, timestamp }) => timestamp >= (current?.since ?? 0) && hasPath(path, url));
    if (own.some(({ status }) => status && status < 400)) return undefined;
    const fault = own.at(-1)?.status ?? own.at(-1)?.failure;
    if (fault) throw diverged(`${wanted} ended with ${fault}`);
    return `the page ${own.length > 0 ? 'got no answer to' : 'did not send'} ${wanted}`;
  },
  async shows(page, wanted, told) {
    // A toast may have come and gone while the action ran.
    if (told.includes(wanted) || (await page.getByText(wanted).count()) > 0) return undefined;
    return `the page does not show ${JSON.stringify(wanted)}`;
  },
  async opens(page, role) {
    return (await page.getByRole(role).count()) > 0 ? undefined : `no ${role} opened`;
  },
};

/** @param {string} what */
function diverged(what) {
  const hint = 'The page has diverged from the recording, and no later step ran. Take a snapshot.';
  return new CommandError({
    code: 'value_mismatch',
    message: `The outcome differs: ${what.replaceAll('\n', '; ')}.`,
    hint,
  });
}

/**
 * @param {Page} page
 * @param {Outcome} outcome
 * @param {string} told What the page's last action set off.
 */
export async function expectOutcome(page, outcome, told) {
  const { timeout = OUTCOME_MS, ...wanted } = accepted(outcome, Object.keys(CHECKS));
  const deadline = performance.now() + timeout;
  for (const [kind, value] of Object.entries(wanted)) {
    for (let amiss; ; await sleep(POLL_MS)) {
      amiss = await CHECKS[kind](page, value, told);
      if (!amiss) break;
      if (performance.now() > deadline) throw diverged(told ? `${amiss}. The step set off: ${told}` : amiss);
    }
  }
}
