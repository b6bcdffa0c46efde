// A page: one tab, with Playwright's names for the commands.

import { command, commandNow } from './bridge.js';
import { CommandError, guarded, unsupported } from './errors.js';
import { locator } from './locator.js';
import { accepted, CLICK_OPTIONS, callSource, SNAPSHOT_OPTIONS, timeoutOf } from './options.js';
import { expectOutcome } from './replay.js';
import { routing } from './routes.js';
import { finder } from './selectors.js';
import { sleep } from './timers.js';

const WAIT_TIMEOUT_MS = 30_000;
const POLL_MS = 50;
const SHORTCUTS = `click dblclick hover focus check uncheck setChecked fill type press selectOption setInputFiles
  textContent innerText innerHTML inputValue getAttribute isVisible isHidden isEnabled isDisabled isChecked`.split(
  /\s+/,
);

/**
 * What a page knows of its tab and of the session's others.
 * @typedef {object} Place
 * @property {() => string | undefined} tabId Undefined while it has no tab.
 * @property {() => string} ownTab Gives it a tab if it has none.
 * @property {(tabId: string) => Page} pageOf
 * @property {() => BrowserContext} context
 */

/**
 * @param {Place} place
 * @returns {Page}
 */
export function createPage(place) {
  /** @type {{listener: (dialog: PageDialog) => unknown, once: boolean}[]} */
  let dialogListeners = [];
  /** @type {Awaited<Done>['events']} */
  let lastEvents;

  /** @param {object} named */
  const here = (named) => {
    const tab = place.tabId();
    if (!tab)
      throw new CommandError({
        code: 'no_tab',
        message: 'This page has no tab yet.',
        hint: 'Start with page.goto(url).',
      });
    return { ...named, tab, timeout: /** @type {Timeout} */ (named).timeout ?? owner.defaultTimeout };
  };
  /** @type {import('./locator.js').Owner['run']} */
  const run = async (name, named = {}) => command(name, here(named));

  /** @type {import('./locator.js').Owner['act']} */
  async function act(name, named) {
    const account = await run(name, { ...named, quiet: true });
    lastEvents = account.events;
    if (account.dialog) await offerDialog(account.dialog);
    return account;
  }

  /** @param {{type: string, message: string, defaultPrompt?: string}} opened */
  async function offerDialog(opened) {
    /** @type {Promise<unknown>[]} */
    const answers = [];
    /** @type {(name: string, named?: object) => Promise<void>} */
    const answer = async (name, named) => {
      answers.push(act(name, named));
      await answers.at(-1);
    };
    /** @type {PageDialog} */
    const dialog = {
      type: () => opened.type,
      message: () => opened.message,
      defaultValue: () => opened.defaultPrompt ?? '',
      accept: (text) => answer('dialog accept', { text }),
      dismiss: () => answer('dialog dismiss'),
    };
    const listening = dialogListeners;
    dialogListeners = listening.filter(({ once }) => !once);
    for (const { listener } of listening) await listener(guarded('dialog', dialog));
    await Promise.all(answers);
  }

  /** @type {(once: boolean) => Page['on']} */
  const listen = (once) => (event, listener) => {
    if (event !== 'dialog')
      throw unsupported(`The event ${event}`, 'See tabwire.console and tabwire.network.requests.');
    dialogListeners.push({ listener, once });
  };

  /** @type {(name: string, options?: GoOptions, named?: object) => Arrived} */
  async function navigate(name, options, named) {
    const { waitUntil, timeout = owner.defaultTimeout } = accepted(options, ['waitUntil']);
    // The tab comes first, so that the page keeps it if the address fails to load.
    if (name === 'open') place.ownTab();
    const { url, status } = await run(name, { ...named, timeout });
    if (waitUntil && waitUntil !== 'commit') await run('wait', { load: waitUntil, timeout });
    return guarded('response', { url: () => url, status: () => status ?? 200, ok: () => (status ?? 200) < 300 });
  }

  /**
   * @template T
   * @param {string} what
   * @param {number | undefined} timeout
   * @param {() => Promise<T | undefined>} probe
   */
  async function poll(what, timeout, probe) {
    const ms = timeout ?? owner.defaultTimeout ?? WAIT_TIMEOUT_MS;
    for (const deadline = performance.now() + ms; performance.now() < deadline; await sleep(POLL_MS)) {
      const found = await probe();
      if (found) return found;
    }
    throw new CommandError({ code: 'timeout', message: `Timed out after ${ms} ms waiting for ${what}.` });
  }

  /** @type {(name: string, argument: string) => (value: string, options?: Timeout) => Done} */
  const key = (name, argument) => async (value, options) => act(name, { [argument]: value, ...accepted(options) });
  /** @type {(code: unknown, argument: unknown) => string} */
  const source = (code, argument) => (typeof code === 'string' ? code : callSource(code, argument));
  const find = finder((...steps) => locator(owner, steps));
  /** @type {(name: string) => (selector: string, ...rest: unknown[]) => unknown} */
  const shortcut =
    (name) =>
    (selector, ...rest) =>
      Reflect.get(find.locator(selector), name)(...rest);

  /** @type {Page} */
  const self = {
    ...find,
    ...routing(place.ownTab),
    .../** @type {Shortcuts} */ (Object.fromEntries(SHORTCUTS.map((name) => [name, shortcut(name)]))),
    goto: (url, options) => navigate('open', options, { url }),
    goBack: (options) => navigate('back', options),
    goForward: (options) => navigate('forward', options),
    reload: (options) => navigate('reload', options),
    url: () => (place.tabId() ? commandNow('get url', here({})).url : 'about:blank'),
    title: async () => (await run('get title')).title,
    content: async () => `<html>${(await run('get html', { target: 'html >> nth=0' })).html}</html>`,
    snapshot: async (options) => (await run('snapshot', accepted(options, SNAPSHOT_OPTIONS))).snapshot,
    screenshot: async (options) => run('screenshot', accepted(options, ['path', 'fullPage', 'annotate'])),
    evaluate: async (code, argument) => (await run('eval', { js: source(code, argument) })).result,
    $eval: (selector, code, argument) => find.locator(selector).first().evaluate(code, argument),
    $$eval: (selector, code, argument) => find.locator(selector).evaluateAll(code, argument),
    dragAndDrop: (from, to, options) => find.locator(from).dragTo(find.locator(to), options),

    async waitForSelector(selector, options) {
      await find.locator(selector).waitFor(options);
      return find.locator(selector).first();
    },
    async waitForURL(wanted, options) {
      const { waitUntil = 'load', timeout } = accepted(options, ['waitUntil']);
      if (typeof wanted === 'string') await run('wait', { url: wanted, timeout });
      else {
        const matches = wanted instanceof RegExp ? (/** @type {string} */ url) => url.search(wanted) >= 0 : wanted;
        await poll(`the URL ${wanted}`, timeout, async () => matches((await run('get url')).url));
      }
      if (waitUntil !== 'commit') await run('wait', { load: waitUntil, timeout });
    },
    async waitForLoadState(load, options) {
      await run('wait', { load: load ?? 'load', ...accepted(options) });
    },
    async waitForFunction(code, argument, options) {
      await run('wait', { fn: source(code, argument), ...accepted(options) });
    },
    waitForTimeout: sleep,
    async waitForEvent(event, options) {
      if (event !== 'popup')
        throw unsupported(`The event ${event}`, 'For files there are tabwire.download and tabwire.upload.');
      /** @type {(list: {tabs: {tabId: string}[]}) => string[]} */
      const idsOf = ({ tabs }) => tabs.map(({ tabId }) => tabId);
      place.tabId();
      const before = idsOf(commandNow('tab list'));
      const fresh = async () => idsOf(await command('tab list')).find((id) => !before.includes(id));
      return place.pageOf(await poll('a new tab', accepted(options).timeout, fresh));
    },
    expectOutcome: (outcome) => expectOutcome(self, outcome, (lastEvents ?? []).map(({ text }) => text).join('\n')),
    on: listen(false),
    once: listen(true),
    setDefaultTimeout(ms) {
      owner.defaultTimeout = timeoutOf(ms);
    },
    async setViewportSize({ width, height }) {
      await run('set viewport', { width, height });
    },

    keyboard: guarded('page.keyboard', {
      press: key('press', 'key'),
      down: key('keydown', 'key'),
      up: key('keyup', 'key'),
      type: key('keyboard type', 'text'),
      insertText: key('keyboard inserttext', 'text'),
    }),
    mouse: guarded(
      'page.mouse',
      /** @satisfies {Page['mouse']} */ ({
        click: async (x, y, options) => act('mouse click', { x, y, ...accepted(options, CLICK_OPTIONS) }),
        dblclick: async (x, y, options) => act('mouse click', { x, y, count: 2, ...accepted(options, ['button']) }),
        move: async (x, y, options) => act('mouse move', { x, y, ...accepted(options) }),
        down: async (options) => act('mouse down', accepted(options, ['button'])),
        up: async (options) => act('mouse up', accepted(options, ['button'])),
        wheel: (dx, dy) => act('mouse wheel', { dx, dy }),
      }),
    ),
    tabId: place.tabId,
    context: place.context,
    async close() {
      if (place.tabId()) await run('tab close');
    },
  };
  /** @type {import('./locator.js').Owner} */
  const owner = { page: guarded('page', self), run, act };
  return owner.page;
}
