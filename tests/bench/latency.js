// Whole commands on a small page.

import { setTimeout as sleep } from 'node:timers/promises';
import { residentMegabytes } from '../support/memory.js';
import { header, median, ms, pauseBefore, row, times } from './figures.js';

const PAGE = `<title>Orders</title><h1>Orders</h1><nav><a href="#a">Open</a> <a href="#b">Shipped</a></nav>
  <label>Find <input></label><button id=add onclick="count.textContent++">Add</button><p>Orders: <b id=count>0</b>`;

const CASES = [
  ['`get title`', [['get', 'title']]],
  ['`snapshot`', [['snapshot']]],
  ['`screenshot`', [['screenshot', './small.png']]],
  ['`click` with its account, against `click` and `snapshot`', [['click', '#add']], [['click', '#add'], ['snapshot']]],
  ['`fill`, likewise', [['fill', 'input', 'tea']], [['fill', 'input', 'tea'], ['snapshot']]],
];

export async function latency({ browser, ours, peer, samples }) {
  const url = browser.site.page(PAGE);
  for (const tool of [ours, peer]) await tool.run('open', url);
  // The peer's viewport is set to ours, so that both picture as many pixels.
  await peer.run('set', 'viewport', ...(await ours.cli.eval('[innerWidth, innerHeight]')));
  header('Command', 'tabwire', 'agent-browser', 'Ratio');
  for (const [name, ourSteps, peerSteps = ourSteps] of CASES) {
    const taken = [[], []];
    for (let sample = 0; sample < samples * 12; sample++) {
      for (const [side, [tool, steps]] of [
        [ours, ourSteps],
        [peer, peerSteps],
      ].entries()) {
        await sleep(pauseBefore(sample));
        let total = 0;
        for (const step of steps) total += (await tool.run(...step)).ms;
        taken[side].push(total);
      }
    }
    const [own, theirs] = taken.map(median);
    row(name, ms(own), ms(theirs), times(own / theirs));
  }
  console.log(`\nThe idle host is ${residentMegabytes(browser.host().hostPid).toFixed(1)} MB resident.`);
}
