// Scripts and batches in a browser: `page`, locators, `state` and the commands as functions.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { fileURLToPath } from 'node:url';
import { sharedBrowser } from './support/browser.js';

const browser = sharedBrowser();
const { site } = browser;

/** Runs a function of this file as a script, with `given` as its argument. */
const source = (task, given) => `return (${task})(${JSON.stringify(given)})`;
const run = async (cli, task, given) => (await cli.data('run', '-e', source(task, given))).result;

const FORM = `<title>Order</title><form action=/thanks>
  <label>Name <input name=name></label> <input name=note placeholder="Any note">
  <label><input type=checkbox name=gift> Gift</label>
  <select name=size aria-label=Size><option>S<option value=m>Medium</select>
  <input type=file data-testid=file> <button>Send order</button></form>
  <button onclick="document.title = prompt('Code?')">Ask</button> <a href=/thanks target=_blank>Terms</a>`;

test('page fills a form, and the server gets it', async (t) => {
  site.page(
    '<title>Thanks</title><script>setTimeout(() => document.body.innerHTML = "<h1>Sent</h1>", 100)</script><p>',
    {
      path: '/thanks',
    },
  );
  writeFileSync(join(browser.folder, 'note.txt'), 'hello');
  const task = async (url) => {
    const seen = [(await page.goto(url)).status()];
    await page.getByLabel('name').fill('Zoë >> "Q"');
    await page.getByPlaceholder(/^any/i).pressSequentially('ab');
    await page.keyboard.press('Backspace');
    await page.getByRole('checkbox', { name: 'Gift', checked: false }).check();
    await page.selectOption('select', { label: 'Medium' });
    await page.getByTestId('file').setInputFiles('note.txt');
    seen.push(await page.getByTestId('file').evaluate((input) => input.files[0].text()));
    seen.push(await page.isChecked('[name=gift]'), await page.getByLabel('Size').inputValue());
    page.once('dialog', (dialog) => dialog.accept(`${dialog.message()}7`));
    await page.click('text=Ask');
    seen.push(await page.title());
    const [popup] = await Promise.all([page.waitForEvent('popup'), page.getByText('Terms').click()]);
    await popup.waitForURL(/thanks$/);
    await popup.close();
    await page.screenshot({ path: 'form.png' });
    seen.push((await page.snapshot({ interactive: true })).includes('button "Send order"'));
    await page.getByRole('button', { name: /^Send/ }).click();
    await page.waitForURL('**/thanks?*');
    seen.push(await page.locator('h1').textContent({ timeout: 30_000 }), page.url().includes('size=m'));
    await page.waitForFunction((title) => document.title === title, 'Thanks');
    return [...seen, await page.evaluate(async ({ a }) => a + document.title, { a: '"' })];
  };
  const seen = await run(browser.sessionFor(t), task, site.page(FORM));
  assert.deepEqual(seen, [200, 'hello', true, 'm', 'Code?7', true, 'Sent', true, '"Thanks']);
  const sent = new URLSearchParams(site.requests.find(({ url }) => url.startsWith('/thanks?')).url.slice(7));
  assert.deepEqual(Object.fromEntries(sent), { name: 'Zoë >> "Q"', note: 'a', gift: 'on', size: 'm' });
  assert.equal(readFileSync(join(browser.folder, 'form.png')).toString('latin1', 1, 4), 'PNG');
});

test('locators are strict, and nest, filter and count, in frames too', async (t) => {
  const inner = site.page('<p id=deep>Framed</p><script>var own = 5</script>', { host: 'other.localhost' });
  const cli = await browser.open(
    t,
    `<ul onclick="document.title = event.target.parentElement.id">
      <li id=a>Apple <button>Buy</button><li id=b>Banana <b>new</b> <button>Buy</button><li id=c>Cherry 12</ul>
      <p hidden>Gone</p><iframe src="${inner}"></iframe>`,
  );
  const found = await run(cli, async () => {
    const items = page.getByRole('listitem');
    const ids = (locator) => locator.evaluateAll((all) => all.map((element) => element.id).join(''));
    await items.filter({ hasText: 'banana' }).getByRole('button').click();
    return {
      clicked: await page.title(),
      count: await items.count(),
      texts: await items.allInnerTexts(),
      each: await Promise.all((await items.all()).map((item) => item.getAttribute('id'))),
      ends: [await ids(items.first()), await ids(items.nth(1)), await ids(items.last()), await ids(items.nth(9))],
      has: await ids(items.filter({ has: page.getByRole('button', { name: 'Buy', exact: true }) })),
      hasNot: await ids(page.locator('li', { hasNot: page.locator('b') })),
      hasNotText: await ids(items.filter({ hasNotText: /^(Apple|Cherry)/ })),
      regex: [await ids(page.getByText(/\d+$/)), await page.getByText(/cherry/).count()],
      pseudo: await ids(page.locator('li:has-text("apple"):visible')),
      hidden: await page.locator('p[hidden]').isHidden(),
      framed: await page.locator('#deep').evaluate((element, more) => element.textContent + (window.own + more), 1),
      rawJson: (await tabwire.cdp('Runtime.evaluate', { expression: '6 * 7' })).result.value,
      asTarget: (await tabwire.get.text({ target: items.last() })).text,
    };
  });
  assert.deepEqual(found, {
    clicked: 'b',
    count: 3,
    texts: ['Apple Buy', 'Banana new Buy', 'Cherry 12'],
    each: ['a', 'b', 'c'],
    ends: ['a', 'b', 'c', ''],
    has: 'ab',
    hasNot: 'ac',
    hasNotText: 'b',
    regex: ['c', 0],
    pseudo: 'a',
    hidden: true,
    framed: 'Framed6',
    rawJson: 42,
    asTarget: 'Cherry 12',
  });
  for (const [code, line, words] of [
    ['ambiguous', 'await page.getByText("Buy").click()', /2 elements/],
    ['ambiguous', 'await page.locator("li").evaluate((item) => item.remove())', /3 elements/],
    ['timeout', 'await page.locator("#none").innerText({ timeout: 500 })', /Timed out/],
    ['js_error', 'await page.evaluate(() => missing)', /missing is not defined/],
    ['bad_usage', 'await page.getByText(/(?=a)/).count()', /regular expression/],
    ['unsupported', 'await page.routeFromHAR("a")', /page\.routeFromHAR/],
    ['unsupported', 'await page.locator("a").tap()', /locator\.tap/],
    ['unsupported', 'await page.click("#a button", { force: true })', /force/],
  ]) {
    const { error, input_sent } = await cli.fails(code, 'run', '-e', `await page.title();\n${line}`);
    assert.match(error, /^line 2: /, line);
    assert.match(error, words);
    assert.equal(input_sent, code === 'js_error', line);
  }
  assert.equal(await cli.ok('get', 'title'), 'b');
});

