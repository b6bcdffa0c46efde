import assert from 'node:assert/strict';
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { sharedBrowser } from './support/browser.js';
import { eventually } from './support/eventually.js';
import { extensionId } from './support/user.js';

const browser = sharedBrowser();
const { site } = browser;
const inFolder = (name) => join(browser.folder, name);
const sha = (bytes) => createHash('sha256').update(bytes).digest('hex');

const UPLOAD_PAGE = `<input type=file id=direct multiple hidden onchange="event.isTrusted && take(this.files)"><button id=idle>Idle</button>
  <button id=choose onclick="Object.assign(document.createElement('input'), { type: 'file', onchange(event) { event.isTrusted && !this.parentNode && take(this.files) } }).click()">Choose</button>
  <div id=zone ondragover="event.dataTransfer.types.includes('Files') && event.preventDefault()"
    ondrop="event.isTrusted && take(event.dataTransfer.files)">Drop here</div>
  <script>
    var got;
    const hex = async (file) => [...new Uint8Array(await crypto.subtle.digest('SHA-256', await file.arrayBuffer()))].map((byte) => byte.toString(16).padStart(2, 0)).join('');
    var take = (files) => (got = Promise.all([...files].map(async (file) => [file.name, file.type, await hex(file)])));
  </script>`;

test('upload reaches an input, a chooser and a drop zone, with events that a page trusts', async (t) => {
  const cli = await browser.open(t, UPLOAD_PAGE);
  const big = randomBytes(7_000_001);
  writeFileSync(inFolder('big.pdf'), big);
  writeFileSync(inFolder('林 note.txt'), 'note');
  writeFileSync(inFolder('empty'), '');
  const note = ['林 note.txt', 'text/plain', sha('note')];
  await cli.ok('upload', '#direct', 'big.pdf', 'empty', '林 note.txt');
  assert.deepEqual(await cli.eval('got'), [['big.pdf', 'application/pdf', sha(big)], ['empty', '', sha('')], note]);
  for (const target of ['#choose', '#zone']) {
    await cli.eval('got = null');
    await cli.ok('upload', target, '林 note.txt');
    assert.deepEqual(await cli.eval('got'), [note]);
  }
  assert.match(await cli.ok('click', '#choose'), /asks for a file/);
  await cli.fails('bad_usage', 'upload', '#choose', 'empty', 'empty');
  await cli.fails('not_actionable', 'upload', '#idle', 'empty');
  assert.equal((await cli.fails('file_error', 'upload', '#direct', 'missing.txt')).input_sent, false);
  truncateSync(inFolder('empty'), 600 << 20);
  await cli.fails('too_large', 'upload', '#direct', 'empty');
});

test('download saves attachments, links, blobs and what a new window gets', async (t) => {
  const bytes = randomBytes(4_000_001);
  const headers = {
    'content-type': 'application/octet-stream',
    'content-disposition': 'attachment; filename="report.bin"',
  };
  site.route('/attachment', (_, response) => response.writeHead(200, headers).end(bytes));
  site.route('/text', (_, response) => response.writeHead(200, { 'content-type': 'text/plain' }).end('林,1\n'));
  site.route('/cut', (_, response) =>
    response
      .writeHead(200, { ...headers, 'content-length': 99_999 })
      .write(bytes.subarray(0, 5000), () => response.destroy()),
  );
  const cli = await browser.open(
    t,
    `<title>Files</title><a id=attachment href=/attachment>A</a> <a id=blank href=/attachment target=_blank>B</a>
    <a id=text href=/text download>T</a> <a id=missing href=/missing>M</a> <a id=cut href=/cut>C</a>
    <form method=post action=/attachment><button id=post>P</button></form><button id=popup onclick="window.open('/attachment')">W</button>
    <button id=blob onclick="const a = document.createElement('a'); a.href = self.URL.createObjectURL(new Blob(['made'])); a.download = 'made.txt'; a.click(); self.URL.revokeObjectURL(a.href)">Blob</button>`,
  );
  const expected = { attachment: bytes, blank: bytes, post: bytes, text: '林,1\n', blob: 'made', popup: bytes };
  for (const [id, content] of Object.entries(expected)) {
    const { path, events } = await cli.data('download', `#${id}`, `saved/${id}`);
    assert.ok(!events?.some(({ kind }) => kind === 'download'), `${id} is not in Chrome's folder`);
    assert.equal(path, inFolder(`saved/${id}`));
    assert.equal(sha(readFileSync(path)), sha(content), id);
  }
  await eventually(
    async () => (await browser.user.inWorker('chrome.downloads.search({})')).length === 0,
    'no download in Chrome',
    5000,
  );
  for (const id of ['missing', 'cut']) {
    await cli.fails('navigation_failed', 'download', `#${id}`, `saved/${id}`);
    assert.equal(existsSync(inFolder(`saved/${id}`)), false);
  }
  assert.equal(await cli.eval('document.title'), 'Files');
  assert.match(await cli.ok('click', '#attachment'), /a download of "report.bin" began/);
});

