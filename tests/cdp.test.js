// `cdp`, `cdp --events`, and the gate that raw CDP passes.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import test from 'node:test';
import { matchesGlob, matchesWildcard } from '../extension/base/glob.js';
import { sharedBrowser } from './support/browser.js';
import { CdpClient } from './support/cdp.js';
import { Controls } from './support/controls.js';
import { eventually } from './support/eventually.js';

// The hosts of one site share a process, as they do on machines with little memory.
const browser = sharedBrowser({ flags: ['--disable-features=OriginKeyedProcessesByDefault'] });
const controls = new Controls(browser);
const { site } = browser;

const cdp = (cli, method, params = {}, ...more) => cli.data('cdp', method, JSON.stringify(params), ...more);
const refused = (cli, method, params = {}) => cli.fails('out_of_scope', 'cdp', method, JSON.stringify(params));
const evaluate = async (send, expression) =>
  (await send('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true })).result.value;

/** A session on a page of a site that the user had to approve. */
async function openApproved(t, url) {
  const cli = browser.sessionFor(t);
  const request = ['request', 'Test', '--site', url, '--level', 'act', '--scripts'];
  await Promise.all([cli.ok(...request), controls.answer(cli, 'This session')]);
  await cli.ok('open', url);
  return cli;
}

/** Starts `cdp --events`, and resolves once it listens. */
async function listen(t, cli, ...args) {
  const child = cli.spawn('cdp', '--events', ...args);
  t.after(() => child.kill());
  let text = '';
  child.stdout.setEncoding('utf8').on('data', (more) => (text += more));
  const ended = once(child, 'close').then(([status]) => status);
  await once(child.stderr, 'data');
  return {
    child,
    ended,
    events: () =>
      text
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line)),
  };
}

test("cdp gives Chrome's result as it is, in frames too, and bad input a clear error", async (t) => {
  const frame = site.page('<title>Inner</title>', { host: 'frame.localhost' });
  const cli = await browser.open(t, `<input autofocus><iframe src="${frame}"></iframe>`);
  assert.deepEqual(await cdp(cli, 'Runtime.evaluate', { expression: '1 + 1' }), {
    result: { type: 'number', value: 2, description: '2' },
  });
  const { root } = JSON.parse(await cli.ok('cdp', 'DOM.getDocument'));
  const { nodeId } = await cdp(cli, 'DOM.querySelector', { nodeId: root.nodeId, selector: 'input' });
  await cdp(cli, 'DOM.focus', { nodeId });
  await cdp(cli, 'Input.insertText', { text: '林檎' });
  assert.equal(await cli.eval(`document.querySelector('input').value`), '林檎');
  const { targetId } = (await cdp(cli, 'Target.getTargets')).targetInfos.find(({ type }) => type === 'iframe');
  const inFrame = await cdp(cli, 'Runtime.evaluate', { expression: 'document.title' }, '--frame', targetId);
  assert.equal(inFrame.result.value, 'Inner');
  await cli.fails('out_of_scope', 'cdp', 'Network.getAllCookies', '--frame', targetId);

  for (const args of [[], ['nonsense'], ['DOM.enable', '{'], ['DOM.enable', '[]'], ['--events', 'Debugger.*']]) {
    await cli.fails('bad_usage', 'cdp', ...args);
  }
  await cli.fails('browser_error', 'cdp', 'DOM.querySelector', '{}');
  await cli.fails('not_found', 'cdp', 'DOM.enable', '--frame', 'none');
  assert.match((await refused(cli, 'dom.getdocument')).hint, /DOM\.getDocument/);

  // None of these may reach what tabwire itself has switched on.
  for (const domain of ['Page', 'Runtime', 'Network']) await cdp(cli, `${domain}.disable`);
  await cdp(cli, 'Target.setAutoAttach', { autoAttach: false, waitForDebuggerOnStart: false });
  await cdp(cli, 'Emulation.setFocusEmulationEnabled', { enabled: false });
  assert.equal((await cli.data('reload')).status, 200);
  assert.equal(await cli.eval('document.hasFocus()'), true);
  assert.equal((await cdp(cli, 'Target.getTargets')).targetInfos.length, 2);
});

