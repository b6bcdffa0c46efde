// `steps` and `teach`, and the replay of their scripts.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { promisify } from 'node:util';
import { sharedBrowser } from './support/browser.js';
import { Controls } from './support/controls.js';
import { eventually } from './support/eventually.js';

const browser = sharedBrowser();
const { site } = browser;
const controls = new Controls(browser);

/** An app whose ids are new on each load, and whose list is a table or cards. */
function orders(t) {
  const app = { cards: false, locked: [], refuses: false, saved: [] };
  const id = () => `id=r${Math.random().toString(36).slice(2)}9`;
  const edit = (order) =>
    app.locked.includes(order) ? '' : `<button ${id()} onclick="show('${order}')">Edit</button>`;
  const list = () => {
    const all = ['1042', '11042', '2077', '3001'];
    if (!app.cards)
      return `<table><tr><th>Order<th>State<th>${all.map((n) => `<tr ${id()}><td>${n}<td>Open<td>${edit(n)}`).join('')}</table>`;
    return `<div>${all
      .reverse()
      .map((n) => `<div class=card><div class=bar>${edit(n)}</div><h3>${n}</h3></div>`)
      .join('')}</div>`;
  };
  const page = () => `<!doctype html><title>Orders</title>${list()}<p role=status id=told></p>
    <dialog id=box><form method=dialog onsubmit="save(this)"><label>Note <input ${id()} name=note></label>
    <label>Speed <select name=speed><option>Slow<option>Fast</select></label>
    <label><input type=checkbox name=gift> Gift</label><button ${id()}>Save</button></form></dialog><script>
    let order;
    const show = (chosen) => { order = chosen; box.firstChild.reset(); box.showModal(); };
    const save = async (form) => {
      const { ok } = await fetch('/orders/' + order, { method: 'POST', body: new URLSearchParams(new FormData(form)) });
      told.textContent = ok ? 'Order saved' : 'Failed';
    };</script>`;
  site.route('/orders/', ({ url }, response, body) => {
    if (!app.refuses) app.saved.push(`${url} ${body}`);
    response.writeHead(app.refuses ? 500 : 200).end();
  });
  app.url = site.route('/orders', (_, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end(page()),
  );
  return { app, cli: browser.sessionFor(t) };
}

async function save(cli, name, ...args) {
  const script = await cli.ok('steps', ...args);
  writeFileSync(join(browser.folder, name), script);
  return script;
}

test('steps replays for other rows, through new ids and a new layout, and stops where the page has diverged', async (t) => {
  const { app, cli } = orders(t);
  await cli.fails('not_found', 'steps');
  await cli.ok('open', app.url);
  await cli.ok('click', (await cli.refs())('Edit'));
  const ref = await cli.refs();
  await cli.fails('not_found', 'click', '#missing', '--timeout', 300);
  await cli.ok('fill', ref('Note'), 'first note');
  await cli.ok('select', 'select', 'Fast');
  await cli.ok('get', 'title');
  await cli.ok('click', ref('Save'));
  await cli.fails('not_found', 'steps', '--arg', 'order=77');
  const script = await save(cli, 'edit.js', '--arg', 'order=1042', '--arg', 'note=first note');
  assert.match(script, /getByRole\('button', \{ name: 'Edit', exact: true \}\)\.inRow\(args\.order\)\.click\(\)/);
  assert.match(script, /expectOutcome\(\{ sent: `POST \/orders\/\$\{.*args\.order.*\}`, shows: 'Order saved' \}\)/);
  assert.doesNotMatch(script, /\be\d+\b|missing|title|1042/);

  const replay = (order) => ['run', 'edit.js', '--arg', `order=${order}`, '--arg', 'note=it`s "new"'];
  await cli.fails('bad_usage', 'run', 'edit.js', '--arg', 'order=2077');
  await cli.ok(...replay(2077));
  app.cards = true;
  await cli.ok(...replay(1042));
  const sent = (order) => `/orders/${order} note=it%60s+%22new%22&speed=Fast`;
  assert.deepEqual(app.saved.slice(1), [sent(2077), sent(1042)]);

  // The only button left is a neighbour's.
  app.locked = ['1042', '2077', '3001'];
  for (const cards of [true, false]) {
    app.cards = cards;
    const impatient = `page.setDefaultTimeout(1500); await page.goto('${app.url}', { timeout: 20000 });${script.replace(/.*goto.*/, '')}`;
    const { error, input_sent } = await cli.fails('not_found', ...replay(1042).with(1, `-e${impatient}`));
    assert.match(error, /step 2 \(click button "Edit" in row "1042"\)/);
    assert.equal(input_sent, false);
  }
  app.refuses = true;
  assert.match((await cli.fails('value_mismatch', ...replay(11042))).error, /step 5 \(click button "Save"\).*500/);
  assert.equal(app.saved.length, 3);
});

test('steps replays a form, whether a label or a ref named its field', async (t) => {
  const { app, cli } = orders(t);
  await cli.ok('open', app.url);
  await cli.ok('click', (await cli.refs())('Edit'));
  const fields = { [(await cli.refs())('Note')]: 'fragile', Speed: 'Fast', Gift: true };
  await cli.ok('form', JSON.stringify(fields), '--submit', 'text=Save');
  await save(cli, 'form.js', '--arg', 'order=1042', '--arg', 'note=fragile');
  await cli.ok('run', 'form.js', '--arg', 'order=2077', '--arg', 'note=heavy');
  assert.equal(app.saved.at(-1), '/orders/2077 note=heavy&speed=Fast&gift=on');
});

test('a replay takes an address that the app spells its own way, and shows its steps on a terminal', async (t) => {
  site.route('/wiki/', (_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end('Saved'));
  const go = `location = '/wiki/' + field.value.toLowerCase().replace(' ', '_')`;
  const cli = await browser.open(t, `<input id=field aria-label=Title><button onclick="${go}">Go</button>`);
  await cli.ok('batch', '--bail', 'fill input whale', 'click button');
  await save(cli, 'wiki.js', '--arg', 'title=whale');
  const command = `${cli.program} run wiki.js --arg 'title=Red Fox'`;
  const { stdout } = await promisify(execFile)('script', ['-qec', command, '/dev/null'], {
    env: cli.env,
    cwd: cli.cwd,
  });
  assert.match(stdout, /step 2 \(fill textbox "Title"\).*step 3 /s);
  assert.equal(await cli.ok('get', 'url'), site.url('/wiki/red_fox'));
  await cli.fails('value_mismatch', 'run', '-e', `await page.expectOutcome({ path: '/wiki/red', timeout: 1 })`);
});

test('steps names secrets, and follows groups, frames, dialogs and new tabs', async (t) => {
  const next = site.page('<button onclick="fetch(`/done?` + confirm(`Sure?`))">Finish</button>');
  const group = (name) => `<fieldset><legend>${name}</legend><label>City <input name=city></label></fieldset>`;
  const frame = site.page('<label>Code word <input></label>', { host: 'frame.localhost' });
  const cli = await browser.open(
    t,
    `<label>Password <input type=password></label>${group('Billing')}${group('Shipping')}<iframe src=${frame}></iframe>
    <a href=${next} target=_blank>Go on</a>`,
  );
  await cli.ok('fill', '[type=password]', 'hunter2-secret');
  await cli.ok('keyboard', 'type', 'more-secret');
  await cli.ok('form', '{"Password":"third-secret"}');
  const secret = await cli.ok('steps');
  assert.equal(secret.match(/secret: 'password'/g).length, 3);
  assert.doesNotMatch(secret, /-secret|•/);

  await cli.ok('steps', '--clear');
  await cli.ok(
    'batch',
    '--bail',
    'fill "[name=city] >> nth=1" Oslo',
    'fill label=Code hi',
    'click a',
    'tab t2',
    'click button',
    'dialog accept',
  );
  assert.match(await save(cli, 'tabs.js'), /\.inRow\('Shipping'\)/);
  const other = browser.sessionFor(t);
  await other.ok('run', 'tabs.js');
  await eventually(() => site.requests.filter(({ url }) => url === '/done?true').length === 2);
  assert.match(await other.ok('snapshot', '--tab', 't1'), /Shipping.*Oslo.*Code word.*hi/s);
});

/** The user's own clicks and keys. */
function demonstrate(url, work) {
  return browser.user.attachedTo(url, async (send) => {
    const evaluate = async (expression) =>
      (await send('Runtime.evaluate', { expression, returnByValue: true })).result.value;
    await send('Page.bringToFront');
    const click = async (selector) => {
      const box = `document.querySelector(${JSON.stringify(selector)})?.getClientRects()[0]?.toJSON()`;
      const { x, y, width, height } = await eventually(() => evaluate(box));
      for (const type of ['mouseMoved', 'mousePressed', 'mouseReleased']) {
        await send('Input.dispatchMouseEvent', {
          type,
          x: x + width / 2,
          y: y + height / 2,
          button: 'left',
          clickCount: 1,
        });
      }
    };
    const type = async (keys) => {
      for (const text of keys) {
        const key = text === '\r' ? { key: 'Enter', windowsVirtualKeyCode: 13 } : { key: text };
        await send('Input.dispatchKeyEvent', { type: 'keyDown', text, ...key });
        await send('Input.dispatchKeyEvent', { type: 'keyUp', ...key });
      }
    };
    await work({ click, type, evaluate });
  });
}

async function teach(cli, url, work) {
  const teaching = cli.run('teach', 'Show me how');
  await controls.answer(cli, 'Start');
  await controls.on('panel', (panel) =>
    eventually(() =>
      panel.eval(`[...document.querySelectorAll('.request button')].some((each) => each.textContent === 'Done')`),
    ),
  );
  await demonstrate(url, work);
  await controls.answer(cli, 'Done');
  const { status, stdout, stderr } = await teaching;
  assert.equal(status, 0, stderr);
  return stdout + stderr;
}

test("teach records the user's own work between Start and Done, and never a password", async (t) => {
  const { app, cli } = orders(t);
  await cli.ok('open', app.url);
  await teach(cli, app.url, async ({ click, type, evaluate }) => {
    await click('tr:nth-child(4) button');
    await click('[name=gift]');
    await click('[name=note]');
    await type('by hand\r');
    await eventually(() => evaluate('told.textContent'));
  });
  const script = await save(cli, 'taught.js', '--arg', 'order=2077', '--arg', 'note=by hand');
  assert.deepEqual(
    [...script.matchAll(/^step\(\d+, .(\w+)/gm)].map(([, op]) => op),
    ['open', 'click', 'check', 'fill', 'press'],
  );
  await browser.sessionFor(t).ok('run', 'taught.js', '--arg', 'order=3001', '--arg', 'note=replayed');
  assert.deepEqual(app.saved, [
    '/orders/2077 note=by+hand&speed=Slow&gift=on',
    '/orders/3001 note=replayed&speed=Slow&gift=on',
  ]);

  const home = site.page('<title>Home</title><button onclick="document.title = 1">Inside</button>');
  const signIn = site.page(
    `<form method=post action=${home}><input type=password aria-label=Password><button>Sign in</button></form>`,
  );
  await cli.ok('open', signIn);
  const signedIn = await teach(cli, signIn, async ({ click, type, evaluate }) => {
    await click('input');
    await type('hunter2');
    await click('button');
    await eventually(async () => (await evaluate('document.title + document.readyState')) === 'Homecomplete');
  });
  assert.match(signedIn, /secret: 'password'.*name: 'Sign in'.*sent: 'POST/s);
  assert.doesNotMatch(signedIn, /hunter|•/);
});

test('teach sees into a closed shadow root, and says where it could not see', async (t) => {
  const url =
    site.page(`<div style="width: 200px"></div><iframe src="${site.page('Pay', { host: 'pay.test' })}"></iframe>
    <script>document.querySelector('div').attachShadow({ mode: 'closed' }).innerHTML = '<input aria-label=Note style="width: 100%">'</script>`);
  const cli = browser.sessionFor(t);
  await cli.ok('open', url);
  const taught = await teach(cli, url, async ({ click, type }) => {
    await click('div');
    await type('inside');
    await click('iframe');
  });
  assert.match(taught, /name: 'Note'.*fill\('inside'\)/);
  assert.match(taught, /frame of a site that is not approved/);
});
