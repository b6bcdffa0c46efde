// The small pages in `fixtures/acting`, each of which models one habit of real apps.

import { readFileSync } from 'node:fs';

export function actingCase(name) {
  return readFileSync(new URL(`../fixtures/acting/${name}.html`, import.meta.url), 'utf8');
}
