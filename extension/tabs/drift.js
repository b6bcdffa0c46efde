// Tells the agent when a tab went to another page between two commands.

import { isPaused, isUrlOpen } from '../gate/admit.js';
import { runningCalls } from '../link/dispatch.js';
import { maskAddress } from '../sessions/secrets.js';
import { clip } from '../text.js';
import { onCdp } from './events.js';

onCdp('Page.frameNavigated', (tab, { frame }) => {
  const isWatched = runningCalls().some((call) => call.tab === tab && Number.isFinite(call.remainingMs));
  // A new tab's first page is told with the tab.
  if (frame.parentId || isWatched || isPaused(tab.session) || tab.mainFrame.navigations <= 1) return;
  const url = maskAddress(tab.session, frame.unreachableUrl ?? frame.url);
  tab.note(`the page went to ${isUrlOpen(tab.session, url) ? clip(url, 160) : 'a site that is not approved'}`);
});
