// The one list of names that secrets go by, for a page's fields and for the fields of a request. It touches no page.

/** What a person types, and a form then sends. */
const TYPED = `pass ?(?:word|wd|code|phrase)s?|pwd|pin|t?otp|[2m] ?fa|cvv|cvc|csc|(?:security|verification|authentication|one ?time) ?code|(?:card|cc) ?(?:number|num|no)`;
/** What a program sends in a person's name. A token that only marks a place in a list is none. */
const SENT = String.raw`(?<!(?:page|next|continuation|sync) )token|(?:access|refresh|auth|id|session)token|secret|credentials?|auth(?:orization)?|bearer|jwt|(?:api|private|access) ?key|code verifier|assertion|\w*password\w*`;

const IS_TYPED = new RegExp(String.raw`\b(?:${TYPED})\b`, 'i');
const IS_SENT = new RegExp(String.raw`\b(?:${TYPED}|${SENT})\b`, 'i');

/** @param {string} name */
function wordsOf(name) {
  return name.replace(/%5[BD]|[-_]/gi, ' ').replace(/([a-z])([A-Z\d])/g, '$1 $2');
}

/** @param {string} clues A field's names and labels. */
export function namesSecretField(clues) {
  return IS_TYPED.test(wordsOf(clues));
}

/** @param {string} name Of a field in an address or a request's body. */
export function namesSecretValue(name) {
  return IS_SENT.test(wordsOf(name));
}
