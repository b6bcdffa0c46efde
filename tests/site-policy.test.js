// The site rule and its network rules, by tables.

import assert from 'node:assert/strict';
import test from 'node:test';
import { usesClipboard } from '../extension/policy/clipboard.js';
import { covers, parsePattern, siteOf } from '../extension/policy/hosts.js';
import { siteRules } from '../extension/policy/network-rules.js';
import { isGrantedUnder, levelUnder, refusalUnder } from '../extension/policy/sites.js';

const acting = (sites) => Object.fromEntries(sites.map((site) => [site, 'act']));
const choices = ({ site = [], credentials = [], ...rest } = {}) => ({
  anySite: false,
  levels: acting(site),
  always: { scripts: [], credentials, clipboard: [] },
  blocked: [],
  ...rest,
});

function verdict(chosen, terms, url, power = 'site') {
  if (refusalUnder(chosen, terms, url)) return 'refused';
  return isGrantedUnder(chosen, terms, power, url) ? 'open' : 'asks';
}

test('what an address is to a session', () => {
  const shop = choices({ site: ['shop.example', '*.corp.example'], blocked: ['bank.example', 'hr.corp.example'] });
  const any = choices({ anySite: true, blocked: ['bank.example'] });
  const rows = [
    [shop, {}, 'https://shop.example/a?b', 'open'],
    [shop, {}, 'http://www.shop.example:8080/', 'open'],
    [shop, {}, 'https://SHOP.example./', 'open'],
    [shop, {}, 'blob:https://shop.example/1', 'open'],
    [shop, {}, 'https://admin.shop.example/', 'asks'],
    [shop, {}, 'https://shop.example.evil.example/', 'asks'],
    [shop, {}, 'https://shop.example@evil.example/', 'asks'],
    [shop, {}, 'https://notshop.example/', 'asks'],
    [shop, {}, 'https://corp.example/', 'open'],
    [shop, {}, 'https://a.b.corp.example/', 'open'],
    [shop, {}, 'https://pay.hr.corp.example/', 'refused'],
    [shop, {}, 'about:blank#top', 'open'],
    [shop, { levels: acting(['new.example']) }, 'https://new.example/', 'open'],
    [shop, { grants: { credentials: ['new.example'] } }, 'https://new.example/', 'asks'],
    [shop, { levels: acting(['bank.example']) }, 'https://bank.example/', 'refused'],
    [shop, { allowedDomains: ['new.example'] }, 'https://shop.example/', 'refused'],
    [shop, { allowedDomains: ['new.example'] }, 'https://new.example/', 'asks'],
    [any, {}, 'https://anything.example/', 'open'],
    [any, {}, 'https://login.bank.example/', 'refused'],
    ...[
      'file:///etc/hosts',
      'chrome://settings',
      'chrome-extension://id/',
      'javascript:1',
      'data:,x',
      'about:flags',
    ].map((url) => [any, {}, url, 'refused']),
  ];
  for (const [chosen, terms, url, expected] of rows) assert.equal(verdict(chosen, terms, url), expected, url);
  assert.equal(verdict(any, {}, 'https://shop.example/', 'credentials'), 'asks');
  assert.equal(verdict(choices({ credentials: ['shop.example'] }), {}, 'https://shop.example/', 'credentials'), 'open');
});

test('the narrowest choice sets the level, and local servers are one entry', () => {
  const levels = { '*.corp.example': 'act', '*.hr.corp.example': 'ask', 'pay.hr.corp.example': 'read' };
  const [corp, any] = [choices({ levels }), choices({ levels, anySite: true })];
  const rows = [
    [corp, {}, 'wiki.corp.example', 'act'],
    [corp, {}, 'a.hr.corp.example', 'ask'],
    [any, {}, 'www.pay.hr.corp.example', 'read'],
    [any, {}, 'other.example', 'act'],
    [corp, { levels: { 'wiki.corp.example': 'read' } }, 'wiki.corp.example', 'read'],
    [any, { startedInPause: true }, 'wiki.corp.example', undefined],
    [corp, {}, 'constructor', undefined],
    [corp, {}, 'localhost', undefined],
    [corp, { levels: { localhost: 'ask' } }, '[::1]:3000', 'ask'],
    [choices({ anySite: true, blocked: ['localhost'] }), {}, '127.0.0.1', undefined],
  ];
  for (const [chosen, terms, host, level] of rows)
    assert.equal(levelUnder(chosen, terms, `http://${host}/`), level, host);
  assert.equal(verdict(any, {}, 'https://other.example/', 'scripts'), 'asks');
});

