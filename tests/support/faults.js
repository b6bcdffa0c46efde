// Real faults, for the recovery tests and the soak.

import { extensionUrl } from './user.js';

export function killHost(browser) {
  process.kill(browser.host().hostPid, 'SIGKILL');
}

export async function stopWorker({ user }) {
  const { targetId } = await user.target(extensionUrl('background.js'));
  await user.send('Target.closeTarget', { targetId });
}
