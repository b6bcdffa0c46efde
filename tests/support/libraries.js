// Pages made of real UI libraries. A fixture is bundled once, and again only when it or a package changes.

import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('../..', import.meta.url));
const cache = join(root, 'target', 'fixtures');

/** The `js` and `css` of `tests/fixtures/NAME.js`, which may hold JSX and import packages and their stylesheets. */
export async function bundle(name, mode = 'production') {
  const entry = join(root, 'tests', 'fixtures', `${name}.js`);
  const hash = createHash('sha256')
    .update(mode)
    .update(readFileSync(entry))
    .update(readFileSync(join(root, 'package-lock.json')));
  const file = join(cache, `${hash.digest('hex').slice(0, 16)}.json`);
  if (existsSync(file)) return JSON.parse(readFileSync(file, 'utf8'));
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    write: false,
    outdir: cache,
    minifyWhitespace: true,
    jsx: 'automatic',
    loader: { '.js': 'jsx', '.ttf': 'dataurl', '.woff2': 'dataurl', '.svg': 'dataurl' },
    define: { 'process.env.NODE_ENV': JSON.stringify(mode) },
    logLevel: 'error',
  });
  const textOf = (ending) => outputFiles.find(({ path }) => path.endsWith(ending))?.text ?? '';
  const made = { js: textOf('.js'), css: textOf('.css') };
  mkdirSync(cache, { recursive: true });
  // Test files run side by side, and none may read half a bundle.
  writeFileSync(`${file}.${process.pid}`, JSON.stringify(made));
  renameSync(`${file}.${process.pid}`, file);
  return made;
}

/** Serves that bundle on `site`, and gives the HTML that loads it, as in `browser.open(t, await library(site, 'mui'))`. */
export async function library(site, name, mode = 'production') {
  const { js, css } = await bundle(name, mode);
  const serve = (ending, type, body) =>
    site.route(`/${name}.${mode}.${ending}`, (_, response) =>
      response.writeHead(200, { 'content-type': `${type}; charset=utf-8`, 'cache-control': 'max-age=600' }).end(body),
    );
  const [style, script] = [serve('css', 'text/css', css), serve('js', 'text/javascript', js)];
  return `<link rel=stylesheet href="${style}"><div id=root></div><script src="${script}"></script>`;
}
