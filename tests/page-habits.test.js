// Ways of real pages that once led to a second payment, a lost page, a leak or a false report.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { sharedBrowser } from './support/browser.js';
import { Controls } from './support/controls.js';
import { eventually } from './support/eventually.js';

const browser = sharedBrowser();
const { site } = browser;
const requestsFor = (url) => site.requests.filter((request) => request.url === new URL(url).pathname);
const usersFront = async () => (await browser.user.tabs()).filter(({ active }) => active).map(({ id }) => id);

/** Clicks, and waits until its reply or a later one has these words. */
async function clickUntilTold(cli, name, words) {
  let told = Object.values(await cli.run('click', `text=${name}`)).join();
  await eventually(async () => {
    told += Object.values(await cli.run('tab'));
    return words.test(told);
  }, String(words));
}

/** The user visits a site that installs a service worker, which fetches every page itself. */
async function installWorker(host) {
  const code = 'onfetch = (event) => event.respondWith(fetch(event.request))';
  site.route('/relay.js', (_, response) => response.writeHead(200, { 'content-type': 'text/javascript' }).end(code));
  const url = site.page('<title>Installing</title>', { host });
  const id = await browser.user.openTab(url);
  const register = `navigator.serviceWorker.register('/relay.js').then(() => navigator.serviceWorker.ready).then(() => true)`;
  await browser.user.inPage(url, register);
  await browser.user.inWorker(`chrome.tabs.remove(${id})`);
}

test("a page's own reload sends no form again through its service worker, in a frame either", async (t) => {
  const host = 'shop.localhost';
  await installWorker(host);
  const buttons = '<button onclick="location.reload()">Refresh</button><button onclick="history.go(0)">Again</button>';
  const paid = site.page(`<title>Paid</title>${buttons}`, { host });
  const form = site.page(`<form method=post action="${paid}"><button>Pay</button></form>${buttons}`, { host });
  const cli = browser.sessionFor(t);
  for (const [index, url] of [form, site.page(`<iframe src="${form}"></iframe>`, { host })].entries()) {
    await cli.ok('open', url);
    const loads = requestsFor(form).length;
    await cli.ok('click', 'text=Refresh');
    assert.equal(requestsFor(form).length, loads + 1);
    assert.equal(await cli.eval('Boolean((frames[0] ?? window).navigator.serviceWorker.controller)'), true);
    await cli.ok('click', 'text=Pay');
    for (const name of ['Refresh', 'Again']) assert.match(await cli.ok('click', `text=${name}`), /reload was stopped/);
    await cli.run('eval', 'history.back()');
    await cli.run('wait', '--text', 'Pay');
    await cli.run('eval', 'history.forward()');
    await cli.run('wait', '--text', 'Again', '--timeout', 1000);
    assert.equal(requestsFor(paid).length, index + 1);
  }
});

test("no link, form, script or redirect gets past the gate by another site's service worker", async (t) => {
  const host = 'mail.localhost';
  await installWorker(host);
  const goal = site.page('<title>Mail</title>', { host });
  const detour = site.route('/detour', (_, response) => response.writeHead(302, { location: goal }).end());
  const html = `<a href="${goal}">Link</a> <a href="${detour}">Detour</a> <button onclick="location.replace('${goal}')">Script</button>
    <form method=post action="${goal}"><input name=to value=ada><button>Post</button></form>
    <button onclick="window.open('${goal}')">Popup</button>
    <iframe src="${site.page(`<a target=_top href="${goal}">Framed</a>`)}"></iframe>`;
  const controls = new Controls(browser);
  await controls.allow('from.test');
  const cli = await browser.open(t, html, { host: 'from.test' });
  await controls.block(host);
  for (const name of ['Link', 'Detour', 'Script', 'Post', 'Framed'])
    await cli.fails('out_of_scope', 'click', `text=${name}`);
  await clickUntilTold(cli, 'Popup', /kept from leaving/);
  assert.deepEqual(requestsFor(goal), []);

  const open = site.page('<title>Open</title>');
  await cli.ok('eval', `document.forms[0].action = '${open}'`);
  assert.equal((await cli.data('click', 'text=Post')).navigation.title, 'Open');
  assert.deepEqual(
    requestsFor(open).map(({ method, body, headers }) => [method, String(body), headers.origin]),
    [['POST', 'to=ada', site.url('', 'from.test')]],
  );
});

