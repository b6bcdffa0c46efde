// Workers, for CDP clients. A worker has one context and no frames, so it is open or closed as a whole.

import { asFailure, Failure } from '../../base/failure.js';
import { accessOf } from '../../policy/cdp-methods.js';
import { admitAccess } from '../admit.js';
import { isWorkerShown } from '../frames.js';
import { rawOf } from '../handles.js';
import { networkRules } from './commands.js';

/** @import { Done } from '../../browser/tab.js' */
/** @import { TabHandle } from '../handles.js' */
/** @import { Command } from './scope.js' */

const OF_WORKERS = /^(Runtime\.(?!\w+Binding)|(Log|Inspector)\.|Network\.(enable|disable|get\w+(Body|Data)))/;
const OF_DEDICATED = /^Network\.set(Cache|Extra|UserAgent)/;

/**
 * @param {TabHandle} handle
 * @param {string | undefined} parent The CDP session of the frames or the worker that made them.
 */
export function workersOf(handle, parent) {
  const tab = rawOf(handle);
  return [...tab.workers].filter(
    ([sessionId, worker]) => worker.parent === parent && !worker.isSites && isWorkerShown(tab, sessionId),
  );
}

/** @param {Command} command */
export function admitForWorker({ call, sessionId, method }) {
  const tab = rawOf(call.tab);
  admitAccess(call, accessOf(method));
  if (!isWorkerShown(tab, sessionId)) throw new Failure('not_found', 'Target closed.');
  const isOfItsKind = (tab.workers.get(sessionId ?? '')?.isSites ? /^Fetch\./ : OF_DEDICATED).test(method);
  if (!OF_WORKERS.test(method) && !isOfItsKind) throw new Failure('unsupported', `'${method}' wasn't found`);
}

/**
 * @param {Command} command
 * @param {Done} done
 */
export function sendToWorker(command, done) {
  const { call, sessionId, method, params } = command;
  const tab = rawOf(call.tab);
  const send = () => {
    admitForWorker(command);
    tab.sendInOrder(method, params, sessionId, (failure, result) =>
      isWorkerShown(tab, sessionId) ? done(failure, result) : done(new Failure('not_found', 'Target closed.')),
    );
  };
  admitForWorker(command);
  const asking = networkRules[method]?.({ ...command, tab });
  if (asking) asking.then(send).catch((error) => done(asFailure(error)));
  else send();
}
