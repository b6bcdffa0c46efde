// Reading more than a page shows: `fetch`, `read` of an address or a PDF, `extract` and `table --next`.

import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { gzipSync } from 'node:zlib';
import { sharedBrowser } from './support/browser.js';
import { Controls } from './support/controls.js';
import { eventually } from './support/eventually.js';

const browser = sharedBrowser();
const { site } = browser;
const controls = new Controls(browser);

const signedIn = { 'set-cookie': 'who=ada; HttpOnly; SameSite=Strict; Path=/' };
/** Serves `body` to the signed-in user only. */
const serve = (path, type, body) =>
  site.route(path, ({ headers }, response) =>
    headers.cookie?.includes('who=ada')
      ? response.writeHead(200, { 'content-type': type }).end(body)
      : response.writeHead(403).end(),
  );
const redirect = (path, location) => site.route(path, (_, response) => response.writeHead(302, { location }).end());
const numbers = (count, from = 1) => Array.from({ length: count }, (_, index) => String(from + index));

test('fetch reads as the user, within a budget, and leaves the tab where it is', async (t) => {
  const cli = await browser.open(t, '<title>Home</title>', { headers: signedIn });
  const fetch = (...args) => cli.data('--read-only', 'fetch', ...args);
  serve('/api/me', 'application/json', '{"name":"林"}');
  assert.equal(await cli.ok('fetch', '/api/me'), '{"name":"林"}');
  assert.equal((await fetch(serve('/gbk', 'text/csv; charset=gbk', Buffer.from('b7a2c6b1', 'hex')))).text, '发票');
  const long = await fetch(serve('/long', 'text/plain', '林'.repeat(10_000)), '--budget', 10);
  assert.deepEqual([long.text, /first 10 bytes/.test(long.partial)], ['林林林', true]);

  const bytes = randomBytes(2_500_000);
  const saved = await fetch(redirect('/moved', serve('/photo', 'image/png', bytes)));
  assert.match(saved.path, /\.png$/);
  assert.ok(saved.redirected && readFileSync(saved.path).equals(bytes));
  await fetch('/api/me', '-o', 'me.json');
  await cli.fails('navigation_failed', 'fetch', '/missing', '-o', 'me.json');
  assert.equal(readFileSync(join(browser.folder, 'me.json'), 'utf8'), '{"name":"林"}');
  const broken = site.route('/broken', (_, response) =>
    response.writeHead(200, { 'content-length': 9000 }).write('x'.repeat(2000), () => response.destroy()),
  );
  await cli.fails('navigation_failed', 'fetch', broken, '-o', 'half.bin');
  assert.ok(!existsSync(join(browser.folder, 'half.bin')));
  await cli.fails('navigation_failed', 'fetch', redirect('/loop', '/loop'));
  assert.equal(await cli.ok('get', 'title'), 'Home');
});

test('each redirect of a fetch passes the site rule', async (t) => {
  const cli = browser.sessionFor(t);
  const hop = redirect('/hop', site.page('elsewhere', { host: 'other.test', path: '/elsewhere' }));
  await Promise.all([cli.fails('out_of_scope', 'fetch', hop), controls.answer(cli, 'Never')]);
  await cli.fails('out_of_scope', 'read', hop);
  await cli.fails('out_of_scope', 'fetch', 'data:text/plain,a');
  assert.ok(!site.requests.some(({ url }) => url === '/elsewhere'));
});

