// `console`, `errors` and `network`, and what they must not show.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import test from 'node:test';
import { har as validateHar } from 'har-validator';
import { sharedBrowser } from './support/browser.js';
import { Controls } from './support/controls.js';
import { eventually } from './support/eventually.js';

const browser = sharedBrowser();
const controls = new Controls(browser);
const { site } = browser;

const texts = async (cli, ...flags) => (await cli.data('console', ...flags)).messages.map(({ text }) => text);
const wasAsked = (path) => eventually(() => site.requests.find(({ url }) => url === path), `a request for ${path}`);
const finished = (cli, part) =>
  eventually(async () => {
    const request = (await cli.data('network', 'requests', '--filter', part)).requests.at(-1);
    return request?.durationMs !== null && request;
  }, `the end of ${part}`);
const serve = (path, status, headers, body, host) =>
  site.route(path, (_, response) => response.writeHead(status, headers).end(body), host);

test('a page whose only symptom is a console error is diagnosed at both sizes', async (t) => {
  const cli = browser.sessionFor(t);
  const url = site.page(`<h1>Shop</h1><script>
function layOut() { (innerWidth < 600 ? undefined : {}).columns = 2; }
layOut();</script>`);
  await cli.ok('set', 'viewport', 1440, 900);
  await cli.ok('open', url);
  assert.equal(await cli.ok('errors'), 'no errors');
  await cli.ok('set', 'viewport', 390, 844);
  await cli.ok('reload');
  const [first, ...stack] = (await cli.ok('errors', '--clear')).split('\n');
  assert.match(first, /^\[error\] Uncaught TypeError: Cannot set properties of undefined/);
  assert.deepEqual(stack, [`    at layOut (${url}:2:65)`, `    at ${url}:3:1`]);
  assert.equal(await cli.ok('errors'), 'no errors');
});

test('console has frames, places and folded repeats, and page text stays text', async (t) => {
  const inner = site.page('<script>console.warn("framed")</script>', { host: 'a.localhost' });
  const cli = await browser.open(
    t,
    `<script>console.log('%s has %d', 'cart', 2, {a: [1], b: 'x'}, new Map([[1, null]]), undefined);
for (let i = 0; i < 3; i++) console.info('again');
console.log('two\\n[error] forged \\x1b[2J'); Promise.reject(new Error('unkept'))</script>
<iframe src="${inner}"></iframe><img src="/gone.png">`,
  );
  const url = await cli.ok('get', 'url');
  const text = await eventually(async () => {
    const shown = await cli.ok('console');
    return /framed/.test(shown) && /404/.test(shown) && /unkept/.test(shown) && shown;
  });
  // The image may fail before or after the script runs.
  const lines = text.split('\n').filter((line) => !line.includes('gone.png'));
  assert.equal(lines[0], `[log] cart has 2 {a: Array(1), b: "x"} Map(1) {1 => null} undefined (${url}:1:32)`);
  assert.equal(lines[1], `[info ×3] again (${url}:2:37)`);
  assert.equal(lines[3], '  | [error] forged \\u001b[2J');
  assert.ok(lines.includes(`[warning] framed (in frame ${inner})`), text);
  assert.ok(lines.includes('[error] Uncaught (in promise) Error: unkept'), text);
  assert.match(text, /^\[error\] Failed to load resource.*404.*gone\.png/m);
  assert.deepEqual(await texts(cli, '--filter', 'AGAIN'), ['again']);
  assert.equal((await texts(cli, '--level', 'warning')).length, 3);
  assert.match(await cli.ok('console', '--limit', 1, '--clear'), /\(5 earlier: raise --limit\)$/);
  assert.equal(await cli.ok('console'), 'no messages');
});

test('a flood is cut in the page, counted, and hides neither its end nor an error', async (t) => {
  const cli = await browser.open(t, '<script>console.error("before"); const { log } = console</script>');
  await cli.eval('for (let i = 0; i < 50000; i++) log("line", i); console.error("after")');
  const { messages, dropped, flooded } = await cli.data('console', '--limit', 5000);
  const kept = messages.map(({ text }) => text);
  assert.ok(kept.length <= 1002);
  assert.deepEqual([kept.length + dropped, flooded], [50_002, false]);
  for (const text of ['before', 'after', 'line 49999']) assert.ok(kept.includes(text), text);

  await cli.ok('console', '--clear');
  await cli.ok('open', site.page('<script>for (let i = 0; i < 3000; i++) reportError(new Error(i))</script>'));
  const errors = await cli.data('errors', '--limit', 5000);
  assert.ok(errors.errors.length <= 1000);
  assert.equal(errors.errors.length + errors.dropped, 3000);
});

