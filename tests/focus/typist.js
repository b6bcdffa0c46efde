// A user who types, with real key events, while an agent works.

import { spawn } from 'node:child_process';
import { eventually } from '../support/eventually.js';
import { pageOf } from './scenes.js';

const WORDS = 'the quick\nbrown fox\n';
/** No text has it, so its arrival shows that all keys before it have come or are lost. */
const MARK = '0';

/** `keys()` gives every key that the place has had. */
async function usersTab({ site, user }, { inOwnWindow }) {
  const url = JSON.stringify(site.page(`<textarea id=text style="width: 100%; height: 95vh"></textarea>`));
  const id = inOwnWindow
    ? await user.inWorker(`chrome.windows.create({url: ${url}}).then(({tabs}) => tabs[0].id)`)
    : await user.openTab(JSON.parse(url));
  return {
    id,
    async focus() {
      await user.inWorker(`chrome.tabs.update(${id}, {active: true})
        .then(({windowId}) => chrome.windows.update(windowId, {focused: true}))`);
      await user.attachedTo(JSON.parse(url), (send) => send('Page.bringToFront'));
      await user.inPage(JSON.parse(url), 'text.focus()');
    },
    keys: () => user.inPage(JSON.parse(url), 'text.value'),
    close: () => user.inWorker(`chrome.tabs.remove(${id})`),
  };
}

async function anotherApp({ display }) {
  const flags = ['-name', 'another-app', '-geometry', '200x200+1350+950', '-event', 'keyboard'];
  const app = spawn('xev', flags, { env: display.env, stdio: ['ignore', 'pipe', 'ignore'] });
  let log = '';
  app.stdout.on('data', (text) => (log += text));
  const window = await display.xdotool('search', '--sync', '--onlyvisible', '--name', '^another-app$');
  const presses = () => [...log.matchAll(/KeyPress event.*\n.*\n.*keysym 0x(\w+)/g)];
  return {
    focus: () => display.xdotool('windowactivate', '--sync', window),
    keys: () => String.fromCharCode(...presses().map(([, code]) => Number.parseInt(code, 16))),
    close: () => app.kill(),
  };
}

async function untilKeysArrive(display, place) {
  const marks = async () => (await place.keys()).split(MARK).length;
  const before = await marks();
  await eventually(async () => {
    await place.focus();
    await display.xdotool('type', MARK);
    return (await marks()) > before;
  }, 'the keyboard to reach its place');
}

/**
 * Plays a scene in `cli`'s session while at least `keys` keys are typed `into` the user's 'tab' or another 'app'.
 * `strayed` are keys for the app that landed in the user's tab.
 */
export async function typeThrough(browser, cli, scene, { into, keys, keysPerSecond }) {
  const { site, user, display } = browser;
  const { url } = await cli.data('open', site.page(pageOf(scene, site)));
  const agents = (await user.tabs()).find((tab) => tab.url === url).id;
  const tab = await usersTab(browser, { inOwnWindow: scene.shown === 'front' && into === 'tab' });
  const place = into === 'tab' ? tab : await anotherApp(browser);
  try {
    if (scene.shown === 'front') await user.inWorker(`chrome.tabs.update(${agents}, {active: true})`);
    if (scene.shown === 'split') {
      await user.inWorker(`chrome.tabs.ungroup(${agents})`);
      await user.inWorker(`chrome.tabs.get(${agents}).then(({index}) => chrome.tabs.move(${tab.id}, {index: index + 1}))
        .then(() => chrome.tabs.createSplit([${tab.id}, ${agents}]))`);
    }
    await untilKeysArrive(display, place);
    const leaks = () => site.requests.filter((request) => request.url === '/key').length;
    const front = async () => String((await user.tabs()).filter(({ active }) => active).map(({ id }) => id));
    const before = { leaks: leaks(), front: await front(), window: await display.xdotool('getactivewindow') };

    const tally = { steps: 0, typed: 0, answered: 0 };
    let [isTyping, hasFailed] = [true, false];
    const type = async () => {
      while ((tally.typed < keys || tally.steps === 0) && !hasFailed) {
        const text = WORDS.slice(0, tally.typed < keys ? keys - tally.typed : undefined);
        // xdotool spends half of the delay on each of a key's two events.
        await display.xdotool('type', '--delay', 1000 / keysPerSecond, text);
        tally.typed += text.length;
      }
      isTyping = false;
    };
    const work = async () => {
      for (; isTyping; tally.steps += 1) await scene.step(cli, tally);
    };
    await Promise.all([type(), work().finally(() => (hasFailed = true))]);

    const isAsItWas = async () =>
      (await front()) === before.front && (await display.xdotool('getactivewindow')) === before.window;
    const focusKept = await eventually(isAsItWas, 'the focus', 3000).catch(() => false);
    await untilKeysArrive(display, place);
    const count = async (where) => (await where.keys()).replaceAll(MARK, '').length;
    const strayed = place === tab ? 0 : await count(tab);
    return { ...tally, lost: tally.typed - (await count(place)), leaked: leaks() - before.leaks, strayed, focusKept };
  } finally {
    await cli.run('close');
    await Promise.all([...new Set([tab, place])].map((each) => each.close()));
  }
}
