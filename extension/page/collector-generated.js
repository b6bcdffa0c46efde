// Text from `::before` and `::after`, which counts towards names.

const CONTENT_TOKEN = /(?:url|image-set|counters?)\((?:"(?:[^"\\]|\\.)*"|[^)])*\)|"((?:[^"\\]|\\.)*)"|\//g;

/**
 * @param {Element} element
 * @param {'::before' | '::after'} pseudo
 */
export function generatedText(element, pseudo) {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (!content.includes('"') || style.display === 'none' || style.visibility !== 'visible') return '';
  let text = '';
  let apart = style.display !== 'inline';
  for (const [token, string] of content.matchAll(CONTENT_TOKEN)) {
    // What follows a slash is the alternative for readers.
    if (token === '/') [text, apart] = ['', true];
    else text += string?.replace(/\\([\da-f]{1,6}) ?|\\(.)/g, (_, _control, escaped) => escaped ?? ' ') ?? '';
  }
  return text && apart ? ` ${text} ` : text;
}
