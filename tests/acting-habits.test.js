// Habits of real apps, each on a small page.

import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { sharedBrowser } from './support/browser.js';
import { actingCase } from './support/cases.js';
import { eventually } from './support/eventually.js';
import { stoppedBy } from './support/obstacle.js';

const browser = sharedBrowser();
const { site } = browser;

/** A session, and a function that takes it to a case. */
function tour(t) {
  const cli = browser.sessionFor(t);
  return [cli, (name, hash = '') => cli.ok('open', site.page(actingCase(name)) + hash)];
}

test('fill replaces the text of one editor exactly, and touches no other', async (t) => {
  const [cli, visit] = tour(t);
  await visit('fill-wipes-blocks');
  await cli.ok('fill', 'text=Two.', 'Open daily.');
  assert.equal(await cli.eval('doc.textContent'), 'One.Open daily.Three.');
  await visit('proxy-editor');
  const code = 'def a():\n    return 1\nprint(a())';
  await cli.ok('fill', 'textarea', code);
  assert.equal(await cli.eval('model'), code);
  await visit('code-editor');
  await cli.ok('fill', '#lines', 'new');
  assert.equal(await cli.eval('model.text'), 'new');
  await cli.ok('keyboard', 'inserttext', 'more');
  assert.match(await cli.eval('model.text'), /more/);
  await visit('fill-long-editable');
  await cli.ok('fill', '#ed', ' a\n'.repeat(800));
  assert.deepEqual(await cli.eval('[inputs, ed.textContent]'), [1, ' a'.repeat(800)]);
});

test('fill commits, and leaves suggestions and the next key to the field', async (t) => {
  const [cli, visit] = tour(t);
  await visit('commit-on-blur');
  assert.match(await cli.ok('fill', '#q', 3), /Total 15/);
  await visit('slider-commit');
  await cli.ok('fill', 'input', 450);
  assert.equal(await cli.eval('committed'), '450');
  const page = `<form onsubmit="log.push('sent ' + note.value); return false"><input id=note></form>
    <input id=city oninput="hints.hidden = false" onblur="hints.hidden = true"><ul id=hints hidden style="margin: 0"><li>Oslo</ul>
    <p id=tags><input id=tag onblur="this.before(value); value = ''"></p>
    <button onclick="rename.hidden = false; rename.focus()">Rename</button>
    <input id=rename hidden onblur="hidden = true" onkeydown="event.key === 'Enter' && log.push(value)"><script>var log = []</script>`;
  await cli.ok('open', site.page(page));
  await cli.ok('fill', '#note', 'Hi');
  await cli.ok('keyboard', 'type', '!');
  await cli.ok('fill', '#note', `${await cli.eval('note.value')}?`);
  await cli.ok('press', 'Enter');
  await cli.ok('fill', '#city', 'Os');
  assert.equal(await cli.eval('hints.hidden'), false);
  assert.match(await cli.ok('fill', '#tag', 'urgent'), /took out of the field/);
  await cli.ok('click', 'text=Rename');
  await cli.ok('fill', '#rename', 'b.txt');
  await cli.ok('press', 'Enter');
  assert.deepEqual(await cli.eval('log'), ['sent Hi!?', 'b.txt']);
});

test("keys keep to the page's caret and pace, and stop when the focus leaves", async (t) => {
  const [cli, visit] = tour(t);
  await visit('code-boxes');
  await cli.ok('type', '#a0', '493817');
  await cli.ok('fill', '#b0', '493817');
  assert.equal(
    await cli.eval('[...document.querySelectorAll("input")].map((box) => box.value).join("")'),
    '493817493817',
  );
  await visit('focus-handlers');
  await cli.ok('type', '#born', '01021980');
  await cli.ok('fill', '#amount', '55');
  assert.deepEqual(await cli.eval('[born.value, amount.value]'), ['01/02/1980', '55']);
  await visit('focus-not-sent');
  const refused = await cli.fails('not_actionable', 'focus', '#a');
  assert.deepEqual([refused.input_sent, /Picker opened/.test(refused.hint)], [true, true]);
  assert.equal((await cli.fails('disabled', 'fill', '#b', 'x')).input_sent, true);
  await cli.ok('open', site.page(`<input id=from oninput="value.length > 1 && other.focus()"><input id=other>`));
  assert.match((await cli.fails('not_delivered', 'type', '#from', 'abcd')).error, /after 2 of 4 keys/);
  assert.equal(await cli.eval('other.value'), '');
});

