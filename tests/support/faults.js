// Real faults, for the recovery tests and the soak.

import { eventually } from './eventually.js';
import { extensionId, extensionUrl } from './user.js';

export function killHost(browser) {
  process.kill(browser.host().hostPid, 'SIGKILL');
}

export async function stopWorker({ user }) {
  const { targetId } = await user.target(extensionUrl('background.js'));
  await user.send('Target.closeTarget', { targetId });
}

/** As the button at chrome://extensions does. */
export async function reloadExtension(browser) {
  const { hostPid } = browser.host();
  // Without developer mode, Chrome switches an unpacked extension off as it reloads.
  const { targetId } = await browser.user.send('Target.createTarget', { url: 'chrome://extensions', background: true });
  const reload = `chrome.developerPrivate.updateProfileConfiguration({inDeveloperMode: true})
    .then(() => chrome.developerPrivate.reload('${extensionId}')).then(() => true)`;
  await eventually(() => browser.user.inPage('chrome://extensions', reload), 'the reload');
  await browser.user.send('Target.closeTarget', { targetId });
  await eventually(() => (browser.host()?.hostPid ?? hostPid) !== hostPid, 'the extension to connect again');
}

export async function restartBrowser(browser) {
  await browser.quit();
  await browser.launch();
}
