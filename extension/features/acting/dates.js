// Dates and times as the agent writes them, and as a field wants or shows them.

/** @typedef {{year?: number, month?: number, day?: number, hour?: number, minute?: number, second?: number}} Moment */

const ISO = /^(?:(\d{4})-(\d\d)(?:-(\d\d))?)?(?:(?:^|[T ])(\d\d?):(\d\d)(?::(\d\d))?\s*([ap]m)?)?$/i;
const FORMAT = /^(yyyy|jjjj|aaaa|yy|mm|dd|tt|jj)([./-] ?)(mm|dd)([./-] ?)(yyyy|jjjj|aaaa|yy|mm|dd)$/i;

/**
 * Reads `2031-12-24`, `18:30`, both together, or a date with an English month's name.
 * @param {string} text
 * @returns {Moment | undefined}
 */
export function parseMoment(text) {
  const match = text.trim() ? ISO.exec(text.trim()) : null;
  if (!match) {
    const date = /\b\d{4}\b/.test(text) && /^[\d\s,]*[a-z]{3,9}[\d\s,.]+$/i.test(text) ? new Date(text) : undefined;
    return date?.getTime() ? { year: date.getFullYear(), month: date.getMonth() + 1, day: date.getDate() } : undefined;
  }
  const [year, month, day, hour, minute, second] = match.slice(1, 7).map((part) => (part ? Number(part) : undefined));
  const exists = !year || new Date(Date.UTC(year, (month ?? 1) - 1, day ?? 1)).getUTCMonth() + 1 === month;
  if (!exists || (hour ?? 0) > 23 || (minute ?? 0) > 59 || (second ?? 0) > 59) return undefined;
  const half = match[7] && hour !== undefined ? (hour % 12) + (/^p/i.test(match[7]) ? 12 : 0) : hour;
  return { year, month, day, hour: half, minute, second };
}

/**
 * An ISO date in the format that a placeholder such as `DD.MM.YYYY` asks for. Any other text stays as it is.
 * @param {string} text
 * @param {string} placeholder
 */
export function inFormat(text, placeholder) {
  const [date, format] = [/^(\d{4})-(\d\d)-(\d\d)$/.exec(text), FORMAT.exec(placeholder.trim())];
  if (!date || !format) return text;
  /** @param {string} part */
  const spell = (part) => {
    if (!/^\w/.test(part)) return part;
    if (part.length === 4 || /^y/i.test(part)) return date[1].slice(-part.length);
    return /^m/i.test(part) ? date[2] : date[3];
  };
  return format.slice(1).map(spell).join('');
}

/**
 * Whether `held` is the ISO date `wanted`, written another way.
 * @param {string} wanted
 * @param {string} held
 */
export function isSameDate(wanted, held) {
  const date = /^\d{4}-\d\d-\d\d$/.test(wanted) ? parseMoment(wanted) : undefined;
  if (!date) return false;
  const named = parseMoment(held.replace(/^[a-z]+day,? |(?<=\d)(st|nd|rd|th)/gi, ''));
  if (named) return named.year === date.year && named.month === date.month && named.day === date.day;
  const { year, month, day } = date;
  const orders = [`${month},${day},${year}`, `${day},${month},${year}`, `${year},${month},${day}`];
  return orders.includes(String(held.match(/\d+/g)?.map(Number)));
}
