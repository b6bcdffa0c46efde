// No API lists the groups that Chrome has saved, so this looks at the bookmarks bar.

import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';

/** Where the bar's first chip is, in the window that `Browser` opens. */
const CHIPS = { size: '40x10', at: '25,95' };
const DRAWING_MS = 1500;

/** Whether the bar of a profile that has no bookmarks shows a chip. Without any, its left end has only a grey hint. */
export async function showsSavedGroups({ user, display }) {
  const { id } = await user.inWorker(`chrome.tabs.create({url: 'about:blank'})`);
  await display.xdotool('mousemove', 600, 600, 'click', 1, 'key', 'ctrl+shift+b');
  await sleep(DRAWING_MS);
  const flags = `-v error -f x11grab -video_size ${CHIPS.size} -i ${display.name}+${CHIPS.at} -frames:v 1 -pix_fmt rgb24 -f rawvideo -`;
  const pixels = execFileSync('ffmpeg', flags.split(' '));
  await display.xdotool('key', 'ctrl+shift+b');
  await user.inWorker(`chrome.tabs.remove(${id})`);
  // A chip's tint fills the space between its letters, which is white without one.
  const white = pixels.filter(
    (value, at) => at % 3 === 0 && value === 255 && pixels[at + 1] === 255 && pixels[at + 2] === 255,
  );
  return white.length < pixels.length / 3 / 5;
}
