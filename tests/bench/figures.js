// Statistics, and the tables that show them.

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export function geometricMean(values) {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

export const ms = (value) => `${value.toFixed(value < 100 ? 1 : 0)} ms`;
export const times = (value) => `${value.toFixed(2)}×`;
export const kilobytes = (value) => `${(value / 1000).toFixed(1)} KB`;
export const percent = (value) => `${(100 * value).toFixed(1)}%`;

export function row(...cells) {
  console.log(`| ${cells.join(' | ')} |`);
}

export function header(...cells) {
  row(...cells);
  console.log(`|${'---|'.repeat(cells.length)}`);
}

/** Commands that follow each other at once fall into step with Chrome's frames. These pauses cover a frame evenly. */
export const pauseBefore = (sample) => (sample * 7) % 17;
