// What Chrome reports of a tab while an action runs in it: navigations, new windows, choosers and exceptions.

import { quote } from '../../base/text.js';
import { tell } from '../../gate/index.js';
import { followTraffic } from './traffic.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Call, Frame } from '../../gate/index.js' */

export class Effects {
  /**
   * The frames that were asked to go elsewhere and have not yet stopped, by id.
   * @type {Set<string>}
   */
  navigating = new Set();
  /** How many windows the page has asked for. */
  windows = 0;
  /** @type {{event: Protocol.Page.FileChooserOpenedEvent, frame: Frame | undefined} | undefined} */
  chooser;
  #main;
  #before;

  /** @param {Call} call */
  constructor(call) {
    const { tab } = call;
    this.traffic = followTraffic(call);
    this.#main = tab.mainFrame;
    this.#before = { url: this.#main.url, documentId: this.#main.documentId };
    const leaving = Promise.withResolvers();
    /** Settles when the tab sets off for another document. */
    this.leaving = leaving.promise;
    const known = new Set([tab.mainFrameId, ...tab.frames.map(({ id }) => id)]);
    const stops = [
      tab.on('Page.frameRequestedNavigation', ({ frameId, disposition }) => {
        if (disposition === 'currentTab' && known.has(frameId)) this.navigating.add(frameId);
      }),
      tab.on('Page.frameStartedNavigating', ({ frameId, navigationType }) => {
        if (/samedocument/i.test(navigationType)) return;
        this.navigating.add(frameId);
        if (frameId === this.#main.id) leaving.resolve(undefined);
      }),
      tab.on('Page.frameStoppedLoading', ({ frameId }) => {
        this.navigating.delete(frameId);
        // It came to nothing, as with a download, so the document answers again.
        if (frameId === this.#main.id && !this.hasLeft) this.leaving = new Promise(() => {});
      }),
      tab.on('Page.frameDetached', ({ frameId, reason }) => reason === 'remove' && this.navigating.delete(frameId)),
      tab.on('Page.windowOpen', () => (this.windows += 1)),
      tab.on('Page.fileChooserOpened', (event) => (this.chooser = { event, frame: tab.frame(event.frameId) })),
      tab.on('Runtime.exceptionThrown', ({ exceptionDetails }) => {
        const { exception, text } = exceptionDetails;
        const cause = String(exception?.description ?? exception?.value ?? text).split('\n    at ')[0];
        tell(tab, { kind: 'exception', text: `the page threw ${quote(cause, 160)}` });
      }),
    ];
    for (const stop of stops) call.defer(stop);
  }

  /** Whether the tab shows another document than it did. */
  get hasLeft() {
    return this.#main.documentId !== this.#before.documentId;
  }

  /** Whether the page has moved itself to what a person takes for another page. */
  get hasNewPath() {
    return URL.parse(this.#main.url)?.pathname !== URL.parse(this.#before.url)?.pathname;
  }

  get hasNavigated() {
    return this.hasLeft || this.#main.url !== this.#before.url;
  }
}
