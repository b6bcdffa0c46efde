// A tab's pointer: where it is, which button is down, and the HTML drag that it carries.

import { ignore } from '../../base/failure.js';
import { onCdp, pageGeometry, sendInput, tabDetached } from '../../gate/index.js';
import { heldModifiers } from './keyboard.js';
import { pageEffects } from './page-modules.js';
import { nextFrame } from './waits.js';

/** @import { Protocol } from 'devtools-protocol' */
/** @import { Call, Tab } from '../../gate/index.js' */
/** @import { Point } from '../pictures/geometry.js' */
/** @import { Action } from './action.js' */

/** @typedef {'left' | 'right' | 'middle'} Button */

const BUTTON_BITS = { left: 1, right: 2, middle: 4 };
const HELD_FRAMES = 3;
const DRAG_START_WAIT_MS = 2000;

/** What lasts from one command to the next. */
class Pointer {
  /** @type {Point | undefined} */
  point;
  /** @type {Set<Button>} */
  pressed = new Set();
  /** @type {Protocol.Input.DragData | undefined} */
  drag;
  /** Whether the page has been told that the drag is over it. */
  hasEntered = false;
}

/** @type {WeakMap<Tab, Pointer>} */
const pointers = new WeakMap();

/** @param {Tab} tab */
export function pointerOf(tab) {
  const pointer = pointers.get(tab) ?? new Pointer();
  pointers.set(tab, pointer);
  return pointer;
}

/** The pointer of a call's tab, in that call's hands. */
export class Mouse {
  /** @param {Call} call */
  constructor(call) {
    this.call = call;
    this.tab = call.tab;
    this.pointer = pointerOf(call.tab);
  }

  /** Where it is. One that has never moved is in the middle. */
  async position() {
    if (this.pointer.point) return this.pointer.point;
    const { width, height } = await pageGeometry(this.tab.mainFrame).viewport();
    this.pointer.point = { x: Math.round(width / 2), y: Math.round(height / 2) };
    return this.pointer.point;
  }

  /**
   * @param {Protocol.Input.DispatchMouseEventRequest['type']} type
   * @param {Partial<Protocol.Input.DispatchMouseEventRequest>} [more]
   */
  send(type, more = {}) {
    const buttons = [...this.pointer.pressed].reduce((bits, button) => bits | BUTTON_BITS[button], 0);
    const modifiers = heldModifiers(this.tab) | (more.modifiers ?? 0);
    const [button = /** @type {const} */ ('none')] = this.pointer.pressed;
    const event = {
      type,
      x: 0,
      y: 0,
      ...this.pointer.point,
      button,
      buttons,
      force: buttons ? 0.5 : 0,
      ...more,
      modifiers,
    };
    return sendInput(this.call, 'Input.dispatchMouseEvent', event);
  }

  /** @param {Protocol.Input.DispatchDragEventRequest['type']} type */
  sendDrag(type) {
    const { items = [], dragOperationsMask = 0 } = this.pointer.drag ?? {};
    // Without `files`, which would name paths on the user's disk.
    const event = {
      type,
      x: 0,
      y: 0,
      ...this.pointer.point,
      data: { items, dragOperationsMask },
      modifiers: heldModifiers(this.tab),
    };
    return sendInput(this.call, 'Input.dispatchDragEvent', event);
  }

  /** @param {Point} point */
  async move(point, modifiers = 0) {
    this.pointer.point = point;
    if (!this.pointer.drag) return this.send('mouseMoved', { modifiers });
    if (!this.pointer.hasEntered) await this.sendDrag('dragEnter');
    this.pointer.hasEntered = true;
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
    if (this.pointer.drag) return;
    const asked = [...action.watched].map((frame) => pageEffects(frame).isDragging().catch(ignore));
    if (!(await action.unlessLeaving(Promise.all(asked)))?.some(Boolean)) return;
    if (await this.tab.until(action.call, () => this.pointer.drag, DRAG_START_WAIT_MS)) await this.move(point);
  }

  /** @param {Button} button */
  down(button, clickCount = 1, modifiers = 0) {
    this.pointer.pressed.add(button);
    return this.send('mousePressed', { button, clickCount, modifiers });
  }

  /** @param {Button} button */
  up(button, clickCount = 1, modifiers = 0) {
    this.pointer.pressed.delete(button);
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
   * What is drawn on a canvas often learns of the pointer, and of the press, only with its next frames.
   * @param {Point} point
   * @param {{button: Button, count: number, modifiers: number}} how
   */
  async slowClick(point, { button, count, modifiers }) {
    await this.move(point, modifiers);
    await nextFrame(this.call);
    for (let nth = 1; nth <= count; nth++) {
      await this.down(button, nth, modifiers);
      try {
        for (let frames = 0; frames < HELD_FRAMES; frames++) await nextFrame(this.call);
      } finally {
        await this.up(button, nth, modifiers);
      }
    }
  }

  /**
   * Presses a button to keep it down. Left to itself, Chrome would hand an HTML drag to the user's real pointer.
   * @param {Button} button
   */
  async grab(button) {
    await sendInput(this.call, 'Input.setInterceptDrags', { enabled: true });
    await this.down(button);
  }

  /**
   * @param {Button} button
   * @param {'drop' | 'dragCancel'} ending Of an HTML drag.
   */
  async letGo(button, ending = 'drop') {
    const sent = this.pointer.drag ? this.sendDrag(ending) : this.up(button);
    this.pointer.pressed.delete(button);
    [this.pointer.drag, this.pointer.hasEntered] = [undefined, false];
    await sent;
    await sendInput(this.call, 'Input.setInterceptDrags', { enabled: false }).catch(ignore);
  }
}

export function followPointers() {
  tabDetached.on((tab) => pointers.delete(tab));

  onCdp('Input.dragIntercepted', (tab, { data }) => {
    const pointer = pointers.get(tab);
    if (pointer?.pressed.size) pointer.drag = data;
  });
}
