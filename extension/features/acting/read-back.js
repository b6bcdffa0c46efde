// Whether what a field holds is what it was given.

const SEPARATORS = /[\s\-‐–()./,+\u200b-\u200f\ufeff]/g;
const PHONE_DIGITS = 7;

/**
 * The number that a text spells, with a currency sign or commas between its thousands.
 * @param {string} text
 */
function amountOf(text) {
  const bare = text.replace(/[\p{Sc}%\s]/gu, '').replace(/,(?=\d{3}(?!\d))/g, '');
  return /^[+-]?(\d+\.?\d*|\.\d+)$/.test(bare) ? bare : undefined;
}

/**
 * Without the zeros that do not change an amount. Leading ones stay, since a postcode needs them.
 * @param {string} amount
 */
function shortest(amount) {
  return (amount.includes('.') ? amount.replace(/\.?0*$/, '') : amount).replace(/^\+/, '').replace(/^(-?)\./, '$10.');
}

/**
 * @param {string} wanted
 * @param {string} held
 * @param {boolean} isField Otherwise it is an editor, whose blank lines and hard spaces cannot be read exactly.
 * @returns {'same' | 'reformatted' | 'different'}
 */
export function compare(wanted, held, isField) {
  /** @param {string} text */
  const plain = (text) => {
    const lines = text.replace(/\r\n?/g, '\n');
    return isField
      ? lines
      : lines
          .replace(/\u00a0/g, ' ')
          .replace(/[\u200b\ufeff]/g, '')
          .replace(/\n+/g, '\n')
          .replace(/^\n|\n$/g, '');
  };
  if (plain(wanted) === plain(held)) return 'same';
  const [wantedAmount, heldAmount] = [amountOf(wanted), amountOf(held)];
  // To drop a point or a sign is no reformatting.
  if (wantedAmount && heldAmount) return shortest(wantedAmount) === shortest(heldAmount) ? 'reformatted' : 'different';
  const essence = (/** @type {string} */ text) => text.replace(SEPARATORS, '').toLowerCase();
  const spaceless = (/** @type {string} */ text) => text.replace(/\s/g, '').toLowerCase();
  if (spaceless(wanted) === spaceless(held)) return 'reformatted';
  // Masks regroup numbers and codes. In other text, punctuation has meaning.
  const isCode = /\d/.test(wanted) && /^[\p{L}\d]+$/u.test(essence(wanted));
  const hasPoint = !!wantedAmount && /[.-]/.test(wantedAmount);
  const gainsPoint = /^\d+$/.test(wanted) && /^[^,]*,\d{1,2}\D*$/.test(held);
  const losesComma = /,\d{1,2}\D*$/.test(wanted) && !/[.,]\d{1,2}\D*$/.test(held);
  // "1/2" and "10-20" are not "12" and "1020". A phone number is longer.
  const becomesAmount = !!heldAmount && essence(wanted).length < PHONE_DIGITS;
  const keepsValue = !(hasPoint || gainsPoint || losesComma || becomesAmount);
  return isCode && keepsValue && essence(wanted) === essence(held) ? 'reformatted' : 'different';
}
