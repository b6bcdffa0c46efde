// Works out which elements must be read again, from what the observer saw and from what no observer sees.

import { animationsIn } from './element-states.js';
import { heldElement } from './elements.js';
import { flatParent, unshadowed } from './flat-tree.js';
import { areSame } from './lists.js';
import { isHarmless, Restyling } from './restyling.js';
import { sheetsOf } from './style-rules.js';
import { wasTyped } from './typed.js';

/** @import { States } from './element-states.js' */
/** @import { Changes, Root } from './kept-observer.js' */
/** @import { KeptTree, Note, Probe } from './kept-tree.js' */
/** @import { Sheet } from './style-rules.js' */

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Field */

const FIELDS = 'input, textarea, select';
const OWN_ATTRIBUTE = /^(data-(?!placeholder$)|inert$|aria-(hidden|busy|activedescendant|describedby)$)/;
const OWN_STYLE = /^(overflow(-[xy])?|padding[\w-]*|margin[\w-]*|(min-|max-)?(width|height)|transform|pointer-events):/;
/** These change every page's look, in sheets that cannot be read too. */
const COMMON_MEDIA = ['print', '(prefers-color-scheme: dark)', '(prefers-reduced-motion)', '(forced-colors: active)'];

/** @param {Field} field */
function stateOfField(field) {
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map(({ index }) => index).join();
  const { checked, indeterminate, files } = /** @type {HTMLInputElement} */ (field);
  return `${checked}${indeterminate}${files?.length}${wasTyped(field)}${field.validity.valid}${field.value}`;
}

/** @param {Animation} animation */
function changesFacts({ effect }) {
  const frames = effect instanceof KeyframeEffect ? effect.getKeyframes() : [];
  const names = frames.flatMap(Object.keys).filter((name) => !/^(offset|computedOffset|easing|composite)$/.test(name));
  return names.some((name) => !isHarmless(`${name.replace(/[A-Z]/g, '-$&').toLowerCase()}: -;`));
}

/**
 * Whether such a change to an attribute that no selector tests leaves the element's content as it was. Menus and
 * dialogs make these to the whole app as they open.
 * @param {string} name
 * @param {string | null} before
 * @param {string | null} now
 */
function concernsOnlyItself(name, before, now) {
  if (name !== 'style') return OWN_ATTRIBUTE.test(name);
  const [had, has] = [before, now].map((text) => new Set(text?.split(';').map((each) => each.trim())));
  return [...had.symmetricDifference(has)].every((each) => !each || OWN_STYLE.test(each));
}

/** What one reading has found. */
export class Stale {
  /**
   * With all that they hold.
   * @type {Set<Element>}
   */
  subtrees = new Set();
  /**
   * Without the blocks in them.
   * @type {Set<Element>}
   */
  contents = new Set();
  /** Whether anything at all has changed, hidden or not. */
  hasChanged = false;
}

export class Staleness {
  #restyling = new Restyling();
  /** @type {Map<Root, Sheet[]>} */
  #sheets = new Map();
  /**
   * Hidden ones too, since selectors go by them.
   * @type {Map<Field, string>}
   */
  #fields = new Map();
  /** @type {ReturnType<typeof animationsIn>} */
  #animations = new Map();
  /** @type {Map<string, {list: MediaQueryList, matched: boolean}>} */
  #media = new Map();
  #setting = settingOf();
  #states;
  #round;
  #stale = new Stale();
  /**
   * The elements whose `:has`, or whose ancestors', may have changed.
   * @type {Set<Element>}
   */
  #touched = new Set();
  /** @type {[trigger: string, element: Element][]} */
  #triggers = [];

  /**
   * @param {States} states
   * @param {number} round Of the style sheets.
   */
  constructor(states, round) {
    this.#states = states;
    this.#round = round;
    this.#followMedia(COMMON_MEDIA);
  }

  /**
   * Takes in the roots and the large elements that a walk has met.
   * @param {{roots: Root[], large: Element[]}} walk
   */
  takeIn({ roots, large }) {
    // What has changed in a known root was taken in before the walk.
    roots = roots.filter((root) => !this.#sheets.has(root));
    for (const root of roots) {
      this.#takeSheets(root, sheetsOf(root));
      this.#addFields(root);
    }
    for (const [animation, known] of animationsIn(roots)) this.#animations.set(animation, known);
    for (const element of large) this.#restyling.rememberLarge(element);
  }

  /**
   * @param {Root} root
   * @param {Sheet[]} sheets
   */
  #takeSheets(root, sheets) {
    this.#sheets.set(root, sheets);
    for (const sheet of sheets) {
      this.#restyling.add(sheet);
      this.#followMedia(sheet.media);
    }
  }

