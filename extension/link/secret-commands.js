// Has the host run the command of a secret.

import { commandWanted } from '../gate/users-secrets.js';
import { link, linkChanged, post, secretAnswered } from './port.js';

export function runSecretCommands() {
  commandWanted.on((command) => {
    const id = crypto.randomUUID();
    const { promise, resolve } = Promise.withResolvers();
    const checkLink = () => link.connected || resolve({ problem: 'the tabwire program is not connected' });
    const stops = [secretAnswered.on((answer) => answer.id === id && resolve(answer)), linkChanged.on(checkLink)];
    checkLink();
    post({ secret: { id, command } });
    return promise.finally(() => stops.forEach((stop) => void stop()));
  });
}
