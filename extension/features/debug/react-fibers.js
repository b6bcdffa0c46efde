// Reads React's fibers. They hang on elements in the page's own world, so this function's text is sent there: it may
// use nothing outside itself.

/**
 * @param {Element | undefined} element Without one, every root of the document.
 * @param {{inspect: boolean, up: number, mask: string}} wanted
 */
export function readFibers(element, { inspect, up, mask }) {
  const [MAX_COMPONENTS, MAX_DEPTH, MAX_ENTRIES, MAX_TEXT, MAX_VALUES] = [1000, 4, 30, 200, 500];
  const [FUNCTION, CLASS, ROOT, HOST, FORWARD_REF, SUSPENSE, MEMO, SIMPLE_MEMO] = [0, 1, 3, 5, 11, 13, 14, 15];
  /** @typedef {Record<string, any>} Fiber */

  /** @type {(node: object, start: RegExp) => Fiber | undefined} */
  const hung = (node, start) => Reflect.get(node, Object.keys(node).find((key) => start.test(key)) ?? '');
  const isComponent = (/** @type {Fiber} */ { tag }) =>
    [FUNCTION, CLASS, FORWARD_REF, SUSPENSE, SIMPLE_MEMO].includes(tag);
  /** @param {Fiber} fiber */
  const nameOf = ({ tag, type, elementType, return: parent }) =>
    tag === SUSPENSE
      ? 'Suspense'
      : String(
          (parent?.tag === MEMO && parent.type.displayName) ||
            elementType?.displayName ||
            type?.displayName ||
            type?.name ||
            type?.render?.displayName ||
            type?.render?.name ||
            'Anonymous',
        );

  /**
   * In the document's order, each with the components around it.
   * @param {Fiber} top
   * @returns {Generator<{fiber: Fiber, around: Fiber[]}>}
   */
  function* below(top) {
    const stack = [{ fiber: top, around: /** @type {Fiber[]} */ ([]) }];
    for (let next = stack.pop(); next; next = stack.pop()) {
      const { fiber, around } = next;
      yield next;
      if (fiber.sibling && fiber !== top) stack.push({ fiber: fiber.sibling, around });
      if (fiber.child) stack.push({ fiber: fiber.child, around: isComponent(fiber) ? [fiber, ...around] : around });
    }
  }

  /** An element points to either of a pair of fibers, and only the way down from the root finds the current one. */
  function componentsAround(/** @type {Node | null} */ node) {
    while (node && !hung(node, /^__react(Fiber|InternalInstance)\$/))
      node = node.parentNode ?? Reflect.get(node, 'host');
    let root = node ? hung(node, /^__react(Fiber|InternalInstance)\$/) : undefined;
    while (root?.return) root = root.return;
    if (root?.tag !== ROOT) return [];
    for (const { fiber, around } of below(root.stateNode.current)) if (fiber.stateNode === node) return around;
    return [];
  }

  /** @param {ParentNode} parent @returns {Fiber[]} */
  function rootsIn(parent) {
    return [parent, ...parent.querySelectorAll('*')].flatMap((node) => {
      const legacy = Reflect.get(node, '_reactRootContainer');
      const root = hung(node, /^__reactContainer\$/)?.stateNode ?? legacy?._internalRoot ?? legacy;
      return [
        ...(root?.current ? [root.current] : []),
        ...(node instanceof Element && node.shadowRoot ? rootsIn(node.shadowRoot) : []),
      ];
    });
  }

  /** @param {Fiber[]} tops */
  function tree(tops) {
    const components = [];
    for (const { fiber, around } of tops.values().flatMap(below)) {
      if (!isComponent(fiber)) continue;
      if (components.length === MAX_COMPONENTS) {
        return { components, partial: `only the first ${MAX_COMPONENTS}: give a target for a part of the page` };
      }
      let first = fiber.child;
      while (first && first.tag !== HOST && !isComponent(first)) first = first.child;
      const drawn =
        first?.tag === HOST ? first.type + (first.memoizedProps?.id ? `#${first.memoizedProps.id}` : '') : null;
      components.push({ name: nameOf(fiber), key: fiber.key, depth: around.length, element: drawn });
    }
    return { components };
  }

  const typed = [...document.querySelectorAll('input')]
    .filter(({ type }) => type === 'password')
    .map(({ value }) => value);
  let values = 0;
  /** @type {(value: any, parents: object[]) => unknown} */
  const plain = (value, parents) => {
    if (typeof value === 'function') return `[function ${value.name}]`.replace(' ]', ']');
    if (typeof value === 'string' && value && typed.includes(value)) return mask;
    if (typeof value === 'string')
      return (value.length > MAX_TEXT ? `${value.slice(0, MAX_TEXT)}…` : value).toWellFormed();
    if (typeof value === 'bigint' || typeof value === 'symbol') return value.toString();
    if (value instanceof Date) return value.toJSON();
    if (typeof value !== 'object' || value === null) return value ?? null;
    if (value instanceof Node) return `<${value.nodeName.toLowerCase()}>`;
    if (value.$$typeof && 'props' in value) return `<${typeof value.type === 'string' ? value.type : nameOf(value)} />`;
    if (value.$$typeof && '_currentValue' in value) return `[context ${value.displayName ?? ''}]`.replace(' ]', ']');
    if (parents.includes(value) || parents.length >= MAX_DEPTH || ++values > MAX_VALUES) return '…';
    const inner = (/** @type {unknown} */ item) => plain(item, [...parents, value]);
    const isList = Array.isArray(value) || value instanceof Set;
    // Libraries pass on dozens of props that are unset, which would crowd out those that are not.
    const all =
      isList || value instanceof Map ? [...value] : Object.entries(value).filter(([, item]) => item !== undefined);
    const more = all.length > MAX_ENTRIES ? [`${all.length - MAX_ENTRIES} more`] : [];
    const kept = all.slice(0, MAX_ENTRIES);
    if (isList) return [...kept.map(inner), ...more.map((count) => `… ${count}`)];
    const entries = kept.map(([name, item]) => [name, inner(item)]);
    return Object.fromEntries([...entries, ...more.map((count) => ['…', count])]);
  };

  /** Of the hooks, those of state and of external stores have a queue. */
  function stateOf(/** @type {Fiber} */ { tag, memoizedState }) {
    if (tag === CLASS) return memoizedState;
    const states = [];
    for (let hook = memoizedState; hook; hook = hook.next) if (hook.queue) states.push(hook.memoizedState);
    return states;
  }

  if (!element) return tree(rootsIn(document));
  const [fiber, ...parents] = componentsAround(element).slice(up);
  if (!fiber) return null;
  if (!inspect) return tree([fiber]);
  const [props, state] = [fiber.memoizedProps, stateOf(fiber)].map((each) => plain(each, []));
  return { name: nameOf(fiber), key: fiber.key, props, state, parents: parents.slice(0, 12).map(nameOf) };
}