  /** @param {Iterable<string>} queries */
  #followMedia(queries) {
    for (const query of queries) {
      const list = !this.#media.has(query) && matchMedia(query);
      if (list) this.#media.set(query, { list, matched: list.matches });
    }
  }

  /** @param {ParentNode} root */
  #addFields(root) {
    const fields = /** @type {Field[]} */ ([...root.querySelectorAll(FIELDS)]);
    if (root instanceof Element && root.matches(FIELDS)) fields.push(/** @type {Field} */ (root));
    for (const field of fields) this.#fields.set(field, stateOfField(field));
  }

  /**
   * Nothing where the whole page must be walked.
   * @param {Changes} changes
   * @param {Set<Root>} observed
   * @param {KeptTree} tree
   * @param {{states: States, round: number}} now
   */
  find(changes, observed, tree, { states, round }) {
    const stale = new Stale();
    [this.#stale, this.#touched, this.#triggers] = [stale, new Set(), []];
    if (this.#setting !== settingOf() || changes.contents.has(document)) return undefined;
    if (this.#media.values().some(({ list, matched }) => list.matches !== matched)) return undefined;
    if (!this.#checkSheets(changes, observed, round)) return undefined;
    this.#checkFields();
    this.#checkStates(states);
    this.#checkAnimations();
    this.#takeMutations(changes);
    if (this.#touched.size > 0 || stale.subtrees.size > 0) {
      if (!this.#restyling.isKnown) return undefined;
      this.#followSeams(changes.seams);
      this.#followHas();
      for (const [trigger, element] of this.#triggers)
        for (const affected of this.#restyling.affected(trigger, element)) stale.subtrees.add(affected);
    }
    if (stale.subtrees.size > 0 || changes.seams.size > 0) this.#probe(tree.relationProbes);
    this.#probe(tree.layoutProbes);
    stale.hasChanged = changes.size > 0 || stale.subtrees.size > 0;
    return stale;
  }

  /**
   * @param {Element} element
   * @param {...string} triggers
   */
  #trigger(element, ...triggers) {
    this.#touched.add(element);
    for (const trigger of triggers) this.#triggers.push([trigger, element]);
  }

  /**
   * @param {Changes} changes
   * @param {Set<Root>} observed
   * @param {number} round
   * @returns {boolean} False where any element may have been restyled.
   */
  #checkSheets({ contents, attributes }, observed, round) {
    // One that has left is no longer observed, and is taken in anew if it comes back.
    for (const root of this.#sheets.keys()) if (!observed.has(root)) this.#sheets.delete(root);
    const mutated = [...contents, ...attributes.keys()].map(
      (node) => /** @type {Root} */ (unshadowed(node).getRootNode()),
    );
    const suspects = round === this.#round ? new Set([document, ...mutated]) : [...this.#sheets.keys()];
    this.#round = round;
    for (const root of suspects) {
      const before = this.#sheets.get(root);
      if (!before) continue;
      const now = sheetsOf(root);
      if (areSame(now, before)) continue;
      if (root instanceof ShadowRoot) this.#stale.subtrees.add(root.host);
      else if (!this.#followRules(before, now)) return false;
      this.#takeSheets(root, now);
    }
    return true;
  }

  /**
   * @param {Sheet[]} before
   * @param {Sheet[]} now
   */
  #followRules(before, now) {
    const [had, has] = [before, now].map((sheets) => new Set(sheets.flatMap(({ rules }) => rules)));
    const [was, is] = [before, now].map((sheets) => sheets.map(({ outline }) => outline).join(''));
    const stayed = [...had].filter((rule) => has.has(rule));
    const keepsOrder = [...has].filter((rule) => had.has(rule)).every((rule, at) => rule === stayed[at]);
    const [hadContainers, hasContainers] = [before, now].map((sheets) => sheets.some((sheet) => sheet.hasContainers));
    for (const element of this.#restyling.styledBy(had.symmetricDifference(has))) this.#stale.subtrees.add(element);
    const isKnown = now.every((sheet) => sheet.isKnown) && this.#restyling.isKnown;
    return isKnown && was === is && keepsOrder && hadContainers === hasContainers;
  }

  #checkFields() {
    const changed = [];
    for (const [field, before] of this.#fields) {
      if (!field.isConnected) this.#fields.delete(field);
      else if (stateOfField(field) !== before) changed.push(field);
    }
    for (const field of changed) {
      this.#fields.set(field, stateOfField(field));
      this.#stale.subtrees.add(field);
      this.#trigger(field, ':state', ':valid');
      for (const group of [field.form, field.closest('fieldset')]) if (group) this.#trigger(group, ':valid');
    }
    // A plain field is a secret one where it shows what a password field holds.
    if (changed.some(({ type }) => type === 'password'))
      for (const field of this.#fields.keys())
        if (field.type === 'text' && field.value) this.#stale.subtrees.add(field);
  }

  /** @param {States} states */
  #checkStates(states) {
    for (const [state, now] of states) {
      // `:user-invalid` comes as the focus goes.
      const triggers = state === ':focus' ? [state, ':valid'] : [state];
      for (const element of now.symmetricDifference(this.#states.get(state) ?? now))
        if (unshadowed(element).isConnected) this.#trigger(element, ...triggers);
    }
    this.#states = states;
  }

  #checkAnimations() {
    const [before, now] = [this.#animations, animationsIn(this.#sheets.keys())];
    for (const [animation, { element, progress }] of [...before, ...now]) {
      const isSame = before.get(animation)?.progress === progress && now.get(animation)?.progress === progress;
      if (!isSame && changesFacts(animation)) this.#stale.subtrees.add(element);
    }
    this.#animations = now;
  }

  /** The elements that an animation styles, which may so differ from their like. */
  get animated() {
    return [...this.#animations.values()].map(({ element }) => element);
  }

  /** @param {Changes} changes */
  #takeMutations({ attributes, contents, renewed }) {
    const { subtrees } = this.#stale;
    for (const element of renewed) {
      subtrees.add(element);
      this.#trigger(element, ':state');
      this.#addFields(unshadowed(element));
    }
    for (const node of contents) {
      const holder = node instanceof ShadowRoot ? node.host : node instanceof Element ? node : flatParent(node);
      if (holder) this.#stale.contents.add(holder);
      const parent = node instanceof Element ? node : (node.parentElement ?? holder);
      if (parent) this.#trigger(parent, ':empty');
    }
    for (const [element, values] of attributes) {
      for (const [name, before] of values) {
        const now = unshadowed(element).getAttribute(name);
        if (now === before && now !== null) continue;
        const isOwn = !this.#restyling.tested.has(name) && concernsOnlyItself(name, before, now);
        (isOwn ? this.#stale.contents : subtrees).add(element);
        // Whether the body scrolls depends on the root.
        if (element === document.documentElement && document.body) this.#stale.contents.add(document.body);
        const [had, has] = [before, now].map((value) => new Set(name === 'class' ? value?.split(/\s+/) : []));
        const classes = [...had.symmetricDifference(has)].map((each) => `.${each.toLowerCase()}`);
        this.#trigger(element, `[${name.toLowerCase()}`, ...classes, ...(isOwn ? [] : [':state', ':valid']));
      }
    }
  }

  /** @param {Set<Node>} seams */
  #followSeams(seams) {
    const ways = /** @type {const} */ ([
      ['before', 'nextElementSibling'],
      ['after', 'previousElementSibling'],
    ]);
    for (const [trigger, step] of ways) {
      const passed = new Set();
      for (const seam of seams) {
        const first = seam instanceof Element ? seam : /** @type {Text} */ (seam)[step];
        if (first) this.#trigger(first, 'next');
        if (!this.#restyling.heeds(trigger)) continue;
        for (let each = first; each && !passed.has(each); each = unshadowed(each)[step]) {
          passed.add(each);
          this.#triggers.push([trigger, each]);
        }
      }
    }
  }

  #followHas() {
    if (!this.#restyling.heeds(':has') && !this.#restyling.heeds(':has+')) return;
    const [above, beside] = [this.#touched, new Set()];
    for (const element of above) {
      this.#triggers.push([':has', element]);
      const { parentElement } = unshadowed(element);
      if (parentElement) above.add(parentElement);
      if (!this.#restyling.heeds(':has+')) continue;
      for (
        let /** @type {Element | null} */ each = element;
        each && !beside.has(each);
        each = unshadowed(each).previousElementSibling
      ) {
        beside.add(each);
        this.#triggers.push([':has+', each]);
      }
    }
  }

  /** @param {Note<Probe>[]} probes */
  #probe(probes) {
    for (const { id, value } of probes) {
      const element = heldElement(id);
      if (element && unshadowed(element).isConnected && value.read() !== value.was) this.#stale.subtrees.add(element);
    }
  }
}

function settingOf() {
  return `${innerWidth} ${innerHeight} ${devicePixelRatio} ${document.designMode} ${!!document.fullscreenElement}`;
}