test('a window that a page opens works as ever, and never comes to the front', async (t) => {
  const child = site.page(
    `<title>Child</title><button onclick="opener.postMessage('token', '*'); window.close()">Allow</button>`,
    { host: 'sso.localhost' },
  );
  const cli = await browser.open(
    t,
    `<button onclick="(popup = window.open('${child}', 'auth', 'width=400')).focus()">Open</button>
    <button onclick="popup = window.open(); popup.location.href = '${child}'">Later</button>
    <a href="${child}" target=help>Named</a>
    <form method=post target=_blank action="${child}" onsubmit="setTimeout(() => this.reset())"><input name=to><button>Post</button></form>
    <script>var popup, heard = []; onmessage = ({ data, source }) => heard.push(source === popup && data)</script>`,
  );
  await browser.user.inWorker(
    'globalThis.fronts = []; chrome.tabs.onActivated.addListener((each) => fronts.push(each))',
  );
  await cli.ok('fill', 'input', 'ada');
  for (const name of ['Open', 'Later', 'Named', 'Post']) {
    const { tabId } = (await cli.data('click', `text=${name}`)).events.find(({ kind }) => kind === 'tab');
    await cli.ok('wait', '--text', 'Allow', '--tab', tabId);
    if (name === 'Open') await cli.ok('click', 'text=Open');
    assert.equal((await cli.data('tab')).tabs.length, 2);
    assert.equal((await cli.data('eval', 'Boolean(opener)', '--tab', tabId)).result, name !== 'Post');
    await cli.ok(...(name === 'Post' ? ['tab', 'close', tabId] : ['click', 'button', '--tab', tabId]));
    await eventually(async () => (await cli.data('tab')).tabs.length === 1);
  }
  assert.deepEqual(await cli.eval('[heard, popup.closed]'), [['token', 'token', false], true]);
  assert.equal(String(requestsFor(child).at(-1).body), 'to=ada');

  const write = `const { document: sheet } = window.open(); sheet.open().write('<title>Child</title>'); sheet.close()`;
  const next = site.page(
    `<title>Next</title><button onclick="window.open().document.body.append('Built')">Build</button>`,
  );
  await cli.ok(
    'open',
    site.page(`<button onclick="${write}">Write</button><form action="${child}"><button>Send</button></form>
      <button onclick="window.open('${child}'); location = '${next}'">Leave</button>`),
  );
  for (const click of [['text=Write'], ['text=Send', '--modifiers', 'Shift'], ['text=Leave']]) {
    const { tabId } = (await cli.data('click', ...click)).events.find(({ kind }) => kind === 'tab');
    await cli.ok('wait', '--fn', 'document.title === "Child"', '--tab', tabId);
  }
  assert.equal(await cli.ok('get', 'title'), 'Next');
  assert.deepEqual(await browser.user.inWorker('fronts'), []);

  const front = await usersFront();
  assert.match(await cli.ok('click', 'text=Build'), /opened tab/);
  assert.deepEqual(await usersFront(), front);
});

test("another site's popup that prints as it loads stays usable", async (t) => {
  const receipt = site.page('<button>Done</button><script>print(); onload = () => print()</script>', {
    host: 'till.localhost',
  });
  const cli = await browser.open(t, `<button onclick="window.open('${receipt}')">Receipt</button>`);
  let told = Object.values(await cli.run('click', 'button')).join();
  told += Object.values(await cli.run('click', 'button', '--tab', 't2')).join();
  assert.match(told, /clicked button "Done"/);
  assert.match(told, /asked to print/);
});

