// The extension's own pages, worked by real clicks and keys through the test pipe.
//
//   const controls = new Controls(browser);
//   const opening = cli.ok('open', site.url('/', 'shop.test'));
//   await controls.answer(cli, 'This session');
//   await opening;

import { eventually } from './eventually.js';
import { extensionUrl } from './user.js';

const sessionOf = (cli) => `[data-session="${cli.env.TABWIRE_SESSION ?? 'default'}"]`;

/** Runs in the page: the middle of the control with this text or label, once it takes clicks. */
function centerOf(scope, name) {
  const control = [...document.querySelectorAll(`${scope} :is(button, input, select, a)`)].find(
    (each) => (each.ariaLabel ?? each.textContent) === name && !each.closest('[aria-disabled], :disabled'),
  );
  if (!control) return undefined;
  control.scrollIntoView({ block: 'center' });
  const { x, y, width, height } = control.getBoundingClientRect();
  // The layout may shift before the click lands. Then it must miss, and not press something else.
  window.aimedAt = control;
  window.wasHit = false;
  window.guard ??= (event) => {
    window.wasHit = event.composedPath().includes(window.aimedAt) && !window.aimedAt.closest('[aria-disabled]');
    if (window.wasHit || event.detail === 0) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener('click', window.guard, true);
  return { x: x + width / 2, y: y + height / 2 };
}

export class ControlPage {
  constructor(send) {
    this.send = send;
  }

  async eval(expression) {
    const answer = await this.send('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true });
    if (answer.exceptionDetails) throw new Error(answer.exceptionDetails.exception?.description);
    return answer.result.value;
  }

  /** Waits until the page shows this text. */
  shows(text) {
    return eventually(async () => (await this.eval('document.body.innerText')).includes(text), `the text ${text}`);
  }

  /** Clicks a control inside `scope`, and waits until the worker has carried the choice out. */
  async click(name, scope = 'body') {
    await eventually(async () => {
      const point = await this.eval(`(${centerOf})(${JSON.stringify(scope)}, ${JSON.stringify(name)})`);
      if (!point) return false;
      for (const type of ['mousePressed', 'mouseReleased']) {
        await this.send('Input.dispatchMouseEvent', { type, ...point, button: 'left', clickCount: 1 });
      }
      return this.eval('window.wasHit');
    }, `a click on ${name} in ${scope}`);
    await eventually(() => this.eval(`document.body.ariaBusy !== 'true'`));
  }

  /** Waits for a request of `cli`'s session, and clicks these controls of its card in turn. */
  async answer(cli, ...names) {
    for (const name of names) await this.click(name, `.request${sessionOf(cli)}`);
  }

  /** The text of the oldest request of `cli`'s session, once there is one. */
  request(cli) {
    return eventually(() => this.eval(`document.querySelector('.request${sessionOf(cli)}')?.innerText`), 'a request');
  }

  /** Runs a command, and answers its request. The result has the text of that `card` too. */
  async answered(cli, names, ...args) {
    const answer = async () => {
      const card = await this.request(cli);
      await this.answer(cli, ...[names].flat());
      return card;
    };
    const [result, card] = await Promise.all([cli.run(...args), answer()]);
    await eventually(
      async () => (await this.eval(`document.querySelector('.request${sessionOf(cli)}')?.innerText`)) !== card,
    );
    return { ...result, card };
  }

  /** Chooses an option of a list by the keyboard. */
  async choose(label, text) {
    const list = `document.querySelector('select[aria-label=${JSON.stringify(label)}]')`;
    await eventually(() => this.eval(`${list}?.focus() ?? !!${list}`), `the list ${label}`);
    const [now, wanted] = await this.eval(
      `[${list}.selectedIndex, [...${list}.options].findIndex((each) => each.text === ${JSON.stringify(text)})]`,
    );
    if (Math.abs(wanted - now) !== 1 && wanted !== 0) await this.press('End');
    else await this.press(wanted === 0 ? 'Home' : wanted > now ? 'ArrowDown' : 'ArrowUp');
    await eventually(() => this.eval(`document.body.ariaBusy !== 'true'`));
  }

  async press(key) {
    const windowsVirtualKeyCode = { Tab: 9, Enter: 13, End: 35, Home: 36, ArrowUp: 38, ArrowDown: 40 }[key];
    const text = key === 'Enter' ? '\r' : undefined;
    await this.send('Input.dispatchKeyEvent', { type: 'keyDown', key, windowsVirtualKeyCode, text });
    await this.send('Input.dispatchKeyEvent', { type: 'keyUp', key, windowsVirtualKeyCode });
  }

  async fill(label, text) {
    await this.click(label);
    await this.eval('document.activeElement.select()');
    await this.send('Input.insertText', { text });
  }

  /** Replaces a field's text, and submits its form. */
  async submit(label, text) {
    await this.fill(label, text);
    await this.press('Enter');
    await eventually(() => this.eval(`document.body.ariaBusy !== 'true'`));
  }
}

export class Controls {
  constructor(browser) {
    this.browser = browser;
  }

  /** Runs `work(page)` on `panel`, `options` or `welcome`, in a background tab that is gone again afterwards. */
  async on(name, work) {
    const { user } = this.browser;
    const url = extensionUrl(`ui/${name}.html`);
    const { targetId } = await user.send('Target.createTarget', { url, background: true });
    try {
      const { sessionId } = await user.send('Target.attachToTarget', { targetId, flatten: true });
      const page = new ControlPage((method, params) => user.send(method, params, sessionId));
      await eventually(() => page.eval(`document.querySelector('#app').childElementCount`), `the ${name} page`);
      // A background tab takes input only while it paints.
      await page.send('Emulation.setFocusEmulationEnabled', { enabled: true });
      await page.send('Page.startScreencast', { format: 'jpeg', maxWidth: 16, maxHeight: 16, everyNthFrame: 1e6 });
      return await work(page);
    } finally {
      await user.send('Target.closeTarget', { targetId });
      const isGone = async () =>
        (await user.send('Target.getTargets')).targetInfos.every((each) => each.targetId !== targetId);
      await eventually(isGone, `the ${name} page to close`);
    }
  }

  /** Clicks a button of the panel, such as "Pause all" or "Resume all". */
  click(name, scope) {
    return this.on('panel', (page) => page.click(name, scope));
  }

  /**
   * Waits for a request of `cli`'s session, and answers it: "This session", "Always", "Never", "Not now", "Lend" or
   * "Done", perhaps after a level such as "Act". Where the session has several requests, it is the oldest.
   */
  answer(cli, ...names) {
    return this.on('panel', (page) => page.answer(cli, ...names));
  }

  /** Sets sites up as the options page would, for tests that are about something else. */
  allow(sites, { level = 'act', scripts = true } = {}) {
    const lists = scripts ? ['site', 'scripts'] : ['site'];
    return this.choose(
      ...[sites].flat().flatMap((site) => lists.map((list) => ({ choice: 'addSite', list, site, level }))),
    );
  }

  /** A command that meets such a site is refused at once, where it would otherwise ask. */
  block(...sites) {
    return this.choose(...sites.map((site) => ({ choice: 'addSite', list: 'blocked', site })));
  }

  choose(...choices) {
    return this.on('options', async (page) => {
      for (const choice of choices) {
        const { problem } = await page.eval(`chrome.runtime.sendMessage(${JSON.stringify(choice)})`);
        if (problem) throw new Error(problem);
      }
    });
  }

  pause(cli) {
    return this.click('Pause', `.session${sessionOf(cli)}`);
  }

  resume(cli) {
    return this.click('Resume', `.session${sessionOf(cli)}`);
  }
}
