// Real UI libraries, judged by their own state.

import assert from 'node:assert/strict';
import test from 'node:test';
import { sharedBrowser } from './support/browser.js';
import { library } from './support/libraries.js';

const browser = sharedBrowser();
const openLibrary = async (t, name) => browser.open(t, await library(browser.site, name));

test("form sets Material UI's, Radix's and react-select's widgets, and a failed select leaves them as they were", async (t) => {
  const cli = await openLibrary(t, 'act-mui');
  assert.match((await cli.fails('not_found', 'select', 'label=Country', 'Nige')).hint, /"Niger", "Nigeria"/);
  await cli.fails('disabled', 'select', 'label=Fruit', 'Nigeria');
  assert.deepEqual(await cli.eval('[state.country, state.fruit ?? null]'), ['Niger', null]);
  const fields = [
    ['Name', 'name', 'Ada'],
    ['Size', 'size', 'Large'],
    ['Extras', 'extras', ['Medium', 'Large']],
    ['Country', 'country', 'Zambia'],
    ['Markets', 'tags', ['Niger']],
    ['Due', 'due', '2031-12-31'],
    ['Start', 'start', '2031-12-24 18:30'],
    ['Volume', 'volume', 45],
    ['Alerts', 'alerts', true],
    ['Fruit', 'fruit', 'Zambia'],
    ['Limit', 'limit', 457],
    ['Agree', 'agree', true],
    ['Code', 'code', '493817'],
    ['Owner', 'owner', 'Niger'],
    ['Labels', 'labels', ['Medium', 'Large']],
  ];
  const by = (column) => Object.fromEntries(fields.map((field) => [field[column], field[2]]));
  await cli.ok('form', JSON.stringify(by(0)), '--submit', 'text=Send');
  assert.deepEqual(await cli.eval('state'), { ...by(1), sent: 1 });
});

test("Ant Design's lists, numbers, dates and rating", async (t) => {
  const cli = await openLibrary(t, 'act-ant');
  assert.match((await cli.fails('value_mismatch', 'fill', '#Amount', 50)).error, /takes at most 10/);
  await cli.fails('value_mismatch', 'fill', '#Day', '2051-12-24');
  await cli.ok('check', '#Stars [role=radio] >> nth=1');
  const fields = { Searched: 'Item 4321', Plain: 'Item 60', Several: ['Item 30'], Tree: 'Oslo', Path: 'Asia / Laos' };
  const plain = { Day: '2031-12-24', Fixed: '2031-03-04', Level: 37, Plan: 'Pro', Topics: ['Tips'] };
  await cli.ok('form', JSON.stringify({ ...fields, ...plain }));
  const chosen = { Searched: 4321, Plain: 60, Several: [30], Tree: 'Oslo', Path: ['Asia', 'Laos'] };
  assert.deepEqual(await cli.eval('[state(), !!window.sent]'), [{ ...chosen, ...plain, Amount: 3, Stars: 2 }, false]);
});

test('Monaco, CodeMirror and Lexical hold exactly what was filled', async (t) => {
  const cli = await openLibrary(t, 'act-editors');
  const code = 'if (a) {\n\tsay("林 😀");\n\n  }';
  const editors = ['monaco', 'older', 'mirror', 'lexical'];
  for (const id of editors) await cli.ok('fill', `#${id}`, code);
  assert.deepEqual(await cli.eval('state()'), Object.fromEntries(editors.map((id) => [id, code])));
  const input = Array.from({ length: 10_000 }, (_, index) => `  line(${index}) {\n`).join('');
  for (const id of ['monaco', 'mirror']) {
    assert.match(await cli.with({ input }).ok('fill', `#${id}`, '--stdin', '-q'), /: 10000 lines$/m);
    assert.equal(
      await cli.eval(`state().${id} === Array.from({ length: 10000 }, (_, n) => '  line(' + n + ') {\\n').join('')`),
      true,
    );
  }
  await cli.ok('fill', '#mirror', '(');
  await cli.ok('fill', '#monaco', '');
  assert.deepEqual(await cli.eval('[state().mirror, state().monaco]'), ['(', '']);
  await cli.with({ input: '' }).fails('bad_usage', 'fill', '#mirror', '--stdin');
});

test('IMask, flatpickr, AG Grid and Sortable', async (t) => {
  const cli = await openLibrary(t, 'act-plain');
  assert.match(await cli.ok('fill', '#phone', '5551234567'), /made it "\+1 \(555\) 123-4567"/);
  await cli.fails('value_mismatch', 'fill', '#phone', '555x');
  await cli.ok(
    'form',
    JSON.stringify({ Lazy: '7700900123', Price: 1234.5, Arrival: '2031-12-24', Typed: '2031-03-04' }),
  );
  await cli.fails('disabled', 'fill', '#arrival', '2031-12-25');
  const cell = (column) => `[row-index="1"] [col-id=${column}]`;
  for (const [column, value] of Object.entries({ name: 'Washer', stock: 77, kind: 'Nut' }))
    await cli.ok('fill', cell(column), value);
  assert.match((await cli.fails('value_mismatch', 'fill', cell('stock'), 5000)).error, /holds "999"/);
  await cli.ok('drag', 'text=Ant', 'text=Cat');
  await cli.ok('drag', 'text=Dog', 'text=Bee', '--before');
  assert.match(await cli.ok('drag', 'text=Bee', 'text=Eel', '--after'), /now under "Done", after "Eel"/);
  assert.deepEqual(await cli.eval('state()'), {
    ...{ phone: '5551234567', lazy: '447700900123', price: '1234.5', arrival: '2031-12-24', typed: '2031-03-04' },
    row: { name: 'Washer', stock: 77, kind: 'Nut' },
    board: 'DCA EBF',
  });
});
