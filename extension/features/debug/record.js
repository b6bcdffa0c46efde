// `record start` and `record stop`.

import { DocumentGone, Failure, ignore } from '../../base/failure.js';
import { enterAnyTab } from '../navigation/load.js';
import { askBriefly } from './ask-briefly.js';
import { footageOf } from './footage.js';
import { Recording, recordings } from './recording.js';

/** @import { Call, Streaming } from '../../gate/index.js' */
/** @import { Ops } from '../../generated/contract.js' */

/** @param {Call} call */
function runningRecording({ session }) {
  const recording = session && recordings.get(session);
  if (recording) return recording;
  throw new Failure('bad_usage', 'This session is not recording.', 'Start with `record start PATH`.');
}

/**
 * @param {Call} call
 * @param {Ops['recordStart']['params']} params
 */
export async function startRecording(call, { path }) {
  const tab = await enterAnyTab(call);
  if (recordings.has(call.session)) {
    throw new Failure('bad_usage', 'This session already has a recording.', 'Save it with `record stop`.');
  }
  const recording = new Recording(tab, path);
  recordings.set(call.session, recording);
  call.waitingFor = 'the page to paint';
  try {
    await call.race(recording.catchUp());
    if (recording.shots.length === 0) throw new DocumentGone();
  } catch (error) {
    recording.end();
    recordings.delete(call.session);
    throw error;
  }
}

/** @param {Streaming<'recordStop'>} call */
export async function stopRecording(call) {
  const recording = runningRecording(call);
  await askBriefly(recording.tab, () => recording.catchUp().catch(ignore));
  recording.end();
  for await (const frame of footageOf(recording)) {
    call.signal.throwIfAborted();
    call.emit(frame);
  }
  return { path: recording.path, truncated: recording.truncated };
}

/** @param {Call} call */
export function discardRecording(call) {
  runningRecording(call).end();
  recordings.delete(call.session);
}