test('read gives the text of a PDF at an address or in the tab, and of a page without moving the tab', async (t) => {
  const cli = await browser.open(
    t,
    `<title>Invoice</title><h1>Final office invoice</h1><table width=100%><tr><td>Green tea<td>12.50</table>
    <p style="break-before: page">Second page</p>
    <canvas id=scan style="break-before: page; display: block"></canvas><script>scan.getContext('2d').fillText('scanned', 9, 9)</script>`,
    { headers: signedIn },
  );
  await cli.ok('pdf', 'invoice.pdf');
  const bytes = readFileSync(join(browser.folder, 'invoice.pdf'));
  const whole = await cli.data('read', serve('/statement', 'application/octet-stream', bytes));
  assert.equal(
    whole.markdown,
    `## Page 1 of 3\n\nFinal office invoice\nGreen tea\t12.50\n\n## Page 2 of 3\n\nSecond page\n\n## Page 3 of 3\n\n(no text: this page is a scan or a picture)`,
  );
  assert.match(whole.partial, /page 3/);
  const drawn = site.page('<script>document.write("<h1>Drawn by script</h1>")</script>');
  assert.equal(await cli.ok('read', drawn), '# Drawn by script');
  assert.deepEqual(
    (await cli.data('tab', 'list')).tabs.map(({ title }) => title),
    ['Invoice'],
  );
  await cli.fails('bad_usage', 'read', drawn, '--pages', '1');

  const pdf = serve('/invoice.pdf', 'application/pdf', bytes);
  await cli.run('open', pdf);
  assert.match((await cli.fails('unsupported', 'snapshot')).hint, /`read` gives its text/);
  assert.equal(await cli.ok('read', '--pages', '2'), '## Page 2 of 3\n\nSecond page');
  assert.equal(await cli.ok('run', '-e', 'return tabwire.read({ pages: 2 })'), '## Page 2 of 3\n\nSecond page');
  assert.equal((await cli.data('read')).markdown, whole.markdown);

  // Many apps make the file in the page, and show it in a new tab.
  await cli.ok(
    'open',
    site.page(
      `<button onclick="fetch('${pdf}').then((r) => r.blob()).then((b) => window.open(window.URL.createObjectURL(b)))">Show</button>`,
    ),
  );
  await cli.ok('click', 'button');
  await eventually(
    async () =>
      (await cli.data('read', '--tab', (await cli.data('tab', 'list')).tabs[1].tabId)).markdown === whole.markdown,
  );
});

