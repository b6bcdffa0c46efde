// Gets a secret from the user or their password manager, for a field where no agent can read it.

import { Emitter } from '../base/emitter.js';
import { Failure } from '../base/failure.js';
import { clip, quote } from '../base/text.js';
import { siteOf } from '../policy/hosts.js';
import { coversSite } from '../policy/sites.js';
import { auditUser } from './audit.js';
import { askBeforeGiving } from './confirm.js';
import { markDocument, markedTab, markOn } from './documents.js';
import { isHeldToScripts, isUrlOpen } from './grants.js';
import { rawOf } from './handles.js';
import { pageGiven } from './pictures.js';
import { answerTo, askForNow, waitForUser } from './questions.js';
import { MAX_SECRET_LENGTH, rememberGiven } from './replies.js';
import { homeOf } from './scripts.js';
import { settings } from './settings.js';

/** @import { Call } from './calls.js' */
/** @import { FrameHandle } from './handles.js' */

/**
 * The link has the host run a command, and returns a promise of what that printed.
 * @type {Emitter<[command: string]>}
 */
export const commandWanted = new Emitter();

const MAX_LABEL = 100;

/**
 * @param {string} command
 * @returns {Promise<{value?: string, problem?: string}>}
 */
export async function runSecretCommand(command) {
  const { value, problem } = /** @type {{value?: string, problem?: string}} */ (await commandWanted.emit(command)[0]);
  return value && value.length > MAX_SECRET_LENGTH
    ? { problem: `it printed over ${MAX_SECRET_LENGTH} characters` }
    : { value, problem };
}

/**
 * Only those for sites that the session may use, so that it learns nothing of the user's other accounts.
 * @param {Call} call
 */
export function listSecrets({ session }) {
  const isOpen = (/** @type {string} */ site) => isUrlOpen(session, `http://${site.replace('*.', '')}/`);
  const secrets = settings.secrets.map(({ name, sites }) => ({ name, sites: sites.filter(isOpen) }));
  return { secrets: secrets.filter(({ sites }) => sites.length > 0) };
}

/** @param {FrameHandle} handle */
function checkDocument(handle) {
  const frame = rawOf(handle);
  const { tab } = frame;
  const url = homeOf(frame);
  for (let outer = frame.parent; outer; outer = outer.parent) {
    if (siteOf(homeOf(outer)) === siteOf(url)) continue;
    const hint = 'Ask the user to do this step, with `handoff`.';
    throw new Failure('out_of_scope', "The field is in another site's frame, so it gets no secret.", hint);
  }
  const scripted = markOn(tab, 'scripted') === undefined ? markedTab(tab.session, 'scripted', url) : tab;
  if (scripted || isHeldToScripts(tab.session)) {
    const cause = scripted
      ? `An agent has run script in the page of tab ${scripted.id}`
      : 'This session has a CDP client, routes or headers';
    const hint = 'Remove any routes, headers and CDP scripts, load the page again, and run no script before filling.';
    throw new Failure('out_of_scope', `${cause}, which could read the secret.`, hint);
  }
}

/**
 * @param {Call} call
 * @param {{frame: FrameHandle, id: number}} field
 * @param {string} name
 * @param {boolean} looksSecret
 */
async function fromCommand(call, field, name, looksSecret) {
  const url = homeOf(rawOf(field.frame));
  const secret = settings.secrets.find((each) => each.name === name);
  if (!secret) throw new Failure('not_found', `The user has set up no secret ${quote(name, 40)}.`, 'See `secrets`.');
  if (!secret.sites.some((pattern) => coversSite(pattern, url))) {
    throw new Failure('out_of_scope', `The secret ${name} is not for ${siteOf(url)}.`, 'See `secrets`.');
  }
  if (!looksSecret) await askBeforeGiving(call, field, 'secret', name);
  const { value } = await waitForUser(
    call,
    'unlock their password manager, if it asks',
    runSecretCommand(secret.command),
  );
  if (value) return value;
  const hint = "Ask the user to press Test beside it on tabwire's options page, or use --ask.";
  throw new Failure('not_found', `The user's command for ${name} gave no value.`, hint);
}

/**
 * The value is masked in every reply, and the page closed to scripts, before this resolves.
 * @param {Call} call
 * @param {{frame: FrameHandle, id: number, name: string}} field
 * @param {{ask?: string, secret?: string}} source
 */
export async function obtainSecret(call, field, { ask: label = '', secret }) {
  const { frame, id } = field;
  const { documentId } = frame;
  const site = siteOf(homeOf(rawOf(frame)));
  if (!secret && !(label.trim() && label.length <= MAX_LABEL)) {
    throw new Failure('bad_usage', `The user needs a label, of at most ${MAX_LABEL} characters.`);
  }
  const input = await pageGiven(frame).inputOf(id);
  if (!site || !input) throw new Failure('out_of_scope', "A secret goes only into a site's one-line <input>.");
  checkDocument(frame);
  const value = secret
    ? await fromCommand(call, field, secret, input.looksSecret)
    : await answerTo(
        call,
        await askForNow(call, { kind: 'secret', site, label: clip(label), field: clip(field.name, 80) }),
      );
  rememberGiven(call.session, value, site);
  // The user may have taken minutes.
  const isThere = frame.documentId === documentId && (await pageGiven(frame).markSecret(input.id));
  if (!isThere) throw new Failure('stale_ref', 'The field left the page before the secret came.', 'Take a snapshot.');
  checkDocument(frame);
  markDocument(rawOf(call.tab), 'sealed');
  auditUser('give secret', { session: call.session.name, site });
  return value;
}
