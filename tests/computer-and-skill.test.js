import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import test from 'node:test';
import { promisify } from 'node:util';
import { sharedBrowser } from './support/browser.js';
import { binary } from './support/cli.js';
import { eventually } from './support/eventually.js';

const browser = sharedBrowser();
const { site } = browser;

const DESK = `<body style="margin:0;height:5000px;user-select:none">
  <input style="position:fixed;left:0;top:0;width:300px;height:40px">
  <script>
    var seen = [];
    for (const type of ['mousedown', 'mouseup', 'dblclick'])
      addEventListener(type, (e) => seen.push([type, e.clientX, e.clientY, e.button, e.shiftKey && 'shift'].filter(Boolean).join(' ')));
    oncontextmenu = () => false;
  </script>`;
const VALUE = 'document.querySelector("input").value';
const sizeOf = (path) => [16, 20].map((at) => readFileSync(path).readUInt32BE(at));

test("computer applies OpenAI's actions and returns a screenshot", async (t) => {
  const cli = await browser.open(t, DESK);
  const actions = [
    { type: 'click', button: 'left', x: 20, y: 20 },
    { type: 'type', text: 'old' },
    { type: 'keypress', keys: ['CTRL', 'A'] },
    { type: 'type', text: 'new林!' },
    { type: 'keypress', keys: ['BACKSPACE'] },
    { type: 'click', button: 'right', x: 400, y: 100, keys: ['SHIFT'] },
    { type: 'drag', path: [{ x: 400, y: 200 }, [450, 220], { x: 500, y: 250 }] },
    { type: 'scroll', x: 400, y: 300, scroll_x: 0, scroll_y: 240 },
    { type: 'screenshot' },
  ];
  const { path } = await cli.with({ input: JSON.stringify({ type: 'computer_call', actions }) }).data('computer');
  assert.deepEqual(sizeOf(path), await cli.eval('[innerWidth, innerHeight]'));
  assert.equal(await cli.eval(VALUE), 'new林');
  assert.deepEqual(await cli.eval('seen.slice(2)'), [
    'mousedown 400 100 2 shift',
    'mouseup 400 100 2 shift',
    'mousedown 400 200',
    'mouseup 500 250',
  ]);
  await eventually(async () => (await cli.eval('scrollY')) === 240);
});

test("computer applies Anthropic's actions, in the pixels of a reduced screenshot", async (t) => {
  const cli = await browser.open(t, DESK);
  await cli.ok('set', 'viewport', 1000, 600);
  const computer = (...actions) => cli.data('computer', '--max-width', 500, JSON.stringify(actions));
  const { path } = await computer(
    { action: 'left_click', coordinate: [10, 10] },
    { type: 'tool_use', name: 'type', toolset_name: 'computer', input: { text: 'abcd' } },
    { type: 'tool_use', name: 'computer', input: { action: 'key', text: 'BackSpace', repeat: 2 } },
    { action: 'left_click_drag', start_coordinate: [200, 100], coordinate: [250, 120] },
    { action: 'hold_key', text: 'shift', duration: 0.01 },
    { action: 'mouse_move', coordinate: [300, 150] },
  );
  assert.deepEqual(sizeOf(path), [500, 300]);
  const { done } = await computer({ action: 'double_click' }, { action: 'cursor_position' });
  assert.equal(done.at(-1), 'X=300,Y=150');
  assert.equal(await cli.eval(VALUE), 'ab');
  const seen = await cli.eval('seen');
  assert.deepEqual([seen[2], seen[3], seen.at(-1)], ['mousedown 400 200', 'mouseup 500 240', 'dblclick 600 300']);
  await computer({ action: 'scroll', coordinate: [200, 200], scroll_direction: 'down', scroll_amount: 3 });
  await eventually(async () => (await cli.eval('scrollY')) === 300);
  assert.deepEqual(sizeOf((await computer({ action: 'zoom', region: [0, 0, 100, 30] })).path), [500, 150]);
});

test('one bad action keeps the whole list from running', async (t) => {
  const cli = await browser.open(t, DESK);
  for (const bad of [
    { type: 'click', x: 99_999, y: 1 },
    { type: 'keypress', keys: ['NOPE'] },
    { action: 'left_click_drag' },
    { action: 'fly' },
    7,
  ]) {
    const list = JSON.stringify([{ type: 'click', x: 5, y: 5 }, bad]);
    const { error, input_sent } = await cli.fails('bad_usage', 'computer', list);
    assert.deepEqual([error.startsWith('Action 2 '), input_sent], [true, false]);
  }
  await cli.fails('bad_usage', 'computer', '{');
  assert.deepEqual(await cli.eval('seen'), []);
});

test("the guide's examples run, and the commands that it names exist", async (t) => {
  const cli = browser.sessionFor(t);
  const guide = await cli.ok('skills', 'get', 'core');
  assert.ok(Buffer.byteLength(guide) < 4096);
  site.page('<title>Help</title>', { path: '/help' });
  site.page(
    `<title>Orders</title><h1>Orders</h1><form onsubmit="
      for (const row of document.querySelector('tbody').rows) row.hidden = !row.textContent.includes(this[0].value);
      this.append('1 found');
      return false"><input aria-label=Order><button>Find</button></form>
    <table><thead><tr><th>Order<th>Total<th>Action<tbody>
    <tr><td>1042<td>18<td><button>Refund</button>
    <tr><td>1043<td>25<td><button onclick="document.title = 'Refunded'">Refund</button></table>`,
    { path: '/orders' },
  );
  const examples = [...guide.matchAll(/```sh\n(.*?)```/gs)].map(([, block]) => block).join('');
  const env = { ...cli.env, PATH: `${dirname(binary)}${delimiter}${process.env.PATH}` };
  const script = examples.replaceAll('https://shop.example', site.url(''));
  const { stdout } = await promisify(execFile)('sh', ['-e', '-c', script], { env, cwd: browser.folder });
  assert.match(stdout, /^Order,Total,Action\n1042,18,Refund\nOrders$/m);
  assert.match(stdout, /^1043 Refunded$/m);

  const named = [...guide.replace(/```.*?```/gs, '').matchAll(/`([a-z]+(?: [a-z]+)?)(?: [A-Z]+)*`/g)];
  assert.ok(named.length > 10);
  for (const [, command] of named)
    if (!['ambiguous', 'covered'].includes(command)) await cli.ok(...command.split(' '), '--help');
});

test('skills install writes where agents look, and keeps a file that is not its own', async () => {
  const { cli, folder } = browser;
  const paths = ['.claude', '.agents'].map((agent) => join(folder, agent, 'skills', 'tabwire', 'SKILL.md'));
  await cli.ok('skills', 'install');
  assert.deepEqual((await cli.data('skills', 'install')).paths, paths);
  assert.match(readFileSync(paths[1], 'utf8'), /^---\nname: tabwire\ndescription: .+\n---\n.*tabwire skills get core/s);
  writeFileSync(paths[0], 'my own');
  await cli.fails('file_error', 'skills', 'install');
  assert.equal(readFileSync(paths[0], 'utf8'), 'my own');
});