test('form reports each field, and submits only if all hold', async (t) => {
  const cli = await browser.open(
    t,
    `<form onsubmit="sent = Object.fromEntries(new FormData(this)); return false">
    <label>Name * <input name=name></label> <label>Last name <input name=last></label> <input name=note placeholder=Note>
    <label>Region <select name=region><option>-<option>North</select></label>
    <label>Country <select name=country onchange="region.selectedIndex = 0"><option>-<option value=no>Norway</select></label>
    <fieldset><legend>Plan</legend><label><input type=radio name=plan value=f>Free</label><label><input type=radio name=plan value=p>Pro</label></fieldset>
    <label><input type=checkbox name=agree>Agree</label><button>Send</button></form><script>var sent = null</script>`,
  );
  const form = (fields) => ['form', JSON.stringify(fields), '--submit', 'button'];
  const { data } = await cli.fails('value_mismatch', ...form({ Region: 'North', Country: 'Norway', Agree: 'maybe' }));
  assert.deepEqual(
    data.fields.map(({ code }) => code),
    ['value_mismatch', undefined, 'bad_usage'],
  );
  for (const bad of ['{}', '[1]', '{"a":null}', '{"a":']) await cli.fails('bad_usage', 'form', bad);
  assert.equal(await cli.eval('sent'), null);
  await cli.ok(
    ...form({ name: 'Ada', Note: 7, '[name=last]': 'L', Country: 'no', Region: 'North', Plan: 'Pro', Agree: true }),
  );
  const sent = { name: 'Ada', last: 'L', note: '7', region: 'North', country: 'no', plan: 'p', agree: 'on' };
  assert.deepEqual(await cli.eval('sent'), sent);
});

test('the pointer finds faces, shapes and what hovering reveals, or names the obstacle', async (t) => {
  const [cli, visit] = tour(t);
  await visit('check-wrong-cause');
  await stoppedBy(cli, 'disabled', 'check', '#off');
  assert.match((await stoppedBy(cli, 'covered', 'check', '#under')).error, /Cookie banner/);
  await visit('stand-ins');
  for (const id of ['gift', 'remote']) await cli.ok('check', `#${id}`);
  await cli.ok('click', '#plan');
  assert.deepEqual(await cli.eval('[gift.checked, remote.checked, pop.hidden]'), [true, true, false]);
  await visit('hidden-select');
  await cli.ok('select', '#s', '6 ft');
  assert.equal((await cli.fails('not_actionable', 'select', 'button', 'Yes')).input_sent, false);
  assert.deepEqual(await cli.eval('[s.value, shown.textContent, list.hidden]'), ['6 ft', '6 ft', true]);
  await visit('shapes');
  for (const [target, title] of Object.entries({ area: 'kitchen', '#ring': 'ring', '#gate': 'gate' })) {
    await cli.ok('click', target);
    assert.equal(await cli.eval('document.title'), title);
  }
  for (const [name, command, result] of [
    ['hover-actions', ['click', 'button'], 'editing'],
    ['svg-label-click', ['click', 'text=long'], 'hit the node'],
    ['click-no-hold', ['mouse', 'click', 100, 100], 'selected 4'],
    ['click-no-hold', ['click', '#c', '--at', '30,150'], 'selected 7'],
  ]) {
    await visit(name);
    await cli.ok(...command);
    await cli.ok('wait', '--fn', `out.textContent === '${result}'`);
  }
  assert.equal((await cli.fails('bad_usage', 'click', '#c', '--at', '30,999')).input_sent, false);
});

test('select goes through the widget that covers a select, and finds options in slots', async (t) => {
  const cli = await browser.open(
    t,
    `<div role=combobox style="position: relative; width: 200px" onclick="menu.hidden = !menu.hidden">
      <select id=size tabindex=-1 style="position: absolute; inset: 0; opacity: 0; pointer-events: none"><option>S<option>L</select>
      <div id=face>S</div>
      <div id=menu hidden style="position: absolute" onclick="face.textContent = size.value = event.target.textContent">
        <div role=option>S</div><div role=option>L</div></div></div>
    <x-list id=host style="display: block; margin-top: 80px"><p role=option>One</p><p role=option>Two</p></x-list>
    <script>
      host.attachShadow({ mode: 'open' }).innerHTML = '<button aria-haspopup=listbox>None</button><div hidden><slot></slot></div>';
      const [button, box] = host.shadowRoot.children;
      button.onclick = () => (box.hidden = false);
      box.onclick = ({ target }) => ([button.textContent, box.hidden] = [target.textContent, true]);
    </script>`,
  );
  await cli.ok('select', '#size', 'L');
  await cli.ok('select', '#host', 'Two');
  assert.deepEqual(await cli.eval('[size.value, face.textContent, button.textContent]'), ['L', 'L', 'Two']);
});

test('select says so where a chip with no cross stays chosen', async (t) => {
  const cli = await browser.open(
    t,
    `<div id=box role=combobox aria-label=Fruit aria-controls=list aria-expanded=false tabindex=0><div>Apple</div></div>
    <div id=list role=listbox aria-multiselectable=true hidden><div role=option>Pear</div><div role=option>Plum</div></div>
    <script>
      const show = (isOpen) => ([list.hidden, box.ariaExpanded] = [!isOpen, isOpen]);
      box.onclick = () => show(list.hidden);
      onkeydown = () => show(false);
      list.onclick = ({ target }) => box.innerText.includes(target.textContent) || box.insertAdjacentHTML('beforeend', '<div>' + target.textContent + '</div>');
    </script>`,
  );
  assert.match(await cli.ok('select', '#box', 'Pear'), /also still shows "Apple"/);
  assert.match((await cli.fails('value_mismatch', 'select', '#box', 'Plum')).error, /also still "Pear"/);
});

