// A large page is kept between commands. Whatever changes, it must print what a fresh walk prints.
// TABWIRE_SEEDS=FIRST-LAST tries other seeds.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { runInNewContext } from 'node:vm';
import { sharedBrowser } from './support/browser.js';
import { Controls } from './support/controls.js';
import { eventually } from './support/eventually.js';

const browser = sharedBrowser();
const { site } = browser;
const SCRIPT = readFileSync(new URL('fixtures/changing-page.js', import.meta.url), 'utf8');
const [FIRST, LAST] = (process.env.TABWIRE_SEEDS ?? '1-2').split('-').map(Number);
const STEPS = 40;

/** Runs a function in the extension's world of the page at `url`. */
function inOurWorld(url, func) {
  return browser.user.inWorker(`chrome.tabs.query({}).then(async (tabs) => {
    const tabId = tabs.find((tab) => tab.url.startsWith(${JSON.stringify(url)})).id;
    return (await chrome.scripting.executeScript({ target: { tabId }, func: ${func} }))[0].result;
  })`);
}

/** Returns a function that gives how many elements' styles were asked for since its last call. */
async function countStyles(url) {
  await inOurWorld(url, () => {
    const real = getComputedStyle;
    globalThis.styled = 0;
    globalThis.getComputedStyle = (...values) => ++globalThis.styled && real(...values);
  });
  return () => inOurWorld(url, () => [globalThis.styled, Object.assign(globalThis, { styled: 0 })][0]);
}

function foreignSheet(name, css) {
  const headers = { 'content-type': 'text/css', 'cache-control': 'no-store' };
  return site.route(`/${name}.css`, (_, response) => response.writeHead(200, headers).end(css), '127.0.0.1');
}

/** A snapshot with addresses is always a walk of its own, and leaves the kept page as it is. */
async function keptAndFresh(cli) {
  const kept = await cli.ok('snapshot', '--full');
  const fresh = await cli.ok('snapshot', '--full', '-u');
  return [kept, fresh].map((text) =>
    text
      .replace(/(- iframe.*?\[ref=e\d+\]).*/, '$1')
      .split('\n')
      .slice(1),
  );
}

for (let seed = FIRST; seed <= LAST; seed++) {
  test(`after random changes the kept page prints what a fresh walk does (seed ${seed})`, async (t) => {
    const css = runInNewContext(`${SCRIPT}; window.makePage(${seed}, 8)`, {
      window: {},
      CSS: { escape: (name) => name.replace(':', '\\:') },
    });
    const made = (own) => `<script>${SCRIPT}; makePage(${own})</script>`;
    const frame = site.page(`<!doctype html><body>${made(seed + 1000)}`);
    const link = `<link rel=stylesheet href="${foreignSheet(`seed-${seed}`, css)}">`;
    const url = site.page(`<!doctype html>${link}<body><iframe src="${frame}"></iframe>${made(seed)}`);
    const cli = browser.sessionFor(t);
    await cli.ok('open', url);
    await cli.ok('snapshot');

    const done = [];
    for (let step = 0; step < STEPS; step++) {
      if (step % 4 === 3) await cli.ok('mouse', 'move', 20 + ((step * seed * 37) % 200), (step * 53 + seed * 11) % 700);
      else if (step === 30) await cli.ok('set', 'viewport', 800, 700);
      else done.push(await cli.eval(step % 4 ? 'change()' : '[change(), change(), change()].join()'));
      // Chrome moves the hover a moment after a change has moved the page. What is stale stays so.
      let [kept, fresh] = await keptAndFresh(cli);
      for (let tries = 0; tries < 2 && String(kept) !== String(fresh); tries++) [kept, fresh] = await keptAndFresh(cli);
      const at = fresh.concat('').findIndex((line, index) => line !== (kept[index] ?? ''));
      const around = (lines) => lines.slice(Math.max(0, at - 2), at + 4).join('\n');
      assert.equal(
        at,
        -1,
        `step ${step}, after ${done.slice(-2).join('; ')}:\n${around(kept)}\nis not\n${around(fresh)}`,
      );
    }
    // The first gives the folds their refs, whose length counts against the budget.
    await cli.ok('snapshot', '--budget', 2000);
    const onScreen = await cli.ok('snapshot', '--budget', 2000);
    await inOurWorld(url, () => globalThis.tabwire.collector.forget());
    assert.equal(onScreen, await cli.ok('snapshot', '--budget', 2000));
  });
}

