// While `download` runs, turns the ways in which a page hands over a file outside its tab into ways that can be caught:
// a save picker and a blob in a new tab become downloads, and a new window's address is held for the worker to open.

import { installInPage, webAddresses } from './page-world.js';

/** @import { Call, Frame } from '../../gate/index.js' */

/** Runs in the page's own world. The page can tamper with it, so each address still passes the gate. */
function install() {
  /** @type {string[]} */
  const opened = [];
  const stop = new AbortController();
  const nativeClick = HTMLElement.prototype.click;
  /** @param {string} href @param {string} download */
  const save = (href, download) => nativeClick.call(Object.assign(document.createElement('a'), { href, download }));
  const leavesTab = (/** @type {unknown} */ target) =>
    !/^_(self|top|parent)$/i.test(String(target)) &&
    !document.querySelector(`iframe[name="${CSS.escape(String(target))}"]`);
  /** @param {unknown} address */
  const hold = (address) => {
    const url = URL.parse(String(address), document.baseURI);
    if (url && /^(blob|data):$/.test(url.protocol)) save(url.href, '');
    else if (url?.protocol.startsWith('http')) opened.push(url.href);
    else return false;
    return true;
  };
  /** @param {HTMLFormElement} form */
  const keepInTab = (form, attribute = 'target') => {
    const target = form.getAttribute(attribute);
    if (!target || !leavesTab(target)) return;
    form.setAttribute(attribute, '_self');
    Reflect.get(window, Symbol.for('tabwire'))?.report({ kind: 'kept' });
    setTimeout(() => form.setAttribute(attribute, target));
  };

  /** @param {string} name */
  function fileHandle(name) {
    let [content, position] = [new Blob(), 0];
    /** @param {number} size */
    const resize = (size) =>
      (content = new Blob([content.slice(0, size), new Uint8Array(Math.max(0, size - content.size))]));
    /** @param {any} chunk */
    const write = async (chunk) => {
      const isOrder = typeof chunk?.type === 'string' && !(chunk instanceof Blob);
      const {
        type,
        data,
        size,
        position: at,
      } = isOrder ? chunk : { ...{ size: 0, position }, type: 'write', data: chunk };
      position = at ?? position;
      if (type === 'truncate') position = Math.min(position, resize(size).size);
      if (type !== 'write') return;
      const part = new Blob([data]);
      if (position > content.size) resize(position);
      content = new Blob([content.slice(0, position), part, content.slice(position + part.size)]);
      position += part.size;
    };
    const close = async () => save(URL.createObjectURL(content), name);
    const seek = (/** @type {number} */ to) => write({ type: 'seek', position: to });
    const truncate = (/** @type {number} */ size) => write({ type: 'truncate', size });
    return {
      kind: 'file',
      name,
      createWritable: async () => Object.assign(new WritableStream({ write, close }), { write, close, seek, truncate }),
      getFile: async () => new File([content], name),
      queryPermission: async () => 'granted',
      requestPermission: async () => 'granted',
    };
  }

  /** Stands for a window that the page opens, and may send somewhere only later. */
  function heldWindow() {
    const place = Object.defineProperty({ assign: hold, replace: hold }, 'href', {
      get: () => 'about:blank',
      set: hold,
    });
    const parts = { closed: false, document: document.implementation.createHTMLDocument(), opener: window };
    const idle = Object.fromEntries(['focus', 'blur', 'close', 'addEventListener'].map((name) => [name, () => {}]));
    return Object.defineProperty({ ...parts, ...idle }, 'location', { get: () => place, set: hold });
  }

  /**
   * @param {any} owner
   * @param {string} name
   * @param {(proceed: () => unknown, self: any, values: any[]) => unknown} wrapper
   */
  const wrap = (owner, name, wrapper) => {
    const original = owner[name];
    if (typeof original !== 'function') return;
    const wrapped = new Proxy(original, {
      apply(_, self, values) {
        const proceed = () => Reflect.apply(original, self, values);
        return stop.signal.aborted ? proceed() : wrapper(proceed, self, values);
      },
    });
    owner[name] = wrapped;
    stop.signal.addEventListener('abort', () => owner[name] === wrapped && Object.assign(owner, { [name]: original }));
  };
  wrap(window, 'showSaveFilePicker', async (_, __, [options]) => fileHandle(options?.suggestedName ?? ''));
  wrap(window, 'open', (proceed, _, [address, target]) =>
    origin !== 'null' && leavesTab(target) && (!address || address === 'about:blank' || hold(address))
      ? heldWindow()
      : proceed(),
  );
  wrap(HTMLFormElement.prototype, 'submit', (proceed, form) => [keepInTab(form), proceed()][1]);
  const isToNewTab = (/** @type {unknown} */ link) =>
    link instanceof HTMLAnchorElement && !!link.target && leavesTab(link.target) && !link.hasAttribute('download');
  wrap(HTMLElement.prototype, 'click', (proceed, link) =>
    isToNewTab(link) && !link.isConnected && hold(link.href) ? undefined : proceed(),
  );
  const { signal } = stop;
  /** @param {any} event */
  const onSubmit = ({ target, submitter }) => [keepInTab(target), submitter && keepInTab(submitter, 'formtarget')];
  addEventListener('submit', onSubmit, { signal });
  /** @param {Event} event */
  const onClick = (event) => {
    const link = /** @type {HTMLAnchorElement | undefined} */ (event.composedPath().find(isToNewTab));
    if (link && !event.defaultPrevented && hold(link.href)) event.preventDefault();
  };
  addEventListener('click', onClick, { signal });
  // Should the debugger leave, the user's own saving must soon work again.
  let timer = setTimeout(() => stop.abort(), 15_000);
  return {
    remove: () => stop.abort(),
    takeOpened() {
      clearTimeout(timer);
      timer = setTimeout(() => stop.abort(), 15_000);
      return opened.splice(0);
    },
  };
}

/**
 * @param {Call} call
 * @param {Frame} frame
 * @returns {Promise<() => Promise<string[]>>} Gives the addresses that were held since it was last called.
 */
export async function hookDownloads(call, frame) {
  const { invoke, remove } = await installInPage(frame, install);
  call.defer(remove);
  return async () => webAddresses(await invoke('takeOpened'));
}
