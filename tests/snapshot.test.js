import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { sharedBrowser } from './support/browser.js';
import { eventually } from './support/eventually.js';
import { body } from './support/seeing.js';

const browser = sharedBrowser();
const { site } = browser;

const foldsOf = (text) => [...text.matchAll(/snapshot (e\d+)/g)].map((match) => match[1]);
const lines = (...each) => each.join('\n');

test('a snapshot has no wrappers and says nothing twice', async (t) => {
  const cli = await browser.open(
    t,
    `<title>Orders</title><style>.new::before { content: "New " } .glyph::before { content: "\\e901" }</style>
    <nav aria-label=Main><ul><li><a href=/a aria-current=page>Home</a><li><a href=/b class=new>Offers</a></ul></nav>
    <div><div><h1>Orders</h1></div></div>
    <form><input name=firstChild aria-label=First><input name=localName type=hidden><input name=nextSibling type=hidden>
      <fieldset><legend>Ship to</legend><label>Street <input value="1 Elm" required></label></fieldset>
      <input id=gift type=checkbox checked><label for=gift>Gift</label>
      <select aria-label=Size><option>S<option selected>M</select><button disabled>Pay</button></form>
    <p>Two orders need <a href=/x>your <b>attention</b></a> today.
    <table><tr><th>Order<th>Total<th><tr><td>1042<td>€18 | net<td><button>Refund</button></table>
    <button><i class="fa fa-printer"></i></button><button><i class="glyph icon-trash"></i></button>
    <div id=card>Listens</div><div style="cursor:pointer"><b>Points</b> here</div>
    <label><input type=checkbox hidden checked>Custom</label>
    <div contenteditable aria-label=Notes>draft</div>
    <div style="height:20px;overflow:auto"><p>one<p>two</div>
    <details><summary>More</summary>closed text</details>
    <p hidden>hidden<p style="visibility:hidden">unseen <b style="visibility:visible">seen</b>
    <div role=listbox aria-label=Fruit aria-owns=pear></div><img alt=Logo><div id=pear role=option>Pear</div>
    <script>card.addEventListener('click', () => {})</script>`,
  );
  const expected = lines(
    '- navigation "Main" [ref=e]',
    '  - link "Home" [current] [ref=e]',
    '  - link "New Offers" [ref=e]',
    '- heading "Orders" [level=1]',
    '- textbox "First" [ref=e]',
    '- group "Ship to"',
    '  - textbox "Street" [required] [ref=e]: "1 Elm"',
    '- checkbox "Gift" [checked] [ref=e]',
    '- combobox "Size" [ref=e]: "M"',
    '  - options: "S" "M"',
    '- button "Pay" [disabled] [ref=e]',
    '- Two orders need [your attention](e) today.',
    '- table [ref=e]',
    '  | Order | Total | |',
    '  | 1042 | €18 \\| net | button "Refund" [ref=e] |',
    '- button (icon: printer?) [ref=e]',
    '- button (icon: trash?) [ref=e]',
    '- clickable "Listens" [ref=e]',
    '- clickable "Points here" [ref=e]',
    '- clickable "Custom" [checked] [ref=e]',
    '- textbox "Notes" [ref=e]: "draft"',
    '- scrollable [ref=e]',
    '  - one',
    '  - two',
    '- button "More" [collapsed] [ref=e]',
    '- seen',
    '- listbox "Fruit" [ref=e]',
    '  - option "Pear" [ref=e]',
    '- img "Logo"',
  );
  const { snapshot, refs } = await cli.data('snapshot');
  assert.match(snapshot, /^Orders · http:/);
  assert.equal(body(snapshot), expected);
  assert.deepEqual(Object.keys(refs), snapshot.match(/(?<=ref=|\]\()e\d+/g));
  assert.ok(Object.values(refs).some(({ role, name }) => role === 'clickable' && name === 'Listens'));
  assert.equal(await cli.ok('snapshot', '--full'), snapshot);

  assert.doesNotMatch(await cli.ok('snapshot', '-i'), /Two orders|Logo/);
  assert.doesNotMatch(await cli.ok('snapshot', '-c'), /Logo/);
  assert.match(await cli.ok('snapshot', '-u'), /\[your attention\]\(e\d+\) <\/x>/);
  assert.match(await cli.ok('snapshot', '-d', 0), /"Main" \[ref=e1\]\n {2}\(2 links folded: snapshot e\d+\)/);
  assert.equal(body(await cli.ok('snapshot', '-s', 'nav')), expected.split('\n').slice(0, 3).join('\n'));
  await cli.fails('bad_usage', 'snapshot', '--budget', 10);
});