const ROWS = Array.from({ length: 1500 }, (_, n) => `<li><b>Order ${n}</b> <button>Open ${n}</button>`).join('');

test('a command reads only what has changed, and its account tells of a change far off the screen', async (t) => {
  const css = 'body:has(#far.done) #note, #go:hover + #hint { display: block } #note, #hint { display: none }';
  const url = site.page(`<!doctype html><link rel=stylesheet href="${foreignSheet('orders', css)}">
    <button id=go onclick="far.className = 'done'; far.firstChild.data = 'Sent'; document.body.append(new Image());
      document.body.style.overflow = 'hidden'; list.ariaHidden = true">Go</button>
    <p id=hint>Sends it</p><input aria-label=Note><ul id=list>${ROWS}</ul><p id=far>Draft</p><p id=note>All done</p>`);
  const cli = browser.sessionFor(t);
  await cli.ok('open', url);
  await cli.ok('snapshot');
  const styled = await countStyles(url);

  const account = await cli.ok('click', '#go');
  for (const line of ['+ Sends it', '- Draft', '+ Sent', '+ All done']) assert.ok(account.includes(line), account);
  await cli.ok('fill', 'role=textbox[name=Note]', 'tea');
  assert.equal(await cli.ok('get', 'text', 'text=Order 1499'), 'Order 1499');
  assert.match(await cli.ok('snapshot'), /textbox "Note" \[ref=e\d+\]: "tea"/);
  const count = await styled();
  assert.ok(count > 0 && count < 500, `${count} styles were read on a page of 4,500 elements`);
  assert.equal(site.requests.filter((request) => request.url === '/orders.css').length, 1);
});

test('a lent page, which no shim saw load, shows its listeners and what it does with a rule that it holds', async (t) => {
  const url =
    site.page(`<style>#secret { color: black }</style><p id=secret>Here</p><div id=card>Card</div><ul>${ROWS}</ul>
    <script>window.held = document.styleSheets[0].cssRules[0].style; card.addEventListener('click', () => {})</script>`);
  const id = await browser.user.openTab(url);
  t.after(() => browser.user.inWorker(`chrome.tabs.remove(${id}).catch(() => {})`));
  const cli = browser.sessionFor(t);
  await Promise.all([cli.ok('tab', 'request', 'Yours'), new Controls(browser).answer(cli, 'Lend')]);
  assert.match(await cli.ok('snapshot'), /- Here\n- clickable "Card"/);
  await cli.eval('held.display = "none"');
  assert.equal(await cli.ok('diff', 'snapshot'), '- Here');
});

test('the observer leaves with the debugger', async (t) => {
  const url = site.page(`<ul>${ROWS}</ul>`);
  const cli = browser.sessionFor(t);
  await cli.ok('open', url);
  await inOurWorld(url, () => {
    const { observe, disconnect } = MutationObserver.prototype;
    globalThis.observers = new Set();
    Object.assign(MutationObserver.prototype, {
      observe(root, options) {
        if (options.attributeOldValue) globalThis.observers.add(this);
        observe.call(this, root, options);
      },
      disconnect() {
        globalThis.observers.delete(this);
        disconnect.call(this);
      },
    });
    globalThis.tabwire.collector.forget();
  });
  const observers = () => inOurWorld(url, () => globalThis.observers.size);
  await cli.ok('snapshot');
  assert.equal(await observers(), 1);
  await cli.ok('tab', 'give');
  await eventually(async () => (await observers()) === 0, 'the observer to leave');
});

test('a hidden label names its control once, however many elements around it are referred to', async (t) => {
  const cli = await browser.open(
    t,
    `<div id=outer hidden><p id=inner><label for=field>Town</label></p></div>
    <input id=field><input aria-labelledby=inner><input aria-labelledby=outer>`,
  );
  assert.equal(await cli.ok('get', 'name', '#field'), 'Town');
});
