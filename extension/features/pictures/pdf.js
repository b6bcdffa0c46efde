// Prints a page to PDF.

import { toBase64 } from '../../base/base64.js';
import { ignore } from '../../base/failure.js';
import { takePicture } from '../../gate/index.js';

/** @import { Streaming } from '../../gate/index.js' */
/** @import { Ops } from '../../generated/contract.js' */

const CHUNK_BYTES = 1 << 20;

/**
 * @param {Streaming<'pdf'>} call
 * @param {Ops['pdf']['params']} params
 */
export async function printPdf(call, { landscape, paperWidth, paperHeight }) {
  const { tab } = call;
  call.waitingFor = 'the page to print';
  const paper = { landscape, paperWidth, paperHeight, printBackground: true, preferCSSPageSize: true };
  // A tagged PDF would repeat the values of fields in its structure tree.
  const request = { ...paper, generateTaggedPDF: false, transferMode: /** @type {const} */ ('ReturnAsStream') };
  const { stream: handle = '' } = await takePicture(call, 'Page.printToPDF', request);
  call.defer(() => tab.send('IO.close', { handle }).catch(ignore));
  for (let atEnd = false; !atEnd; ) {
    const { data, base64Encoded, eof } = await call.race(tab.send('IO.read', { handle, size: CHUNK_BYTES }));
    call.emit({ data: base64Encoded ? data : toBase64(data) });
    atEnd = eof;
  }
}