test('pages keep their tabs, and work at the same time', async (t) => {
  const cli = await browser.open(t, '<title>First</title>');
  // Neither request is answered until both have come.
  const waiting = [];
  site.route('/meet', (_, response) => waiting.push(response) === 2 && waiting.forEach((each) => void each.end('met')));
  const task = async (url) => {
    const others = await Promise.all([context.newPage(), context.newPage()]);
    await Promise.all(others.map((other) => other.goto(url)));
    const met = await Promise.all(
      others.map((other, n) => other.evaluate(async (n) => (await fetch(`/meet?${n}`)).text(), n)),
    );
    await tabwire.tab.new(url, { label: 'docs' });
    return [met, await page.title(), context.pages().length, context.pages()[0] === page];
  };
  assert.deepEqual(await run(cli, task, site.page('<title>Other</title>')), [['met', 'met'], 'First', 4, true]);
  assert.equal(
    await cli.ok('run', '--tab', 't1', '-e', 'console.log(await page.title(), await tabwire.get.title())'),
    'First First',
  );
});

test("state is the session's, outlasts failed runs and ends with it", async (t) => {
  const [cli, other] = [browser.sessionFor(t), browser.sessionFor(t)];
  const stateOf = (session) => run(session, () => state);
  await cli.ok('run', '-e', 'state.list = [1]; state.gone = 1');
  await cli.fails('js_error', 'run', '-e', 'state.list.push(2); delete state.gone; null.x');
  await cli.fails(
    'too_large',
    'run',
    '-e',
    'state.list.push(3); while (true) try { console.log("x".repeat(17 << 20)) } catch {}',
  );
  await cli.fails('too_large', 'run', '-e', 'state.big = "x".repeat(2 << 20)');
  await cli.fails('bad_usage', 'run', '-e', 'state.loop = state');
  await Promise.all(['a', 'b'].map((key) => cli.ok('run', '-e', `state.${key} = 1; await sleep(50)`)));
  assert.deepEqual(await stateOf(cli), { list: [1, 2, 3], a: 1, b: 1 });
  assert.deepEqual(await stateOf(other), {});
  await cli.ok('close');
  assert.deepEqual(await stateOf(cli), {});
});

test('a batch acts in order, under the limits that it was given', async (t) => {
  const cli = await browser.open(t, '<input id=a><button onclick="document.title += a.value">Add</button>');
  const steps = ['fill #a "x y"', 'click button', 'get text #none', 'click button'];
  const { data, input_sent } = await cli.fails('not_found', 'batch', '--bail', ...steps);
  assert.deepEqual([data.steps.map((step) => step.success), input_sent], [[true, true, false], true]);
  await cli.ok('batch', '--allowed-domains', 'localhost,a.test', 'get url --allowed-domains localhost', 'get url');
  await cli.fails('out_of_scope', 'batch', '--read-only', 'click button');
  assert.equal(await cli.ok('get', 'title'), 'x y');
});

test('the declarations accept a right script and refuse a wrong one', async () => {
  writeFileSync(join(browser.folder, 'tabwire.d.ts'), await browser.cli.ok('run', '--types'));
  writeFileSync(
    join(browser.folder, 'task.ts'),
    `await page.getByRole('row').filter({ hasText: /x/ }).click({ button: 'right' });
    await tabwire.wait(5);
    export const id: string = (await tabwire.tab.new('a', { label: 'b', timeout: 1 })).tabId;
    // @ts-expect-error
    await tabwire.type('only a target');
    // @ts-expect-error
    (await tabwire.get.title()).url;`,
  );
  const tsc = fileURLToPath(new URL('../node_modules/typescript/bin/tsc', import.meta.url));
  const flags = ['--strict', '--noEmit', '--target', 'esnext', '--module', 'esnext', 'tabwire.d.ts', 'task.ts'];
  const { status, stdout, stderr } = spawnSync(process.execPath, [tsc, ...flags], {
    cwd: browser.folder,
    encoding: 'utf8',
  });
  assert.equal(status, 0, stdout + stderr);
});
