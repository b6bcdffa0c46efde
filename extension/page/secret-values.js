// Tells the worker what secret fields hold, so that it can mask those values after the page has gone.

import { elementById, idOf } from './elements.js';
import { isSecret, secretIds } from './secret-fields.js';

const listening = { now: /** @type {AbortController | undefined} */ (undefined) };

/** @param {Element | null} field */
const contentOf = (field) => /** @type {HTMLInputElement | null} */ (field)?.value ?? '';

/** @param {Iterable<EventTarget>} candidates */
async function report(candidates) {
  const fields = [...candidates].filter((each) => each instanceof Element).filter(isSecret);
  const secretValues = fields.map(contentOf).filter(Boolean);
  if (secretValues.length === 0) return;
  const field = fields.length === 1 ? `${performance.timeOrigin} ${idOf(fields[0])}` : undefined;
  const isWanted = await globalThis.chrome?.runtime?.sendMessage({ secretValues, field }).catch(() => false);
  if (isWanted) return;
  listening.now?.abort();
  listening.now = undefined;
}

/** Reports each value as it is typed or submitted, until the tab is no session's. */
export function watch() {
  if (listening.now) return;
  listening.now = new AbortController();
  const options = { capture: true, signal: listening.now.signal };
  for (const type of ['input', 'change']) addEventListener(type, (event) => report([event.composedPath()[0]]), options);
  // A browser or a script may have filled a form with no event.
  addEventListener(
    'formdata',
    ({ target }) => report(/** @type {Element} */ (target).querySelectorAll('input')),
    options,
  );
}

export function current() {
  watch();
  const fields = secretIds().map(elementById);
  // Markup keeps the value that a field came with.
  return [...new Set(fields.flatMap((field) => [contentOf(field), field?.getAttribute('value')]))].filter(Boolean);
}
