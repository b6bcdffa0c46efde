// In a browser of its own, so that no earlier page counts towards the worker's size.

import assert from 'node:assert/strict';
import test from 'node:test';
import { sharedBrowser } from './support/browser.js';
import { eventually } from './support/eventually.js';
import { workerMegabytes } from './support/memory.js';

const browser = sharedBrowser();
const { site } = browser;

test("a huge page's memory goes with its tab, and other tabs' refs stay", async (t) => {
  const cli = await browser.open(t, `<button onclick="document.title = 'Pressed'">Keep</button>`);
  const [ref] = Object.keys((await cli.data('snapshot')).refs);
  const before = await workerMegabytes(browser);
  await cli.ok(
    'tab',
    'new',
    site.page('<li><h3>Item</h3><p>About <a href=#a>it</a></p><button>Add</button>'.repeat(9000)),
  );
  await cli.ok('snapshot', '--full');
  assert.ok((await workerMegabytes(browser)) > before + 15, 'the page is too small to tell');
  await cli.ok('tab', 'close');
  await eventually(async () => (await workerMegabytes(browser)) < before + 8, 'the memory to be given back');
  await cli.ok('click', ref);
  assert.equal(await cli.eval('document.title'), 'Pressed');
});
