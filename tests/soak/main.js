// Many sessions at once while the host is killed, the worker stopped, the extension reloaded and the browser restarted
// at random. Every input is distinct, and what each command reported is compared with what its page received.
// usage: cargo xtask soak [SESSIONS] [COMMANDS] [SEED]

import { setTimeout as sleep } from 'node:timers/promises';
import { Browser } from '../support/browser.js';
import { Controls } from '../support/controls.js';
import { eventually } from '../support/eventually.js';
import { killHost, reloadExtension, restartBrowser, stopWorker } from '../support/faults.js';
import { residentMegabytes, workerMegabytes } from '../support/memory.js';
import { showsSavedGroups } from '../support/saved-groups.js';

const [sessions = 16, commands = 10_000, seed = 1] = process.argv.slice(2).map(Number);
const ROUND = 30;
const HANG_MS = 90_000;
/** Faults reset memory, so the last part of the run has none, and shows whether memory grows. */
const SHARE_WITH_FAULTS = 0.6;
const MAX_GROWTH_MB = 5;
const FAULT_CODES = new Set(['disconnected', 'not_connected']);
/** What a command may also meet when its session ends under it. */
const ENDING_CODES = new Set([
  'no_tab',
  'detached',
  'cancelled',
  'browser_error',
  'navigation_failed',
  'not_delivered',
]);
const FAULTS = [reloadExtension, killHost, restartBrowser, stopWorker, killHost, stopWorker];

/** What it receives goes to the server too, since the page may be gone before it is asked. */
const PAGE = `<title>Soak</title><input aria-label=Note><button class=popup onclick="window.open('/popup')">Popup</button>
  ${Array.from({ length: ROUND }, (_, n) => `<button id=b${n}>Button ${n}</button>`).join('')}
  <script>
    var received = [];
    const take = (input) => received.push(input) && navigator.sendBeacon('/received', location.search + input);
    addEventListener('click', ({ target }) => target.id && take(target.id));
    addEventListener('input', ({ data }) => data && take(data));
  </script>`;

/** An `open` that waited for the browser's return has rightly made a new group. */
const CLOSE_LOST_TABS = `(async () => {
  const hasDeadGroup = async () => {
    const [groups, { sessions = [] }] = [await chrome.tabGroups.query({}), await chrome.storage.session.get('sessions')];
    return groups.some(({ id }) => !sessions.some(({ groupId }) => groupId === id));
  };
  while (await hasDeadGroup()) await new Promise((resolve) => setTimeout(resolve, 100));
  await chrome.tabs.remove((await chrome.tabs.query({ url: 'http://*/*', groupId: -1 })).map(({ id }) => id));
})()`;