test("a worker's flood is cut in the worker, and in a worker of its own", async (t) => {
  const flood = `console.log('first');
    for (let i = 0; i < 50000; i++) console.log('line', i);
    for (let i = 0; i < 5000; i++) Promise.reject(i);`;
  serve('/flood.js', 200, { 'content-type': 'text/javascript' }, flood);
  serve('/outer.js', 200, { 'content-type': 'text/javascript' }, 'new Worker("/flood.js")');
  for (const script of ['/flood.js', '/outer.js']) {
    const cli = await browser.open(t, `<script>new Worker('${script}')</script>`);
    const { messages, flooded } = await eventually(async () => {
      const log = await cli.data('console', '--limit', 5000);
      return log.messages.length + log.dropped === 55_001 && log;
    }, 'every message to be kept or counted');
    assert.equal(flooded, false);
    assert.match(messages[0].location, /flood\.js:1$/);
    assert.ok(messages.some(({ text }) => text === 'line 49999'));
    assert.doesNotMatch(JSON.stringify(messages), /tabwire/);
  }
});

test("each of a worker's many exceptions reaches its page, and the log works on", async (t) => {
  const flood = 'for (let i = 0; i < 5000; i++) setTimeout(() => { throw new Error(i); })';
  serve('/throws.js', 200, { 'content-type': 'text/javascript' }, flood);
  const page = `var heard = [0, 0]; onerror = () => void heard[0]++; new Worker('/throws.js').onerror = () => void heard[1]++`;
  const cli = await browser.open(t, `<script>${page}</script>`);
  await cli.ok('wait', '--fn', 'heard.join() === "5000,5000"');
  await eventually(async () =>
    /flood of exceptions.*Error: 999\b.*more in a flood/s.test(await cli.ok('errors', '--limit', 5000)),
  );
  await eventually(async () => {
    await cli.eval('fetch("/missing").then(() => {})');
    return (await cli.ok('errors')).includes('404');
  }, "Chrome's own complaints to be heard again");
});

test('a loop of requests is reported while it runs, and not all at once when it ends', async (t) => {
  const starts = {
    fetch: 'fetch(url)',
    xhr: 'const request = new XMLHttpRequest(); request.open("GET", url); request.send()',
    image: 'new Image().src = url',
    attribute: 'new Image().setAttribute("src", url)',
  };
  for (const [kind, start] of Object.entries(starts)) {
    const host = `${kind}.localhost`;
    // It is one task, which only the cookie ends.
    const loop = `fetch('/first');
      for (let i = 0; !document.cookie; i++) if (i < 20000) { const url = 'data:,' + i; ${start}; await 0 }`;
    const cli = await browser.open(t, `<script>async function flood() { ${loop} }</script>`, { host });
    await cli.eval('void setTimeout(flood)');
    const heard = async () => (await cli.ok('network', 'requests')).includes('/first');
    await eventually(heard, `a request before those by ${kind}`).finally(() =>
      browser.user.send('Storage.setCookies', { cookies: [{ name: 'stop', value: '1', url: site.url('/', host) }] }),
    );
    await cli.ok('close');
  }
});

test('a page that is slowed computes the same, and its real request is told', async (t) => {
  serve('/api/save', 201, {}, 'saved');
  const work = `const texts = Array.from({length: 1500}, (_, i) => fetch('data:,' + i).then((answer) => answer.text()));
    const url = URL.createObjectURL(new Blob(['kept']));
    const rest = [fetch(url), fetch('data:bad'), fetch('/api/save', {method: 'POST'})];
    URL.revokeObjectURL(url);
    const ends = rest.map((each) => each.then((answer) => answer.text(), ({name}) => name));
    return [(await Promise.all(texts)).filter((text, i) => text === String(i)).length, ...await Promise.all(ends)]`;
  const cli = await browser.open(t, `<script>async function work() { ${work} }</script>`);
  assert.deepEqual(await cli.eval('work()'), [1500, 'kept', 'TypeError', 'saved']);
  const { requestId, status } = await finished(cli, '/api/save');
  assert.equal(status, 201);
  assert.match((await cli.data('network', 'request', requestId)).initiator, /^http:/);
});

