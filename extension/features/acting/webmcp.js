// The tools that a page offers through WebMCP.

import { Failure, ignore } from '../../base/failure.js';
import { clip, count, quote } from '../../base/text.js';
import { askBeforeTool } from '../../gate/index.js';
import { inFrames, openFrames } from '../reading/read.js';

/** @import { Action } from './action.js' */
/** @import { Call, Frame } from '../../gate/index.js' */
/** @import { Ops } from '../../generated/contract.js' */

/** @typedef {import('devtools-protocol').Protocol.WebMCP.Tool} Tool */

const MAX_TOOLS = 200;
const MAX_RESULT_CHARS = 1 << 20;
const NAMED_ON_ARRIVAL = 5;

/**
 * Chrome tells of all tools whenever the domain is enabled, before it answers.
 * @param {Call} call
 * @returns {Promise<{tool: Tool, frame: Frame}[]>}
 */
async function toolsOf(call) {
  const frames = openFrames(call.tab);
  /** @type {Map<string, {tool: Tool, frame: Frame}>} */
  const found = new Map();
  const stop = call.tab.on('WebMCP.toolsAdded', ({ tools }) => {
    for (const tool of tools) {
      const frame = frames.find(({ id }) => id === tool.frameId);
      if (frame && found.size < MAX_TOOLS) found.set(`${tool.frameId} ${tool.name}`, { tool, frame });
    }
  });
  const roots = frames.filter(({ parent, sessionId }) => !parent || parent.sessionId !== sessionId);
  await inFrames(call, roots, (root) => root.send('WebMCP.enable').catch(ignore)).finally(stop);
  return [...found.values()];
}

/** @param {Call} call */
export async function listTools(call) {
  const tools = (await toolsOf(call)).map(({ tool: { name, description, inputSchema, annotations, frameId } }) => ({
    name,
    description,
    inputSchema,
    readOnly: !!annotations?.readOnly,
    frameId,
  }));
  return { tools };
}

/**
 * Makes an op that loads a page also say whether that offers tools.
 * @template Params, Result
 * @param {(call: Call, params: Params) => Promise<Result>} run
 * @returns {(call: Call, params: Params) => Promise<Result>}
 */
export function tellingOfTools(run) {
  return async (call, params) => {
    const result = await run(call, params);
    const names =
      (await Promise.race([toolsOf(call), call.sleep(200)]).catch(ignore))?.map(({ tool }) => clip(tool.name, 40)) ??
      [];
    const listed = names.slice(0, NAMED_ON_ARRIVAL).join(', ') + (names.length > NAMED_ON_ARRIVAL ? ', …' : '');
    if (names.length > 0)
      call.tab.note(`the page offers ${count(names.length, 'tool')} (${listed}): see \`webmcp list\``);
    return result;
  };
}

/**
 * @param {Action} action
 * @param {Ops['webmcpInvoke']['params']} params
 */
export async function invokeTool(action, { tool: name, params: input, frame: frameId }) {
  const { call } = action;
  const offered = await toolsOf(call);
  const [chosen, ...others] = offered.filter(
    ({ tool }) => tool.name === name && (frameId ?? tool.frameId) === tool.frameId,
  );
  if (!chosen) throw new Failure('not_found', `The page offers no tool ${quote(name)}.`, 'See `webmcp list`.');
  if (others.length > 0) {
    const ids = [chosen, ...others].map(({ tool }) => tool.frameId).join(', ');
    throw new Failure('ambiguous', `Several frames offer ${quote(name)}: ${ids}.`, 'Choose one with --frame.');
  }
  const { tool, frame } = chosen;
  // Chrome does not check the parameters against the schema.
  const missing = [tool.inputSchema?.required ?? []].flat().filter((each) => !Object.hasOwn(input, each));
  if (missing.length > 0) {
    throw new Failure('bad_usage', `${name} needs ${quote(missing.join(', '))}.`, 'Give it in --params.');
  }

  await askBeforeTool(call, frame, tool, input);

  /** @type {Map<string, import('devtools-protocol').Protocol.WebMCP.ToolRespondedEvent>} */
  const responses = new Map();
  call.defer(call.tab.on('WebMCP.toolResponded', (response) => responses.set(response.invocationId, response)));
  await action.watch(frame);
  action.beginInput();
  const which = tool.toolId ? { toolId: tool.toolId } : { toolName: name };
  const { invocationId } = await call.race(frame.send('WebMCP.invokeTool', { frameId: frame.id, ...which, input }));
  call.waitingFor =
    tool.backendNodeId && !tool.annotations?.autosubmit ? 'the form to be submitted' : `${name} to answer`;
  const done = `invoked ${name}`;
  // Such a tool fills in a form, and answers only once somebody submits it.
  if (tool.backendNodeId && !tool.annotations?.autosubmit)
    return { done: `${done}: its form is filled in, and not yet submitted` };
  const cancel = () => frame.send('WebMCP.cancelInvocation', { invocationId }).catch(ignore);
  call.defer(() => responses.has(invocationId) || action.interruption || cancel());
  await action.handled(call.tab.until(call, () => responses.has(invocationId)));
  const response = responses.get(invocationId);
  if (!response) return { done };
  if (response.status !== 'Completed') {
    const cause = response.errorText || response.exception?.description?.split('\n')[0] || response.status;
    throw new Failure('js_error', `${name} failed: ${quote(cause, 500)}.`);
  }
  const text = JSON.stringify(response.output ?? null);
  const result = text.length > MAX_RESULT_CHARS ? clip(text, MAX_RESULT_CHARS) : response.output;
  return { done, extras: /** @type {Partial<Ops['webmcpInvoke']['result']>} */ ({ result }) };
}
