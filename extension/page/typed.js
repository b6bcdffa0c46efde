// Tells a value that was typed into a field from one that the page put there, as it does when it reuses a row.

/** A mask or a formatter may rewrite the value this long after the input. */
const REWRITE_MS = 300;

/** @type {WeakMap<EventTarget, string>} */
const typed = new WeakMap();

/** @param {Event} event */
function note(event) {
  const [field] = event.composedPath();
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return;
  if (event.type === 'focusout' && !wasTyped(field)) return;
  const take = () => typed.set(field, field.value);
  take();
  setTimeout(take);
  if (event.type === 'input') setTimeout(() => field.matches(':focus') && take(), REWRITE_MS);
}

for (const type of ['input', 'focusout']) addEventListener(type, note, { capture: true, passive: true });

/** @param {HTMLInputElement | HTMLTextAreaElement} field */
export function wasTyped(field) {
  return typed.get(field) === field.value;
}
