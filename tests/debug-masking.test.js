// The pure parts of the debugging commands: masking, and the cap on buffers.

import assert from 'node:assert/strict';
import test from 'node:test';
import { CappedList } from '../extension/features/debug/capped-list.js';
import { maskMessages } from '../extension/policy/protocol-masker.js';
import { MASK, maskNamedFields, valueMasker } from '../extension/policy/secrets.js';

/** The Park-Miller generator, giving whole numbers below a bound. */
function seeded(seed) {
  let state = seed;
  return (bound) => {
    state = (state * 48_271) % 0x7fff_ffff;
    return state % bound;
  };
}

test('any secret is masked however a page encodes it', () => {
  const below = seeded(7);
  const letters = [...'aZ09 &=+%"\\/<>.*?()[]{}|^$é林😀'];
  for (let round = 0; round < 500; round++) {
    const secret = Array.from({ length: 6 + below(12) }, () => letters[below(letters.length)]).join('');
    const mask = valueMasker([secret]);
    assert.equal(mask(`— ${secret} —`), `— ${MASK} —`);
    assert.deepEqual(JSON.parse(mask(JSON.stringify({ key: secret }))), { key: MASK }, secret);
    assert.equal(mask(new URLSearchParams({ key: secret }).toString()), `key=${MASK}`, secret);
    assert.equal(mask(encodeURIComponent(secret)), MASK, secret);
    assert.equal(mask(Buffer.from(secret).toString('base64')), MASK, secret);
    const signIn = Buffer.from(`${'user'.slice(below(4))}:${secret}`).toString('base64');
    assert.match(mask(signIn), new RegExp(`^[^•]{0,7}${MASK}={0,2}$`), secret);
  }
  assert.equal(valueMasker(['123'])('cvc 123, order 41234'), `cvc ${MASK}, order 41234`);
  assert.equal(valueMasker(['4242 4242 4242 4242'])('n4242424242424242'), `n${MASK}`);
});

test('a secret is masked in another case, trimmed, regrouped or in hex', () => {
  const mask = valueMasker([' Hunter-2x ', '4242424242424242', '493817', 'Secret']);
  const hex = Buffer.from('Hunter-2x').toString('hex');
  for (const text of ['HUNTER-2X', 'hunter-2x', hex, '4242 4242 4242 4242', '4242-4242-4242-4242', '493 817'])
    assert.equal(mask(`(${text})`), `(${MASK})`, text);
  assert.equal(mask('a secret of 49.3817'), 'a secret of 49.3817');
});

test("a CDP client's messages keep their ids, syntax and encodings", () => {
  const base64 = (text) => Buffer.from(text).toString('base64');
  const messages = (code, word) => [
    { id: 123, result: { objectId: '-5.123.7', value: { requestId: code, seen: [`is ${word}`] } } },
    { method: 'Runtime.bindingCalled', params: { payload: `{"seq":123,"args":["${code}"]}` } },
    { params: { requestId: '9.123', postDataEntries: [{ bytes: base64(`cvc=${code}`) }] } },
    { id: 2, result: { body: base64(`林 ${word}`), base64Encoded: true } },
    { id: 3, result: { data: 'AA+123+A' } },
  ];
  const lines = (...values) =>
    messages(...values)
      .map((each) => JSON.stringify(each))
      .join('\n');
  assert.equal(maskMessages(valueMasker(['123', 'a"b\\c-9']), lines('123', 'a"b\\c-9')), lines(MASK, MASK));
});

test('a field is masked by its name in a query, JSON and a multipart form', () => {
  const part = (name, value) => `--x\r\nContent-Disposition: form-data; name="${name}"\r\n\r\n${value}\r\n`;
  for (const name of [
    'password',
    'newPassword',
    'user[password]',
    'card_number',
    'cvc',
    'otp',
    'refresh_token',
    'clientSecret',
    'apiKey',
  ]) {
    assert.equal(maskNamedFields(`/?${name}=a+b&shipping=1`), `/?${name}=${MASK}&shipping=1`);
    assert.equal(maskNamedFields(`{"${name}": "a\\"b", "spin": 2}`), `{"${name}": "${MASK}", "spin": 2}`);
    assert.equal(maskNamedFields(part(name, 'a b') + part('who', 'ann')), part(name, MASK) + part('who', 'ann'));
  }
});

test('a sign-in header is masked where it is quoted, and a place in a list is no secret', () => {
  assert.equal(maskNamedFields('{"h":"Basic YW5uOnB3MQ=="}'), `{"h":"Basic ${MASK}"}`);
  for (const text of ['?pageToken=abc&author=ann&tokens=3', 'Basic information'])
    assert.equal(maskNamedFields(text), text);
});

test('a capped list keeps its newest items within both limits, and tells of every other', () => {
  const below = seeded(11);
  const [sizes, dropped] = [[], []];
  const list = new CappedList({ count: 10, size: 200 }, (item) => dropped.push(item));
  for (let item = 0; item < 1000; item++) {
    sizes.push(below(40));
    list.add(item, sizes[item]);
    assert.ok(list.items.length <= 10 && list.items.reduce((sum, kept) => sum + sizes[kept], 0) <= 200);
    assert.equal(list.items.at(-1), item);
  }
  assert.deepEqual([...dropped, ...list.items], [...sizes.keys()]);
});
