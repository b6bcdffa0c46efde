// The large pages that are measured.

import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

const RUST_DOCS = ['std/collections/struct.HashMap.html', 'std/vec/struct.Vec.html'];
/** Lets a fresh page finish its first layout and its scripts, for both tools alike. */
export const SETTLE_MS = 700;

export function realPages({ browser: { site }, pages, only = '' }) {
  const docs = join(execFileSync('rustc', ['--print', 'sysroot'], { encoding: 'utf8' }).trim(), 'share/doc/rust/html');
  const found = [];
  if (pages) {
    const base = site.folder('/pages/', pages);
    found.push(
      ...readdirSync(pages)
        .filter((name) => name.endsWith('.html'))
        .map((name) => [name, base + name]),
    );
  }
  if (existsSync(docs)) found.push(...RUST_DOCS.map((path) => [path, site.folder('/docs/', docs) + path]));
  else console.log('The Rust documentation is not installed (rustup component add rust-docs).\n');
  return found.filter(([name]) => name.includes(only));
}

export function madePage(site, elements) {
  const item = (_, n) =>
    `<li><h3>Item ${n}</h3><p>About <a href="#${n}">part ${n}</a></p><button>Add ${n}</button></li>`;
  return site.page(`<ul>${Array.from({ length: elements / 5 }, item).join('')}</ul>`);
}