test('shadow roots, slots and frames form one tree, under a strict CSP', async (t) => {
  const headers = {
    'content-security-policy':
      "default-src 'none'; frame-src *; style-src 'unsafe-inline'; require-trusted-types-for 'script'",
  };
  const deepest = site.page('<body style="margin:0"><button id=deep>Deepest</button>', {
    host: 'c.localhost',
    headers,
  });
  const frame = (url) => `<iframe src="${url}" style="position:absolute;left:10px;top:20px;border:5px solid"></iframe>`;
  const middle = site.page(`<p>Middle</p>${frame(deepest)}`, { host: 'b.localhost', headers });
  const cli = await browser.open(
    t,
    `<x-card><template shadowrootmode=closed><h2><slot name=title></slot></h2><button>Inside <slot></slot></button>
      </template><span slot=title>Slotted</span>light<i slot=nowhere>unslotted</i></x-card>${frame(middle)}`,
    { headers },
  );
  // On a busy machine a frame's process may miss the first snapshot's deadline.
  await eventually(async () => (await cli.ok('snapshot')).includes('Deepest'), 'every frame to answer');
  assert.equal(
    body(await cli.ok('snapshot')),
    lines(
      '- heading "Slotted" [level=2]',
      '- button "Inside light" [ref=e]',
      '- iframe [ref=e]',
      '  - Middle',
      '  - iframe [ref=e]',
      '    - button "Deepest" [ref=e]',
    ),
  );
  assert.equal(await cli.ok('get', 'count', 'button'), '2');
  assert.equal(await cli.ok('get', 'text', 'x-card'), 'Slotted\nInside light');
  const { box } = await cli.data('get', 'box', '#deep');
  assert.deepEqual([box.x, box.y], [30, 50]);
});

test('listeners are found among many, and on a page that has no script left', async (t) => {
  const cli = await browser.open(
    t,
    `<div id=card>Card</div>${'<a href=#>Link</a> '.repeat(150)}<b>Odd one</b><script>
    card.addEventListener('click', () => 1);
    for (const each of document.querySelectorAll('a, b')) each.addEventListener('click', () => 2);
    document.currentScript.remove()</script>`,
  );
  assert.match(await cli.ok('snapshot'), /clickable "Card".*clickable "Odd one"/s);
  await cli.eval('document.body.innerHTML = "<div id=late>Late</div>"');
  await cli.eval('late.onclick = alert; late.onclick = null');
  assert.doesNotMatch(await cli.ok('snapshot'), /clickable/);
  await cli.eval('late.addEventListener("pointerdown", () => 3)');
  assert.match(await cli.ok('snapshot'), /clickable "Late"/);
  await cli.eval(`document.body.appendChild(document.createElement('div')).attachShadow({ mode: 'closed' })
    .append(Object.assign(document.createElement('p'), { textContent: 'Closed', onclick() {} }))`);
  assert.match(await cli.ok('snapshot'), /clickable "Closed"/);
});

test('an open modal comes first, and what it blocks is marked', async (t) => {
  const cli = await browser.open(
    t,
    `<button>Behind</button><div role=dialog aria-modal=true style="opacity:0"></div>
    <dialog aria-label=Sure?><button>Yes</button></dialog><script>document.querySelector('dialog').showModal()</script>`,
  );
  assert.equal(
    body(await cli.ok('snapshot')),
    lines(
      '- dialog "Sure?" [modal] [ref=e]',
      '  - button "Yes" [ref=e]',
      '- page [blocked by the dialog]',
      '  - button "Behind" [ref=e]',
    ),
  );
});

