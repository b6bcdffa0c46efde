// The person at the browser. Tests reach it through a pipe, which opens no port.

import { readFileSync } from 'node:fs';
import { eventually } from './eventually.js';

const installerSource = readFileSync(new URL('../../installer/src/lib.rs', import.meta.url), 'utf8');
export const extensionId = installerSource.match(/EXTENSION_ID: &str = "(\w+)"/)[1];
export const extensionUrl = (path) => `chrome-extension://${extensionId}/${path}`;

export class User {
  #waiting = new Map();
  #lastId = 0;

  constructor(browserProcess) {
    this.pipe = browserProcess.stdio[3].on('error', () => {});
    let unread = '';
    browserProcess.stdio[4]
      .setEncoding('utf8')
      .on('error', () => {})
      .on('data', (text) => {
        const messages = (unread + text).split('\0');
        unread = messages.pop();
        for (const message of messages.map((each) => JSON.parse(each))) this.#waiting.get(message.id)?.(message);
      });
  }

  send(method, params = {}, sessionId = undefined) {
    const id = ++this.#lastId;
    this.pipe.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`${method} got no answer`)), 20_000).unref();
      this.#waiting.set(id, ({ result, error }) => {
        clearTimeout(timer);
        this.#waiting.delete(id);
        error ? reject(new Error(`${method}: ${error.message}`)) : resolve(result);
      });
    });
  }

  /** The page or worker whose URL starts with `url`, once there is one. */
  target(url) {
    const find = async () =>
      (await this.send('Target.getTargets')).targetInfos.find((target) => target.url.startsWith(url));
    return eventually(find, `a target at ${url}`);
  }

  /** Runs `work(send)` with a CDP session on that target. */
  async attachedTo(url, work) {
    const { targetId } = await this.target(url);
    const { sessionId } = await this.send('Target.attachToTarget', { targetId, flatten: true });
    try {
      return await work((method, params) => this.send(method, params, sessionId));
    } finally {
      await this.send('Target.detachFromTarget', { sessionId }).catch(() => {});
    }
  }

  inPage(url, expression) {
    return this.attachedTo(url, async (send) => {
      const answer = await send('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true });
      if (answer.exceptionDetails) throw new Error(answer.exceptionDetails.exception?.description);
      return answer.result.value;
    });
  }

  /** Runs an expression with the extension's `chrome` APIs, to look at tabs or move them as the user would. */
  inWorker(expression) {
    return this.inPage(extensionUrl('background.js'), expression);
  }

  /** Opens a tab of the user's own, in front, and returns Chrome's id for it. */
  async openTab(url) {
    const { id } = await this.inWorker(`chrome.tabs.create({url: ${JSON.stringify(url)}})`);
    await eventually(() => this.inWorker(`chrome.tabs.get(${id}).then((tab) => tab.status === 'complete')`));
    return id;
  }

  tabs() {
    return this.inWorker('chrome.tabs.query({})');
  }
}
