// Runs whole commands of tabwire and of agent-browser side by side, and prints Markdown tables.
// usage: cargo xtask bench [PAGES] [--only SECTION,…] [--samples N] [--page TEXT]

import { parseArgs } from 'node:util';
import { Browser } from '../support/browser.js';
import { floods } from './floods.js';
import { arrival, changes, large, observer } from './large-pages.js';
import { latency } from './latency.js';
import { growth, snapshots } from './snapshots.js';
import { script, tasks } from './tasks.js';
import { startPeer, wrap } from './tools.js';

const sections = { latency, snapshots, large, changes, arrival, observer, growth, tasks, script, floods };
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: 'string' }, samples: { type: 'string', default: '5' }, page: { type: 'string' } },
});
const chosen = values.only?.split(',') ?? Object.keys(sections);
const samples = Number(values.samples);
if (!chosen.every((name) => name in sections) || !(samples >= 1)) {
  throw new Error(`--only takes ${Object.keys(sections).join(', ')}; --samples takes a positive number`);
}

const browser = new Browser();
let peer;
try {
  await browser.start();
  peer = await startPeer(browser.folder);
  const ours = wrap('tabwire', browser.cli);
  const bench = { browser, ours, peer, samples, pages: positionals[0], only: values.page };
  console.log(`${(await browser.user.send('Browser.getVersion')).product}; medians`);
  for (const name of chosen) {
    console.log(`\n## ${name}\n`);
    await sections[name](bench);
  }
} finally {
  await peer?.run('close').catch(() => {});
  await browser.stop();
}
