// Chrome's prompt for an HTTP sign-in blocks its tab and the request. In an attached tab it is cancelled.

import { ownedTab } from './ownership.js';
import { tell } from './page-events.js';

const TEXT =
  "a server wants a sign-in at Chrome's own prompt, which was cancelled: with `handoff`, ask the user to reload and sign in";

export function cancelSignInPrompts() {
  chrome.webRequest.onAuthRequired.addListener(
    ({ tabId, isProxy }, answer) => {
      const tab = ownedTab(tabId);
      const cancel = !!tab?.attachment && !isProxy;
      if (cancel) tell(tab, { kind: 'prompt', text: TEXT });
      answer?.(cancel ? { cancel } : {});
      return undefined;
    },
    { urls: ['<all_urls>'] },
    ['asyncBlocking'],
  );
}
