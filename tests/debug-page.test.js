import assert from 'node:assert/strict';
import test from 'node:test';
import { sharedBrowser } from './support/browser.js';
import { eventually } from './support/eventually.js';

const browser = sharedBrowser();
const { site } = browser;

const POSITION = 'new Promise((done) => navigator.geolocation.getCurrentPosition((at) => done(at.coords.latitude)))';

test('set changes what one tab and its frames see, until it is reset', async (t) => {
  const cli = browser.sessionFor(t);
  await cli.ok('set', 'viewport', 500, 400, 2);
  await cli.ok('set', 'media', 'dark', 'reduced-motion');
  await cli.ok('set', 'geo', -41.3, 174.8);
  await cli.ok('set', 'headers', '{"X-Trial":"yes"}');
  const inner = site.page(`<script>${POSITION}.then((at) => fetch('/framed?' + at))</script>`, { host: 'a.localhost' });
  const url = site.page(`<meta name=viewport content="width=device-width"><iframe src="${inner}"></iframe>`);
  await cli.ok('open', url);
  const dark = 'matchMedia("(prefers-color-scheme: dark) and (prefers-reduced-motion)").matches';
  assert.deepEqual(await cli.eval(`[innerWidth, innerHeight, devicePixelRatio, ${dark}]`), [500, 400, 2, true]);
  const framed = await eventually(() => site.requests.find((request) => request.url === '/framed?-41.3'));
  assert.equal(framed.headers['x-trial'], 'yes');
  await cli.ok('set', 'geo', 10, 20);
  assert.equal(await cli.eval(POSITION), 10);

  await cli.ok('set', 'device', 'iphone 14');
  await cli.ok('reload');
  const phone = '[innerWidth, innerHeight, navigator.maxTouchPoints, /iPhone/.test(navigator.userAgent)]';
  assert.deepEqual(await cli.eval(phone), [390, 844, 5, true]);
  await cli.ok('set', 'throttle', '--latency', 200, '--cpu', 2);
  const took = 'const from = performance.now(); await fetch("/slow"); performance.now() - from';
  assert.ok((await cli.eval(took)) > 150);
  await cli.ok('set', 'offline');
  const reach = 'fetch("/reach").then(() => navigator.onLine, () => "failed")';
  assert.equal(await cli.eval(reach), 'failed');

  await cli.ok('tab', 'new', url);
  assert.deepEqual(await cli.eval(`[innerWidth > 500, ${dark}, await ${reach}]`), [true, false, true]);
  await cli.ok('tab', 't1');
  await cli.ok('set', 'reset');
  const native = '/native code/.test(navigator.geolocation.getCurrentPosition)';
  assert.deepEqual(await cli.eval(`[${dark}, await ${reach}, ${native}]`), [false, true, true]);
  await eventually(() => cli.eval('innerWidth > 500'));

  assert.match((await cli.fails('bad_usage', 'set', 'device', 'iPhon 14')).hint, /Did you mean "iPhone 14"/);
  await cli.fails('bad_usage', 'set', 'viewport', 0, 400);
  await cli.fails('bad_usage', 'set', 'geo', 91, 0);
  await cli.fails('bad_usage', 'set', 'headers', '{"a":1}');
});