test('lists, dates and colours give events that a page trusts, once, and a value out of range is refused', async (t) => {
  const cli = await browser.open(
    t,
    `<select><option>Small<option>Smaller<option disabled>Slim<option>Smallest<option>林<option>🍎<option></select>
    <select id=many multiple><option selected>Red<option>Green<option>Rose</select><select id=box size=3><option>Up<option>Down</select>
    <input type=color><input type=week><input type=date max=2040-01-01><input type=time><input type=number max=10 value=3>
    <script>
      var heard = [];
      for (const type of ['input', 'change', 'keydown', 'keypress', 'click'])
        document.addEventListener(type, ({ isTrusted, target }) => isTrusted && heard.push(type + ' ' + [...(target.selectedOptions ?? [target])].map(({ value }) => value)));
    </script>`,
  );
  const steps = [
    ...['Smallest', 'Small', '林', '🍎', 'Smaller'].map((option) => ['select', 'select >> nth=0', option]),
    ...[['Green', 'Rose'], ['Green'], ['Red', 'Rose'], ['Red']].map((options) => ['select', '#many', ...options]),
    ...['Down', 'Up'].map((option) => ['select', '#box', option]),
    ['fill', '[type=color]', '#00ff7f'],
    ['fill', '[type=week]', '2031-W07'],
    ['fill', '[type=date]', '2031-12-31'],
    ['fill', '[type=time]', '23:59'],
  ];
  const html = await cli.eval('document.body.innerHTML');
  await cli.with({ input: JSON.stringify(steps) }).ok('batch', '--bail');
  assert.equal(await cli.eval('document.body.innerHTML'), html);
  assert.deepEqual(
    await cli.eval('heard'),
    steps.flatMap(([, , ...values]) => [`input ${values}`, `change ${values}`]),
  );
  for (const [type, value] of Object.entries({ number: '11', date: '2040-01-02' })) {
    const { error, input_sent } = await cli.fails('value_mismatch', 'fill', `[type=${type}]`, value);
    assert.deepEqual([/at most/.test(error), input_sent], [true, false]);
  }
});

test('many lines reach an editable box with one event that a page trusts', async (t) => {
  const cli = await browser.open(
    t,
    '<div contenteditable oninput="event.isTrusted && heard.push(this.children.length)"></div><script>var heard = []</script>',
  );
  for (const ending of ['end', '']) await cli.ok('fill', 'div[contenteditable]', 'line\n'.repeat(500) + ending);
  assert.deepEqual(await cli.eval('heard'), [501, 501]);
});

test('a header that signs in goes to no third party', async (t) => {
  const urls = ['localhost', 'ads.test'].flatMap((host) => [site.page('', { host }), site.page('', { host })]);
  const cli = browser.sessionFor(t);
  await cli.ok('set', 'headers', '{"Authorization":"Bearer own","X-Trial":"yes"}');
  await cli.ok(
    'open',
    site.page(urls.map((url, at) => (at % 2 ? `<img src="${url}">` : `<iframe src="${url}"></iframe>`)).join('')),
  );
  const heard = await Promise.all(urls.map((url) => eventually(() => requestsFor(url)[0])));
  assert.deepEqual(
    heard.map(({ headers }) => `${headers.authorization} ${headers['x-trial']}`),
    ['Bearer own yes', 'Bearer own yes', 'undefined yes', 'undefined yes'],
  );
});

