// Ops that give a page input.

import { dialogOf } from '../acting/account.js';
import { actionOp } from '../acting/action.js';
import { mouseClick, mouseDown, mouseMove, mouseUp, mouseWheel } from '../acting/coordinates.js';
import { answerDialog } from '../acting/dialog.js';
import { download } from '../acting/download.js';
import { fill, focus, select, setChecked, type } from '../acting/fields.js';
import { click, drag, hover } from '../acting/pointing.js';
import { scroll, scrollIntoView } from '../acting/scrolling.js';
import { holdOrRelease, insertAtCaret, press, typeAtCaret } from '../acting/typing.js';
import { takePart, upload } from '../acting/upload.js';

/** @type {Record<string, import('../link/pipeline.js').Op>} */
export const actOps = {
  click: actionOp(click),
  dblclick: actionOp((action, { target }) => click(action, { target, count: 2 })),
  hover: actionOp(hover),
  drag: actionOp(drag),
  focus: actionOp(focus),
  check: actionOp((action, { target }) => setChecked(action, target, true)),
  uncheck: actionOp((action, { target }) => setChecked(action, target, false)),
  fill: actionOp(fill),
  type: actionOp(type),
  select: actionOp(select),
  press: actionOp(press),
  keydown: actionOp((action, { key }) => holdOrRelease(action, 'down', key)),
  keyup: actionOp((action, { key }) => holdOrRelease(action, 'up', key)),
  keyboardType: actionOp(typeAtCaret),
  insertText: actionOp(insertAtCaret),
  scroll: actionOp(scroll, 'navigate'),
  scrollIntoView: actionOp(scrollIntoView, 'navigate'),
  mouseMove: actionOp(mouseMove),
  mouseDown: actionOp(mouseDown),
  mouseUp: actionOp(mouseUp),
  mouseWheel: actionOp(mouseWheel),
  mouseClick: actionOp(mouseClick),
  upload: actionOp(upload),
  uploadPart: { access: 'manage', needs: 'none', run: takePart },
  download: actionOp(download),
  dialogAccept: actionOp((action, { text }) => answerDialog(action, true, text)),
  // Any page may be told no, so that a dialog never traps a tab.
  dialogDismiss: { ...actionOp((action) => answerDialog(action, false), 'navigate'), leavesPage: true },
  dialogStatus: {
    access: 'read',
    needs: 'tab',
    shares: true,
    run: ({ tab }) => ({ hasDialog: !!tab.dialog, ...dialogOf(tab) }),
  },
};
