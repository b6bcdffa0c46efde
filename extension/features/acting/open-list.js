// A list that a page draws itself: opens it, finds an option by typing, scrolling or unfolding, and closes it.

import { Failure, ignore } from '../../base/failure.js';
import { quote } from '../../base/text.js';
import { replaceText } from './fill-field.js';
import { takeFocus } from './focus.js';
import { chordsForText, pressAll, pressIn } from './keyboard.js';
import { matching } from './option-matching.js';
import { pageFocus, pageOptions, pagePopups, pageScrolling } from './page-modules.js';
import { clickPart, partOf, rest } from './steps.js';
import { nextFrame } from './waits.js';

/** @import { List, Option } from '../../page/options.js' */
/** @import { Found } from '../reading/locate.js' */
/** @import { Action } from './action.js' */

/** For options that come from a server. */
const LOAD_WAIT_MS = 1500;
const SEARCH_MS = 25_000;
const MAX_UNFOLDED = 60;
const PATH_SEPARATOR = /\s+[>/›]\s+/;

export class OpenList {
  /** The label of every option that was seen. @type {Set<string>} */
  seen = new Set();
  /** Whether the search gave up before the list's end. */
  isPartial = false;
  /** The text field that holds a search of ours. @type {number | undefined} */
  #searched;
  /** What that field held at first. @type {string | undefined} */
  #typed;
  #isWatching = false;
  #deadline = performance.now() + SEARCH_MS;

  /**
   * @param {Action} action
   * @param {Found} found
   * @param {List} list
   */
  constructor(action, found, list) {
    this.action = action;
    this.found = found;
    this.list = list;
    this.frame = found.frame;
  }

  async look() {
    const view = await pageOptions(this.frame).look(this.list);
    for (const { label } of view.options) if (label) this.seen.add(label);
    return view;
  }

  shown() {
    return this.action.unlessLeaving(pageOptions(this.frame).shownBy(this.list));
  }

  async isOpen() {
    if (this.list.isInPlace) return true;
    const isOpen = (await this.shown())?.isOpen;
    return isOpen !== false && (await pageOptions(this.frame).look(this.list)).options.length > 0;
  }

  /** Gives what the list shows once it is open. One that is searched may show nothing until it is typed into. */
  async open() {
    const { action, found, frame, list } = this;
    if (!this.#isWatching && !list.isInPlace) await pagePopups(frame).expectPopup(list.control);
    this.#isWatching = true;
    this.#typed ??= (await this.shown())?.typed;
    if (await this.isOpen()) return this.look();
    const click = () => clickPart(action, list.control === found.id ? found : partOf(found, list.control));
    const again = async () => {
      // The click may have closed a list that was open already.
      await pagePopups(frame).expectPopup(list.control);
      await click();
    };
    const arrowDown = async () =>
      pressIn(action, await takeFocus(action, partOf(found, list.control), list.control, 'keep'), 'ArrowDown');
    const hadText = await pagePopups(frame).textsShown();
    await click();
    await this.#rest();
    let view = await this.look();
    if (view.options.length > 0 || view.search) return view;
    if ((await pagePopups(frame).textsShown()) < hadText) await again();
    else if (!(await this.#until((now) => now.options.length > 0)).options.length) await arrowDown().catch(ignore);
    await this.#rest();
    view = await this.look();
    if (view.options.length > 0 || view.search) return view;
    throw new Failure('not_actionable', `The ${found.label} was clicked, but opened no list.`, 'Take a snapshot.');
  }

  async #rest() {
    if (await rest(this.action)) return;
    throw (
      this.action.interruption ??
      new Failure('not_actionable', `The page left before an option of ${this.found.label} was chosen.`)
    );
  }

  /** @param {(view: Awaited<ReturnType<OpenList['look']>>) => boolean} isEnough */
  async #until(isEnough, ms = LOAD_WAIT_MS) {
    const [soon, late] = [ms, ms * 4].map((wait) => performance.now() + this.action.spare(wait));
    for (;;) {
      const view = await this.look();
      if (isEnough(view) || performance.now() > (view.isBusy ? late : soon)) return view;
      await this.action.call.sleep(50);
    }
  }

  /**
   * Brings the option that `value` names into the list's view.
   * @param {string} value
   * @returns {Promise<Option | undefined>}
   */
  async find(value) {
    const view = await this.open();
    const option =
      this.#one(view.options, value) ?? (await this.#search(value, view.search)) ?? (await this.#browse(value));
    return option ?? (PATH_SEPARATOR.test(value) ? this.#follow(value.split(PATH_SEPARATOR)) : this.#unfoldTo(value));
  }

  /**
   * @param {Option[]} options
   * @param {string} value
   */
  #one(options, value) {
    const matches = matching(options, value);
    const kinds = new Set(matches.map(({ label, aliases, group }) => String([label, group, ...aliases])));
    if (kinds.size <= 1) return matches[0];
    const listed = matches.slice(0, 8).map(({ label, group }) => quote(group ? `${group} > ${label}` : label, 60));
    throw new Failure('ambiguous', `Several options read ${quote(value, 60)}.`, `Use one of ${listed.join(', ')}.`);
  }

  /**
   * @param {string} value
   * @param {number | undefined} search
   */
  async #search(value, search) {
    if (!search || !value) return undefined;
    await this.#type(search, value);
    const { options } = await this.#until((view) => matching(view.options, value).length > 0);
    const option = this.#one(options, value) ?? (await this.#browse(value));
    if (option) return option;
    // An offer to create it, or the word that nothing was found, is no option.
    for (const { label } of options) if (options.length === 1 || label.includes(`"${value}"`)) this.seen.delete(label);
    await this.endSearch();
    return this.#one((await this.open()).options, value);
  }

