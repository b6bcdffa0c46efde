// A locator: a target, and the commands that take one.

import { CommandError, guarded, unsupported } from './errors.js';
import { accepted, CLICK_OPTIONS, callSource, SNAPSHOT_OPTIONS } from './options.js';
import { filterSteps, finder } from './selectors.js';

/** As long as an action waits for its element. */
const FIND_TIMEOUT_MS = 5000;

/**
 * A page, and its way to run commands on its tab.
 * @typedef {object} Owner
 * @property {Page} page
 * @property {number} [defaultTimeout]
 * @property {(name: string, named?: object) => Promise<Json>} run
 * @property {(name: string, named?: object) => Done} act
 */

/** @param {Choice} choice */
function choiceText(choice) {
  const text = typeof choice === 'string' ? choice : (choice?.value ?? choice?.label);
  if (text === undefined) throw unsupported('Choosing an option other than by value or label');
  return text;
}

/**
 * @param {Owner} owner
 * @param {string[]} steps
 * @returns {Locator}
 */
export function locator(owner, steps) {
  const target = steps.join(' >> ');
  const within = (/** @type {string[]} */ ...more) => locator(owner, [...steps, ...more]);

  /** @type {(name: string, options?: object, named?: object, known?: string[]) => Done} */
  const act = async (name, options, named, known) => owner.act(name, { target, ...named, ...accepted(options, known) });

  /**
   * Reading commands look once, and a locator waits.
   * @type {(name: string, options?: object, named?: object, known?: string[]) => Promise<Json>}
   */
  const read = async (name, options, named, known) => {
    const given = accepted(options, known);
    const attempt = () => owner.run(name, { target, ...named, ...given });
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof CommandError) || error.code !== 'not_found') throw error;
      const timeout = given.timeout ?? owner.defaultTimeout ?? FIND_TIMEOUT_MS;
      await owner.run('wait', { target, state: 'attached', timeout });
      return attempt();
    }
  };

  /** @type {(code: unknown, argument: unknown) => string} */
  const callWithFound = (code, argument) => `(__found) => ${callSource(code, argument, ['__found'])}`;
  const texts = async () => (await owner.run('get texts', { target })).texts;
  /** @type {Locator['innerText']} */
  const text = async (options) => (await read('get text', options)).text;

  /** @type {Locator} */
  const self = {
    ...finder(within),
    filter: (filter) => within(...filterSteps(filter)),
    first: () => within('nth=0'),
    last: () => within('nth=-1'),
    nth: (index) => within(`nth=${index}`),
    inRow: (text) => within(`row=${JSON.stringify(String(text))}`),
    contentFrame: () =>
      guarded('frameLocator', {
        ...finder((...more) => within('frame=content', ...more)),
        owner: () => within(),
        first: () => self.first().contentFrame(),
        last: () => self.last().contentFrame(),
        nth: (index) => self.nth(index).contentFrame(),
      }),
    all: async () => Array.from({ length: await self.count() }, (_, index) => self.nth(index)),
    count: async () => (await owner.run('get count', { target })).count,
    page: () => owner.page,
    toString: () => target,

    click: (options) => act('click', options, {}, CLICK_OPTIONS),
    dblclick: (options) => act('dblclick', options),
    hover: (options) => act('hover', options),
    focus: (options) => act('focus', options),
    check: (options) => act('check', options),
    uncheck: (options) => act('uncheck', options),
    setChecked: (checked, options) => act(checked ? 'check' : 'uncheck', options),
    fill: (text, options) => act('fill', options, { text }),
    clear: (options) => act('fill', options, { text: '' }),
    type: (text, options) => act('type', options, { text }),
    pressSequentially: (text, options) => act('type', options, { text }),
    press: (key, options) => act('press', options, { key }),
    selectOption: (choices, options) => act('select', options, { values: [choices].flat().map(choiceText) }),
    setInputFiles: (paths, options) => act('upload', options, { files: [paths].flat() }),
    dragTo: async (to, options) => owner.act('drag', { from: target, to: String(to), ...accepted(options) }),
    scrollIntoViewIfNeeded: (options) => act('scrollintoview', options),

    textContent: text,
    innerText: text,
    allTextContents: texts,
    allInnerTexts: texts,
    innerHTML: async (options) => (await read('get html', options)).html,
    inputValue: async (options) => (await read('get value', options)).value,
    getAttribute: async (name, options) => (await read('get attr', options, { name })).attr,
    boundingBox: async (options) => (await read('get box', options)).box,
    isVisible: async () => (await owner.run('is visible', { target })).visible,
    isHidden: async () => !(await self.isVisible()),
    isEnabled: async (options) => (await read('is enabled', options)).enabled,
    isDisabled: async (options) => !(await self.isEnabled(options)),
    isChecked: async (options) => (await read('is checked', options)).checked,
    async waitFor(options) {
      await owner.run('wait', { target, ...accepted(options, ['state']) });
    },
    evaluate: async (code, argument, options) =>
      (await read('eval', options, { js: callWithFound(code, argument) })).result,
    evaluateAll: async (code, argument) =>
      (await owner.run('eval', { target, all: true, js: callWithFound(code, argument) })).result,
    snapshot: async (options) => (await read('snapshot', options, {}, SNAPSHOT_OPTIONS)).snapshot,
    screenshot: (options) => read('screenshot', options, {}, ['path']),
  };
  // In JSON it is its target, so a command takes it as one.
  return guarded('locator', Object.assign(self, { toJSON: () => target }));
}
