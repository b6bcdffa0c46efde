// Secrets that go from the user, or from their `pass`, into a page, past the agent.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import test from 'node:test';
import { sharedBrowser } from './support/browser.js';
import { Controls } from './support/controls.js';
import { eventually } from './support/eventually.js';
import { readPicture } from './support/picture.js';

const browser = sharedBrowser();
const controls = new Controls(browser);
const { site } = browser;

const VALUE = 'tr0ub4dor "林" &3';
const FORM = `<title>Sign in</title><form method=post action=/login>
  <input name=word id=word aria-label=Word oninput="echo.textContent = this.value">
  <input name=password id=password type=password aria-label=Password> <textarea id=comment></textarea>
  <button>Sign in</button></form><p id=echo style="background: red">`;
const received = () => new URLSearchParams(String(site.requests.findLast(({ url }) => url === '/login').body));

test('the user types a value into the panel, and no reply, log or picture has it', async (t) => {
  const cli = await browser.open(t, FORM);
  const replies = [];
  await controls.on('panel', async (panel) => {
    assert.equal((await panel.answered(cli, 'Refuse', 'fill', '#word', '--ask', 'Your word')).status, 4);
    const filling = cli.ok('fill', '#word', '--ask', 'Your word');
    assert.match(await panel.request(cli), /"Word" on\s+localhost/);
    await panel.fill('Your word', VALUE);
    await panel.answer(cli, 'Fill');
    replies.push(await filling);
    await panel.shows('Filled in Word');
    replies.push(await panel.eval('document.body.innerHTML'));
  });
  for (const command of [['snapshot'], ['read'], ['get', 'value', '#word'], ['get', 'html', 'body']]) {
    replies.push(await cli.ok('--json', ...command));
  }
  for (const command of [
    ['eval', 'btoa(encodeURI(word.value))'],
    ['cdp', 'DOM.getDocument'],
  ]) {
    assert.match((await cli.fails('out_of_scope', ...command)).error, /secret/);
  }
  const picture = readPicture((await cli.data('screenshot')).path);
  for (const target of ['#word', '#echo']) {
    const { x, y, height } = (await cli.data('get', 'box', target)).box;
    const across = Array.from({ length: 60 }, (_, step) =>
      picture.at(Math.round(x) + 5 + step, Math.round(y + height / 2)),
    );
    assert.equal(new Set(across).size, 1, `${target} is covered`);
  }
  await cli.ok('press', 'Backspace');
  replies.push(await cli.ok('snapshot'));
  await cli.ok('press', '3');
  await cli.ok('click', 'button');
  assert.equal(received().get('word'), VALUE);
  const { requestId } = (await cli.data('network', 'requests', '--filter', 'login')).requests[0];
  replies.push(await cli.ok('network', 'request', requestId), readFileSync((await cli.data('audit')).path, 'utf8'));
  assert.equal(replies.join('\n').match(/.{0,80}tr0ub4dor.{0,40}/)?.[0], undefined);
  assert.equal(await cli.eval('document.title'), 'Not found');
});

test("a secret is refused for another site's frame, a text area and a scripted document", async (t) => {
  await controls.allow('other.test');
  const frame = `<iframe src="${site.page('<input aria-label=Inner>', { host: 'other.test' })}"></iframe>`;
  const cli = await browser.open(t, FORM + frame);
  const refusal = async (target) => (await cli.fails('out_of_scope', 'fill', target, '--ask', 'Password')).error;
  assert.match(await refusal(await eventually(async () => (await cli.refs())('Inner'))), /another site/);
  assert.match(await refusal('#comment'), /one-line/);
  await cli.eval('0');
  assert.match(await refusal('#password'), /run script/);
  await controls.on('panel', async (panel) => {
    assert.match((await panel.answered(cli, 'Done', 'handoff', 'Sign in')).card, /has run a script in this page/);
    await cli.ok('reload');
    assert.doesNotMatch((await panel.answered(cli, 'Done', 'handoff', 'Sign in')).card, /script/);
  });
  await cli.ok('cdp', 'Page.addScriptToEvaluateOnNewDocument', '{"source": "0"}');
  await cli.ok('reload');
  assert.match(await refusal('#password'), /run script/);
});

test('`pass` gives a secret to the sites that the user named', async (t) => {
  const folder = mkdtempSync(join(tmpdir(), 'pass-'));
  const variables = { GNUPGHOME: folder, PASSWORD_STORE_DIR: join(folder, 'store') };
  const run = (line, input) =>
    execFileSync('sh', ['-c', line], { env: { ...process.env, ...variables }, input, stdio: 'pipe' });
  t.after(() => {
    run('gpgconf --kill gpg-agent');
    rmSync(folder, { recursive: true, force: true });
  });
  run(
    `gpg --batch --passphrase '' --quick-generate-key store@example.test future-default && pass init store@example.test`,
  );
  run('pass insert --multiline bank', `${VALUE}\nuser: ann\n`);
  const pass = `${Object.entries(variables)
    .map((pair) => pair.join('='))
    .join(' ')} pass show`;
  await controls.allow(['bank.test', 'shop.test']);
  await controls.on('options', async (page) => {
    for (const name of ['bank', 'missing']) {
      await page.fill('Name of the secret', name);
      await page.fill('Command that prints it', `${pass} ${name}`);
      await page.submit('Sites that may get it', 'bank.test');
    }
    await page.click('Test', '[data-key=missing]');
    await page.shows('missing is not in the password store');
  });

  const cli = await browser.open(t, FORM, { host: 'shop.test' });
  await cli.fails('out_of_scope', 'fill', '#password', '--secret', 'bank');
  await cli.ok('open', site.page(FORM, { host: 'bank.test' }));
  assert.equal(await cli.ok('secrets'), 'bank: bank.test\nmissing: bank.test');
  await cli.fails('not_found', 'fill', '#password', '--secret', 'nothing');
  await cli.fails('bad_usage', 'fill', '#password', 'text', '--secret', 'bank');
  assert.doesNotMatch((await cli.run('fill', '#password', '--secret', 'missing')).stderr, /password store|^$/);
  const elsewhere = await controls.on('panel', (panel) =>
    panel.answered(cli, 'Refuse', 'fill', '#word', '--secret', 'bank'),
  );
  assert.match(elsewhere.card, /no password field/);
  assert.doesNotMatch(await cli.ok('fill', '#password', '--secret', 'bank'), /tr0ub4dor/);
  await cli.ok('click', 'button');
  assert.deepEqual([received().get('password'), received().get('word')], [VALUE, '']);
});
