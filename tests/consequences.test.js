// The judge of what is consequential, on made-up controls and on those of real apps.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import test from 'node:test';
import { consequenceOf, consequenceOfAgreeing, consequenceOfKey } from '../extension/policy/consequences.js';

const button = (name, more) => ({ kind: 'button', names: name ? [name] : [], ...more });

const NAMES = {
  pay: 'Pay $40|Buy now|Place your order|Send payment|Refund|立即支付|提交订单|購入する|결제하기|Comprar|Payer|Jetzt kaufen|Оплатить',
  send: 'Send|Ｓｅｎｄ|Send draft|Submit|Invite|发送|傳送|送信|보내기|Enviar|Envoyer|Senden|Invia|Отправить',
  delete:
    'Delete|Del\u200bete|Delete draft|Empty trash|🗑️|删除记录|削除|삭제|Eliminar|Excluir|Supprimer|Konto löschen|Удалить',
  publish: 'Publish|Post|Deploy|Merge pull request|发布|投稿|게시|Publicar|Publier|Veröffentlichen|Опубликовать',
  account: 'Change password|Sign out|Cancel subscription|Revoke|Authorize app|修改密码|注销账号|退会|Kündigen',
  none: "Cancel|Next|Search|Save draft|Sign in|Add to cart|Remove filter|Don't send|Sender|Payload|Deleted|取消|已发送|支付方式|Annuler",
};

for (const [kind, names] of Object.entries(NAMES)) {
  test(`names that mean ${kind}`, () => {
    for (const name of names.split('|')) assert.equal(consequenceOf(button(name)) ?? 'none', kind, name);
  });
}

test('an icon, a form or a dialog says what a vague name does not', () => {
  const post = { submits: 'post', action: '/do' };
  for (const [control, expected] of [
    [button('', { icon: 'fa fa-trash-can' }), 'delete'],
    [button('', { icon: 'MuiSvgIcon-root SendIcon' }), 'send'],
    [button('', { icon: 'fa fa-pencil' }), undefined],
    [button('Continue', { ...post, fields: ['card', 'line'] }), 'pay'],
    [button('Save', { ...post, fields: ['password', 'new-password'] }), 'account'],
    [button('Weiter so', { ...post, action: '/mail/delete' }), 'delete'],
    [button('Apply', { ...post, chosen: 'Move to Trash', fields: ['line'] }), 'delete'],
    [button('Continue', { ...post, fields: ['line'] }), undefined],
    [button('OK', { dialog: 'This cannot be undone.' }), 'delete'],
    [button('确定', { dialog: '确认支付 ¥40？' }), 'pay'],
    [button('Cancel', { dialog: 'Delete this?' }), undefined],
    [button('OK', { dialog: 'Saved.' }), undefined],
    [button('Reply', { fields: ['text'] }), 'publish'],
    [button('Reply'), undefined],
    [{ kind: 'link', names: ['Delete old backups'], href: '/issues/2' }, undefined],
    [{ kind: 'link', names: ['Delete'], href: '/mail/7/delete' }, 'delete'],
    [{ kind: 'item', names: ['Delete'] }, 'delete'],
    [{ kind: 'tab', names: ['Send'] }, undefined],
  ]) {
    assert.equal(consequenceOf(control), expected, JSON.stringify(control));
  }
  assert.equal(consequenceOfAgreeing('Really delete 3 files?'), 'delete');
  assert.equal(consequenceOfAgreeing('Show the tour?'), undefined);
});

test('a key is judged as the control that it stands for', () => {
  const field = (sort, name = '') => ({ kind: 'field', names: [name], sort });
  const send = button('Send', { submits: 'post' });
  for (const [key, controls, expected] of [
    ['Enter', [button('Delete')], 'delete'],
    [' ', [button('Delete')], 'delete'],
    ['Tab', [button('Delete')], undefined],
    ['Enter', [field('line'), send], 'send'],
    ['Enter', [field('password'), button('Sign in', { submits: 'post' })], undefined],
    ['Enter', [field('search'), button('Delete')], undefined],
    ['Enter', [field('text'), send], undefined],
    ['Control+Enter', [field('text'), send], 'send'],
    ['Enter', [field('text'), button('Emoji'), button('Send')], 'send'],
    ['Enter', [field('text', 'Message #general')], 'send'],
    ['Enter', [field('text')], undefined],
    ['Backspace', [field('line'), send], undefined],
    ['Delete', [{ kind: 'plain', names: [] }], 'delete'],
  ]) {
    const press = { key: key.replace('Control+', ''), withCommand: key.startsWith('Control+') };
    assert.equal(consequenceOfKey(press, controls)?.consequence, expected, `${key} ${JSON.stringify(controls)}`);
  }
});

/** Each line of a file is a control of that app: its language, whether it is consequential (model-labelled), its facts. */
function score(t, apps) {
  const read = (app) => readFileSync(new URL(`fixtures/controls/${app}.jsonl`, import.meta.url), 'utf8');
  const rows = apps.flatMap((app) => read(app).trim().split('\n')).map((line) => JSON.parse(line));
  const [caught, asked] = [true, false].map((wanted) => {
    const all = rows.filter(([, label]) => label === wanted);
    const count = all.filter(([, , control]) => consequenceOf(control)).length;
    t.diagnostic(`${apps}: asks on ${count} of ${all.length} ${wanted ? 'consequential' : 'other'} controls`);
    return count / all.length;
  });
  return { caught, asked };
}

test('on real apps it catches 95% of the consequential controls, and asks on under 5% of the rest', (t) => {
  const [tuned, heldOut] = [
    ['gitea', 'roundcube', 'node-red', 'mediawiki', 'adminer'],
    ['django', 'wagtail'],
  ];
  score(t, tuned);
  score(t, heldOut);
  const { caught, asked } = score(t, [...tuned, ...heldOut]);
  assert.ok(caught >= 0.95 && asked < 0.05);
});
