// Tells the agent when a tab went to another page between two commands.

import { clip } from '../../base/text.js';
import { callsOn, onCdp } from '../../gate/index.js';

export function tellOfPagesBetweenCommands() {
  onCdp('Page.frameNavigated', (tab, { frame: { parentId } }) => {
    const { isOpen, url, navigations } = tab.mainFrame;
    // A new tab's first page is told with the tab.
    if (parentId || navigations <= 1 || callsOn(tab).length > 0) return;
    tab.note(`the page went to ${isOpen ? clip(url, 160) : 'a site that is not approved'}`);
  });
}
