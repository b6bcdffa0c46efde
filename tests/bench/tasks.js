// Whole tasks, done with each tool as a careful agent would do them.

import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { header, median, ms, row } from './figures.js';

const ARTICLES = ['Tides', 'Lichen', 'Comets', 'Glaciers', 'Bees'];

function formPage(site) {
  const field = (label, id = `f${randomUUID()}`) => `<label for=${id}>${label}</label><input id=${id}>`;
  const greet = "event.preventDefault(); done.textContent = 'Saved ' + this[0].value + ' in ' + this[1].value";
  return site.page(
    `<title>Form</title><form onsubmit="${greet}">${field('Fruit')}${field('Town')}<button>Save</button></form><p id=done>`,
  );
}

/** Its rows are reused: after 350 ms each shows another article. */
function listPage(site) {
  const articles = ARTICLES.map((name) => [name, site.page(`<title>${name}</title><h1>${name}</h1>`)]);
  return site.page(`<title>List</title><ul>${'<li><a></a>'.repeat(articles.length)}</ul><script>
    const show = (list) => document.querySelectorAll('a').forEach((a, n) => ([a.textContent, a.href] = list[n]));
    const articles = ${JSON.stringify(articles)};
    show(articles);
    setTimeout(() => show(articles.reverse()), 350);
  </script>`);
}

/** Finds a ref in either tool's snapshot. */
function refOf(snapshot, name) {
  const [, listed, inline] = snapshot.match(new RegExp(`"${name}"[^\\n]*?ref=(e\\d+)|\\[${name}\\]\\(@?(e\\d+)`));
  return `@${listed ?? inline}`;
}

/** `reports` is whether the tool's actions say what they did. Without that, an agent has to look. */
const PARTS = {
  async 'A form with random ids'(run, site, reports) {
    await run('open', formPage(site));
    const snapshot = await run('snapshot');
    await run('fill', refOf(snapshot, 'Fruit'), 'apple');
    await run('fill', refOf(snapshot, 'Town'), 'Nelson');
    const account = await run('click', refOf(snapshot, 'Save'));
    assert.match(reports ? account : await run('snapshot'), /Saved apple in Nelson/);
  },
  async 'A list that reorders'(run, site, reports) {
    await run('open', listPage(site));
    await run('wait', 400);
    const account = await run('click', refOf(await run('snapshot'), 'Lichen'));
    assert.match(reports ? account : await run('snapshot'), /Lichen/);
  },
  async 'Screenshots at two sizes'(run) {
    for (const [width, height] of [
      [1440, 900],
      [390, 844],
    ]) {
      await run('set', 'viewport', width, height);
      await run('screenshot', `./${width}.png`);
    }
  },
};

/** Runs `work` with a `run` that counts, and returns the medians of the counts. */
async function tally(tool, samples, work) {
  const totals = [];
  for (let sample = 0; sample < samples; sample++) {
    const total = { commands: 0, bytes: 0, ms: 0 };
    await work(async (...args) => {
      const done = await tool.run(...args);
      Object.assign(total, { commands: total.commands + 1, bytes: total.bytes + done.bytes, ms: total.ms + done.ms });
      return done.text;
    });
    totals.push(total);
  }
  return ['commands', 'bytes', 'ms'].map((name) => median(totals.map((total) => total[name])));
}

export async function tasks({ browser: { site }, ours, peer, samples }) {
  header('Part', 'Tool', 'Commands', 'Bytes', 'Time');
  for (const [name, part] of Object.entries(PARTS)) {
    for (const tool of [ours, peer]) {
      const [commands, bytes, time] = await tally(tool, samples, (run) => part(run, site, tool === ours));
      row(name, tool.name, commands, bytes, ms(time));
    }
  }
  await ours.run('close');
}

export async function script({ browser: { site, folder }, ours, peer, samples }) {
  const names = ['a', 'b', 'c', 'd', 'e', 'f'];
  const fields = names.map((name) => `<input id=${name} aria-label=${name}>`).join('');
  const url = site.page(
    `${fields}<input id=ok type=checkbox><button onclick="out.textContent = f.value + ok.checked">Go</button><p id=out>`,
  );
  const steps = [
    ['open', url],
    ...names.map((name) => ['fill', `#${name}`, name]),
    ['check', '#ok'],
    ['click', 'button'],
    ['get', 'text', '#out'],
  ];
  const source = `await page.goto(${JSON.stringify(url)});
    for (const name of ${JSON.stringify(names)}) await page.locator('#' + name).fill(name);
    await page.locator('#ok').check();
    await page.locator('button').click();
    console.log(await page.locator('#out').innerText());`;
  const file = join(folder, 'ten-steps.js');
  writeFileSync(file, source);
  header('Ten steps', 'Commands', 'Bytes', 'Time');
  for (const [name, tool, commands] of [
    ['tabwire, one script', ours, [['run', file]]],
    ['tabwire, ten commands', ours, steps],
    ['agent-browser, ten commands', peer, steps],
  ]) {
    const [count, bytes, time] = await tally(tool, samples, async (run) => {
      let last;
      for (const command of commands) last = await run(...command);
      assert.equal(last, 'ftrue');
    });
    row(name, count, bytes, ms(time));
  }
}