test('what reaches beyond the tab is refused, and the user stays signed in', async (t) => {
  const mail = site.page('', { host: 'mail.localhost', headers: { 'set-cookie': 'user=me' } });
  await browser.user.openTab(mail);
  const cli = await browser.open(t, '<input type=file>', { host: 'own.localhost', headers: { 'set-cookie': 'own=1' } });
  const send = await (await CdpClient.connect(t, cli)).page();
  const cookie = { name: 'user', value: 'forged' };
  const beyond = [
    ['Network.getAllCookies'],
    ['Network.clearBrowserCookies'],
    ['Network.clearBrowserCache'],
    ['Network.getCookies', { urls: [mail] }],
    ['Network.setCookie', { ...cookie, url: mail }],
    ['Network.setCookie', { ...cookie, url: site.url('/', 'own.localhost'), domain: 'mail.localhost' }],
    ['Network.setCookies', { cookies: [{ ...cookie, domain: 'mail.localhost' }] }],
    ['Network.deleteCookies', { name: 'user', domain: 'mail.localhost' }],
    ['Network.loadNetworkResource', { url: mail, options: { disableCache: true, includeCredentials: true } }],
    ['Storage.getCookies'],
    ['Storage.clearCookies'],
    ['Storage.clearDataForOrigin', { origin: new URL(mail).origin, storageTypes: 'all' }],
    ['Page.navigate', { url: 'file:///nowhere' }],
    ['Page.navigate', { url: 'chrome://version' }],
    ['Page.reload', { scriptToEvaluateOnLoad: '1' }],
    ['DOM.setFileInputFiles', { nodeId: 1, files: ['/nowhere'] }],
    ['Input.dispatchDragEvent', { type: 'drop', x: 1, y: 1, data: { items: [], files: ['/nowhere'] } }],
    ['Debugger.pause'],
    ['Debugger.setSkipAllPauses', { skip: false }],
    ['Tracing.requestMemoryDump'],
    ['Some.futureMethod'],
  ];
  for (const [method, params] of beyond) await assert.rejects(send(method, params), /out_of_scope/, method);
  assert.equal((await refused(cli, 'Network.clearBrowserCookies')).status, 4);
  await refused(cli, 'Target.createTarget', { url: mail });
  // A client gets the part of these that an audit needs.
  for (const method of ['Debugger.enable', 'Tracing.start']) await refused(cli, method);
  await cdp(cli, 'Page.bringToFront');
  assert.equal((await browser.user.tabs()).find(({ active }) => active).url, mail);
  assert.equal(await browser.user.inPage(mail, 'document.cookie'), 'user=me');

  await send('Network.setCookie', { name: 'more', value: '2', domain: 'own.localhost' });
  const { cookies } = await cdp(cli, 'Network.getCookies');
  assert.deepEqual(cookies.map(({ name, value }) => `${name}=${value}`).sort(), ['more=2', 'own=1']);
  assert.match(await cli.ok('audit'), /Network\.getAllCookies.*out_of_scope/);
});