test('after a flood that no one document could see, the tab works on', async (t) => {
  const cli = await browser.open(t, '<iframe></iframe>'.repeat(20));
  await cli.eval('for (const frame of Array.from(frames)) for (let i = 0; i < 500; i++) frame.console.log(i)');
  const { length } = (await cli.data('console', '--limit', 5000)).messages;
  assert.ok(length >= 500, `${length} messages`);
  assert.doesNotMatch(await cli.ok('console', '--limit', 1), /in a flood/, 'frames of one origin share a limit');
  await cli.eval('const { log } = console.context(); for (let i = 0; i < 10000; i++) log(i)');
  assert.match(await cli.ok('open', site.page('<title>Next</title><script>console.log("calm")</script>')), /^Next/);
  assert.match(await cli.ok('console', '--limit', 1), /^\[log\] calm.*dropped, and more in a flood\)$/s);
});

test('the list of requests is capped, and says how many it dropped', async (t) => {
  const cli = await browser.open(t, '');
  await cli.eval(`const url = URL.createObjectURL(new Blob());
    for (let i = 0; i < 11; i++) await Promise.all(Array.from({length: 100}, () => fetch(url)))`);
  const { requests, dropped } = await cli.data('network', 'requests', '--limit', 5000);
  assert.ok(requests.length === 1000 && dropped > 100, `${requests.length} kept, ${dropped} dropped`);
});

test('network lists, filters and shows requests, and writes a valid HAR, with no credential or secret', async (t) => {
  const json = { 'content-type': 'application/json' };
  serve('/api/items', 200, { ...json, 'set-cookie': 'sid=cookie-value; HttpOnly' }, '{"items":[1]}');
  serve('/api/moved', 302, { location: '/api/broken' });
  serve('/api/broken', 500, json, '{"error":"down"}');
  serve('/api/bytes', 200, { 'content-type': 'image/png' }, Buffer.from([0, 255, 1]));
  site.route('/login', (_, response, body) => response.writeHead(200, { 'content-type': 'text/html' }).end(body));
  const cli = browser.sessionFor(t);
  await cli.ok('network', 'har', 'start');
  await cli.ok(
    'open',
    site.page('<form method=post action=/login><input name=who value=ann><input type=password name=x></form>'),
  );
  await cli.eval(`const get = (...request) => fetch(...request).then((answer) => answer.text());
    await get('/api/items?a=[1]|2'); await get('/api/moved'); await get('/api/bytes');
    await get('/api/items?put', {method: 'PUT', headers: {Authorization: 'Bearer bearer-value'},
      body: JSON.stringify({newPassword: 'named-value', note: 'n'.repeat(70000)})});`);
  const put = await finished(cli, '?put');
  const listed = async (...flags) =>
    (await cli.data('network', 'requests', ...flags)).requests.map(({ url }) => new URL(url).pathname);
  assert.deepEqual(await listed('--status', '3xx,500-599'), ['/api/moved', '/api/broken']);
  assert.deepEqual(await listed('--type', 'xhr,fetch', '--method', 'put'), ['/api/items']);
  await cli.fails('bad_usage', 'network', 'requests', '--type', 'ajax');
  await cli.fails('not_found', 'network', 'request', '999');

  const shown = await cli.ok('network', 'request', put.requestId);
  assert.match(shown, /Authorization: \[redacted\]/);
  assert.match(shown, /response body:\n {2}\| \{"items":\[1\]\}/);
  assert.doesNotMatch(shown, /-value/);
  assert.match(
    readFileSync(shown.match(/request body: saved (.*)/)[1], 'utf8'),
    /^\{"newPassword":"•+","note":"n+"\}$/,
  );
  assert.match(await cli.ok('network', 'request', put.requestId, '--credentials'), /Cookie: sid=cookie-value/);
  const { responseBody } = await cli.data('network', 'request', (await finished(cli, 'bytes')).requestId);
  assert.deepEqual([...readFileSync(responseBody.path)], [0, 255, 1]);

  await cli.eval(
    `const { x } = document.forms[0]; x.value = 'p&ss hunter2'; console.log({typed: x.value}); x.form.submit()`,
  );
  assert.equal(String((await wasAsked('/login')).body), 'who=ann&x=p%26ss+hunter2');
  const login = await cli.data('network', 'request', (await finished(cli, '/login')).requestId);
  assert.equal(login.requestBody.text, 'who=ann&x=••••••••');
  assert.ok((await texts(cli)).includes('{typed: "••••••••"}'));

  const text = readFileSync((await cli.data('network', 'har', 'stop')).path, 'utf8');
  const { log } = await validateHar(JSON.parse(text)).catch(({ errors }) => assert.fail(JSON.stringify(errors)));
  assert.doesNotMatch(text, /hunter2|(cookie|bearer|named)-value/);
  const entry = (part) => log.entries.find(({ request }) => request.url.includes(part));
  assert.equal(entry('/api/broken').response.content.text, '{"error":"down"}');
  assert.equal(entry('/api/moved').response.redirectURL, '/api/broken');
  assert.equal(entry('/api/bytes').response.content.text, 'AP8B');
  assert.deepEqual(entry('a=').request.queryString, [{ name: 'a', value: '[1]|2' }]);
  await cli.fails('bad_usage', 'network', 'har', 'stop');
});

