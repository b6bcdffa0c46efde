// Snapshots of real pages, and of made pages that grow.

import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { coverage } from '../support/coverage.js';
import { workerMegabytes } from '../support/memory.js';
import { geometricMean, header, kilobytes, median, ms, percent, row, times } from './figures.js';

const RUST_DOCS = ['std/collections/struct.HashMap.html', 'std/vec/struct.Vec.html'];
/** Lets a fresh page finish its first layout and its scripts, for both tools alike. */
const SETTLE_MS = 700;

function realPages({ browser: { site }, pages }) {
  const docs = join(execFileSync('rustc', ['--print', 'sysroot'], { encoding: 'utf8' }).trim(), 'share/doc/rust/html');
  const found = [];
  if (pages) {
    const base = site.folder('/pages/', pages);
    found.push(
      ...readdirSync(pages)
        .filter((name) => name.endsWith('.html'))
        .map((name) => [name, base + name]),
    );
  }
  if (existsSync(docs)) found.push(...RUST_DOCS.map((path) => [path, site.folder('/docs/', docs) + path]));
  else console.log('The Rust documentation is not installed (rustup component add rust-docs).\n');
  return found;
}

async function onFreshPage(tool, url, ...command) {
  await tool.run('open', 'about:blank');
  await tool.run('open', url);
  await sleep(SETTLE_MS);
  return tool.run(...command);
}

export async function snapshots(bench) {
  const { browser, ours, peer, samples, only = '' } = bench;
  const pages = realPages(bench).filter(([name]) => name.includes(only));
  header('Page', 'agent-browser', '`--full`', 'Default', 'Its bytes', '`--full` bytes', 'Words kept', 'Controls kept');
  const ratios = { full: [], budget: [], bytes: [] };
  for (const [name, url] of pages) {
    const runs = { theirs: [], budget: [], full: [] };
    for (let sample = 0; sample < samples; sample++) {
      runs.theirs.push(await onFreshPage(peer, url, 'snapshot'));
      await peer.run('open', 'about:blank');
      runs.budget.push(await onFreshPage(ours, url, 'snapshot'));
      runs.full.push(await onFreshPage(ours, url, 'snapshot', '--full'));
    }
    const [theirs, budget, full] = Object.values(runs).map((each) => ({
      ms: median(each.map((run) => run.ms)),
      bytes: each[0].bytes,
    }));
    const kept = await coverage(browser, ours.cli, url);
    ratios.full.push(theirs.ms / full.ms);
    ratios.budget.push(theirs.ms / budget.ms);
    ratios.bytes.push(full.bytes / theirs.bytes);
    const sizes = [theirs.bytes, full.bytes].map(kilobytes);
    row(name, ms(theirs.ms), ms(full.ms), ms(budget.ms), ...sizes, percent(kept.words), percent(kept.controls));
  }
  const [full, budget, bytes] = Object.values(ratios).map(geometricMean);
  console.log(`\nGeometric means: --full is ${times(full)} as fast, with ${bytes.toFixed(2)} of the bytes;`);
  console.log(`the default snapshot is ${times(budget)} as fast.`);
}

/** Worker memory includes the WASM's, which never shrinks, so sizes go from small to large in a fresh worker. */
export async function growth({ browser, ours, samples }) {
  await browser.quit();
  await browser.launch();
  header('Elements', '`snapshot --full`', 'Printed', "The worker's memory");
  for (const elements of [10_000, 100_000]) {
    const item = (_, n) =>
      `<li><h3>Item ${n}</h3><p>About <a href="#${n}">part ${n}</a></p><button>Add ${n}</button></li>`;
    const url = browser.site.page(`<ul>${Array.from({ length: elements / 5 }, item).join('')}</ul>`);
    const runs = [];
    for (let sample = 0; sample < samples; sample++) runs.push(await onFreshPage(ours, url, 'snapshot', '--full'));
    const memory = await workerMegabytes(browser);
    row(elements, ms(median(runs.map((run) => run.ms))), kilobytes(runs[0].bytes), `${memory.toFixed(1)} MB`);
  }
}