test('read requests an address once, and never passes another answer off as the PDF in the tab', async (t) => {
  const cli = await browser.open(t, '<h1>Paid</h1>', { headers: signedIn });
  await cli.ok('pdf', 'receipt.pdf');
  const bytes = readFileSync(join(browser.folder, 'receipt.pdf'));
  const answers = [
    [{ 'content-type': 'text/html' }, '<h1>Paid</h1>'],
    [{ 'content-type': 'text/csv; charset=gbk' }, Buffer.concat([Buffer.from('Paid,'), Buffer.from('b7a2', 'hex')])],
    [{ 'content-type': 'application/pdf', 'content-encoding': 'gzip' }, gzipSync(bytes)],
    [{ 'content-type': 'application/pdf', 'content-disposition': 'attachment' }, bytes],
  ];
  for (const [index, [headers, body]] of answers.entries()) {
    site.route(`/once-${index}`, (_, response) => response.writeHead(200, headers).end(body));
    redirect(`/to-once-${index}`, `/once-${index}`);
    assert.match(await cli.ok('--read-only', 'read', `/to-once-${index}`), index === 1 ? /^Paid,发$/ : /Paid/);
    assert.equal(site.requests.filter(({ url }) => url.endsWith(`once-${index}`)).length, 2);
  }
  assert.match(await cli.ok('read', serve('/misnamed', 'text/html', bytes)), /^## Page 1 of 1/);
  assert.match((await cli.fails('navigation_failed', 'read', '/gone')).error, /HTTP 404/);
  await cli.fails('unsupported', 'read', serve('/logo', 'image/png', 'png'));
  assert.equal((await cli.data('tab', 'list')).tabs.length, 1);

  const other = await browser.open(t, '<form method=post action=/receipt><button>Show</button></form>');
  serve('/receipt', 'application/pdf', bytes);
  await other.run('click', 'button');
  await eventually(async () => /answer to a form/.test((await other.run('read')).stderr));
  assert.deepEqual(
    site.requests.filter(({ url }) => url === '/receipt').map(({ method }) => method),
    ['POST'],
  );
});

test('extract takes fields, follows pages, drops repeats and keeps twins', async (t) => {
  site.route('/shop', ({ url }, response) => {
    const page = Number(new URL(url, 'http://a').searchParams.get('page') ?? 1);
    const items = [
      ['Ad', 'a', 'b', 'b'],
      ['Ad', 'b', '=c'],
      ['Ad', 'd'],
    ][page - 1];
    const pager = page < 3 ? `<a href="?page=${page + 1}">Next</a>` : '<a aria-disabled=true>Next</a>';
    const list = items.map((name) => `<li><a href="/item/${name}">${name}</a> <b>9</b></li>`).join('');
    response.writeHead(200, { 'content-type': 'text/html' }).end(`${pager}<ul>${list}<li hidden>x</ul>${pager}`);
  });
  const cli = browser.sessionFor(t);
  await cli.ok('open', site.url('/shop'));
  const first = await cli.data('extract', 'li');
  assert.deepEqual(first.items[1], { text: 'a 9', links: [site.url('/item/a')] });
  assert.match(first.partial, /"Next": give it as --next/);
  await cli.fails('not_found', 'extract', '.none', '--timeout', 500);
  await cli.fails('bad_usage', 'extract', 'li', '--field', 'a=b[');
  assert.match((await cli.data('extract', 'li', '--next', 'text=Nxet')).partial, /matches nothing/);

  const all = await cli.data('extract', 'li', '--field', 'name=role=link', '--field', 'price=b', '--next', 'text=Next');
  assert.deepEqual(
    all.items.map(({ name, price }) => name + price),
    ['Ad9', 'a9', 'b9', 'b9', '=c9', 'd9'],
  );
  assert.deepEqual(
    [all.pages, all.repeats, all.partial, all.stopped],
    [3, 3, undefined, '--next is switched off on page 3'],
  );

  // A session that may not click still follows links.
  await cli.ok('--read-only', 'open', site.url('/shop?page=2'));
  const csv = await cli.ok(
    'extract',
    'li',
    '--field',
    'name=a',
    '--field',
    'url=a@href',
    '--next',
    'text=Next',
    '--csv',
  );
  assert.equal(
    csv,
    `name,url\n${['Ad', 'b', '=c', 'd'].map((name) => `${name.replace('=', "'=")},${site.url(`/item/${name}`)}`).join('\n')}`,
  );
});

test('extract follows endless scrolling, recycled rows and "load more"', async (t) => {
  site.route('/more', (_, response) => setTimeout(() => response.end(), 50));
  const list = `<ul id=list></ul><script>
    let n = 0;
    const add = () => { for (let i = 0; i < 20 && n < 70; i++) list.insertAdjacentHTML('beforeend', '<li style="height: 90px">' + ++n); };
    add();</script>`;
  const texts = ({ items }) => items.map(({ text }) => text);
  const cli = await browser.open(
    t,
    `${list}<p id=end>.</p><script>new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && fetch('/more').then(add)).observe(end)</script>`,
  );
  const some = await cli.data('extract', 'li', '--limit', 30);
  assert.deepEqual([texts(some), /raise --limit/.test(some.partial)], [numbers(30), true]);
  const all = await cli.data('extract', 'li');
  assert.deepEqual([texts(all), all.partial], [numbers(70), undefined]);

  await cli.ok(
    'open',
    site.page(
      `${list}<button onclick="fetch('/more').then(add).then(() => this.hidden = n === 70)">Load more</button>`,
    ),
  );
  const loaded = await cli.data('extract', 'li', '--next', (await cli.refs())('Load more'));
  assert.deepEqual([texts(loaded), loaded.repeats, loaded.partial], [numbers(70), 0, undefined]);

  await cli.ok(
    'open',
    site.page(`<div id=box style="height: 400px; overflow: auto"><div id=inner style="height: 3000px; position: relative"></div></div><script>
    const pool = Array.from({ length: 24 }, () => inner.appendChild(document.createElement('p')));
    box.onscroll = () => {
      for (let first = Math.floor(box.scrollTop / 20), n = first; n < Math.min(150, first + 24); n++)
        Object.assign(pool[n % 24], { textContent: n + 1, style: 'position: absolute; margin: 0; top: ' + n * 20 + 'px' });
    };
    box.scrollTop = 900; box.onscroll();</script>`),
  );
  assert.deepEqual(texts(await cli.data('extract', 'p')), numbers(150));
  await eventually(async () => (await cli.eval('box.scrollTop')) === 900);
});

test('table follows --next through pages that load in place, and keeps its rows when one fails', async (t) => {
  site.route('/rows', (_, response) => setTimeout(() => response.end(), 50));
  const cli = await browser.open(
    t,
    `<table><thead><tr><th>No<th>Name<tbody id=rows></table><button id=next>Next</button><script>
    let page = 0;
    const draw = () => {
      rows.innerHTML = [1, 2, 3].map((n) => '<tr><td>' + (page * 3 + n) + '<td>x').join('');
      next.disabled = page === 2;
    };
    next.onclick = () => { page++; rows.innerHTML = '<tr><td colspan=2>Loading'; setTimeout(() => fetch('/rows').then(draw), 600); };
    draw();</script>`,
  );
  const { rows, pages, partial } = await cli.data('table', 'table', '--next', '#next');
  assert.deepEqual([rows.map(([number]) => number), pages, partial], [numbers(9), 3, undefined]);

  await cli.ok('open', site.page('<table><tr><th>No<th>Name<tr><td>1<td>x</table><a href=/missing>Next</a>'));
  const { data } = await cli.fails('navigation_failed', 'table', 'table', '--next', 'a');
  assert.deepEqual([data.rows, /HTTP 404/.test(data.partial)], [[['1', 'x']], true]);
});