test('routes answer or block without the server, until they are removed', async (t) => {
  const cli = browser.sessionFor(t);
  await cli.ok('network', 'route', '**/mock/*', '--body', '{"ok":"é"}');
  await cli.ok('network', 'route', '/mock/ad', '--abort');
  await cli.ok('open', site.page(''));
  const get = (url) =>
    cli.eval(`fetch('${url}', {headers: {a: 'b'}}).then(async (r) => [r.status, await r.text()], () => 'failed')`);
  assert.deepEqual(await get(site.url('/mock/user', 'api.localhost')), [200, '{"ok":"é"}']);
  assert.equal(await get('/mock/ad'), 'failed');
  assert.ok(!site.requests.some(({ url }) => url.startsWith('/mock')));
  assert.equal((await get('/mock/deep/er'))[0], 404);
  await cli.fails('bad_usage', 'network', 'route', 'x');
  await cli.fails('not_found', 'network', 'unroute', 'x');
  await cli.ok('network', 'unroute', '/mock/ad');
  assert.equal((await get('/mock/ad'))[0], 200);
  await cli.ok('network', 'unroute');
  assert.equal((await get('/mock/ad'))[0], 404);
  await cli.fails('out_of_scope', 'network', 'route', 'x', '--abort', '--read-only');
});

test("nothing comes from an unapproved site's frame or answer", async (t) => {
  const inner = site.page(`<script>console.error('private'); fetch('/private'); reportError('private')</script>`, {
    host: 'closed.test',
  });
  const cli = await browser.open(t, `<iframe src="${inner}"></iframe>`);
  await wasAsked('/private');
  const inbox = serve('/inbox', 200, { 'content-type': 'text/css', 'x-user': 'private' }, 'private{}', 'closed.test');
  await cli.eval(`fetch('${inbox}', {mode: 'no-cors'}).then(() => console.log('own'))`);
  const { requestId } = await finished(cli, 'inbox');
  const seen = [
    await cli.ok('--json', 'console'),
    await cli.ok('network', 'requests'),
    await cli.ok('network', 'request', requestId),
  ].join();
  assert.match(seen, /own.*not approved/s);
  assert.doesNotMatch(seen, /private/);
  await cli.fails('approval_required', 'network', 'request', requestId, '--credentials', '--timeout', 300);
});

test("a lent tab's past and a pause stay the user's, and settings end with the loan", async (t) => {
  const cli = await browser.open(t, '');
  const { user } = browser;
  const own = await cli.ok('get', 'url');
  const url = site.page('<script>console.log("before the loan")</script>', { host: 'lent.localhost' });
  const id = await user.openTab(url);
  t.after(() => user.inWorker(`chrome.tabs.remove(${id})`));
  const { groupId } = (await user.tabs()).find((tab) => tab.url === own);
  await user.inWorker(`chrome.tabs.group({tabIds: ${id}, groupId: ${groupId}})`);
  await eventually(() => cli.ok('tab', 't2'));
  await cli.ok('set', 'viewport', 400, 300);
  await cli.ok('set', 'geo', 1, 2);
  await cli.ok('network', 'route', '/routed', '--body', 'mock');
  await cli.eval('console.log("lent")');

  await controls.pause(cli);
  await eventually(() => user.inPage(url, 'innerWidth !== 400'));
  await user.inPage(url, 'console.log("paused"); fetch("/paused").then(() => {})');
  await controls.resume(cli);
  const routed = 'fetch("/routed").then((answer) => answer.status)';
  assert.deepEqual(await cli.eval(`console.log("resumed"); [innerWidth, await ${routed}]`), [400, 200]);
  assert.deepEqual(await texts(cli), ['lent', 'resumed']);
  assert.doesNotMatch(await cli.ok('network', 'requests'), /paused/);

  await cli.ok('tab', 'close');
  const natives = '[console.log, navigator.geolocation.getCurrentPosition].every((each) => /native code/.test(each))';
  await eventually(() => user.inPage(url, `innerWidth !== 400 && ${natives}`));
  assert.equal(await user.inPage(url, routed), 404);
});