test("the extension's world is neither shown nor usable", async (t) => {
  const cli = await browser.open(t, '<button>Go</button>');
  await cli.ok('snapshot');
  const client = await CdpClient.connect(t, cli);
  const send = await client.page('Runtime');
  const [{ context }, ...others] = client.all('Runtime.executionContextCreated');
  assert.deepEqual([context.auxData.isDefault, others], [true, []]);

  const { objectId } = (await send('Runtime.evaluate', { expression: 'document' })).result;
  const { backendNodeId } = (await send('DOM.describeNode', { objectId })).node;
  for (let id = 1; id <= context.id + 5; id++) {
    if (id === context.id) continue;
    const guessed = objectId.replace(/\.\d+\.\d+$/, `.${id}.1`);
    const tries = [
      ['Runtime.evaluate', { expression: 'chrome.runtime.id', contextId: id }],
      ['Runtime.callFunctionOn', { functionDeclaration: '() => 1', executionContextId: id }],
      ['Runtime.callFunctionOn', { functionDeclaration: '() => 1', objectId, arguments: [{ objectId: guessed }] }],
      ['Runtime.getProperties', { objectId: guessed }],
      ['DOM.resolveNode', { backendNodeId, executionContextId: id }],
    ];
    for (const [method, params] of tries) await assert.rejects(send(method, params), /Cannot find context/);
  }
  const [frameId, worldName] = [context.auxData.frameId, 'tabwire'];
  const byName = [
    ['Page.createIsolatedWorld', { frameId, worldName }],
    ['Page.addScriptToEvaluateOnNewDocument', { source: '1', worldName }],
    ['Runtime.addBinding', { name: 'a_b', executionContextName: worldName }],
    ['Runtime.addBinding', { name: 'getComputedStyle' }],
    ['DOMDebugger.getEventListeners', { objectId, pierce: true }],
  ];
  for (const [method, params] of byName) await assert.rejects(send(method, params), /out_of_scope/, method);
  await send('Runtime.addBinding', { name: 'report' });
  await evaluate(send, `report('x')`);
  assert.equal((await client.event('Runtime.bindingCalled')).payload, 'x');
});

