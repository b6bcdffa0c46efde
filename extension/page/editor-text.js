// An editor's whole text with its white space, although it draws only the lines in view.

import { elementById } from './elements.js';
import { flatChildren, flatParent, unshadowed } from './flat-tree.js';
import { isPainted, valuedControl } from './widget.js';

/** @typedef {{text: string, partial?: string}} WholeText `partial` says what is missing. */

const SCROLL_MS = 8000;
const CARET_MS = 40;
/** An empty box that is taller than this stands for lines that are not drawn. */
const GAP_HEIGHT = 12;
const IS_MAC = navigator.platform.startsWith('Mac');
const KEY_CODES = { a: 65, Home: 36, End: 35, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40 };
const ONLY_DRAWN = 'only the lines that the editor has drawn';

/**
 * Whether the element only takes the keys for an editor that draws its text elsewhere.
 * @param {Element} element
 */
export function isKeyboardProxy(element) {
  if ('editContext' in element && element.editContext && !element.textContent) return true;
  if (!(element instanceof HTMLTextAreaElement) || !element.checkVisibility()) return false;
  if (getComputedStyle(element).position !== 'absolute') return false;
  return !isPainted(element) || !!element.parentElement?.matches('[style*="height: 0"]');
}

/**
 * Whether it only holds the place of lines. An empty line of text has a `br`, and no height of its own.
 * @param {Element} element
 */
function isSpacer(element) {
  return (
    element instanceof HTMLDivElement && !element.firstChild && (!!element.style.height || !element.isContentEditable)
  );
}

/**
 * Whether the editor has lines that it has not drawn.
 * @param {Element} editor
 */
export function hasGaps(editor) {
  return [...unshadowed(editor).querySelectorAll(':is(div, span):empty')].some((each) => {
    const { width, height } = each.getBoundingClientRect();
    // Part of a very long line may be left out too.
    return isSpacer(each) ? height > GAP_HEIGHT && each.parentElement === editor : width > innerWidth;
  });
}

/**
 * The text that is in the DOM, with one line for each block.
 * @param {Element} editor
 */
export function drawnText(editor) {
  let [text, isLineOpen] = ['', false];
  const endLine = () => {
    text += isLineOpen ? '\n' : '';
    isLineOpen = false;
  };
  /** @type {(Node | null)[]} */
  const stack = [editor];
  for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
    if (node === null) endLine();
    else if (node instanceof Text) {
      const keeps = node.parentElement && getComputedStyle(node.parentElement).whiteSpaceCollapse !== 'collapse';
      let data = (keeps ? node.data : node.data.replace(/[ \t\n]+/g, ' ')).replaceAll('\ufeff', '');
      // Chrome types a hard space where a plain one would collapse.
      if (!keeps) data = (isLineOpen ? data : data.replace(/^ /, '')).replaceAll('\u00a0', ' ');
      text += data;
      if (data) isLineOpen = !data.endsWith('\n');
    } else if (node instanceof HTMLBRElement) {
      isLineOpen = true;
      endLine();
    } else if (node instanceof HTMLElement) {
      const { display } = getComputedStyle(node);
      const isPrompt = node.contentEditable === 'false' && /placeholder/i.test(node.outerHTML.slice(0, 300));
      if (display === 'none' || isPrompt) continue;
      const edge = /^inline|contents/.test(display) ? [] : [null];
      stack.push(...edge);
      for (const child of [...flatChildren(node)].reverse()) stack.push(child);
      stack.push(...edge);
    }
  }
  return text.replace(/\n$/, '');
}

/**
 * A key for the editor's own handlers. Chrome does nothing for a scripted one, so it can change no text.
 * @param {Element} editor
 * @param {keyof typeof KEY_CODES} key
 * @param {{command?: boolean, shiftKey?: boolean}} [held]
 */
function press(editor, key, { command = false, shiftKey = false } = {}) {
  const modifiers = { ctrlKey: command && !IS_MAC, metaKey: command && IS_MAC, shiftKey };
  const identity = { key, code: key === 'a' ? 'KeyA' : key, keyCode: KEY_CODES[key], which: KEY_CODES[key] };
  const init = { ...identity, ...modifiers, bubbles: true, cancelable: true, composed: true };
  const wasHandled = !editor.dispatchEvent(new KeyboardEvent('keydown', init));
  editor.dispatchEvent(new KeyboardEvent('keyup', init));
  return wasHandled;
}

/**
 * What the editor would put on the clipboard, which this does not touch.
 * @param {Element} editor
 */
function copied(editor) {
  const clipboardData = new DataTransfer();
  editor.dispatchEvent(new ClipboardEvent('copy', { clipboardData, bubbles: true, cancelable: true, composed: true }));
  return clipboardData.types.includes('text/plain') ? clipboardData.getData('text/plain') : undefined;
}

/** @param {Element} editor */
function copyAll(editor) {
  if (!press(editor, 'a', { command: true })) return undefined;
  // Some leave the copying to Chrome, from the proxy's own selection.
  return copied(editor) ?? (editor instanceof HTMLTextAreaElement && editor.value ? editor.value : undefined);
}

/**
 * Copies from the caret to each end in turn, since an editor's own caret can be put back in no other way.
 * @param {Element} proxy
 */
