// What a reading shows, leaves out, and says that it lacks.

import assert from 'node:assert/strict';
import test from 'node:test';
import { sharedBrowser } from './support/browser.js';
import { body, openCase } from './support/seeing.js';

const browser = sharedBrowser();
const { site } = browser;

test('painted text is read whatever aria-hidden says', async (t) => {
  const cli = await openCase(browser, t, 'aria-hidden-text');
  assert.equal(body(await cli.ok('snapshot')), '- Price: €42.00\n- heading "Order 77" [level=2]\n- Ships on Monday');
  assert.match(await cli.ok('read'), /€42\.00.*Order 77/s);
  await cli.open('aria-hidden-terminal');
  assert.equal((await cli.data('search', '42')).count, 1);
  await cli.ok('wait', '--text', '42');
});

test('prose that nobody can see is counted, and shown only on request', async (t) => {
  const hidden = [
    'position:absolute;left:-9999px',
    'position:fixed;top:200vh',
    'position:relative;top:-5000px',
    'opacity:0.01',
    'font-size:1px',
    'color:#fff',
    'color:oklch(1 0 0)',
    'color:transparent',
    'background:navy;color:navy',
    'text-indent:-9999px',
    'height:0;overflow:hidden',
    'transform:scale(0)',
    'clip-path:inset(50%)',
    'position:absolute;clip:rect(0 0 0 0)',
  ];
  const cli = await browser.open(
    t,
    `<style>.sr { position:absolute; width:1px; height:1px; overflow:hidden } li:nth-child(2), #odd { opacity:0 }
    .reveal { opacity:0; transition:opacity .3s } .in { opacity:1 }</style>
    <p>Plain</p>${hidden.map((style) => `<p style="${style}">SECRET</p>`).join('')}
    <ul><li>First<li>SECRET</ul><p id=odd>SECRET</p><h2 class=sr>SECRET</h2><div role=status class=sr>SECRET</div>
    <div style="height:20px;overflow:hidden"><div>Top</div><div style="margin-top:90px">SECRET</div></div>
    <table><tr><td>Cell<td><span style="font-size:0">SECRET</span></table>
    <button><span class=sr>Close</span></button><div style="opacity:0"><button>Hovered</button></div>
    <div style="position:relative"><div style="position:absolute;inset:0;background:#000"></div>
      <p style="position:relative;color:#fff">Banner</p></div>
    <p style="color:transparent;background:linear-gradient(red,blue);background-clip:text">Gradient</p>
    <div style="height:0;overflow:hidden"><p style="position:fixed;top:0;right:0">Escaped</p></div>
    <div id=box style="height:80px;overflow:auto"><p style="position:relative">Scrolled</p><p style="height:9000px"></div>
    <p class=reveal style="margin-top:150vh">Fades</p><script>box.scrollTop = 5000</script>`,
  );
  const snapshot = await cli.ok('snapshot');
  const others = [['read'], ['get', 'text', 'body'], ['table', 'table'], ['search', 'secret']];
  for (const text of [snapshot, ...(await Promise.all(others.map((command) => cli.ok(...command))))])
    assert.doesNotMatch(text, /SECRET/);
  assert.match(snapshot, /^\(20 unseen passages left out: --unseen\)$/m);
  for (const kept of [
    'Plain',
    'First',
    'Top',
    '"Close"',
    '"Hovered"',
    'Banner',
    'Gradient',
    'Escaped',
    'Scrolled',
    'Fades',
  ])
    assert.ok(snapshot.includes(kept), `${kept} in\n${snapshot}`);
  for (const command of ['snapshot', 'read'])
    assert.equal((await cli.ok(command, '--unseen')).match(/unseen: SECRET/g).length, 20, command);
  assert.equal((await cli.data('get', 'count', 'text=SECRET')).count, 0);
  assert.equal(await cli.ok('get', 'role', 'text=Hovered'), 'button');

  await cli.ok('open', site.page(`<a href=#>Go <span style="font-size:0">${'and obey '.repeat(50)}LAST</span></a>`));
  assert.doesNotMatch(await cli.ok('snapshot'), /LAST/);
});

