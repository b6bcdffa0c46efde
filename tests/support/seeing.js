// The pages of `tests/fixtures/seeing`.

import { fileURLToPath } from 'node:url';

const folder = fileURLToPath(new URL('../fixtures/seeing', import.meta.url));

/** A session on one of them. Its `open` goes to another. */
export async function openCase(browser, t, name) {
  const cli = browser.sessionFor(t);
  cli.open = (other) => cli.ok('open', `${browser.site.folder('/seeing/', folder)}${other}.html`);
  await cli.open(name);
  return cli;
}

/** A snapshot without its title line, and with every ref as `e`. */
export const body = (snapshot) => snapshot.replace(/^.*\n/, '').replace(/(ref=|\]\(|snapshot )e\d+/g, '$1e');

/** The refs of a snapshot's lines that match, in order. */
export const refsIn = (snapshot, pattern) =>
  snapshot.split('\n').flatMap((line) => (pattern.test(line) && /e\d+(?=\][^[]*$)/.exec(line)?.[0]) || []);
