// What an agent does that could take the user's keys. `step` is run again and again while they type.

import assert from 'node:assert/strict';

/** Every page of the agent's tells the server of each key that reaches it. */
const SPY = `<script>addEventListener('keydown', () => navigator.sendBeacon('/key'), true)</script>`;
const OBJECTS = `<script>addEventListener('beforeunload', (event) => event.preventDefault())</script>`;

/** A dialog that a key has answered is gone by the time the agent answers it. */
async function answer(cli, how, tally) {
  const { status, stderr } = await cli.run('dialog', how);
  if (stderr.includes('not_found')) tally.answered += 1;
  else assert.equal(status, 0, stderr);
}

const dialogs = {
  html: () => `<button id=alert onclick="alert(1)">A</button><button id=confirm onclick="confirm(1)">C</button>
    <button id=prompt onclick="prompt(1)">P</button>`,
  async step(cli, tally) {
    await cli.ok('click', '#alert');
    for (const target of ['#confirm', '#prompt']) {
      await cli.ok('click', target);
      await answer(cli, 'dismiss', tally);
    }
  },
};

/** `opener` is the markup that opens `url`. Where it `needsWindowAtOnce`, the opening cannot wait for tabwire. */
const popup = (opener, { needsWindowAtOnce = false, flags = [] } = {}) => ({
  opensWindow: true,
  needsWindowAtOnce,
  html: (site) => opener(site.page(`${SPY}<input autofocus>`)),
  async step(cli) {
    const { tabId } = (await cli.data('click', 'button', ...flags)).events.find(({ kind }) => kind === 'tab');
    await cli.ok('tab', 'close', tabId);
  },
});
const byScript = (script) => (url) => `<button onclick="${script.replace('URL', `'${url}'`)}">Open</button>`;

/** Another site's frame sends the page away with `link(url)`. */
const sentAway = (link) => ({
  html: (site) =>
    `${OBJECTS}<iframe src="${site.page(SPY + link(site.page('Left')), { host: 'frame.localhost' })}"></iframe>`,
  async step(cli, tally) {
    await cli.ok('click', 'a');
    await answer(cli, 'dismiss', tally);
    await cli.ok('get', 'text', 'a');
  },
});

const clicks = {
  html: () => '<input>',
  step: (cli) => cli.ok('click', 'input'),
};

/** `shown` is how the user can see the agent's tab: as the front one of its window, or as half of a split view. */
export const SCENES = {
  beforeunload: {
    html: () => `${OBJECTS}<a href="?next">Leave</a>`,
    async step(cli, tally) {
      await cli.ok('click', 'a');
      await answer(cli, 'dismiss', tally);
      await cli.run('reload');
      await answer(cli, 'accept', tally);
    },
  },
  "beforeunload in another site's frame": {
    html: (site) =>
      `<a href="?next">Leave</a><iframe src="${site.page(`${SPY}${OBJECTS}<input>`, { host: 'frame.localhost' })}"></iframe>`,
    async step(cli, tally) {
      await cli.ok('click', 'input');
      await cli.ok('click', 'a');
      await answer(cli, 'dismiss', tally);
    },
  },
  "beforeunload for another site's link": sentAway((url) => `<a target=_top href="${url}">Leave</a>`),
  "beforeunload for another site's script": sentAway((url) => `<a onclick="top.location = '${url}'">Leave</a>`),
  'alert, confirm, prompt': dialogs,
  printing: { html: () => '<button onclick="print()">Print</button>', step: (cli) => cli.ok('click', 'button') },
  'a visible tab': { ...clicks, shown: 'front' },
  'dialogs in a visible tab': { ...dialogs, shown: 'front' },
  'half of a split view': { ...clicks, shown: 'split' },
  'a popup tab with an opener': popup(byScript('window.open(URL)')),
  'a popup window with an opener': popup(byScript("window.open(URL, '', 'width=400,height=400').focus()")),
  'a popup that answers a form': popup(
    (url) => `<form method=post target=_blank action="${url}"><button>Send</button></form>`,
  ),
  'a form sent with Shift': popup((url) => `<form action="${url}"><button>Send</button></form>`, {
    flags: ['--modifiers', 'Shift'],
  }),
  'a popup whose opener leaves': popup(byScript("window.open(URL); location = '?' + Math.random()")),
  'a popup that is written into': popup(
    byScript('const popup = window.open(); popup.document.write(1); popup.location = URL'),
  ),
  'a popup whose elements are used at once': popup(
    byScript('const popup = window.open(); popup.document.body.append(1); popup.location = URL'),
    { needsWindowAtOnce: true },
  ),
};

export const pageOf = (scene, site) => SPY + scene.html(site);
