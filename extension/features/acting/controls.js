// Finds the control that a target stands for, and words what it holds.

import { Failure } from '../../base/failure.js';
import { count, quote } from '../../base/text.js';
import { pageFields } from './page-modules.js';
import { notYet } from './when-ready.js';

/** @import { Found } from '../reading/locate.js' */

/**
 * @param {Found} found
 * @param {number} id Its control.
 */
export async function requireUsable(found, id) {
  const obstacle = await pageFields(found.frame).obstacleToUse(id, { id: found.id, fingerprint: found.fingerprint });
  if (obstacle) throw notYet(found, obstacle);
}

/**
 * @param {Found} found
 * @param {'text' | 'select' | 'toggle'} kind
 */
export async function controlOf(found, kind) {
  const id = await pageFields(found.frame).controlOf(found.id, kind);
  if (id !== null) return id;
  await requireUsable(found, found.id);
  const [what, hint] = {
    text: ['takes no text', 'Use `select`, `check` or `upload` for those controls, or `click` and `keyboard type`.'],
    select: ['is no <select>', 'Click it, then click the option.'],
    toggle: ['is no checkbox, radio button or switch', 'Use `click`.'],
  }[kind];
  throw new Failure('not_actionable', `The ${found.label} ${what}.`, hint);
}

/**
 * @param {Found} found
 * @param {{text: string, secret: boolean} | null} content
 */
export function spellContent(found, content) {
  if (!content?.text) return 'nothing';
  return found.secret || content.secret
    ? count([...content.text].length, 'hidden character')
    : quote(content.text, 120);
}

/**
 * @param {Found} found
 * @param {number} id
 */
export async function readOnly(found, id) {
  const held = spellContent(found, await pageFields(found.frame).contentOf(id));
  return new Failure(
    'not_actionable',
    `The ${found.label} is read-only, and holds ${held}.`,
    'Click it: it may open a picker.',
  );
}
