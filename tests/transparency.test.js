// A page behaves with tabwire attached as it does without.

import assert from 'node:assert/strict';
import test from 'node:test';
import { WebSocketServer } from 'ws';
import { sharedBrowser } from './support/browser.js';
import { eventually } from './support/eventually.js';

const browser = sharedBrowser();
const { site } = browser;

/** Runs in the page. Each part tells the server how it ended. */
function exercise(run) {
  const report = (part, value) => fetch(`/report?${new URLSearchParams({ run, part, value })}`);
  const answer = (port) => new Promise((resolve) => (port.onmessage = ({ data }) => resolve(data)));
  addEventListener('pageshow', ({ persisted }) => persisted && report('restored', window.kept));
  if (location.pathname === '/cached') {
    window.kept = 'with its state';
    return addEventListener('load', () => setTimeout(() => location.assign('/away'), 100));
  }
  const parts = {
    dedicated: () => answer(new Worker('/dedicated.js')),
    nested: () => answer(new Worker('/nested.js', { type: 'module' })),
    shared: () => answer(new SharedWorker('/shared.js').port),
    worklet: () => CSS.paintWorklet.addModule('/worklet.js').then(() => 'loaded'),
    async service() {
      const claimed = new Promise((resolve) => (navigator.serviceWorker.oncontrollerchange = resolve));
      await navigator.serviceWorker.register('/service.js');
      await claimed;
      return (await fetch('/served')).text();
    },
    async socket() {
      const socket = new WebSocket(`ws://${location.host}/`);
      socket.onopen = () => socket.send('echo');
      return answer(socket).finally(() => socket.close());
    },
    async wasm() {
      const answers42 = 'AGFzbQEAAAABBQFgAAF/AwIBAAcFAQFmAAAKBgEEAEEqCw==';
      const bytes = Uint8Array.from(atob(answers42), (letter) => letter.charCodeAt(0));
      return (await WebAssembly.instantiate(bytes)).instance.exports.f();
    },
    csp: async () => new Function('return "ran"')(),
    frames: async () => {
      const heard = [];
      await new Promise((resolve) => addEventListener('message', ({ data }) => heard.push(data) === 3 && resolve()));
      return heard.sort().join();
    },
  };
  const all = Object.entries(parts).map(async ([part, work]) => report(part, await work().catch(({ name }) => name)));
  Promise.all(all).then(() => location.assign(`/cached?${run}`));
}

function serveApp() {
  const scripts = {
    '/app.js': `(${exercise})(location.search.slice(1))`,
    '/back.js': 'onload = () => setTimeout(() => history.back(), 100)',
    '/frame.js': `new Worker('/dedicated.js').onmessage = ({data}) => parent.postMessage(location.search + data, '*')`,
    '/dedicated.js': `postMessage('ran')`,
    '/nested.js': `new Worker('/dedicated.js').onmessage = ({data}) => postMessage(data)`,
    '/shared.js': `onconnect = ({ports}) => ports[0].postMessage('ran')`,
    '/worklet.js': '',
    '/service.js': `onactivate = () => clients.claim();
      onfetch = (event) => {
        if (event.request.url.endsWith('/served')) event.respondWith(new Response('by the worker'));
      }`,
  };
  for (const [path, code] of Object.entries(scripts)) {
    site.route(path, (_, response) => response.writeHead(200, { 'content-type': 'text/javascript' }).end(code));
  }
  site.route('/report', (_, response) => response.writeHead(204).end());
  new WebSocketServer({ server: site.server }).on('connection', (socket) =>
    socket.on('message', (data) => socket.send(String(data))),
  );
  const headers = { 'content-security-policy': `script-src 'self' 'wasm-unsafe-eval'; object-src 'none'` };
  const page = (path, html) => site.page(html, { path, headers });
  page('/frame', '<script src=/frame.js></script>');
  page('/cached', '<p>Cached<script src=/app.js></script>');
  page('/away', '<p>Away<script src=/back.js></script>');
  const frames = ['/frame?same', site.url('/frame?cross', 'other.localhost'), site.url('/frame?closed', 'closed.test')];
  page('/app', `<script src=/app.js></script>${frames.map((src) => `<iframe src="${src}"></iframe>`).join('')}`);
}

async function endOf(run) {
  const reports = () =>
    site.requests
      .map(({ url }) => new URL(url, 'http://site').searchParams)
      .filter((query) => query.get('run') === run)
      .map((query) => [query.get('part'), query.get('value')]);
  const isOver = () => reports().some(([part]) => part === 'restored');
  await eventually(isOver, `the ${run} page to end`).catch(() => {});
  return Object.fromEntries(reports());
}

test('workers of each kind, sockets, WASM, CSP, frames and the back-forward cache work alike', async (t) => {
  serveApp();
  await browser.user.openTab(site.url('/app?plain', 'plain.localhost'));
  const plain = await endOf('plain');
  assert.deepEqual(plain, {
    ...{ dedicated: 'ran', nested: 'ran', shared: 'ran', worklet: 'loaded', service: 'by the worker' },
    ...{ socket: 'echo', wasm: '42', csp: 'EvalError', frames: '?closedran,?crossran,?sameran' },
    restored: 'with its state',
  });
  const cli = browser.sessionFor(t);
  await cli.ok('open', site.url('/app?attached', 'attached.localhost'));
  assert.deepEqual(await endOf('attached'), plain);
  assert.match(await cli.ok('snapshot'), /Cached/);
});