function copyAroundCaret(proxy) {
  /** @param {boolean} toEnd */
  const extend = (toEnd) =>
    press(proxy, IS_MAC ? (toEnd ? 'ArrowDown' : 'ArrowUp') : toEnd ? 'End' : 'Home', {
      command: true,
      shiftKey: true,
    });
  /** @param {boolean} toEnd */
  const side = (toEnd) => {
    extend(toEnd);
    const text = copied(proxy) ?? '';
    // With nothing selected an editor copies the caret's line, which one step back does not merely shorten.
    press(proxy, toEnd ? 'ArrowLeft' : 'ArrowRight', { shiftKey: true });
    return text.length > 2 && copied(proxy) === (toEnd ? text.slice(0, -1) : text.slice(1)) ? text : undefined;
  };
  const [before, after] = [side(false), side(true)];
  const text = before && after && extend(true) ? before + after : copyAll(proxy);
  if (text) press(proxy, before && !after ? 'ArrowRight' : 'ArrowLeft');
  return text;
}

/**
 * Runs `work` with the focus in the editor, and then puts the focus and the selection back.
 * @param {HTMLElement} editor
 * @param {() => string | undefined} work
 */
async function withFocus(editor, work) {
  const had = document.activeElement;
  const selection = getSelection();
  editor.focus({ preventScroll: true });
  // An editor that gets the focus puts its own caret back a moment later.
  if (had !== editor && editor.isContentEditable) await new Promise((resolve) => setTimeout(resolve, CARET_MS));
  const { anchorNode, anchorOffset = 0, focusNode, focusOffset = 0 } = selection ?? {};
  const text = work();
  if (editor.isContentEditable && anchorNode?.isConnected && focusNode?.isConnected) {
    selection?.setBaseAndExtent(anchorNode, anchorOffset, focusNode, focusOffset);
    // The editor takes the selection over only while it has the focus.
    document.dispatchEvent(new Event('selectionchange'));
    await new Promise(requestAnimationFrame);
  }
  if (had !== document.activeElement) editor.blur();
  if (had instanceof HTMLElement && had !== document.body) had.focus({ preventScroll: true });
  return text;
}

/**
 * Scrolls through the editor and takes each line by its place.
 * @param {Element} editor
 * @returns {Promise<WholeText>}
 */
async function scrollThrough(editor) {
  let scroller = /** @type {Element | null} */ (editor);
  const scrolls = (/** @type {Element} */ each) =>
    each.scrollHeight > each.clientHeight + 2 && /auto|scroll/.test(getComputedStyle(each).overflowY);
  while (scroller && !scrolls(scroller)) scroller = flatParent(scroller);
  scroller ??= document.documentElement;
  const [start, deadline] = [scroller.scrollTop, performance.now() + SCROLL_MS];
  const lines = [];
  let [reached, isWhole] = [0, false];
  for (let top = 0; !isWhole && performance.now() < deadline; ) {
    scroller.scrollTo({ top, behavior: 'instant' });
    await new Promise(requestAnimationFrame);
    const origin = editor.getBoundingClientRect().top - editor.scrollTop;
    isWhole = true;
    for (const line of editor.children) {
      const box = line.getBoundingClientRect();
      if (box.height === 0 || box.bottom - origin <= reached + 2) continue;
      if (isSpacer(line)) {
        const view = scroller === document.documentElement ? 0 : scroller.getBoundingClientRect().top;
        [top, isWhole] = [scroller.scrollTop + origin + reached - view, false];
        break;
      }
      lines.push(drawnText(line));
      reached = box.bottom - origin;
    }
  }
  scroller.scrollTo({ top: start, behavior: 'instant' });
  return { text: lines.join('\n'), partial: isWhole ? undefined : `only the first ${lines.length} lines` };
}

/**
 * The box in which a proxy's editor draws.
 * @param {Element} proxy
 */
function drawnBeside(proxy) {
  let text = '';
  for (let [box, level] = [flatParent(proxy), 0]; box instanceof HTMLElement && level < 4 && !text; level++) {
    // biome-ignore lint/performance/useDomNodeTextContent: the text as rendered is what is asked for
    text = unshadowed(box).innerText.replaceAll('\u00a0', ' ').trimEnd();
    box = flatParent(box);
  }
  return text;
}

/**
 * The text of the editor that element `id` is or wraps, or null if there is none. The tab must be painting.
 * @param {number} id
 * @returns {Promise<WholeText | null>}
 */
export async function wholeText(id) {
  const element = elementById(id);
  const editor = element && valuedControl(element);
  if (!(editor instanceof HTMLElement)) return null;
  if (isKeyboardProxy(editor)) {
    // A terminal would pass the keys on to its shell.
    const takesKeys = editor.ariaMultiLine !== 'false';
    const text = takesKeys ? await withFocus(editor, () => copyAroundCaret(editor)) : undefined;
    return text === undefined ? { text: drawnBeside(editor), partial: ONLY_DRAWN } : { text };
  }
  if ('value' in editor || !(editor.isContentEditable || /^(text|search)box$/.test(editor.role ?? ''))) return null;
  if (!hasGaps(editor)) return { text: drawnText(editor) };
  const text = await withFocus(editor, () => copyAll(editor));
  return text === undefined ? scrollThrough(editor) : { text };
}

/**
 * Whether the editor that element `id` is or wraps has more text than it has drawn.
 * @param {number} id
 */
export function isDrawnInPart(id) {
  const element = elementById(id);
  const editor = element && valuedControl(element);
  if (!(editor instanceof HTMLElement)) return false;
  return isKeyboardProxy(editor) ? editor.ariaMultiLine !== 'false' : editor.isContentEditable && hasGaps(editor);
}
