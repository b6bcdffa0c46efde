// Many sessions at once while the host is killed and the worker stopped at random. Every input is distinct, and what
// each command reported is compared with what its page received.
// usage: cargo xtask soak [SESSIONS] [COMMANDS] [SEED]

import { setTimeout as sleep } from 'node:timers/promises';
import { Browser } from '../support/browser.js';
import { eventually } from '../support/eventually.js';
import { killHost, stopWorker } from '../support/faults.js';
import { residentMegabytes, workerMegabytes } from '../support/memory.js';

const [sessions = 16, commands = 10_000, seed = 1] = process.argv.slice(2).map(Number);
const ROUND = 30;
const HANG_MS = 90_000;
/** Faults reset memory, so the last part of the run has none, and shows whether memory grows. */
const SHARE_WITH_FAULTS = 0.6;
const MAX_GROWTH_MB = 5;
const FAULT_CODES = new Set(['disconnected', 'not_connected']);

const PAGE = `<title>Soak</title><input aria-label=Note>
  ${Array.from({ length: ROUND }, (_, n) => `<button id=b${n}>Button ${n}</button>`).join('')}
  <script>
    var received = [];
    addEventListener('click', ({ target }) => target.id && received.push(target.id));
    addEventListener('input', ({ data }) => data && received.push(data));
  </script>`;

function randomFrom(state) {
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

const browser = new Browser();
const problems = [];
const counts = { commands: 0, inputs: 0, 'cut short by a fault': 0, killHost: 0, stopWorker: 0 };
const memory = [];
let slowestMs = 0;
let running = 0;
let measuring = false;

async function run(cli, ...args) {
  while (measuring) await sleep(20);
  running += 1;
  const started = performance.now();
  const hang = sleep(HANG_MS, { stdout: '{"code":"hang"}' }, { ref: false });
  const reply = JSON.parse((await Promise.race([cli.run('--json', '--timeout', 30_000, ...args), hang])).stdout);
  slowestMs = Math.max(slowestMs, performance.now() - started);
  running -= 1;
  counts.commands += 1;
  const mayBeFault = counts.commands < commands * (SHARE_WITH_FAULTS + 0.1);
  if (mayBeFault && FAULT_CODES.has(reply.code)) counts['cut short by a fault'] += 1;
  else if (!reply.success) problems.push(`${args.join(' ')}: ${reply.code} ${reply.error}`);
  return reply;
}

const insist = (cli, ...args) => eventually(async () => (await run(cli, ...args)).data, args.join(' '), HANG_MS);

async function work(number, url) {
  const cli = browser.cli.session(`soak-${number}`);
  const random = randomFrom(seed * 1000 + number);
  while (counts.commands < commands) {
    await insist(cli, 'open', url);
    const sent = new Map();
    for (let step = 0; step < ROUND; step++) {
      const text = `${number}/${counts.commands}/${step}`;
      const kind = random(20);
      if (kind < 6) sent.set(`b${step}`, await run(cli, 'click', `#b${step}`));
      else if (kind < 10) sent.set(text, await run(cli, 'fill', 'input', text));
      else
        await run(
          cli,
          ...(kind < 15 ? ['snapshot'] : kind < 19 ? ['get', 'title'] : ['screenshot', `./${number}.png`]),
        );
    }
    const { result: received } = await insist(cli, 'eval', 'received');
    counts.inputs += sent.size;
    for (const stray of received.filter((input) => !sent.has(input))) problems.push(`nobody sent ${stray}`);
    for (const [input, { success, input_sent }] of sent) {
      const arrivals = received.filter((each) => each === input).length;
      const allowed = success ? [1] : input_sent ? [0, 1] : [0];
      if (!allowed.includes(arrivals)) problems.push(`${input} arrived ${arrivals} times; allowed: ${allowed}`);
    }
  }
}

async function disturbThenMeasure() {
  const random = randomFrom(seed);
  for (await sleep(3000); counts.commands < commands * SHARE_WITH_FAULTS; await sleep(2000 + random(6000))) {
    const fault = random(2) ? killHost : stopWorker;
    await eventually(async () => (await fault(browser)) ?? true, fault.name, HANG_MS);
    counts[fault.name] += 1;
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
  await Promise.all([disturbThenMeasure(), ...Array.from({ length: sessions }, (_, number) => work(number, url))]);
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
