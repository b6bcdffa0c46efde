// The modules of `page/` as scripts. Content scripts cannot be modules, and a page must not be able to fetch ours, so
// their text goes through CDP with its imports and exports rewritten.

const IMPORT = /^import (\{[^}]*\}) from '\.\/([\w-]+)\.js';$/gm;
const EXPORT = /^export ((?:async )?function\*?|const|class) (\w+)/gm;
const COMMENT_LINES = /^ *(\/\/.*|\/\*\*((?!\*\/)[\s\S])*\*\/)\n/gm;
/** Chrome carries and compiles plain ASCII faster than other text. */
const NOT_ASCII = /[\x80-\uffff]/g;

/** @type {Map<string, Promise<{imports: string[], waiters: string[], script: string}>>} */
const sources = new Map();

/**
 * A module's script. Its `waiters` are the functions that it declares `async`.
 * @param {string} name
 */
export function load(name) {
  const rewrite = async () => {
    const text = await (await fetch(chrome.runtime.getURL(`page/${name}.js`))).text();
    const imports = [...text.matchAll(IMPORT)].map((match) => match[2]);
    const declared = [...text.matchAll(EXPORT)];
    const exports = declared.map((match) => match[2]);
    const waiters = declared.filter((match) => match[1].startsWith('async')).map((match) => match[2]);
    const body = text
      .replace(COMMENT_LINES, '')
      .replace(NOT_ASCII, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
      .replace(IMPORT, (_, names, from) => `const ${names.replaceAll(' as ', ': ')} = tabwire['${from}'];`)
      .replace(EXPORT, '$1 $2');
    imports.forEach(load);
    return {
      imports,
      waiters,
      script: `tabwire['${name}'] ??= (() => {'use strict';${body}\nreturn {${exports}};})();\n`,
    };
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
