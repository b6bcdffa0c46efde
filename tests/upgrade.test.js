// A browser that runs an older build of the extension than `tabwire install` brings.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test, { after, before } from 'node:test';
import { Browser } from './support/browser.js';
import { Controls } from './support/controls.js';
import { eventually } from './support/eventually.js';

const browser = new Browser();
const { cli, home, profile, site } = browser;
const BUILD_FILE = join(home, 'extension/link/build.js');

before(async () => {
  await Promise.all([site.start(), browser.display.start(), cli.ok('install', '--user-data-dir', profile)]);
  writeFileSync(BUILD_FILE, "export const BUILD = 'older';\n");
  await browser.launch();
  await new Controls(browser).allow('localhost');
  await browser.user.send('Target.createTarget', { url: 'chrome://extensions' });
  // As for any user who has loaded a folder. Without it, Chrome switches the extension off when it reloads.
  const developerMode =
    'chrome.developerPrivate.updateProfileConfiguration({ inDeveloperMode: true }).then(() => true)';
  await eventually(() => browser.user.inPage('chrome://extensions', developerMode));
});
after(() => browser.stop());

test('with no session, the extension has reloaded itself when install returns', async () => {
  const { hostPid } = browser.host();
  assert.match(await cli.ok('install', '--user-data-dir', profile), /has reloaded itself/);
  assert.notEqual(browser.host().hostPid, hostPid);
  await cli.ok('status');
  assert.match(await cli.ok('install', '--user-data-dir', profile), /everything is up to date/);
});

test('a session at work goes on, and the new code runs once it has closed', async () => {
  await cli.ok('open', site.page('<title>At work</title>'));
  const { hostPid } = browser.host();
  const worker = join(home, 'extension/background.js');
  writeFileSync(worker, `${readFileSync(worker)}\nself.isNewer = true;\n`);
  writeFileSync(BUILD_FILE, "export const BUILD = 'newer';\n");
  // Longer than the extension waits after a command, before it looks at its folder.
  await cli.ok('status');
  await browser.user.inWorker('new Promise((resolve) => setTimeout(resolve, 1500))');
  assert.equal(await cli.ok('get', 'title'), 'At work');
  assert.equal(browser.host().hostPid, hostPid);

  await cli.ok('close');
  await eventually(() => browser.host().hostPid !== hostPid, 'the reload');
  assert.equal(await eventually(() => browser.user.inWorker('self.isNewer')), true);
});
