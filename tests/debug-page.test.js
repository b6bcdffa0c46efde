// `set`, storage, `css`, performance, recordings and printing.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { inflateSync } from 'node:zlib';
import { sharedBrowser } from './support/browser.js';
import { eventually } from './support/eventually.js';
import { readPicture } from './support/picture.js';

const browser = sharedBrowser();
const { site } = browser;

const file = (name) => join(browser.folder, name);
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

test('cookies, storage and state reach one site at a time', async (t) => {
  const headers = { 'set-cookie': ['sid=abc; HttpOnly', 'deep=1; Path=/deep; Max-Age=999'] };
  const other = await browser.open(t, '<script>localStorage.a = 1</script>', { host: 'other.localhost', headers });
  const cli = await browser.open(t, '', { host: 'own.localhost', headers });
  const pairs = async (of) => (await of.data('cookies')).cookies.map(({ name, value }) => `${name}=${value}`);
  await cli.ok('cookies', 'set', 'theme', 'dark', '--sameSite', 'strict');
  assert.equal(await cli.eval('document.cookie'), 'theme=dark');
  assert.deepEqual(await pairs(cli), ['deep=1', 'sid=abc', 'theme=dark']);
  assert.doesNotMatch(await cli.ok('cookies', '--redact'), /abc/);
  await cli.fails('out_of_scope', 'cookies', 'set', 'a', 'b', '--domain', 'other.localhost');
  await cli.fails('bad_usage', 'cookies', 'set', 'a;', 'b');
  await cli.ok('storage', 'local', 'set', 'cart', '["林"]');
  await cli.ok('storage', 'session', 'set', 'step', '2');
  assert.deepEqual(await cli.eval('[localStorage.cart, sessionStorage.step]'), ['["林"]', '2']);
  assert.equal(await cli.ok('storage', 'session'), 'step: 2');

  await cli.ok('state', 'save', 'state.json');
  assert.equal(statSync(file('state.json')).mode & 0o777, 0o600);
  const state = JSON.parse(readFileSync(file('state.json'), 'utf8'));
  const origin = site.url('', 'own.localhost');
  assert.deepEqual(state.origins, [{ origin, localStorage: [{ name: 'cart', value: '["林"]' }] }]);
  const flags = { expires: -1, httpOnly: true, secure: false, sameSite: 'Lax' };
  assert.deepEqual(state.cookies[1], { name: 'sid', value: 'abc', domain: 'own.localhost', path: '/', ...flags });
  assert.equal(state.cookies.length, 3);

  assert.equal(await cli.ok('cookies', 'clear'), 'deleted 3 cookies of own.localhost');
  await cli.ok('storage', 'local', 'clear');
  await cli.fails('not_found', 'storage', 'local', 'cart');
  assert.deepEqual([await pairs(cli), await pairs(other)], [[], ['deep=1', 'sid=abc']]);
  assert.equal(await other.ok('storage', 'local', 'get', 'a'), '1');

  state.cookies.push({ name: 'x', value: 'y', domain: '.bank.test' });
  state.origins.push({ origin: site.url('', 'bank.test'), localStorage: [{ name: 'x', value: 'y' }] });
  writeFileSync(file('state.json'), JSON.stringify(state));
  const asked = site.requests.filter(({ url }) => url === '/').length;
  const { skipped } = await other.data('state', 'load', 'state.json');
  assert.deepEqual(skipped, [site.url('', 'bank.test'), '.bank.test']);
  assert.equal(site.requests.filter(({ url }) => url === '/').length, asked);
  assert.equal((await other.data('tab')).tabs.length, 1);
  assert.deepEqual(await pairs(cli), ['deep=1', 'sid=abc', 'theme=dark']);
  await eventually(async () => (await cli.eval('localStorage.cart')) === '["林"]');
  writeFileSync(file('state.json'), '{"cookies": 1}');
  await cli.fails('file_error', 'state', 'load', 'state.json');
});