function randomFrom(state) {
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

const browser = new Browser({ flags: ['--restore-last-session'] });
const paused = browser.cli.session('paused');
const problems = [];
const counts = { commands: 0, inputs: 0, popups: 0, 'cut short by a fault': 0 };
const memory = [];
let slowestMs = 0;
let running = 0;
let measuring = false;
/** Counts the starts and ends of faults that end sessions, so it is odd during one. */
let endings = 0;

async function run({ cli, since }, ...args) {
  while (measuring) await sleep(20);
  running += 1;
  const started = performance.now();
  const hang = sleep(HANG_MS, { stdout: '{"code":"hang"}' }, { ref: false });
  const reply = JSON.parse((await Promise.race([cli.run('--json', '--timeout', 30_000, ...args), hang])).stdout);
  slowestMs = Math.max(slowestMs, performance.now() - started);
  running -= 1;
  counts.commands += 1;
  if (counts.commands % 500 === 0) console.log(`${counts.commands} commands in ${Math.round(process.uptime())} s`);
  const mayBeFault = counts.commands < commands * (SHARE_WITH_FAULTS + 0.1);
  const hasEnded = since !== endings || since % 2 === 1;
  if ((mayBeFault && FAULT_CODES.has(reply.code)) || (hasEnded && ENDING_CODES.has(reply.code)))
    counts['cut short by a fault'] += 1;
  else if (!reply.success) problems.push(`${args.join(' ')}: ${reply.code} ${reply.error}`);
  return reply;
}

/** Gives nothing where the session has ended. */
async function insist(round, ...args) {
  const ask = async () => {
    const reply = await run(round, ...args);
    return !FAULT_CODES.has(reply.code) && reply;
  };
  return (await eventually(ask, args.join(' '), HANG_MS)).data;
}

async function visitPopup(round) {
  const tabId = (await run(round, 'click', '.popup')).data?.events?.find(({ kind }) => kind === 'tab')?.tabId;
  if (!tabId) return;
  counts.popups += 1;
  await run(round, 'get', 'title', '--tab', tabId);
  await run(round, 'tab', 'close', tabId);
}

async function work(number, url) {
  const cli = browser.cli.session(`soak-${number}`);
  const random = randomFrom(seed * 1000 + number);
  while (counts.commands < commands) {
    while (endings % 2 === 1) await sleep(100);
    const round = { cli, since: endings };
    const query = `?${number}-${counts.commands}-`;
    if (!(await insist(round, 'open', url + query))) continue;
    const sent = new Map();
    for (let step = 0; step < ROUND && round.since === endings; step++) {
      const text = `${number}/${counts.commands}/${step}`;
      const kind = random(40);
      if (kind < 12) sent.set(`b${step}`, await run(round, 'click', `#b${step}`));
      else if (kind < 20) sent.set(text, await run(round, 'fill', 'input', text));
      else if (kind < 21) await visitPopup(round);
      else if (kind < 23) await run(round, 'screenshot', `./${number}.png`);
      else await run(round, ...(kind < 32 ? ['snapshot'] : ['get', 'title']));
    }
    counts.inputs += sent.size;
    const received = (await insist(round, 'eval', 'received'))?.result;
    if (!received) continue;
    for (const stray of received.filter((input) => !sent.has(input))) problems.push(`nobody sent ${stray}`);
    for (const [input, { success, input_sent }] of sent) {
      const arrivals = received.filter((each) => each === input).length;
      const allowed = success ? [1] : input_sent ? [0, 1] : [0];
      if (!allowed.includes(arrivals)) problems.push(`${input} arrived ${arrivals} times; allowed: ${allowed}`);
    }
  }
}

async function checkPause(when) {
  const codeOf = async () => JSON.parse((await paused.run('--json', 'open', browser.site.url('/lifted'))).stdout).code;
  const code = await eventually(
    async () => [await codeOf()].find((each) => !FAULT_CODES.has(each)),
    'an answer',
    HANG_MS,
  ).catch(String);
  if (code !== 'user_in_control') problems.push(`the pause was lifted ${when}: ${code}`);
}

async function checkLeftovers() {
  const heard = browser.site.requests.filter(({ url }) => url === '/received').map(({ body }) => String(body));
  if (new Set(heard).size < heard.length) problems.push(`${heard.length - new Set(heard).size} inputs arrived twice`);
  await new Controls(browser).resume(paused);
  // An open group has a chip too.
  if (!(await showsSavedGroups(browser))) problems.push('the check for chips sees none where there are some');
  await browser.cli.ok('close', '--all');
  const groups = await browser.user.inWorker('chrome.tabGroups.query({})');
  if (groups.length > 0) problems.push(`${groups.length} groups are left`);
  if (await showsSavedGroups(browser)) problems.push('the bookmarks bar has chips of groups');
}

async function disturbThenMeasure() {
  let turn = 0;
  const random = randomFrom(seed);
  for (await sleep(3000); counts.commands < commands * SHARE_WITH_FAULTS; await sleep(2000 + random(6000))) {
    const fault = FAULTS[turn++ % FAULTS.length];
    const ends = Number(fault === reloadExtension || fault === restartBrowser);
    endings += ends;
    await eventually(async () => (await fault(browser)) ?? true, fault.name, HANG_MS);
    // The tabs that the sessions have lost are the user's, who closes them.
    if (ends) await browser.user.inWorker(CLOSE_LOST_TABS);
    endings += ends;
    counts[fault.name] = (counts[fault.name] ?? 0) + 1;
    await checkPause(`by ${fault.name}`);
  }
  for (const share of [0.7, 0.8, 0.9, 1]) {
    while (counts.commands < commands * share) await sleep(200);
    // The worker can die if its heap is searched while it works.
    measuring = true;
    while (running > 0) await sleep(20);
    await sleep(500);
    const host = residentMegabytes(browser.host().hostPid);
    memory.push({ commands: counts.commands, host, worker: await workerMegabytes(browser) });
    measuring = false;
  }
}

try {
  await browser.start();
  const started = performance.now();
  const url = browser.site.page(PAGE);
  browser.site.page('<title>Popup</title>', { path: '/popup' });
  // A session that starts during a pause would have to ask for every site.
  for (let number = 0; number < sessions; number++) await browser.cli.session(`soak-${number}`).ok('open', url);
  await paused.ok('open', url);
  await new Controls(browser).pause(paused);
  await Promise.all([disturbThenMeasure(), ...Array.from({ length: sessions }, (_, number) => work(number, url))]);
  await checkLeftovers();
  for (const part of ['host', 'worker']) {
    if (memory.at(-1)[part] - memory[0][part] > MAX_GROWTH_MB) problems.push(`the ${part}'s memory grows`);
  }
  console.log(`${sessions} sessions, seed ${seed}, ${Math.round((performance.now() - started) / 1000)} s`);
  console.log(counts, `\nthe slowest command took ${Math.round(slowestMs)} ms; memory in MB:`);
  console.table(memory);
} finally {
  console.log(`${problems.length} problems\n${problems.slice(0, 20).join('\n')}`);
  await browser.stop();
}
process.exit(problems.length ? 1 : 0);