test("the objection of any frame is the agent's to answer, and Chrome shows none", async (t) => {
  const cli = browser.sessionFor(t);
  await browser.user.inWorker('globalThis.switches = 0; chrome.tabs.onActivated.addListener(() => switches++)');
  for (const [host, touch] of [
    ['frame.localhost', () => cli.ok('click', 'input')],
    ['frame.localhost', () => cli.ok('fill', 'input', 'draft')],
    ['localhost', () => cli.ok('click', 'input')],
    ['frame.localhost', undefined],
  ]) {
    const frame = site.page('<input><script>onbeforeunload = () => "sure?"</script>', { host });
    const next = site.page('<title>Next</title>');
    const url = site.page(`<title>Framing</title><a href="${next}">Leave</a><iframe src="${frame}"></iframe>`);
    if (touch) await cli.ok('open', url).then(touch);
    else {
      const { user } = browser;
      const { id } = await user.inWorker(`chrome.tabs.create({url: '${url}', active: false})`);
      t.after(() => user.inWorker(`chrome.tabs.remove(${id})`));
      await eventually(() => user.inPage(frame, 'Boolean(onbeforeunload)'));
      await user.attachedTo(frame, (send) => send('Runtime.evaluate', { expression: '1', userGesture: true }));
      await user.inWorker(
        `chrome.tabGroups.query({}).then(([{id: groupId}]) => chrome.tabs.group({groupId, tabIds: ${id}}))`,
      );
      await eventually(() => cli.ok('tab', 't2'));
    }
    for (const answer of ['dismiss', 'accept']) {
      assert.equal((await cli.data('click', 'a')).dialog.type, 'beforeunload');
      assert.deepEqual(requestsFor(next), []);
      await cli.ok('dialog', answer);
    }
    await eventually(async () => (await cli.ok('get', 'title')) === 'Next');
    assert.equal(await browser.user.inWorker('switches'), 0, String(touch));
  }
});

test("a step back, or another site's frame that sends the page away, waits for the agent too", async (t) => {
  const paid = site.page('<title>Paid</title>');
  const objects = '<script>onbeforeunload = () => "sure?"</script>';
  const frame = site.page(
    `<form method=post target=_top action="${paid}"><input name=sum value=5><button name=how value=card>Pay</button></form>${objects}`,
    { host: 'pay.localhost' },
  );
  const shop = site.page(`<button onclick="history.back()">Back</button><iframe src="${frame}"></iframe>`);
  const cli = await browser.open(t, '<title>Start</title>');
  await browser.user.inWorker('globalThis.jumps = 0; chrome.tabs.onActivated.addListener(() => jumps++)');
  for (const [name, title] of Object.entries({ Back: 'Start', Pay: 'Paid' })) {
    await cli.ok('open', shop);
    await cli.ok('click', 'input');
    for (const answer of ['dismiss', 'accept']) {
      assert.equal((await cli.data('click', `text=${name}`)).dialog.type, 'beforeunload');
      assert.deepEqual(requestsFor(paid), []);
      await cli.ok('dialog', answer);
    }
    await eventually(async () => (await cli.ok('get', 'title')) === title);
  }
  assert.deepEqual(
    requestsFor(paid).map(({ body, headers }) => [String(body), headers.origin]),
    [['sum=5&how=card', site.url('', 'pay.localhost')]],
  );

  for (const [inPage, inFrame] of [
    [objects, ''],
    ['', `<script>addEventListener('beforeunload', (event) => event.preventDefault())</script>`],
  ]) {
    const away = site.page('<title>Away</title>');
    const script = site.page(`<button onclick="top.location = '${away}'">Go</button>${inFrame}`, {
      host: 'pay.localhost',
    });
    await cli.ok('open', site.page(`<title>Draft</title><iframe src="${script}"></iframe>${inPage}`));
    for (const answer of ['dismiss', 'accept']) {
      assert.equal((await cli.data('click', 'button')).dialog.type, 'beforeunload');
      assert.deepEqual(requestsFor(away), []);
      await cli.ok('dialog', answer);
    }
    await eventually(async () => (await cli.ok('get', 'title')) === 'Away');
  }
  assert.equal(await browser.user.inWorker('jumps'), 0);

  const calm = site.page(`<a target=_top href="${paid}">Go</a>`, { host: 'pay.localhost' });
  await cli.ok('open', site.page(`<iframe src="${calm}"></iframe>`));
  assert.equal((await cli.data('click', 'a')).navigation.title, 'Paid');
});