test('drag holds, passes the midpoint, and says where the item is', async (t) => {
  const [cli, visit] = tour(t);
  await visit('drag-midpoint');
  for (const [words, order] of [
    ['text=A text=B', 'BACD'],
    ['text=A text=D', 'BCDA'],
    ['text=A text=C --before', 'BACD'],
    ['text=B --by 0,55', 'ABCD'],
  ]) {
    await cli.ok('drag', ...words.split(' '));
    assert.equal(await cli.eval('l.textContent'), order);
  }
  await cli.eval('onmousemove = null');
  await cli.fails('value_mismatch', 'drag', 'text=A', 'text=C');
  await cli.fails('bad_usage', 'drag', 'text=A', 'text=C', '--by', '-1,1');
  await visit('hold-drag');
  await cli.ok('drag', '#one', '#three');
  assert.equal(await cli.eval('list.textContent'), 'TwoThreeOne');
  await visit('drag-lands-elsewhere');
  assert.match(await cli.ok('drag', '#card', 'text=Done'), /but it is now under "In Progress"/);
});

test('scroll falls back on the wheel', async (t) => {
  const [cli, visit] = tour(t);
  await visit('wheel-list');
  assert.equal((await cli.data('scroll', 'down', 90, '-s', '#list')).atEnd, false);
  assert.equal(await cli.eval('list.scrollTop'), 90);
  assert.match(await cli.ok('scroll', '--until', 'Country 30'), /Country 30/);
});

test('click --new-tab goes on in the new tab', async (t) => {
  const cli = await browser.open(t, `<a href="${site.page('<title>Second</title>')}">Go</a><button>No</button>`);
  await cli.fails('not_actionable', 'click', 'button', '--new-tab');
  await cli.ok('click', 'a', '--new-tab');
  await eventually(async () => (await cli.ok('get', 'title')) === 'Second');
  assert.equal((await cli.data('tab')).tabs.length, 2);
});

test('download takes a file from a save picker or a new tab, and the page stays', async (t) => {
  const [cli, visit] = tour(t);
  const path = join(browser.folder, 'taken');
  const taken = async (target) => (await cli.ok('download', target, path)) && readFileSync(path, 'utf8');
  await visit('save-picker');
  assert.equal(await taken('button'), 'a,b\n');
  await visit('pdf-popup');
  assert.match(await taken('button'), /^%PDF/);
  const pdf = site.route('/inline.pdf', ({ method }, response) =>
    response.writeHead(200, { 'content-type': 'application/pdf' }).end(`%PDF ${method}`),
  );
  const page = `<button id=now onclick="window.open('${pdf}').focus()">Now</button>
    <button id=late onclick="const tab = window.open(''); setTimeout(() => (tab.location = '${pdf}'), 50)">Late</button>
    <form method=post target=_blank action=${pdf}><button id=post>Post</button></form>
    <a id=broken href=/missing download>Broken</a><input id=draft value=kept>`;
  await cli.ok('open', site.page(page));
  assert.deepEqual(
    [await taken('#now'), await taken('#late'), await taken('#post')],
    ['%PDF GET', '%PDF GET', '%PDF POST'],
  );
  assert.equal(await cli.eval('draft.value'), 'kept');
  await eventually(async () => (await cli.data('tab')).tabs.length === 1);
  const replies = [await cli.run('click', '#broken')];
  await eventually(
    async () => replies.push(await cli.run('get', 'title')) && /download.* failed/.test(JSON.stringify(replies)),
  );
});

test('upload gives a folder with its paths, where the input wants one', async (t) => {
  const folder = join(browser.folder, 'photos');
  mkdirSync(join(folder, 'june'), { recursive: true });
  for (const name of ['a.txt', 'june/b.txt', '.secret']) writeFileSync(join(folder, name), name);
  symlinkSync(join(folder, '.secret'), join(folder, 'link.txt'));
  const cli = await browser.open(t, `${actingCase('folder-upload')}<input id=plain type=file multiple>`);
  assert.match((await cli.fails('bad_usage', 'upload', '#dir', join(folder, 'a.txt'))).error, /wants a folder/);
  await cli.fails('bad_usage', 'upload', '#plain', folder);
  await cli.ok('upload', '#dir', folder);
  assert.deepEqual(JSON.parse(await cli.eval('document.title')), ['photos/a.txt', 'photos/june/b.txt']);
  assert.deepEqual(await cli.eval('(async (file) => [file.name, await file.text()])(dir.files[1])'), [
    'b.txt',
    'june/b.txt',
  ]);
});