test('a download that is interrupted leaves no file, and keeps the one that was there', async (t) => {
  let isAsked = false;
  site.route('/endless', (_, response) => {
    response
      .writeHead(200, { 'content-disposition': 'attachment' })
      .write(randomBytes(3_000_000), () => (isAsked = true));
    t.after(() => response.destroy());
  });
  const cli = await browser.open(t, '<a href=/endless>Get</a>');
  mkdirSync(inFolder('cut'));
  writeFileSync(inFolder('cut/report'), 'old');
  for (const command of [
    ['download', 'a'],
    ['fetch', '/endless?fetch', '-o'],
  ]) {
    isAsked = false;
    const running = cli.spawn(...command, 'cut/report');
    await eventually(() => isAsked);
    running.kill('SIGINT');
    await once(running, 'exit');
    assert.deepEqual([readdirSync(inFolder('cut')), readFileSync(inFolder('cut/report'), 'utf8')], [['report'], 'old']);
  }
});

test('two sessions that download one URL at once each get their own file', async (t) => {
  const held = [];
  site.route('/export', (request, response) => {
    held.push(() =>
      response
        .writeHead(200, { 'content-disposition': 'attachment', 'cache-control': 'no-store' })
        .end(request.headers.referer),
    );
    if (held.length === 2) for (const answer of held.reverse()) answer();
  });
  await Promise.all(
    ['one', 'two'].map(async (name) => {
      const cli = await browser.open(t, '<form method=post action=/export><button>Export</button></form>', {
        path: `/${name}`,
      });
      await cli.ok('download', 'button', name);
      assert.equal(readFileSync(inFolder(name), 'utf8'), site.url(`/${name}`));
    }),
  );
});

test('upload works with access to file URLs on and off', async (t) => {
  const { user } = browser;
  const hasAccess = () => user.inWorker('chrome.extension.isAllowedFileSchemeAccess()');
  assert.equal(await hasAccess(), true);
  const { hostPid } = browser.host();
  await user.openTab('chrome://extensions/');
  await user.inPage(
    'chrome://extensions/',
    `chrome.developerPrivate.updateProfileConfiguration({ inDeveloperMode: true })
    .then(() => chrome.developerPrivate.updateExtensionConfiguration({ extensionId: '${extensionId}', fileAccess: false }))`,
  );
  await eventually(
    async () => (await browser.cli.run('status')).status === 0 && browser.host().hostPid !== hostPid,
    'the reload',
  );
  assert.equal(await hasAccess(), false);
  const cli = await browser.open(t, UPLOAD_PAGE);
  writeFileSync(inFolder('off.txt'), 'off');
  await cli.ok('upload', '#choose', 'off.txt');
  assert.deepEqual(await cli.eval('got'), [['off.txt', 'text/plain', sha('off')]]);
});