test('sites and patterns have one spelling', () => {
  const sites = {
    'https://www.a.example/': 'a.example',
    'http://www.example/': 'www.example',
    'http://[::1]:80/': '[::1]',
    'http://0x7f.1/': '127.0.0.1',
    'ftp://a.example/': undefined,
  };
  for (const [url, site] of Object.entries(sites)) assert.equal(siteOf(url), site, url);
  const patterns = {
    ' A.Example ': 'a.example',
    '*.bücher.example': '*.xn--bcher-kva.example',
    'a.example/path': undefined,
    'a.*.example': undefined,
    '*': undefined,
    'a.example:80': undefined,
  };
  for (const [text, pattern] of Object.entries(patterns)) assert.equal(parsePattern(text), pattern, text);
});

test('the network rules stop exactly the pages that the site rule does', () => {
  let state = 5;
  const pick = (items) => {
    state = (state * 48_271) % 0x7fff_ffff;
    return items[state % items.length];
  };
  const host = () =>
    [...Array(pick([0, 1, 2]))]
      .map(() => pick(['a', 'b']))
      .concat(pick(['x.example', 'y.example']))
      .join('.');
  const some = (make) => [...Array(pick([0, 1, 2, 3]))].map(make);
  const pattern = () => pick(['', '', '*.']) + host();
  /** As Chrome matches them. */
  const stops = ({ condition: { requestDomains, excludedRequestDomains = [], regexFilter = '' } }, url) => {
    const isWithin = (domain) => covers(`*.${domain}`, new URL(url).hostname);
    return (
      (requestDomains?.some(isWithin) ?? true) &&
      !excludedRequestDomains.some(isWithin) &&
      new RegExp(regexFilter).test(url)
    );
  };
  for (let round = 0; round < 2000; round++) {
    const chosen = choices({ site: some(pattern), blocked: some(host).slice(2), anySite: pick([false, false, true]) });
    const terms = {
      levels: acting(some(host)),
      startedInPause: pick([false, false, false, true]),
      allowedDomains: pick([undefined, [pattern(), pattern()]]),
    };
    const url = `https://${pick(['', '', 'www.', 'a.www.'])}${host()}:8443/a.b.c`;
    const isStopped = siteRules(chosen, terms, [{}]).some((rule) => stops(rule, url));
    assert.equal(isStopped, verdict(chosen, terms, url) !== 'open', JSON.stringify({ url, chosen, terms }));
  }
});

test('which input reaches the clipboard', () => {
  const rows = [
    [{ code: 'KeyV', modifiers: 2 }, true],
    [{ key: 'c', modifiers: 4 }, true],
    [{ windowsVirtualKeyCode: 88, modifiers: 2, code: 'KeyA' }, true],
    [{ code: 'Insert', modifiers: 8 }, true],
    [{ commands: ['paste'] }, true],
    [{ button: 'middle' }, true],
    [{ code: 'KeyV', modifiers: 8 }, false],
    [{ code: 'KeyA', modifiers: 2 }, false],
    [{ type: 'keyUp', code: 'KeyV', modifiers: 2 }, false],
  ];
  for (const [event, expected] of rows) assert.equal(usesClipboard(event, 'Linux'), expected, JSON.stringify(event));
  assert.equal(usesClipboard({ button: 'middle' }, 'MacIntel'), false);
});
