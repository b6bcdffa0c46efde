// Runs the modules of `page/` in our world of a frame. Content scripts cannot be modules, and a page must not be able to
// fetch ours, so their text goes through CDP with its imports and exports rewritten.

import { Failure, rethrowIfGone } from '../base/failure.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Context } from '../browser/tab.js' */
/** @import { FrameHandle } from './handles.js' */

/**
 * A module's functions as the worker sees them. Arguments and results travel as JSON.
 * @template Module
 * @typedef {(frame: FrameHandle) => {
 *   [Name in keyof Module]: Module[Name] extends (...values: infer A) => infer R ? (...values: A) => Promise<Awaited<R>> : never
 * }} PageModule
 */

const IMPORT = /^import (\{[^}]*\}) from '\.\/([\w-]+)\.js';$/gm;
const EXPORT = /^export ((?:async )?function\*?|const|class) (\w+)/gm;

/** @type {Map<string, Promise<{imports: string[], script: string}>>} */
const sources = new Map();
/** @type {WeakMap<Context, Set<string>>} */
const installed = new WeakMap();

/** @param {string} name */
function load(name) {
  const rewrite = async () => {
    const text = await (await fetch(chrome.runtime.getURL(`page/${name}.js`))).text();
    const imports = [...text.matchAll(IMPORT)].map((match) => match[2]);
    const exports = [...text.matchAll(EXPORT)].map((match) => match[2]);
    const body = text
      .replace(IMPORT, (_, names, from) => `const ${names.replaceAll(' as ', ': ')} = tabwire['${from}'];`)
      .replace(EXPORT, '$1 $2');
    imports.forEach(load);
    return { imports, script: `tabwire['${name}'] ??= (() => {'use strict';${body}\nreturn {${exports}};})();\n` };
  };
  const source = sources.get(name) ?? rewrite();
  sources.set(name, source);
  return source;
}

/**
 * The script that installs a module and what it imports, less what `present` lists. It adds to that list.
 * @param {string} name
 * @param {Set<string>} present
 */
export async function scriptFor(name, present) {
  if (present.has(name)) return '';
  present.add(name);
  const { imports, script } = await load(name);
  let before = '';
  for (const imported of imports) before += await scriptFor(imported, present);
  return before + script;
}

/**
 * Calls a function of a module. Unless `options` say otherwise, its result comes by value.
 * @param {FrameHandle} frame
 * @param {string} name
 * @param {string} exported
 * @param {Protocol.Runtime.CallArgument[]} values Each is `{value}`, or `{objectId}` for an object of our world.
 * @param {Partial<Protocol.Runtime.CallFunctionOnRequest>} [options]
 */
export async function callInPage(frame, name, exported, values, options) {
  const world = await frame.ourWorld();
  const present = new Set(installed.get(world));
  const script = await scriptFor(name, present);
  // An element with the id "tabwire" is a global too, but not an own property.
  const prelude = script && `if (!Object.hasOwn(globalThis, 'tabwire')) globalThis.tabwire = {};${script}`;
  const request = {
    functionDeclaration: `(...values) => {${prelude}return tabwire['${name}'].${exported}(...values);}`,
    uniqueContextId: world.description.uniqueId,
    arguments: values,
    returnByValue: true,
    awaitPromise: true,
    silent: true,
    ...options,
  };
  const { result, exceptionDetails } = await frame.send('Runtime.callFunctionOn', request).catch(rethrowIfGone);
  if (exceptionDetails) {
    const cause = exceptionDetails.exception?.description ?? exceptionDetails.text;
    throw new Failure('internal', `${name}.${exported} failed in the page: ${cause.split('\n')[0]}.`);
  }
  if (script) installed.set(world, present.union(installed.get(world) ?? present));
  return result;
}

/**
 * Call this at the top of a module: the text is read at once, so an upgrade on disk cannot mix two versions.
 * @param {string} name The file in `page/`, without its ending.
 * @returns {(frame: FrameHandle) => any} Give it the type `PageModule<typeof import('../page/NAME.js')>`.
 */
export function pageModule(name) {
  load(name);
  return (frame) =>
    new Proxy(
      {},
      {
        get:
          (_, exported) =>
          async (/** @type {unknown[]} */ ...values) =>
            (
              await callInPage(
                frame,
                name,
                String(exported),
                values.map((value) => ({ value })),
              )
            ).value,
      },
    );
}
