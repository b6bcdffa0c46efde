// The panel's live picture of one session's tab. The worker takes pictures only while a panel in sight asks for them.

import { h } from './dom.js';
import { t } from './wording.js';

/** @typedef {{picture: string, width: number, point?: {x: number, y: number}}} Shot Sizes are in CSS pixels. */

/** At this scale a page's text is about the size of the panel's. */
const CLOSE_UP = 0.8;

/**
 * @param {() => void} redraw
 * @returns {(session: string | undefined) => HTMLElement | undefined} The view. Without a session, the watching stops.
 */
export function liveView(redraw) {
  /** @type {{session: string, port: chrome.runtime.Port, shot?: Shot} | undefined} */
  let watching;
  let isWhole = false;
  let centredOn = '';

  /** @param {Shot} shot */
  const follow = ({ point }) => {
    const box = document.querySelector('.live div');
    if (!box || !point || JSON.stringify([point, isWhole]) === centredOn) return;
    centredOn = JSON.stringify([point, isWhole]);
    box.scrollTo(point.x * CLOSE_UP - box.clientWidth / 2, point.y * CLOSE_UP - box.clientHeight / 2);
  };

  /** @param {string} session */
  const connect = (session) => {
    /** @type {NonNullable<typeof watching>} */
    const mine = { session, port: chrome.runtime.connect({ name: `live ${session}` }) };
    mine.port.onMessage.addListener(async (shot) => {
      mine.shot = shot;
      redraw();
      await /** @type {HTMLImageElement | null} */ (document.querySelector('.live img'))?.decode().catch(() => {});
      follow(shot);
    });
    mine.port.onDisconnect.addListener(() => {
      if (watching === mine) watching = undefined;
    });
    return mine;
  };

  document.addEventListener('visibilitychange', redraw);
  document.addEventListener('click', ({ target }) => {
    if (/** @type {Element} */ (target).id !== 'zoom') return;
    isWhole = !isWhole;
    redraw();
    if (watching?.shot) follow(watching.shot);
  });

  return (session) => {
    const wanted = document.hidden ? undefined : session;
    if (watching?.session !== wanted) {
      watching?.port.disconnect();
      watching = wanted === undefined ? undefined : connect(wanted);
    }
    if (session === undefined) return undefined;
    const shot = watching?.shot;
    if (!shot) return h('p.faint', { 'data-key': 'no picture' }, t('noPicture'));
    const picture = h('img', {
      src: shot.picture,
      alt: t('liveView', session),
      width: Math.round(shot.width * CLOSE_UP),
    });
    const zoom = h('button', { id: 'zoom', type: 'button' }, t(isWhole ? 'closeUp' : 'wholePage'));
    return h(isWhole ? 'figure.live.whole' : 'figure.live', {}, h('div', { tabindex: 0 }, picture), zoom);
  };
}
