import assert from 'node:assert/strict';
import test from 'node:test';
import { sharedBrowser } from './support/browser.js';

const browser = sharedBrowser();
const { site } = browser;

test('open, back, forward and reload say where the tab is', async (t) => {
  const cli = browser.sessionFor(t);
  const first = site.page('<title>First</title>');
  const second = site.page('<title>Second</title>', { host: 'other.localhost' });
  assert.equal(await cli.ok('open', first), `First · ${first}`);
  await cli.fails('navigation_failed', 'back');
  assert.equal((await cli.data('goto', second.replace('http://', ''))).title, 'Second');
  assert.equal((await cli.data('back')).url, first);
  assert.equal(await cli.ok('get', 'title'), 'First');
  assert.equal((await cli.data('forward')).url, second);
  await cli.eval('window.mark = 1');
  await cli.ok('reload');
  assert.equal(await cli.eval('window.mark'), null);
  assert.equal((await cli.data('open', `${second}#part`)).url, `${second}#part`);
  assert.equal((await cli.data('back')).url, second);
});

test('an HTTP error is told, and a page that cannot load is an error', async (t) => {
  const cli = browser.sessionFor(t);
  assert.match(await cli.ok('open', site.url('/missing')), /HTTP 404/);
  assert.match(
    await cli.ok(
      'open',
      site.route('/empty', (_, response) => response.writeHead(500).end()),
    ),
    /HTTP 500/,
  );
  await cli.fails(
    'navigation_failed',
    'open',
    site.route('/cut', (request) => request.socket.destroy()),
  );
  const overHttps = site.page('Plain').replace('http:', 'https:');
  assert.match((await cli.fails('navigation_failed', 'open', overHttps)).hint, /http:\/\//);
  await cli.fails(
    'timeout',
    'open',
    site.route('/never', () => {}),
    '--timeout',
    300,
  );
  const noContent = site.route('/no-content', (_, response) => response.writeHead(204).end());
  await cli.fails('navigation_failed', 'open', noContent);
  const held = [];
  const slow = site.route('/slow', (_, response) => held.push(response));
  await cli.fails('timeout', 'open', slow, '--timeout', 300);
  const again = cli.data('open', slow);
  const answering = setInterval(
    () => held.shift()?.writeHead(200, { 'content-type': 'text/html' }).end('<title>Slow</title>'),
    300,
  );
  assert.equal((await again.finally(() => clearInterval(answering))).title, 'Slow');
  await cli.fails('bad_usage', 'open', 'not a url');
  assert.equal((await cli.fails('out_of_scope', 'open', 'chrome://version')).status, 4);
  await cli.ok('open', site.page('<title>Well</title>'));
});

test('tabs are made, chosen and closed, even one that objects', async (t) => {
  const cli = await browser.open(t, '<title>One</title><script>onbeforeunload = () => true</script>');
  await cli.ok('tab', 'new', '--label', 'docs', site.page('<title>Two</title>'));
  const titles = async () => (await cli.data('tab')).tabs.map(({ tabId, title, active }) => [tabId, title, active]);
  assert.deepEqual(await titles(), [
    ['t1', 'One', false],
    ['t2', 'Two', true],
  ]);
  assert.equal(await cli.ok('get', 'title', '--tab', 't1'), 'One');
  await cli.ok('tab', 't1');
  await cli.fails('no_tab', 'tab', 't9');
  await cli.ok('tab', 'close');
  assert.deepEqual(await titles(), [['t2', 'Two', true]]);
  await cli.ok('close');
  assert.deepEqual(
    (await browser.user.tabs()).map((tab) => tab.url),
    ['about:blank'],
  );
});

test('eval awaits, names exceptions, and carries 10 MB each way', async (t) => {
  const cli = await browser.open(t, '<script>var own = 7</script>');
  assert.deepEqual(await cli.eval('Promise.resolve({own, at: new Date(0)})'), {
    own: 7,
    at: '1970-01-01T00:00:00.000Z',
  });
  assert.equal(await cli.eval('const n = await 2; n * 2'), 4);
  assert.equal(await cli.eval('"a\\ud83d"'), 'a\ufffd');
  assert.match((await cli.fails('js_error', 'eval', 'null.x')).error, /TypeError/);
  assert.match((await cli.fails('js_error', 'eval', 'Promise.reject(new Error("no"))')).error, /no/);
  const big = '林"x'.repeat(2_000_000);
  const { result } = await cli.with({ input: JSON.stringify(big) }).data('eval', '--stdin');
  assert.ok(result === big);
});
