// A bare client of the endpoint that `get cdp-url` names.

import { once } from 'node:events';
import WebSocket from 'ws';
import { eventually } from './eventually.js';

export class CdpClient {
  /** Every message so far that was no reply to `send`. */
  events = [];
  #waiting = new Map();
  #lastId = 0;

  /** It disconnects when test `t` ends. */
  static async connect(t, cli) {
    const client = new CdpClient(new WebSocket(await cli.ok('get', 'cdp-url')));
    t.after(() => client.socket.terminate());
    await once(client.socket, 'open');
    return client;
  }

  constructor(socket) {
    this.socket = socket;
    this.closed = new Promise((resolve) => socket.on('close', (_, reason) => resolve(String(reason))));
    socket.on('message', (text) => {
      const message = JSON.parse(text);
      if (this.#waiting.has(message.id)) this.#waiting.get(message.id)(message);
      else this.events.push(message);
    });
  }

  send(method, params = {}, sessionId = undefined) {
    const id = ++this.#lastId;
    this.socket.send(JSON.stringify({ id, method, params, sessionId }));
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`${method} got no answer`)), 20_000).unref();
      this.#waiting.set(id, ({ result, error }) => {
        clearTimeout(timer);
        error ? reject(new Error(error.message)) : resolve(result);
      });
    });
  }

  /** Attaches to the first page, enables these domains, and returns a `send` for it. */
  async page(...domains) {
    const [{ targetId }] = (await this.send('Target.getTargets')).targetInfos;
    const { sessionId } = await this.send('Target.attachToTarget', { targetId, flatten: true });
    const send = (method, params) => this.send(method, params, sessionId);
    for (const domain of domains) await send(`${domain}.enable`);
    return send;
  }

  all(method) {
    return this.events.filter((event) => event.method === method).map(({ params }) => params);
  }

  /** The parameters of the first such event, once there is one. */
  event(method, matches = () => true) {
    return eventually(() => this.all(method).find(matches), `${method} with ${matches}`);
  }
}
