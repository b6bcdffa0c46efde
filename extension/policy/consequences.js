// Whether input on a control would pay, send, delete, publish or change an account. It is a guess from what the
// control says, so a page that misnames its buttons gets past it.

import { ACCOUNT, AGREES, ANSWERS, DEEDS, FINAL, HARMLESS, ICONS, MONEY, NO_DEED } from './consequence-words.js';

/** @import { Control } from '../page/control-facts.js' */

/** @typedef {keyof typeof DEEDS} Consequence */

/** Longer text is content, such as a mail's subject, and no command. */
const MAX_COMMAND = { button: 100, item: 40, link: 40, plain: 24 };

/** @param {string} [text] */
const plain = (text = '') =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\p{Cf}/gu, '')
    .trim();
/** @param {string} [code] */
const wordsIn = (code = '') => plain(code.replace(/([a-z])([A-Z])/g, '$1 $2').replace(/[^\p{L}]+/gu, ' '));

/**
 * @param {Record<Consequence, RegExp>} table
 * @param {string} text
 */
function lookUp(table, text) {
  return /** @type {Consequence[]} */ (Object.keys(table)).find((kind) => table[kind].test(text));
}

/**
 * What agreeing to a dialog with this text would do.
 * @param {string} text
 * @returns {Consequence | undefined}
 */
export function consequenceOfAgreeing(text) {
  return lookUp(DEEDS, plain(text)) ?? (FINAL.test(plain(text)) ? 'delete' : undefined);
}

/**
 * What handing in the fields beside a control would do, whatever the control is called.
 * @param {Control} control
 * @returns {Consequence | undefined}
 */
function consequenceOfForm({ submits, action, page, fields = [], chosen, heading }) {
  const about = `${wordsIn(action ?? page)} ${plain(heading)}`;
  if (fields.includes('card')) return 'pay';
  if (fields.includes('new-password')) return 'account';
  if (fields.length > 0 && fields.every((sort) => sort === 'search')) return undefined;
  if (DEEDS.delete.test(plain(chosen))) return 'delete';
  if (submits !== 'post' && fields.length === 0) return undefined;
  const named = submits === 'post' ? lookUp(DEEDS, wordsIn(action)) : undefined;
  if (named) return named;
  if (MONEY.test(about)) return 'pay';
  if (ACCOUNT.test(about)) return 'account';
  return submits === 'post' && fields.includes('text') ? 'publish' : undefined;
}

/**
 * What a click on a control would do.
 * @param {Control} control
 * @returns {Consequence | undefined}
 */
export function consequenceOf(control) {
  const { kind, href, opens, submits, fields = [], dialog } = control;
  if (kind === 'field' || kind === 'tab' || kind === 'toggle') return undefined;
  const names = control.names.map(plain).filter((name) => name.length <= MAX_COMMAND[kind]);
  const says = (/** @type {RegExp} */ words) => names.some((name) => words.test(name));
  const deed = names.map((name) => !NO_DEED.test(name) && lookUp(DEEDS, name)).find(Boolean) || undefined;
  const pictured = lookUp(ICONS, wordsIn(control.icon));
  // A link leads to a page, where the deed has a button of its own, unless its address or its markup names the deed.
  if (href) {
    const linked = lookUp(ICONS, wordsIn(href));
    return deed && (linked || pictured) ? deed : control.names.length === 0 ? linked : undefined;
  }
  if (opens && !submits && !(deed === 'delete' && kind === 'button')) return undefined;
  if (deed) return deed;
  if (says(HARMLESS) || says(NO_DEED)) return undefined;
  if (control.names.length === 0 && pictured) return pictured;
  if (kind === 'plain' && !(dialog && says(AGREES))) return undefined;
  if (says(ANSWERS) && fields.includes('text')) return 'publish';
  if (says(FINAL) && submits) return 'delete';
  if (!submits && !says(AGREES)) return kind === 'button' ? pictured : undefined;
  return (dialog && consequenceOfAgreeing(dialog)) || pictured || consequenceOfForm(control);
}

/**
 * What a key would do, and through which control.
 * @param {{key: string, withCommand: boolean}} press `withCommand` where Control or Meta is held.
 * @param {Control[]} controls The one with the focus, then the buttons that Enter there may stand for.
 * @returns {{consequence: Consequence, index: number} | undefined}
 */
export function consequenceOfKey({ key, withCommand }, controls) {
  const [focused, ...buttons] = controls;
  /** @type {(consequence: Consequence | undefined, index?: number) => ReturnType<typeof consequenceOfKey>} */
  const found = (consequence, index = 0) => consequence && { consequence, index };
  const isField = focused.kind === 'field';
  if (key === 'Delete' || key === 'Backspace') return found(isField ? undefined : 'delete');
  if (key === ' ') return found(consequenceOf(focused));
  if (key !== 'Enter') return undefined;
  if (!isField && buttons.length === 0) return found(consequenceOf(focused));
  const isLong = focused.sort === 'text';
  if (focused.sort === 'search') return undefined;
  // In a form's text area, Enter starts a line. In a chat's, it sends.
  if (isLong && !withCommand && buttons.some(({ submits }) => submits === 'post')) return undefined;
  const index = controls.findIndex((each, place) => place > 0 && consequenceOf(each));
  if (index > 0) return found(consequenceOf(controls[index]), index);
  if (isLong && withCommand) return found('send');
  const isMessage = focused.names.some(
    (name) => ANSWERS.test(plain(name)) || /message|消息|メッセージ/.test(plain(name)),
  );
  if (isMessage && !buttons.some(({ submits }) => submits)) return found('send');
  return found(focused.submits && !isLong ? consequenceOfForm(focused) : undefined);
}
