// Unmodified Lighthouse on the endpoint that `get cdp-url` names. It is too large for the default run:
//
//   npm install --prefix tests/lighthouse && node --test tests/lighthouse/audit.test.js

import assert from 'node:assert/strict';
import test from 'node:test';
import lighthouse from 'lighthouse';
import puppeteer from 'puppeteer-core';
import { sharedBrowser } from '../support/browser.js';

const browser = sharedBrowser();
const { site } = browser;

test('Lighthouse scores every category, as the signed-in user', async (t) => {
  const padding = '        // A comment that a minifier would remove.\n'.repeat(1000);
  site.route('/app.js', (_, response) =>
    response
      .writeHead(200, { 'content-type': 'text/javascript' })
      .end(`${padding}for (const end = Date.now() + 400; Date.now() < end; );`),
  );
  site.route('/robots.txt', (_, response) => response.end('Nonsense: yes'));
  const url = site.page('<title>Shop</title><h1>Shop</h1><img src=/none.png><script src=/app.js></script>', {
    path: '/shop',
  });
  const cli = await browser.open(t, '<script>localStorage.kept = "yes"</script>', {
    headers: { 'set-cookie': 'who=ada' },
  });

  const connected = await puppeteer.connect({
    browserWSEndpoint: await cli.ok('get', 'cdp-url'),
    defaultViewport: null,
  });
  t.after(() => connected.disconnect());
  const { lhr } = await lighthouse(url, {}, undefined, await connected.newPage());

  assert.equal(lhr.runtimeError, undefined);
  const failed = Object.values(lhr.audits).filter(({ scoreDisplayMode }) => scoreDisplayMode === 'error');
  assert.deepEqual(failed.map(({ id }) => id).sort(), ['bf-cache', 'script-treemap-data', 'unused-javascript']);
  for (const { id, score } of Object.values(lhr.categories)) assert.ok(score > 0, id);
  for (const id of ['image-alt', 'robots-txt', 'unminified-javascript']) assert.ok(lhr.audits[id].score < 1, id);
  assert.ok(lhr.audits['mainthread-work-breakdown'].numericValue > 300);
  assert.ok(lhr.audits['speed-index'].numericValue > 0);
  assert.match(site.requests.find((request) => request.url === '/shop').headers.cookie, /who=ada/);
  assert.equal((await cli.data('eval', 'localStorage.kept', '--tab', 't1')).result, 'yes');
});
