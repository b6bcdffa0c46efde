// What the collector's parts pass between them.

/** @import { Look } from './collector-unseen.js' */

/**
 * @typedef {object} Wanted
 * @property {boolean} [screen] Which blocks are on the screen.
 * @property {boolean} [urls] Where links and images point.
 * @property {boolean} [boxes] Where each element is.
 * @property {boolean} [shows] The reply shows the page, and so the messages that are in it.
 * @property {{steps: import('./select.js').MarkupStep[], included: number}} [select] Matched at the same instant. So
 *   many of the matches are included.
 * @property {{doc: number, id: number}[]} [include] Elements to collect even if they are not rendered.
 * @property {import('./fingerprint.js').Watch & {doc: number}} [watch] Fingerprinted at the same instant.
 */

/**
 * An element whose content is being walked.
 * @typedef {object} Open
 * @property {Element} element
 * @property {number} id
 * @property {CSSStyleDeclaration} style
 * @property {Open | undefined} parent
 * @property {Look} look
 * @property {import('./collector-unseen.js').Unseen} unseen
 * @property {string} role
 * @property {number} flags
 * @property {string} attributes
 * @property {string} tag
 * @property {number} within Bits of `State` that hold for its content.
 * @property {Node | null | undefined} next
 * @property {Node[] | undefined} chosen Where its content is not its children: the rest of it, last first.
 * @property {number} wasOpened The walk whose blocks in it may be kept, or 0.
 * @property {number} textBefore
 * @property {number} elementsBefore
 * @property {number} keptBefore
 * @property {boolean} isLink
 * @property {boolean} isControl
 * @property {boolean} isWhole Its own facts rest on its content.
 * @property {boolean} hasTitle
 * @property {boolean} generates
 * @property {boolean | undefined} keepsBreaks
 */

export {};