test('a click finds its button in a rotated or mirrored frame', async (t) => {
  const buttons = ['One', 'Two', 'Three'].map(
    (name) => `<button onclick="top.postMessage('${name}', '*')">${name}</button>`,
  );
  const turns = ['transform: rotate(15deg)', 'rotate: 90deg; scale: 0.8', 'transform: scaleX(-1)'];
  const frames = turns.map((turn, at) => {
    const url = site.page(buttons.join(''), { host: at ? 'localhost' : 'frame.localhost' });
    return `<div style="display: inline-block; margin: 90px 20px; ${turn}"><iframe src="${url}"></iframe></div>`;
  });
  const cli = await browser.open(
    t,
    `${frames.join('')}<script>var heard = []; onmessage = ({ data }) => heard.push(data)</script>`,
  );
  for (const at of turns.keys()) await cli.ok('click', `text=Two >> nth=${at}`);
  await eventually(async () => String(await cli.eval('heard')) === 'Two,Two,Two');
});

test('an empty script, batch or expression is an error', async () => {
  writeFileSync(join(browser.folder, 'empty.js'), '\n');
  for (const command of [
    ['run', 'empty.js'],
    ['batch', ' '],
    ['eval', ''],
  ])
    await browser.cli.fails('bad_usage', ...command);
});

test("an account waits for a timer that a request's answer sets", async (t) => {
  site.route('/saved', (_, response) => response.end('Saved'));
  const save = `fetch('/saved').then((answer) => answer.text()).then((text) => setTimeout(() => document.body.append(text), 300))`;
  const cli = await browser.open(t, `<button onclick="${save}">Keep</button>`);
  assert.match(await cli.ok('click', 'button'), /\+.*Saved/);
});

test("`download` keeps the page when a new tab's form answers with another", async (t) => {
  const file = site.route('/statement', (_, response) =>
    response.writeHead(200, { 'content-disposition': 'attachment' }).end('figures'),
  );
  const [notice, starter] = [site.page('<title>No data</title>'), site.page(`<script>location = '${file}'</script>`)];
  const form = (action, id) =>
    `<form method=post target=_blank action="${action}"><button id=${id}>Get</button></form>`;
  const cli = await browser.open(t, `${form(notice, 'none')}${form(starter, 'late')}<input id=draft>`);
  await cli.ok('fill', '#draft', 'kept');
  await cli.ok('download', '#late', 'late.txt');
  assert.equal(readFileSync(join(browser.folder, 'late.txt'), 'utf8'), 'figures');
  assert.match((await cli.fails('timeout', 'download', '#none', 'none.txt', '--timeout', 1500)).error, /opened tab/);
  assert.equal((await cli.data('tab')).tabs[1].title, 'No data');
  assert.equal(await cli.eval('draft.value'), 'kept');
  assert.deepEqual([requestsFor(notice).length, requestsFor(starter).length], [1, 1]);
});

test("a new window's download is told from the user's own, and its failure is told", async (t) => {
  let count = 0;
  const head = { 'content-disposition': 'attachment; filename=export.txt', 'cache-control': 'no-store' };
  const file = site.route('/export', (_, response) => response.writeHead(200, head).end(`export ${++count}`));
  const cut = site.route('/cut', (_, response) =>
    response.writeHead(200, { ...head, 'content-length': 99_999 }).write('x'.repeat(5000), () => response.destroy()),
  );
  const cli = await browser.open(
    t,
    `<button onclick="window.open('${file}')">Window</button><a target=_blank href="${file}">Link</a>
    <button onclick="window.open('${cut}')">Broken</button>`,
  );
  for (const name of ['Window', 'Link']) {
    await clickUntilTold(cli, name, /download/);
    const own = `export ${count}`;
    await browser.user.inWorker(`chrome.downloads.download({url: '${file}'})`);
    await cli.ok('wait', '--download', `${name}.txt`);
    assert.equal(readFileSync(join(browser.folder, `${name}.txt`), 'utf8'), own);
    await cli.fails('timeout', 'wait', '--download', '--timeout', 1100);
  }
  await clickUntilTold(cli, 'Broken', /download .* failed/);
});
