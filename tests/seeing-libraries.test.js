// Real libraries, judged by their own state.

import assert from 'node:assert/strict';
import test from 'node:test';
import { sharedBrowser } from './support/browser.js';
import { library } from './support/libraries.js';

const browser = sharedBrowser();
const { site } = browser;

async function open(t, name, query = '') {
  const cli = browser.sessionFor(t);
  await cli.ok('open', site.page(await library(site, name)) + query);
  return cli;
}

const cellsOf = async (cli, fields) => (await cli.eval('rows')).map((row) => fields.map((field) => String(row[field])));

test('MUI: lists, a data grid and a calendar', async (t) => {
  const cli = await open(t, 'see-mui');
  await cli.ok('wait', '--text', 'Person 1');
  const snapshot = await cli.ok('snapshot');
  assert.match(snapshot, /combobox "Country".*: "Norway"/);
  assert.equal(snapshot.match(/textbox/g).length, 1, snapshot);
  assert.equal(await cli.ok('get', 'value', 'role=combobox[name=Country]'), 'Norway');
  assert.equal(await cli.ok('get', 'value', 'role=combobox[name=Colours]'), 'Red\nBlue');
  const headers = ['id', 'name', 'total'];
  assert.deepEqual(await cli.data('table', '#people'), { headers, rows: await cellsOf(cli, headers) });
  assert.deepEqual((await cli.data('table', '#month')).rows[3], ['21', '22', '23', '24', '25', '26', '27']);
  assert.match(await cli.ok('hover', 'text=Save'), /Keeps the draft/);
});

test('Ant and Radix: lists, split and virtual tables, and a calendar', async (t) => {
  const cli = await open(t, 'see-ant');
  await cli.ok('wait', '--text', 'Person 1');
  for (const [name, value] of Object.entries({ Fruit: 'Pear', Basket: 'Apple\nPlum', Spare: '', Size: 'Medium' }))
    assert.equal(await cli.ok('get', 'value', `role=combobox[name=${name}]`), value, name);
  assert.match(await cli.ok('snapshot'), /^- combobox "Fruit".*: "Pear"$/m);
  const headers = ['name', 'total'];
  const rows = await cellsOf(cli, headers);
  assert.deepEqual(await cli.data('table', '#fixed'), { headers, rows: rows.slice(0, 12) });
  assert.deepEqual(await cli.data('table', '#virtual'), { headers, rows });
  assert.equal((await cli.data('table', '#month')).rows.flat().length, 42);
  assert.doesNotMatch(await cli.ok('click', 'role=combobox[name=Fruit]'), /option/);
});

test('AG Grid: every row and column in order, with the view put back', async (t) => {
  const cli = await open(t, 'see-grid', '?rows=90&columns=8');
  await cli.ok('wait', '--text', 'Person 1');
  await cli.eval('grid.ensureIndexVisible(60, "top")');
  await cli.ok('wait', '--text', 'Person 61');
  const view = () => cli.eval('[grid.getVerticalPixelRange().top, grid.getHorizontalPixelRange().left]');
  const before = await view();
  assert.match(await cli.ok('snapshot'), /\| 1060 .*\| Person 60 .*\| 420 .*\n *\| 1061 /);
  const headers = Object.keys(await cli.eval('rows[0]'));
  assert.deepEqual(await cli.data('table', '#root'), { headers, rows: await cellsOf(cli, headers) });
  assert.deepEqual(await view(), before);
});

test('Monaco, CodeMirror and xterm: the whole text, with the caret and the shell left alone', async (t) => {
  const cli = await open(t, 'see-editors');
  await cli.ok('wait', '--text', 'built 42 targets');
  const source = await cli.eval('source');
  const carets = () => cli.eval('[code.getSelection().toString(), mirror.state.selection.main.toJSON()]');
  for (const place of [
    '',
    'code.setPosition({ lineNumber: 3, column: 4 }); mirror.dispatch({ selection: { anchor: 12 } })',
  ]) {
    await cli.eval(`${place}; 0`);
    const before = await carets();
    for (const editor of ['#code', '#mirror'])
      assert.deepEqual(await cli.data('get', 'value', editor), { value: source }, editor);
    assert.deepEqual(await carets(), before);
  }
  assert.match((await cli.data('get', 'value', '#terminal')).value, /built 42 targets/);
  assert.equal(await cli.eval('typed'), '');
  const { snapshot, partial } = await cli.data('snapshot');
  assert.match(snapshot, /^- x1 = 1\n- x2 = 2$/m);
  assert.doesNotMatch(snapshot, /^ *- \d+$/m);
  assert.match(partial, /get value/);
});
