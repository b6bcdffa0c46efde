// Names and completeness, measured on other people's pages where a copy of them lies beside the checkout.

import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { fileURLToPath } from 'node:url';
import { sharedBrowser } from './support/browser.js';
import { coverage } from './support/coverage.js';

const shared = process.env.TABWIRE_SHARED ?? fileURLToPath(new URL('../../shared', import.meta.url));
const folder = join(shared, 'wpt-accname');
const skip = !existsSync(folder) && `${folder} is not there; set TABWIRE_SHARED to the folder that holds it`;
const browser = skip ? undefined : sharedBrowser();

const CASES = `[...document.querySelectorAll('[data-expectedlabel]')].map((element, index) => {
  element.dataset.case = index;
  return [element.dataset.testname, element.dataset.expectedlabel];
})`;

test('get name gives at least 97% of the expected labels', { skip }, async (t) => {
  const cli = browser.sessionFor(t);
  const misses = [];
  let total = 0;
  for (const file of readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.html'))) {
    const html = readFileSync(join(folder, file), 'utf8').replace(/^<!doctype html>/i, '');
    await cli.ok('open', browser.site.page(html));
    for (const [index, [title, expected]] of (await cli.eval(CASES)).entries()) {
      const { name } = await cli.data('get', 'name', `[data-case="${index}"]`);
      total += 1;
      if (name !== expected) misses.push(`${file}: ${title}: ${JSON.stringify(name)}, not ${JSON.stringify(expected)}`);
    }
  }
  t.diagnostic([`${total - misses.length} of ${total}`, ...misses].join('\n'));
  assert.ok(total > 0 && misses.length <= total * 0.03, misses.join('\n'));
});

const pages = join(shared, 'pages');
const noPages = skip || (!existsSync(pages) && `${pages} is not there`);

test('a full snapshot keeps 99% of the words and of the named controls', { skip: noPages }, async (t) => {
  const cli = browser.sessionFor(t);
  const base = browser.site.folder('/pages/', pages);
  for (const file of readdirSync(pages).filter((name) => name.endsWith('.html'))) {
    await cli.ok('open', base + file);
    const { words, controls, missingWords, missingControls } = await coverage(browser, cli, base + file);
    assert.ok(words >= 0.99, `${file} lacks ${missingWords.slice(0, 50)}`);
    assert.ok(controls >= 0.99, `${file} lacks ${missingControls.slice(0, 50)}`);
  }
});
