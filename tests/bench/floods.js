// How long a page that floods its console or the network holds up another session.

import { setTimeout as sleep } from 'node:timers/promises';
import { residentMegabytes, workerMegabytes } from '../support/memory.js';
import { header, ms, row } from './figures.js';

const each = (statement) => `for (let i = 0; i < 50000; i++) ${statement}`;
/** Ends when the last has settled. */
const all = (promise) => `await Promise.allSettled(Array.from({ length: 50000 }, (_, i) => ${promise}))`;
const loading = (start) => all(`new Promise((end) => { ${start} })`);
function inWorker(script) {
  const code = JSON.stringify(`(async () => { ${script}; setTimeout(() => postMessage(0)) })()`);
  return `await new Promise((end) => (new Worker(URL.createObjectURL(new Blob([${code}]))).onmessage = end))`;
}
const PIXEL = 'data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==';
const LINES = each('console.log("line", i)');
const EXCEPTIONS = each('setTimeout(() => { throw new Error(i); })');
const REJECTIONS = each('Promise.reject(new Error(i))');
const FLOODS = {
  none: '',
  lines: LINES,
  objects: each('console.log({ i, list: [1, 2] })'),
  'long lines': each('console.log("x".repeat(100000), i)'),
  'lines in frames': `document.body.innerHTML = '<iframe></iframe>'.repeat(20); ${each('frames[Math.floor(i / 2500)].console.log("line", i)')}`,
  exceptions: EXCEPTIONS,
  rejections: REJECTIONS,
  requests: all('fetch("/missing?" + i)'),
  'data requests': all('fetch("data:," + i)'),
  'blob requests': `const url = URL.createObjectURL(new Blob(["x"])); ${all('fetch(url)')}`,
  'data XHR': loading('const x = new XMLHttpRequest(); x.open("GET", "data:," + i); x.onloadend = end; x.send()'),
  'data images': loading(`const x = new Image(); x.onload = end; x.src = "${PIXEL}#" + i`),
  'data markup': `document.body.innerHTML = Array.from({ length: 50000 }, (_, i) => '<img src="${PIXEL}#' + i + '">').join('')`,
  'worker lines': inWorker(LINES),
  'worker exceptions': inWorker(EXCEPTIONS),
  'worker rejections': inWorker(REJECTIONS),
  'worker requests': inWorker(all('fetch("data:," + i)')),
};
/** What a page reports may come after its end. */
const AFTER_MS = 1000;
const MAX_MS = 120_000;

export async function floods({ browser, only }) {
  const { site } = browser;
  const other = browser.cli.session('bystander');
  await other.ok('open', site.page('<title>Quiet</title>', { host: 'quiet.localhost' }));
  header('50,000 of', "Another session's slowest `get title`", 'The page took', "Worker's heap", "Host's memory");
  for (const [name, script] of Object.entries(FLOODS).filter(([name]) => !only || only.split(',').includes(name))) {
    const cli = browser.cli.session('flood');
    const flood = `async function flood() { ${script}; setTimeout(() => navigator.sendBeacon('/ended')) }`;
    await cli.ok('open', site.page(`<script>${flood}</script>`));
    const started = performance.now();
    let took;
    site.route('/ended', (_, response) => {
      took = performance.now() - started;
      response.end();
    });
    await cli.eval('void setTimeout(flood, 100)');
    let slowest = 0;
    for (; performance.now() - started < (took ?? MAX_MS) + AFTER_MS; await sleep(50)) {
      const from = performance.now();
      await other.ok('get', 'title');
      slowest = Math.max(slowest, performance.now() - from);
    }
    const memory = [await workerMegabytes(browser), residentMegabytes(browser.host().hostPid)];
    row(name, ms(slowest), took ? ms(took) : 'too long', ...memory.map((megabytes) => `${megabytes.toFixed(1)} MB`));
    await cli.ok('close');
  }
  await other.ok('close');
}
