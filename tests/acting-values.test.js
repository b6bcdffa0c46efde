// How values are read, matched and compared. No browser is needed.

import assert from 'node:assert/strict';
import test from 'node:test';
import { inFormat, parseMoment } from '../extension/features/acting/dates.js';
import { onMac } from '../extension/features/acting/mac-shortcuts.js';
import { matching } from '../extension/features/acting/option-matching.js';
import { compare, compareEdited } from '../extension/features/acting/read-back.js';

test('only a change of form counts as reformatting', () => {
  for (const [wanted, held, template] of [
    ['1234.5', '$1,234.50'],
    ['4111111111111111', '4111 1111 1111 1111'],
    ['5551234567', '(555) 123-4567'],
    ['5551234567', '+1 (555) 123-4567'],
    ['555', '+1 (555) ___-____'],
    ['1234', '20-1234', '20-____'],
    ['70', '70 kg'],
    ['ab1 2cd', 'AB12CD'],
    ['1234', '1234 '],
    ['12252031', '12/25/2031'],
    ['2031-12-25', '25.12.2031'],
    ['2031-12-25', 'December 25th, 2031'],
    ['', '+1 (___) ___-____'],
  ]) {
    assert.equal(compare(wanted, held, template), 'reformatted', held);
  }
  for (const [wanted, held] of [
    ['1.5', '15'],
    ['-5', '5'],
    ['5', '-5'],
    ['1234', '12.34'],
    ['1234', '12,34'],
    ['100', '1'],
    ['55', '1200.0055'],
    ['01234', '1234'],
    ['a.b@c', 'ab@c'],
    ['Hi.', 'Hi'],
    ['x', ''],
    ['', 'old'],
    ['2031-12-25', '24.12.2031'],
    ['a:\n  b\nc', 'a:\n  b\n  c'],
  ]) {
    assert.equal(compare(wanted, held), 'different', held);
  }
});

test('white space in code has meaning', () => {
  const verdict = (text, isCode) => compareEdited('a\n\n  b', { text, partial: false }, isCode);
  assert.deepEqual(
    [verdict('a\r\n\r\n  b', true), verdict('a\n  b', true), verdict('a\n  b', false), verdict('a\n\nb', false)],
    ['same', 'different', 'reformatted', 'different'],
  );
});

test('a date is read, and written as a placeholder asks', () => {
  assert.deepEqual(parseMoment('2031-02-03T4:05 pm'), {
    year: 2031,
    month: 2,
    day: 3,
    hour: 16,
    minute: 5,
    second: undefined,
  });
  for (const text of ['', '2031-02-30', '2031-13-01', '25:00', '3/4/2031', 'soon'])
    assert.equal(parseMoment(text), undefined, text);
  const formats = {
    'DD.MM.YYYY': '03.02.2031',
    'mm/dd/yy': '02/03/31',
    'TT.MM.JJJJ': '03.02.2031',
    Date: '2031-02-03',
  };
  for (const [placeholder, text] of Object.entries(formats)) assert.equal(inFormat('2031-02-03', placeholder), text);
});

test('an option is matched whole', () => {
  const options = ['Nigeria', '🇳🇪 Niger', 'us', 'US'].map((label) => ({ label, aliases: [] }));
  const labels = (text) => matching(options, text).map(({ label }) => label);
  assert.deepEqual(['niger', 'Nige', 'US', 'Us', ''].map(labels), [['🇳🇪 Niger'], [], ['US'], ['us', 'US'], []]);
});

test('editing shortcuts get Command on macOS, and other chords stay', () => {
  const chords = { 'Control+a': 'Meta+a', 'ctrl+Shift+Z': 'Meta+Shift+Z', 'Control+Enter': 'Control+Enter', a: 'a' };
  for (const [given, sent] of Object.entries(chords)) assert.equal(onMac(given), sent);
});
