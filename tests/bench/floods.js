// How long a page that floods its console or the network holds up another session.

import { setTimeout as sleep } from 'node:timers/promises';
import { residentMegabytes, workerMegabytes } from '../support/memory.js';
import { header, ms, row } from './figures.js';

const each = (statement) => `for (let i = 0; i < 50000; i++) ${statement}`;
const FLOODS = {
  none: '',
  lines: each('console.log("line", i)'),
  objects: each('console.log({ i, list: [1, 2] })'),
  'long lines': each('console.log("x".repeat(100000), i)'),
  exceptions: each('setTimeout(() => { throw new Error(i); })'),
  rejections: each('Promise.reject(new Error(i))'),
  requests: each('fetch("/missing?" + i).catch(() => {})'),
  'data requests': each('fetch("data:," + i).catch(() => {})'),
  'worker lines': `new Worker(URL.createObjectURL(new Blob(['${each('console.log("line", i)')}'])))`,
};
/** Some floods take the page minutes to get through, and their first seconds are the worst. */
const WATCH_MS = 8000;

export async function floods({ browser, only }) {
  const { site } = browser;
  const other = browser.cli.session('bystander');
  await other.ok('open', site.page('<title>Quiet</title>', { host: 'quiet.localhost' }));
  header('50,000 of', "Another session's slowest `get title`", "Worker's heap", "Host's memory");
  for (const [name, script] of Object.entries(FLOODS).filter(([name]) => !only || only.split(',').includes(name))) {
    const cli = browser.cli.session('flood');
    await cli.ok('open', site.page(`<script>function flood() { ${script} }</script>`));
    await cli.eval('void setTimeout(flood, 100)');
    let slowest = 0;
    for (const until = performance.now() + WATCH_MS; performance.now() < until; await sleep(50)) {
      const from = performance.now();
      await other.ok('get', 'title');
      slowest = Math.max(slowest, performance.now() - from);
    }
    const memory = [await workerMegabytes(browser), residentMegabytes(browser.host().hostPid)];
    row(name, ms(slowest), ...memory.map((megabytes) => `${megabytes.toFixed(1)} MB`));
    await cli.ok('close');
  }
  await other.ok('close');
}
