// What a page's size costs the commands that are about a small part of it.

import { setTimeout as sleep } from 'node:timers/promises';
import { header, median, ms, pauseBefore, percent, row, times } from './figures.js';
import { madePage, realPages, SETTLE_MS } from './pages.js';

/** The same controls go at the top of every page, so that only the rest differs. */
const CONTROLS = `<div style="position: relative; z-index: 9999; background: white">
  <button id=probe-button onclick="this.nextElementSibling.textContent++">Probe button</button><b id=probe-count>0</b>
  <input id=probe-field aria-label="Probe field"></div>`;
const ADD_CONTROLS = `document.body.insertAdjacentHTML('afterbegin', ${JSON.stringify(CONTROLS)})`;

async function openWithControls(tool, url) {
  await tool.run('open', url);
  await tool.run('eval', ADD_CONTROLS);
  await sleep(SETTLE_MS);
}

async function medianMs(samples, run) {
  const taken = [];
  for (let sample = 0; sample < samples; sample++) {
    await sleep(pauseBefore(sample));
    taken.push(await run(sample));
  }
  return median(taken);
}

/** The median time of each command, by each kind of target. */
async function commandTimes({ ours, samples }, url) {
  await openWithControls(ours, url);
  const refOf = async (css) => Object.keys((await ours.cli.data('snapshot', css)).refs)[0];
  const targets = {
    ref: [await refOf('#probe-button'), await refOf('#probe-field')],
    CSS: ['#probe-button', '#probe-field'],
    role: ['role=button[name="Probe button"]', 'role=textbox[name="Probe field"]'],
  };
  const byKind = {};
  for (const [kind, [button, field]] of Object.entries(targets)) {
    byKind[kind] = [];
    for (const command of [() => ['get', 'text', button], () => ['click', button], (n) => ['fill', field, kind + n]]) {
      byKind[kind].push(await medianMs(samples * 3, async (sample) => (await ours.run(...command(sample))).ms));
    }
  }
  return byKind;
}

/** What the button's change costs the page's own thread, in layout and painting, with nothing of ours at work. */
const DRAWING_MS = `new Promise((resolve) => requestAnimationFrame(() => {
  const started = performance.now();
  document.querySelector('#probe-count').textContent++;
  scheduler.postTask(() => resolve(performance.now() - started), { priority: 'user-blocking' });
}))`;

async function drawingMs({ ours, samples }) {
  return medianMs(samples, async () => {
    // A background tab is drawn only for a while after an action.
    await ours.run('hover', '#probe-button');
    return ours.cli.eval(DRAWING_MS);
  });
}

/** Each time is followed by its ratio to the same command on an empty page. */
export async function large(bench) {
  const { site } = bench.browser;
  const pages = [['Empty', site.page('<p>')], ...realPages(bench), ['100,000 elements', madePage(site, 100_000)]];
  let empty;
  header('Page', 'Target', '`get text`', '`click`', '`fill`', 'Chrome draws the change');
  for (const [name, url] of pages) {
    const byKind = await commandTimes(bench, url);
    const drawing = ms(await drawingMs(bench));
    empty ??= byKind;
    for (const [kind, taken] of Object.entries(byKind)) {
      row(name, kind, ...taken.map((time, index) => `${ms(time)} (${times(time / empty[kind][index])})`), drawing);
    }
  }
}

/** Times `work` for both tools on each real page. The tool that waits shows a blank page. */
async function besidePeer(bench, what, work) {
  header(what, 'tabwire', 'agent-browser', 'As fast');
  for (const [name, url] of realPages(bench)) {
    const taken = [];
    for (const tool of [bench.ours, bench.peer]) {
      taken.push(await work(tool, url));
      await tool.run('open', 'about:blank');
    }
    row(name, ...taken.map(ms), times(taken[1] / taken[0]));
  }
}

export function changes(bench) {
  return besidePeer(bench, 'A default snapshot after one small change', async (tool, url) => {
    await openWithControls(tool, url);
    await tool.run('snapshot');
    return medianMs(bench.samples, async () => {
      await tool.run('eval', `document.querySelector('#probe-count').textContent++`);
      await sleep(SETTLE_MS);
      return (await tool.run('snapshot')).ms;
    });
  });
}

/** With no pause between the commands, so that work which is put off until after a reply counts too. */
export function arrival(bench) {
  return besidePeer(bench, '`open`, `snapshot` and a first `click`', (tool, url) =>
    medianMs(bench.samples, async () => {
      await tool.run('open', 'about:blank');
      const steps = [['open', url], ['eval', ADD_CONTROLS], ['snapshot'], ['click', '#probe-button']];
      let total = 0;
      for (const step of steps) total += (await tool.run(...step)).ms;
      return total;
    }),
  );
}

/** Each 20 ms it replaces, relabels or restyles 20 nodes. */
const CHURN = `{
  const items = document.getElementsByTagName('li');
  let count = 0;
  setInterval(() => {
    for (const end = count + 20; count < end; count++) {
      const item = items[(count * 37) % 200];
      if (count % 3 === 0) item.lastChild.replaceWith(item.lastChild.cloneNode(true));
      else if (count % 3 === 1) item.firstChild.firstChild.data = 'Item ' + count;
      else item.classList.toggle('odd');
    }
  }, 20);
}`;
const WATCH_MS = 3000;

/** The share of its main thread that a changing page uses, before it has been read and while it is kept. */
export async function observer({ browser, ours, samples }) {
  const busy = (url) =>
    browser.user.attachedTo(url, async (send) => {
      const read = async () => Object.fromEntries((await send('Performance.getMetrics')).metrics.map(Object.values));
      await send('Performance.enable');
      const before = await read();
      await sleep(WATCH_MS);
      const after = await read();
      return (after.TaskDuration - before.TaskDuration) / (after.Timestamp - before.Timestamp);
    });
  const shares = [[], []];
  for (let sample = 0; sample < samples; sample++) {
    const url = madePage(browser.site, 2000);
    await ours.run('open', url);
    await ours.run('eval', CHURN);
    shares[0].push(await busy(url));
    await ours.run('snapshot');
    shares[1].push(await busy(url));
  }
  await ours.run('open', 'about:blank');
  const [unread, kept] = shares.map(median);
  header('1,000 changes a second', 'Not read', 'Kept', 'The observer');
  row("The main thread's busy share", ...[unread, kept, kept - unread].map(percent));
}
