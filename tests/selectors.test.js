// Which changes a selector depends on, and where it may then match.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BeyondReading, dependenciesOf, subjectsOf } from '../extension/page/selectors.js';

const spelled = ({ trigger, holder, hops, descends, subject }) =>
  `${trigger} of ${holder || 'an edge'}: ${hops}${descends ? ' within' : ''} ${subject}`;

for (const [selector, ...expected] of [
  ['.a > b.c[d="e, :f"]'],
  ['a::selection:hover'],
  ['nav li:hover > a', ':hover of nav li: 0 within nav li > a'],
  ['ul > .a + li', 'next of ul > li: 0 ul > li', '.a of *: 1 ul > li'],
  [
    '#a:checked ~ p b',
    'before of p: 0 within p b',
    '[id of *: Infinity within p b',
    ':state of #a: Infinity within p b',
  ],
  ['.\\31 0\\:x ~ i', 'before of i: 0 i', '.10:x of *: Infinity i'],
  ['p:not(:last-child)::after', 'next of :is(p):is(*): 0 p'],
  ['.b:is(.a:focus *)', ':focus of .a: 0 within .b:is(.a *)'],
  ['li:has(> b), li:has(+ b)', ':has of li: 0 li', ':has+ of li: 0 li'],
  [':host(:hover) > b', ':hover of an edge: 0 within b'],
]) {
  test(selector, () => assert.deepEqual(dependenciesOf(selector).map(spelled), expected));
}

test('a subject matches whatever its state and place', () => {
  const subjects = subjectsOf('.a:hover + .b:nth-child(2n + 1)::before, :root:has(x) i');
  assert.deepEqual(
    subjects.map(({ key, loose, exact }) => [key, loose, exact.replace(/ +/g, ' ')]),
    [
      ['.b', '.b', '.a:hover + .b:nth-child(2n + 1)::before'],
      ['i', ':root i', ':root:has(x) i'],
    ],
  );
});

test('what cannot be followed says so', () => {
  for (const selector of ['li:nth-child(2 of .a)', 'svg|a:hover'])
    assert.throws(() => dependenciesOf(selector), BeyondReading);
});
