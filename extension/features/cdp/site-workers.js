// The shared workers and service workers as one client sees them. Like pages, they are targets of the browser.

import { siteWorkersOf, watchSiteWorkers } from '../../gate/index.js';
import { passes, workerInfo } from './targets.js';
import { WorkerAttachment } from './worker-attachment.js';

/** @import { Attachment } from './attachment.js' */

/**
 * @typedef {object} Pages What it needs of the client's list of targets.
 * @property {Attachment['client']} client
 * @property {Map<Attachment, unknown>} attachFilters
 * @property {(infos: ReturnType<typeof workerInfo>[], method: string) => void} discover
 */

/** @typedef {ReturnType<typeof siteWorkersOf>[number]} SiteWorker */

export class SiteWorkers {
  /** @type {Map<unknown, SiteWorker>} By the target's id. */
  #shown = new Map();
  #pages;

  /** @param {Pages} pages It has the client's filters. */
  constructor(pages) {
    this.#pages = pages;
  }

  get infos() {
    return [...this.#shown.values()].map(({ info }) => workerInfo(info));
  }

  start() {
    return watchSiteWorkers(this.#pages.client.call, () => this.refresh());
  }

  refresh() {
    const pages = this.#pages;
    const now = siteWorkersOf(pages.client.call.session);
    for (const [targetId, { tab, info }] of this.#shown) {
      if (now.some((each) => each.tab === tab && each.info === info)) continue;
      this.#shown.delete(targetId);
      for (const each of [...pages.client.attachments.values()]) if (each.info.targetId === targetId) each.end();
      pages.discover([workerInfo(info)], 'Target.targetDestroyed');
    }
    for (const worker of now.filter(({ info }) => !this.#shown.has(info.targetId))) {
      this.#shown.set(worker.info.targetId, worker);
      pages.discover([workerInfo(worker.info)], 'Target.targetCreated');
      for (const [browser, filter] of pages.attachFilters) this.autoAttach(browser, filter, [worker]);
    }
  }

  /**
   * @param {Attachment} browser
   * @param {unknown} filter
   * @param {Iterable<SiteWorker>} workers
   */
  autoAttach(browser, filter, workers = this.#shown.values()) {
    for (const { info } of workers)
      if (!browser.hasEnded && passes(filter, info.type)) this.attachTo(browser, info.targetId);
  }

  /**
   * @param {Attachment} parent
   * @param {unknown} targetId
   * @returns Nothing where that is no such worker.
   */
  attachTo(parent, targetId) {
    const { tab, info } = this.#shown.get(targetId) ?? {};
    return tab && info && new WorkerAttachment(parent.client, parent, tab, info.targetId, info).announce();
  }
}
