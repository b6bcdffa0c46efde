// Snapshots of real pages, and of made pages that grow.

import { setTimeout as sleep } from 'node:timers/promises';
import { coverage } from '../support/coverage.js';
import { workerMegabytes } from '../support/memory.js';
import { geometricMean, header, kilobytes, median, ms, percent, row, times } from './figures.js';
import { madePage, realPages, SETTLE_MS } from './pages.js';

async function onFreshPage(tool, url, ...command) {
  await tool.run('open', 'about:blank');
  await tool.run('open', url);
  await sleep(SETTLE_MS);
  return tool.run(...command);
}

/** A command that comes at once calls off the reading that would follow `open`. */
async function onUnreadPage(tool, url, ...command) {
  await tool.run('open', 'about:blank');
  await tool.run('open', url);
  await tool.run('get', 'title');
  await sleep(SETTLE_MS);
  return tool.run(...command);
}

export async function snapshots(bench) {
  const { browser, ours, peer, samples } = bench;
  const pages = realPages(bench);
  const measures = ['agent-browser', '`--full`', 'Default', '`--full`, not read ahead'];
  header('Page', ...measures, 'Its bytes', '`--full` bytes', 'Words kept', 'Controls kept');
  const ratios = { full: [], budget: [], unread: [], bytes: [] };
  for (const [name, url] of pages) {
    const runs = { theirs: [], budget: [], unread: [], full: [] };
    for (let sample = 0; sample < samples; sample++) {
      runs.theirs.push(await onFreshPage(peer, url, 'snapshot'));
      await peer.run('open', 'about:blank');
      runs.budget.push(await onFreshPage(ours, url, 'snapshot'));
      runs.unread.push(await onUnreadPage(ours, url, 'snapshot', '--full'));
      runs.full.push(await onFreshPage(ours, url, 'snapshot', '--full'));
    }
    const [theirs, budget, unread, full] = Object.values(runs).map((each) => ({
      ms: median(each.map((run) => run.ms)),
      bytes: each[0].bytes,
    }));
    const kept = await coverage(browser, ours.cli, url);
    ratios.full.push(theirs.ms / full.ms);
    ratios.budget.push(theirs.ms / budget.ms);
    ratios.unread.push(theirs.ms / unread.ms);
    ratios.bytes.push(full.bytes / theirs.bytes);
    const sizes = [theirs.bytes, full.bytes].map(kilobytes);
    row(
      name,
      ...[theirs, full, budget, unread].map((each) => ms(each.ms)),
      ...sizes,
      percent(kept.words),
      percent(kept.controls),
    );
  }
  const [full, budget, unread, bytes] = Object.values(ratios).map(geometricMean);
  console.log(`\nGeometric means: --full is ${times(full)} as fast, with ${bytes.toFixed(2)} of the bytes;`);
  console.log(`the default snapshot is ${times(budget)} as fast, and --full with no reading ahead ${times(unread)}.`);
}

/** Sizes go from small to large in a fresh worker, so that no page's memory counts for a smaller one. */
export async function growth({ browser, ours, samples }) {
  await browser.quit();
  await browser.launch();
  await ours.run('open', browser.site.page('<button>Small</button>'));
  await ours.run('snapshot');
  const idle = await workerMegabytes(browser);
  await ours.run('tab', 'new');
  header('Elements', '`snapshot --full`', 'Printed', "The worker's memory");
  for (const elements of [10_000, 100_000]) {
    const url = madePage(browser.site, elements);
    const runs = [];
    for (let sample = 0; sample < samples; sample++) runs.push(await onUnreadPage(ours, url, 'snapshot', '--full'));
    const memory = await workerMegabytes(browser);
    row(elements, ms(median(runs.map((run) => run.ms))), kilobytes(runs[0].bytes), `${memory.toFixed(1)} MB`);
  }
  await ours.run('tab', 'close');
  await sleep(60_000);
  const after = await workerMegabytes(browser);
  console.log(
    `\nThe worker had ${idle.toFixed(1)} MB before, and ${after.toFixed(1)} MB a minute after the tab closed.`,
  );
}
