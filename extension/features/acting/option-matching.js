// Which of a list's options a text means.

/** @typedef {{label: string, aliases: string[]}} Named */

/** @param {string} text */
function plain(text) {
  return text.replace(/\s+/g, ' ').trim();
}

/**
 * Without case, and without the flag or tick that may stand beside it.
 * @param {string} text
 */
export function loose(text) {
  return plain(text.replace(/[\p{So}\p{Co}\p{Cf}]|\ufe0f/gu, ' ')).toLowerCase();
}

/**
 * The options that fit best. A part of a label never fits: "Niger" is not "Nigeria".
 * @template {Named} Option
 * @param {Option[]} options
 * @param {string} wanted
 */
export function matching(options, wanted) {
  const [exact, rough] = [plain(wanted), loose(wanted)];
  /** @type {((option: Option) => boolean)[]} */
  const tests = [
    ({ label }) => label === exact,
    ({ aliases }) => aliases.includes(exact),
    ({ label, aliases }) => !!rough && [label, ...aliases].some((name) => loose(name) === rough),
  ];
  return tests.map((fits) => options.filter(fits)).find((found) => found.length > 0) ?? [];
}

/**
 * Whether one of a widget's lines or chips is this option, or lists it among others.
 * @param {string[]} entries
 * @param {Named} option
 */
export function isAmong(entries, { label, aliases }) {
  const names = [label, ...aliases].map(loose).filter(Boolean);
  const parts = entries
    .flatMap((entry) => [entry, ...entry.split(/[,;]\s|\s[/>]\s/)])
    .map((part) => loose(part.replace(/[×✕▾▼]/g, '')));
  return names.some((name) => parts.includes(name));
}