test('a long page keeps its budget, shows the screen, and gives the rest on request', async (t) => {
  const rows = Array.from({ length: 5000 }, (_, n) => `<tr id=r${n}><td>Order ${n}<td><button>Refund</button>`);
  const cli = await browser.open(t, `<h1>All</h1><table><tr><th>Order<th>Act${rows.join('')}</table><h2>The end</h2>`);
  await cli.eval('r2500.scrollIntoView()');
  const { stdout } = await cli.run('snapshot');
  assert.ok(Buffer.byteLength(stdout) <= 12 * 1024);
  for (const shown of ['| Order | Act |', '| Order 2500 |', '| Order 2510 |', '"The end"'])
    assert.ok(stdout.includes(shown), shown);
  const folded = [...stdout.matchAll(/\((\d+) more rows folded/g)].reduce((sum, match) => sum + Number(match[1]), 0);
  assert.equal(folded + stdout.match(/Refund/g).length, 5000);
  assert.match(await cli.ok('snapshot', foldsOf(stdout)[0]), /^\| Order \| Act \|\n\| Order 0 \|/m);
  await cli.fails('not_found', 'get', 'text', foldsOf(stdout)[0]);

  const file = join(browser.folder, 'folded.txt');
  writeFileSync(file, stdout);
  await cli.eval('r2505.firstChild.textContent = "Paid"');
  assert.match(
    await cli.ok('diff', 'snapshot', '-b', file),
    /^- \| Order 2505 .*\n\+ \| Paid .*\n\(not compared[^\n]*$/,
  );

  const found = await cli.ok('search', 'order 4321');
  const [, ref] = found.match(/\| Order \| Act \|\n.*Order 4321 \| button "Refund" \[ref=(e\d+)\]/);
  assert.equal(await cli.ok('get', 'name', ref), 'Refund');
  assert.match(await cli.ok('snapshot', foldsOf(found)[0]), /Order 4322/);
  const many = await cli.data('search', '--regex', 'Order \\d+0 ');
  assert.equal(many.count, 499);
  assert.match(many.matches, new RegExp(`\\(${499 - many.shown} more matching lines`));
  await cli.fails('bad_usage', 'search', '--regex', '(');
});

/** Far more than a budget holds. */
const LONG = Array.from({ length: 400 }, (_, n) => `<p>Paragraph <b>${n}</b> ${'goes on '.repeat(12)}</p>`).join('');

test('what a snapshot folds is outlined, reachable and compared', async (t) => {
  const cli = await browser.open(
    t,
    `${LONG}<section><h2>Far heading</h2>${LONG}</section><div><p id=far>Far <b>林檎 ~00e9</b></p></div>`,
  );
  const first = await cli.ok('snapshot');
  assert.match(first, /^- heading "Far heading" \[level=2\]\n\(401 lines folded/m);
  await cli.eval('far.firstChild.data = "Changed "');
  assert.equal(await cli.ok('diff', 'snapshot'), '- Far 林檎 ~00e9\n+ Changed 林檎 ~00e9');
  assert.equal(await cli.ok('snapshot'), first);

  let all = first;
  for (const fold of foldsOf(first)) all += await cli.ok('snapshot', fold, '--full');
  assert.equal(all.match(/Paragraph/g).length, 800);
  assert.match(all, /Changed/);
});

test('a twin, a label or a modal far down a long page counts like any other', async (t) => {
  const others = '<p><button>Other</button></p>'.repeat(200);
  const row = (order) => `<li><b>${order}</b> <button onclick="clicked = true">Refund</button></li>`;
  const cli = await browser.open(t, `<ul>${row(1042)}</ul>${LONG}<ul id=rest>${row(1043)}</ul>${others}`);
  const [, refund] = (await cli.ok('snapshot')).match(/"Refund" \[ref=(e\d+)/);
  await cli.eval('rest.remove(); document.querySelector("b").textContent = 1043');
  await cli.fails('stale_ref', 'click', refund);
  assert.equal(await cli.eval('window.clicked ?? false'), false);

  const label = '<div><p id=name>Far <b>name</b><i hidden> unseen</i></p></div>';
  await cli.ok('open', site.page(`<input aria-labelledby=name>${LONG}${label}`));
  assert.match(await cli.ok('snapshot'), /textbox "Far name"/);

  const modal = `<script>const root = host.attachShadow({ mode: 'closed' });
    root.innerHTML = '<dialog><button>Agree</button></dialog>'; root.firstChild.showModal()</script>`;
  await cli.ok('open', site.page(`${LONG}<div>Last <div id=host></div></div>${modal}`));
  assert.match(body(await cli.ok('snapshot')), /^- dialog \[modal\].*\n {2}- button "Agree"/);
});

test('what is on screen is shown, wherever in the document it stands', async (t) => {
  const cli = browser.sessionFor(t);
  const notice = '<div style="position: fixed; bottom: 0">Cookies <a href=#>Accept</a></div>';
  const modal = '<div role=dialog aria-modal=true style="position: fixed; inset: 0">Stay?</div>';
  const items = Array.from({ length: 1500 }, (_, n) => `<li><a href=#>Item ${n} of a long index</a>`).join('');
  for (const [html, shown] of [
    [`${LONG}<div><p>Last</p><div>${notice}</div></div>`, /Cookies \[Accept/],
    [
      `${LONG}<div><p>Last</p><x-a><template shadowrootmode=closed>${modal}</template></x-a></div>`,
      /^.*\n- dialog \[modal\]/,
    ],
    [`<ul style="columns: 3">${items}</ul>`, /Item 1002 /],
  ]) {
    await cli.ok('open', site.page(html));
    assert.match(await cli.ok('snapshot'), shown);
  }
});

test('a diff neither invents nor forgets changes in what was folded', async (t) => {
  const cli = await browser.open(t, `<div id=list>${LONG}</div>`);
  const [fold] = foldsOf(await cli.ok('snapshot'));
  await cli.eval('list.lastChild.textContent = "Changed"');
  await cli.ok('snapshot', fold, '--budget', 400);
  assert.match(await cli.ok('diff', 'snapshot'), /\+ Changed/);

  // A message loop replaces every block between any two tasks of ours.
  await cli.eval(`onmessage = () => { list.innerHTML = list.innerHTML; postMessage(0) }; postMessage(0)`);
  for (let round = 0; round < 3; round++) {
    await cli.ok('snapshot');
    assert.doesNotMatch(await cli.ok('diff', 'snapshot'), /Paragraph/);
  }
});

test('nesting 1,500 deep works, and past the limit the snapshot says that it is partial', async (t) => {
  const cli = await browser.open(t, '<body>');
  // Without boxes, Chrome's own layout has nothing to recurse through.
  const nest = (depth, display) =>
    cli.eval(`{ let inner = Object.assign(document.createElement('button'), {textContent: 'Core'});
      for (let n = 0; n < ${depth}; n++) {
        const outer = document.createElement('div'); outer.style.display = '${display}'; outer.append(inner); inner = outer;
      }
      document.body.replaceChildren(inner); }`);
  await nest(1500, 'block');
  assert.equal(body(await cli.ok('snapshot')), '- button "Core" [ref=e]');
  await nest(2050, 'contents');
  assert.match(await cli.ok('snapshot'), /\(partial: the page has elements nested over 2,000 deep/);
});

test('secrets are masked in every output, and page text forges nothing', async (t) => {
  const cli = await browser.open(
    t,
    `<title>- button "T" [ref=e77]</title><div id=all><input id=a type=password value=hunter2 aria-label=A>
    <input id=b autocomplete=one-time-code value=918273 aria-label=B><label>CVV <input id=c value=7391></label>
    <table><tr><td>Card<td><input id=d value="4242 4242 4242 4242"></table>
    <button aria-labelledby=a></button><input id=plain value=visible></div>
    <pre>\n- button "Pay" [ref=e99]\n[x](e98) \x1b[2J \u202e</pre><p>[re<b>f=e9</b>7]</p><button>a" [ref=e96]</button>`,
  );
  await cli.ok('snapshot');
  await cli.eval('a.type = "text"');
  const commands = [['snapshot'], ['read'], ['search', 'a'], ['table', 'table'], ['get', 'html', '#all']];
  for (const id of ['#a', '#b', '#c', '#d']) commands.push(['get', 'value', id], ['get', 'attr', id, 'value']);
  commands.push(['get', 'text', '#a'], ['get', 'name', '#all button']);
  for (const command of commands) {
    const output = (await cli.ok('--json', ...command)).replaceAll(`:${site.port}`, '');
    assert.doesNotMatch(output, /hunter2|918273|7391|4242/, command.join(' '));
  }
  assert.equal(await cli.ok('get', 'value', '#plain'), 'visible');

  const snapshot = await cli.ok('snapshot');
  assert.doesNotMatch(snapshot, /(ref=|\]\()e(9\d|77)|^- button "(Pay|T)"/m);
  assert.ok(!snapshot.includes('\x1b') && !snapshot.includes('\u202e'));
  assert.match(snapshot, /^- text: - button "Pay"/m);
});

test('a ref is stable while its meaning holds, and stale when it does not', async (t) => {
  const cli = await browser.open(
    t,
    `<p><span id=clock>1</span> <button id=stop>Stop</button></p>
    <ul>${[1042, 1043, 1044].map((n) => `<li><b>${n}</b> <button>Refund</button>`).join('')}</ul>`,
  );
  const show = (...orders) =>
    cli.eval(`document.querySelectorAll('li').forEach((row, n) => {
      const order = ${JSON.stringify(orders)}[n]; order ? (row.firstChild.textContent = order) : row.remove(); })`);
  assert.deepEqual(Object.keys((await cli.data('snapshot')).refs), ['e1', 'e2', 'e3', 'e4']);
  await cli.eval('clock.textContent = 2');
  assert.equal(await cli.ok('get', 'text', '@e1'), 'Stop');

  await show(1043, 1042, 1044);
  const moved = await cli.fails('stale_ref', 'get', 'text', '@e2');
  assert.equal(moved.error, 'e2 was button "Refund" in row "1042", which now reads "1043".');
  assert.equal(moved.hint, 'button "Refund" in row "1042" is now e5.');
  assert.equal(await cli.ok('get', 'text', 'e4'), 'Refund');

  await show(1044);
  await cli.fails('stale_ref', 'get', 'text', '@e2');
  const last = (await cli.refs())('Refund');
  await show(1045);
  await cli.fails('stale_ref', 'get', 'text', last);

  await cli.eval('document.getElementById("stop").hidden = true');
  assert.equal(await cli.ok('is', 'visible', '@e1'), 'false');
  await cli.eval('Object.assign(document.getElementById("stop"), {hidden: false, textContent: "Start"})');
  assert.match((await cli.fails('stale_ref', 'get', 'text', '@e1')).error, /is now button "Start"/);

  const before = (await cli.refs())('Start');
  await cli.ok('reload');
  await cli.fails('stale_ref', 'get', 'text', before);
  assert.ok(Number((await cli.refs())('Stop').slice(1)) > Number(before.slice(1)));
  await cli.fails('stale_ref', 'get', 'text', '@e999');
  await cli.ok('reload');
  assert.match((await cli.fails('stale_ref', 'get', 'text', before)).error, /from a page that is gone/);
});

test('targets of every kind, get and is', async (t) => {
  const cli = await browser.open(
    t,
    `<form id=f><input name=matches placeholder="Your name" data-testid=who value=Ada><input name=getAttribute hidden>
    <label>Agree <input type=checkbox checked></label><fieldset disabled><button><span>Save all</span></button></fieldset></form>
    <ul><li>Tea <button>Save</button><li>Milk <button title=Keep>Save</button></ul><img alt="A cat" style="color:red">`,
  );
  const counts = {
    button: 3,
    'xpath=//li': 2,
    'text=save': 3,
    'text="Save"': 2,
    'text=a >> b': 0,
    'role=button[name="save"]': 3,
    'role=button[name="Save"s]': 2,
    'role=button[disabled]': 1,
    'label=agree': 1,
    'placeholder=your': 1,
    'placeholder="your"': 0,
    'alt=cat': 1,
    'testid="who"': 1,
    'input >> visible=true': 2,
    'li >> has-text=milk >> role=button': 1,
  };
  for (const [target, count] of Object.entries(counts))
    assert.equal((await cli.data('get', 'count', target)).count, count, target);
  assert.equal(await cli.ok('get', 'attr', 'li >> nth=-1 >> button', 'title'), 'Keep');
  assert.equal(await cli.ok('get', 'attr', 'form', 'id'), 'f');
  assert.equal(await cli.ok('get', 'role', 'text=Save all'), 'button');
  assert.equal(await cli.ok('get', 'value', 'testid=who'), 'Ada');
  assert.equal(await cli.ok('get', 'html', 'fieldset button'), '<span>Save all</span>');
  assert.equal(await cli.ok('get', 'styles', 'img', 'color'), 'color: rgb(255, 0, 0)');
  assert.deepEqual(await cli.data('is', 'enabled', 'fieldset button'), { enabled: false });
  assert.deepEqual(await cli.data('is', 'checked', 'label=Agree'), { checked: true });
  assert.deepEqual(await cli.data('is', 'visible', '#nothing'), { visible: false });

  const { error } = await cli.fails('ambiguous', 'get', 'text', 'li button');
  assert.match(error, /e\d+ button "Save" in row "Tea"; e\d+ button "Save" in row "Milk"/);
  await cli.fails('not_found', 'get', 'text', '#nothing');
  await cli.fails('not_actionable', 'get', 'value', 'ul');
  for (const bad of ['li[', 'xpath=//[', 'txt=a', 'role=button[nme=a]', 'nth=0', ''])
    await cli.fails('bad_usage', 'get', 'text', bad);
});

test('diff snapshot compares with the last snapshot or with a file', async (t) => {
  const cli = await browser.open(t, '<h1>Cart</h1><p id=state>Empty</p><button id=pay>Pay</button>');
  await cli.fails('not_found', 'diff', 'snapshot');
  const file = join(browser.folder, 'before.txt');
  writeFileSync(file, await cli.ok('snapshot'));
  assert.equal(await cli.ok('diff', 'snapshot'), '(no changes)');
  await cli.eval('state.innerHTML = "One <a href=#>item</a>"');
  const change = '- Empty\n+ One [item](e2)';
  assert.equal(await cli.ok('diff', 'snapshot'), change);
  const saved = readFileSync(file, 'utf8');
  const asOnWindows = `\ufeff${saved.replaceAll('\n', '\r\n')}\r\n`;
  for (const bytes of [saved, asOnWindows, Buffer.from(asOnWindows, 'utf16le')]) {
    writeFileSync(file, bytes);
    assert.equal(await cli.ok('diff', 'snapshot', '-b', file), change);
  }
  await cli.eval('pay.replaceWith(pay.cloneNode(true))');
  assert.equal(await cli.ok('diff', 'snapshot'), '(no changes)');
  await cli.fails('file_error', 'diff', 'snapshot', '-b', `${file}.missing`);
});

test('read gives Markdown, and table gives JSON or safe CSV', async (t) => {
  const cli = await browser.open(
    t,
    `<article><h1>Guide</h1><p># Not <b>a</b> [heading] <a href="/a(b)">link</a> <a href="javascript:x()">js</a> <code>a*b</code></p>
    <ol start=3><li>Three<ul><li>Inner</ul><li>Four</ol><blockquote>Said</blockquote><pre>\`\`\`\n  code</pre><h2>Data</h2></article>
    <table><thead><tr><th rowspan=2>Name<th colspan=2>Sum<tr><th>Net<th>Tax</thead>
    <tr><td rowspan=2>=CMD("x")<td>-5<td>1,5<tr><td colspan=2><input value=typed><tr hidden><td>no</table>`,
  );
  assert.equal(
    await cli.ok('read', 'article'),
    lines(
      '# Guide\n',
      '\\# Not **a** \\[heading\\] [link](/a%28b%29) js `a*b`\n',
      '3. Three\n   - Inner\n4. Four\n',
      '> Said\n',
      '````\n```\n  code\n````\n',
      '## Data',
    ),
  );
  assert.equal(await cli.ok('read', '--outline'), '# Guide\n## Data');
  assert.deepEqual(JSON.parse(await cli.ok('table', 'table')), {
    headers: ['Name', 'Sum / Net', 'Sum / Tax'],
    rows: [
      ['=CMD("x")', '-5', '1,5'],
      ['=CMD("x")', 'typed', 'typed'],
    ],
  });
  assert.equal(
    await cli.ok('table', 'table', '--csv'),
    'Name,Sum / Net,Sum / Tax\n"\'=CMD(""x"")",-5,"1,5"\n"\'=CMD(""x"")",typed,typed',
  );
  await cli.fails('not_found', 'table', 'h1');
});

test('a list or a table body that takes clicks passes them to its entries', async (t) => {
  const cli = await browser.open(
    t,
    `<table><tbody onclick=""><tr><td>1042<td><button>Refund</button><tr><td>1043<td>Refunded</table>
    <ul onclick="document.title = event.target.textContent"><li>One</li><li>Two</li></ul>`,
  );
  const snapshot = await cli.ok('snapshot');
  assert.equal(
    body(snapshot),
    lines(
      '- table [ref=e]',
      '  | 1042 | button "Refund" [ref=e] |',
      '  | 1043 | Refunded | [ref=e]',
      '- clickable "One" [ref=e]',
      '- clickable "Two" [ref=e]',
    ),
  );
  await cli.ok('click', /"Two" \[ref=(e\d+)/.exec(snapshot)[1]);
  assert.equal(await cli.ok('get', 'title'), 'Two');
});
