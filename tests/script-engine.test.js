// What scripts and batches do with no browser: limits, errors and bad input.

import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import test, { after } from 'node:test';
import { Cli } from './support/cli.js';

const folder = mkdtempSync(join(tmpdir(), 'tabwire-'));
after(() => rmSync(folder, { recursive: true }));
const cli = new Cli({ TABWIRE_HOME: join(folder, 'home'), HOME: folder }, { cwd: folder });
const run = (script) => cli.ok('run', '-e', script);
const fails = (code, script, ...flags) => cli.fails(code, 'run', '-e', script, ...flags);

test('a script prints, awaits and returns, from a file or from stdin', async () => {
  const script = `\ufeff#!/usr/bin/env -S tabwire run\r
    setTimeout(() => console.log('last'), 2);\r
    clearTimeout(setTimeout(() => console.log('never'), 1));\r
    const loop = {}; loop.self = loop;\r
    console.log('%s!', await 'first', [1n, new Map([['a', undefined], ['b', /x/]])], loop, '\\x1b[2J\\ud83d');\r
    return { n: 1 } // no line break follows`;
  const printed = 'first! [1,{"b":/x/}] {"self":[Circular]} \\u001b[2J\ufffd\nlast\n{"n":1}';
  writeFileSync(join(folder, 'task.js'), script);
  assert.equal(await cli.ok('run', 'task.js'), printed);
  assert.equal(await cli.with({ input: script }).ok('run'), printed);
  assert.deepEqual(await cli.data('run', '-e', 'console.log(1); return [2]'), { output: '1\n', result: [2] });
  await cli.fails('bad_usage', 'run');
  await cli.fails('file_error', 'run', 'missing.js');
});

test('the time limit holds however the time is spent', async () => {
  for (const script of [
    'while (true);',
    'while (true) try { while (true); } catch {} finally { continue; }',
    'while (true) await null;',
    'while (true) new Promise(() => { while (true); });',
    '(function again() { Promise.resolve().then(again); })();',
    'setInterval(() => {}, 1);',
    'await sleep(1e9);',
    'await tabwire.wait(600000);',
    '/(a+)+$/.test("a".repeat(60) + "b");',
    'return { toJSON() { while (true); } };',
  ]) {
    await fails('timeout', script, '--timeout', 100);
  }
});

test('memory, stack, output and fan-out are limited', async () => {
  await fails('too_large', 'const all = []; while (true) all.push(new Uint8Array(1 << 24));');
  await fails('too_large', 'while (true) console.log("x".repeat(1 << 20));');
  await fails('too_large', 'while (true) setTimeout(() => {}, 1e6);');
  await fails('too_large', 'await Promise.all(Array.from({ length: 1001 }, () => tabwire.wait(600000)));');
  await fails('too_large', 'let deep = []; for (let i = 0; i < 200; i++) deep = [deep]; return deep;');
  assert.match((await fails('js_error', '\nconst down = () => down() + 1; down();')).error, /line 2: .*stack/);
  await fails('js_error', 'JSON.parse("[".repeat(1e6));');
});

test('an error keeps its code, its line and what was printed before it', async () => {
  const thrown = await fails('js_error', 'console.log("before");\n\nnull.x;');
  assert.match(thrown.error, /^line 3: TypeError/);
  assert.deepEqual([thrown.data.output, thrown.data.line], ['before\n', 3]);
  for (const [code, script, words] of [
    ['js_error', 'let let;', /SyntaxError/],
    ['js_error', 'if (true) {', /SyntaxError/],
    ['js_error', 'Promise.reject(new Error("lost")); await sleep(60000);', /lost/],
    ['js_error', 'setTimeout(() => { throw new Error("late"); });', /late/],
    ['js_error', 'await click("a");', /tabwire\.click/],
    ['js_error', 'require("fs");', /Node/],
    ['not_connected', 'await tabwire.get.title();', /No browser/],
    ['not_connected', 'tabwire.back();', /No browser/],
    ['bad_usage', 'await tabwire.open("a", "b");', /takes \(url/],
    ['bad_usage', 'await tabwire.open("a", { readOnly: false });', /readOnly/],
    ['unsupported', 'tabwire.install();', /tabwire\.install/],
    ['unsupported', 'tabwire.get.titel();', /title/],
  ]) {
    const { error, hint } = await fails(code, `await null;\n${script}`);
    assert.match(error, /^line 2: /, script);
    assert.match(`${error} ${hint}`, words);
  }
  assert.match((await fails('js_error', 'await new Promise(() => {});')).error, /nothing can settle/);
  assert.equal(await run('await tabwire.back().catch((error) => console.log(error.code));'), 'not_connected');
  assert.equal(await run('const early = Promise.reject(1); await null; await early.catch(() => {}); return 2'), '2');
});

test('help lists the commands and explains each', async () => {
  assert.match(await run('help()'), /tab\.new/);
  assert.match(await run('help("tab new")'), /tabwire\.tab\.new\(url\?.*label\?: string/);
  assert.match(await run('help("page")'), /getByRole.*'fill'.*goto.*close\(\)/s);
  assert.match(await run('help("clik")'), /help\("click"\)/);
});

test('a batch gives a result for each step, whatever the form of its input', async () => {
  for (const input of [
    '\ufeff[["session"],\r\n\r\n["session", "--session", "b"]]\r\n',
    '\ufeffsession\r\n\r\n  \r\ntabwire session --session "b"\r\n',
  ]) {
    assert.equal(await cli.with({ input }).ok('batch', '--session', 'a'), '1. session: a\n2. session: b');
  }
  const steps = ['session', 'back', 'install', 'sesion', 'session'];
  const all = await cli.fails('not_connected', 'batch', ...steps);
  assert.deepEqual(
    all.data.steps.map((step) => step.code ?? step.data.session),
    ['default', 'not_connected', 'bad_usage', 'bad_usage', 'default'],
  );
  const bailed = await cli.fails('not_connected', 'batch', '--bail', ...steps);
  assert.deepEqual([bailed.data.steps.length, bailed.data.skipped, bailed.status], [2, 3, 3]);
  assert.equal((await cli.fails('bad_usage', 'batch', 'session', 'fill a "b')).data, null);
  await cli.with({ input: '[["session"],' }).fails('bad_usage', 'batch');
  await cli.fails('out_of_scope', 'batch', '--allowed-domains', 'a.test', 'session --allowed-domains b.test');
});
