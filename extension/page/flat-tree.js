// The tree as it is rendered: through shadow roots, closed ones too, and slots.

const SHADOW_HOSTS = new Set(
  'article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span'.split(' '),
);
/** @type {((element: HTMLElement) => ShadowRoot | null) | undefined} */
const openOrClosedShadowRoot = globalThis.chrome?.dom?.openOrClosedShadowRoot;

/** @type {ProxyHandler<HTMLFormElement>} */
const PAST_FIELDS = {
  get(form, name) {
    const value = Reflect.get(HTMLFormElement.prototype, name, form);
    return typeof value === 'function' ? value.bind(form) : value;
  },
};

/**
 * A view of the node for reading its properties. A form's fields hide those that share their names, as `id` often does.
 * @template {Node} T
 * @param {T} node
 * @returns {T}
 */
export function unshadowed(node) {
  return node instanceof HTMLFormElement ? /** @type {any} */ (new Proxy(node, PAST_FIELDS)) : node;
}

/**
 * @param {Element} element
 * @param {string} tag Its local name.
 * @returns {ShadowRoot | null}
 */
export function shadowRootOf(element, tag) {
  if (!SHADOW_HOSTS.has(tag) && !tag.includes('-')) return null;
  return openOrClosedShadowRoot && element instanceof HTMLElement
    ? openOrClosedShadowRoot(element)
    : element.shadowRoot;
}

/** @param {Element} element */
export function shadowOf(element) {
  return shadowRootOf(element, unshadowed(element).localName);
}

/**
 * @param {Element} element
 * @returns {Iterable<Node>}
 */
export function flatChildren(element) {
  const own = unshadowed(element);
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return assigned.length > 0 ? assigned : (shadowRootOf(element, own.localName) ?? own).childNodes;
}

/**
 * @param {Node} element
 * @returns {Element | null}
 */
export function flatParent(element) {
  const parent = unshadowed(element).parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  // `assignedSlot` is null for a closed root.
  const slots = shadowOf(parent)?.querySelectorAll('slot') ?? [];
  return [...slots].find((slot) => slot.assignedNodes().includes(element)) ?? parent;
}

/** @type {{matching(selector: string): Element[] | undefined, allRoots(): ParentNode[] | undefined} | undefined} */
let observer;

/**
 * A kept page's observer spares searches of the whole document.
 * @param {typeof observer} kept
 */
export function searchWith(kept) {
  observer = kept;
}

/**
 * @param {Document | ShadowRoot} root
 * @param {string} selector It must go only by an element's own tag and attributes.
 */
export function matchesIn(root, selector) {
  return (root === document && observer?.matching(selector)) || [...root.querySelectorAll(selector)];
}

/**
 * `root` and every shadow root within it.
 * @param {Document | Element} root
 * @returns {ParentNode[]}
 */
export function rootsWithin(root) {
  const known = root === document && observer?.allRoots();
  if (known) return known;
  /** @type {ParentNode[]} */
  const roots = [unshadowed(root)];
  /** @param {Element} element */
  const look = (element) => {
    const shadow = shadowOf(element);
    if (shadow) roots.push(shadow);
  };
  if (root instanceof Element) look(root);
  for (const each of roots) each.querySelectorAll('*').forEach(look);
  return roots;
}