test('a frame of an unapproved site gives nothing and takes no input, in our process or its own', async (t) => {
  const secret = `<input autofocus value=hush><p>hush</p><script>console.log('hush'); fetch('/hush');
    performance.mark('hush'); onpointerdown = onkeydown = () => fetch('/touched'); if (window.early) fetch('/touched')</script>`;
  const frames = ['vault.corp.test', 'bank.test'].map(
    (host, index) =>
      `<iframe style="position:fixed;top:0;left:${index * 300}px" src="${site.page(secret, { host })}"></iframe>`,
  );
  const cli = await openApproved(t, site.page(frames.join(''), { host: 'app.corp.test' }));
  const client = await CdpClient.connect(t, cli);
  const send = await client.page('Page', 'Runtime', 'Network', 'Log', 'DOM');
  await send('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: false, flatten: true });
  await cli.ok('trace', 'start');
  await cli.ok('reload');
  await eventually(() => site.requests.filter(({ url }) => url === '/hush').length === 4);
  assert.doesNotMatch(readFileSync((await cli.data('trace', 'stop')).path, 'utf8'), /hush/);

  const whole = await send('DOM.getDocument', { depth: -1, pierce: true });
  assert.equal((await send('Page.getFrameTree')).frameTree.childFrames?.length ?? 0, 0);
  await assert.rejects(send('DOMSnapshot.captureSnapshot', { computedStyles: [] }), /not approved/);
  await assert.rejects(send('DOM.performSearch', { query: 'hush' }), /not approved/);
  await assert.rejects(send('DOM.getNodeForLocation', { x: 30, y: 20 }), /not approved/);
  await assert.rejects(send('Page.captureSnapshot'), /not approved/);
  const told = [whole];
  for (let id = 1; id < whole.root.backendNodeId + 60; id++) {
    told.push(await send('DOM.getOuterHTML', { backendNodeId: id }).catch(String));
    told.push(await send('DOM.getOuterHTML', { nodeId: id }).catch(String));
  }
  assert.match(JSON.stringify(told), /The node is in a frame of a site that is not approved/);
  for (const [index, { frameId }] of whole.root.children[1].children[1].children.entries()) {
    await assert.rejects(send('Accessibility.getFullAXTree', { frameId }), /No frame/);
    await assert.rejects(send('Page.createIsolatedWorld', { frameId }), /No frame/);
    const press = { type: 'mousePressed', x: index * 300 + 30, y: 20, button: 'left', clickCount: 1 };
    await assert.rejects(send('Input.dispatchMouseEvent', press), /may not use/);
    await evaluate(send, `document.querySelectorAll('iframe')[${index}].focus()`);
    await assert.rejects(send('Input.dispatchKeyEvent', { type: 'keyDown', key: 'a' }), /may not use/);
  }
  await send('Input.dispatchMouseEvent', { type: 'mouseMoved', x: 30, y: 400 });
  assert.doesNotMatch(JSON.stringify([told, client.events]), /hush/);
  assert.equal(client.all('Target.attachedToTarget').length, 1);

  await send('Page.addScriptToEvaluateOnNewDocument', { source: 'window.early = 1' });
  await cli.ok('reload');
  assert.equal(await evaluate(send, 'early'), 1);
  assert.equal(
    site.requests.some(({ url }) => url === '/touched'),
    false,
  );
});

test('credentials, the clipboard and a new site each wait for the user', async (t) => {
  const headers = { 'set-cookie': 'id=hush; HttpOnly' };
  const cli = await openApproved(t, site.page('', { host: 'shop.test', headers }));
  const client = await CdpClient.connect(t, cli);
  const send = await client.page('Network', 'Fetch');
  const api = site.route('/api', (_, response) => response.writeHead(200, headers).end('body'), 'shop.test');
  const fetching = evaluate(send, `fetch('/api', {headers: {Authorization: 'hu' + 'sh'}}).then((r) => r.text())`);
  const { requestId, networkId, request } = await client.event(
    'Fetch.requestPaused',
    (each) => each.request.url === api,
  );
  const shown = Object.entries(request.headers).map(([name, value]) => ({ name, value }));
  await send('Fetch.continueRequest', { requestId, headers: shown });
  await fetching;
  await send('Fetch.disable');
  assert.equal(site.requests.findLast(({ url }) => url === '/api').headers.authorization, 'hush');
  for (const name of ['requestWillBeSentExtraInfo', 'responseReceivedExtraInfo', 'loadingFinished']) {
    await client.event(`Network.${name}`, (each) => each.requestId === networkId);
  }
  assert.match(JSON.stringify(client.events), /"Cookie":"\[redacted]"/);
  assert.doesNotMatch(JSON.stringify(client.events), /hush/);
  assert.equal((await send('Network.getResponseBody', { requestId: networkId })).body, btoa('body'));

  const [{ cookies }] = await Promise.all([send('Network.getCookies'), controls.answer(cli, 'This session')]);
  assert.equal(cookies[0].value, 'hush');
  await evaluate(send, `fetch('/api').then(() => {})`);
  await client.event('Network.requestWillBeSentExtraInfo', (each) => each.headers.Cookie === 'id=hush');

  const declined = (sent) => Promise.all([assert.rejects(sent, /declined/), controls.answer(cli, 'Not now')]);
  await declined(send('Input.dispatchKeyEvent', { type: 'keyDown', modifiers: 2, windowsVirtualKeyCode: 86 }));
  await declined(send('Input.dispatchKeyEvent', { type: 'keyDown', commands: ['paste'] }));
  const location = site.page('<title>New</title>', { host: 'new.test' });
  const redirect = site.route('/away', (_, response) => response.writeHead(302, { location }).end(), 'shop.test');
  await declined(send('Page.navigate', { url: location }));
  await declined(send('Page.navigate', { url: redirect }));
  assert.equal(
    site.requests.some((each) => each.headers.host.startsWith('new.test')),
    false,
  );
  await Promise.all([send('Page.navigate', { url: redirect }), controls.answer(cli, 'This session')]);
  await client.event('Network.requestWillBeSent', (each) => each.request.url === location);
  await eventually(async () => (await evaluate(send, 'document.title')) === 'New');
});

test('a read-only session only reads, a paused one gets nothing, and a bad message only an error', async (t) => {
  const cli = await browser.open(t, '<title>Same</title>');
  const client = await CdpClient.connect(t, cli);
  const send = await client.page();
  for (const text of ['{', 'null', '{"id":-1}', '{"id":-2,"method":"DOM.enable","params":[]}'])
    client.socket.send(text);
  await assert.rejects(client.send('DOM.enable', {}, 'none'), /Session with given id not found/);
  assert.deepEqual(
    client.events.slice(1).map(({ error }) => error.code),
    [-32600, -32600, -32600, -32600],
  );
  await assert.rejects(send('Fetch.enable', { patterns: [{ resourceType: 'Nonsense' }] }), /bad_usage/);
  await assert.rejects(send('Fetch.failRequest', { requestId: 'interception-job-1.0' }), /Invalid InterceptionId/);
  assert.equal((await evaluate(send, `'${'x'.repeat(3_000_000)}' + '\\ud800'`)).length, 3_000_001);

  await cli.ok('--read-only', 'cdp', 'DOM.getDocument');
  await refused(cli, 'Runtime.evaluate', { expression: '1' });
  for (const method of ['Runtime.evaluate', 'Input.insertText', 'DOM.removeNode', 'Fetch.enable']) {
    await assert.rejects(send(method), /read-only/);
  }
  await send('Page.getLayoutMetrics');

  const stream = await listen(t, cli, '*');
  await controls.pause(cli);
  assert.match(await client.closed, /user_in_control/);
  assert.equal(await stream.ended, 4);
  await cli.fails('user_in_control', 'cdp', 'DOM.getDocument');
  await controls.resume(cli);
});

test('events stream as JSON Lines, and a flood is capped and says so', async (t) => {
  const cli = await browser.open(t, '');
  const counted = await listen(t, cli, 'Page.load*,Runtime.consoleAPICalled', '--count', 2);
  await cli.ok('open', site.page(`<script>console.log('a\\nb')</script>`));
  assert.equal(await counted.ended, 0);
  const [logged, loaded] = counted.events();
  assert.deepEqual([logged.params.args[0].value, loaded.method], ['a\nb', 'Page.loadEventFired']);

  await cdp(cli, 'Fetch.enable', { patterns: [{ urlPattern: '*/held' }] });
  const paused = await listen(t, cli, 'Fetch', '--count', 1);
  const fetching = cli.eval(`fetch('/held').then((response) => response.text())`);
  await paused.ended;
  await cdp(cli, 'Fetch.fulfillRequest', {
    requestId: paused.events()[0].params.requestId,
    responseCode: 200,
    body: btoa('made'),
  });
  assert.equal(await fetching, 'made');

  await cdp(cli, 'Runtime.addBinding', { name: 'shout' });
  const flood = await listen(t, cli, 'Runtime.bindingCalled');
  const told = (method) => flood.events().filter((event) => event.method === method);
  let sent = 0;
  await eventually(async () => {
    await cli.eval(`for (let i = 0; i < 40; i++) shout('x'.repeat(i ? 1 : 8_000_000))`);
    sent += 40;
    return eventually(() => told('Tabwire.eventsDropped').length, 'a notice', 3000);
  });
  const dropped = () => told('Tabwire.eventsDropped').reduce((sum, { params }) => sum + params.count, 0);
  await eventually(() => told('Runtime.bindingCalled').length + dropped() === sent);
});

test('a wildcard means what its regular expression would', () => {
  let seed = 1;
  const below = (limit) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % limit;
  };
  const some = (choices) => Array.from({ length: below(7) }, () => choices[below(choices.length)]);
  const meanings = { a: 'a', b: 'b', '*': '.*', '?': '.?', '\\*': '\\*', '\\?': '\\?' };
  for (let round = 0; round < 20_000; round++) {
    const [parts, text] = [some(Object.keys(meanings)), some('aab*?').join('')];
    const expected = new RegExp(`^${parts.map((part) => meanings[part]).join('')}$`).test(text);
    assert.equal(matchesWildcard(parts.join(''), text), expected, `${parts.join('')} on ${text}`);
    const [glob, path] = [`${some(['a', '/', '*', '**']).join('')}*`, some('aab/').join('')];
    const source = glob.replace(/\*+/g, (stars) => (stars === '*' ? '[^/]*' : '.*'));
    assert.equal(matchesGlob(glob, path), new RegExp(`^${source}$`).test(path), `${glob} on ${path}`);
  }
});
