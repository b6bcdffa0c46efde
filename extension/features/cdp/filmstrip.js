// A trace's screenshots come from the browser's process, which extensions do not get. A screencast stands in for them.

import { ignore } from '../../base/failure.js';
import { film } from '../pictures/painting.js';

/** @import { Tab } from '../../gate/index.js' */

const SCREENCAST = /** @type {const} */ ({ format: 'jpeg', quality: 80, maxWidth: 500, maxHeight: 500 });
/** As many as Chrome keeps. */
const MAX_PICTURES = 450;

export class Filmstrip {
  /** @type {{snapshot: string, seconds: number}[]} */
  #pictures = [];
  /** From the wall clock to the trace's. */
  #offset = 0;
  #stops;

  /** @param {Tab} tab */
  constructor(tab) {
    const { started, release } = film(tab, SCREENCAST);
    started.catch(ignore);
    this.#stops = [
      release,
      tab.on('Network.requestWillBeSent', ({ timestamp, wallTime }) => (this.#offset ||= timestamp - wallTime)),
      tab.on('Page.screencastFrame', ({ data, metadata, sessionId }) => {
        tab.send('Page.screencastFrameAck', { sessionId }).catch(ignore);
        // Nothing covers a closed frame in these, so a page that has one gives none.
        const isWhollyOpen = tab.mainFrame.isOpen && tab.frames.every((frame) => frame.closedChildren.length === 0);
        if (!isWhollyOpen || this.#pictures.length === MAX_PICTURES) return;
        this.#pictures.push({ snapshot: data, seconds: metadata.timestamp ?? Date.now() / 1000 });
      }),
    ];
  }

  /** The pictures as events of a trace. */
  end() {
    for (const stop of this.#stops) stop();
    const kind = {
      name: 'Screenshot',
      cat: 'disabled-by-default-devtools.screenshot',
      ph: 'O',
      id: '0x1',
      pid: 0,
      tid: 0,
    };
    return this.#pictures.map(({ snapshot, seconds }) => ({
      ...kind,
      ts: Math.round((seconds + this.#offset) * 1e6),
      args: { snapshot },
    }));
  }
}
