// `fetch`: the command of that name, with the web's shape.

import { command } from './bridge.js';
import { CommandError, guarded, tooLarge, unsupported } from './errors.js';

const MAX_TEXT_BYTES = 16 << 20;
const IN_PAGE = 'fetch only reads. To send something, call fetch inside page.evaluate.';

/**
 * @param {unknown} address
 * @param {FetchOptions} [options]
 * @returns {Promise<Fetched>}
 */
export async function fetch(address, options = {}) {
  const { method = 'GET', headers = {}, credentials = 'include', timeout, ...others } = options;
  const given = Object.entries(headers);
  const accept = given.find(([name]) => name.toLowerCase() === 'accept')?.[1];
  if (method.toUpperCase() !== 'GET') throw unsupported(`fetch with ${method}`, IN_PAGE);
  if (given.length > (accept === undefined ? 0 : 1)) throw unsupported('A header other than Accept', IN_PAGE);
  if (credentials === 'omit') throw unsupported("fetch without the user's cookies", IN_PAGE);
  for (const name of Object.keys(others)) throw unsupported(`The option ${name} of fetch`, IN_PAGE);

  const named = { url: String(address), accept, timeout, budget: MAX_TEXT_BYTES };
  const answer = await command('fetch', named).catch((error) => {
    // On the web an HTTP error is an answer like any other.
    if (error instanceof CommandError && error.data?.status) return error.data;
    throw error;
  });
  const text = async () => {
    if (answer.partial) throw tooLarge('The text is over 16 MiB.', 'Save it with tabwire.fetch(url, {output}).');
    if (answer.path) throw unsupported(`Reading ${answer.contentType} as text`, `It was saved at ${answer.path}.`);
    return answer.text ?? '';
  };
  const header = (/** @type {string} */ name) => answer.headers[name.toLowerCase()] ?? null;
  return guarded('response', {
    url: answer.url,
    status: answer.status,
    statusText: answer.statusText,
    ok: answer.status >= 200 && answer.status < 300,
    redirected: answer.redirected,
    headers: { get: header, has: (name) => header(name) !== null, entries: () => Object.entries(answer.headers) },
    path: answer.path,
    text,
    json: async () => JSON.parse(await text()),
  });
}