test('css says where each rule is from, and which declarations lost', async (t) => {
  const sheet = site.route('/look.css', (_, response) =>
    response.writeHead(200, { 'content-type': 'text/css' }).end(`body { color: gray; font-size: 20px; border: 0 }
@layer base { p { top: 1px !important } }
p { color: red; margin: 1px; left: 1px !important; top: 2px !important; colr: red }
@media (min-width: 1px) { #note { color: blue; margin-top: 2px } }`),
  );
  const cli = await browser.open(t, `<link rel=stylesheet href=${sheet}><p id=note style="left: 2px">Note</p>`);
  const lines = (await cli.ok('css', '#note')).split('\n');
  assert.deepEqual(lines.slice(1, 14), [
    'rule element.style (style attribute)',
    '  - left: 2px (lost to p)',
    `rule #note (${sheet}:4, @media (min-width: 1px))`,
    '    color: blue',
    '    margin-top: 2px',
    `rule p (${sheet}:3)`,
    '  - color: red (lost to #note)',
    '  ~ margin: 1px (partly lost to #note)',
    '    left: 1px !important',
    '  - top: 2px !important (lost to p)',
    '  - colr: red (invalid)',
    `rule p (${sheet}:2, @layer base)`,
    '    top: 1px !important',
  ]);
  assert.deepEqual(lines.slice(-3), [
    `rule body (${sheet}:1, inherited)`,
    '  - color: gray (lost to #note)',
    '    font-size: 20px',
  ]);
});

test('vitals and trace name what made a page slow', async (t) => {
  const script = site.route('/block.js', (_, response) =>
    response.end('function crunch() { const end = performance.now() + 700; while (performance.now() < end); }'),
  );
  const closed = site.page('<script>performance.mark("private"); fetch("/private")</script>', { host: 'closed.test' });
  const url = site.page(`<script src=${script}></script><div id=gap></div><h1 style="font-size: 80px">Headline</h1>
    <button>Go</button><iframe src=${closed}></iframe><script>document.querySelector('button').onclick = crunch</script>`);
  const cli = browser.sessionFor(t);
  await cli.ok('trace', 'start');
  await cli.fails('bad_usage', 'trace', 'start');
  await cli.ok('vitals', url);
  const { lcp, fcp, ttfb, inp } = await eventually(async () => {
    const vitals = await cli.data('vitals');
    return vitals.lcp && vitals;
  });
  assert.match(lcp.elements[0].label, /Headline/);
  assert.ok(ttfb.value > 0 && ttfb.value <= fcp.value && fcp.value <= lcp.value);
  assert.equal(inp, null);
  // Chrome excuses a shift that follows a resize closely, so one may not be enough.
  await eventually(async () => {
    await cli.eval('gap.style.height = gap.style.height ? "" : "300px"');
    return (await cli.data('vitals')).cls.elements.length;
  });
  await cli.ok('click', 'button');
  await eventually(async () => /^INP \d{3,} ms .* button "Go" \[ref=e\d+\]$/m.test(await cli.ok('vitals')));

  const trace = await cli.data('trace', 'stop', 'trace.json');
  assert.ok(
    trace.longTasks.some(({ cause, durationMs }) => cause === `crunch ${script}:1` && durationMs >= 690),
    JSON.stringify(trace),
  );
  assert.deepEqual(
    trace.renderBlocking.map((request) => request.url),
    [script],
  );
  const text = readFileSync(trace.path, 'utf8');
  const { traceEvents } = JSON.parse(text);
  assert.equal(traceEvents.length, trace.events);
  assert.ok(traceEvents.some(({ name }) => name === 'TracingStartedInBrowser'));
  assert.ok(trace.cpuSamples > 0);
  assert.doesNotMatch(text, /private/);
  await cli.fails('bad_usage', 'trace', 'stop');
});

/** Each frame's colour at a place, as the nearest of a few names. */
function coloursAt(path, x, y) {
  const flags = ['-v', 'error', '-i', path, '-vf', `format=rgb24,crop=1:1:${x}:${y}`, '-f', 'rawvideo', '-'];
  const pixels = execFileSync('ffmpeg', flags);
  const palette = {
    white: [255, 255, 255],
    grey: [136, 136, 136],
    green: [0, 255, 0],
    blue: [0, 0, 255],
    red: [255, 90, 90],
  };
  const names = Array.from({ length: pixels.length / 3 }, (_, frame) => {
    const distance = ([, rgb]) => Math.hypot(...rgb.map((channel, index) => channel - pixels[3 * frame + index]));
    return Object.entries(palette).sort((first, second) => distance(first) - distance(second))[0][0];
  });
  return names.filter((name, index) => name !== names[index - 1]);
}

