// Ops that give a page input.

import { dialogOf } from '../acting/account.js';
import { setChecked } from '../acting/check.js';
import { click } from '../acting/click.js';
import { answerDialog } from '../acting/dialog.js';
import { download } from '../acting/download.js';
import { drag } from '../acting/drag.js';
import { fill } from '../acting/fill.js';
import { focus } from '../acting/focus.js';
import { hover } from '../acting/hover.js';
import { mouseClick, mouseDown, mouseMove, mouseUp, mouseWheel } from '../acting/mouse-commands.js';
import { holdOrRelease, press } from '../acting/press.js';
import { actionOp } from '../acting/run-action.js';
import { scroll, scrollIntoView } from '../acting/scroll.js';
import { select } from '../acting/select.js';
import { insertAtCaret, type, typeAtCaret } from '../acting/type.js';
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