  /**
   * @param {number} id
   * @param {string} text
   */
  async #type(id, text) {
    const { action } = this;
    const field = await takeFocus(action, partOf(this.found, id), id, 'keep');
    const characters = [...text.replace(/\s/g, ' ')];
    this.#searched = id;
    // Some lists filter only when a key is let go, so the last character is a real key.
    if (characters.length === 1) await pageFocus(this.frame).selectAll(id);
    else await replaceText(action, field, characters.slice(0, -1).join(''));
    if (text) await pressAll(action, field, chordsForText(characters.at(-1) ?? ''));
    await this.#rest();
  }

  /**
   * Goes through a list that draws only the options in view, or loads more at its end.
   * @param {string} value
   */
  async #browse(value) {
    let { scroller, options } = await this.look();
    const page = pageScrolling(this.frame);
    for (let isFirst = true; scroller; isFirst = false) {
      const known = this.seen.size;
      this.action.follow();
      const moved = await page.turnPage(scroller, isFirst);
      await nextFrame(this.action.call);
      if (!moved) await this.#rest();
      ({ scroller, options } = await this.look());
      const option = this.#one(options, value);
      if (option) return option;
      if (!moved && !isFirst && this.seen.size === known) break;
      this.isPartial = performance.now() > this.#deadline || this.action.spare(1000) < 1000;
      if (this.isPartial) break;
    }
    return undefined;
  }

  /** @param {Option} branch */
  async #unfold(branch) {
    await clickPart(this.action, partOf(this.found, branch.opener ?? branch.id, `option ${quote(branch.label, 40)}`));
    await this.#rest();
  }

  /**
   * Only an arrow is clicked, since a click on a branch itself may choose it.
   * @param {string} value
   */
  async #unfoldTo(value) {
    const tried = new Set();
    while (tried.size < MAX_UNFOLDED) {
      const { options } = await this.look();
      const option = this.#one(options, value);
      const branch = options.find(({ opener, label, group }) => opener && !tried.has(`${group} ${label}`));
      if (option || !branch) return option ?? (tried.size > 0 ? this.#browse(value) : undefined);
      tried.add(`${branch.group} ${branch.label}`);
      await this.#unfold(branch);
    }
    this.isPartial = true;
    return undefined;
  }

  /** @param {string[]} path From the outermost branch or group to the option. */
  async #follow(path) {
    /** @type {Option | undefined} */
    let option;
    for (const [index, name] of path.entries()) {
      const { options } = await this.look();
      const parent = path[index - 1];
      const beyond = options.slice(options.findIndex(({ id }) => id === option?.id) + 1);
      const inGroup = options.filter(
        ({ group }) => group && matching([{ label: group, aliases: [] }], parent ?? '').length,
      );
      option = matching(inGroup, name)[0] ?? (option || index === 0 ? matching(beyond, name)[0] : undefined);
      if (index === path.length - 1) break;
      if (option && option.isExpanded !== true) await this.#unfold(option);
    }
    return option;
  }

  /** @returns {Promise<boolean>} False where it stays open. */
  async close() {
    const { action, frame, list } = this;
    if (list.isInPlace) return true;
    const ways = [
      () => pageOptions(frame).dismiss(list.control),
      () => pageFocus(frame).leave(list.control),
      () => clickPart(action, partOf(this.found, list.control)).catch(ignore),
    ];
    for (const way of ways) {
      if (!(await action.unlessLeaving(this.isOpen()))) break;
      await way();
      if (!(await rest(action))) return true;
    }
    await action.unlessLeaving(pageFocus(frame).leave(list.control));
    return !(await action.unlessLeaving(this.isOpen()));
  }

  /** Takes our search out of the text field. To empty one that showed a choice would clear that choice. */
  async endSearch() {
    const [search, typed] = [this.#searched, this.#typed ?? ''];
    if (search === undefined) return;
    if (typed) await this.close().then(() => this.#rest());
    const now = await this.shown();
    if (!typed || now?.typed !== typed) await this.#type(search, typed);
    this.#searched = undefined;
  }
}