test('a recording marks clicks, and covers secret fields and unapproved frames on every page', async (t) => {
  const box = (left, top) =>
    `style="position: absolute; left: ${left}px; top: ${top}px; width: 60px; height: 40px; border: 0; padding: 0"`;
  const closed = site.page('<body bgcolor=blue>', { host: 'closed.test' });
  const blue = '<style>input { background: blue }</style>';
  const second = site.page(
    `${blue}<body bgcolor=lime><input autocomplete=cc-number value=4242 ${box(0, 0)}><iframe src=${closed} ${box(0, 60)}></iframe>`,
  );
  const cli = browser.sessionFor(t);
  await cli.ok('set', 'viewport', 160, 120);
  await cli.ok('open', site.page(`${blue}<input type=password value=abc ${box(0, 0)}>`));
  await cli.fails('bad_usage', 'record', 'start', 'film.avi');
  await cli.with({ env: { PATH: '' } }).fails('unsupported', 'record', 'start', 'film.webm');
  await cli.ok('record', 'start', 'film.gif');
  await cli.ok('mouse', 'click', 120, 30);
  await cli.ok('open', second);
  await cli.fails('bad_usage', 'record', 'stop', 'film.avi');
  const { path } = await cli.with({ env: { PATH: '' }, cwd: '/' }).data('record', 'stop');
  assert.equal(path, file('film.gif'));
  assert.deepEqual(coloursAt(path, 140, 100), ['white', 'green']);
  assert.ok(coloursAt(path, 120, 30).includes('red'));
  for (const covered of [coloursAt(path, 50, 35), coloursAt(path, 30, 80)]) {
    assert.deepEqual([covered.at(-1), covered.includes('blue')], ['grey', false]);
  }

  for (const name of ['film.webm', 'film.mp4']) {
    await cli.ok('record', 'start', name);
    await cli.ok('record', 'stop');
    assert.deepEqual([coloursAt(file(name), 140, 100), coloursAt(file(name), 50, 35)], [['green'], ['grey']]);
  }
  await cli.fails('bad_usage', 'record', 'stop');
});

// Chrome often skips a frame after a second or so of this.
test('pictures keep coming through a run of quick resizes', async (t) => {
  const cli = await browser.open(t, '<h1>Still</h1>');
  const clip = { x: 0, y: 0, width: 300, height: 200, scale: 1 };
  const ways = {
    async command(width) {
      const { path } = await cli.data('screenshot', 'resized.png');
      // The width in the PNG's header: decoding with readPicture would slow the run that this test needs.
      assert.equal(readFileSync(path).readUInt32BE(16), width);
    },
    async cdp() {
      assert.match(await cli.ok('cdp', 'Page.captureScreenshot', JSON.stringify({ clip })), /iVBOR/);
    },
  };
  for (const picture of Object.values(ways)) {
    for (let round = 0; round < 50; round++) {
      const [width, height] = round % 2 ? [200, 300] : [640, 400];
      await cli.ok('set', 'viewport', width, height);
      await picture(width);
    }
  }
});

test('diff screenshot gives the share of changed pixels and a picture of where', async (t) => {
  const cli = await browser.open(
    t,
    '<div id=box style="position: absolute; inset: 10px auto auto 20px; width: 50px; height: 40px"></div>',
  );
  await cli.ok('set', 'viewport', 200, 100);
  await cli.ok('screenshot', 'base.png');
  assert.equal(await cli.ok('diff', 'screenshot', '--baseline', 'base.png'), '0.00% changed (0 of 20000 pixels)');
  await cli.eval('box.style.background = "black"');
  const { mismatchPercentage, region, path } = await cli.data('diff', 'screenshot', '--baseline', 'base.png');
  assert.deepEqual([mismatchPercentage, region], [10, { x: 20, y: 10, width: 50, height: 40 }]);
  const picture = readPicture(path);
  assert.deepEqual([picture.at(30, 20), picture.at(100, 20)], ['ff0000', 'fefefe']);
  await cli.fails('file_error', 'diff', 'screenshot', '--baseline', 'missing.png');
  await cli.fails('bad_usage', 'diff', 'screenshot', '-b', 'base.png', '-o', 'base.png');
});

test("a PDF has the page's text, but not that of a secret field or an unapproved frame", async (t) => {
  const closed = site.page('ZZZ', { host: 'closed.test' });
  const cli = await browser.open(
    t,
    `<input value=QQ><input autocomplete=one-time-code value=ZZZ><iframe src=${closed}></iframe>`,
  );
  const pdf = readFileSync((await cli.data('pdf', 'page.pdf', '--paper', 'a4')).path, 'latin1');
  assert.match(pdf, /^%PDF-.*\/MediaBox \[0 0 59\d.*%%EOF\s*$/s);
  // A font in a PDF maps just the glyphs in use back to their characters.
  const maps = [...pdf.matchAll(/FlateDecode[^>]*>> stream\n(.*?)\nendstream/gs)]
    .map(([, stream]) => inflateSync(Buffer.from(stream, 'latin1')).toString('latin1'))
    .filter((stream) => stream.includes('begincmap'));
  assert.match(maps.join(), /> <0051>/);
  assert.doesNotMatch(maps.join(), /> <005A>/);
  assert.equal(await cli.eval('document.getAnimations().length'), 0);
});
