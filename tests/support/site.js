// A web server on loopback. Test browsers resolve *.test and *.localhost to it, so one server is many sites.

import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';

const TYPES = {
  '.html': 'text/html; charset=utf-8',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.svg': 'image/svg+xml',
};

export class Site {
  #routes = new Map();
  /** Every request so far, as `{method, url, headers, body}`. */
  requests = [];

  async start() {
    this.server = createServer(async (request, response) => {
      const body = Buffer.concat(await request.toArray().catch(() => []));
      this.requests.push({ method: request.method, url: request.url, headers: request.headers, body });
      const { pathname } = new URL(request.url, 'http://site');
      const handler = this.#routes.get(pathname) ?? this.#routes.get(pathname.match(/^\/[^/]+\//)?.[0]);
      if (handler) handler(request, response, body);
      else if (request.url === '/favicon.ico') response.writeHead(204).end();
      else response.writeHead(404, { 'content-type': 'text/html' }).end('<title>Not found</title>Not found');
    });
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.port = this.server.address().port;
  }

  stop() {
    this.server?.closeAllConnections();
    this.server?.close();
  }

  /** `localhost`, `127.0.0.1` and `NAME.localhost` are different sites that the test browser allows; `NAME.test` needs it. */
  url(path, host = 'localhost') {
    return `http://${host}:${this.port}${path}`;
  }

  /** Serves `handler(request, response, body)` at `path`, and returns its URL. */
  route(path, handler, host) {
    this.#routes.set(path, handler);
    return this.url(path, host);
  }

  /** Serves the files of a folder under `prefix`, as in `/docs/`, and returns that URL. */
  folder(prefix, folder) {
    return this.route(prefix, async (request, response) => {
      const file = join(folder, new URL(request.url, 'http://site').pathname.slice(prefix.length));
      const body = await readFile(file).catch(() => undefined);
      response.writeHead(body ? 200 : 404, { 'content-type': TYPES[extname(file)] ?? 'text/plain' }).end(body);
    });
  }

  /** Serves `html` at a new path, and returns its URL. */
  page(html, { host, headers, status = 200, path = `/page-${this.#routes.size}` } = {}) {
    const head = { 'content-type': 'text/html; charset=utf-8', ...headers };
    return this.route(path, (_, response) => response.writeHead(status, head).end(`<!doctype html>${html}`), host);
  }
}
