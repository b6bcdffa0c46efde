import assert from 'node:assert/strict';
import test from 'node:test';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { sharedBrowser } from './support/browser.js';
import { Controls } from './support/controls.js';
import { stoppedBy } from './support/obstacle.js';

const browser = sharedBrowser();
const { site } = browser;

test('React, CodeMirror and ProseMirror hold exactly what was filled', async (t) => {
  const entry = fileURLToPath(new URL('fixtures/editors.js', import.meta.url));
  const define = { 'process.env.NODE_ENV': '"production"' };
  const [{ text }] = buildSync({ entryPoints: [entry], bundle: true, write: false, define }).outputFiles;
  site.route('/editors.js', (_, response) => response.writeHead(200, { 'content-type': 'text/javascript' }).end(text));
  const cli = await browser.open(
    t,
    `<style>.cm-editor { height: 200px } .ProseMirror { white-space: pre-wrap }</style>
    <div id=plain contenteditable>old <b>text</b></div><script src=/editors.js></script>`,
  );
  const code = 'if (a) {\n  say("林 😀");\n\n}';
  await cli.ok('fill', '#name', 'New');
  await cli.ok('fill', '#day', '2031-12-24');
  await cli.ok('check', '#agreed');
  await cli.ok('select', '#size', 'm');
  assert.match((await cli.fails('value_mismatch', 'fill', '#digits', 'abc')).error, /holds "1"/);
  await cli.ok('fill', '#code', code);
  await cli.ok('fill', '.ProseMirror', 'First  line\nSecond');
  await cli.ok('fill', '#plain', 'new text');
  const filled = { name: 'New', day: '2031-12-24', size: 'm', agreed: true, digits: '1' };
  assert.deepEqual(await cli.eval('state()'), { ...filled, code, prose: 'First  line\nSecond' });
  assert.equal(await cli.eval('plain.textContent'), 'new text');
  for (const target of ['#name', '#code', '#prose']) await cli.ok('fill', target, '');
  assert.deepEqual(await cli.eval('state()'), { ...filled, name: '', code: '', prose: '' });
});

