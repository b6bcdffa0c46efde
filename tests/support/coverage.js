// How much of a page a full snapshot keeps, with Chrome itself as the oracle.

const CONTROL_ROLES = new Set(
  `button link textbox searchbox combobox listbox checkbox radio switch slider spinbutton tab option menuitem
  menuitemcheckbox menuitemradio treeitem DisclosureTriangle doc-backlink doc-noteref`.split(/\s+/),
);

const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const squeezed = (name) => name.toLowerCase().replace(/[\s\u00ad\u200b-\u200f\ue000-\uf8ff]/g, '');

/** The share of `wanted` that `found` has, each as often as it is wanted, and what is missing. */
function compare(wanted, found) {
  const counts = new Map();
  for (const item of found) counts.set(item, (counts.get(item) ?? 0) + 1);
  const missing = wanted.filter((item) => {
    const left = counts.get(item) ?? 0;
    counts.set(item, left - 1);
    return left <= 0;
  });
  return [1 - missing.length / wanted.length, missing];
}

/**
 * For the page at `url`, which `cli` shows: the shares of the words of `innerText` and of the named controls in
 * Chrome's accessibility tree that `snapshot --full` has.
 */
export async function coverage(browser, cli, url) {
  const { snapshot, refs } = await cli.data('snapshot', '--full');
  const text = await cli.eval('document.body.innerText');
  const { nodes } = await browser.user.attachedTo(url, (send) => send('Accessibility.getFullAXTree'));

  // A link may sit inside a word, so its brackets come off.
  const prose = snapshot.replace(/\[((?:\[[^[\]]*\]|\\.|[^[\]\\])*)\]\(e\d+\)/g, '$1').replace(/ \[ref=e\d+\]/g, '');
  const [words, missingWords] = compare(wordsOf(text), wordsOf(prose));

  const options = [...snapshot.matchAll(/options:((?: "(?:[^"\\]|\\.)*"(?: \[disabled\])?)+)/g)].flatMap((list) =>
    list[1].match(/"(?:[^"\\]|\\.)*"/g).map((name) => name.slice(1, -1).replace(/\\(.)/g, '$1')),
  );
  const ours = [...Object.values(refs).map(({ name }) => name), ...options].map(squeezed);
  const theirs = nodes.filter((node) => !node.ignored && CONTROL_ROLES.has(node.role?.value));
  const [controls, missingControls] = compare(
    theirs.map((node) => squeezed(node.name?.value ?? '')).filter(Boolean),
    ours,
  );
  return { words, controls, missingWords, missingControls };
}
