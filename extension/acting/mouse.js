// A tab's pointer: where it is, which button is down, and the HTML drag that it carries.

import { ignore } from '../failure.js';
import { requireGrant } from '../gate/admit.js';
import { onCdp, tabDetached } from '../tabs/events.js';
import { pageGeometry } from '../tabs/geometry.js';
import { sendInput } from '../tabs/input.js';
import { pageAftermath } from './action.js';
import { heldModifiers } from './keyboard.js';
import { IS_MAC } from './keys.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Point } from '../tabs/geometry.js' */
/** @import { Tab } from '../tabs/tab.js' */
/** @import { Action } from './action.js' */

/** @typedef {'left' | 'right' | 'middle'} Button */

const BUTTON_BITS = { left: 1, right: 2, middle: 4 };
const DRAG_START_WAIT_MS = 2000;

export class Mouse {
  /** @type {Point | undefined} */
  point;
  /** @type {Set<Button>} */
  pressed = new Set();
  /** @type {Protocol.Input.DragData | undefined} */
  drag;
  /** Whether the page has been told that the drag is over it. */
  hasEntered = false;

  /** @param {Tab} tab */
  constructor(tab) {
    this.tab = tab;
  }

  /** Where it is. One that has never moved is in the middle. */
  async position() {
    if (this.point) return this.point;
    const { width, height } = await pageGeometry(this.tab.mainFrame).viewport();
    this.point = { x: Math.round(width / 2), y: Math.round(height / 2) };
    return this.point;
  }

  /**
   * @param {Protocol.Input.DispatchMouseEventRequest['type']} type
   * @param {Partial<Protocol.Input.DispatchMouseEventRequest>} [more]
   */
  send(type, more = {}) {
    const buttons = [...this.pressed].reduce((bits, button) => bits | BUTTON_BITS[button], 0);
    const modifiers = heldModifiers(this.tab) | (more.modifiers ?? 0);
    const [button = /** @type {const} */ ('none')] = this.pressed;
    const event = { type, x: 0, y: 0, ...this.point, button, buttons, force: buttons ? 0.5 : 0, ...more, modifiers };
    return sendInput(this.tab, 'Input.dispatchMouseEvent', event);
  }

  /** @param {Protocol.Input.DispatchDragEventRequest['type']} type */
  sendDrag(type) {
    const { items = [], dragOperationsMask = 0 } = this.drag ?? {};
    // Without `files`, which would name paths on the user's disk.
    const event = {
      type,
      x: 0,
      y: 0,
      ...this.point,
      data: { items, dragOperationsMask },
      modifiers: heldModifiers(this.tab),
    };
    return sendInput(this.tab, 'Input.dispatchDragEvent', event);
  }

  /** @param {Point} point */
  async move(point, modifiers = 0) {
    this.point = point;
    if (!this.drag) return this.send('mouseMoved', { modifiers });
    if (!this.hasEntered) await this.sendDrag('dragEnter');
    this.hasEntered = true;
    return this.sendDrag('dragOver');
  }

  /**
   * A move with a button down, which the page may turn into an HTML drag.
   * @param {Action} action
   * @param {Point} point
   */
  async pull(action, point) {
    action.beginInput();
    await action.call.race(this.move(point));
    if (this.drag) return;
    const asked = [...action.watched.keys()].map((frame) => pageAftermath(frame).isDragging().catch(ignore));
    if (!(await action.unlessLeaving(Promise.all(asked)))?.some(Boolean)) return;
    if (await this.tab.until(action.call, () => this.drag, DRAG_START_WAIT_MS)) await this.move(point);
  }

  /** @param {Button} button */
  down(button, clickCount = 1, modifiers = 0) {
    this.pressed.add(button);
    return this.send('mousePressed', { button, clickCount, modifiers });
  }

  /** @param {Button} button */
  up(button, clickCount = 1, modifiers = 0) {
    this.pressed.delete(button);
    return this.send('mouseReleased', { button, clickCount, modifiers });
  }

  /**
   * Sent together, these take one frame instead of three, and leave the page no time to change between them.
   * @param {Point} point
   * @param {{button: Button, count: number, modifiers: number}} how
   */
  click(point, { button, count, modifiers }) {
    const sent = [this.move(point, modifiers)];
    for (let nth = 1; nth <= count; nth++)
      sent.push(this.down(button, nth, modifiers), this.up(button, nth, modifiers));
    return Promise.all(sent);
  }

  /**
   * Presses a button to keep it down. Left to itself, Chrome would hand an HTML drag to the user's real pointer.
   * @param {Button} button
   */
  async grab(button) {
    await sendInput(this.tab, 'Input.setInterceptDrags', { enabled: true });
    await this.down(button);
  }

  /**
   * @param {Button} button
   * @param {'drop' | 'dragCancel'} ending Of an HTML drag.
   */
  async letGo(button, ending = 'drop') {
    const sent = this.drag ? this.sendDrag(ending) : this.up(button);
    this.pressed.delete(button);
    [this.drag, this.hasEntered] = [undefined, false];
    await sent;
    await sendInput(this.tab, 'Input.setInterceptDrags', { enabled: false }).catch(ignore);
  }
}

/** @type {WeakMap<Tab, Mouse>} */
const mice = new WeakMap();
tabDetached.on((tab) => mice.delete(tab));

/** @param {Tab} tab */
export function mouseOf(tab) {
  const mouse = mice.get(tab) ?? new Mouse(tab);
  mice.set(tab, mouse);
  return mouse;
}

onCdp('Input.dragIntercepted', (tab, { data }) => {
  const mouse = mice.get(tab);
  if (mouse?.pressed.size) mouse.drag = data;
});

/**
 * On Linux the middle button pastes what the user last selected.
 * @param {Pick<Action, 'call' | 'tab'>} action
 * @param {Button} button
 */
export async function admitButton({ call, tab }, button) {
  const pastes = button === 'middle' && !IS_MAC && !navigator.platform.startsWith('Win');
  if (pastes) await requireGrant(call, 'clipboard', tab.mainFrame.url);
}