test('fill sets every kind of input, or says what the field holds or wants', async (t) => {
  const cli = await browser.open(
    t,
    `<input id=time type=time><input id=range type=range max=10 step=2><input id=color type=color>
    <input id=number type=number><input id=short maxlength=3><input id=fixed readonly value=kept><textarea id=area>old</textarea>
    <input id=phone oninput="value = value.replace(/(\\d{3})(\\d{4})/, '$1-$2')"><input id=secret type=password maxlength=6>
    <input id=thief onfocus="queueMicrotask(() => area.focus())"><button id=button>Go</button>`,
  );
  const values = { time: '18:30', range: '4', color: '#00ff7f', number: '-1.5', area: 'a\nb' };
  for (const [id, value] of Object.entries(values)) await cli.ok('fill', `#${id}`, value);
  for (const [id, value, format] of [
    ['time', '6pm', /HH:MM/],
    ['range', '5', /0 to 10 in steps of 2/],
    ['color', 'red', /#rrggbb/],
    ['number', 'x', /a number/],
  ]) {
    const refusal = await cli.fails('value_mismatch', 'fill', `#${id}`, value);
    assert.match(refusal.error, format);
    assert.equal(refusal.input_sent, false);
  }
  await cli.fails('not_actionable', 'fill', '#thief', 'stolen');
  assert.deepEqual(
    await cli.eval('[time, range, color, number, area].map((field) => field.value)'),
    Object.values(values),
  );
  assert.match((await cli.fails('value_mismatch', 'fill', '#short', 'abcdef')).error, /holds "abc"/);
  assert.match((await cli.fails('not_actionable', 'fill', '#fixed', 'x')).error, /read-only, and holds "kept"/);
  await cli.fails('not_actionable', 'fill', '#button', 'x');
  assert.match(await cli.ok('fill', '#phone', '5551234'), /made it "555-1234"/);
  const replies = [
    await cli.ok('fill', '#secret', 'hunt'),
    await cli.ok('type', '#secret', 'er'),
    (await cli.fails('value_mismatch', 'fill', '#secret', 'hunter22')).error,
  ];
  assert.doesNotMatch(replies.join(), /hunt/);
});

test('keys behave as on a keyboard', async (t) => {
  const cli = await browser.open(
    t,
    `<input id=first type=email value=old><textarea id=second></textarea>
    <script>var log = []; onkeydown = (e) => log.push([e.key, e.code, e.keyCode, e.shiftKey, e.isTrusted].join())</script>`,
  );
  await cli.ok('type', '#first', 'A!');
  assert.deepEqual(await cli.eval('[first.value, ...log]'), ['oldA!', 'A,KeyA,65,true,true', '!,Digit1,49,true,true']);
  await cli.ok('press', 'Control+A');
  await cli.ok('keyboard', 'type', 'new\t林檎 👩‍👧é\nx y');
  await cli.ok('press', 'ArrowLeft', '--count', 2);
  await cli.ok('press', 'Shift+End');
  await cli.ok('keyboard', 'inserttext', '→');
  await cli.ok('press', 'Shift+z');
  await cli.ok('press', '+', '--target', '#second');
  assert.deepEqual(await cli.eval('[first.value, second.value]'), ['new', '林檎 👩‍👧é\nx→Z+']);
  assert.match((await cli.fails('bad_usage', 'press', 'Entr')).hint, /Enter/);
  await cli.eval('second.blur()');
  await cli.fails('not_actionable', 'keyboard', 'inserttext', 'lost');
});

test('the clipboard needs its own grant', async (t) => {
  const cli = browser.sessionFor(t);
  await new Controls(browser).allow('shop.test');
  await cli.ok(
    'open',
    site.page('<input id=field><script>onkeydown = () => (document.title = "key")</script>', { host: 'shop.test' }),
  );
  await cli.ok('focus', '#field');
  for (const chord of ['Control+v', 'Shift+Insert']) await stoppedBy(cli, 'approval_required', 'press', chord);
  assert.equal(await cli.eval('document.title'), '');
  await cli.ok('keydown', 'Control');
  await stoppedBy(cli, 'approval_required', 'keyboard', 'type', 'v');
});

test('select and check read their result back', async (t) => {
  const cli = await browser.open(
    t,
    `<select id=one><option value=a>Apple<option value=b>Banana<option disabled>Cherry</select>
    <select id=many multiple><option>x<option>y<option>z</select><select id=stuck onchange="selectedIndex = 0"><option>p<option>q</select>
    <input type=checkbox id=styled hidden><label for=styled>Styled</label><input type=checkbox id=locked onclick="return false">
    <input type=radio id=radio checked><div id=flip role=switch aria-checked=true onclick="this.ariaChecked = this.ariaChecked !== 'true'">Flip</div>`,
  );
  assert.match(await cli.ok('select', '#one', 'Banana'), /^selected "Banana"/);
  await cli.ok('select', '#many', 'x', 'z');
  assert.match((await stoppedBy(cli, 'not_found', 'select', '#one', 'Kiwi')).hint, /"Apple", "Banana"/);
  await cli.fails('bad_usage', 'select', '#one', 'a', 'b');
  await cli.fails('value_mismatch', 'select', '#stuck', 'q');
  await cli.ok('check', '#styled');
  assert.match(await cli.ok('check', 'text=Styled'), /already checked/);
  await cli.ok('uncheck', '#flip');
  await cli.fails('value_mismatch', 'check', '#locked');
  await cli.fails('not_actionable', 'uncheck', '#radio');
  const state = await cli.eval(
    '[one.value, [...many.selectedOptions].map((each) => each.value), styled.checked, flip.ariaChecked]',
  );
  assert.deepEqual(state, ['b', ['x', 'z'], true, 'false']);
});

test('punctuation that a mask drops is an error where it gave a number its value', async (t) => {
  const cli = await browser.open(t, `<input oninput="value = value.replace(/[^0-9.]/g, '')">`);
  for (const text of ['12,50', '12.345.678,50', '10-20', '(45)', '1/2'])
    await cli.fails('value_mismatch', 'fill', 'input', text);
  for (const text of ['1,250', '(555) 123-4567', '12 34']) await cli.ok('fill', 'input', text);
  assert.equal(await cli.eval('document.querySelector("input").value'), '1234');
});
