// The site rule as rules of Chrome's network stack, which hold where no debugger does. Every rule only blocks, so
// those of several sessions add up, and none can lift another.

import { grantedSites, hostsOf } from './sites.js';

/** @import { Choices, Terms } from './sites.js' */

/** @typedef {Omit<chrome.declarativeNetRequest.Rule, 'id'>} NetworkRule */
/** @typedef {chrome.declarativeNetRequest.RuleCondition} Condition */

/** Chrome limits the size of a compiled pattern. A deeper host counts as not listed. */
const MAX_LABELS = 8;
/** A popup's other requests are gone before any rule can name its tab. This sandbox forbids popups and little else. */
const NO_POPUPS =
  'sandbox allow-downloads allow-forms allow-modals allow-orientation-lock allow-pointer-lock allow-presentation ' +
  'allow-same-origin allow-scripts allow-storage-access-by-user-activation allow-top-navigation';

/**
 * Conditions that together match every host outside these patterns. Chrome's domains always take in their subdomains,
 * so those of a single host are told by their number of labels.
 * @param {string[]} patterns
 * @returns {Condition[]}
 */
function outside(patterns) {
  const labelsOf = (/** @type {string} */ host) => host.split('.').length;
  const trees = patterns.filter((pattern) => pattern.startsWith('*.')).map((pattern) => pattern.slice(2));
  const hosts = patterns.filter((pattern) => !pattern.startsWith('*.') && labelsOf(pattern) <= MAX_LABELS);
  const subdomains = [...new Set(hosts.map(labelsOf))].map((labels) => ({
    requestDomains: hosts.filter((host) => labelsOf(host) === labels),
    excludedRequestDomains: [...trees, ...hosts.filter((host) => labelsOf(host) > labels)],
    regexFilter: `^[a-z]+://([^/.]+\\.){${labels}}[^/:]`,
  }));
  return [{ excludedRequestDomains: [...trees, ...hosts] }, ...subdomains];
}

/**
 * @param {Condition[]} hosts
 * @param {Condition[]} senders
 * @returns {NetworkRule[]}
 */
function block(hosts, senders) {
  return senders.flatMap((from) => hosts.map((to) => ({ action: { type: 'block' }, condition: { ...from, ...to } })));
}

/** @param {string} site */
const withWww = (site) => (/^[^*[].*\.\D[^.]*$/.test(site) ? [site, `www.${site}`] : site);

/**
 * The hosts that the session may not use.
 * @param {Choices} choices
 * @param {Terms} terms
 * @returns {Condition[]}
 */
function closedHosts(choices, terms) {
  const granted = grantedSites(choices, terms);
  return [
    ...(granted ? outside(granted.flatMap(withWww)) : []),
    ...(terms.allowedDomains ? outside(terms.allowedDomains) : []),
    ...(choices.blocked.length > 0
      ? [{ requestDomains: choices.blocked.flatMap(hostsOf).map((host) => host.replace('*.', '')) }]
      : []),
  ];
}

/**
 * Takes these headers off the tab's requests to sites that the session may not use.
 * @param {Choices} choices
 * @param {Terms} terms
 * @param {number} tabId
 * @param {string[]} names
 * @returns {NetworkRule[]}
 */
export function headerRules(choices, terms, tabId, names) {
  const requestHeaders = names.map((header) => ({ header, operation: /** @type {const} */ ('remove') }));
  return (names.length > 0 ? closedHosts(choices, terms) : []).map((hosts) => ({
    action: { type: 'modifyHeaders', requestHeaders },
    condition: { ...hosts, tabIds: [tabId], excludedResourceTypes: ['main_frame'] },
  }));
}

/**
 * Stops the senders from going to a page that the session may not use.
 * @param {Choices} choices
 * @param {Terms} terms
 * @param {Condition[]} senders
 */
export function siteRules(choices, terms, senders) {
  return block(
    closedHosts(choices, terms),
    senders.map((from) => ({ ...from, resourceTypes: ['main_frame'] })),
  );
}

/**
 * A site's service worker fetches its pages from no tab, in the name of the page that led there. Chrome tells that from
 * no other fetch of a worker, so only blocked sites can be kept out this way.
 * @param {Choices} choices
 * @param {Condition} initiators
 */
export function workerRules({ blocked }, initiators) {
  return blocked.length > 0 ? block([{ requestDomains: blocked }], [{ ...initiators, tabIds: [-1] }]) : [];
}

/**
 * Stops every request to a host outside `--allowed-domains`, WebSockets too.
 * @param {string[]} allowedDomains
 * @param {number[]} tabIds
 * @param {string[]} workerHosts Sites whose workers serve only these tabs. A shared or service worker is in no tab.
 * @returns {NetworkRule[]}
 */
export function domainRules(allowedDomains, tabIds, workerHosts) {
  /** @type {Condition[]} */
  const senders = [
    { tabIds, excludedResourceTypes: ['main_frame'] },
    { tabIds, resourceTypes: ['main_frame'] },
  ];
  if (workerHosts.length > 0) senders.push({ tabIds: [-1], initiatorDomains: workerHosts });
  /** @type {(value: string, resourceTypes: Condition['resourceTypes']) => NetworkRule} */
  const addPolicy = (value, resourceTypes) => ({
    action: {
      type: 'modifyHeaders',
      responseHeaders: [{ header: 'Content-Security-Policy', operation: 'append', value }],
    },
    condition: { tabIds, resourceTypes },
  });
  const hosts = allowedDomains.flatMap((pattern) => [pattern, pattern.replace('*.', '')]);
  const sources = [...new Set(hosts)].map((host) => `http://${host}:* ws://${host}:*`).join(' ');
  return [
    ...block(outside(allowedDomains), senders),
    addPolicy(NO_POPUPS, ['main_frame']),
    // A worker keeps the policy that its script came with, whichever tab it serves later.
    addPolicy(`connect-src 'self' data: blob: ${sources}`, ['script']),
  ];
}

/**
 * Chrome calls an extension's navigation cross-site, which some servers refuse.
 * @param {string} extensionId
 * @returns {NetworkRule}
 */
export function typedAddressRule(extensionId) {
  return {
    action: { type: 'modifyHeaders', requestHeaders: [{ header: 'Sec-Fetch-Site', operation: 'set', value: 'none' }] },
    condition: { initiatorDomains: [extensionId], resourceTypes: ['main_frame'] },
  };
}
