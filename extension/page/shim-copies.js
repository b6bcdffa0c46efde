// A link or a form as it was when the page used it, for a shim that holds it back and follows it later.

/**
 * @param {Element | null | undefined} original
 * @param {string} href
 */
export function copyOfLink(original, href) {
  const link = Object.assign(document.createElement('a'), { href });
  for (const name of ['rel', 'referrerpolicy', 'ping']) link.setAttribute(name, original?.getAttribute(name) ?? '');
  return (target = '_self') => Object.assign(link, { target }).click();
}

/**
 * @param {HTMLFormElement | null | undefined} original
 * @param {Element | null | undefined} submitter
 * @param {FormData} data
 * @param {string} action
 */
export function copyOfForm(original, submitter, data, action, method = 'post') {
  const form = Object.assign(document.createElement('form'), { action, method, hidden: true });
  form.enctype = submitter?.getAttribute('formenctype') ?? original?.getAttribute('enctype') ?? '';
  for (const name of ['accept-charset', 'rel']) form.setAttribute(name, original?.getAttribute(name) ?? '');
  form.addEventListener('formdata', (event) => {
    event.stopPropagation();
    for (const [name, value] of data) event.formData.append(name, value);
  });
  return (target = '_self') => {
    document.documentElement.appendChild(Object.assign(form, { target })).submit();
    form.remove();
  };
}