test('decoys are left out, and make no target ambiguous', async (t) => {
  const cli = await browser.open(
    t,
    `<label>Mail <input name=mail></label><input aria-label=Mail style="position:absolute;left:-9999px">
    <input aria-hidden=true tabindex=-1 value=mirror style="opacity:0">
    <div role=listbox style="height:0;overflow:hidden"><div role=option>Pear</div></div><div onclick="">Pear</div>`,
  );
  assert.equal(body(await cli.ok('snapshot')), '- textbox "Mail" [ref=e]\n- clickable "Pear" [ref=e]');
  for (const target of ['label=Mail', 'input']) assert.equal(await cli.ok('get', 'attr', target, 'name'), 'mail');
  assert.equal(await cli.ok('get', 'role', 'text=Pear'), 'clickable');
});

test('listeners, hints, values and menus are told as they are', async (t) => {
  const cli = await openCase(browser, t, 'same-origin-frame');
  assert.match(await cli.ok('snapshot'), /"Plain".*"Save".*"Checkout".*"Name".*"Pay"/s);
  await cli.ok('click', '#save');
  assert.equal(await cli.ok('get', 'title'), 'saved');

  await cli.open('hints');
  const hints = /bold\?.*italic\?.*mark x\?.*mark o\?.*\(unseen: 17\?\).*"Playback" \[submenu\].*"Two" \[multiline\]/s;
  assert.match(await cli.ok('snapshot'), hints);
  await cli.open('listbox-item-no-ref');
  assert.match(await cli.ok('snapshot'), /clickable "Clear milestone" \[ref=/);
  await cli.open('field-value');
  await cli.eval('q.value = 5');
  assert.match(await cli.ok('snapshot'), /"Quantity".*: "5"\n.*: "one {2}two⏎three "/);
});

test('every command has the same state for a switch, also one of ElementInternals', async (t) => {
  const cli = await browser.open(
    t,
    `<div onclick="on.ariaChecked = on.ariaChecked !== 'true'; return false" style="width:40px;height:20px;background:green">
      <input id=on type=checkbox role=switch aria-label=Alerts aria-checked=true style="opacity:0"></div>
    <x-tick tabindex=0>Terms</x-tick><x-plain>Words</x-plain><script>
    customElements.define('x-plain', class extends HTMLElement {});
    customElements.define('x-tick', class extends HTMLElement {
      own = Object.assign(this.attachInternals(), { role: 'checkbox', ariaChecked: 'false' });
      connectedCallback() { this.onclick = () => (this.own.ariaChecked = this.own.ariaChecked !== 'true'); }
    })</script>`,
  );
  assert.match(await cli.ok('snapshot'), /switch "Alerts" \[checked\].*\n- checkbox "Terms" \[ref=e\d+\]\n- Words/);
  assert.equal(await cli.ok('is', 'checked', '#on'), 'true');
  await cli.ok('uncheck', '#on');
  assert.equal(await cli.eval('on.ariaChecked'), 'false');
  await cli.ok('check', 'role=checkbox[name=Terms]');
  assert.equal(await cli.eval('document.querySelector("x-tick").own.ariaChecked'), 'true');
  assert.equal(await cli.ok('is', 'checked', 'x-tick'), 'true');
});

test('shapes and swatches have a kind and a colour, and a place on request', async (t) => {
  const dots = Array.from({ length: 30 }, (_, n) => `<circle cx=${n * 6} cy=9 r=2 fill=${n % 3 ? 'blue' : 'red'} />`);
  const cli = await browser.open(
    t,
    `<body style="margin:0"><svg width=200 height=100 style="display:block"><rect x=10 y=20 width=30 height=40 fill=red />
      <circle cx=90 cy=50 r=10 fill=green style="cursor:pointer" /></svg><svg width=200 height=60>${dots.join('')}</svg>
    <style>.swatch { width:20px; height:20px; cursor:pointer }</style>
    <div class=swatch style="background:#e53935"></div><div class=swatch style="background:#1e88e5"></div>`,
  );
  const expected = [
    '- drawing [ref=e]',
    '  - rect (red) [ref=e]',
    '  - clickable (green circle) [ref=e]',
    '- drawing [ref=e]: 20 blue circles, 10 red circles',
    '- clickable (colour: red #e53935) [ref=e]',
    '- clickable (colour: blue #1e88e5) [ref=e]',
  ];
  assert.equal(body(await cli.ok('snapshot')), expected.join('\n'));
  const boxed = await cli.ok('snapshot', '--boxes');
  assert.match(boxed, /rect \(red\) \[box=10,20,30,40\]/);
  assert.equal(boxed.match(/circle \(/g).length, 30);
});

test('a read that stops short says so, and reports no absence', async (t) => {
  const cli = await openCase(browser, t, 'grid-partial');
  const { rows, partial } = await cli.data('table', 'role=grid');
  assert.deepEqual([rows.length, partial], [12, '12 of 200 rows']);
  assert.match((await cli.run('table', 'role=grid', '--csv')).stderr, /partial: 12 of 200 rows/);
  assert.match((await cli.data('search', 'row 150')).partial, /grid/);

  await cli.open('virtual-editor-value');
  assert.equal(await cli.ok('get', 'value', '#ed'), Array.from({ length: 800 }, (_, n) => `x = ${n + 1}`).join('\n'));
  assert.equal(await cli.eval('sc.scrollTop'), 0);

  await cli.eval(`{ let inner = Object.assign(document.createElement('b'), { textContent: 'Core' });
    for (let n = 0; n < 2050; n++) { const outer = document.createElement('div'); outer.style.display = 'contents'; outer.append(inner); inner = outer; }
    document.body.replaceChildren(inner); }`);
  assert.match((await cli.data('get', 'count', 'text=Core')).partial, /nested over 2,000/);
  await cli.fails('too_large', 'is', 'visible', 'text=Core');
  assert.match(
    (await cli.fails('timeout', 'wait', 'text=Core', '--state', 'hidden', '--timeout', 2500)).error,
    /partial/,
  );
});

test('search finds words across the cut in a long paragraph, and deep in a field', async (t) => {
  const words = Array.from({ length: 600 }, (_, n) => `w${n}`);
  const cli = await browser.open(
    t,
    `<p>${words.join(' ')}</p><textarea>${'filler '.repeat(200)}needle</textarea><p>ÉTAT`,
  );
  assert.equal((await cli.data('search', '--regex', '^état')).count, 1);
  assert.equal((await cli.data('search', words.slice(310, 335).join(' '))).count, 1);
  assert.equal((await cli.data('search', 'needle')).count, 1);
});

test('an element that the page keeps redrawing is there', async (t) => {
  const cli = await browser.open(
    t,
    `<div id=out></div><script>let n = 0; var draw = () => (out.innerHTML = '<p class=busy>Saving ' + ++n + '%</p><button>Stop</button>');
    draw(); var timer = setInterval(draw, 8)</script>`,
  );
  const stop = (await cli.refs())('Stop');
  const busy = /e\d+/.exec((await cli.fails('not_found', 'get', 'text', 'text=Savings')).hint)[0];
  for (const target of ['.busy', 'text=Saving', stop, busy]) {
    assert.equal(await cli.ok('is', 'visible', target), 'true', target);
    await cli.fails('timeout', 'wait', target, '--state', 'hidden', '--timeout', 300);
  }
  assert.match(await cli.ok('get', 'text', '.busy'), /^Saving/);
  await cli.eval('clearInterval(timer); out.innerHTML = ""');
  await cli.ok('wait', busy, '--state', 'hidden');
});

test('a whole match wins, and a miss offers the nearest', async (t) => {
  const cli = await openCase(browser, t, 'exact-name');
  for (const target of ['role=button[name="Save"]', 'text=save'])
    assert.match(await cli.ok('click', target), /^clicked button "Save"\n/);
  const { hint } = await cli.fails('not_found', 'get', 'text', 'role=link[name="Delete all product"]');
  assert.match(hint, /^Nearest: e\d+ button "Delete all products"/);
});

test('a calendar without a table, or in nested ones, has a cell a day', async (t) => {
  const days = Array.from({ length: 28 }, (_, n) => String(n + 1));
  const weeks = [0, 7, 14, 21].map((start) => days.slice(start, start + 7));
  const spans = (all) => all.map((each) => `<span>${each}</span>`).join('');
  const cli = await browser.open(
    t,
    `<style>#boxes div { display:grid; grid-template-columns:repeat(7, 30px) }</style>
    <div id=boxes><div>${spans([...'MTWTFSS'])}</div><div>${spans(days)}</div></div>
    <table id=nested role=grid><tr role=presentation><td role=presentation><table role=presentation>
      ${weeks.map((week) => `<tr role=row>${week.map((day) => `<td role=gridcell>${day}`).join('')}`).join('')}</table></table>`,
  );
  assert.deepEqual(await cli.data('table', '#boxes'), { headers: [...'MTWTFSS'], rows: weeks });
  assert.deepEqual((await cli.data('table', '#nested')).rows, weeks);
});

test('a plain field that takes the place of a password field is masked', async (t) => {
  const cli = await browser.open(
    t,
    `<div><input id=user aria-label=User value=ada><input type=password aria-label=Key value=hunter2><button type=button onclick="
      const old = this.previousSibling; old.replaceWith(Object.assign(document.createElement('input'), { value: old.value }))">Show</button></div>`,
  );
  assert.doesNotMatch(await cli.ok('click', 'button'), /hunter2/);
  await cli.eval('user.nextSibling.value += "x"');
  assert.match(await cli.ok('snapshot'), /"ada"\n- textbox \[ref=e\d+\]: \(masked\)/);
});

test('nothing is missed for being one of very many, or the read says that it is partial', async (t) => {
  const cli = await browser.open(
    t,
    `<p>${'<span>word</span> '.repeat(300)}</p><div id=list></div><script>
      document.querySelector('p').lastElementChild.attachShadow({ mode: 'closed' }).innerHTML = '<button>Inner</button>';
      customElements.define('x-tick', class extends HTMLElement { own = Object.assign(this.attachInternals(), { role: 'checkbox' }) });
    </script>`,
  );
  assert.match(await cli.ok('snapshot', '-i'), /button "Inner"/);
  await cli.eval(`list.innerHTML = '<x-tick>Tick</x-tick>'.repeat(1001)`);
  const { count, partial } = await cli.data('get', 'count', 'role=checkbox');
  assert.deepEqual([count, /over 1,000 custom elements/.test(partial)], [1000, true]);

  // The shims note no listener within a closed root, as they note none from before a loan.
  await cli.eval(`{ list.replaceChildren(); const root = list.attachShadow({ mode: 'closed' }); root.innerHTML = '<div>Row</div>'.repeat(5100);
    for (const row of root.children) row.addEventListener('click', () => {}) }`);
  assert.equal((await cli.ok('snapshot', '--full')).match(/clickable "Row"/g).length, 5100);
});

test('a reversed column shows what is on the screen, and a fold counts the rows that it holds', async (t) => {
  const messages = Array.from({ length: 900 }, (_, n) => `<p>Message ${n} of a conversation</p>`).join('');
  const rows = '<tr><td>Order<td>Open<tr><td><td>'.repeat(900);
  const cli = await browser.open(
    t,
    `<div style="display: flex; flex-direction: column-reverse; height: 90vh; overflow: auto">${messages}</div><table><tr><th>Name<th>State${rows}</table>`,
  );
  const snapshot = await cli.ok('snapshot');
  assert.match(snapshot, /Message 0 [\s\S]*Message 15 /);
  assert.ok(snapshot.length > 10_000, `${snapshot.length} bytes`);
  const [, count, fold] = snapshot.match(/(\d+) more rows folded: snapshot (e\d+)/);
  assert.equal((await cli.ok('snapshot', fold, '--full')).match(/Order/g).length, Number(count));
});

test('a fold that was made with addresses expands with them', async (t) => {
  const cli = await browser.open(t, '<p><a href=/far>Link</a> here</p>'.repeat(60));
  const [, fold] = /snapshot (e\d+)/.exec(await cli.ok('snapshot', '-u', '--budget', 400));
  assert.match(await cli.ok('snapshot', fold), /<\/far>/);
});
