// What the walk knows about tags and attributes.

import { RARE_TAGS } from './collector-facts.js';
import { Flag } from './collector-flags.js';
import { setOf } from './collector-records.js';

/** Passed on as they are. */
export const ATTRIBUTES =
  setOf(`role alt placeholder tabindex colspan rowspan scope multiple size list readonly required label
  start inert draggable aria-label aria-hidden aria-level aria-checked aria-pressed aria-selected aria-expanded
  aria-current aria-disabled aria-readonly aria-required aria-invalid aria-busy aria-valuenow aria-valuetext
  aria-placeholder aria-sort aria-colspan aria-rowspan aria-rowindex aria-colindex aria-rowcount aria-colcount
  aria-haspopup aria-multiline`);
/** No page hides text by these. */
export const NEVER_STYLED = setOf('class href title src srcset alt rel target aria-label aria-labelledby name value');
export const CONTROL_ROLE = /button|link|heading|tab$|option|menuitem|treeitem|checkbox|radio$|switch/;
/** What a control opens, which may stand inside it and has controls of its own. */
export const POPUP_ROLE = /^(listbox|menu|tree|dialog)$/;

// What a tag implies.
export const NEVER_SHOWN = 1;
export const LEAF = 2;
export const FIELD = 4;
export const NAMED_BY_CONTENT = 8;
export const REPLACED = 16;
/** Pages do not make it scroll or skip its content. */
export const NEVER_CLIPS = 32;
export const RARE = 64;

/** @type {Map<string, number>} */
export const TRAITS = new Map();
for (const [trait, tags] of /** @type {const} */ ([
  [NEVER_SHOWN, setOf('script style noscript template head meta link title desc defs symbol metadata datalist')],
  [LEAF, setOf('input textarea img iframe frame video audio progress meter br script style template')],
  [FIELD, setOf('input textarea select button option progress meter')],
  [NAMED_BY_CONTENT, setOf('a button summary label legend h1 h2 h3 h4 h5 h6')],
  [REPLACED, setOf('img svg input select textarea button video canvas iframe')],
  [NEVER_CLIPS, setOf('p li td th tr a span h1 h2 h3 h4 h5 h6 dt dd button select option label svg')],
  [RARE, RARE_TAGS],
])) {
  for (const tag of tags) TRAITS.set(tag, (TRAITS.get(tag) ?? 0) | trait);
}

/** What a walk knows of an element, beside its flags. */
export const State = {
  // What holds for its content.
  IN_NAME: 1,
  IN_POINTER: 2,
  IN_SHADOW: 4,
  IN_HIDDEN: 8,
  IN_DRAWING: 16,
  IN_ICON: 32,
  INHERITED: 63,
  // How it is unseen, and whether it shows only the start of its content.
  CLEAR: 64,
  AWAY: 128,
  WINDOW: 256,
  /** Its records depend on nothing beside it, so a walk can start or stop there. */
  BLOCK: 512,
  /** Its own facts rest on its content, as an icon button's do. */
  WHOLE: 1024,
};

/** @param {string} display */
export function blockFlags(display) {
  if (display === 'block' || display === 'list-item' || display === 'table-cell') return Flag.BLOCK;
  if (display === 'inline' || display === 'contents') return 0;
  return /^inline|^ruby|math/.test(display) ? Flag.INLINE_BOX : Flag.BLOCK;
}
