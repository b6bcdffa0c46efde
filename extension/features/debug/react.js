// `react tree` and `react inspect`.

import { Failure } from '../../base/failure.js';
import { askForScripts } from '../../gate/index.js';
import { namesSecretValue } from '../../page/secret-words.js';
import { isCredentialHeader } from '../../policy/credentials.js';
import { MASK } from '../../policy/secrets.js';
import { locate } from '../reading/locate.js';
import { evaluate, evaluateOn } from './eval.js';
import { readFibers } from './react-fibers.js';

/** @import { Call } from '../../gate/index.js' */
/** @import { Ops } from '../../generated/contract.js' */

const OTHER_APPS = 'For an app in a frame, give an element of it as the target.';

/**
 * @param {Call} call
 * @param {string | null | undefined} target
 * @param {{inspect: boolean, up: number}} wanted
 * @returns {Promise<any>}
 */
async function askReact(call, target, wanted) {
  const options = JSON.stringify({ ...wanted, mask: MASK });
  if (!target) return call.race(evaluate(call.tab.mainFrame, `(${readFibers})(undefined, ${options})`));
  const { frame, id, label } = await locate(call, target);
  await askForScripts(call, frame);
  const answer = await call.race(evaluateOn(frame, `(element) => (${readFibers})(element, ${options})`, [id], false));
  if (answer) return answer;
  const place = wanted.up > 0 ? `${wanted.up} levels around` : 'that draws';
  throw new Failure('not_found', `There is no React component ${place} the ${label}.`, 'See `react tree`.');
}

/**
 * @param {Call} call
 * @param {Ops['reactTree']['params']} params
 * @returns {Promise<Ops['reactTree']['result']>}
 */
export async function reactTree(call, { target }) {
  const tree = await askReact(call, target, { inspect: false, up: 0 });
  if (tree.components.length === 0) throw new Failure('not_found', 'The page has no React components.', OTHER_APPS);
  return tree;
}

/**
 * @param {Call} call
 * @param {Ops['reactInspect']['params']} params
 * @returns {Promise<Ops['reactInspect']['result']>}
 */
export async function reactInspect(call, { target, up }) {
  const { props, state, ...rest } = await askReact(call, target, { inspect: true, up: up ?? 0 });
  /** @type {(name: string, value: unknown) => unknown} */
  const masked = (name, value) => {
    const isSecret = namesSecretValue(name) || (typeof value === 'string' && isCredentialHeader(name));
    return value && value !== true && isSecret ? MASK : value;
  };
  return { ...rest, ...JSON.parse(JSON.stringify({ props, state }, masked)) };
}
