// Types into the user's tab and into another app while an agent meets each thing that could take the focus.
// usage: cargo xtask focus [KEYS] [KEYS_PER_SECOND] [SCENE]

import { Browser } from '../support/browser.js';
import { SCENES } from './scenes.js';
import { typeThrough } from './typist.js';

const [keys = 1000, keysPerSecond = 20, only = ''] = process.argv.slice(2);
const scenes = Object.entries(SCENES);
const browser = new Browser();
const rows = [];
try {
  await browser.start();
  for (const into of ['tab', 'app']) {
    for (const [name, scene] of scenes) {
      if (!new RegExp(only).test(`${into}: ${name}`)) continue;
      const typing = { into, keys: Math.ceil(keys / scenes.length), keysPerSecond };
      rows.push({ into, name, ...(await typeThrough(browser, browser.cli.session('focus'), scene, typing)) });
    }
  }
} finally {
  console.table(rows);
  await browser.stop();
}
const mayLose = (into, { opensWindow, needsWindowAtOnce }) => opensWindow && (into === 'app' || needsWindowAtOnce);
const isHarm = ({ into, name, answered, leaked, lost, focusKept }) =>
  answered || leaked || !focusKept || (lost && !mayLose(into, SCENES[name]));
process.exit(rows.some(isHarm) ? 1 : 0);
