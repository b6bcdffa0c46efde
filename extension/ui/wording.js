// Words that the panel and the notifications share.

/** Each follows a session's name. */
export const WISHES = {
  site: 'wants to use a site',
  credentials: 'wants to read or change your sign-in for a site',
  clipboard: 'wants to paste your clipboard on a site',
  tab: 'asks you to lend it a tab',
  handoff: 'needs you to do a step',
};
